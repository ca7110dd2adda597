"""Marked strings and colours go where `deskwise up` must not record them, and are then sought everywhere."""

import io
import re
from contextlib import closing

import numpy as np
from PIL import Image

from deploy.local_stack.ports import free_port
from deskwise.producers.control import send
from deskwise.runtime.local.journal import open_journal
from deskwise.runtime.stores import open_store
from deskwise.schemas.activity import decode_activity
from deskwise.schemas.snapshots import new_nodes
from deskwise.schemas.topics import Topic
from deskwise.screen.sources.pixels import PixelSource
from deskwise.settings import load_settings
from tests.commands import deskwise, running
from tests.desktop import Desktop
from tests.producers.rig import FORBIDDEN, WANTED, Stage, Tape, count
from tests.waiting import wait_for

CARD = "4111 1111 1111 1111"
PAGES = {
    "/erp": "<title>Orders</title><label>Code <input type=password autofocus"
    " style='background:#f0f;border:0;outline:0'></label>"
    "<p hidden>zqxhidden</p><p style='position:absolute;top:3000px'>zqxfoot</p>"
    f"<input aria-label=Memo tabindex=-1 value='{CARD}' style='color:#f0f;font:bold 20px serif'>"
    "<label>Item <input></label><a href=/mail accesskey=o target=_blank>Mail</a>",
    "/mail": "<title>zqxtitle</title><body style='background:#f0f'><input autofocus>",
}


def test_no_canary_reaches_the_recording_the_store_or_the_logs(home):
    with Desktop(size=(1024, 700)) as desktop, Stage(desktop) as stage:
        site = stage.site(PAGES)
        browser = stage.browser(f"{site}/erp", "Orders")
        ledger = stage.tk("ledger", WANTED, (40, 40, 500, 300), "password")
        other = stage.tk("zqxwindow", FORBIDDEN, (300, 200, 400, 300), "notice")
        fields = ["--add-entry=Note", "--add-password=Code word", "--add-entry=Customer"]
        form = stage.launch(["zenity", "--forms", "--title=Payment", *fields], "Payment", box=(450, 320))
        allow = [word for name in ("ledger", "zenity", f"{site}/erp") for word in ("--allow", name)]

        def task(title, window, *texts):
            desktop.activate(window)
            send(home, "label", title)
            for text in texts:
                desktop.xdotool("sleep", 0.9)  # Long enough for what came before to be filmed.
                desktop.type(text)
            desktop.xdotool("sleep", 0.5, "key", "F9")

        with running(
            "up", *allow, "--yes", "--port", free_port(), env=desktop.env | {"DESKWISE_HOME": str(home)}
        ) as up:
            task("Note a payment", form, f"card {CARD}", "\tzqxgtk\tAcme")
            send(home, "pause")
            desktop.type("zqxpause")
            desktop.key(*["BackSpace"] * len("zqxpause"))
            send(home, "resume")
            task("Unlock the ledger", ledger, "zqxtk\n")
            desktop.activate(other)
            desktop.type("zqxother")
            task("Order a lamp", browser, "zqxweb\tlamp")
            desktop.key("alt+o")
            desktop.wait_for_window("zqxtitle")
            desktop.type("zqxtab")
            send(home, "label")
            wait_for(lambda: "Order a lamp" in deskwise("list", "--json").stdout, "the last entry")
            log = up.log()

    settings = load_settings()
    with closing(open_journal(settings)) as journal, closing(open_store(settings)) as store:
        tape = Tape(decode_activity(record.value) for record in journal.read(Topic.ACTIVITY, limit=100_000))
        images = [np.asarray(Image.open(io.BytesIO(image.payload)).convert("RGB")) for image in store.scan_images()]
    entries = deskwise("list", "--json").stdout
    assert tape.typed == ["card [card]", "Acme", "lamp"]
    assert tape.most(WANTED) > 50_000
    assert tape.most(FORBIDDEN) == 0
    assert "Note a payment" in entries
    assert images
    assert not any(count(image, FORBIDDEN) for image in images)
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert {"Customer", "Item"} <= {node.name for snapshot in tape.of("snapshot") for node in new_nodes(snapshot)}
    for canary in ("zqx", "4111 1111"):
        assert canary not in tape.text + entries + log
    # Three letters turn up by chance among compressed bytes.
    assert not re.search(rb"zqx(gtk|tk|web|window|other|title|tab|pause|hidden|foot)|4111 1111", stored)
    ocr = PixelSource()
    assert not [line.text for image in images for line in ocr.read_lines(image) if "1111" in line.text]
