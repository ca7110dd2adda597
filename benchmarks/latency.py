"""How soon a ten-step task is searchable under `deskwise up`, and how quickly one-off commands answer."""

import argparse
import contextlib
import tempfile
import time
from pathlib import Path

import numpy as np

from deploy.local_stack.ports import free_port
from deskwise.runtime.stores import open_store
from deskwise.settings import Settings
from deskwise.sinks.stores.contract import Selection, each_entry
from tests.commands import deskwise, running
from tests.desktop import TASKS, Desktop, Scene, play
from tests.waiting import wait_for

IDLE = 3
TEN_STEPS = [task for task in TASKS.values() if len(task.steps()) == 10]


def report(name, seconds):
    median, p95 = np.percentile(seconds, [50, 95])
    print(f"{name}: median {median:.2f} s, p95 {p95:.2f} s, worst {max(seconds):.2f} s, n={len(seconds)}", flush=True)


def until_searchable(desktop, home, rounds, accessibility):
    """From the idle threshold, counted from the script's last input, until another process can read the entry."""
    env = desktop.env | {
        "DESKWISE_HOME": str(home),
        "DESKWISE_PORT": str(free_port()),
        "DESKWISE_ACCESSIBILITY": str(accessibility),
        "DESKWISE_DENY_DEFAULTS": str(accessibility),
    }
    allow = [word for app in {task.app for task in TEN_STEPS} for word in ("--allow", app)]
    delays = []
    with (
        running("up", *allow, "--yes", "--idle", IDLE, env=env),
        contextlib.closing(open_store(Settings(home=home))) as store,
    ):

        def demonstrations():
            return sum(len(entry.sources) for entry in each_entry(store, Selection()))

        for turn, task in enumerate(TEN_STEPS * rounds):
            with Scene(desktop, task, task.values(turn // len(TEN_STEPS) % 2)) as scene:
                before = demonstrations()
                last = play(scene, seed=turn, pace=0.4).steps[-1]
                wait_for(lambda before=before: demonstrations() > before, task.name, every=0.03)
                delays.append(time.time() - last["until"] - IDLE)
    return delays


def timed(*arguments, home):
    started = time.perf_counter()
    deskwise(*arguments, env={"DESKWISE_HOME": str(home)})
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="how often each ten-step task is played")
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder, Desktop() as desktop:
        for accessibility, name in ((True, "with accessibility"), (False, "from pixels alone")):
            home = Path(folder, name)
            report(f"task end to searchable, {name}", until_searchable(desktop, home, rounds, accessibility))
        report("deskwise search", [timed("search", TEN_STEPS[0].query, home=home) for _ in range(10)])
        report("deskwise --help", [timed("--help", home=home) for _ in range(10)])


if __name__ == "__main__":
    main()
