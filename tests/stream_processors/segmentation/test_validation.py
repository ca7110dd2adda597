from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from deskwise.schemas.activity import Notice, Pause, Resume, Start, Tick
from deskwise.schemas.topics import to_message
from deskwise.schemas.wire import encode
from deskwise.schemas.workstation import Sighting
from deskwise.serving.access.workstations import workstations
from deskwise.stream_processors.segmentation.validation import ActivityValidator, ValidationNotes
from deskwise.transport.journal import Journal
from deskwise.transport.log import Stored
from deskwise.transport.register import WorkstationRegister


@pytest.fixture
def log(home):
    with closing(Journal(home / "journal.db")) as journal:
        yield journal


def hear(log, *events):
    """Each time as a worker that has just started."""
    made = [kind(stream="desk", session="s", seq=0, at=1, **fields) for kind, fields in events]
    validator = ActivityValidator(WorkstationRegister(log))
    records, notes = [Stored(offset, "desk", encode(event)) for offset, event in enumerate(made)], ValidationNotes()
    assert [event for _, event in validator.validate(records, notes)] == made
    log.append([to_message(each) for each in notes.findings])
    return state(log)


def state(log):
    (workstation,) = workstations(WorkstationRegister(log).refresh())
    return workstation.recorder


def test_the_register_follows_a_recorder_through_its_pauses(log):
    assert hear(log, (Notice, {"version": "1"})) is None
    assert hear(log, (Start, {}), (Tick, {})) == "recording"
    assert hear(log, (Pause, {"reason": "lock"})) == hear(log, (Tick, {})) == "paused"
    assert hear(log, (Resume, {})) == "recording"
    assert hear(log, (Pause, {"reason": "fault"})) == "failing"
    assert hear(log, (Pause, {"reason": "stop"}), (Start, {})) == "recording"


@pytest.mark.parametrize(("reason", "shown"), [("user", "offline"), ("stop", "stopped")])
def test_a_silent_recorder_is_offline_unless_it_stopped_in_order(log, reason, shown):
    hear(log, (Notice, {"version": "1"}), (Pause, {"reason": reason}))
    log.append([to_message(Sighting(id="desk", at=datetime.now(UTC) - timedelta(hours=1)))])
    assert state(log) == shown
