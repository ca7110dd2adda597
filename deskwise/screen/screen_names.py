"""A screen's name and identity, which stay the same whichever record it shows."""

import re
from dataclasses import replace

from deskwise.screen import words
from deskwise.screen.labels import plain
from deskwise.screen.model import Screen

_RECORD_ID = re.compile(r".*\d.*")  # a part of an address
_DATA = re.compile(
    r"“[^”]*”|\"[^\"]*\"|«[^»]*»|\([^)]*\)|\[[^]]*]|\{[^}]*}"  # quoted, or an aside
    r"|\S*[\d/\\@]\S*|\S+\.[A-Za-z]{2,5}\b"  # a number, a path, an address or a file
)
_PARTS = re.compile(r"\s+[-|–—·›»]\s+")
_NAMELESS = "Main window"
_SHORTEST_VALUE = 3  # characters; a shorter one is in a name by chance


def named(screen: Screen, title: str, address: str = "") -> Screen:
    """`title` is the window's or the page's, and `address` the page's."""
    layer = screen.dialog or screen.layers[0]
    values = {text for control in layer.controls for text in (control.value, control.is_data and control.name) if text}
    route = address.partition("://")[2].partition("/")[2]  # A single-page application has its own after a `#`.
    path = [part for part in re.split("[/#!]", route) if part]
    name = without_data(_PARTS.split(layer.name or "")[0], values) or without_data(layer.name or "", values)
    if not screen.dialog:
        name = _of_a_record(name, path) or name
    if not name and layer is screen.layers[0]:
        # A page's title leads with its subject. A window's leads with its document and ends with its application.
        parts = [bare for part in _PARTS.split(title) if (bare := without_data(part, values))]
        name = parts[0 if address or screen.dialog else -1] if parts else "" if screen.dialog else _NAMELESS
        if parts and not (address or screen.dialog) and _PARTS.search(title):
            name += " window"
    pattern = "/".join("*" if _RECORD_ID.fullmatch(part) else part for part in path)
    return replace(screen, name=name or None, identity=f"{name}|{pattern}".casefold())


def without_data(text: str, values: set[str]) -> str:
    """A heading without the record that it is about. What follows a colon or a dash is that record."""
    for value in sorted(values, key=len, reverse=True):
        if len(value) >= _SHORTEST_VALUE and value in text and not _is_all_of(value, text):
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "", text)
        elif value == text:
            return ""
    parts = (" ".join(_DATA.sub("", part).split()).strip("*•#:,-– ") for part in re.split(r"[:：]\s|\s[-–—]\s", text))
    name = plain(next(filter(None, parts), ""))
    return "" if name[:1].islower() and not text.startswith(name) else name  # the rest of a sentence


def _is_all_of(value: str, text: str) -> bool:
    """A tab called `Orders` may show an order whose kind is `Order`."""
    return value == text or words.singular(text) == value


def _of_a_record(heading: str, path: list[str]) -> str | None:
    """The page of one record is headed by that record, unless its heading is a command. Its address names its kind."""
    at = next((at for at in range(len(path) - 1, 0, -1) if _RECORD_ID.fullmatch(path[at])), None)
    if at is None or not path[at - 1].replace("-", "").replace("_", "").isalpha():
        return None
    kind = words.singular(re.sub(r"[-_]", " ", path[at - 1]))
    if words.starts_with_verb(heading):
        return heading if " " in heading else f"{heading} {kind}"
    return heading if at < len(path) - 1 and path[-1].rstrip("s") in heading.lower() else kind.capitalize()
