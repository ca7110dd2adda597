"""A segment's snapshots of the accessibility tree."""

from bisect import bisect_right
from typing import NamedTuple

from deskwise.schemas.activity import Snapshot
from deskwise.schemas.errors import FormatError
from deskwise.schemas.snapshots import Node, SnapshotDecoder


class TreeState(NamedTuple):
    since: float
    at: float
    """It was read between these two times."""
    nodes: tuple[Node, ...]


class SnapshotSequence:
    """Snapshots share the nodes that didn't change, so each costs a few bytes a node."""

    def __init__(self) -> None:
        self._decoder = SnapshotDecoder()
        self._states: dict[int, list[TreeState]] = {}

    def __bool__(self) -> bool:
        return bool(self._states)

    def add(self, snapshot: Snapshot) -> None:
        try:
            self._decoder.apply(snapshot)
            nodes = self._decoder.nodes
        except FormatError:
            self._decoder, nodes = SnapshotDecoder(), ()  # Pixels stand in until the next full one.
        if not snapshot.more:
            self._states.setdefault(snapshot.window, []).append(TreeState(snapshot.since, snapshot.at, nodes))

    def latest(self, window: int, time: float) -> TreeState | None:
        """The last of a window that was complete by then."""
        states = self._states.get(window, [])
        count = bisect_right(states, time, key=lambda state: state.at)
        return states[count - 1] if count else None

    def between(self, window: int, start: float, end: float) -> list[TreeState]:
        states = self._states.get(window, [])
        first, last = (bisect_right(states, time, key=lambda state: state.at) for time in (start, end))
        return states[first:last]
