import time

import pytest

from deskwise.runtime.local.journal import open_journal
from deskwise.runtime.local.pipeline import LocalPipeline
from deskwise.runtime.stages.base import Stage, StageOutput
from deskwise.runtime.stages.segmenter import SegmenterStage
from deskwise.schemas.activity import Key, Window
from deskwise.schemas.dead_letter import decode_dead_letter
from deskwise.schemas.errors import UnavailableError
from deskwise.schemas.segment import decode_segment
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.settings import load_settings
from tests.waiting import wait_for

WHERE = {"stream": "w", "session": "s", "at": 1e9}
OPEN_TASK = [to_message(Window(**WHERE, seq=0, app="a")), to_message(Key(**WHERE, seq=1, chord="enter"))]


class Echo(Stage):
    name, topic, out_of_reach = "echo", Topic.FEEDBACK, False

    def __init__(self, settings, journal):
        pass

    def process(self, records):
        if self.out_of_reach:
            raise UnavailableError("the store is down")
        return StageOutput([TopicMessage(Topic.EVIDENCE, record.key, record.value.upper()) for record in records])


def host(kind, **flags):
    settings = load_settings(**flags)
    journal = open_journal(settings)
    return journal, LocalPipeline(settings, journal, [kind(settings, journal)])


def values(journal, topic):
    return [record.value for record in journal.read(topic)]


def test_a_poison_record_is_set_aside_and_its_batch_goes_on():
    journal, pipeline = host(Echo)
    journal.append([TopicMessage(Topic.FEEDBACK, "k", value) for value in (b"a", None, b"b")])
    pipeline.drain()
    assert values(journal, Topic.EVIDENCE) == [b"A", b"B"]
    assert [decode_dead_letter(value).stage for value in values(journal, Topic.DEAD_LETTERS)] == ["echo"]


def test_an_outage_sets_nothing_aside_and_loses_nothing():
    journal, pipeline = host(Echo)
    journal.append([TopicMessage(Topic.FEEDBACK, "k", b"a")])
    pipeline.stages[0].out_of_reach = True
    with pytest.raises(UnavailableError):
        pipeline.drain()
    pipeline.stages[0].out_of_reach = False
    pipeline.drain()
    assert (values(journal, Topic.EVIDENCE), values(journal, Topic.DEAD_LETTERS)) == ([b"A"], [])


def test_two_hosts_on_one_folder_process_each_record_once():
    (journal, first), (_, second) = host(Echo), host(Echo)
    with first.running(), second.running():
        for number in range(100):
            journal.append([TopicMessage(Topic.FEEDBACK, "k", b"%d" % number)])
    assert values(journal, Topic.EVIDENCE) == [b"%d" % number for number in range(100)]


def test_the_task_of_a_vanished_recorder_is_closed():
    journal, pipeline = host(SegmenterStage, silence=0.1)
    with pipeline.running():
        journal.append(OPEN_TASK)
        (segment,) = wait_for(lambda: values(journal, Topic.SEGMENTS))
    assert decode_segment(segment).provisional


def test_activity_goes_when_its_time_is_up(monkeypatch):
    journal, pipeline = host(SegmenterStage, activity_hours=1)
    journal.append(OPEN_TASK)
    pipeline.drain()
    assert len(values(journal, Topic.ACTIVITY)) == 2
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    pipeline.drain()
    assert values(journal, Topic.ACTIVITY) == []
