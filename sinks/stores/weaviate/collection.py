"""Reads and writes one Weaviate collection by key, in batches that stay within Weaviate's limits."""

import base64
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import weaviate.collections
from weaviate.classes.data import DataObject
from weaviate.classes.query import Filter, Sort
from weaviate.collections.classes.filters import FilterReturn
from weaviate.util import generate_uuid5

from deskwise.sinks.batching import batches
from deskwise.sinks.stores.weaviate.collections import Name
from deskwise.sinks.stores.weaviate.connection import Connection

_BATCH = 500
_BATCH_BYTES = 4_000_000
"""Well under gRPC's limit on a message."""

Fields = Mapping[str, Any]


class WeaviateObject(NamedTuple):
    key: str
    record: bytes
    fields: Fields | None = None
    vector: list[float] | None = None


def as_blob(data: bytes) -> str:
    """Weaviate takes bytes in no other form."""
    return base64.b64encode(data).decode()


def record_of(fields: Fields) -> bytes:
    return base64.b64decode(fields["record"])


def _by_key(keys: Sequence[str]) -> FilterReturn:
    return Filter.by_id().contains_any([generate_uuid5(key) for key in keys])


class WeaviateCollection:
    def __init__(self, connection: Connection, name: Name, scan_batch: int = _BATCH) -> None:
        self._connection = connection
        self._scan_batch = scan_batch
        self.name = connection.full_name(name)

    @contextmanager
    def open(self) -> Iterator[weaviate.collections.Collection[Any, Any]]:
        with self._connection.client() as client:
            yield client.collections.use(self.name)

    def put(self, items: Iterable[WeaviateObject]) -> None:
        batch: dict[str, DataObject[Any, None]] = {}
        size = 0
        for key, record, fields, vector in items:
            properties = {"key": key, "record": as_blob(record), **(fields or {})}
            batch[key] = DataObject(properties, generate_uuid5(key), {"default": vector} if vector else None)
            size += sum(len(value) for value in properties.values() if isinstance(value, str))
            if size > _BATCH_BYTES or len(batch) == _BATCH:
                self._insert(list(batch.values()))
                batch, size = {}, 0
        if batch:
            self._insert(list(batch.values()))

    def _insert(self, objects: Sequence[DataObject[Any, None]]) -> None:
        with self.open() as collection:
            # The client raises only if every object fails.
            for error in collection.data.insert_many(objects).errors.values():
                raise self._connection.failure(error.message)

    def delete(self, keys: Collection[str]) -> None:
        for chunk in batches(dict.fromkeys(keys), _BATCH):
            with self.open() as collection:
                if failed := collection.data.delete_many(_by_key(chunk)).failed:
                    raise self._connection.failure(f"{failed} objects were not deleted")

    def fetch(self, wanted: Sequence[str] = ("record",), **query: Any) -> list[Fields]:
        with self.open() as collection:
            found = collection.query.fetch_objects(return_properties=["key", *wanted], **query)
        return [each.properties for each in found.objects]

    def get(self, keys: Collection[str], wanted: Sequence[str] = ("record",)) -> Iterator[Fields]:
        for chunk in batches(dict.fromkeys(keys), _BATCH):
            yield from self.fetch(wanted, filters=_by_key(chunk), limit=len(chunk))

    def having(self, name: str, values: Collection[str]) -> Iterator[bytes]:
        """The records whose field `name` has any of the values. One with several may come more than once."""
        for chunk in batches(dict.fromkeys(values), _BATCH):
            yield from self.passing(Filter.by_property(name).contains_any(chunk))

    def passing(self, test: FilterReturn) -> Iterator[bytes]:
        where = test
        while True:
            page = self.fetch(filters=where, sort=Sort.by_property("key"), limit=_BATCH)
            yield from map(record_of, page)
            if len(page) < _BATCH:
                return
            where = test & Filter.by_property("key").greater_than(page[-1]["key"])

    def first(self, where: FilterReturn, number: str, text: str, limit: int, *, ascending: bool) -> list[bytes]:
        """The first records by the field `number`, and where that ties, by `text`.

        Weaviate sorts by one number from its index, but by two fields only by reading every match. So the number
        alone first finds how far the page reaches.
        """
        reach = self.fetch([number], filters=where, sort=Sort.by_property(number, ascending), limit=limit)
        if not reach:
            return []
        field, edge = Filter.by_property(number), reach[-1][number]
        where &= field.less_or_equal(edge) if ascending else field.greater_or_equal(edge)
        order = Sort.by_property(number, ascending).by_property(text, ascending)
        return list(map(record_of, self.fetch(filters=where, sort=order, limit=limit)))

    def past(self, number: str, text: str, place: tuple[int, str], *, ascending: bool) -> FilterReturn:
        """What follows `place` in the order of `first`. A range of text is slow, so a few ties are named instead."""
        field, tiebreak = Filter.by_property(number), Filter.by_property(text)
        further = field.greater_than(place[0]) if ascending else field.less_than(place[0])
        ties = self.fetch([] if text == "key" else [text], filters=field.equal(place[0]), limit=_BATCH)
        if len(ties) == _BATCH:
            later = tiebreak.greater_than(place[1]) if ascending else tiebreak.less_than(place[1])
            return further | (field.equal(place[0]) & later)
        keys = [each["key"] for each in ties if (each[text] > place[1] if ascending else each[text] < place[1])]
        return further | _by_key(keys) if keys else further

    def scan(self) -> Iterator[bytes]:
        after = None
        while page := self.fetch(after=after, limit=self._scan_batch):
            yield from map(record_of, page)
            after = generate_uuid5(page[-1]["key"])
