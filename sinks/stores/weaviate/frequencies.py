"""Remembers how many entries have each common term, since Weaviate's time to count grows with the count."""

import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

_COMMON = 1000
"""Entries. A few more or fewer no longer change a term's weight, and rarer terms are counted each time."""
_DRIFT = 0.01
"""The share by which the store may grow or shrink before a count is taken again."""
_SECONDS = 600
_COUNTS_AT_ONCE = 8
"""Weaviate counts one term a request, so a query's terms share the wait."""


class _Count(NamedTuple):
    matches: int
    entries: int
    at: float

    def holds(self, entries: int) -> bool:
        return abs(entries - self.entries) <= _DRIFT * entries and time.monotonic() - self.at < _SECONDS


class Frequencies:
    """Safe to share between threads. At worst two of them count one term."""

    def __init__(self) -> None:
        self._common: dict[str, _Count] = {}

    def of(self, terms: Collection[str], entries: int, count: Callable[[str], int]) -> dict[str, int]:
        def frequency(term: str) -> int:
            if (known := self._common.get(term)) and known.holds(entries):
                return min(known.matches, entries)
            if (matches := count(term)) >= _COMMON:
                self._common[term] = _Count(matches, entries, time.monotonic())
            else:
                self._common.pop(term, None)
            return matches

        with ThreadPoolExecutor(_COUNTS_AT_ONCE) as pool:
            return dict(zip(terms, pool.map(frequency, terms), strict=True))
