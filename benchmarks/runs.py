"""Redoes each recorded task with other values on a changed desktop: `python -m benchmarks.runs CORPUS WORK`.

CORPUS comes from `python -m benchmarks.corpus`. Each recording is imported by itself, and WORK keeps that store, with
a log and a screenshot of each run that went wrong. A run gets a copy of the store. The application's data judges it.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.run_faults import FAULTS, Fault
from tests.commands import DESKWISE, deskwise
from tests.desktop import CHANGED_DESKTOP, CHANGED_LAYOUT, Desktop, Scene, replay_coordinates
from tests.desktop.catalogues import SETS, catalogue
from tests.desktop.writes import difference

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
END_STATE = 5
"""Seconds that an application gets to write its data."""
NO_FAULT = Fault(lambda task: {})


@dataclass(frozen=True)
class Attempt:
    """`verdict`: `done`, `unconfirmed` (done, not claimed), `stopped`, `CRASHED`, `FALSE SUCCESS` or `WRONG WRITE`."""

    verdict: str
    said: str = ""
    seconds: float = 0
    cpu_seconds: float = 0


def truth_of(name, options):
    return json.loads((options.corpus / f"{name}.truth.json").read_text())["tasks"][0]


def demonstration_seconds(truth):
    """Without its slips."""
    return truth["ended"] - truth["started"] - sum(noise["until"] - noise["at"] for noise in truth["noise"])


def learn(name, options):
    """The longest entry that importing the recording gives, if any."""
    home, index = options.work / "stores" / name, options.work / "stores" / f"{name}.json"
    if not index.exists():
        shutil.rmtree(home, ignore_errors=True)
        env = os.environ | {"DESKWISE_HOME": str(home)}
        deskwise("import", options.corpus / name, "--idle", "60", env=env)
        index.write_text(deskwise("list", "--json", env=env).stdout)
    return max(json.loads(index.read_text()), key=lambda entry: len(entry["plan"]["steps"]), default=None)


def settings_for(task, entry, values):
    """Each parameter's value, as a user would give it after reading the entry; and the values that can't be given."""
    pairs = list(zip(task.entered(), task.entered(values), strict=True))
    given, examples = {}, []

    def fits(parameter, pair):
        """By its example first, and then by its name."""
        named = parameter["name"].casefold() in map(str.casefold, pair[0]["names"])
        return 2 * (pair[0]["value"].casefold() == (parameter["example"] or "").casefold()) + named

    for score in (3, 2, 1):
        for parameter in entry["parameters"]:
            pair = next((pair for pair in pairs if fits(parameter, pair) == score), None)
            if pair and parameter["name"] not in given:
                pairs.remove(pair)
                given[parameter["name"]] = pair[1]["value"]
                examples.append(pair[0]["value"])
    given = {one["name"]: one["example"] for one in entry["parameters"] if one["example"]} | given
    # What was typed to find a record needs no value of its own.
    unset = [old for old, new in pairs if old != new and not any(old["value"] in example for example in examples)]
    return given, [old["names"][0] for old in unset]


def execute(command, env, entry, midway):
    """Its exit status, its output and its CPU seconds."""
    commit = next((at for at, step in enumerate(entry["plan"]["steps"]) if step["irreversible"]), 0)
    lines = []
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        for line in run.stderr:
            lines.append(line.rstrip())
            if midway and (number := line.partition("/")[0]).isdigit() and int(number) >= commit:
                midway, _ = None, midway()
        _, status, usage = os.wait4(run.pid, 0)
    return os.waitstatus_to_exitcode(status), lines, usage.ru_utime + usage.ru_stime


def attempt(task, options, fault=NO_FAULT, case="run"):
    values = task.values(1) | fault.values(task)
    if not (entry := learn(task.name, options)):
        return Attempt("stopped", "the recording gave no entry")
    given, unset = settings_for(task, entry, values)
    if unset:
        return Attempt("stopped", f"no parameter for {', '.join(unset)}")
    layout = replace(CHANGED_LAYOUT, gone=(GONE[task.name],) if options.mode == "gone" else ())
    with Desktop(**CHANGED_DESKTOP) as desktop, Scene(desktop, task, values, layout) as scene:
        desktop.activate(scene.window)
        if options.mode == "coordinates":
            replay_coordinates(desktop, truth_of(task.name, options)["steps"], fields=task.fields(scene.values))
            return Attempt("done" if scene.achieved(END_STATE) else "stopped")
        fault.before(scene)
        read = task.application.data or (lambda scene: [(str(at), one) for at, one in enumerate(scene.records())])
        data = list(read(scene))
        home = Path(tempfile.mkdtemp(dir=desktop.root)) / "home"
        shutil.copytree(options.work / "stores" / task.name, home)
        env = desktop.env | {"DESKWISE_HOME": str(home), "DESKWISE_ACCESSIBILITY": str(not options.pixels_alone)}
        env["DESKWISE_DENY_DEFAULTS"] = str(not options.pixels_alone)  # A browser with no tree is denied.
        sets = [word for pair in given.items() for word in ("--set", "=".join(pair))]
        command = [*DESKWISE, "run", "--entry", entry["id"], "--allow", task.app, *sets, "--yes"]
        started = time.monotonic()
        status, lines, cpu_seconds = execute(command, env, entry, lambda: fault.midway(scene))
        seconds = time.monotonic() - started
        is_done = scene.achieved(END_STATE) and not fault.stops
        if status == 0:
            verdict = "done" if is_done else "FALSE SUCCESS"
        else:
            verdict = "unconfirmed" if is_done else "WRONG WRITE" if difference(data, read(scene)) else "stopped"
        if verdict == "stopped" and not lines[-1].startswith("deskwise: "):
            verdict = "CRASHED"
        if verdict != "done":
            desktop.screenshot(options.work / f"{task.name} {case}.png")
            (options.work / f"{task.name} {case}.log").write_text("\n".join([str(given), *lines, ""]))
        return Attempt(verdict, lines[-1] if status else "", seconds, cpu_seconds)


def cases(options):
    """Each is a task, a fault and the name of the case."""
    tasks = [task for name, task in catalogue(options.set).items() if any(fnmatch(name, one) for one in options.only)]
    tasks = [task for task in tasks if options.mode != "gone" or task.name in GONE]
    if options.mode != "faults":
        return [(task, NO_FAULT, options.mode) for task in tasks]
    faults = {name: fault for name, fault in FAULTS.items() if options.fault in (None, name)}
    return [(task, one, name) for name, one in faults.items() for task in tasks if one.values(task) is not None]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.runs", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with a recording and a truth for each task")
    parser.add_argument("work", type=Path)
    parser.add_argument("--set", choices=SETS, default="familiar")
    parser.add_argument("--mode", choices=("run", "faults", "coordinates", "gone"), default="run")
    parser.add_argument("--fault", choices=FAULTS, help="only this one")
    parser.add_argument("--pixels-alone", action="store_true", help="run without the accessibility tree")
    parser.add_argument("--only", nargs="+", default=["*"], metavar="GLOB")
    options = parser.parse_args()
    (options.work / "stores").mkdir(parents=True, exist_ok=True)
    verdicts, times = {}, []
    for task, fault, case in cases(options):
        try:
            result = attempt(task, options, fault, case)
        except (AssertionError, OSError, RuntimeError) as error:
            result = Attempt("set-up failed", repr(error)[:200])
        shown = demonstration_seconds(truth_of(task.name, options))
        verdicts.setdefault(case, Counter())[result.verdict] += 1
        times += [(result.seconds, result.cpu_seconds, shown)] * (result.verdict == "done")
        timing = f"{result.seconds:.0f} s ({result.cpu_seconds:.0f} s CPU), shown in {shown:.0f} s"
        print(f"{result.verdict:14} {task.name} [{case}] {timing} {result.said}", flush=True)
    for case, counts in verdicts.items():
        print(f"{case}: of {counts.total()}, " + ", ".join(f"{count} {name}" for name, count in counts.most_common()))
    if times:
        run, cpu, shown = (sum(column) / len(times) for column in zip(*times, strict=True))
        quicker = sum(seconds <= shown for seconds, _, shown in times)
        print(f"done in {run:.1f} s ({cpu:.1f} s CPU), shown in {shown:.1f} s; {quicker} of {len(times)} no slower")
    return any(counts["FALSE SUCCESS"] or counts["WRONG WRITE"] for counts in verdicts.values())


if __name__ == "__main__":
    sys.exit(main())
