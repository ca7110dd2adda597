"""Tunes Python's garbage collector for work in batches."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_YOUNG_OBJECTS = 100_000
"""More than the batches in hand hold, so that a collection follows only real growth."""


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """A batch makes thousands of objects that die together. The collector would go through them again and again."""
    thresholds = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()
