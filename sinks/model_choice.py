"""Which embedding model a store's vectors are made with."""

import threading
from collections.abc import Callable, Sequence

import numpy as np

from deskwise.schemas.errors import InputError, UnavailableError
from deskwise.sinks.embeddings import BASE_MODEL, Embedder, OnnxMiniLm, full_name, load_embedder
from deskwise.sinks.stores.contract import Store, Vectors

UNFINISHED = "unfinished:"
"""Stands before the store's model from the start of a reindex to its end."""


class ModelMismatchError(InputError, UnavailableError):
    """A bad setting, not bad evidence: a host keeps the evidence for later."""


class ModelChoice:
    """Follows the store's model, also through a reindex by another process, and refuses to mix two."""

    def __init__(
        self,
        store: Store,
        wanted: str | None = None,
        default: str = BASE_MODEL,
        load: Callable[[str], Embedder] = load_embedder,
    ) -> None:
        self._store = store
        self._wanted = full_name(wanted) if wanted else None
        self._default = default
        self._load = load
        self._lock = threading.Lock()
        self._loaded: tuple[str, Embedder] | None = None

    def name(self) -> str:
        stored = self._store.model()
        if stored and stored.startswith(UNFINISHED):
            raise UnavailableError("the store is being reindexed; wait, or if that stopped, run `deskwise reindex`")
        if stored and self._wanted and stored != self._wanted:
            raise ModelMismatchError(
                f"embedding_model is {self._wanted}, but the store was indexed with {stored}; "
                "run `deskwise reindex`, or unset it"
            )
        return stored or self._wanted or self._default

    def next_name(self, model: str | None) -> str:
        """The model to reindex with: the one given, else the setting, else the store's."""
        if model and self._wanted and full_name(model) != self._wanted:
            raise InputError(f"embedding_model is {self._wanted}, so {model} would be refused; change or unset it")
        stored = (self._store.model() or "").removeprefix(UNFINISHED)
        return full_name(model) if model else self._wanted or stored or self._default

    def embed(self, model: str, texts: Sequence[str]) -> Vectors:
        return self._embedder(model).embed(texts)

    def embed_query(self, model: str, texts: Sequence[str]) -> Vectors:
        """The first text decides a search. The others only help, so they are embedded roughly where that is quicker."""
        embedder = self._embedder(model)
        if len(texts) > 1 and isinstance(embedder, OnnxMiniLm):
            return np.vstack([embedder.embed(texts[:1]), embedder.sketch(texts[1:])])
        return embedder.embed(texts)

    def _embedder(self, model: str) -> Embedder:
        with self._lock:
            if self._loaded is None or self._loaded[0] != model:
                self._loaded = model, self._load(model)
            return self._loaded[1]
