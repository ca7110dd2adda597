"""Fills a store from the recorded corpus, with each task under the label that its user would have typed."""

import json

from deskwise.hosting.knowledge import open_sink
from deskwise.producers.recording import read_recording
from deskwise.settings import load_settings
from deskwise.sinks.filing import entry_id_of
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.segmenter import cut
from tests.desktop.recording import IDLE


def performances(corpus):
    """Each task's truth, by its name."""
    sessions = (json.loads(path.read_text()) for path in sorted(corpus.glob("*.truth.json")))
    return {task["task"]: task for session in sessions for task in session["tasks"]}


def shared_seconds(segment, task):
    return min(segment.ended_at, task["ended"]) - max(segment.started_at, task["started"])


def learn(corpus, home):
    """Returns each task's entry id. A store that was filled before is used as it is.

    Segments are cut as for unlabelled work, so a task that was cut in two gives a part of itself.
    """
    index = home / "tasks.json"
    if index.exists():
        return json.loads(index.read_text())
    settings = load_settings(home=home, idle=IDLE)
    annotator, sink, ids = Annotator(settings), open_sink(settings), {}
    for truth in sorted(corpus.glob("*.truth.json")):
        pieces = list(cut(read_recording(truth.with_name(truth.name.removesuffix(".truth.json"))), settings))
        for task in json.loads(truth.read_text())["tasks"]:
            segment, activity = max(pieces, key=lambda piece: shared_seconds(piece[0], task))
            evidence, images = annotator.annotate(segment.model_copy(update={"label": task["label"]}), activity)
            sink.add_images(images)
            sink.apply([evidence])
            ids[task["task"]] = entry_id_of(evidence)
    sink.close()
    index.write_text(json.dumps(ids))
    return ids
