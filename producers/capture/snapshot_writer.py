"""Decides when to read a window's tree, and writes each reading that the allow-list still covers when it is done."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from deskwise.producers.capture.bursts import Bursts
from deskwise.producers.capture.desktop import NEVER, DesktopBackend, Page, Tree, TreeReading, WindowView
from deskwise.producers.capture.frame_writer import FrameWriter
from deskwise.producers.capture.node_filters import (
    secret_boxes,
    without_typing,
    without_undrawn_text,
    without_unlisted_addresses,
)
from deskwise.producers.capture.outbox import Outbox
from deskwise.producers.capture.policy import Subject, is_browser
from deskwise.producers.capture.regions import bounds, intersect, subtract
from deskwise.producers.capture.screen_grabber import ScreenGrabber
from deskwise.producers.capture.window_tracker import TrackedWindow, WindowTracker
from deskwise.schemas.activity import Box, Snapshot
from deskwise.schemas.snapshots import MAX_NODES, Node, SnapshotEncoder

# All in seconds.
_APART = 0.1
"""From the end of one reading to the next, so that a run of events is read once."""
_RETRY = 0.5
"""The same after a reading that failed or found no tree."""
_LAST_READING = 1.0
"""What a reading may take when capture stops or a task is closed by a label."""
_MOST_DRAWN = 16
"""Boxes of drawing that are told apart."""


@dataclass
class _Known:
    """What is known of one window's tree."""

    view: WindowView | None = None
    nodes: tuple[Node, ...] = ()
    settled: tuple[Node, ...] = ()
    """The last nodes that were read while no text was being typed."""
    since: float = 0
    drawn: list[Box] = field(default_factory=list)
    """Since the last reading that finished began."""
    unread: list[Box] = field(default_factory=list)
    """Since the last reading began."""
    written: bool = True
    withheld: bool = False
    """Whether it was written without the text that was being typed."""
    due: float = 0
    begun: Page | None = None
    """The page of the last reading that began."""
    inked: set[Node] = field(default_factory=set)
    listed: dict[str, bool] = field(default_factory=dict)
    """Whether each address in it is recorded."""


@dataclass
class _Job:
    view: WindowView
    steps: TreeReading
    since: float
    due: float


def _merged(region: list[Box], more: Sequence[Box]) -> list[Box]:
    region = [*region, *(box for box in more if box not in region)]
    return [bounds(region)] if len(region) > _MOST_DRAWN else region


