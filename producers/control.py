"""The channel on which commands reach the running recorder.

It is a socket in a private folder, or a named pipe on Windows. A socket's path can't be long, so it lies outside the
data folder; `recorder.json` there gives its address and the key that both ends must prove that they have.
"""

import os
import secrets
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener, answer_challenge, deliver_challenge
from pathlib import Path

import orjson
from filelock import FileLock, Timeout

from deskwise.producers.private_files import write_private
from deskwise.producers.status import Status
from deskwise.schemas.errors import DeskwiseError, InputError

Handler = Callable[[str, str | None], Status]
"""Takes a command and its text, and returns the recorder's status."""

_VERSION = 1
_ADDRESS_FILE = "recorder.json"
_MOST_BYTES = 1 << 20
_PATIENCE = 70
"""Seconds; longer than the recorder itself waits for capture and for the disk."""


class NotRunningError(DeskwiseError):
    """No recorder is running with this data folder."""


@contextmanager
def sole_recorder(home: Path) -> Iterator[None]:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(home / "recorder.lock", mode=0o600, thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise DeskwiseError(f"a recorder is already running for {home}; stop it, or see `deskwise status`") from None
    try:
        yield
    finally:
        lock.release()


def _answer(connection: Connection, key: bytes, handle: Handler) -> None:
    with connection, suppress(OSError, EOFError, AuthenticationError, orjson.JSONDecodeError):
        deliver_challenge(connection, key)
        answer_challenge(connection, key)
        request = orjson.loads(connection.recv_bytes(_MOST_BYTES))
        try:
            reply = {"status": handle(request["command"], request.get("text")).model_dump()}
        except DeskwiseError as error:
            reply = {"error": {"message": str(error), "usage": isinstance(error, InputError)}}
        connection.send_bytes(orjson.dumps({"v": _VERSION, **reply}))


@contextmanager
def serve_control(home: Path, handle: Handler) -> Iterator[None]:
    key = secrets.token_bytes(32)
    closing = threading.Event()
    with ExitStack() as exits:
        if sys.platform == "win32":
            address = rf"\\.\pipe\deskwise-{secrets.token_hex(16)}"
        else:
            runtime = os.environ.get("XDG_RUNTIME_DIR", "")
            usable = 0 < len(os.fsencode(runtime)) < 60 and os.access(runtime, os.W_OK)
            folder = tempfile.mkdtemp(prefix="deskwise-", dir=runtime if usable else "/tmp")
            exits.callback(shutil.rmtree, folder, ignore_errors=True)
            address = f"{folder}/control"
        listener = Listener(address, backlog=16)

        def accept() -> None:
            # Each caller has a thread, so one that stalls keeps no one else from pausing.
            with suppress(OSError):
                while (connection := listener.accept()) and not closing.is_set():
                    threading.Thread(target=_answer, args=(connection, key, handle), daemon=True).start()
                connection.close()

        thread = threading.Thread(target=accept, name="recorder-control", daemon=True)
        thread.start()
        write_private(home / _ADDRESS_FILE, orjson.dumps({"v": _VERSION, "address": address, "key": key.hex()}))
        try:
            yield
        finally:
            (home / _ADDRESS_FILE).unlink(missing_ok=True)
            closing.set()
            with suppress(OSError):
                Client(address).close()
                thread.join()
            with suppress(FileNotFoundError):  # The folder goes away by itself at logout.
                listener.close()


def send(home: Path, command: str, text: str | None = None) -> Status:
    """Returns the recorder's status once the command is in effect.

    Commands: `status`, `pause`, `resume`, `label` (no text ends it), `agent-begin`, `agent-end`, `restart`, `revoke`.
    """
    try:
        request = orjson.dumps({"v": _VERSION, "command": command, "text": text})
    except TypeError:
        raise InputError("the text is not valid Unicode; check the terminal's encoding") from None
    try:
        contact = orjson.loads((home / _ADDRESS_FILE).read_bytes())
        with Client(contact["address"]) as connection:
            if connection.poll(_PATIENCE):
                answer_challenge(connection, key := bytes.fromhex(contact["key"]))
                deliver_challenge(connection, key)
                connection.send_bytes(request)
            if not connection.poll(_PATIENCE):
                raise DeskwiseError("the recorder doesn't answer; stop it and start it again")
            reply = orjson.loads(connection.recv_bytes(_MOST_BYTES))
    except (OSError, EOFError, ValueError, KeyError, AuthenticationError):
        raise NotRunningError(f"no recorder is running for {home}; start one with `deskwise up` or `record`") from None
    if error := reply.get("error"):
        raise (InputError if error["usage"] else DeskwiseError)(error["message"])
    return Status.model_validate(reply["status"])
