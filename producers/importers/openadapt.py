"""Folders that openadapt-capture wrote: `recording.db` and a video."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import orjson
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from deskwise.producers.importers.applications import UNKNOWN_APP
from deskwise.producers.importers.input_log import (
    Input,
    InputLog,
    LoggedButton,
    LoggedFocus,
    LoggedMove,
    LoggedStroke,
    LoggedWheel,
    add_move,
)
from deskwise.producers.importers.video import find_video
from deskwise.schemas.activity import MAX_SIDE, Box
from deskwise.schemas.errors import InputError
from deskwise.schemas.names import app_name
from deskwise.schemas.wire import explain

_MOST_ROWS = 5_000_000
_STOP_WORD = "oa.stop"
_GRAB_SECONDS = 0.2
"""The tool stamps a screenshot before it takes it, which on a busy machine is this much later."""
_SHOT_SECONDS = 0.06
"""Input is put this long after the screenshot that the tool took for it, so that the video already shows that one."""

# On X11 the tool may know a key only by its code. Letters are those of a US keyboard; they matter only in shortcuts.
_X11_KEYS = {
    **{10 + place: key for place, key in enumerate("1234567890-=")},
    **{24 + place: key for place, key in enumerate("qwertyuiop[]")},
    **{38 + place: key for place, key in enumerate("asdfghjkl;'`")},
    **{51 + place: key for place, key in enumerate("\\zxcvbnm,./")},
    **{67 + place: f"f{place + 1}" for place in range(10)},
    9: "esc", 22: "backspace", 23: "tab", 36: "enter", 37: "ctrl", 50: "shift", 62: "shift", 64: "alt", 65: " ",
    66: "caps_lock", 77: "num_lock", 95: "f11", 96: "f12", 104: "enter", 105: "ctrl", 108: "alt_gr", 110: "home",
    111: "up", 112: "page_up", 113: "left", 114: "right", 115: "end", 116: "down", 117: "page_down", 118: "insert",
    119: "delete", 133: "cmd", 134: "cmd", 135: "menu",
}  # fmt: skip

_Json = Annotated[dict[str, Any], BeforeValidator(lambda text: orjson.loads(text) or {})]
_Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]


class _Row(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    timestamp: float = Field(ge=0, lt=1e11)


class _Recording(_Row):
    video_start_time: float | None = Field(None, ge=0, lt=1e11)
    monitor_width: int | None = Field(None, gt=0, le=MAX_SIDE)
    monitor_height: int | None = Field(None, gt=0, le=MAX_SIDE)
    platform: str = ""
    task_description: str = ""
    config: _Json = {}


class _Action(_Row):
    name: str = ""
    screenshot_timestamp: float = 0
    mouse_x: _Coordinate = 0
    mouse_y: _Coordinate = 0
    mouse_dx: _Coordinate = 0
    mouse_dy: _Coordinate = 0
    mouse_button_name: str = ""
    mouse_pressed: bool = False
    key_name: str = ""
    key_char: str = ""
    canonical_key_char: str = ""
    structural_observation: _Json = {}
    disabled: bool = False


class _Window(_Row):
    title: str = ""
    left: int = 0
    top: int = 0
    width: int = 0
    height: int = 0
    window_id: str = ""


def read_openadapt(folder: Path, app: str | None) -> InputLog:
    path = folder / "recording.db"
    # Immutable leaves no files beside it, but would miss what a log that was left there holds.
    immutable = int(not (folder / "recording.db-wal").exists())
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable={immutable}", uri=True)) as db:
            db.row_factory = sqlite3.Row
            db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 20_000_000)
            return _read(db, folder, app)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is no openadapt-capture recording ({error}); record the task again") from None
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}; record the task again") from None


def _rows(db: sqlite3.Connection, table: str) -> Iterator[dict[str, object]]:
    """Without NULLs. Only from a true table, since a view could compute for ever."""
    definition = db.execute("SELECT sql FROM sqlite_master WHERE type = 'table' AND name = ?", (table,)).fetchone()
    if definition is None or "VIRTUAL" in definition[0].upper():
        raise sqlite3.DatabaseError(f"it has no table {table}")
    for count, row in enumerate(db.execute(f"SELECT * FROM {table}")):
        if count > _MOST_ROWS:
            raise sqlite3.DatabaseError(f"{table} has over {_MOST_ROWS:,} rows")
        yield {name: value for name, value in zip(row.keys(), row, strict=True) if value is not None}


def _read(db: sqlite3.Connection, folder: Path, app: str | None) -> InputLog:
    recording = _Recording.model_validate(next(_rows(db, "recording"), {}))
    start = recording.video_start_time or recording.timestamp
    inputs: list[Input] = []
    process = None
    for action in map(_Action.model_validate, _rows(db, "action_event")):
        at = max(action.timestamp, action.screenshot_timestamp + _SHOT_SECONDS) - start
        x, y = action.mouse_x, action.mouse_y
        match "" if action.disabled else action.name, action.mouse_button_name:
            case "move", _:
                add_move(inputs, LoggedMove(at, x, y))
            case "click", ("left" | "middle" | "right") as button:
                inputs.append(LoggedButton(at, x, y, button, action.mouse_pressed))
            case "scroll", _:
                inputs.append(LoggedWheel(at, x, y, action.mouse_dx, action.mouse_dy))
            case "press" | "release", _:
                inputs.append(LoggedStroke(at, _key(action), action.name == "press"))
        match action.structural_observation:
            case {"process": {"process_name": str(name)}}:
                process = process or name[:200]
    inputs = _without_the_stop(sorted(inputs, key=lambda each: each.at))
    windows = [_Window.model_validate(row) for row in _rows(db, "window_event")]
    fronts = _fronts(windows, inputs, start, process or app)
    # With one window recorded, points are already in the video's pixels.
    scoped = bool(recording.config.get("capture_window"))
    # On X11 the tool gives a window's place within its own frame, not on the screen.
    if scoped or recording.platform == "linux":
        fronts = [front._replace(box=None) for front in fronts]
    width, height = recording.monitor_width, recording.monitor_height
    return InputLog(
        video=find_video(folder),
        screen=(width, height) if width and height and not scoped else None,
        started_at=start,
        platform=recording.platform,
        task=recording.task_description.strip() or None,
        inputs=sorted([*fronts, *inputs], key=lambda each: each.at),
        lead=_GRAB_SECONDS,
    )


def _key(action: _Action) -> str:
    code = action.key_name.removeprefix("keycode_")
    if code != action.key_name:
        return _X11_KEYS.get(int(code), "") if code.isdecimal() and len(code) < 4 else ""
    return action.key_char or action.key_name or action.canonical_key_char


def _without_the_stop(inputs: list[Input]) -> list[Input]:
    """A recording is stopped by typing a word, or with Ctrl+C in the tool's terminal."""
    presses = [each for each in inputs if isinstance(each, LoggedStroke | LoggedButton) and each.down]
    keys = [each.key if isinstance(each, LoggedStroke) else "" for each in presses]
    if keys[-len(_STOP_WORD) :] == list(_STOP_WORD):
        return [each for each in inputs if each.at < presses[-len(_STOP_WORD)].at]
    if len(keys) >= 2 and keys[-2].startswith("ctrl") and keys[-1] in ("c", "\x03"):
        return [each for each in inputs if each.at < presses[-2].at]
    return inputs


def _fronts(windows: list[_Window], inputs: list[Input], start: float, app: str | None) -> list[LoggedFocus]:
    """The tool keeps no application's name with a window, but a title mostly ends in it."""
    windows = sorted((each for each in windows if each.width > 0 and each.height > 0), key=lambda each: each.timestamp)
    first_work = next((each.at for each in inputs if isinstance(each, LoggedButton | LoggedStroke)), 0)
    used = [each for each in windows if each.timestamp - start <= first_work][-1:]
    used += [each for each in windows if each.timestamp - start > first_work]
    named = (each.title.replace(" — ", " - ").rpartition(" - ") for each in used)
    app = app_name(app or next((name[:200] for _, dash, name in named if dash and name.strip()), UNKNOWN_APP))
    ids: dict[str, int] = {}
    fronts = [
        LoggedFocus(
            each.timestamp - start if place else 0,
            app,
            each.title,
            Box(each.left, each.top, each.width, each.height),
            ids.setdefault(each.window_id, len(ids) + 1),
            dialog=each.window_id != used[0].window_id
            and 2 * each.width * each.height < used[0].width * used[0].height,
        )
        for place, each in enumerate(used)
    ]
    return fronts or [LoggedFocus(0, app)]
