"""How fast documents import beside the embedding model alone, and whether a long video takes more memory.

python -m benchmarks.importing documents [--count N] [--corpus FILE]
python -m benchmarks.importing video [--minutes N]

FILE is JSON Lines of help documents, whose texts are then varied. Without it, documents are made up.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from deskwise.sinks.embeddings import BASE_MODEL, load_embedder

VERBS = ["Open", "Choose", "Click", "Clear", "Select", "Review", "Export", "Approve", "Rename", "Filter"]
THINGS = ["invoice", "ledger", "supplier", "order", "report", "chart", "profile", "folder", "calendar", "payment"]
PLACES = ["in the toolbar", "from the File menu", "in the side bar", "in the dialog", "at the bottom of the page"]


def documents(count, corpus):
    """No two have a text in common, since the sink embeds equal texts once."""
    dice = random.Random(0)
    models = [json.loads(line) for line in corpus.read_text("utf-8").splitlines()] if corpus else []

    def sentence():
        return f"{dice.choice(VERBS)} the {dice.choice(THINGS)} {dice.choice(PLACES)}"

    for number in range(count):
        made_up = {"request": sentence(), "guidance": [sentence() + "." for _ in range(dice.randint(3, 8))]}
        model = dice.choice(models) if models else made_up
        yield {
            "application": f"app{number % 20}",
            "request": f"{model['request']} {number}",
            "guidance": model["guidance"],
        }


def run(command, home):
    """Wall seconds, CPU seconds and peak megabytes of a process."""
    began = time.monotonic()
    process = subprocess.Popen(command, env={**os.environ, "DESKWISE_HOME": str(home)}, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def import_(path, home):
    return run([sys.executable, "-m", "deskwise", "import", path], home)


def measure_documents(folder, count, corpus):
    items = list(documents(count, corpus))
    path = folder / "help.jsonl"
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    embedder = load_embedder(BASE_MODEL)
    embedder.embed(["ready"])
    texts = [f"{item['request']}. {' '.join(item['guidance'])}" for item in items]
    began, cpu = time.monotonic(), time.process_time()
    for start in range(0, count, 256):
        embedder.embed(texts[start : start + 256])
    bare, bare_cpu = time.monotonic() - began, time.process_time() - cpu
    print(f"model alone: {count / bare:.0f} a second ({bare:.1f} s, {bare_cpu:.1f} CPU s)", flush=True)
    wall, cpu, peak = import_(path, folder / "home")
    print(f"import: {count / wall:.0f} a second ({wall:.1f} s, {cpu:.1f} CPU s, {peak:.0f} MB)")
    print(f"share of the bare rate: {bare / wall:.2f} by the clock, {bare_cpu / cpu:.2f} by CPU time", flush=True)
    print(f"again, unchanged: {import_(path, folder / 'home')[0]:.1f} s")


def write_recording(folder, minutes):
    """A DuckTrack folder: 1280 x 720 at 5 pictures a second, with a click and a new page every 10 seconds."""
    folder.mkdir()
    writer = cv2.VideoWriter(str(folder / "screen.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 5, (1280, 720))
    events = []
    for page in range(minutes * 6):
        picture = np.full((720, 1280, 3), 240, np.uint8)
        for row in range(12):
            label = f"{VERBS[(page + row) % 10]} {THINGS[page * row % 10]}"
            cv2.putText(picture, label, (100, 60 + 50 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 1, cv2.LINE_AA)
        for _ in range(50):
            writer.write(picture)
        click = {"action": "click", "x": 130, "y": 55 + 50 * (page % 12), "button": "left"}
        events += [click | {"time_stamp": page * 10 + at, "pressed": at < 9.85} for at in (9.8, 9.9)]
    writer.release()
    (folder / "events.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    metadata = {"screen_width": 1280, "screen_height": 720, "video_start_timestamp": 0}
    (folder / "metadata.json").write_text(json.dumps(metadata))
    (folder / "task_name.json").write_text(json.dumps({"task_name": "Go through the pages"}))


KEYFRAMES = """
import sys, pathlib
from deskwise.producers.importers.plain_video import keyframes
from deskwise.producers.importers.video import Video
print(sum(1 for _ in keyframes(Video(pathlib.Path(sys.argv[1])))), "keyframes")
"""


def measure_video(folder, longest):
    for minutes in (longest // 8, longest):
        recording = folder / f"{minutes}-minutes"
        write_recording(recording, minutes)
        _, cpu, peak = import_(recording, folder / f"home-{minutes}")
        print(f"{minutes} minutes with an input log, whole import: {cpu:.0f} CPU s, {peak:.0f} MB", flush=True)
        _, cpu, peak = run([sys.executable, "-c", KEYFRAMES, recording / "screen.mp4"], folder)
        print(f"{minutes} minutes as a plain video, keyframes only: {cpu:.0f} CPU s, {peak:.0f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["documents", "video"], nargs="?", default="documents")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--minutes", type=int, default=32)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.what == "documents":
            measure_documents(Path(folder), options.count, options.corpus)
        else:
            measure_video(Path(folder), options.minutes)


if __name__ == "__main__":
    main()
