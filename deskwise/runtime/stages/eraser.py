"""The stage that deletes from the store: what is erased, and what has had its time."""

from datetime import UTC, datetime

from deskwise.erasure.steps import erase_from_store
from deskwise.runtime.retention import enforce_retention
from deskwise.runtime.stages.base import StageOutput
from deskwise.runtime.stages.context import ContextStage
from deskwise.schemas.erasure import Erasure, decode_erasure
from deskwise.schemas.topics import Topic, to_message
from deskwise.transport.log import Stored


class EraserStage(ContextStage):
    name = "eraser"
    topic = Topic.ERASURES
    batch = 2
    """Not 1, at which a worker gives a record up after a few crashes."""

    def process(self, records: list[Stored]) -> StageOutput:
        context, finished = self._context, []
        for erasure in (decode_erasure(record.value) for record in records):
            if erasure.sequel:
                continue
            context.require_whole_store()
            # With what an attempt that was cut short had found.
            images = {key for each in context.erased().erasures if each.id == erasure.id for key in each.images}
            erasure = erasure.model_copy(update={"images": tuple(images)})
            unreferenced = context.unreferenced_images(erasure)
            erase_from_store(context.sink.store, context.log, erasure, context.withdraw, unreferenced)
            finished.append(Erasure(id=erasure.id, at=datetime.now(UTC), sequel=True, finished=True))
        return StageOutput([to_message(each) for each in finished])

    def sweep(self) -> StageOutput | None:
        context = self._context
        enforce_retention(self._settings, lambda: context.sink.store, context.log, context.drop_logged_images)
        return context.compact_log()
