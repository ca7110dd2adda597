from hypothesis import given
from hypothesis import strategies as st

from deskwise.schemas.activity import Elsewhere, Frame, Key, Label, Pause, Pointer, Popups, Start, Tick, Typing, Window
from deskwise.stream_processors.segmentation.segmenter import (
    StreamState,
    advance,
    cut,
    decode_state,
    encode_state,
    expire,
)
from deskwise.stream_processors.segmentation.settings import SegmentSettings

RULES = SegmentSettings(idle=10, glance=3)
CLICK = (Pointer, {"action": "down", "x": 1, "y": 1, "button": "left"})
TICK = (Tick, {})
FULL = (Frame, {"width": 1, "height": 1, "full": True, "payload": b"x" * 1000})
STOP = (Pause, {"reason": "stop"})


def window(app, **fields):
    return Window, {"app": app, **fields}


def label(text):
    return Label, {"text": text}


def script(*moves, session="s"):
    """A number waits that many seconds."""
    events, now = [], 1e9
    for move in moves:
        if isinstance(move, tuple):
            events.append(move[0](stream="w", session=session, seq=len(events), at=now, **move[1]))
        else:
            now += move
    return events


def feed(state, events, rules=RULES):
    return [segment for event in events for segment in advance(state, event, state.offset + 1, rules)]


def tasks(*moves, rules=RULES):
    return [(s.app, s.clicks, s.ending, s.label) for s in feed(StreamState("w"), script(*moves), rules)]


def test_idle_ends_the_task():
    assert tasks(window("a"), CLICK, 9, CLICK, 10, TICK, CLICK, STOP) == [
        ("a", 2, "idle", None),
        ("a", 1, "stop", None),
    ]


def test_reading_an_open_menu_is_not_idle_but_leaving_it_is():
    here, aside = ((Popups, {"menus": [(left, 0, 9, 9)]}) for left in (0, 50))
    assert tasks(window("a"), CLICK, here, 15, TICK, CLICK, STOP) == [("a", 2, "stop", None)]
    assert tasks(window("a"), CLICK, aside, 15, CLICK, STOP) == [("a", 1, "idle", None), ("a", 1, "stop", None)]
    assert tasks(window("a"), CLICK, here, 40, TICK) == [("a", 1, "idle", None)]
    assert tasks(window("a"), (Typing, {"burst": 1}), here, 10, TICK) == [("a", 0, "idle", None)]


def test_a_session_may_choose_its_own_idle_threshold():
    assert tasks((Start, {"idle": 2}), window("a"), CLICK, 2, TICK) == [("a", 1, "idle", None)]


def test_input_in_another_application_ends_the_task():
    assert tasks(window("a"), CLICK, window("b"), CLICK, STOP) == [("a", 1, "switch", None), ("b", 1, "stop", None)]


def test_work_in_an_unrecorded_window_ends_the_task():
    assert tasks(window("a"), CLICK, window(None), (Elsewhere, {})) == [("a", 1, "switch", None)]


def test_own_dialog_does_not_end_the_task():
    assert tasks(window("a"), CLICK, window("a", id=2, dialog=True), CLICK, STOP) == [("a", 2, "stop", None)]


def test_a_brief_glance_does_not_end_the_task_but_a_long_look_does():
    assert tasks(window("a"), CLICK, window("b"), 2, window("a"), CLICK, STOP) == [("a", 2, "stop", None)]
    assert tasks(window("a"), CLICK, window("b"), 3, TICK) == [("a", 1, "switch", None)]


def test_a_task_moves_freely_within_a_group():
    rules = SegmentSettings(app_groups=[["ERP.exe", "calc"]])
    moves = window("erp"), CLICK, window("calc"), CLICK, window("erp"), CLICK, STOP
    assert tasks(*moves, rules=rules) == [("erp", 3, "stop", None)]


def test_a_label_overrides_idle_and_switches():
    moves = window("a"), CLICK, label("Pay"), CLICK, 60, window("b"), CLICK, label(None), CLICK, STOP
    assert tasks(*moves) == [("a", 1, "label", None), ("a", 2, "label", "Pay"), ("b", 1, "stop", None)]


def test_a_forgotten_label_names_nothing_later():
    assert tasks(window("a"), label("Pay"), 5000, CLICK, STOP) == [("a", 1, "stop", None)]
    moves = window("a"), label("Pay"), CLICK, 5000, CLICK, STOP
    assert tasks(*moves) == [("a", 1, "limit", "Pay"), ("a", 1, "stop", None)]


def test_a_task_is_cut_at_its_size_limit():
    rules = SegmentSettings(max_task_mb=0.002)
    assert tasks(window("a"), CLICK, FULL, FULL, TICK, rules=rules) == [("a", 1, "limit", None)]


def test_an_agent_taking_over_ends_the_task_and_a_short_pause_does_not():
    moves = window("a"), CLICK, (Pause, {"reason": "user"}), 2, CLICK, (Pause, {"reason": "agent"})
    assert tasks(*moves) == [("a", 2, "pause", None)]


def test_the_text_of_a_burst_starts_no_task():
    moves = window("a"), (Typing, {"burst": 1}), 11, (Typing, {"burst": 1, "text": "x"}), STOP
    assert tasks(*moves) == [("a", 0, "idle", None)]


def test_a_task_starts_at_its_full_frame_and_holds_nothing_of_the_next_application():
    events = script(window("a"), FULL, TICK, FULL, CLICK, TICK, window("b"), FULL, CLICK, STOP)
    assert [[event.seq for event in activity] for _, activity in cut(events, RULES)] == [[3, 4, 5], [7, 8]]


def test_late_activity_supersedes_a_provisional_task():
    events, state = script(window("a"), CLICK, 1, CLICK, STOP), StreamState("w")
    feed(state, events[:2])
    (early,) = expire(state)
    assert expire(state) == []
    (late,) = feed(state, events[2:])
    assert (early.provisional, late.provisional, late.id, late.clicks) == (True, False, early.id, 2)


def test_a_restarted_recorder_closes_the_task_that_it_left_open():
    state = StreamState("w")
    feed(state, script(window("a"), CLICK))
    assert [segment.ending for segment in feed(state, script((Start, {}), session="next"))] == ["silence"]


MOVES = st.lists(
    st.sampled_from(
        [CLICK, CLICK, (Key, {"chord": "enter"}), TICK, FULL, 1, 4, 11, label("x"), label(None), (Elsewhere, {})]
        + [window(app) for app in ("a", "b", None)]
    ),
    max_size=60,
)


@given(MOVES, st.data())
def test_resends_and_restarts_change_nothing(moves, data):
    events = script(window("a"), *moves, STOP)
    sent, again = sorted(data.draw(st.integers(0, len(events))) for _ in range(2))[::-1]
    state = StreamState("w")
    segments = feed(state, events[:sent])
    segments += feed(decode_state(encode_state(state)), events[again:])

    def facts(segment):
        return segment.id, segment.base.seq, segment.last.seq, segment.clicks, segment.label, segment.ending

    assert [facts(segment) for segment in segments] == [facts(segment) for segment in feed(StreamState("w"), events)]


@given(MOVES)
def test_each_click_in_a_recorded_window_is_in_exactly_one_task(moves):
    events = script(window("a"), *moves, STOP)
    segments = feed(StreamState("w"), events)
    app = None
    for event in events:
        app = event.app if isinstance(event, Window) else app
        if isinstance(event, Pointer) and app:
            assert sum(segment.first.seq <= event.seq <= segment.last.seq for segment in segments) == 1
