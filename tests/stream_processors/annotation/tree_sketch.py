"""A hand that works on accessibility trees written out by hand. There are no frames, so all comes from the trees."""

from deskwise.schemas.activity import Accessible, Box, Key, Pause, Pointer, Snapshot, Start, Typing, Window
from deskwise.schemas.snapshots import SnapshotEncoder
from deskwise.screen.boxes import centre
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.annotation.settings import AnnotationSettings
from deskwise.stream_processors.segmentation.segmenter import cut
from deskwise.stream_processors.segmentation.settings import SegmentSettings
from tests.screen.nodes import WINDOW


class TreeSketch:
    """Each input takes the tree that shows after it, if that is another."""

    def __init__(self, nodes):
        self.activity, self._now, self._encoder, self._focus = [], 1_700_000_000.0, SnapshotEncoder(), None
        self._emit(Start)
        self._emit(Window, app="erp", id=1, title="ERP", box=Box(*WINDOW))
        self._first = self._nodes = nodes

    def _emit(self, kind, **fields):
        self._now += 0.3
        self.activity.append(kind(stream="desk", session="one", seq=len(self.activity), at=self._now, **fields))

    def _show(self, nodes):
        self._nodes = nodes or self._nodes
        for piece in self._encoder.encode(self._nodes):
            self._emit(Snapshot, window=1, since=self._now, **piece._asdict())
        return self

    def _input(self, kind, **fields):
        if self._first:
            self._emit(Key, chord="escape")  # With no full frame, a segment begins at its first input.
            self._show(self._first)
            self._first = None
        self._emit(kind, **fields)

    def click(self, name, then=None, nth=-1):
        self._focus = [one for one in self._nodes if one.name == name][nth]
        x, y = centre(self._focus.box)
        for action in ("down", "up"):
            self._input(Pointer, action=action, x=x, y=y, button="left")
        return self._show(then)

    def type(self, text, then=None):
        element = Accessible(role="entry", name=self._focus.name, box=self._focus.box, states=("editable",))
        self._input(Typing, burst=len(self.activity), text=text, element=element)
        return self._show(then)

    def key(self, chord, then=None):
        self._input(Key, chord=chord)
        return self._show(then)

    def annotate(self, **settings):
        self._emit(Pause, reason="stop")
        [(segment, activity)] = cut(self.activity, SegmentSettings(idle=60))
        first = next(event for event in activity if isinstance(event, Key))
        return Annotator(AnnotationSettings(**settings)).annotate(
            segment, [one for one in activity if one is not first]
        )


def parameters(annotation):
    return [(one.name, one.kind, one.example) for one in annotation.evidence.parameters]
