"""Play catalogue tasks and check them: `python -m tests.desktop [GLOB]...`."""

import argparse
import sys
from fnmatch import fnmatch
from pathlib import Path

from tests.desktop import CHANGED_DESKTOP, CHANGED_LAYOUT, Desktop, Scene, play
from tests.desktop.catalogues import SETS, catalogue
from tests.waiting import PATIENCE


def verdict(desktop, task, options):
    values, layout = (task.values(1), CHANGED_LAYOUT) if options.changed else (None, None)
    with Scene(desktop, task, values, layout) as scene:
        try:
            if scene.achieved():
                return "FAILED: the check passes with nothing played"
            played = play(scene, options.seed, options.pace, options.slips, options.patience)
            if not scene.achieved(options.patience):
                return f"FAILED: played, but the end state is wrong {scene.written() if task.application.data else ''}"
            return f"ok, {len(played.steps)} steps, {len(played.noise)} slips, {played.ended - played.started:.0f} s"
        except TimeoutError as error:
            return f"FAILED: {error}"
        finally:
            if options.screenshots:
                options.screenshots.mkdir(parents=True, exist_ok=True)
                desktop.screenshot(options.screenshots / f"{task.name}.png")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.desktop", description=__doc__)
    parser.add_argument("--set", choices=SETS, default="familiar", help="the catalogue")
    parser.add_argument("globs", nargs="*", default=["*"])
    parser.add_argument("--changed", action="store_true", help="another screen, theme, layout and parameter values")
    parser.add_argument("--slips", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pace", type=float, default=0.2)
    parser.add_argument("--patience", type=float, default=PATIENCE, help="seconds to wait for a control")
    parser.add_argument("--screenshots", type=Path, help="folder for a picture of each task's end")
    options = parser.parse_args()
    known = catalogue(options.set)
    tasks = [task for task in known.values() if any(fnmatch(task.name, glob) for glob in options.globs)]
    if not tasks:
        parser.error(f"no task matches; the tasks are {', '.join(known)}")
    failures = 0
    with Desktop(**(CHANGED_DESKTOP if options.changed else {})) as desktop:
        for task in tasks:
            result = verdict(desktop, task, options)
            failures += result.startswith("FAILED")
            print(f"{task.name}: {result}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
