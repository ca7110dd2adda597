"""Finds a routine's house rules, and applies what people have said about them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile

from deskwise.schemas.entry import Parameter, Rule, RuleCondition, Step
from deskwise.schemas.evidence import Demonstration, Edit
from deskwise.schemas.names import fold_label
from deskwise.schemas.rules import finished_rule, rule_id
from deskwise.sinks.routines.observations import Observations
from deskwise.sinks.routines.renaming import names_after, renamed_rule, renamed_task
from deskwise.sinks.routines.statistics import (
    MOST_CHOICES,
    REPEATED,
    CountedPattern,
    Observed,
    dependence,
    few_values,
    usual_value,
)
from deskwise.sinks.routines.units import Unit, units_of

_MOST_RULES = 40
_MOST_FIELDS = 60
"""Each is tried against each other, so this bounds the cost."""

# How many values chance is taken to pick among. So a rule needs 4 equal texts, 6 equal choices or 8 ticks.
_TEXTS, _CHOICES, _TICKS = 5, 3, 2
_VALUES_TESTED = 10
"""About how many of a form's values are common enough to be tried as depending on another field."""
_SHORT = 2
"""Characters. A quantity like `1` recurs as easily as a choice."""


def house_rules(
    tasks: Sequence[Demonstration],
    steps: Sequence[Step],
    parameters: Sequence[Parameter],
    edits: Sequence[Edit] = (),
    readable: Mapping[str, str] | None = None,
) -> tuple[Rule, ...]:
    """`tasks` and `edits` are oldest first. A rule whose values are known only by their digests is left out."""
    names = names_after(edits)
    table, units = Observations([renamed_task(task, names) for task in tasks], readable or {}), units_of(steps)
    searches = {step.enters for step in steps if step.finds}
    fields = [each for each in parameters if each.kind != "secret" and each.name not in searches][:_MOST_FIELDS]
    learned = _learned(table, steps, units, fields) if len(tasks) >= REPEATED else ()
    rules = {(done := finished_rule(rule, steps)).id: done for rule in learned}
    for at, edit in enumerate(edits):
        if not (edit.rules or edit.dismissed_rules):
            continue
        names = names_after(edits[at:])
        former = {new: old for old, new in reversed(names.items())}
        for key, rule in list(rules.items()):
            if (key if rule.kind == "note" else rule_id(renamed_rule(rule, former))) in edit.dismissed_rules:
                del rules[key]
        for rule in edit.rules:
            if stated := _stated(renamed_rule(rule, names), table, units, parameters):
                stated = finished_rule(stated, steps)
                rules[stated.id] = stated
    order = ("usual", "step", "note", "choice", "source")
    return tuple(sorted(rules.values(), key=lambda rule: (order.index(rule.kind), not rule.edited)))[:_MOST_RULES]


def _learned(
    table: Observations, steps: Sequence[Step], units: Sequence[Unit], fields: Sequence[Parameter]
) -> Iterator[Rule]:
    governed: dict[str, list[bool]] = {}
    optional = sum(steps[unit.places[-1]].optional and unit.key.kind != "command" for unit in units)
    # The way to the start depends on where one happens to be.
    for unit in dropwhile(lambda unit: unit.key.kind == "command", units):
        varies = steps[unit.places[-1]].optional or unit.key.kind in ("tick", "untick")
        if varies and (rule := _step_rule(table, unit, fields, max(1, optional))):
            governed[unit.name] = table.done(unit.key)
            yield rule
    for at, field in enumerate(fields):
        values = table.values(field.name)
        yield from _value_rules(table, field, values, governed.get(field.name), fields[:at])
        if field.kind == "pasted" and (found := usual_value(table.origins(field.name), _TEXTS)):
            yield from _rule(table, "source", field.name, found)


def _rule(
    table: Observations, kind: str, name: str, found: CountedPattern, when: RuleCondition | None = None
) -> list[Rule]:
    texts = table.texts(found.values)
    facts = {"kind": kind, "parameter": name, "values": texts, "seen": found.seen, "of": found.of, "when": when}
    return [Rule.model_validate(facts)] if texts else []


