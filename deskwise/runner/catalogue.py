"""The routines that `mcp --control` lists as tools, and the JSON Schema of each one's parameters."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

from deskwise.runner.routine import as_routine, is_runnable
from deskwise.runner.values import MAX_VALUE
from deskwise.schemas.entry import Entry, Parameter
from deskwise.serving.access.knowledge import Knowledge

MOST_TOOLS = 40
"""Hosts refuse or cut long lists, and each tool costs tokens in every turn. `find_routines` reaches the others."""
DRY_RUN = "dry_run"
_PAGE = 500
_LONGEST_NAME = 40  # Hosts allow 64 characters, and put the server's name in front.
_ID_PART = 8
_MOST_RULES = 20
_KINDS = {
    "text": "The text to type.",
    "choice": "The whole text of the choice.",
    "record": "The record to pick, as its list shows it.",
    "pasted": "The text that people paste here.",
    "secret": "A secret. It is typed, and never kept.",
}


def _plain(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()).strip(
        "_"
    )


def tool_name(entry: Entry) -> str:
    """Its last part names the entry, whatever becomes of the title."""
    words = _plain(entry.title).lower()[: _LONGEST_NAME - _ID_PART - 1].rstrip("_")
    return f"{words or 'routine'}_{_plain(entry.id)[:_ID_PART]}"


def argument_names(entry: Entry) -> dict[str, Parameter]:
    """Some hosts refuse every tool if one argument's name has a space or a letter outside ASCII."""
    names: dict[str, Parameter] = {}
    for number, parameter in enumerate(entry.parameters, 1):
        name = _plain(parameter.name)[:_LONGEST_NAME] or "value"
        while name in (*names, DRY_RUN):
            name = f"{name}_{number}"
        names[name] = parameter
    return names


def input_schema(entry: Entry) -> dict[str, Any]:
    ruled = {
        entry.plan.steps[at].enters for rule in entry.rules if rule.kind == "step" and rule.when for at in rule.steps
    }
    ruled |= {rule.parameter for rule in entry.rules if rule.kind == "usual"}
    arguments = argument_names(entry)
    properties = {name: _property(entry, parameter) for name, parameter in arguments.items()}
    properties[DRY_RUN] = {
        "type": "boolean",
        "default": False,
        "description": "Fill in everything, and commit nothing.",
    }
    required = [name for name, one in arguments.items() if one.required and one.usual is None and one.name not in ruled]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _property(entry: Entry, parameter: Parameter) -> dict[str, Any]:
    rules = [rule for rule in entry.rules if rule.parameter == parameter.name]
    description = " ".join([_KINDS[parameter.kind], *(f"{rule.text.rstrip('.')}." for rule in rules)])
    schema = {"type": "string", "title": parameter.name, "description": description, "maxLength": MAX_VALUE}
    if parameter.usual is not None:
        schema["default"] = parameter.usual
    usual = [value for rule in rules if rule.kind == "choice" for value in rule.values]
    if examples := usual or list(filter(None, [parameter.example])):
        schema["examples"] = examples
    return schema


def description(entry: Entry) -> str:
    """Recorded words are quoted, as they are data."""
    lines = [f"Does “{entry.title}” in {entry.app} on the user's screen, and says whether its outcome was seen."]
    lines += [f"It starts on the “{entry.start}” screen."] if entry.start else []
    lines += [f"House rule: {rule.text}" for rule in entry.rules[:_MOST_RULES]]
    return "\n".join(" ".join(line.split()) for line in lines)


class Catalogue:
    """A copy of the runnable routines of the allowed applications, kept level with the knowledge."""

    def __init__(self, knowledge: Knowledge, is_allowed: Callable[[str], bool]) -> None:
        self._knowledge, self._is_allowed = knowledge, is_allowed
        self._routines: dict[str, Entry] = {}
        self._asked_for: list[str] = []
        self._cursor: str | None = None
        self._lock = threading.Lock()

    def listed(self) -> list[Entry]:
        """Those that were last searched for, and then the most used."""
        with self._lock:
            self._catch_up()
            used = sorted(self._routines.values(), key=lambda one: (-one.runs.succeeded - one.demonstrations, one.id))
            asked = [self._routines[key] for key in self._asked_for if key in self._routines]
        first = {entry.id: entry for entry in (*asked, *used[:MOST_TOOLS])}
        return [as_routine(entry) for entry in list(first.values())[:MOST_TOOLS]]

    def called(self, name: str) -> Entry | None:
        """Listed or not."""
        with self._lock:
            self._catch_up()
            part = name.rpartition("_")[2]
            found = [entry for entry in self._routines.values() if _plain(entry.id)[:_ID_PART] == part]
        found = [entry for entry in found if tool_name(entry) == name] or found
        return as_routine(found[0]) if len(found) == 1 else None

    def promote(self, entries: Iterable[Entry]) -> list[Entry]:
        """Lists those of `entries` that can be run, and returns them."""
        found = [entry for entry in entries if self._offers(entry)]
        with self._lock:
            self._asked_for = list(dict.fromkeys([*(entry.id for entry in found), *self._asked_for]))[: MOST_TOOLS // 2]
        return list(map(as_routine, found))

    def _offers(self, entry: Entry) -> bool:
        return entry.status == "active" and is_runnable(entry) and self._is_allowed(entry.app)

    def _catch_up(self) -> None:
        while self._cursor is not None:
            changes = self._knowledge.changes(self._cursor, limit=_PAGE)
            if any(update.op == "reset" for update in changes.updates):
                break
            for update in changes.updates:
                self._routines.pop(update.id or "", None)
                if update.entry and self._offers(update.entry):
                    self._routines[update.entry.id] = update.entry
            self._cursor = changes.cursor
            if not changes.more:
                return
        cursor = self._knowledge.changes().cursor  # Before the list, so that nothing falls between the two.
        self._routines = {entry.id: entry for entry in self._knowledge.entries() if self._offers(entry)}
        self._cursor = cursor
