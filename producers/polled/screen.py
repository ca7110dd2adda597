"""A `Screen` for systems that announce neither their windows nor their drawing."""

import queue
import time
import zlib
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from deskwise.producers.capture.desktop import Input, Motion, Press, Rearranged, Stroke, Surface, Wheel, WindowLayout
from deskwise.producers.capture.regions import overlap
from deskwise.schemas.activity import MAX_SIDE, Box
from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes

_EAGER, _LAZY = 0.1, 2.0
"""Seconds between readings of the layout: within `_ATTENTION` of an input, and otherwise."""
_ATTENTION = 3.0
_MOST_WAITING = 10_000
"""Inputs that may wait for a stalled recorder. Later ones are dropped, so that a hook never waits."""
_BLOCK = 128


class SystemState(NamedTuple):
    """In the system's coordinates, which are negative on a monitor left of the main one or above it."""

    bounds: Box
    surfaces: list[Surface]
    """From bottom to top."""
    locked: bool


class System(Protocol):
    def snapshot(self) -> SystemState: ...

    def foreground(self) -> int | None:
        """The window that has the keyboard. Called from the input hook, so it must not wait on an application."""

    def grab(self, surface: Surface, box: Box) -> Pixels | None: ...

    def version(self, pid: int) -> str | None: ...


class Hooks(Protocol):
    @property
    def alive(self) -> bool: ...

    def forget_keys(self) -> None: ...

    def stop(self) -> None: ...


class PolledScreen:
    def __init__(self, system: System, hook: Callable[[Callable[[Input], None]], Hooks]) -> None:
        self._system = system
        self._inputs: queue.SimpleQueue[Input | None] = queue.SimpleQueue()
        self._snapshot, self._active = system.snapshot(), system.foreground()
        self._polled_at = self._input_at = time.monotonic()
        self._changed = True
        self._vacated: list[tuple[int, Box]] = []
        self._checksums: dict[int, dict[Box, int]] = {}
        self._hooks = hook(self._receive)

    def wait(self, seconds: float) -> list[Input]:
        if not self._hooks.alive:
            raise DeskwiseError("the system has stopped reporting input; run `deskwise doctor`, and start again")
        period = _EAGER if time.monotonic() - self._input_at < _ATTENTION else _LAZY
        try:
            received = [self._inputs.get(timeout=min(seconds, max(0, self._polled_at + period - time.monotonic())))]
        except queue.Empty:
            received = []
        received += [self._inputs.get() for _ in range(self._inputs.qsize())]
        events = [event for event in received if event]
        acted = any(not isinstance(event, Motion) for event in events)
        self._input_at = time.monotonic() if events else self._input_at
        if (acted or time.monotonic() >= self._polled_at + period) and self.rearranged():
            events.insert(0, Rearranged(events[0].at if events else time.monotonic()))
        left, top = self._snapshot.bounds[:2]
        return [e._replace(x=e.x - left, y=e.y - top) if isinstance(e, Press | Wheel | Motion) else e for e in events]

    def catch_up(self) -> list[Input]:
        return self.wait(0)

    def wake(self) -> None:
        self._inputs.put(None)

    def layout(self) -> WindowLayout:
        self.rearranged()
        self._changed = False
        (left, top, width, height), surfaces, locked = self._snapshot
        moved = [
            s._replace(box=boxes.moved(s.box, -left, -top), inner=boxes.moved(s.inner, -left, -top)) for s in surfaces
        ]
        return WindowLayout(min(width, MAX_SIDE), min(height, MAX_SIDE), moved, self._active, locked)

    def rearranged(self) -> bool:
        before, active = self._snapshot, self._active
        self._snapshot, self._active = self._system.snapshot(), self._system.foreground()
        self._polled_at = time.monotonic()
        if (before, active) != (self._snapshot, self._active):
            self._changed = True
            if before.locked:
                self._hooks.forget_keys()
            places = {(surface.id, surface.box) for surface in self._snapshot.surfaces}
            gone = [surface for surface in before.surfaces if (surface.id, surface.box) not in places]
            self._vacated += [(s.id, boxes.moved(s.box, -before.bounds.left, -before.bounds.top)) for s in gone]
        return self._changed

    def vacated(self) -> list[tuple[int, Box]]:
        places, self._vacated = self._vacated, []
        return places

    def watch(self, ids: set[int]) -> None:
        self._checksums = {key: self._checksums.get(key, {}) for key in ids}

    def drawn(self) -> set[int]:
        return set(self._checksums)

    def damage(self, surface: Surface) -> list[Box]:
        box = overlap(surface.box, Box(0, 0, *self._snapshot.bounds[2:]))
        if not box or (pixels := self.grab(surface, box)) is None:
            return []
        before, now = self._checksums[surface.id], {}
        for y in range(0, box.height, _BLOCK):
            for x in range(0, box.width, _BLOCK):
                block = np.ascontiguousarray(pixels[y : y + _BLOCK, x : x + _BLOCK])
                now[Box(box.left + x, box.top + y, block.shape[1], block.shape[0])] = zlib.crc32(block.data)
        self._checksums[surface.id] = now
        return [place for place, checksum in now.items() if before.get(place) != checksum]

    def grab(self, surface: Surface, box: Box) -> Pixels | None:
        return self._system.grab(surface, boxes.moved(box, *self._snapshot.bounds[:2]))

    def version(self, surface: Surface) -> str | None:
        return self._system.version(surface.pid)

    def close(self) -> None:
        self._hooks.stop()

    def _receive(self, event: Input) -> None:
        if self._inputs.qsize() < _MOST_WAITING:
            self._inputs.put(event._replace(window=self._system.foreground()) if isinstance(event, Stroke) else event)
