"""Folders that AgentNetTool wrote, or DuckTrack, which it grew from: `events.jsonl`, `metadata.json` and a video."""

import logging
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from deskwise.producers.importers.applications import UNKNOWN_APP, is_host, is_shell
from deskwise.producers.importers.files import Fault, json_lines, lower_keys, read_json
from deskwise.producers.importers.input_log import (
    Input,
    InputLog,
    LoggedButton,
    LoggedFocus,
    LoggedGap,
    LoggedMove,
    LoggedStroke,
    LoggedWheel,
    add_move,
)
from deskwise.producers.importers.keyboard import Keyboard
from deskwise.producers.importers.video import find_video
from deskwise.schemas.activity import MAX_SIDE, Accessible, Box
from deskwise.schemas.errors import InputError
from deskwise.schemas.names import app_name
from deskwise.schemas.wire import explain

_log = logging.getLogger(__name__)

_OWN_WINDOWS = ("agentnet-annotator", "agentnet", "agentnettool", "ducktrack")
_OWN_HOTKEYS = ("ctrl+alt+t", "ctrl+alt+r", "alt+super+t", "alt+super+r")
_POLL_SECONDS = 0.5
"""The tool notices a new front window up to this late."""
_ROLES = {
    "button": "push button", "splitbutton": "split button", "checkbox": "check box", "radiobutton": "radio button",
    "combobox": "combo box", "popupbutton": "combo box", "edit": "entry", "textfield": "entry", "hyperlink": "link",
    "link": "link", "listitem": "list item", "treeitem": "tree item", "menuitem": "menu item", "menubaritem": "menu",
    "tabitem": "page tab", "slider": "slider", "text": "label", "statictext": "label", "headeritem": "column header",
}  # fmt: skip

_Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]


