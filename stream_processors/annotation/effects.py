"""What a move was seen to do: the difference of the screens around it. What wasn't seen is not claimed."""

import re
from collections.abc import Iterator

from deskwise.privacy.readings import fold
from deskwise.schemas.entry import Effect, EffectKind, Role, placeholder
from deskwise.screen import appearance, boxes
from deskwise.screen.differences import counterpart
from deskwise.screen.labels import is_wordy
from deskwise.screen.model import HOLDS_VALUE, Row, Tone
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.parameters import EnteredValue
from deskwise.stream_processors.annotation.privacy import TaskPrivacy
from deskwise.stream_processors.annotation.refusals import message_of
from deskwise.stream_processors.annotation.screens import Screens
from deskwise.stream_processors.annotation.typed_text import KEEPS_FOCUS

_COMMANDS = (Role.BUTTON, Role.LINK, Role.TEXT, Role.MENU_ITEM)
_SENTENCE = re.compile(r"[^\W\d]{2} [^\W\d]{2}|[\u4e00-\u9fff]{3}")  # and no counter, like `10 characters`
_UNSAVED = "*•"
_MOST_LINES = 3  # new ones; more are a part of the page and no message


def effects_of(move: Move, entered: list[EnteredValue], privacy: TaskPrivacy, screens: Screens) -> tuple[Effect, ...]:
    found = [*_on_its_control(move, privacy), *_layers(move, privacy)]
    if move.role in _COMMANDS or move.kind in ("key", "drag"):
        found += _answers(move, entered, privacy)
    if not found and (effect := _least(move, screens)):
        found.append(effect)
    # That a menu has closed is the least that choosing from it does.
    return tuple(sorted(found, key=lambda effect: effect.kind == EffectKind.MENU_CLOSES))


def _on_its_control(move: Move, privacy: TaskPrivacy) -> Iterator[Effect]:
    control = move.control
    if control is None:
        return
    name = privacy.name(move.command or (move.label if move.named and not move.picks else None), interface=True)
    if move.kind == "type" or move.pasted or (move.kind == "key" and move.shown):
        if move.shown:
            yield Effect(kind=EffectKind.VALUE_SHOWS, subject=name, text=privacy.value(move.shown, move.enters))
        elif any(boxes.overlaps(now.box, control.box) for _, now in move.difference.values):
            yield Effect(kind=EffectKind.VALUE_SHOWS)
    elif move.role in (Role.OPTION, Role.SUGGESTION):
        for _, now in move.difference.values[:3]:
            if now.value and now.is_named and (fold(control.name) in fold(now.value) or now.name == move.enters):
                yield Effect(
                    kind=EffectKind.VALUE_SHOWS,
                    subject=privacy.name(now.name, interface=True),
                    text=privacy.value(now.value, move.enters),
                )
                return
    elif move.ticked is not None:
        box = counterpart(control, move.after)
        # A menu closes over its tick, but its state before the click was seen.
        if move.role == Role.MENU_ITEM or (box and box.checked == move.ticked) or move.difference.ticks:
            yield Effect(kind=EffectKind.TICKED if move.ticked else EffectKind.UNTICKED, subject=name)
    elif move.value:
        yield Effect(kind=EffectKind.VALUE_SHOWS, text=move.value)


def _layers(move: Move, privacy: TaskPrivacy) -> Iterator[Effect]:
    action = move.action
    if move.closes_dialog:
        yield Effect(kind=EffectKind.DIALOG_CLOSES, subject=privacy.screen(move.before.name))
    elif move.changes_place and move.after.dialog:
        yield Effect(kind=EffectKind.DIALOG_OPENS, subject=privacy.screen(move.after.name))
    elif move.difference.moved_on and _was_seen(move) and move.kind not in ("scroll", "type"):
        renamed = move.after.name != move.before.name or action.changes_window
        yield Effect(kind=EffectKind.SCREEN_SHOWS, subject=privacy.screen(move.after.name) if renamed else None)
    elif (
        action.outcome.menus
        and move.kind != "scroll"
        and (action.opens_menu or move.role == Role.MENU_ITEM or move.kind == "hover")
    ):
        lists = move.role in HOLDS_VALUE or move.pasted
        yield Effect(kind=EffectKind.LIST_OPENS if lists else EffectKind.MENU_OPENS)
    elif action.foreground.menus and not action.outcome.menus and move.role == Role.MENU_ITEM:
        yield Effect(kind=EffectKind.MENU_CLOSES)


