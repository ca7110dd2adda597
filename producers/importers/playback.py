"""Plays an input log against its video, and writes down what Deskwise's own recorder would have."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

import cv2
import numpy as np

from deskwise.privacy.text import scrub
from deskwise.producers.importers.input_log import (
    Input,
    InputLog,
    LoggedButton,
    LoggedFocus,
    LoggedGap,
    LoggedMove,
    LoggedStroke,
    LoggedWheel,
)
from deskwise.producers.importers.keyboard import TYPING, Keyboard
from deskwise.producers.importers.steadying import Steadier
from deskwise.producers.importers.video import Video
from deskwise.schemas.activity import (
    Activity,
    Box,
    Frame,
    Key,
    Label,
    Pause,
    Pointer,
    Resume,
    Start,
    Typing,
    Window,
)
from deskwise.schemas.errors import InputError
from deskwise.schemas.frames import FrameEncoder, Pixels
from deskwise.screen.boxes import Point

_LOOK_SECONDS = 0.25
_ANSWER_SECONDS = 0.5
"""A picture is taken this long after input, even if the screen is still moving."""
_WATCH_SECONDS = 5
"""After this long without input, the screen is next looked at just before the next input."""
_LEAD_SECONDS = 0.04
"""The picture before an input is taken at least this early, since the two clocks agree only to a frame."""
_MOVING = 0.004
"""While this share of the screen changes between two looks, it is amid an animation that isn't worth keeping."""
_REST_SECONDS = 0.3
_TRAIL_SECONDS = 0.8
"""How far the pointer in the video may lag behind the log."""
_WIDEST = 1920
"""A shrunken video is enlarged towards the screen's size, which the annotator's measures assume, but no further."""
_FULL_SECONDS = 120
_LONGEST_NAME = 2000


class Limits(NamedTuple):
    """The segmenter's, which the playback keeps a named task within."""

    idle: float
    seconds: float
    frame_bytes: float


def play(
    log: InputLog, session: str, limits: Limits, progress: Callable[[float], None] = lambda share: None
) -> Iterator[Activity]:
    """Streams, with a few pictures in memory. `session` also names the stream."""
    with closing(Video(log.video)) as video:
        work = [each.at for each in log.inputs if isinstance(each, LoggedButton | LoggedWheel | LoggedStroke)]
        if not work or work[-1] < 0:
            raise InputError(f"{log.video.parent} has no click or key during its video; record the task again")
        if work[-1] > video.seconds + _WATCH_SECONDS:
            raise InputError(
                f"{log.video} ends {work[-1] - video.seconds:.0f} s before its input log; use the whole video"
            )
        yield from _Playback(log, video, session, limits, work[-1]).run(progress)


