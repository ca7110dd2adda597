"""Exact tests of whether counts could be chance. Each takes what demonstrations showed, oldest first.

A pattern must be both strong, so that it is worth following, and significant, after allowing for every other pattern
that was tried in its place. None stands for a demonstration that had no value.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from math import comb
from typing import NamedTuple

SIGNIFICANCE = 0.01
NEARLY_ALWAYS = 0.85
"""With one slip in twenty, a true rule falls below this share in under 2% of sets of twenty demonstrations."""
REPEATED = 3
"""No value is named by a rule, and so published, before it was entered this often."""
MOST_CHOICES = 4
_MOSTLY = 0.8
"""As `NEARLY_ALWAYS`, for the two smaller groups that a condition divides demonstrations into."""
_OVERLOOKED = {2: 0.15, 3: 0.15, 4: 0.03}
"""By their number: how likely it may be that one more value is as good as a choice's, and was only rare so far."""
_CHANGED_AFTER = 3
"""Demonstrations in a row that agree on another value. At one slip in twenty, slips do that once in 8,000."""
_DROPPED_AFTER = 4

Observed = Sequence[str | None]


class CountedPattern(NamedTuple):
    values: tuple[str, ...]
    seen: int
    of: int


class Dependence(NamedTuple):
    """An outcome comes when a field has one of `values` or, if `negated`, when it has none."""

    field: int
    values: tuple[str, ...]
    negated: bool
    seen: int
    of: int


def binomial_tail(hits: int, tries: int, chance: float) -> float:
    return sum(comb(tries, k) * chance**k * (1 - chance) ** (tries - k) for k in range(hits, tries + 1))


def fisher_tail(hits: int, drawn: int, marked: int, total: int) -> float:
    """One-sided: that `drawn` of `total`, taken blindly, hold at least `hits` of the `marked`."""
    ways = sum(comb(marked, k) * comb(total - marked, drawn - k) for k in range(hits, min(drawn, marked) + 1))
    return ways / comb(total, drawn)


def usual_value(observed: Observed, options: int) -> CountedPattern | None:
    """Against a blind pick among `options` values. After a change of habit, only what came since counts."""
    value = _latest_habit(observed)
    if value is None:
        return None
    since = _habit_start(observed, value)
    recent, earlier = observed[since:], observed[:since]
    if len(recent) >= _CHANGED_AFTER and earlier and _share(recent, value) >= NEARLY_ALWAYS:
        former = _latest_habit(earlier)
        was_rule = former != value and _holds(earlier[_habit_start(earlier, former) :], former, options, len(earlier))
        was_rule = was_rule or (former != value and _holds(earlier, former, options, 1))
        # With no rule before it, a streak is tested against all the places where it could have begun.
        if was_rule or (_share(observed, value) < NEARLY_ALWAYS and _holds(recent, value, 2, len(observed))):
            return CountedPattern((value,), recent.count(value), len(recent))
    return (
        CountedPattern((value,), observed.count(value), len(observed)) if _holds(observed, value, options, 1) else None
    )


def _share(observed: Observed, value: str | None) -> float:
    return observed.count(value) / len(observed)


def _latest_habit(observed: Observed) -> str | None:
    last = observed[-_CHANGED_AFTER:]
    if len(set(last)) == 1:
        return last[0]
    counts = Counter(observed[-10:])
    return max(observed[-_DROPPED_AFTER:], key=counts.__getitem__, default=None)


def _habit_start(observed: Observed, value: str | None) -> int:
    """Where the stretch begins, up to the end, in which `value` most outnumbers all others."""
    lead, best, start = 0, 0, len(observed)
    for at in reversed(range(len(observed))):
        lead += 1 if observed[at] == value else -1
        if lead >= best:
            best, start = lead, at
    return start


def _holds(observed: Observed, value: str | None, options: int, tried: int) -> bool:
    seen = observed.count(value)
    if value is None or seen < REPEATED or seen < NEARLY_ALWAYS * len(observed):
        return False
    if any(count > 1 for other, count in Counter(observed).items() if other != value):
        options = 2  # A rival that recurs may be the only other choice.
    return tried * options * binomial_tail(seen, len(observed), 1 / options) <= SIGNIFICANCE


