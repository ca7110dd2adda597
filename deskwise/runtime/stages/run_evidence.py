"""Calibrates each report against what the store knows of its run and its entries."""

from collections.abc import Iterable
from datetime import timedelta

from deskwise.schemas.entry import Entry
from deskwise.schemas.evidence import Demonstration, Evidence, RunResult, Withdrawal
from deskwise.schemas.feedback import Feedback
from deskwise.schemas.topics import TopicMessage, to_message
from deskwise.settings import Settings
from deskwise.sinks.stores.contract import Store
from deskwise.stream_processors.feedback.calibrator import calibrate, completed, evidence_ids, followed
from deskwise.stream_processors.feedback.run_privacy import scrub_run
from deskwise.stream_processors.feedback.switches import reverses

_RECENT = 1000
"""A verdict may follow its agent's report before the sink has stored that, so this much evidence is remembered."""

_RECENT_FOR = timedelta(minutes=1)
"""Past this, what the store lacks was erased."""

_RUNS_AS_SOURCES = 5
"""Further runs that only repeat an entry's steps count as results alone, or they would crowd out its other sources."""


class Calibrator:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._placeholders = settings.keeps_placeholders
        self._store = store
        self._recent: dict[str, Evidence] = {}

    def process(self, reports: Iterable[Feedback]) -> list[TopicMessage]:
        return [to_message(evidence) for feedback in reports for evidence in self._calibrate(feedback)]

    def _calibrate(self, feedback: Feedback) -> list[Evidence]:
        # A trusted agent may write to the topic itself, past the server's scrubbing.
        feedback, _ = scrub_run(feedback, placeholders=self._placeholders)
        ids = evidence_ids(feedback)
        stored = {key: filed.evidence for key, filed in self._store.evidence(ids).items()}
        recent = {key: each for key in ids if (each := self._recent.get(key)) and feedback.at - each.at < _RECENT_FOR}
        earlier = (stored.get(key) or recent.get(key) for key in ids)
        feedback = completed(feedback, [each for each in earlier if isinstance(each, RunResult)])
        entries = {key: row.entry for key, row in self._store.rows(feedback.used).items() if row.entry}
        *results, trajectory = calibrate(feedback, entries)
        if (standing := stored.get(trajectory.id)) and standing.rank >= trajectory.rank:
            return results  # The entries may have changed since, and a replay must change nothing.
        if isinstance(trajectory, Demonstration) and _is_known(trajectory, followed(feedback.steps, entries.values())):
            trajectory = Withdrawal(id=trajectory.id, app=trajectory.app, at=trajectory.at, rank=trajectory.rank)
        for result in results:
            self._recent.setdefault(result.id, result)
        while len(self._recent) > _RECENT:
            del self._recent[next(iter(self._recent))]
        return [*results, trajectory]


def _is_known(trajectory: Demonstration, entry: Entry | None) -> bool:
    """`entry` is the one that it followed."""
    if entry is None or reverses(trajectory.plan.steps, entry):
        return False
    runs = sum(source.kind == "agent_run" for source in entry.sources)
    return not trajectory.confirmed or runs >= _RUNS_AS_SOURCES
