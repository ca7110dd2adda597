"""Opens the store that the settings choose, and what writes and reads it."""

from deskwise.runtime.models import open_model
from deskwise.schemas.extras import require_team_extra
from deskwise.serving.retrieval.model_subtasks import ModelSplitter
from deskwise.serving.retrieval.retriever import Retriever
from deskwise.settings import Settings
from deskwise.sinks.embeddings import BASE_MODEL, MULTILINGUAL_MODEL
from deskwise.sinks.model_choice import ModelChoice
from deskwise.sinks.sink import Sink
from deskwise.sinks.stores.contract import Store
from deskwise.sinks.stores.sqlite.store import SqliteStore


def open_store(settings: Settings) -> Store:
    if settings.weaviate is None:
        return SqliteStore(settings.home / "store.db")
    require_team_extra("weaviate", "DESKWISE_WEAVIATE")
    from deskwise.sinks.stores.weaviate.store import WeaviateStore

    return WeaviateStore(settings.weaviate, settings)


def _choose_model(store: Store, settings: Settings) -> ModelChoice:
    return ModelChoice(store, settings.embedding_model, MULTILINGUAL_MODEL if settings.weaviate else BASE_MODEL)


def open_sink(settings: Settings) -> Sink:
    store = open_store(settings)
    return Sink(store, _choose_model(store, settings), settings)


def open_retriever(settings: Settings) -> Retriever:
    store = open_store(settings)
    models = _choose_model(store, settings)
    if settings.model_url and settings.split_timeout:
        return Retriever(store, models, settings, ModelSplitter(lambda: open_model(settings), settings.split_timeout))
    return Retriever(store, models, settings)
