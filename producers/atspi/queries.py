"""Runs series of questions side by side, and without waiting for answers, so that input can be taken in between."""

import time
from collections.abc import Generator
from typing import Any, TypeVar

from deskwise.producers.atspi.bus import Bus, BusyError
from deskwise.producers.atspi.messages import BusCall

T = TypeVar("T")
Query = Generator[list[BusCall], list[Any], T]
"""Yields questions, and is sent their answers: as `Bus.ask` gives them."""

_BATCH = 100
"""Questions that are out at once. The application answers them before its user's input, in about 5 ms."""
_ROUND_TRIP, _ANSWER = 0.001, 0.00005
"""Seconds that a batch usually takes, and that each question adds."""
_PATIENCE = 5.0
"""Seconds for a batch, after which the application counts as hung."""


def together(queries: list[Query[None]]) -> Query[None]:
    """Runs queries side by side, in their order, and also those that they append to the list meanwhile."""
    running: list[tuple[Query[None], Any]] = []
    while running or queries:
        asking = []
        while running or queries:
            if not running:
                running = [(query, None) for query in queries]
                queries.clear()
            for query, answer in running:
                try:
                    asking.append((query, query.send(answer)))
                except StopIteration:
                    continue
            running = []
        answers = yield [call for _, calls in asking for call in calls]
        at = 0
        for query, calls in asking:
            running.append((query, answers[at : (at := at + len(calls))]))


def answer(bus: Bus, query: Query[T]) -> T:
    """Runs a query to its end, and waits as `Bus.ask` does."""
    try:
        calls = next(query)
        while True:
            calls = query.send(bus.ask(calls))
    except StopIteration as end:
        result: T = end.value
        return result


def run(bus: Bus, query: Query[T]) -> Generator[float, None, T]:
    """Yields the seconds after which to look for answers again. Raises `BusyError` if the application hangs."""
    answers: Any = None
    while True:
        try:
            calls = query.send(answers)
        except StopIteration as end:
            result: T = end.value
            return result
        answers = []
        for start in range(0, len(calls), _BATCH):
            serials, sent = bus.send(calls[start : start + _BATCH]), time.monotonic()
            yield _ROUND_TRIP + _ANSWER * len(serials)
            while (batch := bus.collect(serials)) is None:
                if (waited := time.monotonic() - sent) > _PATIENCE:
                    raise BusyError
                yield _ROUND_TRIP + waited / 4
            answers += batch
