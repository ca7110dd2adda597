"""Reads YAML as text, lists and tables only: `no` and `1.10` stay as they were written, and no tag builds an object."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from deskwise.producers.importers.files import MAX_DEPTH, MAX_WHOLE_BYTES
from deskwise.schemas.errors import InputError

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_VALUES = 1_000_000
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass
class _Open:
    anchor: str | None
    size_before: int
    items: list[object] = field(default_factory=list)


def parse_yaml(place: object, text: str) -> list[object]:
    """Each of the text's documents."""
    try:
        return _build(place, yaml.parse(text, _Loader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", None) or "it has a control character"
        raise InputError(f"{place}{line} is not valid YAML: {cause}; correct it") from None


def _build(place: object, events: Iterator[yaml.Event]) -> list[object]:
    """From events, so that depth and the growth through aliases are refused before they cost anything."""
    stack = [_Open(None, 0)]
    anchors: dict[str | None, tuple[object, int]] = {}
    size = 0
    for count, event in enumerate(events):
        if "python" in (getattr(event, "tag", None) or ""):
            raise InputError(f"{place} holds a Python object, which is never loaded; remove its !!python tag")
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append(_Open(event.anchor, size))
        elif isinstance(event, yaml.CollectionEndEvent):
            done = stack.pop()
            size += 1
            stack[-1].items.append(_table(place, done.items) if isinstance(event, yaml.MappingEndEvent) else done.items)
            anchors[done.anchor] = stack[-1].items[-1], size - done.size_before
        elif isinstance(event, yaml.ScalarEvent):
            size += len(event.value) + 1
            stack[-1].items.append(None if not event.style and event.value in _NULLS else event.value)
            anchors[event.anchor] = stack[-1].items[-1], len(event.value) + 1
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise InputError(f"{place} uses the alias *{event.anchor} before its anchor ends; correct it")
            stack[-1].items.append(anchors[event.anchor][0])
            size += anchors[event.anchor][1]
        if len(stack) > MAX_DEPTH:
            raise InputError(f"{place} is nested over {MAX_DEPTH} levels deep; flatten it")
        if size > MAX_WHOLE_BYTES or count > _MOST_VALUES:
            raise InputError(f"{place} is too large once its aliases are expanded; split it, or write them out")
    return stack[0].items


def _table(place: object, items: list[object]) -> dict[str, object]:
    table: dict[str, object] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, str):
            raise InputError(f"{place} has a key that isn't text; correct it")
        if key in table:
            raise InputError(f"{place} has the key {key[:60]} twice; rename one")
        table[key] = value
    return table
