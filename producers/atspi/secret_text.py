"""Finds where ordinary fields show a card number, a key or the like, so that frames can be masked there."""

from functools import lru_cache

from deskwise.privacy.text import find_secrets
from deskwise.producers.atspi import nodes, texts
from deskwise.producers.atspi.messages import Ref
from deskwise.producers.atspi.queries import Query
from deskwise.producers.atspi.roles import MULTI_LINE
from deskwise.producers.capture.regions import overlap
from deskwise.producers.capture.unfinished import MASKED_KINDS, unfinished_secret
from deskwise.schemas.activity import Box

_SHORT = 2000
"""Characters that are read without asking which of them show."""
_MOST = 30_000
"""More than a screen shows."""


@lru_cache(256)
def _spans(text: str, caption: str, edited: bool) -> list[tuple[int, int]]:
    tail = unfinished_secret(text) if edited else None
    found = [*find_secrets(text, caption), *filter(None, [tail])]
    return [(start, end) for start, end, kind in found if kind in MASKED_KINDS]


def secret_places(ref: Ref, caption: str, shown: int, *, edited: bool) -> Query[list[Box]]:
    """All of a one-line field, or those lines of a longer one, in the toolkit's coordinates.

    In a field that is being `edited`, the start of a secret counts too. `shown` is the state of a field that shows.
    """
    questions = [nodes.get(ref, "Text.CharacterCount"), nodes.call(ref, "Accessible.GetState"), nodes.extents(ref)]
    count, states, place = yield questions
    box, states = nodes.to_box(place), nodes.to_states(states)
    if not count or not count[1] or not box or not states & shown:
        return []
    start, end = (0, count[1]) if count[1] <= _SHORT else (yield from texts.visible_span(ref, count[1], box))
    (text,) = yield [nodes.call(ref, "Text.GetText", "ii", start, min(end, start + _MOST))]
    if not (spans := _spans(text or "", caption, edited)):
        return []
    if not states & MULTI_LINE:
        return [box]
    ends = yield [texts.place_of(ref, start + offset) for first, last in spans for offset in (first, last - 1)]
    if not all(end and end[3] > 0 for end in ends):
        return [box]
    lines = (Box(box.left, a[1], box.width, b[1] + b[3] - a[1]) for a, b in zip(ends[::2], ends[1::2], strict=True))
    return [part for line in lines if (part := overlap(line, box))]
