"""What the results of runs say about an entry."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from deskwise.schemas.entry import Element, Runs
from deskwise.schemas.evidence import RunResult
from deskwise.schemas.names import fold_label

_PRIOR_RUNS = 2
"""Imaginary undecided runs, so that one result doesn't settle an entry's standing."""

_HEARSAY = 0.25
"""What all self-reported runs together weigh, in verified runs. No number of them can sink an entry."""

_REPEAT = 0.5
"""What a further demonstration weighs, and a failure from before the latest one."""


def counted(results: Iterable[RunResult]) -> list[RunResult]:
    """One result for each run, oldest first, without outages. A verified one overrules the agent's own."""
    by_run: dict[str, RunResult] = {}
    for result in sorted(results, key=lambda result: (result.verified_by == "self", result.at, result.id)):
        by_run.setdefault(result.run_id, result)
    return sorted((result for result in by_run.values() if not is_outage(result)), key=lambda r: (r.at, r.id))


def is_outage(result: RunResult) -> bool:
    return result.outcome == "failure" and result.failure is not None and result.failure.kind == "environment"


def tally(results: Sequence[RunResult]) -> Runs:
    succeeded = sum(result.outcome == "success" for result in results)
    return Runs(succeeded=succeeded, failed=len(results) - succeeded)


def added(one: Runs, other: Runs) -> Runs:
    return Runs(succeeded=one.succeeded + other.succeeded, failed=one.failed + other.failed)


def reasons(results: Sequence[RunResult], since: datetime | None) -> list[str]:
    """Why runs failed, latest first."""
    failures = [run.failure for run in results if run.outcome == "failure" and (since is None or run.at > since)]
    return [failure.reason.strip() for failure in reversed(failures) if failure and failure.reason.strip()]


def standing(verified: Sequence[RunResult], self_reported: Runs, repeats: int, shown_at: datetime) -> float:
    """From -1 to 1. A fresh demonstration halves the weight of the failures before it."""
    good = tally(verified).succeeded + _REPEAT * repeats
    bad = sum(1 if run.at >= shown_at else _REPEAT for run in verified if run.outcome == "failure")
    said = self_reported.succeeded - self_reported.failed
    hearsay = _HEARSAY * said / (self_reported.succeeded + self_reported.failed + _PRIOR_RUNS)
    return (good - bad + hearsay) / (good + bad + _PRIOR_RUNS)


def with_pass_rates(elements: Sequence[Element], verified: Sequence[RunResult]) -> tuple[Element, ...]:
    """An element passes in a run that got past it, and fails in one that stopped at it."""
    passed: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    for run in verified:
        targets = [fold_label(step.target or "") for step in run.steps]
        if run.outcome == "success":
            passed.update(set(targets) or {fold_label(each.label) for each in elements if each.step is not None})
        elif run.failure and run.failure.step is not None and run.failure.step < len(targets):
            failed[targets[run.failure.step]] += 1
            passed.update(set(targets[: run.failure.step]) - {targets[run.failure.step]})
    labelled = [(element, fold_label(element.label)) for element in elements]
    return tuple(
        element.model_copy(update={"runs": Runs(succeeded=passed[label], failed=failed[label])})
        for element, label in labelled
    )
