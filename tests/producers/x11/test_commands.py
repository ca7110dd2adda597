"""The recorder's commands, run as a user runs them."""

import json

import pytest
from jeepney import DBusAddress, Properties, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from PIL import Image

from deskwise.producers.control import send
from deskwise.producers.recording import read_recording
from tests.commands import deskwise, deskwise_json, running
from tests.producers.rig import WANTED, Tape, taping
from tests.waiting import wait_for


def test_record_steer_inspect_and_revoke(desktop, stage, tmp_path):
    home, out = tmp_path / ("long" * 50) / "home", tmp_path / "out"
    env = desktop.env | {"DESKWISE_HOME": str(home)}
    record = ["record", "--allow", "ledger", "--out", out]
    stage.tk("ledger", WANTED, (50, 50, 300, 200))
    assert "consent" in deskwise(*record, env=env, status=2).stderr
    with running(*record, "--yes", env=env) as recorder:
        assert "already running" in deskwise(*record, env=env, status=1).stderr
        for command, key in [
            ("label Pay ann@example.com", "F1"),
            ("pause", "F2"),
            ("resume", "F3"),
            ("agent begin", "F4"),
        ]:
            deskwise(*command.split(maxsplit=1), env=env)
            desktop.key(key)
        send(home, "agent-end")
        send(home, "label")
        status = deskwise_json("status", env=env)
        assert (status["state"], status["app"]) == ("recording", "ledger")
        assert 0 < status["records"] <= len(list(read_recording(out)))
        assert not [path for path in (home, out, *home.iterdir(), *out.iterdir()) if path.stat().st_mode & 0o077]
        deskwise("consent", "revoke", env=env)
        assert recorder.wait(60) == 1
    deskwise(*record, env=env, status=2)
    tape = Tape(read_recording(out))
    assert tape.chords == ["f1", "f3"]
    assert [label.text for label in tape.of("label")] == ["Pay [email]", None]
    assert [pause.reason for pause in tape.of("pause")] == ["user", "agent", "stop"]
    lines = list(map(json.loads, deskwise("inspect", out, "--frames", tmp_path / "frames").stdout.splitlines()))
    assert [line["kind"] for line in lines] == [record.kind for record in tape.records]
    picture = Image.open(tmp_path / "frames" / next(line["file"] for line in lines if "file" in line))
    assert (picture.getpixel((200, 200)), picture.getpixel((600, 600))) == (WANTED, (0, 0, 0))


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"DISPLAY": "", "XDG_SESSION_TYPE": "tty", "WAYLAND_DISPLAY": ""}, "DISPLAY"),
        ({"XDG_SESSION_TYPE": "wayland"}, "Wayland"),
    ],
)
def test_a_desktop_that_cannot_be_recorded_gets_one_line(env, cause):
    (line,) = deskwise("record", "--allow", "mousepad", "--yes", env=env, status=1).stderr.splitlines()
    assert cause in line


def test_the_self_test_passes(desktop):
    assert {result["state"] for result in deskwise_json("doctor", "--self-test", env=desktop.env)} == {"ok"}


def test_doctor_names_what_is_open_and_what_has_no_tree(desktop, stage):
    stage.tk("ledger", WANTED, (50, 50, 300, 200))
    results = {
        result["check"]: result for result in deskwise_json("doctor", env=desktop.env | {"DESKWISE_ALLOW": "ledger"})
    }
    assert "ledger" in results["display"]["detail"]
    assert results["accessibility"]["state"] == "warning"
    assert results["models"]["state"] == results["store"]["state"] == "ok"


def test_the_tray_pauses_and_labels(desktop):
    """This test stands in for the panel."""
    with open_dbus_connection(desktop.env["DBUS_SESSION_BUS_ADDRESS"]) as bus, taping(desktop, "ledger") as tape:
        bus.send(message_bus.RequestName("org.kde.StatusNotifierWatcher"))
        while "RegisterStatusNotifierItem" not in (message := bus.receive(timeout=60)).header.fields.values():
            pass
        item = Properties(DBusAddress("/StatusNotifierItem", message.body[0], "org.kde.StatusNotifierItem"))

        def ask(question):
            return bus.send_and_get_reply(question, timeout=60).body

        def choose(text):
            menu = DBusAddress(ask(item.get_all())[0]["Menu"][1], message.body[0], "com.canonical.dbusmenu")
            rows = ask(new_method_call(menu, "GetLayout", "iias", (0, -1, [])))[1][2]
            (key,) = [key for _, (key, row, _) in rows if row["label"][1].startswith(text)]
            ask(new_method_call(menu, "Event", "isvu", (key, "clicked", ("s", ""), 0)))

        choose("Label")
        desktop.activate(desktop.wait_for_window("^Deskwise$"))
        desktop.type("Book an order")
        desktop.key("Return")
        wait_for(lambda: tape.recorder.status().label == "Book an order", "the label")
        choose("Pause")
        wait_for(lambda: ask(item.get("Title"))[0][1] == "Deskwise: paused (user)", "the pause")
