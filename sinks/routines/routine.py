"""Puts a routine together: its route, its parameters and its rules."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from deskwise.schemas.corrections import corrected
from deskwise.schemas.entry import Parameter, Rule, Step
from deskwise.schemas.evidence import Demonstration, Edit
from deskwise.schemas.parameters import parameters_of
from deskwise.sinks.routines.rules import house_rules


class Routine(NamedTuple):
    steps: tuple[Step, ...]
    parameters: tuple[Parameter, ...]
    rules: tuple[Rule, ...]


def with_rules(
    steps: Sequence[Step],
    known: Sequence[Parameter],
    tasks: Sequence[Demonstration],
    edits: Sequence[Edit],
    readable: Mapping[str, str] | None = None,
) -> Routine:
    """Only people's work teaches rules. An agent that follows one would only confirm it."""
    recorded = [task for task in tasks if task.source == "recording"]
    rules = house_rules(recorded, steps, parameters_of(steps, known), edits, readable)
    usual = {rule.parameter: rule.values[0] for rule in rules if rule.kind == "usual" and rule.when is None}
    conditional = {at for rule in rules if rule.kind == "step" and rule.when for at in rule.steps}
    steps = [step.model_copy(update={"optional": True}) if at in conditional else step for at, step in enumerate(steps)]
    shown = [_showing(step, usual.get(step.enters)) for step in steps]
    if shown != steps:
        steps = corrected(list(zip(steps, shown, strict=True)))
    parameters = []
    for each in parameters_of(steps, known):
        value = usual.get(each.name)
        facts = {"usual": value, "example": each.example and (value or each.example)}
        parameters.append(each.model_copy(update={**facts, "required": each.required and not value}))
    return Routine(tuple(steps), tuple(parameters), rules)


def _showing(step: Step, usual: str | None) -> Step:
    """An example that goes against a rule, being a slip or out of date, gives way to the usual value."""
    part = "text" if step.action == "type" else "target" if step.action == "click" else None
    example = getattr(step, part) if part else None
    if not (usual and part and example) or example.startswith("{") or usual.casefold().startswith(example.casefold()):
        return step
    return step.model_copy(update={part: usual})
