"""Does a script's steps one by one, with no model. Each input is made once: nothing here tries a step again."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from deskwise.runner.commits import CommitTracker, DryRunEndError
from deskwise.runner.ending import Ending
from deskwise.runner.filling import Filler
from deskwise.runner.form import EnteredValues, reformats
from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.pointing import PointerActions, is_set_already
from deskwise.runner.readback import Entered
from deskwise.runner.routes import find_route, start_of
from deskwise.runner.routine import copies
from deskwise.runner.screens import is_on, names_its_page
from deskwise.runner.script import Script, ScriptStep
from deskwise.runner.scrolling import open_ground
from deskwise.runner.seeking import Found, Seeker
from deskwise.runner.stops import StopError, ValueRefusedError
from deskwise.runner.view import Reading
from deskwise.runner.watching import OPENS_POPUP, Watcher
from deskwise.schemas.entry import EffectKind, Entry, Role, Step, placeholder
from deskwise.schemas.feedback import RunStep
from deskwise.screen.finding import CHOICES, TAKES_TEXT, TICKABLE, Target, is_called
from deskwise.screen.model import Control

_HARMLESS = {*TAKES_TEXT, *TICKABLE, Role.OPTION, Role.SUGGESTION, Role.MENU, Role.TAB, Role.ITEM, Role.AREA}
_MOVING_KEYS = ("tab", "shift+tab", "ctrl+a", "home", "end", "left", "right", "up", "down", "backspace")
_BLIND_NOTCHES = 5
"""An entry says which way, but not how far."""


@dataclass(frozen=True)
class RunHooks:
    announce: Callable[[str], None] = lambda _: None
    before_commit: Callable[[], None] = lambda: None
    """Called before each input that may commit, so that a crash right after it is not forgotten."""


class Performer:
    """For one run."""

    def __init__(
        self, live: LiveScreen, script: Script, entries: Callable[[], Iterable[Entry]], hooks: RunHooks, *, dry: bool
    ) -> None:
        """`entries` gives the application's routines, whose first steps are ways between its screens."""
        self._live, self._script, self._entries, self._hooks = live, script, entries, hooks
        self._seeker, self._form = Seeker(live), EnteredValues(live)
        self._pointer = PointerActions(live, self._seeker)
        self._filler = Filler(live, self._seeker, self._form, script.values)
        self._watcher = Watcher(live, self._seeker, self._form, script)
        self._commits = CommitTracker(script, self._form, self._watcher, hooks.before_commit, dry=dry)
        self._field: Control | None = None
        """The control that has the keyboard by the run's own doing, and so the one whose list is open."""
        self._place: int | None = None
        self._is_sent = False
        """Whether the current step's input has been made."""
        self._started_right = False

    def perform(self) -> Ending:
        steps = self._script.steps
        try:
            for place in range(self._get_there(), len(steps)):
                self._place, self._is_sent = place, False
                self._hooks.announce(f"{steps[place].at + 1}/{len(self._script.entry.plan.steps)} {steps[place]}")
                self._do(steps, place)
            self._commits.finish()
        except DryRunEndError:
            return self._ending(None, is_dry=True)
        except StopError as stop:
            with suppress(StopError):
                if self._place is not None:
                    self._pointer.close_menus()
            if self._place == 0 and not self._started_right:
                stop.blame = "environment"  # It may only be on another page.
            return self._ending(stop)
        return self._ending(None)

    def _ending(self, stop: StopError | None, *, is_dry: bool = False) -> Ending:
        script, place = self._script, self._place
        whole = not stop and not is_dry
        reached = len(script.entry.plan.steps) if whole else 0 if place is None else script.steps[place].at + 1
        steps = tuple(_as_reported(step) for step in script.entry.plan.steps[:reached] if step.action)
        # A commit that was sent is never left to do again, unless it was refused.
        committed = self._commits.committed
        sent = self._is_sent and committed != "no" and not isinstance(stop, ValueRefusedError)
        left = () if whole else script.steps[(place or 0) + sent :]
        if stop and committed == "yes" and any(step.commits for step in left):
            committed = "partly"
        return Ending(steps, stop, committed, whole and script.was_watched, is_dry, tuple(map(str, left)))

    def _get_there(self) -> int:
        """Returns the place in the script at which to go on. With no way there, it has made no input."""
        live, script, first = self._live, self._script, self._script.steps[0]
        live.bring_forward(first.app)
        live.version(first.app)
        start = start_of(script)
        route = live.until(lambda: find_route(script, live.settled(), self._entries), live.briefly)
        if route is None:
            raise StopError(f"the task starts on “{start}”, and no way there is known from this screen", "environment")
        reading = live.settled()
        is_there = is_on(start, reading, script.values)
        self._started_right = bool(is_there and names_its_page(reading))
        if reading.has_dialog and script.was_watched and not first.step.window and not is_there:
            raise StopError(f"a dialog of {first.app} is open, and the task starts in its main window", "environment")
        if not first.target or first.target.role not in CHOICES:
            self._pointer.close_menus()
        try:
            for place, step in enumerate(route.steps):
                self._hooks.announce(f"on the way: {step}")
                self._act(step, None, next(iter(route.steps[place + 1 :]), None))
            if route.steps:
                self._watcher.await_screen(script.steps[route.joins])
        except StopError as stop:
            raise StopError(f"the way to “{start}” failed: {stop}", "environment", stop.message) from None
        return route.joins

    def _do(self, steps: Sequence[ScriptStep], place: int) -> None:
        step, earlier, later = steps[place], steps[place - 1] if place else None, next(iter(steps[place + 1 :]), None)
        if earlier and step.app != earlier.app:
            self._live.bring_forward(step.app)
            self._field = None
        if not self._seeker.opened_from:
            self._watcher.await_screen(step)
        self._act(step, earlier, later)

    def _act(self, step: ScriptStep, earlier: ScriptStep | None, later: ScriptStep | None) -> None:
        if step.action == "type":
            self._type(step, earlier, later)
        elif step.action == "scroll":
            self._scroll(step, later)
        elif (target := self._key_target(step) if step.action == "key" else step.target) is None:
            self._press(step, later)
        elif not (step.action == "click" and target.role == Role.AREA and not target.named and later):
            self._point(step, target, later)  # A click on nothing does nothing that a later step doesn't.

    def _type(self, step: ScriptStep, earlier: ScriptStep | None, later: ScriptStep | None) -> None:
        chooses_from = self._field if earlier and earlier.action == "click" and earlier.kinds & OPENS_POPUP else None
        field = self._filler.take_field(step, earlier, self._field)
        before = self._live.settled()
        self._about_to(step, before, may_commit=False)
        if step.searches:
            self._seeker.opened_from = self._seeker.opened_from or before
            self._filler.search(step, later)
        else:
            self._filler.type(step, field, earlier)
        offers = step.searches and later is not None and later.target is not None and later.target.role in CHOICES
        self._field, self._seeker.opened_from = chooses_from or field, self._seeker.opened_from if offers else None
        if step.commits:  # The task ends with typing, so the value on the screen is its outcome.
            self._commits.committed = "yes"

    def _scroll(self, step: ScriptStep, later: ScriptStep | None) -> None:
        if later and later.target and not later.is_on_pane and later.action != "scroll" and not step.step.modifiers:
            self._seeker.way = step.text
            return
        before = self._live.settled()
        self._about_to(step, before, may_commit=False)
        self._live.scroll(open_ground(before), step.text, _BLIND_NOTCHES, step.step.modifiers)
        self._follow(step, before, later)

    def _key_target(self, step: ScriptStep) -> Target | None:
        """Space and Enter work what has the focus. Where that may be another control now, the right one is clicked."""
        if step.text not in ("space", "enter") or not step.step.command:
            return None
        focus = self._live.settled().screen.focus
        strays = focus and focus.role in (Role.BUTTON, Role.LINK) and not is_called(focus, step.step.command)
        if step.tick is not None or strays:
            return Target(step.step.command, Role.CHECK_BOX if step.tick is not None else Role.BUTTON)
        return None

    def _press(self, step: ScriptStep, later: ScriptStep | None) -> None:
        before = self._live.settled()
        self._about_to(step, before, may_commit=step.text not in _MOVING_KEYS)
        self._live.key(step.text)
        if step.text not in _MOVING_KEYS or step.text.endswith("tab"):
            self._field = None
        self._follow(step, before, later)

    def _point(self, step: ScriptStep, target: Target, later: ScriptStep | None) -> None:
        approach = self._live.settled()
        found = self._pointer.aim(step, target)
        found = self._pointer.with_tick(step, found, approach)
        control, before = found
        if step.action == "hover" or self._has_unfolded(step, found, approach, later):
            self._seeker.opened_from = approach
            return
        if is_set_already(step, control):
            self._pointer.close_menus()
            self._seeker.opened_from = None
            self._note(step, found)
            return
        self._about_to(step, before, may_commit=control.role not in _HARMLESS and not _leads_on(control, later))
        if step.action == "drag":
            self._pointer.drag(step, found)
        else:
            self._pointer.click(step, found)
        if step.commits and step.tick is not None and control.checked is not None and not step.step.irreversible:
            self._live.until(lambda: self._live.look().differs(before.view), self._live.briefly)
            self._commits.committed = "yes" if self._live.settled().view.differs(before.view) else "unknown"
            self._seeker.opened_from = None
        else:
            self._follow(step, before, later)
        if not (step.commits and step.step.irreversible):
            self._note(step, found)
        self._field = (
            control if control.role in (*TAKES_TEXT, Role.AREA, Role.ITEM) or step.kinds & OPENS_POPUP else None
        )

    def _has_unfolded(self, step: ScriptStep, found: Found, approach: Reading, later: ScriptStep | None) -> bool:
        """Whether the pointer alone has opened a submenu, which a click would close again."""
        may_unfold = found.control.role in (Role.MENU_ITEM, Role.MENU) and (step.kinds & OPENS_POPUP or not step.kinds)
        if not (may_unfold and later and later.target) or self._seeker.fitting(later.target, approach):
            return False
        target, live = later.target, self._live
        wait = live.briefly / 2 if found.control.role == Role.MENU_ITEM else 0

        def is_open() -> bool:
            now = live.settled()
            return len(now.screen.popups) > len(approach.screen.popups) or bool(self._seeker.fitting(target, now))

        return bool(live.until(is_open, wait))

    def _note(self, step: ScriptStep, found: Found) -> None:
        """Keeps a choice or a tick, to be read back."""
        control, before = found
        if step.parameter and step.target and self._field and not self._field.row and step.target.role in CHOICES:
            changed = reformats(step, self._script.values)
            place = self._live.settled().place
            self._form.note(Entered(step.parameter.name, step.target.name, self._field, place, True, changed, True))
        elif step.parameter and step.action == "click" and step.kinds == {EffectKind.SELECTED}:
            self._watcher.await_selection(control)
        elif step.step.role in TICKABLE and control.role != Role.MENU_ITEM and control.checked is None:
            if not self._live.until(lambda: self._live.look().differs(before.view), self._live.briefly):
                raise StopError(f"“{step.step.target}” can't be told to be ticked or not", "doubt")
        elif control.role in TICKABLE and control.checked is not None:
            state = step.tick if step.tick is not None else control.role == Role.RADIO_BUTTON or not control.checked
            name = step.parameter.name if step.parameter else step.step.target or step.step.command or ""
            self._form.note_tick(Entered(name, state, control, before.place), before)

    def _about_to(self, step: ScriptStep, before: Reading, *, may_commit: bool) -> None:
        """The last thing before an input."""
        self._commits.clear(step, before, is_command=may_commit and self._place is not None)
        if copies(step.step):
            self._live.empty_clipboard()
        self._watcher.remember(before)
        self._is_sent = True

    def _follow(self, step: ScriptStep, before: Reading, later: ScriptStep | None) -> None:
        if step.commits:
            self._commits.judge(step, before, later)
        else:
            self._watcher.await_effect(step, before, later)
            self._commits.look_again(step, before)
        after = self._live.settled()
        if step.action == "key" or step.step.role not in _HARMLESS:
            self._form.moved_on(after)
        opened = step.kinds & OPENS_POPUP or (after.screen.popups and after.screen.popups != before.screen.popups)
        self._seeker.opened_from = before if opened else None


def _as_reported(step: Step) -> RunStep:
    """With `{Name}` for the example, which would else count as one more demonstration of that value."""
    text = placeholder(step.enters) if step.enters and step.action == "type" else step.text
    description = "" if step.enters else step.description
    target = step.target and step.target[:4000]
    return RunStep(action=step.action, target=target, text=text and text[:4000], description=description[:4000])


def _leads_on(control: Control, later: ScriptStep | None) -> bool:
    """A menu item that is followed by another step has opened a submenu or a form."""
    return (
        control.role == Role.MENU_ITEM
        and later is not None
        and (later.action == "type" or later.step.window is not None)
    )
