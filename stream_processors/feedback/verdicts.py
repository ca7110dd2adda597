"""Joins a report with what is known of its run, within its token's scope. Free of transport.

A verdict vouches for what a run did, and never for what its agent wrote about it. So one that leaves out `used` or
`steps` takes only the entries of the run's own application, and the steps without their descriptions.
"""

from collections.abc import Callable, Collection, Mapping

from deskwise.schemas.entry import Entry
from deskwise.schemas.evidence import Demonstration, Evidence, RunResult, Withdrawal
from deskwise.schemas.feedback import Feedback, RunStep
from deskwise.schemas.wording import wording_of
from deskwise.stream_processors.feedback.calibrator import calibrate, evidence_ids, followed, rank_of
from deskwise.stream_processors.feedback.switches import bare_description, reverses

_RUNS_AS_SOURCES = 5
"""Further runs that only repeat an entry's steps count as results alone, or they would crowd out its other sources."""


def evidence_of_report(
    report: Feedback, known: Mapping[str, Evidence], read_entries: Callable[[Collection[str]], Mapping[str, Entry]]
) -> list[Evidence]:
    """`known` is what stands under the run's ids; for an agent's own report, its steps' id is enough."""
    trajectory_id, *result_ids = evidence_ids(report)
    standing = known.get(trajectory_id)
    if standing and standing.rank > rank_of(report):
        return []  # The run has counted, by an earlier report or by a verdict.
    judges = report.verified_by != "self"
    earlier = [each for key in result_ids if judges and isinstance(each := known.get(key), RunResult)]
    entries = read_entries({*report.used, *(each.entry_id for each in earlier if each.entry_id)})

    def reaches(entry_id: str, app: str) -> bool:
        entry = entries.get(entry_id)
        apps = {entry.app, *(step.app for step in entry.plan.steps if step.app)} if entry else {app}
        return (not report.scope or apps <= set(report.scope)) and (bool(report.used) or report.app in apps)

    spared = {each.id for each in earlier if each.entry_id and not reaches(each.entry_id, each.app)}
    wordings = {key: report.wordings.get(key, wording_of(entries[key])) for key in report.used if key in entries}
    joined = _joined(report, [each for each in earlier if each.at <= report.at], spared)
    used = {key: entries[key] for key in joined.used if key in entries and reaches(key, report.app)}
    *results, trajectory = calibrate(joined.model_copy(update={"wordings": wordings}), used, spared)
    if standing and standing.rank == trajectory.rank:
        return results  # The entries may have changed since, and a replay must change nothing.
    if isinstance(trajectory, Demonstration) and _is_known(trajectory, followed(joined.steps, used.values())):
        trajectory = Withdrawal(id=trajectory.id, app=trajectory.app, at=trajectory.at, rank=trajectory.rank)
    return [*results, trajectory]


def _joined(verdict: Feedback, earlier: list[RunResult], spared: Collection[str]) -> Feedback:
    taken: dict[str, object] = {}
    if not verdict.used:
        taken["used"] = tuple(each.entry_id for each in earlier if each.entry_id and each.id not in spared)
    if not verdict.steps and earlier and earlier[0].steps:
        taken |= {"steps": tuple(map(_bare, earlier[0].steps)), "contributor": earlier[0].contributor}
    return verdict.model_copy(update=taken)


def _bare(step: RunStep) -> RunStep:
    """Its input alone. A click has no use for a text."""
    text = None if step.action.endswith("click") else step.text
    return step.model_copy(update={"description": bare_description(step), "text": text})


def _is_known(trajectory: Demonstration, entry: Entry | None) -> bool:
    """`entry` is the one that it followed."""
    if entry is None or reverses(trajectory.plan.steps, entry):
        return False
    runs = sum(source.kind == "agent_run" for source in entry.sources)
    return not trajectory.confirmed or runs >= _RUNS_AS_SOURCES
