import cv2
import numpy as np
import pytest

from deskwise.producers.importers.agentnet import read_agentnet
from deskwise.producers.importers.input_log import LoggedStroke
from deskwise.producers.importers.keyboard import Keyboard
from deskwise.producers.importers.playback import Limits, play
from deskwise.producers.importers.steadying import Steadier
from deskwise.schemas.errors import InputError
from deskwise.schemas.frames import FrameDecoder
from deskwise.schemas.wire import encode
from deskwise.stream_processors.segmentation.segmenter import cut
from deskwise.stream_processors.segmentation.settings import SegmentSettings
from tests.producers.importers.written import START, agentnet, click, keys, screen

LIMITS = Limits(10, 900, 64e6)


def played(folder, limits=LIMITS, app=None):
    return list(play(read_agentnet(folder, app), "session", limits))


def presses(activity):
    return [each for each in activity if each.kind == "pointer" and each.action == "down"]


def shades_at_presses(activity):
    decoder, shades = FrameDecoder(), []
    for each in activity:
        if each.kind == "frame":
            decoder.apply(each)
        elif presses([each]):
            shades.append(round(decoder.pixels.mean() / 40))
    return shades


def a_shade_a_second(at):
    return np.full((200, 320, 3), 40 * int(at), np.uint8)


def test_a_press_follows_the_picture_before_it_also_after_a_pause(tmp_path):
    pause = [{"time_stamp": START + 2, "action": "pause"}, {"time_stamp": START + 62, "action": "resume"}]
    activity = played(agentnet(tmp_path, click(1.9, 600, 300) + pause + click(63.5, 9, 9), a_shade_a_second))
    assert shades_at_presses(activity) == [1, 3]
    assert {(each.width, each.height) for each in activity if each.kind == "frame"} == {(640, 400)}
    assert [each.seq for each in activity] == list(range(len(activity)))
    assert [each.at for each in activity] == sorted(each.at for each in activity)


def test_typed_text_is_never_kept_but_shortcuts_are(tmp_path):
    events = keys(1, *"hunter2") + keys(1.5, "alt_gr", "q") + keys(2, "enter") + keys(2.5, "ctrl_l", "\x13")
    activity = played(agentnet(tmp_path, events + keys(3, "ctrl_l", "alt_l", "T")))
    assert [each.chord for each in activity if each.kind == "key"] == ["enter", "ctrl+s"]
    assert {(each.burst, each.text) for each in activity if each.kind == "typing"} == {(1, None)}


@pytest.mark.parametrize(
    ("platform", "names", "last"),
    [
        ("windows", ["shift", "A"], "typing"),
        ("windows", ["ctrl_l", "alt_l", "@"], "typing"),
        ("darwin", ["alt", "l"], "typing"),
        ("darwin", ["cmd", "shift", "S"], "shift+super+s"),
        ("windows", ["alt_l", "f"], "alt+f"),
        ("windows", ["shift", "tab"], "shift+tab"),
        ("windows", ["ctrl", *"secret"], "typing"),
    ],
)
def test_what_may_be_text_is_no_shortcut(platform, names, last):
    keyboard = Keyboard(platform)
    assert [keyboard.take(LoggedStroke(1, name, True)) for name in names][-1] == last


def test_a_named_task_is_one_and_belongs_to_the_application_that_it_leads_to(tmp_path):
    events = [
        *click(0.2, 5, 5),
        *click(1.5, 9, 390),
        *click(3, 50, 50),
        *click(18, 90, 50),
        *click(19, 70, 70),
        *click(21, 5, 5),
    ]
    windows = [(0, "agentnet-annotator"), (1, "explorer"), (2.5, "ApplicationFrameHost"), (21.2, "agentnet-annotator")]
    elements = [(3, "WindowControl", "Clock", (10, 20, 400, 300))]
    folder = agentnet(tmp_path, events, lambda at: screen(size=(64, 40)), 22, "Mail ann@example.com", windows, elements)
    [(segment, activity)] = cut(played(folder), SegmentSettings())
    assert (segment.label, segment.app, segment.clicks) == ("Mail [email]", "clock", 4)
    assert [each.box for each in activity if each.kind == "window"][-1] == (10, 20, 390, 280)


