"""A house rule's id and sentence, made from its facts."""

from collections.abc import Sequence

from deskwise.schemas.entry import Role, Rule, RuleCondition, Step
from deskwise.schemas.names import derive_id, fold_label


def rule_id(rule: Rule) -> str:
    """A field has one rule for its value, so that what a person says of it stands in place of what is learned."""
    if rule.kind == "note":
        return derive_id("note", rule.text)
    about = "value" if rule.kind in ("usual", "choice") else rule.kind
    case = rule.when if about == "value" else None
    condition = case and (fold_label(case.parameter), sorted(map(fold_label, case.values)), case.negated)
    return derive_id(about, fold_label(rule.parameter or ""), condition)


def rule_wording(rule: Rule) -> str:
    """Changes with what the rule says, so that a rule which has changed is reviewed again."""
    return derive_id("rule", rule.text)


def finished_rule(rule: Rule, steps: Sequence[Step]) -> Rule:
    """With its id and its text."""
    if rule.kind == "note":
        return rule.model_copy(update={"id": rule.id or rule_id(rule)})
    return rule.model_copy(update={"id": rule_id(rule), "text": _order(rule, steps) + _condition(rule.when)})


def _quoted(values: Sequence[str]) -> str:
    quoted = [f"“{value}”" for value in values]
    return " or ".join(filter(None, (", ".join(quoted[:-1]), *quoted[-1:])))


def _condition(when: RuleCondition | None) -> str:
    return f" when “{when.parameter}” is {'not ' * when.negated}{_quoted(when.values)}" if when else ""


def _order(rule: Rule, steps: Sequence[Step]) -> str:
    name = f"“{rule.parameter}”"
    if rule.kind == "usual":
        return f"Set {name} to {_quoted(rule.values)}"
    if rule.kind == "choice":
        return f"Set {name} to one of {_quoted(rule.values)}"
    if rule.kind == "source":
        return f"Copy {name} from {' or '.join(rule.values)}"
    step = steps[rule.steps[-1]]
    if step.enters:
        return f"Fill in {name}"
    if step.role == Role.RADIO_BUTTON:
        return f"Select {name}"
    if step.ticked is not None or step.role == Role.CHECK_BOX:
        return f"{'Untick' if step.ticked is False else 'Tick'} {name}"
    return f"{'Click' if step.action == 'click' else 'Use'} {name}"
