"""Aligns the demonstrations of one job into its usual route.

The route is that of the most typical demonstration, so it is one that really worked. What others did on the same form
is added to it as optional steps. Their other ways of getting there are not, since routes don't mix.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from deskwise.schemas.entry import Element, Parameter, Role, Step
from deskwise.schemas.evidence import Demonstration
from deskwise.schemas.sentences import worded_step
from deskwise.sinks.routines.units import MOVES_FOCUS, Unit, UnitKey, units_of

_RARE = 0.1
"""What fewer demonstrations than this share did, and no more than two, is taken for a slip."""
_MOST_ADDED = 30
_LONGEST_APPROACH = 4
"""In units. A longer way to the start is more likely to be browsing."""


class UsualRoute(NamedTuple):
    lead: Demonstration
    steps: tuple[Step, ...]
    parameters: tuple[Parameter, ...]
    """All that the steps may use."""
    elements: tuple[Element, ...]


class _RouteUnit(NamedTuple):
    task: Demonstration
    unit: Unit
    optional: bool = False


class _Shown(NamedTuple):
    task: Demonstration
    units: list[Unit]
    form: range
    """Its units from the first value or tick up to the commit."""


def _shown(task: Demonstration) -> _Shown:
    steps, units = task.plan.steps, units_of(task.plan.steps)
    filled = [at for at, unit in enumerate(units) if _fills(unit, steps)]
    commits = [at for at, unit in enumerate(units) if steps[unit.places[-1]].irreversible]
    return _Shown(task, units, range(filled[0], max(filled[-1] + 1, *commits[:1], 0)) if filled else range(0))


def _fills(unit: Unit, steps: Sequence[Step]) -> bool:
    """Picking the record to work on is a way to the form, and no part of it."""
    last = steps[unit.places[-1]]
    return unit.key.kind != "command" and last.role not in (Role.ITEM, Role.LINK) and not last.finds


def usual_route(tasks: Sequence[Demonstration]) -> UsualRoute:
    """Of equally typical `tasks`, the last leads."""
    shown = list(map(_shown, tasks))
    counts = Counter(unit.key for each in shown for unit in each.units)
    orders = Counter(tuple(unit.key for unit in each.units) for each in shown)

    def typicality(each: _Shown) -> tuple[int, int, int]:
        keys = tuple(unit.key for unit in each.units)
        doubts = sum(step.doubt is not None for step in each.task.plan.steps)
        slips = sum(key.kind == "command" and counts[key] < len(shown) for key in keys)
        return sum(2 * counts[key] - len(shown) for key in keys), orders[keys], -doubts - slips

    lead = max(reversed(shown), key=typicality)
    route = [_RouteUnit(lead.task, unit, at in lead.form) for at, unit in enumerate(lead.units)]
    for other in reversed(shown):
        if len(route) < len(lead.units) + _MOST_ADDED:
            _add_form(route, other, counts, len(shown))
    route = [each._replace(optional=each.optional and counts[each.unit.key] < len(shown)) for each in route]
    return _written_out(lead.task, _approach(lead, shown) + route)


def _add_form(route: list[_RouteUnit], other: _Shown, counts: Counter[UnitKey], total: int) -> None:
    """Puts each unit of `other`'s form that `route` lacks after the last one that came before it there."""
    commit = next(
        (at for at, each in enumerate(route) if each.task.plan.steps[each.unit.places[-1]].irreversible), None
    )
    known = {each.unit.key for each in route}
    for at in other.form:
        unit = other.units[at]
        rare = counts[unit.key] <= 2 and counts[unit.key] < _RARE * total
        leads_to_more = any(later.key not in known for later in other.units[at + 1 : min(at + 2, other.form.stop)])
        once = unit.key.kind == "command" and counts[unit.key] == 1 and not leads_to_more
        if unit.key in known or rare or once:
            continue
        earlier = {each.key for each in other.units[:at]}
        place = max((n + 1 for n, each in enumerate(route) if each.unit.key in earlier), default=0)
        # Not before the way to the form, which `other` may have skipped or taken otherwise.
        first = next((n for n, each in enumerate(route) if each.optional), commit or 0)
        place = max(first, place if commit is None else min(place, commit))
        route.insert(place, _RouteUnit(other.task, unit, True))
        known.add(unit.key)
        commit = None if commit is None else commit + 1


def _approach(lead: _Shown, shown: Sequence[_Shown]) -> list[_RouteUnit]:
    """The commonest way by which others came to the screen where the lead began."""
    ways: dict[tuple[UnitKey, ...], list[_RouteUnit]] = {}
    counts: Counter[tuple[UnitKey, ...]] = Counter()
    keys = {unit.key for unit in lead.units}
    for task, units, _ in shown:
        at = next((n for n, unit in enumerate(units) if unit.key in keys), 0)
        arrives = lead.task.start is not None and task.start != lead.task.start
        if not (arrives and 0 < at <= _LONGEST_APPROACH and units[at].key == lead.units[0].key):
            continue
        lasts = [task.plan.steps[unit.places[-1]] for unit in units[:at]]
        if not any(step.enters or step.row or step.irreversible or step.ticked is not None for step in lasts):
            way = tuple(unit.key for unit in units[:at])
            ways[way] = [_RouteUnit(task, unit, True) for unit in units[:at]]
            counts[way] += 1
    return ways[max(counts, key=lambda way: (counts[way], -len(way), way))] if ways else []


def _written_out(lead: Demonstration, route: Sequence[_RouteUnit]) -> UsualRoute:
    steps: list[Step] = []
    elements: list[Element] = []
    whole = all(each.task is lead for each in route)
    for before, (task, unit, optional) in zip([None, *route], route, strict=False):
        own = {at: task.plan.steps[at] for at in unit.places}
        if optional or (before and before.optional):
            own = _by_click(own)
        for at, step in own.items():
            found = [each for each in task.elements if each.step == at]
            elements += [each.model_copy(update={"step": len(steps), "shown_from": len(steps)}) for each in found]
            steps.append(step.model_copy(update={"optional": True}) if optional else step)
    if whole and len(steps) == len(lead.plan.steps):
        elements = list(lead.elements)
    parameters = {each.name: each for task in (*(placed.task for placed in route), lead) for each in task.parameters}
    return UsualRoute(lead, tuple(steps), tuple(parameters.values()), tuple(elements))


def _by_click(steps: dict[int, Step]) -> dict[int, Step]:
    """Tab reaches a field only from the one before it, which an optional step may not have left the focus in."""
    tabs = [at for at, step in steps.items() if step.action == "key" and step.text in MOVES_FOCUS]
    typed = next((step for step in steps.values() if step.action == "type" and step.named and step.target), None)
    if not (tabs and typed):
        return steps
    place = typed.model_dump(include={"target", "role", "app", "window", "screen", "section", "column", "row"})
    click = worded_step(Step(action="click", image=steps[tabs[-1]].image, **place))
    return {at: click if at == tabs[-1] else step for at, step in steps.items() if at not in tabs[:-1]}
