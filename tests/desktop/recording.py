"""Plays a sequence of tasks under `deskwise record`, and keeps the truth beside the recording."""

import contextlib
import json
import random
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from PIL import ImageChops

from tests.commands import running
from tests.desktop.player import play
from tests.desktop.scene import Layout, Scene
from tests.waiting import PATIENCE, wait_for

TRUTH_VERSION = 1
# Import with `--idle 4`: the gap is safely longer than that, and a pause within a task safely shorter.
IDLE, GAP = 4.0, 6.0
# How long a task's result stays in view before the next window comes up, or the recorder stops.
_LAST_LOOK = 1.2
# Without a tree, a browser is recorded only if its private windows may be too.
PIXELS_ALONE = {"DESKWISE_ACCESSIBILITY": "false", "DESKWISE_DENY_DEFAULTS": "false"}
# A screen that keeps moving for this many seconds is animated, and not loading.
_LONGEST_LOAD = 8
_CARET_WIDTH = 3


def truth_path(recording):
    return recording.with_name(recording.name + ".truth.json")


def record_tasks(desktop, tasks, recordings, *, gap=GAP, seed=0, pace=1.0, slips=False):
    """Record unlabelled tasks, write the truth beside each recording, and return it.

    `recordings` is a folder, or a mapping from folders to settings, such as PIXELS_ALONE: one recorder each watches the
    same performance. Applications start before the recorders do, so the recordings hold nothing but the tasks.
    """
    recordings = recordings if isinstance(recordings, dict) else {Path(recordings): {}}
    allow = [word for app in sorted({task.app for task in tasks}) for word in ("--allow", app)]
    with contextlib.ExitStack() as exits:
        layouts = (Layout(position=(100 + 45 * (i % 6), 50 + 30 * (i % 6))) for i in range(len(tasks)))
        scenes = [exits.enter_context(Scene(desktop, t, layout=at)) for t, at in zip(tasks, layouts, strict=True)]
        desktop.activate(scenes[0].window)
        for folder, settings in recordings.items():
            folder.parent.mkdir(parents=True, exist_ok=True)
            env = desktop.env | {"DESKWISE_HOME": tempfile.mkdtemp(dir=desktop.root)} | settings
            exits.enter_context(running("record", *allow, "--yes", "--out", folder, env=env))
        performed = play_in_turn(scenes, gap=gap, seed=seed, pace=pace, slips=slips)
        wait_until_still(desktop)
    truth = {"version": TRUTH_VERSION, "screen": desktop.size, "gap": gap, "tasks": performed}
    for folder in recordings:
        truth_path(folder).write_text(json.dumps(truth, ensure_ascii=False, indent=1), encoding="utf-8")
    return truth


def play_in_turn(scenes, *, gap=GAP, seed=0, pace=1.0, slips=False):
    """Play scenes one after another, under whatever recorder is running, and check each one's end state.

    Returns each `Played` as a dict, with `boundary`: what parts it from the one before. That is "idle" (`gap` seconds
    with no input) or, for most changes of application, "switch" (no such gap).
    """
    rng = random.Random(f"{scenes[0].task.name}/{seed}")
    performed = []
    for previous, scene in zip([None, *scenes], scenes, strict=False):
        boundary = None
        if previous:
            boundary = "switch" if _suite(previous) != _suite(scene) and rng.random() < 0.6 else "idle"
        if boundary == "idle":
            time.sleep(max(0, performed[-1]["ended"] + gap - time.time()))
        played = play(scene, seed, pace, slips)
        assert scene.achieved(PATIENCE), f"{scene.task.name} was played, but its end state is wrong"
        time.sleep(max(0, played.ended + _LAST_LOOK - time.time()))
        performed.append(asdict(played) | {"boundary": boundary})
    return performed


def wait_until_still(desktop):
    """On a busy machine a result can be stored well before it shows, and the recording should hold it."""

    def is_still():
        before = desktop.screenshot()
        time.sleep(0.5)
        left, _, right, _ = ImageChops.difference(before, desktop.screenshot()).getbbox() or (0, 0, 0, 0)
        return right - left <= _CARET_WIDTH

    with contextlib.suppress(TimeoutError):
        wait_for(is_still, timeout=_LONGEST_LOAD)


def _suite(scene):
    """Calc and Writer are one program, so going from one to the other need not count as a switch."""
    return scene.task.app.partition("-")[0]
