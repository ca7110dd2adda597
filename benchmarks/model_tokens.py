"""Input tokens that refining a 15-step task costs, as the server counts them, and how much of the answers is used."""

import argparse
import contextlib
import tempfile
from itertools import takewhile

from deskwise.commands.demo import RECORDING
from deskwise.llm.ledger import UsageLedger
from deskwise.producers.recording import read_recording
from deskwise.runtime.models import open_model
from deskwise.schemas.activity import Start
from deskwise.settings import Settings
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.refinement.refiner import Refiner
from deskwise.stream_processors.segmentation.segmenter import cut
from tests.llm.smolvlm import smolvlm


def fifteen_steps():
    """The demo's first two tasks, of five and ten steps, as one."""
    activity = list(read_recording(RECORDING))
    end = [segment.last.seq for segment, _ in cut(activity, Settings())][1]
    joined = [
        event.model_copy(update={"idle": 600}) if isinstance(event, Start) else event
        for event in takewhile(lambda event: event.seq <= end, activity)
    ]
    return Annotator(Settings()).annotate(*next(cut(joined, Settings())))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="an endpoint on this machine, in place of SmolVLM-256M")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    task, images = fifteen_steps()
    given = contextlib.nullcontext({"model_url": arguments.url, "model": arguments.model})
    with tempfile.TemporaryDirectory() as home, given if arguments.url else smolvlm() as endpoint:
        settings = Settings(home=home, **endpoint)
        refined = Refiner(open_model(settings), {image.hash: image for image in images}.get).refine(task) or task
        usage = UsageLedger(settings.home).usage()
    for row in usage:
        print(f"{row.purpose}: {row.calls} calls, {row.input_tokens} tokens in, {row.output_tokens} out")
    print(f"{len(task.plan.steps)} steps: {sum(row.input_tokens for row in usage)} input tokens")
    reworded = sum(new != old for new, old in zip(refined.plan.steps, task.plan.steps, strict=True))
    print(f"used: title {refined.title != task.title}, {reworded} steps, workflow {refined.plan != task.plan}")


if __name__ == "__main__":
    main()
