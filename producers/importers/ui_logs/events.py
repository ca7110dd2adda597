"""A row of either layout as one kind of event."""

import re
from typing import Literal, NamedTuple, get_args
from urllib.parse import unquote, urlsplit

from deskwise.producers.importers.ui_logs.table import LogRow
from deskwise.schemas.names import app_name
from deskwise.screen import words

PlainAction = Literal["click", "double_click", "type", "key", "choose", "tick", "untick", "copy", "paste"]
LogAction = PlainAction | Literal["link", "button", "focus", "select", "settle", "secret", "edit_cell", "clipboard"]
"""RPA UILogger tells more: what was clicked, which cell was selected, and the value that a field `settle`d at."""

_ACTIONS: dict[str, LogAction] = {name: name for name in get_args(PlainAction)}
_LONGEST_NAME = 200
_LONGEST_VALUE = 4000
_KEYS = {"control": "ctrl", "return": "enter", "esc": "escape", "cmd": "super", "win": "super", "del": "delete"}
_TRUE = ("true", "1", "yes", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro")
"""A spreadsheet writes it in its own language."""
_BUTTONS = ("submit", "button", "reset", "image")
_FOLDERS = ("form", "forms", "app", "web", "index", "page", "pages")
_RECORD_ID = re.compile(r"\S*\d\S*")


class LogEvent(NamedTuple):
    person: str
    at: float
    app: str
    screen: str
    action: LogAction
    target: str
    value: str


def plain_event(row: LogRow, default_app: str | None) -> LogEvent:
    """Raises `ValueError` with what is wrong."""
    cells = row.cells
    said, target, value = cells.get("action", ""), cells.get("target", ""), cells.get("value", "")
    action = _ACTIONS.get(re.sub(r"[ -]", "_", said.lower()))
    if action is None:
        raise ValueError(f"{said[:40]!r} is no action; use one of {', '.join(_ACTIONS)}")
    if not (app := cells.get("app") or default_app):
        raise ValueError("it names no application; fill in `app`, or give --app")
    if action == "key":
        value = "+".join(_KEYS.get(key.strip(), key.strip()) for key in value.lower().split("+"))
        action = "copy" if value == "ctrl+c" else "paste" if value == "ctrl+v" else "key"
        value = value if action == "key" else ""
    if not (value if action == "key" else target or action in ("type", "copy", "paste")):
        raise ValueError(f"its {action} lacks a {'value, like ctrl+s' if action == 'key' else 'target'}; add one")
    screen = cells.get("screen", "")
    screen = screen_of(screen) if "://" in screen or screen.startswith("/") else _without_ids(screen)
    return _event(cells.get("person", ""), row.at, app, screen, action, target, value)


def uilogger_event(row: LogRow, person: str) -> LogEvent | None:
    """None for what is no input, like a page that loads. `person` stands in where the row names none."""
    cell = row.cells.get
    kind, app = cell("eventtype", "").lower(), cell("targetapp", "")
    if not (kind and app):
        raise ValueError("it lacks its eventType or its targetApp; add that")
    sheet, value = cell("target.sheetname"), cell("target.value", "")
    found: tuple[LogAction, str, str] | None
    if "clipboard" in app.lower():
        found = "clipboard", "", cell("content", "")
    elif sheet or "cell" in kind or "range" in kind:
        cell_actions: dict[str, LogAction] = {
            "get": "select",
            "copy": "copy",
            "edit": "edit_cell",
            "paste": "edit_cell",
        }
        action = next((action for start, action in cell_actions.items() if kind.startswith(start)), None)
        found = action and (action, cell("target.id", ""), (value or cell("content", "")).strip('[]"'))
    else:
        found = _in_browser(kind, row.cells)
    screen = sheet or screen_of(cell("url", ""))
    return found and _event(cell("userid") or person, row.at, app, screen, *found)


def _in_browser(kind: str, cells: dict[str, str]) -> tuple[LogAction, str, str] | None:
    def first(*names: str) -> str:
        return next(filter(None, (cells.get(f"target.{name}") for name in names)), "")

    control, tag, value = first("type").lower(), first("tagname").lower(), first("value")
    field = first("name", "id", "title")
    clicks = "click" in kind
    if kind in ("copy", "cut", "paste"):
        return "paste" if kind == "paste" else "copy", field, "" if control == "password" else cells.get("content", "")
    if not (clicks or kind in ("editfield", "selectoptions", "selectfile", "changefield")):
        return None
    if control == "checkbox" or "checkbox" in kind:
        return "tick" if first("checked").lower() in _TRUE else "untick", field or first("innertext"), ""
    if control == "radio" or "radio" in kind:
        return "choose", field, value
    if tag == "select" or control.startswith("select"):
        return None if clicks else ("choose", field, first("option", "value"))
    if not clicks:
        return ("secret", field, "") if control == "password" else ("settle", field, value)
    if control in _BUTTONS or tag == "button" or "button" in kind:
        return "button", first("innertext", "value", "title", "name", "id"), ""
    if tag in ("input", "textarea") or "field" in kind:
        return "focus", field, ""
    return "link" if first("href") or "link" in kind else "click", first("innertext", "title", "name"), ""


def _event(person: str, at: float, app: str, screen: str, action: LogAction, target: str, value: str) -> LogEvent:
    name = " ".join(target.split()).rstrip(" *:：") or target
    app = app_name(app[:_LONGEST_NAME])
    return LogEvent(
        person.casefold(), at, app, screen[:_LONGEST_NAME], action, name[:_LONGEST_NAME], value[:_LONGEST_VALUE]
    )


def screen_of(address: str) -> str:
    """The last words of an address, without its record's id: `/erp/orders/1042/editLines` gives `Orders edit lines`."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    path = f"{parts.path}/{parts.fragment.partition('?')[0] if '/' in parts.fragment else ''}"
    pieces = [unquote(piece).rpartition(".")[0] or unquote(piece) for piece in path.split("/") if piece]
    names = [piece for piece in pieces if not (_RECORD_ID.fullmatch(piece) or "@" in piece or piece in _FOLDERS)][-2:]
    on_record = bool(pieces and _RECORD_ID.fullmatch(pieces[-1]))
    names = [re.sub(r"(?<=[a-z])(?=[A-Z])|[_+-]", " ", name).lower() for name in names]
    if len(names) == 2 and names[1] in words.CREATES | words.CHANGES:
        names = [names[1], words.singular(names[0])]
    elif names and " " in names[-1] and words.says(names[-1], words.CREATES):
        names = names[-1:]
    said = " ".join(names).capitalize()
    # A record's page is not the list that it is on.
    return " ".join(filter(None, [said or parts.hostname, "record" * on_record]))


def _without_ids(screen: str) -> str:
    """`Order 1042` and `Order 1043` are one screen, but `Step 1` and `Step 2` are two."""
    kept = [word for word in screen.split() if not (_RECORD_ID.fullmatch(word) and len(word) > 2)]
    return " ".join(kept).strip(" -–—:#") or screen
