"""The stage that turns agents' reports into evidence. It only reads the store."""

from functools import cached_property
from typing import TYPE_CHECKING

from deskwise.runtime.stages.base import StageOutput
from deskwise.runtime.stages.context import ContextStage
from deskwise.schemas.feedback import decode_feedback
from deskwise.schemas.topics import Topic
from deskwise.transport.log import Stored

if TYPE_CHECKING:
    from deskwise.runtime.stages.run_evidence import Calibrator


class CalibratorStage(ContextStage):
    name = "calibrator"
    topic = Topic.FEEDBACK
    batch = 50

    @cached_property
    def _calibrator(self) -> "Calibrator":
        from deskwise.runtime.stages.run_evidence import Calibrator

        return Calibrator(self._settings, self._context.sink.store)

    def warm_up(self) -> None:
        _ = self._calibrator

    def process(self, records: list[Stored]) -> StageOutput:
        return StageOutput(self._calibrator.process([decode_feedback(record.value) for record in records]))
