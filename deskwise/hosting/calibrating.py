"""The calibrator with what it must know of the store, for both transports."""

from collections.abc import Iterable

from deskwise.schemas.evidence import Demonstration, Evidence, Withdrawal
from deskwise.schemas.feedback import Feedback
from deskwise.schemas.topics import Message, to_message
from deskwise.settings import Settings
from deskwise.sinks.filing import entry_id_of
from deskwise.sinks.store import Store
from deskwise.stream_processors.calibrator import calibrate, followed, trajectory_id
from deskwise.stream_processors.run_privacy import scrub_run

_RECENT_RUNS = 500
"""A verdict may follow its agent's report before the sink has stored that, so this many are remembered."""


class Calibrator:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._placeholders = settings.keeps_placeholders
        self._store = store
        self._recent: dict[str, Evidence] = {}

    def process(self, reports: Iterable[Feedback]) -> list[Message]:
        return [to_message(evidence) for feedback in reports for evidence in self._calibrate(feedback)]

    def _calibrate(self, feedback: Feedback) -> list[Evidence]:
        # A trusted agent may write to the topic itself, past the server's scrubbing.
        feedback, _ = scrub_run(feedback, placeholders=self._placeholders)
        entries = {key: row.entry for key, row in self._store.rows(feedback.used).items() if row.entry}
        key = trajectory_id(feedback)
        filed = self._store.evidence([key]).get(key)
        *results, trajectory = calibrate(feedback, entries, filed.evidence if filed else self._recent.get(key))
        same = followed(feedback.steps, list(entries.values())) if feedback.steps else None
        if same and isinstance(trajectory, Demonstration) and entry_id_of(trajectory) != same.id:
            # It followed steps that a person had edited. They are known already, and must not become a second entry.
            trajectory = Withdrawal(id=key, app=trajectory.app, at=trajectory.at, rank=trajectory.rank)
        self._recent.setdefault(key, trajectory)
        if len(self._recent) > _RECENT_RUNS:
            del self._recent[next(iter(self._recent))]
        return [*results, trajectory]
