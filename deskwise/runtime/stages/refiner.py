"""The stage that has a model reword recorded tasks."""

from functools import cached_property
from typing import TYPE_CHECKING

from deskwise.runtime.caches import clear_caches
from deskwise.runtime.models import call_listener, open_model
from deskwise.runtime.stages.base import StageOutput
from deskwise.runtime.stages.context import ContextStage
from deskwise.schemas.evidence import Demonstration, Image
from deskwise.schemas.topics import Topic, to_message
from deskwise.sinks.filing import entry_id_of
from deskwise.sinks.stores.contract import sampled_evidence
from deskwise.transport.log import Stored

if TYPE_CHECKING:
    from deskwise.llm.omniparser import Detected
    from deskwise.stream_processors.refinement.refiner import Refiner


class RefinerStage(ContextStage):
    """Follows the knowledge topic, so the rule-based entry is always out first, and an outage only delays this."""

    name = "refiner"
    topic = Topic.KNOWLEDGE
    batch = 10
    slow = True

    @cached_property
    def _refiner(self) -> "Refiner":
        from deskwise.stream_processors.refinement.refiner import Refiner

        detect = self._detect if self._settings.omniparser_url else None
        return Refiner(open_model(self._settings), self._context.sink.store.image, detect)

    def _detect(self, image: Image) -> list["Detected"]:
        from deskwise.llm.omniparser import detect

        url = self._settings.omniparser_url
        assert url is not None
        call_listener(self._settings)(str(url), "elements")
        return detect(url, image, self._settings.model_timeout)

    def process(self, records: list[Stored]) -> StageOutput:
        erased = self._context.erased()
        try:
            return self._refine(records)
        finally:
            if len(self._context.erased().erasures) > len(erased.erasures):
                # A reply may have been cached after that erasure cleared the cache.
                clear_caches(self._settings, self._context.erased())

    def _refine(self, records: list[Stored]) -> StageOutput:
        from deskwise.stream_processors.refinement.refiner import wants_refining

        store = self._context.sink.store
        filed = sampled_evidence(store, store.rows({record.key for record in records}).values())
        tasks = [(each.entry_id, each.evidence) for each in filed if isinstance(each.evidence, Demonstration)]
        tasks.sort(key=lambda pair: (pair[1].at, pair[1].id))
        # A UI log has thousands of tasks and no pictures, so only each entry's latest is worth a model's words.
        latest = {task.id for task in dict(tasks).values()}
        messages = []
        for entry_id, task in tasks:
            wanted = wants_refining(task) and (task.id in latest or any(shot.before for shot in task.shots))
            if wanted and (refined := self._refiner.refine(task)):
                moved = entry_id_of(refined) != entry_id
                messages.append(to_message(refined.model_copy(update={"joins": entry_id}) if moved else refined))
        return StageOutput(messages)
