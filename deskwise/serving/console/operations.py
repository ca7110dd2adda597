"""What the console needs to know of its host, and what it shows of the pipeline."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from deskwise.serving.access.service import Service
from deskwise.serving.access.workstations import Workstation
from deskwise.transport.retries import OpenDeadLetter, standing_letters

_LETTERS = 10


class Operations(NamedTuple):
    one_machine: bool
    lags: Callable[[], Mapping[str, int]]
    """How many records each stage has yet to do."""


class Pipeline(NamedTuple):
    workstations: list[Workstation]
    lags: Mapping[str, int]
    letters: list[OpenDeadLetter]
    """The newest dead letters."""
    letter_count: int


def look_at_pipeline(service: Service, operations: Operations) -> Pipeline:
    assert service.administration
    workstations = [] if operations.one_machine else service.administration.workstations()
    letters = standing_letters(service.log())
    return Pipeline(workstations, operations.lags(), letters[: -_LETTERS - 1 : -1], len(letters))
