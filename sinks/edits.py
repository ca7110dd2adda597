"""What people's edits make of a plan. Each changes only the parts that it names. All take edits oldest first."""

from collections.abc import Sequence
from datetime import datetime

from deskwise.schemas.entry import Plan
from deskwise.schemas.evidence import Edit


def edited_plan(plan: Plan, edits: Sequence[Edit]) -> Plan:
    """An edit of the steps brings the workflow line that tells them, which yields to one that a person wrote."""
    parts: dict[str, object] = {}
    written: dict[str, object] = {}
    for edit in edits:
        if edit.plan is None:
            continue
        if edit.changes("steps"):
            parts |= {"steps": edit.plan.steps, "workflow": edit.plan.workflow}
        if edit.changes("cautions"):
            parts["cautions"] = edit.plan.cautions
        if "workflow" in (edit.plan_parts or ()):
            written["workflow"] = edit.plan.workflow
    return plan.model_copy(update=parts | written)


def cautions_edited_at(edits: Sequence[Edit]) -> datetime | None:
    return next((edit.at for edit in reversed(edits) if edit.changes("cautions")), None)
