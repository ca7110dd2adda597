"""What a run has entered so far. Each value is read back when it is entered, and again before the commit."""

from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.readback import Entered, Holds, found_again, holds, mentions, shows
from deskwise.runner.script import ScriptStep
from deskwise.runner.stops import StopError
from deskwise.runner.values import RunValues
from deskwise.runner.view import Reading
from deskwise.schemas.entry import EffectKind, Role, placeholder
from deskwise.screen import boxes
from deskwise.screen.changes import contrast
from deskwise.screen.differences import counterpart
from deskwise.screen.model import HOLDS_VALUE, Tone

_MARK_CONTRAST = 100  # levels; a tick is ink, and a highlight far fainter
_TELL_NO_VALUE = (Role.TEXT_AREA, Role.CELL, Role.AREA)
"""A document shows only a part of its text, and a cell a formula's result."""


def reformats(step: ScriptStep, values: RunValues) -> bool:
    """Whether the demonstration's field showed something else than was entered."""
    if step.parameter is None:
        return False
    shown = [one.text for one in step.step.effects if one.kind == EffectKind.VALUE_SHOWS and one.text]
    return any(
        text not in (placeholder(step.parameter.name), values.examples.get(step.parameter.name)) for text in shown
    )


class EnteredValues:
    def __init__(self, live: LiveScreen) -> None:
        self._live = live
        self.entered: list[Entered] = []
        self.unread: set[str] = set()
        """The parameters that the screen has not shown. A secret never shows, and isn't among them."""
        self.is_submitted = False
        """Whether the last input may have committed it, after which it may well be empty."""

    def note(self, entered: Entered) -> None:
        """Raises `StopError` if the control doesn't come to hold it."""
        live = self._live
        live.until(lambda: self._holds(entered, live.settled()) == Holds.YES, live.briefly)
        reading = live.settled()
        if (state := self._holds(entered, reading)) == Holds.NO and reading.place == entered.place:
            raise _misfilled(entered, reading)
        if state != Holds.YES:
            self.unread.add(entered.name)
        self.entered = [one for one in self.entered if not _share_a_control(one, entered, reading)] + [entered]

    def note_tick(self, entered: Entered, before: Reading) -> None:
        """From pixels, a box with the focus may no longer read as one. Then it is enough that its mark has changed."""
        self.note(entered)
        if (box := entered.control) and box.node is None and box.checked is not entered.value:
            mark = boxes.grown(box.box._replace(width=box.box.height), -box.box.height // 4)
            if boxes.cut(contrast(before.view.pixels, self._live.look().pixels), mark).max(initial=0) > _MARK_CONTRAST:
                self.unread.discard(entered.name)

    def _holds(self, entered: Entered, reading: Reading) -> Holds:
        """Where the model tells no value, or has it from pixels, the field's own pixels are read."""
        state, control = holds(entered, reading), entered.control
        if (
            state == Holds.YES
            or control is None
            or not isinstance(entered.value, str)
            or reading.place != entered.place
        ):
            return state
        now = found_again(control, reading.screen)
        if control.node is not None and (now is None or now.value):
            return state
        texts = self._live.texts_in(now.box if now and now.node is not None else control.box)
        is_shown = any(shows(entered.value, text, from_pixels=True, reformats=entered.reformats) for text in texts)
        return Holds.YES if is_shown else state

    def moved_on(self, reading: Reading) -> None:
        """After a command. It may have taken a value out of its field and into a list, as `Add line` does."""
        texts = [one.name for one in reading.screen.controls() if one.role not in HOLDS_VALUE]

        def is_listed(one: Entered) -> bool:
            left = one.place == reading.place and holds(one, reading) == Holds.NO
            return left and (self.is_submitted or any(mentions(text, str(one.value)) for text in texts))

        self.entered = [one for one in self.entered if not is_listed(one)]
        self.is_submitted = False

    def check(self, reading: Reading) -> None:
        """Before a commit: a later step may have reset a field, and leaving one may have reformatted it."""
        for one in self.entered:
            state = self._holds(one, reading) if one.place == reading.place else Holds.UNKNOWN
            if state == Holds.NO:
                raise _misfilled(one, reading)
            if state == Holds.YES:
                self.unread.discard(one.name)
            elif one.name in self.unread and one.control and one.control.role not in _TELL_NO_VALUE:
                raise StopError(f"what was entered for “{one.name}” can't be read back", "environment")
        if any(_has_company(one, self.entered, reading) for one in self.entered):
            raise StopError("another record than the given one is ticked too", "environment")


def _has_company(tick: Entered, entered: list[Entered], reading: Reading) -> bool:
    """Whether it selects a row, while a row that the run didn't tick is selected as well."""
    box = tick.control
    if tick.value is not True or box is None or box.row is None or box.column or tick.place != reading.place:
        return False
    ours = [counterpart(one.control, reading.screen) for one in entered if one.control]
    column = [one for one in reading.screen.controls() if one.row and one.box.left == box.box.left]
    return box.role == Role.CHECK_BOX and any(one.checked and one not in ours for one in column)


def _share_a_control(old: Entered, new: Entered, reading: Reading) -> bool:
    if old.place != new.place or not (old.control and new.control):
        return False
    now = counterpart(old.control, reading.screen)
    return now is not None and now == counterpart(new.control, reading.screen)


def _misfilled(entered: Entered, reading: Reading) -> StopError:
    if isinstance(entered.value, bool):
        return StopError(f"“{entered.name}” is {'not' if entered.value else 'still'} ticked", "doubt")
    error = next((one.text for one in reading.screen.messages if one.tone == Tone.ERROR), "")
    return StopError(f"the field doesn't show the value given for “{entered.name}”", "environment", error)
