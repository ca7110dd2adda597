"""Keeps a plan's parameters level with its steps."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from deskwise.schemas.entry import Parameter, ParameterKind, Role, Step, placeholder
from deskwise.schemas.names import fold_label
from deskwise.schemas.texts import rewritten

UNNAMED = "Text"
"""The parameter of a field that has no caption."""


def name_in(text: str | None) -> str | None:
    """The name, if all of `text` is a `{Name}`."""
    inner = text[1:-1] if text and text[0] == "{" and text[-1] == "}" else ""
    return inner if inner and not {"{", "}", "\n", '"'} & set(inner) else None


def unique_name(caption: str, taken: Collection[str]) -> str:
    """`Amount`, then `Amount 2`."""
    folded = set(map(fold_label, taken))
    names = (caption if number == 1 else f"{caption} {number}" for number in range(1, len(folded) + 2))
    return next(name for name in names if fold_label(name) not in folded)


def names_used(step: Step) -> list[str]:
    return [name for name in (name_in(step.row), step.enters) if name]


def renamed(step: Step, names: Mapping[str, str]) -> Step:
    """With other names for its parameters, wherever they stand."""
    stand_ins = {placeholder(old): placeholder(new) for old, new in names.items() if old != new}
    if not stand_ins:
        return step
    pattern = re.compile("|".join(map(re.escape, stand_ins)))
    step = rewritten(step, lambda text: pattern.sub(lambda found: stand_ins[found[0]], text))
    return step.model_copy(
        update={
            field: names.get(name, name) for field in ("enters", "finds", "copies") if (name := getattr(step, field))
        }
    )


def with_entered_names(steps: Sequence[Step]) -> tuple[Step, ...]:
    """Each step that types a value which may vary then enters a parameter, named by its field."""
    taken = {name for step in steps for name in names_used(step)}
    named = []
    for step in steps:
        if step.action == "type" and step.parameter and step.enters is None:
            taken.add(name := unique_name(name_in(step.text) or step.target or UNNAMED, taken))
            step = step.model_copy(
                update={"enters": name, "text": placeholder(name) if name_in(step.text) else step.text}
            )
        named.append(step)
    return tuple(named)


def parameters_of(steps: Sequence[Step], known: Iterable[Parameter] = ()) -> tuple[Parameter, ...]:
    """Those that the steps use, in their order. What the steps can't tell of one is taken from `known`."""
    before = {parameter.name: parameter for parameter in known}
    # The last step counts: a suggestion is picked after some letters were typed to find it.
    last = {name: step for step in steps for name in names_used(step)}
    needed = {name for step in steps if not (step.optional or step.finds) for name in names_used(step)}
    parameters = []
    for name, step in last.items():
        parameter = before.get(name) or Parameter(name=name, kind=_kind(name, step))
        example = None if parameter.kind == "secret" else _example(name, step) or parameter.example
        parameters.append(parameter.model_copy(update={"example": example, "required": name in needed}))
    return tuple(parameters)


def _kind(name: str, step: Step) -> ParameterKind:
    if step.enters != name or (step.action not in ("type", "key") and step.role == Role.ITEM):
        return "record"
    return "text" if step.action == "type" else "pasted" if step.action == "key" else "choice"


def _example(name: str, step: Step) -> str | None:
    shown = None if step.enters != name or step.action == "key" else step.text if step.action == "type" else step.target
    return None if name_in(shown) else shown
