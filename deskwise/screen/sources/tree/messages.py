"""Finds a window's alerts, banners and field errors, by their role, their classes and their colour."""

import re
from collections.abc import Callable, Iterator, Sequence

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.schemas.snapshots import Node
from deskwise.screen import boxes
from deskwise.screen.model import Control, Message, Tone
from deskwise.screen.sources.tree.index import NodeTree

_ROLES = ("alert", "notification", "info bar", "status bar")
_CLASSES = re.compile(r"alert|status$|toast|snackbar|flash|notice|notification|message|live$|feedback")
# Classes and icons' names are for programmers, and the same in every language of the interface.
_TONES = (
    (Tone.ERROR, re.compile(r"error|danger|fail")),
    (Tone.WARNING, re.compile(r"warn")),
    (Tone.SUCCESS, re.compile(r"success")),
)
_SENTENCE = re.compile(r"[^\W\d]{3} [a-zß-ÿ]{3}|[\u4e00-\u9fff]{4}")
_LONGEST = 300  # characters; what holds more is a part of the page
_WORKABLE = ("entry", "text", "combo box", "spin button", "table", "check box")


def messages_of(tree: NodeTree, controls: Sequence[Control], tone_at: Callable[[Box], Tone]) -> list[Message]:
    """`tone_at` gives the tone that a box's colours have."""
    found = [message for root in tree.roots for message in _marked(root, tree, tone_at)]
    for control in controls:
        loose = control.role == Role.TEXT and not control.row and len(control.name) > 8
        if loose and not any(boxes.within(control.box, message.box) for message in found):
            tone = tone_at(control.name_box or control.box)
            found += [Message(control.name, control.box, tone)] if tone != Tone.PLAIN else []
    return found


def _marked(node: Node, tree: NodeTree, tone_at: Callable[[Box], Tone]) -> Iterator[Message]:
    hints = tree.hints(node)
    if node.role == "status bar" and len(tree.children(node)) > 1:  # Most of its parts are counters and modes.
        parts = ((tree.text(one), one.box) for one in tree.children(node))
        yield from (Message(text, box, tone_at(box)) for text, box in parts if _SENTENCE.search(text))
        return
    marked = node.role in _ROLES or any(_CLASSES.match(hint) for hint in hints) or _tone(hints) is not None
    if marked and node.role not in (*_WORKABLE, "push button", "link", "table row", "table cell", "label", "image"):
        inner = list(tree.descendants(node))
        if node.role == "alert" and not tree.in_page(node):  # The buttons of a message box are no part of its text.
            text = " ".join(tree.text(one) for one in inner if one.role in ("label", "static"))
        else:
            text = tree.text(node) or node.name
            closers = (one for one in inner if one.role == "push button" or tree.hints(one) & {"close", "dismiss"})
            for closer in filter(None, map(tree.text, closers)):
                text = text.removeprefix(closer).removesuffix(closer).strip()
        # A class is weaker evidence than a role, so it counts only for a sentence.
        said = node.role in _ROLES or hints & {"alert", "status"} or " " in text or not text.isascii()
        if text and said and len(text) <= _LONGEST and not any(one.role in _WORKABLE for one in inner):
            tone = _tone(hints.union(*map(tree.hints, inner)))
            yield Message(text.strip("×✕ "), node.box, tone or tone_at(node.box))
            return
    for child in tree.children(node):
        yield from _marked(child, tree, tone_at)


def _tone(hints: frozenset[str]) -> Tone | None:
    return next((tone for tone, marks in _TONES if any(marks.match(hint) for hint in hints)), None)
