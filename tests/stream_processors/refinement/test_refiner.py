"""The model path on the demo's real recording, with a fake model that answers well, badly or not at all."""

import base64
import json
from contextlib import closing

import pytest

from deskwise.commands.demo import RECORDING
from deskwise.llm.ledger import UsageLedger
from deskwise.llm.omniparser import detect
from deskwise.producers.recording import read_recording
from deskwise.runtime.local.journal import open_journal
from deskwise.runtime.local.pipeline import LocalPipeline
from deskwise.runtime.models import open_model
from deskwise.runtime.stores import open_store
from deskwise.schemas.entry import Plan, Role, decode_entry
from deskwise.schemas.sentences import worded
from deskwise.schemas.topics import Topic, to_message
from deskwise.screen.pictures import pixels_of
from deskwise.screen.reader import ScreenReader
from deskwise.settings import Settings, load_settings
from deskwise.sinks.stores.contract import Selection, each_entry
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.refinement.corrections import borne_out
from deskwise.stream_processors.refinement.refiner import Refiner
from deskwise.stream_processors.segmentation.segmenter import cut
from tests.llm.fake import data_of, fake_model
from tests.llm.smolvlm import smolvlm
from tests.waiting import wait_for


@pytest.fixture(scope="module")
def annotation():
    """Of the first task: converting to upper case."""
    return Annotator(Settings()).annotate(*next(cut(read_recording(RECORDING), Settings())))


def able(request):
    data = data_of(request)
    if "application" in data:
        return {"title": "Turn all the text into uppercase letters"}
    if "action" in data:
        return {"narration": f"I use {data.get('target') or data['text']} next.", "effect": "", "matters": False}
    functions = [{"label": label, "function": "Leads on to the conversion"} for label in data["elements"]]
    return {"workflow": "Select the text, then convert it.", "cautions": [], "elements": functions}


def contrary(request):
    wrong = {
        "title": "Convert to lowercase",
        "narration": "I click “Quit” at (10, 20).",
        "effect": "",
        "matters": False,
    }
    return wrong | {"workflow": "Press ctrl+q to convert.", "cautions": ["Convert at x=40"], "elements": []}


def host(annotation, server):
    settings = load_settings(model_url=server.url, model="fake")
    journal = open_journal(settings)
    journal.append([*map(to_message, annotation.images), to_message(annotation.evidence)])
    return journal, LocalPipeline(settings, journal)


def published(journal):
    return [decode_entry(record.value) for record in journal.read(Topic.KNOWLEDGE)]


def actions(entry):
    return [(step.action, step.target, step.text) for step in entry.plan.steps]


def test_the_rules_entry_comes_first_and_the_models_follows_with_the_same_actions(annotation):
    with fake_model(able) as server:
        journal, pipeline = host(annotation, server)
        with pipeline.running():
            first, second = wait_for(lambda: len(found := published(journal)) == 2 and found)
    assert (first.title, second.title) == (annotation.evidence.title, "Turn all the text into uppercase letters")
    assert (second.id, second.revision, len(second.sources), actions(second)) == (first.id, 2, 1, actions(first))
    assert all(step.description.startswith("I use") for step in second.plan.steps)
    assert second.elements[0].function == "Leads on to the conversion"
    assert len(server.requests) == len(first.plan.steps) + 2


@pytest.mark.parametrize("answer", [contrary, lambda request: "{ not JSON"])
def test_bad_answers_leave_the_rules_entry_as_it_is(annotation, answer):
    with fake_model(answer) as server:
        journal, pipeline = host(annotation, server)
        pipeline.drain()
        pipeline.refine()
    assert server.requests
    assert [entry.plan for entry in published(journal)] == [annotation.evidence.plan]


def test_an_outage_costs_no_knowledge_and_the_model_catches_up(annotation):
    down = True
    with fake_model(lambda request: 503 if down else able(request)) as server:
        journal, pipeline = host(annotation, server)
        pipeline.drain()
        pipeline.refine()
        with closing(open_store(load_settings())) as store:
            assert [entry.revision for entry in each_entry(store, Selection())] == [1]
        down = False
        pipeline.refine()
    assert [entry.revision for entry in published(journal)] == [1, 2]