def _was_seen(move: Move) -> bool:
    return move.action.changes_window or all(screen.layers[0].controls for screen in (move.before, move.after))


def _answers(move: Move, entered: list[EnteredValue], privacy: TaskPrivacy) -> Iterator[Effect]:
    """What tells an agent that a command has succeeded."""
    difference = move.outcome
    if move.changes_place and not move.closes_dialog:
        if move.after.dialog and (said := privacy.message(message_of(move.after.dialog))):
            yield Effect(kind=EffectKind.MESSAGE_SHOWS, text=said)
        return
    texts = [message.text for message in sorted(move.messages, key=lambda message: message.tone != Tone.SUCCESS)]
    # From pixels, what a closing panel uncovers looks new.
    uncovers = (
        move.control and move.control.node is None and not move.beneath and not counterpart(move.control, move.after)
    )
    if not texts and len(difference.texts) <= _MOST_LINES and not (difference.opened or difference.closed or uncovers):
        texts = [one.name for one in difference.texts if _SENTENCE.search(one.name)]
    fit = (privacy.message(text) for text in texts if is_wordy(text))
    if (message := next(filter(None, fit), None)) or any(one.tone == Tone.SUCCESS for one in move.messages):
        yield Effect(kind=EffectKind.MESSAGE_SHOWS, text=message)
    # Sorting, filtering and scrolling change many rows, and commit nothing.
    if len(difference.added) == 1 and len(difference.removed) <= 1:
        yield Effect(kind=EffectKind.ROW_APPEARS, text=_known_by(difference.added[0], entered))
    elif len(difference.removed) == 1 and (known := _known_by(difference.removed[0], entered)):
        yield Effect(kind=EffectKind.ROW_GOES, text=known)
    was, now = (move.beneath or move).action.foreground.window.title, move.action.outcome.window.title
    if (move.beneath or not move.changes_place) and any(mark in was and mark not in now for mark in _UNSAVED):
        yield Effect(kind=EffectKind.SAVED)


def _known_by(row: Row, entered: list[EnteredValue]) -> str | None:
    cells = [fold(cell) for cell in (row.key, *row.cells)]
    named = (one for cell in cells for one in entered if one.value and fold(one.value) == cell)
    return next((placeholder(one.name) for one in named), None)


def _least(move: Move, screens: Screens) -> Effect | None:
    """For a move that only changed how something looks."""
    action = move.action
    changed = (
        screens.frames.change(action.before, action.after).inside(move.before.box) if move.moment.frame >= 0 else []
    )
    now = counterpart(move.control, move.after) if move.control and move.control.node is not None else None
    if move.role in (Role.FIELD, Role.TEXT_AREA) and move.kind == "click" and (changed or (now and now.focused)):
        return Effect(kind=EffectKind.FOCUSED)
    if move.chord in KEEPS_FOCUS or move.chord in ("tab", "shift+tab"):
        return None
    if not changed and not (now and now.selected):
        return None
    if move.unfolds:
        return Effect(kind=EffectKind.ROWS_CHANGE)
    if move.kind == "scroll" or (move.kind == "drag" and move.role == Role.ITEM):
        return Effect(kind=EffectKind.CONTENT_MOVES, text=move.text if move.kind == "scroll" else None)
    if move.role in (Role.ITEM, Role.CELL, Role.HEADER, Role.TAB):
        return Effect(kind=EffectKind.SELECTED)
    if move.kind == "type":
        return Effect(kind=EffectKind.VALUE_SHOWS)
    return (
        Effect(kind=EffectKind.PART_CHANGES, subject=appearance.place(changed[0], move.before.box)) if changed else None
    )
