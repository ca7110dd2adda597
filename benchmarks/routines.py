"""Routines and house rules: on simulated teams, on a real UI log, and the cost of importing a large one."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from tests.teams import entries_of, facts_of_rule, tasks_in_log, team, write_log


def score(folder, seeds, size, planted):
    tally = Counter()
    for seed in seeds:
        jobs, rows = team(seed, size, planted=planted)
        entries = entries_of(tasks_in_log(write_log(folder / "team.csv", rows)))
        tally["other entries"] += len(entries) - len(jobs)
        for job in jobs:
            entry = next(each for each in entries if job.thing in each.title.lower())
            given = set(map(facts_of_rule, entry.rules))
            tally.update(jobs=1, whole=entry.demonstrations == size, planted=len(job.rules), given=len(given))
            tally.update(found=len(given & job.rules), invented=len(given - job.rules))
            tally.update(f"missed {kind}" for kind, *_ in job.rules - given)
            tally.update(f"invented {kind} of {name}" for kind, name, *_ in given - job.rules)
    return tally


def simulated(folder, options):
    for planted in (True, False):
        for size in options.sizes:
            tally = score(folder, range(options.seed, options.seed + options.teams), size, planted)
            found = f"{tally['found'] / tally['planted']:.1%} of {tally['planted']} found, " if planted else ""
            print(
                f"{'planted rules' if planted else 'random data'}, {size} tasks a job: {found}"
                f"{tally['invented']} of {tally['given']} given rules invented; {tally['whole']} of {tally['jobs']}"
                f" jobs with every task, {tally['other entries']} other entries",
                {name: count for name, count in sorted(tally.items()) if name.startswith(("missed ", "invented "))},
            )


def real(path):
    for entry in entries_of(tasks_in_log(path)):
        print(f"{entry.title}: {entry.demonstrations} tasks, {len(entry.plan.steps)} steps")
        for rule in entry.rules:
            print(f"  {rule.text} ({rule.seen} of {rule.of})")


def large(folder, count):
    log = write_log(folder / "large.csv", islice(team(0, count // 30)[1], count))
    home = tempfile.mkdtemp(dir=folder)
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    command = [sys.executable, "-m", "deskwise", "import", log]
    subprocess.run(command, env=os.environ | {"DESKWISE_HOME": home}, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{count:,} rows: {time.monotonic() - started:.0f} s, {cpu:.0f} s of CPU, {after.ru_maxrss / 1024:.0f} MB")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.routines", description=__doc__)
    parser.add_argument("--log", type=Path, help="a real UI log, whose routines and rules are listed")
    parser.add_argument("--teams", type=int, default=30, help="simulated teams of each size, with three jobs each")
    parser.add_argument("--sizes", type=int, nargs="*", default=[6, 12, 20, 40], help="tasks of each job")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--rows", type=int, nargs="*", default=[100_000], help="sizes of the logs to import, rising")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.log:
            real(options.log)
        simulated(Path(folder), options)
        for count in options.rows:
            large(Path(folder), count)


if __name__ == "__main__":
    main()