def _step_rule(table: Observations, unit: Unit, fields: Sequence[Parameter], rivals: int) -> Rule | None:
    done, others = table.done(unit.key), [each for each in fields if each.name != unit.name]
    rule = Rule(kind="step", parameter=unit.name, steps=tuple(unit.places))
    if found := dependence(done, [table.values(each.name) for each in others], rivals):
        texts = table.texts(found.values)
        when = RuleCondition(parameter=others[found.field].name, values=texts or (), negated=found.negated)
        return rule.model_copy(update={"when": when, "seen": found.seen, "of": found.of}) if texts else None
    always = usual_value([str(each) for each in done], _TICKS) if unit.key.kind in ("tick", "untick") else None
    if always and always.values == ("True",):
        return rule.model_copy(update={"seen": always.seen, "of": always.of})
    return None


def _value_rules(
    table: Observations, field: Parameter, values: Observed, filled: Sequence[bool] | None, earlier: Sequence[Parameter]
) -> list[Rule]:
    """`filled` is given for a field that a step rule is about. Leaving it out is then no exception to its value."""
    if field.kind == "record":
        return []
    rules = list(_dependent_values(table, field, values, earlier)) if filled is None else []
    if filled is not None:
        values = [value for value, done in zip(values, filled, strict=True) if done]
    short = all(len(value) <= _SHORT for value in values if value)
    if usual := usual_value(values, _CHOICES if field.kind == "choice" or short else _TEXTS):
        plain = _rule(table, "usual", field.name, usual)
        exceptions = [rule for rule in rules if not plain or rule.values != plain[0].values]
        # After a change of habit, what depended on another field before is out of date.
        return rules if exceptions and usual.of == len(values) else plain
    if not rules and (few := few_values(values)):
        return _rule(table, "choice", field.name, few)
    return rules


def _is_narrow(values: Observed) -> bool:
    """Whether a few values cover most demonstrations. A town that fixes its postcode is no rule of this team's."""
    common = Counter(filter(None, values)).most_common(2 * MOST_CHOICES)
    return sum(count for _, count in common[:MOST_CHOICES]) >= 0.75 * len(values)


def _dependent_values(
    table: Observations, field: Parameter, values: Observed, earlier: Sequence[Parameter]
) -> Iterator[Rule]:
    causes = [each for each in earlier if each.kind != "pasted" or field.kind != "pasted"]
    if not (causes and _is_narrow(values)):
        return
    columns = [table.values(each.name) for each in causes]
    for value, _ in Counter(filter(None, values)).most_common(MOST_CHOICES):
        found = dependence([each == value for each in values], columns, _VALUES_TESTED)
        if found and (texts := table.texts(found.values)):
            when = RuleCondition(parameter=causes[found.field].name, values=texts, negated=found.negated)
            yield from _rule(table, "usual", field.name, CountedPattern((value,), found.seen, found.of), when)


def _stated(rule: Rule, table: Observations, units: Sequence[Unit], parameters: Sequence[Parameter]) -> Rule | None:
    """A person's rule, with today's steps and counts. None while the routine lacks what it is about."""
    names = {fold_label(each.name) for each in parameters}
    if rule.kind == "note" or rule.parameter is None:
        return rule
    unit = next((each for each in units if each.key.name == fold_label(rule.parameter)), None)
    if unit is None or (rule.when and fold_label(rule.when.parameter) not in names):
        return None
    if rule.kind == "step":
        borne = table.done(unit.key)
    else:
        observed = table.origins(rule.parameter) if rule.kind == "source" else table.values(rule.parameter)
        borne = [fold_label(value or "") in map(fold_label, rule.values) for value in observed]
    if rule.when and rule.kind != "source":
        causes = table.values(rule.when.parameter)
        borne = [each for each, cause in zip(borne, causes, strict=True) if rule.when.holds(cause or "")]
    steps = tuple(unit.places) if rule.kind == "step" else ()
    return rule.model_copy(update={"steps": steps, "seen": sum(borne), "of": len(borne)})
