"""Records a test desktop, and looks into what was recorded."""

import os
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock

import numpy as np

from deskwise.cli.consent import require_consent
from deskwise.commands.record import recording
from deskwise.schemas.frames import FrameDecoder
from deskwise.schemas.snapshots import SnapshotDecoder, new_nodes
from deskwise.settings import load_settings
from tests.desktop.display import SYSTEM_PYTHON
from tests.waiting import wait_for

# Blue, green, red, as in frames.
FORBIDDEN, WANTED, MASK = (255, 0, 255), (0, 200, 0), (128, 128, 128)
CANARY_APP = Path(__file__).with_name("canary_app.py")
GTK4_FORM = Path(__file__).with_name("gtk4_form.py")


class Tape:
    """Records, as they are written."""

    def __init__(self, records=()):
        self.records = list(records)

    def of(self, kind):
        return [record for record in self.records if record.kind == kind]

    @property
    def text(self):
        """All words, those of snapshots included."""
        spelled = [text for record in self.of("snapshot") for node in new_nodes(record) for text in node.texts]
        return "\n".join([*(record.model_dump_json() for record in self.records), *spelled])

    def lines_with(self, word):
        return [line for line in self.text.splitlines() if word in line]

    def nodes(self, before=None):
        """The last snapshot, or the last before a record."""
        decoder = SnapshotDecoder()
        for record in self.of("snapshot"):
            if before is None or record.seq < before.seq:
                decoder.apply(record)
        return decoder.nodes

    @property
    def typed(self):
        return [record.text for record in self.of("typing") if record.text]

    @property
    def chords(self):
        return [record.chord for record in self.of("key")]

    @property
    def presses(self):
        return [record for record in self.of("pointer") if record.action == "down"]

    def pictures(self):
        decoder = FrameDecoder()
        for frame in self.of("frame"):
            decoder.apply(frame)
            yield decoder.pixels

    def latest(self):
        return next(reversed(list(self.pictures())), np.zeros((1, 1, 3), np.uint8))

    def most(self, colour):
        """The most pixels of a colour in any frame."""
        return max((count(picture, colour) for picture in self.pictures()), default=0)


def count(picture, colour):
    blue, green, red = (picture[..., channel] == value for channel, value in enumerate(colour))
    return int(np.count_nonzero(blue & green & red))


@contextmanager
def taping(desktop, *allow, **settings):
    """Runs the recorder in this process. The tape has it as `recorder`."""
    tape = Tape()
    settings = load_settings(allow=list(allow), **settings)
    with mock.patch.dict(os.environ, desktop.env, clear=True):
        require_consent(settings, yes=True)
        with recording(settings, tape.records.extend) as tape.recorder:
            yield tape
            tape.recorder.check()


def until_filmed(desktop, tape, condition, what):
    """Frames come only after input, so this presses a key that does nothing until the latest one fits."""

    def filmed():
        desktop.key("F9")
        tape.recorder.resume()
        return condition(tape.latest())

    wait_for(filmed, what, every=0.2)


class Stage(ExitStack):
    """Opens windows for one test, and closes them after it."""

    def __init__(self, desktop):
        super().__init__()
        self.desktop = desktop

    def launch(self, command, title="", **options):
        window = self.desktop.launch(command, title, **options)
        self.callback(self.desktop.stop, window)
        return window

    def tk(self, name, colour, box, *extras):
        """A window of one colour, with `name` as its class and in its title."""
        return self.launch(
            [SYSTEM_PYTHON, CANARY_APP, name, "#{2:02x}{1:02x}{0:02x}".format(*colour), *extras], name, box=box
        )

    def spawn(self, command):
        process = self.desktop.spawn(command, stdout=subprocess.PIPE)
        self.callback(process.stdout.close)
        self.callback(self.desktop.stop, process)
        return process

    def site(self, pages):
        """Serves {path: HTML} on loopback, and returns its address."""

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(pages.get(self.path, "").encode())

            def log_message(self, *_):
                pass

        server = self.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"

    def browser(self, url, title, name="chromium", **options):
        launch = {"chromium": self.desktop.launch_chromium, "firefox": self.desktop.launch_firefox}[name]
        window = launch(url, title, box=(10, 10, 900, 650), **options)
        self.callback(self.desktop.stop, window)
        return window
