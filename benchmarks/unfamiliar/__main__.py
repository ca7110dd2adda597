"""Scores the entries that recorded tasks give, through the command line alone.

Make each CORPUS with `python -m benchmarks.corpus CORPUS --set development --alone`.
"""

import argparse
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.unfamiliar.scoring import score_task, step_f1
from tests.commands import deskwise, deskwise_json
from tests.desktop.recording import truth_path

# Each recording holds one task, so no stall of a busy machine should cut it.
_IDLE = 60
_MEASURES = {
    "entries with every step right": "every_step_right",
    "tasks with every value settable": "every_value_settable",
    "titles with no value": "title_has_no_value",
}


def score_recording(folder):
    """Import it into an empty store, as a new user would."""
    truth, *others = json.loads(truth_path(folder).read_text(encoding="utf-8"))["tasks"]
    if others:
        raise SystemExit(f"{folder} holds several tasks; record the corpus with --alone")
    with tempfile.TemporaryDirectory() as home:
        env = {"DESKWISE_HOME": home}
        imported = deskwise("import", folder, "--idle", _IDLE, env=env, status=None)
        if imported.returncode:
            print(f"{folder.name}: the import failed: {imported.stderr[-500:]}")
        return score_task(truth, deskwise_json("list", env=env))


def print_differences(score):
    print(f"{score.task}: {' | '.join(score.titles) or 'no entry'}")
    for sign, steps in (("+", score.stray_steps), ("-", score.missed_steps)):
        for step in steps:
            print(f"  {sign} {step['action']} {step['target']!r} {step['text']!r}")
    for true in score.unsettable:
        print(f"  not settable: {' or '.join(true['names'])} = {true['value']!r}")
    for value in score.values_in_titles:
        print(f"  in the title: {value!r}")


def print_figures(corpus, scores):
    true_steps = sum(score.right_steps + len(score.missed_steps) for score in scores)
    print(f"{corpus}: {len(scores)} tasks, {true_steps} steps")
    print(f"  {'step F1':34}{step_f1(scores):.3f}")
    for name, measure in _MEASURES.items():
        count = sum(getattr(score, measure) for score in scores)
        print(f"  {name:34}{count / len(scores):.0%} ({count} of {len(scores)})")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.unfamiliar", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--only", default="*", metavar="GLOB", help="the tasks to score, by name")
    parser.add_argument("--verbose", action="store_true", help="print each task's title and differences")
    parser.add_argument("--jobs", type=int, default=1, help="imports to run at once")
    options = parser.parse_args()
    for corpus in options.corpus:
        folders = [path for path in sorted(corpus.glob("*")) if truth_path(path).exists()]
        folders = [path for path in folders if fnmatch(path.name, options.only)]
        if not folders:
            parser.error(f"{corpus} holds no recording that matches {options.only!r}")
        scores = []
        with ThreadPoolExecutor(options.jobs) as pool:
            for score in pool.map(score_recording, folders):
                scores.append(score)
                if options.verbose:
                    print_differences(score)
        print_figures(corpus, scores)


if __name__ == "__main__":
    main()
