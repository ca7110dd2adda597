"""What the segmenter and the annotator rely on, on ordinary and awkward desktops."""

import subprocess

import pytest
from jeepney import DBusAddress, new_signal
from jeepney.io.blocking import open_dbus_connection

from deskwise.schemas.errors import DeskwiseError
from tests.desktop import TASKS, Desktop, Layout, Scene, play
from tests.producers.rig import FORBIDDEN, WANTED, Stage, count, taping, until_filmed
from tests.waiting import wait_for


def test_a_task_is_recorded_with_its_controls_menus_dialogs_and_frames(desktop):
    with (
        Scene(desktop, TASKS["mousepad-replace"], layout=Layout((20, 10))) as scene,
        taping(desktop, "mousepad") as tape,
    ):
        played = play(scene, pace=0.4)
    clicks = [step for step in played.steps if step["action"] == "click"]
    assert [(press.x, press.y) for press in tape.presses] == [step["pointer"] for step in clicks]
    # A busy application may leave a control unnamed, but never misnamed.
    named = [
        (press.element.name, step["target"]) for press, step in zip(tape.presses, clicks, strict=True) if press.element
    ]
    assert len(named) > len(clicks) / 2
    assert all(name.startswith(target) for name, target in named)
    assert (tape.typed, tape.chords) == (["draft", "final"], ["ctrl+s"])
    assert [record.seq for record in tape.records] == list(range(len(tape.records)))
    assert [record.at for record in tape.records] == sorted(record.at for record in tape.records)
    first, second, third = tape.presses[:3]
    assert tape.records[first.seq - 1].full
    assert [r for r in tape.of("popups") if r.seq < second.seq][-1].menus[0].contains(second.x, second.y)
    dialog = [r for r in tape.of("window") if r.seq < third.seq][-1]
    assert (dialog.app, dialog.title, dialog.dialog) == ("mousepad", "Find and Replace", True)
    assert tape.of("window")[-1].app_version.startswith("0.")
    assert tape.records[-1].reason == "stop"


def test_a_click_that_focuses_another_window_follows_its_window_record(desktop, stage):
    stage.tk("ledger", WANTED, (50, 50, 300, 200))
    stage.tk("planner", WANTED, (500, 50, 300, 200))
    with taping(desktop, "ledger", "planner") as tape:
        desktop.click(100, 150)
    (press,) = tape.presses
    assert [record.app for record in tape.of("window") if record.seq < press.seq] == ["planner", "ledger"]


def test_layouts_dead_keys_caps_lock_and_chinese(desktop, stage):
    def layout(name):
        subprocess.run(["setxkbmap", name], env=desktop.env, check=True)

    stage.callback(layout, "us")
    stage.launch(["mousepad", "--disable-server"], "Mousepad")
    with taping(desktop, "mousepad") as tape:
        desktop.key("Caps_Lock", "a", "Caps_Lock", "b", "x", "BackSpace", "Return")
        desktop.type("你好")
        desktop.key("Return")
        # GTK's own input method commits a character that no key types, as pinyin does.
        desktop.key("ctrl+shift+u", "4", "e", "2", "d", "space", "Return")
        layout("de")
        # By key code: z and ü on a German keyboard, then the dead acute and e.
        desktop.key("29", "34", "21", "26", "Return")
    assert tape.typed == ["Ab", "你好", "中", "züé"]


def test_a_scaled_application_is_named_in_screen_pixels(desktop, stage):
    window = stage.launch(["zenity", "--entry", "--title=Big", "--text=Name"], "Big", env={"GDK_SCALE": "2"})
    left, top, width, height = window.box
    with taping(desktop, "zenity") as tape:

        def hovered():
            desktop.xdotool("mousemove", left, top, "mousemove", left + width - 80, top + height - 45)
            return [record.element for record in tape.of("pointer") if record.element]

        button = wait_for(hovered, "a hover", every=0.3)[0]
    assert button.name == "OK"
    assert button.box.height > 50


def test_the_hotkey_and_the_lock_screen_pause(desktop, stage):
    stage.tk("ledger", WANTED, (50, 50, 300, 200))
    saver = DBusAddress("/org/freedesktop/ScreenSaver", interface="org.freedesktop.ScreenSaver")
    with taping(desktop, "ledger") as tape, open_dbus_connection(desktop.env["DBUS_SESSION_BUS_ADDRESS"]) as bus:
        desktop.key("F1", "ctrl+alt+shift+p", "F2", "ctrl+alt+shift+p", "F3")
        tape.recorder.resume()
        for locked, key in [(True, "F4"), (False, "F5")]:
            bus.send(new_signal(saver, "ActiveChanged", "b", (locked,)))
            wait_for(lambda locked=locked: bool(tape.recorder.status().paused) == locked, "the lock to be heard")
            desktop.key(key)
            tape.recorder.resume()
    assert tape.chords == ["f1", "f3", "f5"]
    assert [record.reason for record in tape.of("pause")] == ["user", "lock", "stop"]
    assert all(tape.records[key.seq - 1].full for key in tape.of("key"))


def test_a_change_of_resolution_is_followed_and_a_lost_display_is_reported():
    with Desktop(size=(1000, 700), accessibility=False) as desktop, Stage(desktop) as stage:
        stage.tk("ledger", WANTED, (300, 200, 600, 400))
        stage.tk("canary", FORBIDDEN, (0, 0, 100, 100))
        desktop.click(400, 300)

        def xrandr(*arguments):
            subprocess.run(["xrandr", *arguments], env=desktop.env, check=True, capture_output=True)

        xrandr("--setmonitor", "left", "500/100x700/140+0+0", "none")
        xrandr("--setmonitor", "right", "500/100x700/140+500+0", "none")
        with pytest.raises(DeskwiseError, match="display has closed"), taping(desktop, "ledger") as tape:
            until_filmed(desktop, tape, lambda picture: count(picture, WANTED) == 240_000, "both monitors")
            xrandr("--output", "screen", "--off", "--fb", "800x600")
            until_filmed(desktop, tape, lambda p: p.shape == (600, 800, 3) and count(p, WANTED), "the new size")
            stage.close()
            desktop.__exit__()
            wait_for(lambda: tape.recorder.status().state == "stopped", "the recorder to notice")
    assert tape.most(FORBIDDEN) == 0
    assert tape.records[-1].reason == "stop"
