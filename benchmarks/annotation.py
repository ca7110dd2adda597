"""Scores annotation against the scripts of recorded tasks: `python -m benchmarks.annotation TREE PIXELS`.

Make the folders with `python -m benchmarks.corpus TREE --pixels-too PIXELS --idle 10`.
"""

import argparse
import json
import statistics
import time
from collections import Counter, defaultdict
from fnmatch import fnmatch
from pathlib import Path

import cv2
import numpy as np

from benchmarks.unfamiliar.scoring import align
from deskwise.producers.recording import read_recording
from deskwise.schemas.evidence import Demonstration
from deskwise.stream_processors.annotation.actions import reduce
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.annotation.keyframes import pick_keyframes
from deskwise.stream_processors.annotation.settings import AnnotationSettings
from deskwise.stream_processors.segmentation.segmenter import cut
from deskwise.stream_processors.segmentation.settings import SegmentSettings
from tests.desktop.recording import GAP, IDLE, truth_path

SLACK = 0.3
"""Seconds by which the script's clock and the recorder's may differ."""


class Tally(Counter):
    def add(self, right, found, true):
        self.update(right=right, found=found, true=true)

    def __str__(self):
        precision, recall = self["right"] / max(self["found"], 1), self["right"] / max(self["true"], 1)
        f1 = 2 * self["right"] / max(self["found"] + self["true"], 1)
        counts = f"{self['right']} right of {self['found']} found, {self['true']} true"
        return f"precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}  ({counts})"


def span_of(task):
    inputs = [*task["steps"], *(step for noise in task["noise"] for step in noise["steps"])]
    return min(step["at"] for step in inputs), max(step["until"] for step in inputs)


def survived(noise, task, steps, pairs):
    """Whether a piece of noise left a step behind. Any stray step at its place in the task counts against it."""
    before = sum(step["at"] <= noise["at"] for step in task["steps"])
    if noise["kind"] == "typo":
        return before - 1 not in {j for _, j in pairs} and not any(
            s.text == task["steps"][before - 1]["text"] for s in steps
        )
    first, first_true = max(((i, j) for i, j in pairs if j < before), default=(-1, -1))
    last, last_true = min(((i, j) for i, j in pairs if j >= before), default=(len(steps), len(task["steps"])))
    return last - first > last_true - first_true


def mog2_alone(frames):
    """Pictures in which MOG2, at 480×270 and with its defaults, finds 0.1% foreground."""
    subtractor = cv2.createBackgroundSubtractorMOG2(detectShadows=False)
    masks = (subtractor.apply(cv2.resize(frames.picture(at), (480, 270))) for at in range(len(frames.deltas)))
    return [at for at, mask in enumerate(masks) if at and np.count_nonzero(mask) > 0.001 * mask.size]


def score_keyframes(segment, activity, task, tallies):
    """A true keyframe is the settled result of a scripted input, planted or not, that changed the screen.

    A picture shows it if it comes between that input and the next, and a tenth or less of the change is still to come.
    """
    recording = reduce(segment, activity)
    frames = recording.frames
    pick_keyframes(recording.actions, frames)
    inputs = sorted([*task["steps"], *(s for noise in task["noise"] for s in noise["steps"])], key=lambda s: s["at"])
    times = [delta.at for delta in frames.deltas]

    def shown_at(moment):
        return int(np.searchsorted(times, moment, "right")) - 1

    wanted = []
    for step, later in zip(inputs, [*inputs[1:], None], strict=True):
        before, settled = shown_at(step["at"]), shown_at(later["at"]) if later else frames.latest
        amounts = {at: frames.change(before, at).amount for at in range(before + 1, settled + 1)}
        # The pointer's way to the next control adds highlights, so the result is what stood longest.
        ends = [*times[before + 2 : settled + 1], later["at"] if later else times[-1] + 1]
        lasting = max(
            zip(amounts, ends, strict=False),
            key=lambda pair: pair[1] - max(times[pair[0]], step["until"]),
            default=None,
        )
        if lasting and (whole := amounts[lasting[0]]):
            wanted.append(
                {at for at in amounts if frames.change(*sorted((at, lasting[0]))).amount <= max(0.1 * whole, 0)}
            )
    ours = sorted({action.after for action in recording.actions if frames.change(action.before, action.after).amount})
    start, end = span_of(task)
    methods = {
        "event windows and MOG2": ours,
        "MOG2 alone": [at for at in mog2_alone(frames) if times[at] >= start],
        "evenly spaced": sorted({shown_at(moment) for moment in np.linspace(start, end + 1, len(ours) + 1)[1:]}),
    }
    for name, picked in methods.items():
        tallies[name].add(sum(bool(pictures.intersection(picked)) for pictures in wanted), len(picked), len(wanted))


