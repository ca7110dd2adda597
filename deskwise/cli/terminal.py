"""What commands share: results on stdout, all else on stderr, and an orderly stop on a signal."""

import re
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pydantic import BaseModel

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", help="Agree without being asked.")]
App = Annotated[str | None, typer.Option("--app", metavar="APP", help="Only this application.")]
Allow = Annotated[list[str] | None, typer.Option("--allow", metavar="APP", help="An application's name or a glob.")]
Idle = Annotated[float | None, typer.Option("--idle", metavar="S", help="Seconds without input that end a task.")]
Port = Annotated[int | None, typer.Option("--port", metavar="N", help="The server's port.")]

CHECK_SECONDS = 0.5
"""How soon a long-running command notices that a part of it has failed."""
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str) -> None:
    """Prints a result. Control characters in recorded text can't steer the terminal."""
    print(_CONTROLS.sub(" ", text), flush=True)


def say_json(value: object) -> None:
    """Prints JSON values and records as one line."""
    import orjson

    line = orjson.dumps(value, default=lambda record: record.model_dump(mode="json"), option=orjson.OPT_APPEND_NEWLINE)
    sys.stdout.buffer.write(line)
    sys.stdout.flush()


def say_json_array(records: Iterable["BaseModel"]) -> None:
    """Prints one line without holding all records, and nothing if asking for the first one fails."""
    opening = b"["
    for record in records:
        sys.stdout.buffer.write(opening + record.model_dump_json().encode())
        opening = b","
    sys.stdout.buffer.write(b"[]\n" if opening == b"[" else b"]\n")
    sys.stdout.flush()


def note(text: str) -> None:
    """Prints progress or a warning."""
    print(_CONTROLS.sub(" ", text), file=sys.stderr, flush=True)


def can_ask() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def agrees(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def on_signal(stop: Callable[[], None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())


def exit_on_signal() -> None:
    """For the start of a long-running command, while it has nothing to flush and may be waiting for an answer."""
    on_signal(lambda: sys.exit(0))


def stop_on_signal() -> threading.Event:
    """An event that SIGINT or SIGTERM sets, so that a long-running command can flush and exit with 0."""
    stop = threading.Event()
    on_signal(stop.set)
    return stop
