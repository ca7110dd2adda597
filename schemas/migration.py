"""Brings entries and evidence of version 1 up to version 2, wherever they are read: stores, archives and topics.

Version 1 kept most facts of a step only in its sentences. This is the only code that reads facts out of sentences.
It adds fields and leaves the sentences as they were. It works on the JSON, before any of that has been validated.
"""

import re
from collections import Counter
from typing import Any

from deskwise.schemas.names import app_name, fold_label, route_id

Json = dict[str, Any]

_ROLES = (
    *("button", "link", "menu item", "menu", "tab", "field", "text area", "drop-down list", "check box"),
    *("radio button", "slider", "scroll bar", "list item", "cell", "header", "text", "area", "title bar"),
)
_MODIFIER = "(?:ctrl|alt|shift|super)"
_ROW = re.compile(r" in the row of “([^”]{1,200})”")
_HELD = re.compile(rf" with ({_MODIFIER}(?: and {_MODIFIER})*)(?: in the .*)?$")
_COMMAND = re.compile(r"Press .* for “(.+)”")
_READS = re.compile(r" until it reads (\S+)")
_PLACEHOLDER = re.compile(r"\{[^{}\n\"]{1,200}\}")
_EFFECTS = (
    ("dialog opens", r"(?:The “(?P<subject>.*)” dialog|A dialog) opens"),
    ("dialog closes", r"The (?:“(?P<subject>.*)” )?dialog closes"),
    ("screen shows", r"The window's title becomes “(?P<subject>.*)”|Another window of .* comes to the front"),
    ("menu opens", "A menu opens"),
    ("list opens", "A list of choices opens"),
    ("menu closes", "The menu closes"),
    ("unticked", "“(?P<subject>.*)” is not ticked"),
    ("ticked", "“(?P<subject>.*)” is ticked"),
    ("value shows", "“(?P<text>.*)” shows in .*|The field is filled in"),
    ("message shows", "“(?P<text>.*)” shows"),
    ("focused", "It has the focus"),
    ("selected", "It is selected"),
    ("rows change", "The rows under it change"),
    ("content moves", "The content moves (?P<text>.*)|It has moved"),
    ("part changes", "The (?P<subject>.*) of the window changes"),
)


def migrated(record: object) -> object:
    """An entry, a demonstration, a document or an edit as version 2. Anything else is returned as it is."""
    if not isinstance(record, dict) or record.get("v") != 1:
        return record
    try:
        return {**record, "v": 2, **_additions(record)}
    except (AttributeError, KeyError, TypeError):
        raise ValueError("its plan is not one of version 1") from None


def _additions(record: Json) -> Json:
    added: Json = {}
    if "sources" in record:
        added["demonstrations"] = sum(source["kind"] != "document" for source in record["sources"])
    if not record.get("plan"):
        return added
    old = record["plan"].get("steps", [])
    steps, parameters = _with_parameters(old, [_typed(old, at, record.get("elements") or []) for at in range(len(old))])
    added |= {"plan": {**record["plan"], "steps": steps}, "parameters": parameters}
    if record.get("kind") == "demonstration":
        route = list(map(_signature, old)) or fold_label(record["title"])
        added["joins"] = route_id(app_name(record["app"]), record.get("ui_language"), route)
    return added


def _signature(step: Json) -> tuple[str | None, ...]:
    """As version 1 filed a step, so that an entry keeps the id that its runs and edits name."""
    action, description = step.get("action"), step.get("description", "")
    unnamed = step.get("target") is None and action not in ("type", "key", "scroll")
    target = fold_label(description if unnamed else step.get("target") or "")
    text = "" if step.get("parameter") else step.get("text") or ""
    cleared = ["cleared"] if (step.get("effect") or "").endswith(" is not ticked") else []
    row = [fold_label(found[1])] if (found := _ROW.search(description)) else []
    return action, target, text if action == "type" else fold_label(text), step.get("app"), *cleared, *row


