"""The two stages that write the store: one for images, and one for evidence and the entries made of it."""

from deskwise.erasure.coverage import Erased
from deskwise.runtime.stages.base import StageOutput
from deskwise.runtime.stages.context import ContextStage
from deskwise.schemas.evidence import decode_evidence, decode_image
from deskwise.schemas.topics import Topic, to_message
from deskwise.transport.log import Stored


class ImageStage(ContextStage):
    name = "images"
    topic = Topic.IMAGES

    def warm_up(self) -> None:
        _ = self._context.sink

    def process(self, records: list[Stored]) -> StageOutput:
        erased = self._context.erased()
        images = (decode_image(record.value) for record in records)
        self._context.sink.add_images([image for image in images if not erased.covers(image)])
        return StageOutput([])


class SinkStage(ContextStage):
    """The store is written first, then knowledge, then the cursor. A replay publishes the current revision again."""

    name = "sink"
    topic = Topic.EVIDENCE

    def warm_up(self) -> None:
        _ = self._context.warm_sink

    def process(self, records: list[Stored]) -> StageOutput:
        erased = self._context.erased()
        evidence = [piece for record in records if (piece := erased.admit(decode_evidence(record.value)))]
        messages = self._context.sink.apply(evidence)
        # An erasure that came meanwhile may have looked through the store too early, so it is done once more.
        for late in self._context.erased().erasures[len(erased.erasures) :]:
            if not late.sequel and any(map(Erased([late]).covers, evidence)):
                messages.append(to_message(late.model_copy(update={"id": f"{late.id}+{records[-1].offset}"})))
        return StageOutput(messages)
