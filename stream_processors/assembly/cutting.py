"""Cuts one application's steps into tasks. It is a pure function of the steps, so it can be run again as more come.

It follows a path of steps that may become a task. A commit ends the path. Coming back to a screen takes the round trip
out, unless that did some work. A half-filled form that is left is set aside, until its person returns to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from deskwise.schemas.entry import EffectKind, Role, Step
from deskwise.screen import words
from deskwise.stream_processors.assembly import meanings, paths
from deskwise.stream_processors.assembly.commits import field_of
from deskwise.stream_processors.assembly.paths import Path
from deskwise.stream_processors.assembly.work import WorkStep

_FORMS_SET_ASIDE = 3
_CORRECTED_FIELDS = 2
"""A commit that is given again after no more fields than this was refused the first time."""
_REPEATED_CLICK = 3
"""Seconds. The same commit again so soon is impatience."""
_SUCCEEDS = (EffectKind.DIALOG_CLOSES, EffectKind.SCREEN_SHOWS, EffectKind.ROW_APPEARS, EffectKind.SAVED)


@dataclass(slots=True)
class CutTask:
    work: list[WorkStep]
    anchor: WorkStep
    """Its commit, or else its first step that took effect. It stays the same as the task is extended."""


class Cut(NamedTuple):
    tasks: list[CutTask]
    unfinished: list[WorkStep]
    """Steps that may yet become part of a task."""


def cut_tasks(work: Sequence[WorkStep]) -> Cut:
    """`work` has its commits marked."""
    cutter = _Cutter()
    for at, each in enumerate(work):
        if each.after_pause:
            cutter.pause(work[at : at + 8])
        cutter.take(each)
    unfinished = [each for path in (*cutter.aside, cutter.path) for each in path]
    cutter.finish_applied()
    return Cut(cutter.tasks, unfinished)


class _Cutter:
    def __init__(self) -> None:
        self.tasks: list[CutTask] = []
        self.path: list[WorkStep] = []
        self.aside: list[list[WorkStep]] = []
        self._before: Step | None = None

    def pause(self, later: Path) -> None:
        if self.path and paths.is_applied(self.path) and not paths.awaits_more(self.path, later):
            self.finish_applied()

    def finish_applied(self) -> None:
        path = self.path
        while path and (meanings.navigates(path[-1].step) or meanings.shows(path[-1].step, EffectKind.DIALOG_OPENS)):
            path = paths.without_last_command(path)
        if path and paths.is_applied(path):
            working = (each for each in path if meanings.takes_effect(each.step) or meanings.fills(each.step))
            self.tasks.append(CutTask(path, next(working)))
            self.path = self.path[len(path) :]

    def take(self, each: WorkStep) -> None:
        step, before, self._before = each.step, self._before, each.step
        if not self.path and self.tasks and self._follows_last_task(each, before):
            return
        if before and step.screen and before.screen and step.screen != before.screen:
            self._arrive(step, before)
        if meanings.refuses(step):
            self._refuse(each)
            return
        if self._starts_afresh(step):
            self._set_aside(self.path)
            self.path = []
        if step.irreversible and self._is_inner(step):
            each = each.with_step(irreversible=False)
            self._before = each.step
        self.path.append(each)
        if each.step.irreversible:
            self._commit()

    def _follows_last_task(self, each: WorkStep, before: Step | None) -> bool:
        """Takes the answer to a question that a commit brought up, and the closing of the dialog that it was in."""
        task, step = self.tasks[-1], each.step
        if task.work[-1].step is not before:
            return False
        if meanings.closes(step) and step.window and any(one.step.window == step.window for one in task.work):
            task.work.append(each)
            return True
        if meanings.shows(before, EffectKind.DIALOG_CLOSES):
            return False
        anchor, name = task.anchor.step, meanings.name_of(step)
        asked = meanings.shows(anchor, EffectKind.DIALOG_OPENS) and step.window and step.window != anchor.window
        answers = name in words.ACCEPTS - words.GOES_ON or words.says(name, words.YESES)
        if (asked or (each.logged and before is anchor)) and meanings.refuses(step):
            committed = task.work[: task.work.index(task.anchor) + 1]
            self.path = paths.without_last_command(self.tasks.pop().work[: len(committed)])
            return True
        leaves = step.window and step.window == before.window and answers
        if asked or leaves or (each.logged and answers):
            task.work.append(each)
            return True
        return False

    def _arrive(self, step: Step, before: Step) -> None:
        """The screen has changed, from that of `before` to that of `step`."""
        caused = meanings.may_leave(before)
        screens = [each.step.screen for each in self.path]
        waiting = next((path for path in self.aside if _form_of(path) == step.screen), None)
        if waiting:
            self.aside.remove(waiting)
            if not (caused and _reopens(waiting, before)):
                self.finish_applied()
                self._set_aside(self.path)
                self.path = waiting
                return
        if step.screen in screens:
            self._come_back(len(screens) - screens[::-1].index(step.screen), step, before, caused)
        elif self.path and self.path[-1].step is before and not (step.window or meanings.fills(step)) and not caused:
            if paths.has_fills(self.path) and (meanings.navigates(step) or meanings.opens_form(step)):
                self._set_aside(self.path)
                self.path = []
        elif self.path and self.path[-1].step is before and meanings.navigates(before) and before.role != Role.TAB:
            self._leave()

    def _leave(self) -> None:
        """The path's last step goes elsewhere, so what came before it is done or abandoned."""
        earlier = paths.without_last_command(self.path)
        if earlier and (paths.has_fills(earlier) or paths.is_applied(earlier)):
            way, self.path = self.path[len(earlier) :], earlier
            self.finish_applied()
            self._set_aside(self.path)
            self.path = way

    def _come_back(self, end: int, step: Step, before: Step, caused: bool) -> None:
        """`end` is just past the path's last step on the screen that is back."""
        base, trip = self.path[:end], self.path[end:]
        # A menu leads nowhere, and within a recorded segment neither does typing, so that screen was misnamed.
        misnamed = not caused and not base[-1].logged and self.path[-1].segment == base[-1].segment
        if not trip or meanings.opens_menu(before) or misnamed:
            return
        left = meanings.may_leave(base[-1].step) and not meanings.takes_effect(base[-1].step)
        stayed = paths.without_last_command(base) if left else base
        picked = any(meanings.picks_record(each.step) and (each.step.window or each is trip[-1]) for each in trip)
        abandons = not caused or meanings.navigates(before) or trip[-1].step is not before
        if meanings.closes(before) and not paths.has_fills(base):
            is_saved = paths.has_fills(trip) and (meanings.saves(step) or step.target == "File")
            abandons = not (is_saved or paths.is_applied(self.path[len(stayed) :]))
        if meanings.opens_form(before) and paths.has_fills(base):
            self.path = trip
        elif abandons and paths.is_applied(trip) and not paths.has_fills(base):
            self.finish_applied()
        elif abandons or not (picked or paths.has_fills(trip) or paths.is_applied(trip)):
            if not meanings.closes(before) and paths.has_fills(trip):
                self._set_aside(self.path[len(stayed) :] if paths.has_fills(base) else self.path)
            # With nothing before the round trip, the link that ended it is the person's own way to this screen.
            leads_here = not stayed and trip[-1].step is before and meanings.navigates(before)
            self.path = trip[-1:] if leads_here and not meanings.only_looks(before) else stayed

    def _set_aside(self, path: Path) -> None:
        filled = [at for at, each in enumerate(path) if meanings.fills(each.step)]
        if filled:
            self.aside = [*self.aside[1 - _FORMS_SET_ASIDE :], list(path[: filled[-1] + 1])]

    def _refuse(self, each: WorkStep) -> None:
        """Takes out the form or the dialog that is cancelled, with the command that opened it."""
        screens = [one.step.screen for one in self.path]
        start = screens.index(each.step.screen) if each.step.screen in screens else len(screens)
        if each.step.action == "key" and paths.is_applied(self.path[start:]):
            self.path.append(each)
        elif start and meanings.may_leave(self.path[start - 1].step):
            self.path = paths.without_last_command(self.path[:start])
        else:
            self.path = self.path[:start]

    def _starts_afresh(self, step: Step) -> bool:
        """`New` in a half-filled form begins another, unless it opens a dialog over this one."""
        is_new = meanings.opens_form(step) and meanings.name_of(step).startswith(("new", "create"))
        return is_new and paths.has_fills(self.path) and not meanings.shows(step, EffectKind.DIALOG_OPENS)

    def _is_inner(self, step: Step) -> bool:
        """Whether it only completes a part of a form: a dialog over it, or one of its lines."""
        steps = [each.step for each in self.path]
        inside = [at for at, other in enumerate(steps) if step.window and other.window == step.window]
        if inside and inside[0]:
            outer, opener = steps[: inside[0]], steps[inside[0] - 1]
            is_form = any(map(meanings.fills, outer)) or any(map(meanings.creates, outer[:-1]))
            return is_form and opener.role != Role.MENU_ITEM and not words.says(meanings.name_of(opener), words.COMMITS)
        thing = meanings.name_of(step).partition(" ")[2]
        openers = [meanings.name_of(other) for other in steps if meanings.opens_form(other)]
        named = " ".join([*openers[:1], (step.screen or "").lower()])
        stays = not meanings.shows(step, EffectKind.DIALOG_CLOSES, EffectKind.SCREEN_SHOWS)
        return (
            meanings.creates(step) and stays and bool(thing) and thing not in named and paths.is_record_form(self.path)
        )

    def _commit(self) -> None:
        path, self.path = self.path, []
        commit, last = path[-1], self.tasks[-1] if self.tasks else None
        self.aside = [each for each in self.aside if _form_of(each) != commit.step.screen]
        if last is None:
            self.tasks.append(CutTask(path, commit))
            return
        same = _is_same_command(commit.step, last.anchor.step)
        bare = not paths.without_last_command(path)
        if bare and same and (meanings.saves(commit.step) or commit.at - last.anchor.at < _REPEATED_CLICK):
            return
        if bare and meanings.saves(commit.step):
            last.work += [] if meanings.saves(last.work[-1].step) else path
        elif same and _corrects(path, last):
            self.tasks[-1] = CutTask([*paths.without_last_command(last.work), *path], commit)
        else:
            self.tasks.append(CutTask(path, commit))


def _form_of(path: Path) -> str | None:
    return path[-1].step.screen


def _reopens(path: Path, step: Step) -> bool:
    """Whether `step` brings up anew, and so empty, the form that `path` was left in."""
    openers = [each.step for each in path if each.step.screen != _form_of(path)]
    same = any(each.target == step.target for each in openers[-1:])
    return same or meanings.opens_form(step) or meanings.picks_record(step) or step.target == _form_of(path)


def _is_same_command(one: Step, other: Step) -> bool:
    return (meanings.name_of(one), one.screen) == (meanings.name_of(other), other.screen) and not one.row


def _corrects(path: Path, last: CutTask) -> bool:
    if last.work[-1] is not last.anchor or meanings.shows(last.anchor.step, *_SUCCEEDS):
        return False
    before, now = ({field for each in work if (field := field_of(each))} for work in (last.work, path))
    commands = any(meanings.may_leave(each.step) or meanings.takes_effect(each.step) for each in path[:-1])
    return not commands and 0 < len(now) <= min(_CORRECTED_FIELDS, (len(before) + len(now - before)) / 2)