def _typed(steps: list[Json], at: int, elements: list[Json]) -> Json:
    step = steps[at]
    action, description, target = step.get("action"), step.get("description", ""), step.get("target")
    if action is None:
        return dict(step)
    facts: Json = {"screen": step.get("window"), "role": _role(steps, at, elements)}
    if action == "key" and (command := _COMMAND.fullmatch(description)):
        facts["command"] = command[1]
    if action == "drag" and (reads := _READS.search(description)):
        facts["value"] = reads[1]
    if action not in ("type", "key") and (held := _HELD.search(description)):
        facts["modifiers"] = held[1].split(" and ")
    if action == "double_click":
        facts["count"] = 3 if description.startswith("Triple-click") else 2
    if target and f"“{target}”" not in description and f" the {target[:1].lower()}{target[1:]}" in description:
        facts["named"] = any(each["label"] == target and each.get("has_text", True) for each in elements)
    facts["unfolds"] = description.startswith("Click the small arrow before")
    facts["effects"] = effects = _effects(step, facts.get("value"))
    kind = effects[0]["kind"] if effects else None
    if kind == "unticked" or description.startswith("Untick ") or "” to untick it" in description:
        facts["ticked"] = False
    elif kind == "ticked" or description.startswith("Tick ") or "” to tick it" in description:
        facts["ticked"] = True
    return {**step, **facts}


def _effects(step: Json, reading: str | None) -> list[Json]:
    for kind, pattern in _EFFECTS:
        if found := re.fullmatch(pattern, step.get("effect") or "", re.DOTALL):
            if kind == "value shows" or (kind == "message shows" and reading):
                return [{**found.groupdict(), "kind": "value shows", "subject": step.get("target")}]
            return [{**found.groupdict(), "kind": kind}]
    return []


def _role(steps: list[Json], at: int, elements: list[Json]) -> str | None:
    step = steps[at]
    target, description = step.get("target"), step.get("description", "")
    if not target:
        return None
    if said := next((role for role in _ROLES if f"the “{target}” {role}" in description), None):
        return said
    if f" cell {target}" in description:
        return "cell"
    if description.startswith((f"Choose “{target}”", f"Open the “{target}” submenu")):
        return "menu item"
    # An element is listed at its first use, and one label may name several. An agent's say only `control`.
    for element in sorted(elements, key=lambda each: each.get("step") or 0, reverse=True):
        first = element.get("step") or 0
        same = element["label"] == target and first <= at and steps[first].get("window") == step.get("window")
        if same and element["role"] in _ROLES:
            return str(element["role"])
    return "field" if step["action"] == "type" else None


def _with_parameters(old: list[Json], steps: list[Json]) -> tuple[list[Json], list[Json]]:
    parameters: list[Json] = []
    uses: Counter[str] = Counter()
    rows: dict[str, str] = {}

    def add(caption: str, kind: str, example: str | None) -> str:
        uses[fold_label(caption)] += 1
        name = caption if (number := uses[fold_label(caption)]) == 1 else f"{caption} {number}"
        parameters.append({"name": name, "kind": kind, "example": example})
        return name

    for at, step in enumerate(steps):
        opener, text = steps[at - 1] if at else {}, step.get("text")
        if step.get("action") == "type" and step.get("parameter"):
            secret = step.get("description", "").startswith("Type the secret value")
            example = None if not text or _PLACEHOLDER.fullmatch(text) else text
            step["enters"] = add(step.get("target") or "Text", "secret" if secret else "text", example)
            if text and not example:
                step["text"] = f"{{{step['enters']}}}"
                step["effects"] = [{**each, "text": each.get("text") and step["text"]} for each in step["effects"]]
        elif step.get("action") and (row := _ROW.search(old[at].get("description", ""))):
            rows[row[1]] = rows.get(row[1]) or add("Row", "record", row[1])
            step["row"] = f"{{{rows[row[1]]}}}"
        elif step.get("role") in ("menu item", "list item") and opener.get("role") == "drop-down list":
            step |= {"role": "option", "enters": add(opener["target"], "choice", step["target"])}
        elif step.get("role") == "list item":
            step["enters"] = add("Item", "choice", step["target"])
    return steps, parameters
