"""The difference of two screens, which is what an action did."""

from collections import Counter
from dataclasses import dataclass

from deskwise.privacy.readings import fold
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.model import HOLDS_VALUE, Control, Layer, LayerKind, Message, Row, Screen, Tone

_SHARED = 0.5
"""Of their controls, two pictures of one page share at least this much."""


@dataclass(frozen=True, slots=True)
class Difference:
    moved_on: bool = False
    """Another screen shows, apart from any dialog over it. Controls and rows are then not compared."""
    opened: tuple[Layer, ...] = ()
    closed: tuple[Layer, ...] = ()
    values: tuple[tuple[Control, Control], ...] = ()
    """Each control whose value changed, as it was and as it is."""
    ticks: tuple[Control, ...] = ()
    """Those that were ticked or cleared, as they are now."""
    messages: tuple[Message, ...] = ()
    """The new ones."""
    texts: tuple[Control, ...] = ()
    """New words outside tables and popups, whether or not they are marked as a message."""
    added: tuple[Row, ...] = ()
    removed: tuple[Row, ...] = ()

    def __bool__(self) -> bool:
        return self != Difference()


def counterpart(control: Control, screen: Screen) -> Control | None:
    """The same control on another picture of its screen."""
    controls = [one for layer in screen.layers for one in layer.controls]
    if control.node is not None and (same := next((one for one in controls if one.node == control.node), None)):
        return same
    kind = HOLDS_VALUE if control.role in HOLDS_VALUE else {control.role}
    alike = [one for one in controls if one.role in kind]
    namesakes = [one for one in alike if control.name and fold(one.name) == fold(control.name)]
    if len(namesakes) == 1 and not control.row:
        return namesakes[0]
    placed = [
        one for one in namesakes or alike if boxes.within(one.box, control.box) or boxes.within(control.box, one.box)
    ]
    placed = [one for one in placed if namesakes or not (one.is_named and control.is_named) or one.role == Role.CELL]
    return max(placed, key=lambda one: boxes.area(boxes.common(one.box, control.box)), default=None)


def compare(before: Screen, after: Screen) -> Difference:
    opened, closed = _only_in(after, before), _only_in(before, after)
    known = {fold(message.text) for message in before.messages}
    # What a popup hid from the pixels is not new when it closes, and what a new one hides has not gone.
    hidden = [layer.box for layer in (*opened, *closed) if not any(one.node is not None for one in layer.controls)]
    # A snapshot leaves out what a popup covers, too.
    uncovered = [layer.box for layer in closed if layer.kind != LayerKind.DIALOG]
    fresh = (
        one
        for one in after.messages
        if one.tone == Tone.SUCCESS or not any(boxes.overlaps(one.box, box) for box in uncovered)
    )
    messages = tuple(message for message in fresh if fold(message.text) not in known)
    if not is_same_page(before, after):
        return Difference(True, opened, closed, messages=messages)
    old = [control for layer in before.layers for control in layer.controls]
    holders = (one for one in old if one.role in HOLDS_VALUE or one.checked is not None)
    pairs = [(was, now) for was in holders if (now := counterpart(was, after))]
    seen = {fold(control.name) for control in old}
    content = (
        one for layer in after.layers if layer not in opened and layer not in after.popups for one in layer.controls
    )
    texts = [one for one in content if one.role == Role.TEXT and not one.row and fold(one.name) not in seen]
    rows = [
        [row for row in _rows(screen) if not any(boxes.overlaps(row.box, box) for box in hidden)]
        for screen in (before, after)
    ]
    return Difference(
        False,
        opened,
        closed,
        tuple((was, now) for was, now in pairs if now.value is not None and was.value != now.value),
        tuple(now for was, now in pairs if None not in (was.checked, now.checked) and was.checked != now.checked),
        messages,
        tuple(text for text in texts if not any(boxes.overlaps(text.box, box) for box in hidden)),
        _extra(rows[1], _rows(before)),
        _extra(rows[0], _rows(after)),
    )


def is_same_page(one: Screen, other: Screen) -> bool:
    """Whether the two show the same page or window, whatever lies over it."""
    first, second = one.layers[0], other.layers[0]
    if first.kind != second.kind:
        return False
    from_trees = all(any(control.node is not None for control in layer.controls) for layer in (first, second))
    if from_trees and not (one.dialog or other.dialog) and one.identity != other.identity:
        return False
    covers = [layer.box for layer in (*one.layers[1:], *other.layers[1:])]
    names = [
        {
            (fold(control.name), control.role in HOLDS_VALUE)
            for control in layer.controls
            if control.name and not control.row and not any(boxes.overlaps(control.box, box) for box in covers)
        }
        for layer in (first, second)
    ]
    if first.name and second.name and fold(first.name) != fold(second.name) and names[0] != names[1]:
        return False
    return len(names[0] & names[1]) >= _SHARED * min(map(len, names))


def _only_in(screen: Screen, other: Screen) -> tuple[Layer, ...]:
    def stays(layer: Layer) -> bool:
        same_kind = (
            one for one in other.layers[1:] if (one.kind == LayerKind.DIALOG) == (layer.kind == LayerKind.DIALOG)
        )
        return any(boxes.within(one.box, layer.box) or boxes.within(layer.box, one.box) for one in same_kind)

    return tuple(layer for layer in screen.layers[1:] if layer.kind != LayerKind.TOOLTIP and not stays(layer))


def _rows(screen: Screen) -> list[Row]:
    layers = (layer for layer in screen.layers if layer not in screen.popups)
    return list(dict.fromkeys(one.row for layer in layers for one in layer.controls if one.row and one.row.is_data))


def _extra(rows: list[Row], others: list[Row]) -> tuple[Row, ...]:
    """Those for which `others` have no row with the same cells, or failing that the same key."""
    whole, keys = Counter(row.cells for row in others), Counter(row.key for row in others)
    changed = []
    for row in rows:
        if whole[row.cells] > 0:
            whole[row.cells] -= 1
            keys[row.key] -= 1
        elif row.key:
            changed.append(row)
    return tuple(row for row in changed if keys[row.key] <= 0)
