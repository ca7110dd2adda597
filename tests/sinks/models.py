"""Sinks and retrievers for tests, which share one loaded model."""

import zlib
from functools import cache

import numpy as np

from deskwise.serving.retrieval.requests import SearchRequest
from deskwise.serving.retrieval.retriever import Retriever
from deskwise.settings import Settings
from deskwise.sinks.embeddings import load_embedder
from deskwise.sinks.model_choice import ModelChoice
from deskwise.sinks.sink import Sink

load_once = cache(load_embedder)


class HashedWords:
    """Stands in for a model where a test counts or breaks embedding, or needs thousands of vectors."""

    def __init__(self, width=32):
        self.width = width
        self.batches = []

    def embed(self, texts):
        self.batches.append(list(texts))
        vectors = np.full((len(texts), self.width), 0.01, np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in text.lower().split():
                vector[zlib.crc32(word.encode()) % self.width] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _models(store, embedder, settings):
    return ModelChoice(store, settings.embedding_model, load=(lambda _: embedder) if embedder else load_once)


def sink_on(store, embedder=None, **settings):
    settings = Settings(**settings)
    return Sink(store, _models(store, embedder, settings), settings)


def retriever_on(store, embedder=None, **settings):
    settings = Settings(**settings)
    return Retriever(store, _models(store, embedder, settings), settings)


def titles(retriever, query, **request):
    return [hit.title for hit in retriever.search(SearchRequest(query=query, **request))]
