"""Fills a store from the recorded corpus, with each task under the label that its user would have typed."""

import json

from deskwise.producers.recording import read_recording
from deskwise.runtime.stores import open_sink
from deskwise.schemas.activity import Label
from deskwise.settings import load_settings
from deskwise.sinks.filing import entry_id_of
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.segmentation.segmenter import cut

LAST_LOOK = 1.1


def labelled(activity, tasks):
    """The records as they would be had each task been named with `deskwise label`, and ended with `--end`."""
    activity = list(activity)
    origin = activity[0].model_dump(include={"stream", "session", "seq"})
    moments = [(task["started"], task["label"]) for task in tasks] + [(t["ended"] + LAST_LOOK, None) for t in tasks]
    for at, text in sorted(moments, key=lambda moment: moment[0]):
        place = next((place for place, event in enumerate(activity) if event.at > at), len(activity) - 1)
        activity.insert(max(place, 1), Label(**origin, at=at, text=text))
    return [event.model_copy(update={"seq": seq}) for seq, event in enumerate(activity)]


def learn(corpus, home):
    """Returns each task's entry id. A store that was filled before is used as it is."""
    index = home / "tasks.json"
    if index.exists():
        return json.loads(index.read_text())
    settings = load_settings(home=home)
    annotator, sink, ids = Annotator(settings), open_sink(settings), {}
    for truth in sorted(corpus.glob("*.truth.json")):
        tasks = json.loads(truth.read_text())["tasks"]
        names = {task["label"]: task["task"] for task in tasks}
        recording = read_recording(truth.with_name(truth.name.removesuffix(".truth.json")))
        for segment, activity in cut(labelled(recording, tasks), settings):
            if segment.label:
                evidence, images, *_ = annotator.annotate(segment, activity)
                sink.add_images(images)
                sink.apply([evidence])
                ids[names[segment.label]] = entry_id_of(evidence)
    sink.close()
    index.write_text(json.dumps(ids))
    return ids
