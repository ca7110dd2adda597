"""The stage that turns agents' reports into evidence. It only reads the store."""

from collections.abc import Collection

from deskwise.runtime.stages.base import StageOutput
from deskwise.runtime.stages.context import ContextStage
from deskwise.schemas.entry import Entry
from deskwise.schemas.evidence import Demonstration, Evidence
from deskwise.schemas.feedback import decode_feedback
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.sinks.filing import file, route_id_of
from deskwise.sinks.stores.contract import Filed
from deskwise.transport.log import Stored


class CalibratorStage(ContextStage):
    """A verdict is joined with all that was reported of its run before, however long ago or lately that was read."""

    name = "calibrator"
    topic = Topic.FEEDBACK
    batch = 50

    def warm_up(self) -> None:
        _ = self._context.sink

    def process(self, records: list[Stored]) -> StageOutput:
        from deskwise.stream_processors.feedback.calibrator import evidence_ids
        from deskwise.stream_processors.feedback.run_privacy import scrub_run
        from deskwise.stream_processors.feedback.verdicts import evidence_of_report

        self._context.require_whole_store()
        # A trusted agent may write to the topic itself, past the server's scrubbing.
        placeholders = self._settings.keeps_placeholders
        reports = [
            scrub_run(report, placeholders=placeholders, used=self._entries(report.used).values())[0]
            for report in (decode_feedback(record.value) for record in records)
        ]
        ids = [evidence_ids(report) for report in reports]
        judged = {
            key for report, keys in zip(reports, ids, strict=True) if report.verified_by != "self" for key in keys
        }
        unstored = self._context.unstored_evidence(judged) if judged else []
        known = self._context.sink.store.evidence(judged | {keys[0] for keys in ids})
        _add(known, unstored)
        messages: list[TopicMessage] = []
        for report, keys in zip(reports, ids, strict=True):
            made = evidence_of_report(report, {key: known[key].evidence for key in keys if key in known}, self._entries)
            made = list(map(self._with_its_entry, made))
            _add(known, made)
            messages += map(to_message, made)
        return StageOutput(messages)

    def _with_its_entry(self, piece: Evidence) -> Evidence:
        """A run that took a known route joins that route's entry, even if its agent was never given it."""
        if not isinstance(piece, Demonstration) or piece.joins:
            return piece
        rows = self._context.sink.store.rows_with_goals([route_id_of(piece)])
        known = [key for key, row in rows.items() if row.entry]
        return piece.model_copy(update={"joins": min(known)}) if known else piece

    def _entries(self, ids: Collection[str]) -> dict[str, Entry]:
        return {key: row.entry for key, row in self._context.sink.store.rows(ids).items() if row.entry}


def _add(known: dict[str, Filed], evidence: list[Evidence]) -> None:
    """As the sink will file it."""
    for piece in evidence:
        known[piece.id] = file(known.get(piece.id), piece)