def show(task, evidence, pairs):
    steps = evidence.plan.steps
    print(f"\n{task['task']}: {evidence.title}   [{evidence.ui_language}; {len(pairs)}/{len(task['steps'])}]")
    for at, step in enumerate(steps):
        if at not in {i for i, _ in pairs}:
            print(f"  + {at} {step.action} {step.target!r} {step.text!r}")
    for at, true in enumerate(task["steps"]):
        if at not in {j for _, j in pairs}:
            print(f"  - {at} {true['action']} {true['target']!r} {true['text']!r}")
    for caution in evidence.plan.cautions:
        print(f"  ! {caution}")


def score(corpus, options):
    boundaries, steps, by_app, keyframes = Tally(), Tally(), defaultdict(Tally), defaultdict(Tally)
    planted, left, costs, annotator = Counter(), Counter(), [], None
    for folder in sorted(path for path in corpus.iterdir() if truth_path(path).exists()):
        truth = json.loads(truth_path(folder).read_text(encoding="utf-8"))
        idle = truth["gap"] - (GAP - IDLE)
        tasks = [task for task in truth["tasks"] if fnmatch(task["task"], options.only)]
        segments = list(cut(read_recording(folder), SegmentSettings(idle=idle))) if tasks else []
        boundaries.add(0, len(segments) if options.only == "*" else len(tasks), len(tasks))
        for task in tasks:
            start, end = span_of(task)
            own = [pair for pair in segments if start - SLACK <= pair[0].started_at <= end + SLACK]
            whole = len(own) == 1 and own[0][0].started_at <= start + 1 and abs(own[0][0].ended_at - end) <= 1
            boundaries.add(whole, 0, 0)
            found, evidence, cpu = [], None, 0.0
            for segment, activity in own:
                if annotator is None or not options.warm:
                    annotator = Annotator(AnnotationSettings())
                    annotator.warm_up()
                began = time.process_time()
                annotation = annotator.annotate(segment, activity)
                cpu += time.process_time() - began
                if isinstance(annotation.evidence, Demonstration):
                    found += annotation.evidence.plan.steps
                    evidence = annotation.evidence
                if options.keyframes and whole:
                    score_keyframes(segment, activity, task, keyframes)
            pairs = align([step.model_dump() for step in found], task["steps"])
            costs.append((cpu, len(task["steps"])))
            for tally in (steps, by_app[task["app"] + (" (Chinese)" if task["language"] == "zh" else "")]):
                tally.add(len(pairs), len(found), len(task["steps"]))
            for noise in task["noise"]:
                planted[noise["kind"]] += 1
                left[noise["kind"]] += survived(noise, task, found, pairs)
            if options.verbose and evidence:
                show(
                    task, evidence.model_copy(update={"plan": evidence.plan.model_copy(update={"steps": found})}), pairs
                )

    print(f"\n{corpus}: {len(costs)} tasks")
    print(f"  boundaries  {boundaries}\n  steps       {steps}")
    for app, tally in sorted(by_app.items()):
        print(f"    {app:22}{tally}")
    kinds = ", ".join(f"{kind} {count - left[kind]}/{count}" for kind, count in sorted(planted.items()))
    print(f"  noise gone  {1 - left.total() / max(planted.total(), 1):.1%} ({kinds})")
    for name, tally in keyframes.items():
        print(f"  keyframes, {name:24}{tally}")
    seconds, counts = zip(*costs, strict=True)
    print(
        f"  CPU         {sum(seconds) / sum(counts):.3f} s a step; a task takes {statistics.median(seconds):.2f} s",
        end="",
    )
    print(f" (median), {max(seconds):.2f} s at most; with 9 steps or more:", *(f"{s:.2f}" for s, n in costs if n >= 9))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.annotation", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--only", default="*", metavar="GLOB", help="the tasks to score, by name")
    parser.add_argument("--keyframes", action="store_true", help="also score keyframes, which takes longer")
    parser.add_argument("--warm", action="store_true", help="keep the OCR cache between tasks, as a running host does")
    parser.add_argument("--verbose", action="store_true", help="print each title, wrong step and caution")
    options = parser.parse_args()
    for corpus in options.corpus:
        score(corpus, options)


if __name__ == "__main__":
    main()