def test_a_recording_without_a_name_is_cut_where_it_is_idle(tmp_path):
    folder = agentnet(tmp_path, click(0.5, 9, 9) + click(3.5, 9, 90), a_shade_a_second, task=None)
    tasks = list(cut(played(folder, LIMITS._replace(idle=2), "erp"), SegmentSettings()))
    assert [(segment.app, shades_at_presses(activity)) for segment, activity in tasks] == [("erp", [0]), ("erp", [3])]


def test_a_task_too_long_for_one_segment_keeps_its_name(tmp_path):
    folder = agentnet(tmp_path, [each for at in (1, 2, 3.9, 5) for each in click(at, 9, 9)], seconds=6)
    tasks = cut(played(folder, LIMITS._replace(seconds=3)), SegmentSettings(max_task_seconds=3))
    assert [segment.label for segment, _ in tasks] == ["Do it", "Do it (part 2)"]


def test_recorded_targets_are_dropped_once_the_tree_is_out_of_step(tmp_path):
    elements = [
        (1, "ButtonControl", "Save", (0, 0, 50, 20)),
        (1.5, "ButtonControl", "Elsewhere", (200, 0, 250, 20)),
        (2, "PaneControl", "Desktop 1", (0, 0, 512, 320)),
        (3, "ButtonControl", "Wrong", (0, 0, 50, 20)),
    ]
    events = [each for at, *_ in elements for each in click(at, 9, 9)] + click(3.5, 9, 450)
    activity = played(agentnet(tmp_path, events, elements=elements))
    assert [each.element and each.element.name for each in presses(activity)] == ["Save", None, None, None]
    assert [each.reason for each in activity if each.kind == "pause"] == ["user", "stop"]


def test_noise_is_held_still_and_the_pointer_is_painted_out():
    clean, steadier = screen(("Keep changes", 100, 100)), Steadier()
    first = steadier.take(clean, [], 2).copy()
    noisy = cv2.add(clean, np.random.default_rng(0).integers(0, 6, clean.shape, np.uint8))
    assert np.array_equal(steadier.take(noisy, [], 2), first)
    pointed = cv2.fillPoly(clean.copy(), [np.array([(150, 88), (150, 104), (161, 100)])], (0, 0, 0))
    assert np.array_equal(steadier.take(pointed, [(150, 88)], 2), first)
    assert np.array_equal(steadier.take(pointed, [], 2), first)
    changed = screen(("Revert", 100, 100))
    assert cv2.absdiff(steadier.take(changed, [(150, 88)], 2), changed).max() <= 2


def test_a_recording_saved_another_way_plays_alike(tmp_path):
    folder = agentnet(tmp_path / "a b", click(1, 9, 9), task="打印")
    clean = [encode(each) for each in played(folder)]
    for path in folder.glob("*.json*"):
        text = path.read_text("utf-8").replace("\n", "\r\n\r\n").replace("time_stamp", "Time_Stamp")
        path.write_bytes(("\ufeff" + text).encode())
    assert [encode(each) for each in played(folder)] == clean


def test_a_broken_recording_names_its_cause(tmp_path):
    folder = agentnet(tmp_path, [*click(1, 9, 9), {"time_stamp": START, "action": "click"}])
    with pytest.raises(InputError, match=r"events\.jsonl, line 3: a click needs x and y"):
        played(folder)
    agentnet(tmp_path, click(1, 9, 9) + click(30, 9, 9))
    with pytest.raises(InputError, match="ends 26 s before its input log"):
        played(folder)
    next(folder.glob("*.mp4")).write_text("#EXTM3U\nother.mp4\n")
    with pytest.raises(InputError, match="can't be played"):
        played(folder)


def test_damage_to_a_file_that_only_helps_is_a_warning(tmp_path, caplog):
    folder = agentnet(tmp_path / "task", click(1, 90, 55))
    (folder / "top_window.jsonl").write_text('{"time_stamp": 1,}\n')
    assert len(presses(played(folder))) == 1
    assert "top_window.jsonl, line 1 is not valid JSON" in caplog.text
