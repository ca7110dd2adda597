"""Task boundaries in unlabelled stretches of work: `record OUT` plays and records them, and `score OUT` judges them.

In a stretch, tasks follow each other with no pause, or with browsing or an abandoned form between them. Inside a task
come slips, pauses longer than the idle threshold, and interruptions by a whole task in another application.
"""

import argparse
import json
import random
import shutil
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path

from deskwise.producers.importers.own_recording import read_own_recording
from deskwise.schemas.annotated import AnnotatedSegment
from deskwise.settings import Settings
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.segmentation.segmenter import cut
from tests.commands import running
from tests.desktop import Desktop, Layout, Scene, play
from tests.desktop.catalogues import catalogue
from tests.desktop.recording import truth_path
from tests.desktop.script import click, fill, key
from tests.teams import tasks_of

IDLE = 4
_PAUSE_CHANCE, _INTERRUPTION_CHANCE = 0.12, 0.06
"""For each click in a task."""
_NEAR = 0.35
"""Seconds between a step's time in the truth and in the recording."""


def _links(*names):
    return [click(name, "link") for name in names]


# A name is a task, with `*` for its other values. A list is work that is no task.
STRETCHES = {
    "erp": [
        "erp-place-order",
        "erp-new-customer",
        _links("Policy", "Payments", "Dashboard"),
        "erp-place-order*",
        [*_links("Customers"), *fill("Company", "Not now"), *_links("Dashboard")],
        "erp-request-leave",
        "erp-new-customer*",
        _links("Leave", "Dashboard"),
    ],
    "django": [
        "django-change-customer",
        _links("Home", "Orders", "SO-1043", "Home"),
        "django-delete-order",
        "django-add-order",
        [*_links("Add order"), *fill("Reference", "SO-1"), *_links("Home")],
        "django-hold-customer",
        _links("Home"),
        "django-change-customer*",
    ],
    "trac": [
        "trac-new-ticket",
        [key("ctrl+home"), *_links("Timeline", "Roadmap")],
        "trac-new-ticket*",
        [key("ctrl+home"), *_links("New Ticket"), *fill("Summary", "Never mind"), *_links("Wiki")],
        "trac-remove-component",
    ],
    "homebank": ["homebank-add-expense", "homebank-delete-payee", "homebank-add-expense*"],
    "sqlitebrowser": ["sqlitebrowser-delete-table", "sqlitebrowser-create-index", "sqlitebrowser-delete-record"],
}
_INTERRUPTIONS = ("mousepad-line-numbers", "mousepad-uppercase")


def record(name, folder, seed):
    known, luck, played = catalogue("familiar") | catalogue("development"), random.Random(f"{name}/{seed}"), []
    first = known[STRETCHES[name][0]]
    interruptions = [known[each] for each in _INTERRUPTIONS]
    with ExitStack() as exits:
        desktop = exits.enter_context(Desktop(size=(1600, 1000)))
        editor = exits.enter_context(Scene(desktop, interruptions[0], layout=Layout(position=(600, 300))))
        scene = exits.enter_context(Scene(desktop, first, layout=Layout(position=(40, 40))))
        env = desktop.env | {"DESKWISE_HOME": tempfile.mkdtemp(dir=desktop.root)}
        exits.enter_context(
            running("record", "--allow", first.app, "--allow", "mousepad", "--yes", "--out", folder, env=env)
        )

        def disturb(move, control):
            if move.kind == "item" or not move.steady:
                return
            if interruptions and luck.random() < _INTERRUPTION_CHANCE:
                front, editor.task = scene.front_window(), interruptions.pop(0)
                played.append(asdict(play(editor, seed)))
                time.sleep(1)
                desktop.activate(front)
            elif luck.random() < _PAUSE_CHANCE:
                time.sleep(IDLE + 1)

        for number, part in enumerate(STRETCHES[name]):
            is_task = isinstance(part, str)
            scene.task = known[part.rstrip("*")] if is_task else replace(first, script=part)
            scene.values = scene.task.values(is_task and part.endswith("*"))
            done = play(scene, seed + number, slips=is_task, before_pointing=disturb)
            played += [asdict(done)] * is_task
            time.sleep(IDLE + 1 if luck.random() < 0.3 else 1.2)
    truth_path(folder).write_text(json.dumps({"tasks": played}, ensure_ascii=False, indent=1), encoding="utf-8")


def annotated(folder):
    settings = Settings(idle=IDLE)
    annotator = Annotator(settings)
    for segment, activity in cut(read_own_recording(folder, IDLE, 0), settings):
        evidence, _, values = annotator.annotate(segment, activity)
        yield AnnotatedSegment.of(segment, evidence, values)


def judge(truth, found, verbose=False):
    """A boundary is right only at the very step: a task's first, or its last."""
    tally = Counter(true=len(truth), found=len(found))
    for task in found:
        starts, ends = (
            {each["task"] + str(each["started"]) for each in truth if _is_at(each["steps"][at], task.shots[at].at)}
            for at in (0, -1)
        )
        tally.update(starts=bool(starts), ends=bool(ends), whole=bool(starts & ends))
        if verbose and not starts & ends:
            print(f"  start {bool(starts)}, end {bool(ends)}: {[step.target or step.text for step in task.plan.steps]}")
    return tally


def _is_at(step, moment):
    return step["at"] - _NEAR <= moment <= step["until"] + _NEAR


def figures(tally):
    both = tally["true"] + tally["found"]
    right = tally["starts"] + tally["ends"]
    return (
        f"{tally['true']} tasks, {tally['found']} found; F1 of boundaries {right / both:.3f},"
        f" of ends {2 * tally['ends'] / both:.3f}, of tasks with both right {2 * tally['whole'] / both:.3f}"
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.boundaries", description=__doc__)
    parser.add_argument("part", choices=["record", "score"])
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", default=list(STRETCHES), choices=list(STRETCHES))
    parser.add_argument("--seed", type=int, default=0, help="decides the pauses, the slips and the interruptions")
    parser.add_argument("--verbose", action="store_true", help="print each task that was cut wrongly")
    options = parser.parse_args()
    total = Counter()
    for name in options.only:
        folder = options.out.resolve() / name
        if options.part == "record" and not truth_path(folder).exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            record(name, folder, options.seed)
        elif options.part == "score":
            truth = json.loads(truth_path(folder).read_text(encoding="utf-8"))["tasks"]
            tally = judge(truth, tasks_of(annotated(folder)), options.verbose)
            print(f"{name}: {figures(tally)}", flush=True)
            total += tally
    if total:
        print(f"all: {figures(total)}")


if __name__ == "__main__":
    main()
