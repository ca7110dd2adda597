"""The bounded part of an entry's evidence that the entry is computed from, and counts of the rest.

Sampling a sample together with new evidence gives what sampling all of it would. So one more demonstration or run
costs the same, however many came before.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from deskwise.schemas.entry import Runs
from deskwise.schemas.evidence import Demonstration, Edit, Evidence, RunResult
from deskwise.sinks import runs
from deskwise.sinks.stores.contract import EntryRow, Filed, LeftOut

_LATEST = {"recording": 199, "labelled": 199, "agent_run": 50, "unconfirmed": 50, "verified": 200, "self": 200}
"""Each group has room of its own, so that no flood of agents' reports pushes out what people showed or checked."""


class EvidenceSample(NamedTuple):
    evidence: list[Evidence]
    """Oldest first."""
    left_out: LeftOut


def group_of(fact: Evidence) -> str | None:
    """None for what always counts."""
    if isinstance(fact, RunResult):
        return "outage" if runs.is_outage(fact) else "self" if fact.verified_by == "self" else "verified"
    if isinstance(fact, Demonstration):
        labelled = fact.source == "recording" and fact.titled_by == "person"
        return "unconfirmed" if not fact.confirmed else "labelled" if labelled else fact.source
    return None


def sample(evidence: Iterable[Evidence], left_out: LeftOut) -> EvidenceSample:
    """The first and the latest of each group. Deleting an entry discards all that came before."""
    facts = sorted(evidence, key=lambda fact: (fact.at, fact.id))
    if deletions := [fact for fact in facts if isinstance(fact, Edit) and fact.deleted]:
        facts = [deletions[-1], *(fact for fact in facts if fact.at > deletions[-1].at)]
    groups: dict[str | None, list[Evidence]] = defaultdict(list)
    for fact in facts:
        groups[group_of(fact)].append(fact)
    if not groups.keys() & {"recording", "labelled", "agent_run"}:
        groups.pop("unconfirmed", None)  # Any of these may be the one that someone vouched for.
    dropped = {name: group[1 : -_LATEST.get(name, 50)] for name, group in groups.items() if name}
    if not groups.keys() & {"recording", "labelled", "agent_run"} and "verified" in dropped:
        vouchers = {
            run.vouches_for: run
            for run in groups["verified"]
            if isinstance(run, RunResult) and run.outcome == "success"
        }
        dropped["verified"] = [run for run in dropped["verified"] if run not in vouchers.values()]
    gone = {fact.id for group in dropped.values() for fact in group}
    if not gone:
        return EvidenceSample(facts, left_out)

    def tally(before: Runs, *names: str) -> Runs:
        more = runs.tally([run for name in names for run in dropped.get(name, ()) if isinstance(run, RunResult)])
        return runs.added(before, more)

    shown = sum(len(dropped.get(name, ())) for name in ("recording", "labelled", "agent_run"))
    counts = LeftOut(
        pieces=left_out.pieces + len(gone),
        demonstrations=left_out.demonstrations + shown,
        runs=tally(left_out.runs, "verified", "self"),
        self_reported=tally(left_out.self_reported, "self"),
    )
    return EvidenceSample([fact for fact in facts if fact.id not in gone], counts)


def only_grows(changes: Iterable[tuple[Filed | None, Filed]], row: EntryRow) -> bool:
    """Whether `row`'s sample will do for these changes, each a piece after the one that stood for its id before.

    It won't when a piece leaves it, nor for a replay, which may find the evidence written and the row not.
    """
    for old, new in changes:
        if row.id not in (new.entry_id, *new.former_entries):
            continue
        if isinstance(new.evidence, Edit) or old is new:
            return False
        if old and row.id in (old.entry_id, *old.former_entries):
            same = old.entry_id == new.entry_id and group_of(old.evidence) == group_of(new.evidence)
            if not (same and old.evidence.at == new.evidence.at and old.evidence.id in row.sample):
                return False
    return True
