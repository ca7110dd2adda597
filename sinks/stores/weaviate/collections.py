"""The store's format in Weaviate. Each object has a whole record, and beside it only what queries test."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from weaviate import WeaviateClient
from weaviate.classes.config import Configure, DataType, Property, StopwordsPreset, Tokenization, VectorDistances
from weaviate.exceptions import UnexpectedStatusCodeError

FORMAT = "Deskwise store, format 1"
"""Each collection's description."""

Name = Literal["State", "Images", "Evidence", "Revisions", "Entries", "Index"]


class Shape(NamedTuple):
    properties: Sequence[Property]
    searched: bool = False


def _exact(name: str, kind: DataType = DataType.TEXT) -> Property:
    return Property(name=name, data_type=kind, tokenization=Tokenization.FIELD, index_searchable=False)


def _opaque(name: str) -> Property:
    return Property(name=name, data_type=DataType.BLOB, index_filterable=False)


SHAPES: dict[Name, Shape] = {
    "State": Shape([]),
    "Images": Shape([]),
    "Evidence": Shape(
        [
            _exact("entry"),
            _exact("giver"),
            Property(name="second", data_type=DataType.INT, index_range_filters=True),
            Property(name="recorded_until", data_type=DataType.NUMBER, index_range_filters=True),
        ]
    ),
    "Revisions": Shape([_exact("entry")]),
    "Entries": Shape(
        [
            _exact("app"),
            _exact("status"),
            _exact("position"),
            _exact("goals", DataType.TEXT_ARRAY),
            Property(name="moment", data_type=DataType.INT, index_range_filters=True),
            Property(name="pending_cautions", data_type=DataType.BOOL),
        ]
    ),
    "Index": Shape(
        [
            _exact("app"),
            _exact("kinds", DataType.TEXT_ARRAY),
            # Terms arrive split and folded, CJK included, so Weaviate must only cut at spaces.
            Property(name="terms", data_type=DataType.TEXT, tokenization=Tokenization.WHITESPACE),
            Property(name="length", data_type=DataType.INT),
            _opaque("vectors"),
        ],
        searched=True,
    ),
}

_SEARCH_BREADTH = 256
"""HNSW is approximate. At this breadth it finds what SQLite's exact search does, at a few milliseconds."""


def create(client: WeaviateClient, full_name: str, shape: Shape) -> None:
    hnsw = Configure.VectorIndex.hnsw(distance_metric=VectorDistances.COSINE, ef=_SEARCH_BREADTH)
    index = hnsw if shape.searched else Configure.VectorIndex.flat()
    try:
        client.collections.create(
            full_name,
            description=FORMAT,
            properties=[_exact("key"), _opaque("record"), *shape.properties],
            vector_config=Configure.Vectors.self_provided(vector_index_config=index),
            inverted_index_config=Configure.inverted_index(stopwords_preset=StopwordsPreset.NONE),
        )
    except UnexpectedStatusCodeError:
        # Workers that start together race to create it.
        if not client.collections.exists(full_name):
            raise
