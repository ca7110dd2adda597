"""Search."""

from deskwise.serving.retrieval.requests import Hit, SearchRequest
from deskwise.serving.retrieval.settings import RetrievalSettings
from deskwise.sinks.model_choice import ModelChoice
from deskwise.sinks.store import Scope, Store


class Retriever:
    def __init__(self, store: Store, models: ModelChoice, settings: RetrievalSettings) -> None:
        self.store = store
        self._models = models
        self.settings = settings

    def warm_up(self) -> None:
        self.store.nearest(self._models.embed(self._models.name(), ["ready"]), Scope(), 1)

    def search(self, request: SearchRequest) -> list[Hit]:
        query = self._models.embed(self._models.name(), [request.query])
        found = self.store.indexed(self.store.nearest(query, Scope(request.app), 100)[0])
        scores = {key: float(each.vectors[0] @ query[0]) for key, each in found.items()}
        floor = 0.3 if request.min_score is None else request.min_score or -1
        best = [key for key in sorted(scores, key=lambda key: -scores[key]) if scores[key] >= floor][: request.k]
        rows = self.store.rows(best)
        return [Hit(**dict(entry), score=scores[key]) for key in best if (entry := rows[key].entry)]

    def close(self) -> None:
        self.store.close()
