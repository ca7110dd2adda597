"""Questions about a path: the steps, so far, that may become a task."""

from collections.abc import Sequence

from deskwise.schemas.entry import EffectKind, Role, Step
from deskwise.screen import words
from deskwise.stream_processors.annotation.commits import command_of
from deskwise.stream_processors.assembly import meanings
from deskwise.stream_processors.assembly.work import WorkStep

Path = Sequence[WorkStep]


def has_fills(path: Path) -> bool:
    return any(meanings.fills(each.step) for each in path)


def is_record_form(path: Path) -> bool:
    """It makes or changes a record, so nothing has happened until it is committed."""
    lead = [each.step for each in path]
    named = any(words.says(step.screen or "", words.CREATES | words.CHANGES) for step in lead if meanings.fills(step))
    # A dialog that lists its records beside their fields keeps what is entered.
    picked = any(meanings.picks_record(step) and not (step.row or step.window) for step in lead)
    return named or picked or any(map(meanings.opens_form, lead))


def is_applied(path: Path) -> bool:
    """Whether it has had its effect although nothing in it is a commit."""
    filled = [at for at, each in enumerate(path) if meanings.fills(each.step)]
    if not filled:
        return any(_takes_effect(each) for each in path)
    if is_record_form(path) or path[filled[-1]].logged:
        return False
    last = path[filled[-1]].step
    # The dialog was closed, or a command was given with the values, as in a search bar.
    if any(_answers(each.step) for each in path[filled[-1] + 1 :]):
        return True
    steps = [each.step for each in path]
    if last.window:
        return bool(words.SETTINGS.search(last.window))
    in_toolbar = any(meanings.in_document(step) or step.text == "ctrl+a" or step.role == Role.AREA for step in steps)
    only_set = last.action != "type" and not meanings.pastes(last)
    return only_set and bool(in_toolbar or last.row or words.SETTINGS.search(last.screen or ""))


def _takes_effect(each: WorkStep) -> bool:
    """A log doesn't show whether a click did more than to turn a page."""
    return meanings.takes_effect(each.step) and not (each.logged and each.step.action != "key")


def _answers(step: Step) -> bool:
    if meanings.closes(step) or meanings.shows(step, EffectKind.DIALOG_CLOSES):
        return True
    leads_on = meanings.shows(step, EffectKind.SCREEN_SHOWS, EffectKind.DIALOG_OPENS) or meanings.opens_menu(step)
    looks = meanings.only_looks(step) and not step.window
    return command_of(step) is not None and step.role != Role.LINK and not (leads_on or looks)


def awaits_more(path: Path, later: Path) -> bool:
    """Whether `later`, after a pause, goes on with applied work: it saves it, or enters more in the same place."""
    first = next((each.step for each in later if not _only_prepares(each.step)), None)
    last = path[-1].step
    if first is None or meanings.saves(first) or (last.window and first.window == last.window):
        return True
    if meanings.shows(last, EffectKind.DIALOG_OPENS) or meanings.opens_menu(last) or meanings.opens_form(last):
        return True
    if meanings.writes(first):
        return any(meanings.writes(each.step) for each in path)
    return (meanings.fills(first) or first.irreversible) and (last.role != Role.MENU_ITEM or has_fills(path))


def _only_prepares(step: Step) -> bool:
    focuses = step.role in (Role.FIELD, Role.TEXT_AREA, Role.DROP_DOWN, Role.CELL) and not step.enters
    moves = step.action == "scroll" or (step.action == "key" and step.text in ("tab", "shift+tab", "ctrl+a"))
    return (focuses and step.action != "type") or moves or meanings.opens_menu(step)


def without_last_command(path: Path) -> list[WorkStep]:
    """Without its last step, and the menus that were opened to reach that."""
    kept = list(path[:-1])
    while kept and (meanings.opens_menu(kept[-1].step) or kept[-1].step.action == "scroll"):
        kept.pop()
    return kept
