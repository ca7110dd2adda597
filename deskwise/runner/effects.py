"""Waits for what a move should bring about, and stops the run if something else happens."""

import re
from collections.abc import Callable

from deskwise.privacy.text import scrub
from deskwise.runner.finding import Finder
from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.roles import role_of
from deskwise.runner.script import ScriptStep
from deskwise.runner.stops import Blame, StopError
from deskwise.runner.view import View
from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.changes import compare
from deskwise.screen.labels import fold, likeness
from deskwise.screen.words import is_error

LOWEST_MENU, NARROWEST_MENU = 36, 60

_SAME_TITLE = 0.5
"""A dialog's title may hold a file's or a record's name."""
_NEW_TITLE = re.compile(r"The window's title becomes “(.*)”")
_MESSAGE_LINES = 3
"""More new lines than this are a new page, where `required` and `must` are no complaint."""


def _subject(move: ScriptStep) -> str:
    if move.action == "key":
        return f"pressing {move.text}"
    verb = {"type": "typing into", "drag": "dragging", "scroll": "scrolling"}.get(move.action, "clicking")
    return f"{verb} “{move.step.target}”" if move.step.target else verb.removesuffix(" into")


def _title(view: View) -> str:
    return view.front.surface.title if view.front else ""


def _panels(before: View, view: View) -> list[Box]:
    parts = compare(before.pixels, view.pixels, view.area).parts
    return [part for part in parts if part.height >= LOWEST_MENU and part.width >= NARROWEST_MENU][:1]


class Watcher:
    def __init__(self, live: LiveScreen, finder: Finder) -> None:
        self._live, self._finder = live, finder
        self.saw_all = True
        """Whether every change that the entry promised has come, also those that a run can do without."""

    def _comes(self, happened: Callable[[View], object], seconds: float | None = None) -> bool:
        return bool(self._live.until(lambda: happened(self._live.look()), seconds or self._live.patience))

    def _require(self, happened: Callable[[View], object], move: ScriptStep, otherwise: str, before: View) -> None:
        if not self._comes(happened):
            view = self._live.settle()
            if view.front is None:
                raise StopError("the application is no longer in front", "environment")
            self.check_for_complaint(move, before, view)
            # A form that stays open may have refused a value, and a command may have had nothing left to do.
            blame: Blame = "doubt" if move.effect in ("closes", "changes") or move.action == "type" else "knowledge"
            raise StopError(f"{_subject(move)} {otherwise}", blame)

    def await_effect(self, move: ScriptStep, before: View, later: ScriptStep | None) -> View:
        """`before` has the pointer on the control already, so that a highlight isn't taken for an effect."""
        window = before.window_id
        if move.effect != "menu" and move.action != "scroll":
            self._finder.drawn_menus = []
        match move.effect:
            case "opens":
                self._require(lambda view: view.window_id not in (None, window), move, "opened no dialog", before)
            case "closes":
                self._require(lambda _: not self._is_open(window), move, "didn't close the dialog", before)
            case "menu":
                self._require(lambda view: self.shows_menu(before, view), move, "opened no menu", before)
            case "menu closes" if before.menus:
                self._require(lambda view: len(view.menus) < len(before.menus), move, "left the menu open", before)
            case _ if move.action == "type" or (move.effect == "changes" and self._must_show(move, later)):
                self._require(lambda view: view.differs(before), move, "had no effect", before)
            case _:
                if not self._comes(lambda view: view.differs(before), self._live.briefly) and move.effect == "changes":
                    self.saw_all = False
        if (promised := _NEW_TITLE.fullmatch(move.step.effect or "")) and later and _title(before) != promised[1]:
            # A page that is slow to load leaves the old one up, where the next label may well be too.
            self._comes(lambda view: view.front and _title(view) != _title(before))
        view = self._live.settle()
        if view.window_id not in (None, window) and view.front and view.front.surface.owner is not None:
            self._check_dialog(move, before, view, later)
        elif later is None and move.action not in ("type", "scroll"):
            self.check_for_complaint(move, before, view)
        return view

    def shows_menu(self, before: View, view: View) -> bool:
        """Whether another has opened since. The finder is told of one that is no window of its own."""
        if view.menus or view.window_id != before.window_id:
            return bool(set(view.menus) - set(before.menus))
        if not _panels(before, view):
            return False
        view = self._live.settle()
        self._finder.drawn_menus += [] if view.menus else _panels(before, view)
        return True

    @staticmethod
    def _must_show(move: ScriptStep, later: ScriptStep | None) -> bool:
        """Saving a saved file changes nothing, and nor does a link to the page that shows. A later step will tell."""
        if move.action == "key":
            return move.text == "enter" and later is None
        return move.action == "drag" or (later is None and move.action != "scroll")

    def _is_open(self, window: int | None) -> bool:
        return any(seen.surface.id == window for seen in self._live.windows())

    def _check_dialog(self, move: ScriptStep, before: View, view: View, later: ScriptStep | None) -> None:
        title = _title(view)
        if before.front and view.window_id == before.front.surface.owner:
            return  # Back in the dialog that the closed one came from.
        expected = move.dialog or (later.step.window if later else None)
        if expected and (likeness(expected, title) >= _SAME_TITLE or fold(expected) in fold(title)):
            return
        self.check_for_complaint(move, before, view)
        # With a later step, finding its control will tell. An entry with no effects can't say what is unexpected.
        if (move.effect and (expected or move.effect != "opens")) and (later is None or not later.step.window):
            raise StopError(f"{_subject(move)} opened “{scrub(title)[:80]}”, which the entry doesn't expect", "doubt")

    def check_for_complaint(self, move: ScriptStep, before: View, view: View) -> None:
        """The message isn't quoted: it may repeat what was typed."""
        if view.front is None:
            return
        screen = self._finder.screen(view)
        if view.window_id != before.window_id:
            is_message = view.front.surface.owner is not None and view.area.height < 320
            texts = [_title(view), *map(screen.read, screen.lines[:_MESSAGE_LINES])] if is_message else []
        else:
            changed = compare(before.pixels, view.pixels, view.area).parts
            sizes = {line[2:] for line in self._finder.screen(before).lines}
            lines = [line for line in screen.lines if line.width > 50 and line[2:] not in sizes]
            lines = [line for line in lines if any(boxes.overlaps(line, part) for part in changed)]
            lines = lines if len(lines) <= _MESSAGE_LINES else []
            at = self._live.tree.element_at
            edited = ("text area", "cell", "field")
            texts = [
                screen.read(ln) for ln in lines if role_of(at(view.front.surface, *boxes.centre(ln))) not in edited
            ]
        if any(map(is_error, texts)) and not is_error(move.step.effect or ""):
            raise StopError(f"{_subject(move)} brought up an error message", "doubt")
