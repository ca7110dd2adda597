"""What a single step means for the task that it is in."""

from deskwise.schemas.entry import EffectKind, Role, Step
from deskwise.schemas.sentences import PASTES, SHORTCUTS, picks
from deskwise.screen import words
from deskwise.stream_processors.annotation.commits import command_of, is_search

COPIES = ("ctrl+c", "ctrl+insert", "super+c")
_LOOKS = frozenset(
    """back forward previous prev first last next home refresh reload view show open details more expand collapse help
    about browse preview list zurück weiter aktualisieren retour 返回 刷新 查看 上一页 下一页""".split()  # noqa: SIM905
)
"""Commands that only change what is in view."""
_LOOKING_KEYS = frozenset(
    """ctrl+a ctrl+home ctrl+end ctrl+left ctrl+right ctrl+up ctrl+down ctrl+tab ctrl+shift+tab ctrl+page_up
    ctrl+page_down ctrl+l ctrl+r ctrl+t ctrl+w ctrl+q alt+left alt+right alt+tab alt+f4 f5""".split()  # noqa: SIM905
) | {*COPIES}
_LEADS_ON = (EffectKind.SCREEN_SHOWS, EffectKind.DIALOG_OPENS, EffectKind.MENU_OPENS, EffectKind.LIST_OPENS)


def shows(step: Step, *kinds: EffectKind) -> bool:
    return any(effect.kind in kinds for effect in step.effects)


def name_of(step: Step) -> str:
    """Of the command that it gives, in small letters. Empty for a nameless one, and for a step that gives none."""
    return (command_of(step) or "").lower().strip(" .…")


def pastes(step: Step) -> bool:
    return step.action == "key" and step.text in PASTES


def picks_record(step: Step) -> bool:
    return bool(step.row) or (picks(step) and step.role not in (Role.OPTION, Role.SUGGESTION))


def in_document(step: Step) -> bool:
    """It is done in a document or a sheet, where what is entered takes effect at once."""
    return step.role == Role.CELL or (step.role == Role.TEXT_AREA and not step.named)


def ticks(step: Step) -> bool:
    is_box = step.role in (Role.CHECK_BOX, Role.RADIO_BUTTON) or step.ticked is not None
    return is_box and step.role != Role.MENU_ITEM


def fills(step: Step) -> bool:
    """It gives a form's field a value, which something must still commit."""
    if in_document(step) or is_search(step) or (pastes(step) and not step.command):
        return False
    is_set = step.action == "type" or step.role == Role.SLIDER or step.value is not None
    return is_set or ticks(step) or (step.enters is not None and not (picks(step) and picks_record(step)))


def writes(step: Step) -> bool:
    return (step.action == "type" and in_document(step)) or (pastes(step) and not fills(step))


def refuses(step: Step) -> bool:
    name = name_of(step)
    escapes = step.action == "key" and step.text in ("escape", "esc") and shows(step, EffectKind.DIALOG_CLOSES)
    return escapes or name in words.REFUSES or name in ("discard", "discard changes", "don't save", "don’t save")


def closes(step: Step) -> bool:
    return name_of(step) in words.CLOSES


def creates(step: Step) -> bool:
    return words.says(name_of(step), words.CREATES)


def opens_form(step: Step) -> bool:
    return not step.irreversible and words.says(name_of(step), words.CREATES | words.CHANGES)


def saves(step: Step) -> bool:
    name = name_of(step)
    return words.says(name, words.SAVES) and not shows(step, EffectKind.DIALOG_OPENS) and len(name.split()) <= 2


def opens_menu(step: Step) -> bool:
    is_title = step.role == Role.MENU and not shows(step, EffectKind.SCREEN_SHOWS)
    return is_title or step.action == "hover" or shows(step, EffectKind.MENU_OPENS)


def only_looks(step: Step) -> bool:
    if step.action == "key":
        return step.text in _LOOKING_KEYS
    name = name_of(step)
    searches = words.says(name, words.SEARCHES) and step.role != Role.MENU_ITEM
    return searches or (words.says(name, _LOOKS) and step.role != Role.MENU_ITEM) or name in ("select all", "copy")


def navigates(step: Step) -> bool:
    """It goes to a place, like `Customers`, and names no job."""
    name = name_of(step)
    if step.irreversible or opens_form(step) or step.row or step.action != "click":
        return step.action == "key" and step.text in ("alt+left", "alt+right")
    if shows(step, EffectKind.DIALOG_OPENS):
        return False
    if step.role in (Role.TAB, Role.MENU) or only_looks(step):
        return shows(step, EffectKind.SCREEN_SHOWS)
    if not name or words.starts_with_verb(name) or name in words.ACCEPTS or refuses(step) or closes(step):
        return False
    return step.role in (Role.LINK, Role.TEXT) or (step.role != Role.BUTTON and shows(step, EffectKind.SCREEN_SHOWS))


def may_leave(step: Step) -> bool:
    """Whether it can have brought up another screen."""
    is_command = command_of(step) is not None and step.text not in COPIES
    return is_command or picks_record(step) or shows(step, *_LEADS_ON, EffectKind.DIALOG_CLOSES)


def takes_effect(step: Step) -> bool:
    """It changes something by itself, with no commit: a menu's tick, Bold, a calculator's key, typing in a document."""
    if writes(step) or step.action == "drag":
        return step.role not in (Role.SCROLL_BAR, Role.TITLE_BAR, Role.SLIDER) and (
            writes(step) or not in_document(step)
        )
    name = name_of(step)
    if only_looks(step) or refuses(step) or closes(step) or opens_menu(step) or shows(step, EffectKind.DIALOG_OPENS):
        return False
    if shows(step, EffectKind.SCREEN_SHOWS) and (opens_form(step) or not words.starts_with_verb(name)):
        return False
    if step.action == "key":
        chord = step.text or ""
        is_function = chord[:1] == "f" and chord[1:].isdigit()
        return not step.enters and (chord in SHORTCUTS or is_function or chord.startswith(("ctrl+", "alt+", "super+")))
    if step.action != "click" or step.enters:
        return False
    if step.role == Role.MENU_ITEM:
        return True
    if step.role == Role.BUTTON:
        return not opens_form(step) and name not in words.ACCEPTS and not shows(step, EffectKind.LIST_OPENS)
    return words.starts_with_verb(name) and not opens_form(step) and step.role is not None
