"""Checks a house rule that a person adds or corrects against its entry."""

from collections.abc import Sequence

from deskwise.privacy.text import scrub
from deskwise.schemas.entry import Entry, Rule
from deskwise.schemas.errors import InputError
from deskwise.schemas.names import fold_label
from deskwise.schemas.rules import finished_rule
from deskwise.schemas.texts import rewritten
from deskwise.serving.access.shapes import RuleChange
from deskwise.sinks.routines.units import Unit, units_of


def rule_subjects(entry: Entry) -> list[Unit]:
    """What a step rule can be about: any field, box or command but a commit."""
    steps = entry.plan.steps
    return [
        unit for unit in units_of(steps) if steps[unit.places[-1]].action and not steps[unit.places[-1]].irreversible
    ]


def rule_edits(entry: Entry, changes: Sequence[RuleChange], dismissed: Sequence[str]) -> dict[str, object]:
    """The fields of an `Edit`. A correction that makes a rule another dismisses the one that it corrects."""
    known = {rule.id for rule in entry.rules}
    if unknown := [key for key in (*dismissed, *(each.id for each in changes)) if key and key not in known]:
        raise InputError(f"the entry has no rule {unknown[0][:60]!r}; read the entry again")
    rules = tuple(_rule(entry, change) for change in changes)
    replaced = [change.id for change, rule in zip(changes, rules, strict=True) if change.id not in (None, "", rule.id)]
    return {"rules": rules, "dismissed_rules": (*dismissed, *replaced)}


def _rule(entry: Entry, change: RuleChange) -> Rule:
    if change.kind == "note":
        if not change.text.strip():
            raise InputError("the rule says nothing; give its text")
        return finished_rule(Rule(text=scrub(change.text.strip()), edited=True), ())
    places: tuple[int, ...] = ()
    if change.kind == "step":
        unit = next(
            (each for each in rule_subjects(entry) if each.key.name == fold_label(change.parameter or "")), None
        )
        if unit is None:
            raise InputError(
                f"no step but a commit is about “{change.parameter or ''}”; name a field, a box or a button"
            )
        name, places = unit.name, tuple(unit.places)
    else:
        name = _parameter(entry, change.parameter)
        if not change.values or (change.kind == "usual" and len(change.values) > 1):
            raise InputError(
                f"a rule of the kind `{change.kind}` needs {'one value' if change.kind == 'usual' else 'values'}"
            )
    when = change.when and change.when.model_copy(update={"parameter": _parameter(entry, change.when.parameter)})
    if when and (not when.values or when.parameter == name):
        raise InputError("a rule's condition needs another field, and at least one value of it")
    values = () if change.kind == "step" else change.values
    rule = Rule(kind=change.kind, parameter=name, values=values, steps=places, when=when, edited=True)
    if rewritten(rule, lambda text: scrub(text, name)) != rule:
        raise InputError("the rule holds a secret or personal data, which is never published; take that out")
    return finished_rule(rule, entry.plan.steps)


def _parameter(entry: Entry, name: str | None) -> str:
    found = next((each for each in entry.parameters if fold_label(each.name) == fold_label(name or "")), None)
    if found is None:
        names = ", ".join(f"“{each.name}”" for each in entry.parameters) or "none"
        raise InputError(f"the entry has no parameter “{name or ''}”; it has {names}")
    if found.kind == "secret":
        raise InputError(f"“{found.name}” is a secret, which no rule may name; choose another field")
    return found.name