class _Playback:
    def __init__(self, log: InputLog, video: Video, session: str, limits: Limits, end: float) -> None:
        self._log, self._video, self._session, self._limits, self._end = log, video, session, limits, max(end, 1)
        width, height = log.screen or (video.width, video.height)
        self._scale = min(1, max(video.width, _WIDEST) / width)
        self._size = (max(1, round(width * self._scale)), max(1, round(height * self._scale)))
        self._encoder, self._steadier, self._keyboard = FrameEncoder(), Steadier(), Keyboard(log.platform)
        self._out: list[Activity] = []
        self._seq = 0
        self._now = 0.0
        self._looked_at = self._full_at = self._worked_at = self._stirred_at = -math.inf
        self._glimpse: Pixels | None = None
        self._trail: deque[tuple[float, Point]] = deque()
        self._rest: LoggedMove | None = None
        self._clicked: Point | None = None
        self._pressed = False
        self._switched = False
        self._burst, self._typing = 0, False
        self._part, self._part_at, self._spent = 1, 0.0, 0

    def run(self, progress: Callable[[float], None]) -> Iterator[Activity]:
        self._put(Start, 0, platform=self._log.platform.lower(), idle=self._limits.idle)
        self._name_task()
        presses = [each.at for each in self._log.inputs if isinstance(each, LoggedButton | LoggedStroke) and each.down]
        for each in self._log.inputs:
            coming = bisect_left(presses, each.at)
            self._watch(min([each.at, *map(self._lead, presses[coming : coming + 1])]))
            if self._video.ended and each.at > self._video.reached + _WATCH_SECONDS:
                break  # The file was cut short, and its last picture would name the wrong controls.
            self._take(each)
            yield from self._out
            self._out = []
            progress(min(1, each.at / self._end))
        self._watch(self._now + 2)
        self._put(Pause, self._now, reason="stop")
        yield from self._out
        if self._video.ended and self._end > self._video.reached + _WATCH_SECONDS:
            raise InputError(f"{self._log.video} is cut short, so its task lacks the last steps; copy it again")

    def _put(self, kind: Callable[..., Activity], at: float, **fields: Any) -> None:
        self._now = max(self._now, at)
        place = {"stream": f"import-{self._session}", "session": self._session, "seq": self._seq}
        self._out.append(kind(**place, at=self._log.started_at + self._now, **fields))
        self._seq += 1

    def _name_task(self) -> None:
        if task := " ".join((self._log.task or "").split())[:_LONGEST_NAME]:
            self._put(Label, self._now, text=scrub(task) + (f" (part {self._part})" if self._part > 1 else ""))

    def _point(self, x: float, y: float) -> Point:
        return round(x * self._scale), round(y * self._scale)

    def _box(self, box: Box | None) -> Box | None:
        return box and Box(*(round(value * self._scale) for value in box))

    def _shows(self, point: Point) -> bool:
        return Box(0, 0, *self._size).contains(*point)

    def _take(self, each: Input) -> None:
        match each:
            case LoggedMove():
                self._rest, self._stirred_at = each, each.at
                point = self._point(each.x, each.y)
                if self._clicked is None or math.dist(point, self._clicked) > 24:
                    self._trail.append((each.at, point))
            case LoggedFocus():
                self._switched, self._typing = True, False
                fields = {"app": each.app, "id": each.id, "title": scrub(each.title[:500]), "dialog": each.dialog}
                self._put(Window, each.at, box=self._box(each.box), **fields)
            case LoggedGap():
                self._gap(each.at)
            case LoggedButton():
                self._button(each)
            case LoggedWheel():
                x, y = self._point(each.x, each.y)
                dx, dy = (int(math.copysign(math.ceil(abs(turn)), turn)) for turn in (each.dx, each.dy))
                if self._shows((x, y)) and (dx or dy):
                    held = self._keyboard.modifiers(each.at)
                    self._before(each.at, look=each.at - self._worked_at > _ANSWER_SECONDS)
                    self._put(Pointer, each.at, action="scroll", x=x, y=y, dx=dx, dy=dy, modifiers=held)
            case LoggedStroke():
                self._stroke(each)

    def _gap(self, at: float) -> None:
        self._put(Pause, at, reason="user")
        self._put(Resume, at)

    def _button(self, button: LoggedButton) -> None:
        x, y = point = self._point(button.x, button.y)
        fields = {"x": x, "y": y, "button": button.button, "modifiers": self._keyboard.modifiers(button.at)}
        if not button.down:
            if self._pressed:
                self._put(Pointer, button.at, action="up", **fields)
                self._worked_at = self._stirred_at = button.at
        elif self._shows(point):
            self._before(button.at)
            element = button.element and button.element.model_copy(
                update={"box": self._box(button.element.box), "name": scrub(button.element.name[:500])}
            )
            self._put(Pointer, button.at, action="down", element=element, **fields)
        else:  # On another monitor, or on a screen that has outgrown the video. Nothing could name it.
            self._gap(button.at)
            self._stirred_at = button.at
        self._pressed, self._clicked = button.down and self._shows(point), point
        self._trail.clear()

    def _stroke(self, stroke: LoggedStroke) -> None:
        chord = self._keyboard.take(stroke)
        if chord == TYPING or (chord == "backspace" and self._typing):
            going_on = self._typing and stroke.at - self._worked_at < self._limits.idle
            self._before(stroke.at, look=not going_on)
            self._burst += not going_on
            self._typing = True
            self._put(Typing, stroke.at, burst=self._burst)
            self._trail.clear()
        elif chord:
            self._before(stroke.at)
            self._put(Key, stroke.at, chord=chord)

    def _before(self, at: float, *, look: bool = True) -> None:
        """Takes the picture that an input is named from: a full one wherever a task may start."""
        starts = self._worked_at == -math.inf
        if not self._log.task:
            starts |= self._switched or at - self._worked_at >= self._limits.idle or at - self._full_at > _FULL_SECONDS
        elif at - self._part_at > 0.9 * self._limits.seconds or self._spent > 0.9 * self._limits.frame_bytes:
            starts = True
            self._part += self._worked_at > -math.inf
            self._name_task()
        if starts and (self._log.task or self._switched or at - self._worked_at >= self._limits.idle):
            self._part_at, self._spent = at, 0
        if look or starts:
            self._look(self._lead(at), needed=True, full=starts)
        self._worked_at = self._stirred_at = at
        self._switched = self._typing = False
        self._rest = None

    def _lead(self, at: float) -> float:
        """When to take the picture before an input: not so early that the last input is still unanswered."""
        return min(at - _LEAD_SECONDS, max(at - self._log.lead, self._worked_at + _ANSWER_SECONDS))

    def _watch(self, until: float) -> None:
        """Follows the screen for as long as it may be answering input."""
        if self._worked_at == -math.inf:
            # One picture before the first input shows what the pointer will cover.
            return self._look(until, needed=True, keep=False) if self._looked_at == -math.inf else None
        while True:
            at = self._looked_at + _LOOK_SECONDS
            answer = self._worked_at + _ANSWER_SECONDS
            needed = self._looked_at < answer <= at + _LOOK_SECONDS / 2
            at = answer if needed else max(at, self._stirred_at)
            if at >= until or at > self._stirred_at + _WATCH_SECONDS:
                return None
            if (rest := self._rest) and at - rest.at >= _REST_SECONDS:
                x, y = self._point(rest.x, rest.y)
                self._put(Pointer, rest.at, action="hover", x=x, y=y)
                self._rest = None
            self._look(at, needed=needed)

    def _look(self, at: float, *, needed: bool, full: bool = False, keep: bool = True) -> None:
        self._looked_at = at = max(at, self._looked_at)
        picture = self._video.at(at)
        glimpse, earlier = np.ascontiguousarray(picture[::4, ::4, 1]), self._glimpse
        self._glimpse = glimpse
        if not needed and earlier is not None and (cv2.absdiff(glimpse, earlier) > 24).mean() > _MOVING:
            return
        if picture.shape[1::-1] != self._size:
            method = cv2.INTER_AREA if picture.shape[1] > self._size[0] else cv2.INTER_CUBIC
            picture = np.asarray(cv2.resize(picture, self._size, interpolation=method), np.uint8)
        while len(self._trail) > 1 and self._trail[1][0] < at - _TRAIL_SECONDS:
            self._trail.popleft()
        steady = self._steadier.take(picture, {point for _, point in self._trail}, self._dropped_bits(at))
        if not keep:
            return
        for piece in self._encoder.encode(steady, full=full):
            self._put(Frame, at, width=self._size[0], height=self._size[1], **piece._asdict())
            self._spent += len(piece.payload)
        self._full_at = at if full else self._full_at

    def _dropped_bits(self, at: float) -> int:
        """Colours get coarser while frames use up the task's allowance faster than its time passes."""
        length = min(max(self._end - self._part_at, 1), self._limits.seconds)
        allowed = self._limits.frame_bytes * (0.1 + 0.6 * (at - self._part_at) / length)
        return 2 if self._spent < allowed else 4
