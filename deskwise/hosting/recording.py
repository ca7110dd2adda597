"""Starts the recorder with its consent, its control channel and its tray icon."""

import secrets
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from deskwise.producers.backends import open_desktop
from deskwise.producers.capture.outbox import Write
from deskwise.producers.capture.session import Origin
from deskwise.producers.consent import grant_consent, read_consent, scope_of
from deskwise.producers.control import serve_control, sole_recorder
from deskwise.producers.private_files import write_private
from deskwise.producers.recorder import Recorder
from deskwise.schemas.errors import InputError
from deskwise.settings import Settings

_NOTICE = """Deskwise will record your clicks, keys and the screen in: {scope}.
Other windows are blacked out, and password fields are masked. {pause_key} pauses.
It keeps its data in {home}. `deskwise consent revoke` withdraws your consent.
Record? [y/N] """


def require_consent(settings: Settings, yes: bool) -> None:
    """Returns once consent to the allow-list is on record: from before, from `yes`, or from asking at the terminal."""
    scope = scope_of(settings)
    if (consent := read_consent(settings.home)) and consent.covers(scope):
        return
    if not yes:
        if not sys.stdin or not sys.stdin.isatty():
            raise InputError("recording this needs your consent; run the command in a terminal, or add --yes")
        names = ", ".join(scope) or "the applications that you allow later"
        print(_NOTICE.format(scope=names, pause_key=settings.pause_key, home=settings.home), end="", file=sys.stderr)
        sys.stderr.flush()
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise InputError("nothing is recorded without your consent; answer y, or add --yes")
    grant_consent(settings.home, scope)


def _stream(home: Path) -> str:
    """This workstation's name: random, so that it tells nothing of its user."""
    path = home / "workstation-id"
    if not path.exists() or not path.stat().st_size:
        write_private(path, f"desk-{secrets.token_hex(8)}\n".encode())
    return path.read_text(encoding="utf-8").strip()


class _ConsentedRecorder(Recorder):
    def set_allow(self, allow: Sequence[str]) -> None:
        """The user's own choice, so it is recorded as consent."""
        self.check()
        grant_consent(self._settings.home, tuple(allow))
        super().set_allow(allow)


def _obey(recorder: Recorder, command: str, text: str | None) -> dict[str, Any]:
    match command:
        case "pause":
            recorder.pause()
        case "resume":
            recorder.resume()
        case "label":
            recorder.label(text)
        case "agent-begin" | "agent-end":
            recorder.agent(command == "agent-begin")
        case "revoke":
            recorder.halt("consent was revoked, so recording has stopped; start it again to be asked")
        case _ if command != "status":
            raise InputError(f"the running recorder doesn't know `{command}`; restart it after an upgrade")
    return recorder.status().model_dump()


def _show_tray(home: Path, recorder: Recorder, exits: ExitStack) -> None:
    if sys.platform == "win32" or sys.platform == "darwin":
        command = [sys.executable, "-m", "deskwise.producers.tray.portable", str(home)]
        exits.callback(exits.enter_context(subprocess.Popen(command)).terminate)
    else:
        from deskwise.producers.tray.linux import LinuxTray

        tray = exits.enter_context(closing(LinuxTray(home, lambda: recorder.status().model_dump())))
        recorder.on_change = tray.refresh


@contextmanager
def recording(settings: Settings, write: Write) -> Iterator[Recorder]:
    """Entered once capture works. `write` is called from another thread, and is retried if it raises."""
    consent = read_consent(settings.home)
    if not consent or not consent.covers(scope_of(settings)):
        raise InputError("recording this needs your consent; run `deskwise consent grant`")
    with ExitStack() as exits:
        exits.enter_context(sole_recorder(settings.home))
        origin = Origin(_stream(settings.home), settings.idle, "idle" in settings.model_fields_set)
        recorder = exits.enter_context(_ConsentedRecorder(settings, origin, write, open_desktop))
        exits.enter_context(serve_control(settings.home, partial(_obey, recorder)))
        if settings.tray:
            _show_tray(settings.home, recorder, exits)
        yield recorder
