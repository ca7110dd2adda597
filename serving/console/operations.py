"""What the console shows and does beyond the knowledge itself. The host fills it in, for one machine or a team."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple


class Workstation(NamedTuple):
    name: str
    state: str
    last_seen: datetime | None


class Operations(NamedTuple):
    one_machine: bool
    lags: Callable[[], Mapping[str, int]]
    """How many records each stage has yet to do."""
    workstations: Callable[[], Sequence[Workstation]]
