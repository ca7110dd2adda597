"""Scores the conflict check on real screenshots: `python -m benchmarks.conflicts CORPUS WORK`.

CORPUS comes from `python -m benchmarks.corpus`, and its tasks are the ones checked. WORK keeps the store and the
screenshots, and reuses what it holds.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2

from benchmarks.demonstrations import learn
from deskwise.runtime.stores import open_store
from deskwise.screen.screenshots import decode_screenshot
from deskwise.serving.conflicts import look_at
from deskwise.settings import load_settings
from tests.desktop import CHANGED_DESKTOP, CHANGED_LAYOUT, TASKS, Desktop, Layout, Scene, play

SHOWN = (
    *("mousepad-replace", "mousepad-save-as", "mousepad-zh-line-numbers", "galculator-square-root"),
    *("stockroom-new-item", "stockroom-print-labels", "stockroom-zh-new-item", "erp-new-customer", "erp-login"),
    *("featherpad-uppercase", "calc-rename-sheet", "writer-centre"),
)
RENAMED = (
    ("stockroom-new-item", "Items", "Goods"),
    ("stockroom-new-item", "Save", "Store"),
    ("stockroom-new-item", "Quantity", "Pieces"),
    ("stockroom-report", "Reports", "Analysis"),
    ("stockroom-report", "Generate", "Run"),
    ("stockroom-unlock", "User", "Account"),
    ("stockroom-adjust", "Apply", "Confirm"),
    ("stockroom-reorder", "Send order", "Send offer"),
    ("stockroom-sort-descending", "Sort descending", "Z to A"),
    ("stockroom-sort-ascending", "Sort ascending", "A to Z"),
    ("erp-login", "Log in", "Log on"),
    ("erp-login", "User name", "Email"),
    ("erp-new-customer", "Customers", "Clients"),
    ("erp-new-customer", "Create customer", "Create contact"),
    ("erp-place-order", "Reference", "Order number"),
    ("erp-request-leave", "Days", "Duration"),
)
SCALES = (0.75, 1.25, 1.5, 2)
PER_KIND = 30


def screens(scene, folder, name, until=None):
    """Plays the task, and takes a screenshot before each click on a named control, up to the one called `until`."""
    shots = []

    def shoot(move, control):
        if move.target and move.kind != "cell" and until in (None, move.target) and not (until and shots):
            path = folder / f"{name}-{len(shots)}.png"
            scene.desktop.screenshot(path)
            shots.append({"task": scene.task.name, "file": path.name, "target": move.target, "box": control.box})

    if until:
        moves = scene.task.moves
        scene.task = replace(scene.task, script=moves[: [move.target for move in moves].index(until) + 1])
    play(scene, pace=0.3, before_pointing=shoot)
    return shots


def collect(folder, names):
    index = folder / "screens.json"
    if index.exists():
        return json.loads(index.read_text())
    folder.mkdir(parents=True, exist_ok=True)
    shots = []
    variants = {"same screen": Layout(), "moved": Layout(position=(520, 170), grow=(-60, 40))}
    with Desktop() as light, Desktop(**CHANGED_DESKTOP) as dark:
        for at, name in (pair for pair in enumerate(SHOWN) if pair[1] in names):
            kind, layout = list(variants.items())[at % 2]
            for desktop, its_kind, its_layout in ((light, kind, layout), (dark, "re-themed", CHANGED_LAYOUT)):
                with Scene(desktop, TASKS[name], layout=its_layout) as scene:
                    shots += [shot | {"kind": its_kind} for shot in screens(scene, folder, f"{name}-{its_kind}")]
        for at, (name, old, new) in (pair for pair in enumerate(RENAMED) if pair[1][0] in names):
            with Scene((light, dark)[at % 2], TASKS[name], layout=Layout(renamed={old: new})) as scene:
                shots += [shot | {"kind": "control renamed"} for shot in screens(scene, folder, f"renamed-{at}", old)]
    index.write_text(json.dumps(shots, ensure_ascii=False))
    return shots


def cases(shots, seed, names):
    rng = random.Random(seed)
    plain = [shot for shot in shots if shot["kind"] != "control renamed"]
    rescaled = [
        shot | {"kind": "rescaled", "scale": rng.choice(SCALES)}
        for shot in rng.sample(plain, min(len(plain), len(names), PER_KIND))
    ]
    wrong = []
    for name in rng.sample(sorted(names), min(len(names), PER_KIND)):
        suite = TASKS[name].app.partition("-")[0]
        others = [shot for shot in plain if not TASKS[shot["task"]].app.startswith(suite)]
        wrong += [rng.choice(others) | {"kind": "wrong application", "task": name}] if others else []
    return [*shots, *rescaled, *wrong]


def fault(case, findings):
    """What is wrong with the findings, if anything."""
    missing = [finding.label for finding in findings if finding.state == "missing"]
    if case["kind"] == "wrong application":
        return None if missing else "no conflict"
    if case["kind"] == "control renamed":
        return None if missing == [case["target"]] else f"conflicts: {missing}"
    if missing:
        return f"conflicts: {missing}"
    # The control that is about to be clicked must be found, in its own row. A field is found by its caption.
    for finding in findings:
        if finding.label == case["target"] and finding.state == "present" and "more" not in finding.where:
            y = int(re.search(r"y=(\d+)", finding.where)[1]) / case.get("scale", 1)
            if not case["box"][1] - 28 <= y <= case["box"][1] + case["box"][3] + 28:
                return f"{finding.label} placed at {finding.where}"
    states = {finding.state for finding in findings if finding.label == case["target"]}
    return f"{case['target']} not found" if states == {"later"} else None


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.conflicts", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="picks the rescaled screens and the wrong applications")
    parser.add_argument("--only", metavar="KIND", help="such as rescaled")
    options = parser.parse_args()
    ids = learn(options.corpus, options.work / "home")
    store = open_store(load_settings(home=options.work / "home"))
    right, count, seconds = Counter(), Counter(), []
    for case in cases(collect(options.work / "screens", ids), options.seed, ids):
        if options.only not in (None, case["kind"]):
            continue
        pixels = decode_screenshot((options.work / "screens" / case["file"]).read_bytes())
        if scale := case.get("scale"):
            how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
            pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=how)
        entry = store.rows([ids[case["task"]]])[ids[case["task"]]].entry
        started = time.process_time()
        wrong = fault(case, look_at(pixels, store.image)([entry]))
        seconds.append(time.process_time() - started)
        count[case["kind"]] += 1
        right[case["kind"]] += not wrong
        if wrong:
            print(f"wrong: {case['kind']} {scale or ''} {case['task']} on {case['file']}: {wrong}", flush=True)
    for kind in count:
        print(f"{kind:18} {right[kind]} of {count[kind]}")
    print(f"{'all':18} {right.total()} of {count.total()} ({right.total() / count.total():.1%})")
    print(f"CPU seconds a check: mean {sum(seconds) / len(seconds):.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    main()
