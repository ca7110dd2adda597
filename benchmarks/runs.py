"""Runs each recorded task on a changed desktop: `python -m benchmarks.runs CORPUS WORK`.

CORPUS comes from `python -m benchmarks.corpus`. WORK keeps the store that is made from it. Each run gets a copy of that
store, so no run learns from another, and is judged by the application's real end state.
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.demonstrations import learn, performances
from deskwise.runtime.stores import open_store
from deskwise.settings import load_settings
from tests.commands import deskwise
from tests.desktop import CHANGED_DESKTOP, CHANGED_LAYOUT, TASKS, Desktop, Layout, Scene, replay_coordinates

GONE = {
    "stockroom-new-item": "Save",
    "stockroom-reorder": "Reorder",
    "stockroom-print-labels": "Print labels",
    "stockroom-archive": "Archive item",
    "stockroom-sort-ascending": "Sort ascending",
    "stockroom-report": "Include totals",
    "erp-new-customer": "Create customer",
    "erp-place-order": "Reference",
    "erp-request-leave": "Leave",
}
END_STATE = 8


def fields(task, entry):
    """`--set` takes the entry's own names for its fields, as a user would read them in `deskwise show`."""
    typed = [move for move in task.moves if move.action == "type"]
    names = [step.target or "Text" for step in entry.plan.steps if step.action == "type"]
    if len(names) != len(typed):
        return task.fields(task.values(1))
    return {name: move.text.format_map(task.values(1)) for name, move in zip(names, typed, strict=True)}


def attempt(name, entry, options):
    """Whether it came out right, and what there is to say of it."""
    task = TASKS[name]
    layout = Layout(**vars(CHANGED_LAYOUT) | {"gone": (GONE[name],)}) if options.mode == "gone" else CHANGED_LAYOUT
    with Desktop(**CHANGED_DESKTOP) as desktop, Scene(desktop, task, task.values(1), layout) as scene:
        desktop.activate(scene.window)
        if options.mode == "coordinates":
            replay_coordinates(desktop, performances(options.corpus)[name]["steps"], fields=task.fields(scene.values))
            return scene.achieved(2), ""
        home = Path(tempfile.mkdtemp(dir=desktop.root)) / "home"
        shutil.copytree(options.work / "home", home)
        values = [word for pair in fields(task, entry).items() for word in ("--set", "=".join(pair))]
        env = desktop.env | {"DESKWISE_HOME": str(home), "DESKWISE_ACCESSIBILITY": str(not options.pixels_alone)}
        env["DESKWISE_DENY_DEFAULTS"] = str(not options.pixels_alone)
        started = time.monotonic()
        command = "run", task.label, "--app", task.app, "--allow", task.app, *values, "--yes", "--json"
        done = deskwise(*command, env=env, status=None)
        said = f"{time.monotonic() - started:.0f} s, exit {done.returncode}"
        if options.mode == "gone":
            right = done.returncode == 1 and GONE[name] in done.stderr.splitlines()[-1] and not scene.records()
        else:
            right = scene.achieved(END_STATE if done.returncode == 0 else 0)
        if done.returncode or not right:
            said += f": {done.stderr.splitlines()[-1]}"
        if done.stdout and json.loads(done.stdout)["entry_id"] != entry.id:
            said += " (another task's entry)"
        if not right:
            desktop.screenshot(options.work / f"{name}.png")
            (options.work / f"{name}.log").write_text(done.stderr)
        return right, said


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.runs", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--mode", choices=("run", "coordinates", "gone"), default="run")
    parser.add_argument("--pixels-alone", action="store_true", help="run without the accessibility tree")
    parser.add_argument("--only", nargs="+", default=["*"], metavar="GLOB")
    parser.add_argument("--jobs", type=int, default=1, help="desktops to run at once")
    options = parser.parse_args()
    ids = learn(options.corpus, options.work / "home")
    store = open_store(load_settings(home=options.work / "home"))
    names = [
        name for name in (GONE if options.mode == "gone" else TASKS) if any(fnmatch(name, g) for g in options.only)
    ]
    entries = {name: store.rows([ids[name]])[ids[name]].entry for name in names}
    store.close()
    right, count = Counter(), Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for name, job in {name: pool.submit(attempt, name, entries[name], options) for name in names}.items():
            succeeded, said = (
                (False, f"the set-up failed: {job.exception()}"[:200]) if job.exception() else job.result()
            )
            right[TASKS[name].app] += succeeded
            count[TASKS[name].app] += 1
            print(f"{'ok    ' if succeeded else 'FAILED'} {name} {said}", flush=True)
    for app in count:
        print(f"{app:20} {right[app]} of {count[app]}")
    print(f"{'all':20} {right.total()} of {count.total()} ({right.total() / max(count.total(), 1):.1%})")


if __name__ == "__main__":
    sys.exit(main())
