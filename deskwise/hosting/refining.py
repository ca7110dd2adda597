"""The stage that has a model reword recorded tasks."""

from functools import cached_property
from typing import TYPE_CHECKING

from deskwise.hosting.models import call_listener, open_model
from deskwise.hosting.scrubbing import scrub_caches
from deskwise.hosting.stages import LazySink, Output, Stage
from deskwise.schemas.evidence import Demonstration, Image
from deskwise.schemas.topics import Topic, to_message
from deskwise.settings import Settings
from deskwise.transport.log import Stored

if TYPE_CHECKING:
    from deskwise.llm.omniparser import Detected
    from deskwise.stream_processors.refinement.refiner import Refiner


class Refining(Stage):
    """Follows the knowledge topic, so the rule-based entry is always out first, and an outage only delays this."""

    name = "refiner"
    topic = Topic.KNOWLEDGE
    batch = 10
    slow = True

    def __init__(self, settings: Settings, sink: LazySink) -> None:
        super().__init__(settings)
        self._lazy = sink

    @cached_property
    def _refiner(self) -> "Refiner":
        from deskwise.stream_processors.refinement.refiner import Refiner

        detect = self._detect if self._settings.omniparser_url else None
        return Refiner(open_model(self._settings), self._lazy.sink.store.image, detect)

    def _detect(self, image: Image) -> list["Detected"]:
        from deskwise.llm.omniparser import detect

        url = self._settings.omniparser_url
        assert url is not None
        call_listener(self._settings)(str(url), "elements")
        return detect(url, image, self._settings.model_timeout)

    def process(self, records: list[Stored]) -> Output:
        erased = self._lazy.erased()
        try:
            return self._refine(records)
        finally:
            if len(self._lazy.erased().erasures) > len(erased.erasures):
                # A reply may have been cached after that erasure cleared the cache.
                scrub_caches(self._settings, self._lazy.erased())

    def _refine(self, records: list[Stored]) -> Output:
        from deskwise.stream_processors.refinement.refiner import wants_refining

        filed = self._lazy.sink.store.evidence_of({record.key for record in records})
        tasks = [each.evidence for each in filed if isinstance(each.evidence, Demonstration)]
        refined = map(self._refiner.refine, filter(wants_refining, tasks))
        return Output([to_message(task) for task in refined if task])
