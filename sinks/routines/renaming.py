"""Carries the names that people gave to parameters and controls back to older evidence, so that rules follow them."""

from collections.abc import Mapping, Sequence

from deskwise.schemas.entry import Rule, Step
from deskwise.schemas.evidence import Demonstration, Edit
from deskwise.schemas.parameters import renamed


def names_after(edits: Sequence[Edit]) -> dict[str, str]:
    """What each name from before these edits has become. They are oldest first."""
    names: dict[str, str] = {}
    for edit in edits:
        names = edit.renamed | {old: edit.renamed.get(new, new) for old, new in names.items()}
    return names


def renamed_rule(rule: Rule, names: Mapping[str, str]) -> Rule:
    when = rule.when and rule.when.model_copy(update={"parameter": names.get(rule.when.parameter, rule.when.parameter)})
    return rule.model_copy(update={"parameter": names.get(rule.parameter or "", rule.parameter), "when": when})


def renamed_task(task: Demonstration, names: Mapping[str, str]) -> Demonstration:
    """Good for counting only: its sentences may still have the old names."""
    if not names:
        return task

    def with_names(step: Step) -> Step:
        return renamed(step, names).model_copy(update={"target": names.get(step.target or "", step.target)})

    parts = {
        "plan": task.plan.model_copy(update={"steps": tuple(map(with_names, task.plan.steps))}),
        "parameters": [each.model_copy(update={"name": names.get(each.name, each.name)}) for each in task.parameters],
        "digests": [
            each.model_copy(update={"parameter": names.get(each.parameter, each.parameter)}) for each in task.digests
        ],
    }
    return task.model_copy(update=parts)
