"""What commands share: results on stdout, all else on stderr, and an orderly stop on a signal."""

import re
import signal
import sys
import threading
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", help="Agree without being asked.")]
App = Annotated[str | None, typer.Option("--app", metavar="APP", help="Only this application.")]
Allow = Annotated[list[str] | None, typer.Option("--allow", metavar="APP", help="An application's name or a glob.")]
Idle = Annotated[float | None, typer.Option("--idle", metavar="S", help="Seconds without input that end a task.")]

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


def note(text: str) -> None:
    """Prints progress or a warning."""
    print(_CONTROLS.sub(" ", text), file=sys.stderr, flush=True)


def stop_on_signal() -> threading.Event:
    """An event that SIGINT or SIGTERM sets, so that a long-running command can flush and exit with 0."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return stop