class _Fields(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _ignore_key_case(cls, fields: Any) -> Any:
        return lower_keys(fields, "a JSON object")


class _Metadata(_Fields):
    system: str = ""
    screen_width: int = Field(gt=0, le=MAX_SIDE)
    screen_height: int = Field(gt=0, le=MAX_SIDE)
    start_time: str = ""
    video_start_timestamp: float | None = None
    obs_record_state_timings: dict[str, list[float]] = {}


class _TaskFile(_Fields):
    task_name: str | None = None
    description: str | None = None


class _Event(_Fields):
    time_stamp: float
    action: Literal["move", "click", "scroll", "press", "release", "pause", "resume"]
    x: _Coordinate | None = None
    y: _Coordinate | None = None
    dx: _Coordinate = 0
    dy: _Coordinate = 0
    button: str = "left"
    pressed: bool | None = None
    name: str | None = None

    @model_validator(mode="after")
    def _check_whole(self) -> "_Event":
        if self.action in ("move", "click", "scroll") and None in (self.x, self.y):
            raise ValueError(f"a {self.action} needs x and y")
        if self.action == "click" and self.pressed is None:
            raise ValueError("a click needs pressed")
        return self


class _TopWindow(_Fields):
    time_stamp: float
    top_window_name: str | None = Field(max_length=200)


class _Rectangle(_Fields):
    left: int
    top: int
    right: int
    bottom: int


class _Control(_Fields):
    name: str | None = None
    controltype: str | None = None
    boundingrectangle: _Rectangle | None = None


class _Element(_Fields):
    time_stamp: float
    a11y_tree: _Control | None = None


F = TypeVar("F", bound=_Fields)


def read_agentnet(folder: Path, app: str | None) -> InputLog:
    """`app` stands in where the recording names no application, or only a host process."""
    video = find_video(folder)
    metadata = _parse(_Metadata, folder / "metadata.json", read_json(folder / "metadata.json"))
    # The tool notes its own time on asking OBS to start. OBS's word that it has started comes later, and is true.
    started = metadata.obs_record_state_timings.get("OBS_WEBSOCKET_OUTPUT_STARTED")
    start = started[0] if started else metadata.video_start_timestamp
    if start is None:
        raise InputError(f"{folder / 'metadata.json'} doesn't say when the video began; record the task again")
    clock = _Clock(start)
    screen = Box(0, 0, metadata.screen_width, metadata.screen_height)
    inputs = _inputs(folder / "events.jsonl", clock)
    titles = _add_elements(inputs, folder / "element.jsonl", clock, screen)
    fronts = [
        LoggedFocus(clock.video_time(line.time_stamp), app_name(line.top_window_name))
        for line in _optional(_TopWindow, folder / "top_window.jsonl")
        if line.top_window_name
    ]
    inputs = _without_the_tool(inputs, fronts, metadata.system)
    task = _task(folder / "task_name.json")
    fronts = _name_fronts([front for front in fronts if front.app not in _OWN_WINDOWS], titles, app)
    fronts = _without_the_way_in(fronts, inputs) if task else fronts
    return InputLog(
        video=video,
        screen=(screen.width, screen.height),
        started_at=_started_at(metadata, video),
        platform=metadata.system,
        task=task,
        inputs=sorted([*fronts, *inputs], key=lambda each: each.at),
    )


def _parse(shape: type[F], place: object, fields: object) -> F:
    if isinstance(fields, Fault):
        raise InputError(fields.message)
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{place}: {explain(error)}; correct it") from None


def _optional(shape: type[F], path: Path) -> Iterator[F]:
    """These files only help. Their lines differ by system and release, and the pixels do without them."""
    damaged: Fault | None = None
    for _, fields in json_lines(path) if path.exists() else ():
        if isinstance(fields, Fault):
            damaged = damaged or fields
            continue
        with suppress(ValidationError):
            yield shape.model_validate(fields)
    if damaged:
        _log.warning("warning: %s, or applications and controls may be named less well", damaged.message)


def _task(path: Path) -> str | None:
    task = _parse(_TaskFile, path, read_json(path)) if path.exists() else _TaskFile()
    return (task.task_name or "").strip() or (task.description or "").strip() or None


def _started_at(metadata: _Metadata, video: Path) -> float:
    """The tools write local time with no zone. It is taken as UTC, so that every machine reads it alike."""
    try:
        return max(0, datetime.fromisoformat(metadata.start_time).replace(tzinfo=UTC).timestamp())
    except ValueError:
        if metadata.start_time:
            _log.warning("warning: %s: start_time is not like 2026-01-31 09:00; taking the video's date", video.parent)
        return video.stat().st_mtime


class _Clock:
    """The log's clock runs on while the video is paused."""

    def __init__(self, start: float) -> None:
        self._start = start
        self._resumed: list[float] = []
        self._lost: list[float] = [0]

    def skip(self, paused: float, resumed: float) -> None:
        self._resumed.append(resumed)
        self._lost.append(self._lost[-1] + resumed - paused)

    def video_time(self, stamp: float) -> float:
        return stamp - self._start - self._lost[bisect_right(self._resumed, stamp)]


def _inputs(path: Path, clock: _Clock) -> list[Input]:
    inputs: list[Input] = []
    paused: float | None = None
    for place, fields in json_lines(path):
        event = _parse(_Event, place, fields)
        at, x, y = clock.video_time(event.time_stamp), event.x or 0, event.y or 0
        match event.action, event.button:
            case "move", _:
                add_move(inputs, LoggedMove(at, x, y))
            case "click", ("left" | "middle" | "right") as button:
                inputs.append(LoggedButton(at, x, y, button, bool(event.pressed)))
            case "scroll", _:
                inputs.append(LoggedWheel(at, x, y, event.dx, event.dy))
            case "press" | "release", _:
                inputs.append(LoggedStroke(at, event.name or "", event.action == "press"))
            case "pause", _:
                paused = event.time_stamp
                inputs.append(LoggedGap(at))
            case "resume", _ if paused is not None:
                clock.skip(paused, event.time_stamp)
                paused = None
    return sorted(inputs, key=lambda each: each.at)


def _add_elements(inputs: list[Input], path: Path, clock: _Clock, screen: Box) -> list[LoggedFocus]:
    """Gives each press the control that the tool found there. Returns the windows that it found in their place."""
    presses = [(each, place) for place, each in enumerate(inputs) if isinstance(each, LoggedButton) and each.down]
    windows, in_step = [], True
    for line in _optional(_Element, path):
        at, control = clock.video_time(line.time_stamp), line.a11y_tree
        later = bisect_left(presses, at, key=lambda press: press[0].at)
        near = min(presses[max(0, later - 1) : later + 1], key=lambda press: abs(press[0].at - at), default=None)
        if not (near and control and (edges := control.boundingrectangle)) or abs(near[0].at - at) > _POLL_SECONDS:
            continue
        box = Box(edges.left, edges.top, edges.right - edges.left, edges.bottom - edges.top)
        kind = (control.controltype or "").lower().removesuffix("control")
        name = control.name or ""
        # Once the scaling or the resolution has changed, the tool asks about other points than were clicked. That
        # shows in a desktop of another size, or in a control that lies far off the screen.
        astray = kind in _ROLES and min(box.left, box.top) < -32 and screen.contains(int(near[0].x), int(near[0].y))
        in_step &= not astray and not (kind == "pane" and name.startswith("Desktop") and box != screen)
        if kind == "window":
            windows.append(LoggedFocus(at, "", name, box if in_step else None))
        elif in_step and kind in _ROLES and box.contains(int(near[0].x), int(near[0].y)):
            inputs[near[1]] = near[0]._replace(element=Accessible(role=_ROLES[kind], name=name, box=box))
    return windows


def _without_the_tool(inputs: list[Input], fronts: list[LoggedFocus], platform: str) -> list[Input]:
    """Starting and stopping the recording is no part of the task."""
    keyboard, kept = Keyboard(platform), []
    for each in inputs:
        # A click that brings a window to the front is that window's.
        number = bisect_right(fronts, each.at + _POLL_SECONDS, key=lambda front: front.at)
        own = number > 0 and fronts[number - 1].app in _OWN_WINDOWS
        if isinstance(each, LoggedStroke):
            if keyboard.take(each) in _OWN_HOTKEYS and min(each.at, inputs[-1].at - each.at) < 3:
                continue
            own &= each.down
        if not own or isinstance(each, LoggedMove | LoggedGap):
            kept.append(each)
    return kept


def _name_fronts(fronts: list[LoggedFocus], windows: list[LoggedFocus], app: str | None) -> list[LoggedFocus]:
    named: list[LoggedFocus] = []
    for front, following in zip(fronts, [*(front.at for front in fronts[1:]), float("inf")], strict=False):
        first = bisect_left(windows, front.at, key=lambda window: window.at)
        seen = windows[first] if first < len(windows) and windows[first].at < following else front
        name = (app or seen.title[:200] or front.app) if is_host(front.app) else front.app
        if not named or named[-1].app != app_name(name):
            named.append(LoggedFocus(front.at if named else 0, app_name(name), seen.title, seen.box))
    return named or [LoggedFocus(0, app or UNKNOWN_APP)]


def _without_the_way_in(fronts: list[LoggedFocus], inputs: list[Input]) -> list[LoggedFocus]:
    """A task that starts at the taskbar belongs to the application that it leads to, where most of it is done."""
    work = [each.at for each in inputs if isinstance(each, LoggedButton | LoggedStroke) and each.down]
    shares = Counter(max(0, bisect_right(fronts, at, key=lambda front: front.at) - 1) for at in work)
    arrival = next((place for place, front in enumerate(fronts) if not is_shell(front.app)), 0)
    if 2 * sum(shares[place] for place in range(arrival)) >= len(work):
        return fronts
    return [front._replace(app=fronts[arrival].app) for front in fronts[:arrival]] + fronts[arrival:]
