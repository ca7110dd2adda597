"""What changed from one revision of an entry to the next."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from deskwise.schemas.entry import Entry
from deskwise.serving.prompts.actions import action_of
from deskwise.serving.prompts.routine_text import step_notes


class FieldChange(NamedTuple):
    revision: int
    lines: list[tuple[bool, str]]
    """Each line, after whether it was added and not removed."""


def _joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def _lines(entry: Entry) -> list[str]:
    plan = entry.plan
    parts: dict[str, Sequence[str | None]] = {
        "Title": [entry.title],
        "Also called": entry.other_titles,
        "Status": [entry.status],
        "Application": [_joined(entry.app, entry.app_version, entry.ui_language)],
        "House rule": [rule.text + " (set by a person)" * rule.edited for rule in entry.rules],
        "Starts on": [entry.start],
        "Parameter": [each.name for each in entry.parameters],
        "Workflow": [plan.workflow],
        "Step": [_joined(action_of(step), step.description + step_notes(step), step.effect) for step in plan.steps],
        "Caution": plan.cautions,
        "Element": [_joined(each.label, each.appearance, each.position, each.function) for each in entry.elements],
        "Source": [f"{source.kind.replace('_', ' ')} of {source.at:%Y-%m-%d %H:%M:%S} UTC" for source in entry.sources],
        "Runs": [f"{entry.runs.succeeded} succeeded, {entry.runs.failed} failed"],
        "Other route": entry.alternatives,
    }
    return [f"{name}: {text}" for name, texts in parts.items() for text in texts if text]


def history(revisions: Sequence[Entry]) -> list[FieldChange]:
    """Takes them oldest first, and gives the newest first."""
    changes = []
    old: list[str] = []
    for entry in revisions:
        new, lines = _lines(entry), []
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            if kind != "equal":
                lines += [(False, line) for line in old[start:end]] + [(True, line) for line in new[new_start:new_end]]
        changes.append(FieldChange(entry.revision, lines))
        old = new
    return changes[::-1]