def misread(annotation):
    """As if `Convert` had been read as `onver`, and taken for plain text."""
    task = annotation.evidence
    steps = [
        step.model_copy(update={"target": "onver", "role": Role.TEXT}) if step.target == "Convert" else step
        for step in task.plan.steps
    ]
    elements = [each.model_copy(update={"label": each.label.replace("Convert", "onver")}) for each in task.elements]
    plan = worded(Plan(steps=steps), task.app)
    return annotation._replace(evidence=task.model_copy(update={"plan": plan, "elements": tuple(elements)}))


@pytest.mark.parametrize(
    ("said", "taken"), [("Convert", "Convert"), ("Select All", "onver"), ("Delete everything", "onver")]
)
def test_a_correction_is_taken_only_if_the_screen_bears_it_out(annotation, said, taken):
    def correcting(request):
        data = data_of(request)
        told = {"target": said, "role": "slider"} if data.get("target") == "onver" else {"target": "Quit"}
        return told | {"narration": "", "effect": "", "matters": True} if "action" in data else "{ not JSON"

    with fake_model(correcting) as server:
        journal, pipeline = host(misread(annotation), server)
        pipeline.drain()
        pipeline.refine()
    first, *_, last = published(journal) * 2
    assert [step.target for step in last.plan.steps] == [None, "Edit", taken, "To Uppercase", None]
    assert (last.id, last.plan.steps[2].role, last.elements[1].label) == (first.id, Role.TEXT, taken)
    assert (f"“{taken}”" in last.plan.steps[2].description, f"“{taken}”" in last.plan.workflow) == (True, True)


def test_a_role_is_corrected_to_what_the_screen_shows(annotation):
    images, task = {image.hash: image for image in annotation.images}, annotation.evidence
    step, shot = task.plan.steps[1].model_copy(update={"role": Role.TEXT}), task.shots[1]
    picture, reader = pixels_of(images[shot.before].payload), ScreenReader()
    assert [borne_out(step, "", role, picture, shot.target, reader).role for role in ("menu", "tab")] == [
        "menu",
        "text",
    ]


def test_omniparser_captions_an_icon(annotation):
    images = {image.hash: image for image in annotation.images}
    icon = annotation.evidence.elements[0].model_copy(update={"has_text": False})
    parsed = [
        {"type": "icon", "bbox": [0.9, 0.9, 1, 1], "interactivity": True, "content": "A bin", "source": "box_yolo"},
        {"type": "icon", "bbox": [0, 0, 0.6, 0.6], "interactivity": True, "content": "A pencil", "source": "box_yolo"},
    ]
    reply = json.dumps({"som_image_base64": "", "parsed_content_list": parsed, "latency": 1}).encode()
    with fake_model(lambda request: reply) as server:
        url = load_settings(omniparser_url=server.url.removesuffix("/v1")).omniparser_url
        refiner = Refiner(None, images.get, lambda image: detect(url, image, 10))
        refined = refiner.refine(annotation.evidence.model_copy(update={"elements": (icon,)}))
    assert refined.elements[0].appearance.endswith("A pencil")
    (request,) = server.requests
    assert request["path"] == "/parse/"
    assert base64.b64decode(request["base64_image"]) in {image.payload for image in annotation.images}


def test_a_real_model_is_asked_and_cannot_change_the_actions(annotation, home):
    task = annotation.evidence
    one_step = {"plan": task.plan.model_copy(update={"steps": task.plan.steps[:1]}), "shots": task.shots[:1]}
    task = task.model_copy(update={**one_step, "elements": ()})
    with smolvlm() as endpoint:
        refiner = Refiner(open_model(load_settings(**endpoint)), {i.hash: i for i in annotation.images}.get)
        refined = refiner.refine(task) or task
    assert actions(refined) == actions(task)
    taken = {usage.purpose: usage.input_tokens for usage in UsageLedger(home).usage()}
    assert taken.keys() == {"intent", "step", "distil"}
    assert taken["step"] > 2 * taken["intent"], "the server should have counted the picture"
