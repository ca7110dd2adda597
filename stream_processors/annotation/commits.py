"""Finds the steps that commit work: save it, send it, delete it, confirm it or apply it."""

import re
from collections.abc import Sequence

from deskwise.schemas.entry import EffectKind, Role, Step
from deskwise.schemas.sentences import SHORTCUTS
from deskwise.screen import words

_COMMANDS = (Role.BUTTON, Role.LINK, Role.MENU_ITEM, Role.TEXT, None)
_EDITS_TEXT = re.compile(r"(?i)^(?:delete|remove) (?:selection|word|text)$")
_SETS = (Role.CHECK_BOX, Role.RADIO_BUTTON, Role.SLIDER)
_OPENS_POPUP = {EffectKind.MENU_OPENS, EffectKind.LIST_OPENS}
_LEADS_ON = {EffectKind.DIALOG_OPENS, EffectKind.SCREEN_SHOWS}
_ANSWERS = {
    EffectKind.DIALOG_CLOSES,
    EffectKind.MESSAGE_SHOWS,
    EffectKind.ROW_APPEARS,
    EffectKind.ROW_GOES,
    EffectKind.SAVED,
}


def command_of(step: Step) -> str | None:
    """The name of the command that a step gives by a click or a key. Empty for a nameless one, and None for none."""
    if step.action == "key":
        if step.enters or step.ticked is not None:
            return None
        return step.command or SHORTCUTS.get(step.text or "") or ("" if step.text == "enter" else None)
    if step.action != "click" or step.enters or step.ticked is not None or step.role not in _COMMANDS:
        return None
    return step.target or "" if step.named else ""


def is_search(step: Step) -> bool:
    """Whether it types what to look for, which is no value of a form."""
    searches = step.action == "type" and words.says(step.target or "", words.SEARCHES) and not step.window
    return searches or step.finds is not None


def mark_commits(steps: Sequence[Step]) -> list[Step]:
    """`steps`, with `irreversible` set. Words decide where they are known, and otherwise what the command led to."""
    marked: list[Step] = []
    filled = False
    for at, step in enumerate(steps):
        commits = _commits(step, marked[-1] if marked else None, steps[at + 1 : at + 2], filled)
        marked.append(step if step.irreversible == commits else step.model_copy(update={"irreversible": commits}))
        if commits or (step.action == "click" and EffectKind.SCREEN_SHOWS in _kinds(step) and step.enters):
            filled = False
        elif (
            step.action == "type"
            or step.role in (Role.OPTION, Role.SUGGESTION, *_SETS)
            or (step.command and step.enters)
        ):
            filled |= not is_search(step)
    return marked


def _kinds(step: Step) -> set[EffectKind]:
    return {effect.kind for effect in step.effects}


def _commits(step: Step, earlier: Step | None, later: Sequence[Step], filled: bool) -> bool:
    """`filled` says that values have been entered which nothing has committed yet."""
    name, kinds = command_of(step), _kinds(step)
    if name is None or kinds & _OPENS_POPUP or name.lower() in words.REFUSES | words.CLOSES:
        return False
    if step.action == "key" and not step.command and step.text not in ("enter", "ctrl+s"):
        return step.text == "delete" and EffectKind.ROW_GOES in kinds
    if words.says(name, words.SEARCHES) or (later and name.lower() in words.GOES_ON):
        return False
    if EffectKind.DIALOG_OPENS in kinds:
        kinds -= {EffectKind.MESSAGE_SHOWS}  # It may be a question.
    opens = bool(later) and bool(kinds & _LEADS_ON) and not kinds & _ANSWERS
    # A command that is followed by filling in has only brought up its form.
    opens_form = bool(later) and not kinds & _ANSWERS and command_of(later[0]) is None
    if words.says(name, words.SAVES):
        return not (opens and not filled)
    if _EDITS_TEXT.search(name):
        return False  # Only saving the document commits it.
    if words.says(name, words.COMMITS):
        return not (opens or opens_form) or (filled and step.role != Role.MENU_ITEM)
    if words.says(name, words.CREATES) and filled and step.role == Role.BUTTON and not (opens or opens_form):
        return True
    if words.says(name, words.ACCEPTS):
        only_answers = earlier and (earlier.irreversible or later) and EffectKind.DIALOG_OPENS in _kinds(earlier)
        return not (only_answers and name.lower() in ("ok", "okay", "确定", "好")) and not (opens and not filled)
    if step.text == "enter" and not step.command and earlier and earlier.role in (Role.TEXT_AREA, Role.CELL):
        return False
    if kinds & {EffectKind.ROW_GOES, EffectKind.SAVED}:
        return True
    if filled:
        return not later or bool(kinds & _ANSWERS) or (EffectKind.SCREEN_SHOWS in kinds and step.role != Role.LINK)
    return not later and bool(kinds & _ANSWERS)