def few_values(observed: Observed) -> CountedPattern | None:
    """Against a blind pick among twice as many. What is left out must be rare enough to be slips."""
    given = [value for value in observed if value is not None]
    ranked = sorted(Counter(given).items(), key=lambda pair: (-pair[1], pair[0]))
    for size in range(2, min(MOST_CHOICES, len(ranked)) + 1):
        kept, rival = dict(ranked[:size]), ranked[size][1] if size < len(ranked) else 0
        least, seen, options = min(kept.values()), sum(kept.values()), 2 * MOST_CHOICES
        if (
            least >= max(REPEATED, len(given) / 12)
            and seen >= NEARLY_ALWAYS * len(given)
            and rival <= max(1, len(given) / 20)
            and (size + 1) * binomial_tail(seen, seen + rival, size / (size + 1)) <= _OVERLOOKED[size]
            and comb(options, size) * binomial_tail(seen, len(given), size / options) <= SIGNIFICANCE
            and not kept.keys().isdisjoint(given[-_CHANGED_AFTER:])
        ):
            return CountedPattern(tuple(kept), seen, len(given))
    return None


def dependence(outcomes: Sequence[bool], fields: Sequence[Observed], rivals: int = 1) -> Dependence | None:
    """The field, and the values of it, that best tell when the outcome comes.

    If all demonstrations bear none out, the latest may: the team may have changed its rule. `rivals` counts the
    routine's outcomes that are tested like this, which share the risk.
    """
    total = len(outcomes)
    for size in (total, *(size for size in (48, 32, 24, 16, 12) if size < total)):
        # A shorter stretch is one more try, and must make up for that.
        level = SIGNIFICANCE / rivals / (1 if size == total else 10)
        if found := _dependence(outcomes[-size:], [field[-size:] for field in fields], level):
            return found
    return None


def _dependence(outcomes: Sequence[bool], fields: Sequence[Observed], level: float) -> Dependence | None:
    total, marked = len(outcomes), sum(outcomes)
    if min(marked, total - marked) < REPEATED:
        return None
    tried: list[int] = []
    found: list[tuple[float, int, bool, Dependence]] = []
    for number, field in enumerate(fields):
        counts = Counter(value for value in field if value is not None)
        hits = Counter(value for value, outcome in zip(field, outcomes, strict=True) if outcome)
        repeated = sorted(value for value, count in counts.items() if count >= REPEATED)
        sizes = [counts[value] for value in repeated]
        tried += sizes + [total - size for size in sizes] * (len(counts) > 2 or None in field)
        for negated in (False, True):
            several = tuple(value for value in repeated if (2 * hits[value] > counts[value]) != negated)
            for values in dict.fromkeys([*((value,) for value in repeated), several]):
                applies = [(value in values) != negated for value in field]
                of, seen = sum(applies), sum(a and b for a, b in zip(applies, outcomes, strict=True))
                strong = seen >= max(REPEATED, _MOSTLY * of) and of < total and 0 < len(values) <= MOST_CHOICES
                if strong and marked - seen <= (1 - _MOSTLY) * (total - of) + 1e-9:
                    sets = 2 * comb(len(repeated), len(values)) * len(fields) if len(values) > 1 else 1
                    chance = sets * fisher_tail(seen, of, marked, total)
                    if not _outdated(field, applies, outcomes):
                        found.append((chance, len(values), negated, Dependence(number, values, negated, seen, of)))
    best = min(found, default=None)
    if best is None or best[0] > level:
        return None
    # Most groups are too small or too large to fit so well by any luck, and so add nothing to the risk.
    risk = sum(_chance_of_as_good(best[0], size, marked, total) for size in tried)
    return best[-1] if max(risk, best[0]) <= level else None


def _chance_of_as_good(tail: float, drawn: int, marked: int, total: int) -> float:
    tails = (fisher_tail(hits, drawn, marked, total) for hits in range(min(drawn, marked), 0, -1))
    return max(takewhile(lambda each: each <= tail * (1 + 1e-9), tails), default=0)


def _outdated(field: Observed, applies: Sequence[bool], outcomes: Sequence[bool]) -> bool:
    """Whether the latest demonstrations all go against the rule: those with one value, or those on one side of it."""
    groups: dict[object, list[bool]] = {}
    for value, due, outcome in zip(field, applies, outcomes, strict=True):
        for group in (value, due):
            groups.setdefault(group, []).append(due != outcome)
    return any(len(wrong) >= _CHANGED_AFTER and all(wrong[-_CHANGED_AFTER:]) for wrong in groups.values())