class SnapshotWriter:
    """`step` never waits for an application, so input is taken between any two questions."""

    def __init__(
        self,
        screen: DesktopBackend,
        tree: Tree,
        tracker: WindowTracker,
        grabber: ScreenGrabber,
        frames: FrameWriter,
        bursts: Bursts,
        outbox: Outbox,
    ) -> None:
        self._screen, self._tree, self._tracker, self._grabber = screen, tree, tracker, grabber
        self._frames, self._bursts, self._outbox = frames, bursts, outbox
        self._encoder = SnapshotEncoder()
        self._known: dict[int, _Known] = {}
        self._job: _Job | None = None
        self._last: tuple[int, int] | None = None
        """The window of the last snapshot written, and how many full frames had been written by then."""
        self.pointed: int | None = None
        """The window that the pointer has come to since the last key, which a click would go to."""

    @property
    def subject(self) -> TrackedWindow | None:
        """The window that the next input is expected in."""
        tracker = self._tracker
        seen = tracker.seen.get(self.pointed or 0)
        if not seen or not seen.app or ((front := tracker.front) and front.surface.owner == seen.surface.id):
            seen = tracker.front
        seen = seen and tracker.window_of(seen)
        return seen if seen and seen.app and not tracker.layout.locked else None

    @property
    def reading(self) -> bool:
        return self._job is not None

    @property
    def vetting(self) -> bool:
        """Whether the picture has changes that the tree has yet to be read for, and so may show an unmasked secret."""
        self._collect_drawing()
        known = self._known.get(subject.surface.id) if (subject := self.subject) else None
        return subject is not None and (not known or not known.view or bool(known.nodes and known.drawn))

    def forget(self) -> None:
        """For a pause, and whatever else makes all that was read worthless."""
        self._known, self._job = {}, None
        self._tree.keep_snapshots(set())

    def follow(self) -> None:
        """Follows a refresh of the tracker."""
        recorded = {key for key, seen in self._tracker.seen.items() if seen.app}
        self._known = {key: known for key, known in self._known.items() if key in recorded}
        self._tree.keep_snapshots(recorded)

    def next_step(self, *, attended: bool) -> float:
        """When `step` is due."""
        self._collect_drawing()
        if self._job:
            return self._job.due
        if not attended or not (subject := self.subject):
            return NEVER
        known = self._known.setdefault(subject.surface.id, _Known())
        stale = known.unread or known.since < self._bursts.typed_at or known.view != self._grabber.view_of(subject)
        due = max(known.due, 0 if stale else self._tree.stale_at(subject.surface))
        if subject.page and known.begun != subject.page:
            return due  # It may be thrown away, but a new page is then known by the time that it is trusted.
        return max(due, self._grabber.unsure_until(subject), self._tracker.unsure_until)

    def step(self, now: float) -> bool:
        """Whether a reading has finished."""
        if not (job := self._job or self._begin(now)):
            return False
        try:
            job.due = next(job.steps) + time.monotonic()
        except StopIteration as end:
            self._job = None
            return self._finish(job, end.value)
        return False

    def catch_up(self) -> None:
        """Waits for a current reading, for a short time."""
        deadline = time.monotonic() + _LAST_READING
        for _ in range(2):
            self._tree.listen()
            if not self._job and (subject := self.subject) and subject.surface.id in self._known:
                self._known[subject.surface.id].due = 0
            if not self._job and self.next_step(attended=True) > time.monotonic():
                return
            while not self.step(time.monotonic()) and self._job and time.monotonic() < deadline:
                self._tree.listen(max(0, min(self._job.due, deadline) - time.monotonic()))

    def write(self, at: float, window: TrackedWindow | None, *, needed: bool = False) -> None:
        """Writes what is known of `window`, unless readers have it. Comes after the frame of the same moment."""
        self._collect_drawing()
        known = self._known.get(window.surface.id) if window and window.app else None
        if not window or not known or not known.view or not self._frames.started or self._frames.dark:
            return
        here = window.surface.id, self._frames.full_frames
        # Text can only be scrubbed once it is whole.
        withheld = self._bursts.unfinished or known.since < self._bursts.typed_at
        full = not self._last or self._last[1] != here[1]
        if self._last == here:
            news = not known.written or (known.withheld and not withheld)
        else:
            # Unless input or a full frame needs one now, a window that is come back to waits for its new reading.
            news = bool(known.nodes) and (needed or full or not known.written or not known.drawn)
        if not news or not _is_same_content(known.view, window):
            return
        drawn = _merged(known.drawn, self._grabber.owed(window.surface.id))
        current = not drawn and not self._screen.drawn() and self._tree.stale_at(window.surface) > at
        since = max(known.since, at) if current else known.since
        fields = {"window": window.surface.id, "since": self._outbox.stamp(since), "drawn": drawn}
        for piece in self._encoder.encode(
            without_typing(known.nodes, known.settled) if withheld else known.nodes, full=full
        ):
            self._outbox.put(Snapshot, max(at, since), **fields, **piece._asdict())
            self._frames.charge(len(piece.payload))
        known.settled = known.settled if withheld else known.nodes
        known.written, known.withheld, self._last = True, withheld, here

    def _collect_drawing(self) -> None:
        for key, boxes in self._grabber.take_drawing().items():
            if known := self._known.get(key):
                known.drawn, known.unread = _merged(known.drawn, boxes), _merged(known.unread, boxes)

    def _begin(self, now: float) -> _Job | None:
        if not (subject := self.subject):
            return None
        known = self._known.setdefault(subject.surface.id, _Known())
        view, known.unread, known.begun = self._grabber.view_of(subject), [], subject.page
        self._job = _Job(view, self._tree.read(view, known.drawn), now, now)
        return self._job

    def _finish(self, job: _Job, nodes: tuple[Node, ...] | None) -> bool:
        self._collect_drawing()
        if not (known := self._known.get(job.view.surface.id)):
            return False
        known.due = time.monotonic() + (_APART if nodes else _RETRY)
        if nodes is None or (nodes and not self._is_still_allowed(job.view)):
            known.unread = known.unread or [job.view.surface.box]
            return False
        nodes = self._filter(nodes, job.view, known)
        self._grabber.hide(job.view.surface.id, secret_boxes(nodes))
        unchanged = nodes == known.nodes and not known.drawn and known.since >= self._bursts.typed_at
        known.written = known.written and (unchanged or not (nodes or known.nodes))
        known.view, known.nodes, known.since, known.drawn = job.view, nodes, job.since, list(known.unread)
        if not self._bursts.unfinished and job.since >= self._bursts.typed_at:
            known.settled = nodes
        return True

    def _filter(self, nodes: Sequence[Node], view: WindowView, known: _Known) -> tuple[Node, ...]:
        def is_listed(address: str) -> bool:
            if address not in known.listed:
                subject = Subject(view.surface.names, [view.surface.title], address)
                known.listed[address] = bool(self._tracker.policy.judge(subject))
            return known.listed[address]

        if view.page:
            known.listed = known.listed if len(known.listed) < MAX_NODES else {}
            nodes = without_unlisted_addresses(nodes, is_listed)
        redrawn = subtract(known.drawn, view.popups)
        known.inked = {node for node in known.inked.intersection(nodes) if not intersect([node.box], redrawn)}
        return tuple(without_undrawn_text(nodes, self._grabber.picture, view.popups, known.inked))

    def _is_still_allowed(self, view: WindowView) -> bool:
        seen = self._tracker.seen.get(view.surface.id)
        if not seen or not seen.app or self._grabber.view_of(seen) != view or self._screen.rearranged():
            return False
        if max(self._grabber.unsure_until(seen), self._tracker.unsure_until) > time.monotonic():
            return False
        # A browser's tree lags behind its title, and may still hold the page that a title kept out.
        return not (seen.fickle and not seen.page and is_browser(view.surface.names)) or bool(
            self._tree.page(view.surface)
        )


def _is_same_content(view: WindowView, window: TrackedWindow) -> bool:
    """What was read of another page, or at another place, is no longer on the screen."""
    return view.page == window.page and view.surface.inner == window.surface.inner
