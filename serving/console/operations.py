"""What the console needs to know of its host."""

from collections.abc import Callable, Mapping
from typing import NamedTuple


class Operations(NamedTuple):
    one_machine: bool
    lags: Callable[[], Mapping[str, int]]
    """How many records each stage has yet to do."""
