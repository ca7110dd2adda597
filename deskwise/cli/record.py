"""Commands that record, steer the running recorder, and show what a recording holds."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskwise.cli.consent import require_allowed, require_consent
from deskwise.cli.terminal import CHECK_SECONDS, Allow, Json, Yes, exit_on_signal, note, say, say_json, stop_on_signal
from deskwise.schemas.errors import InputError

if TYPE_CHECKING:
    from deskwise.producers.status import Status

commands = typer.Typer()
_agent = typer.Typer(help="Keep an agent's input out of the recording.", no_args_is_help=True)
commands.add_typer(_agent, name="agent")


@commands.command()
def record(
    allow: Allow = None,
    yes: Yes = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a recording folder, not the spool.")] = None,
) -> None:
    """Record the allowed applications, without processing."""
    exit_on_signal()

    from contextlib import ExitStack

    from deskwise.commands.record import describe_start, recording
    from deskwise.runtime.backend import ActivityIntake
    from deskwise.runtime.choice import open_backend
    from deskwise.settings import load_settings

    settings = load_settings(allow=allow)
    require_allowed(settings)
    require_consent(settings, yes)
    stop = stop_on_signal()
    with ExitStack() as exits:
        if out:
            from deskwise.producers.recording import RecordingWriter

            target = ActivityIntake(exits.enter_context(RecordingWriter(out)).write, lambda: None)
        else:
            backend = exits.enter_context(open_backend(settings))
            target = exits.enter_context(backend.intake(stop, process=False))
        recorder = exits.enter_context(recording(settings, target.write))
        note(f"ready: {describe_start(recorder.status(), settings)}; {settings.pause_key} pauses, Ctrl+C stops")
        while not stop.wait(CHECK_SECONDS):
            target.check()
            recorder.check()


def _send(command: str, text: str | None = None) -> "Status":
    from deskwise.producers.control import send
    from deskwise.settings import load_settings

    return send(load_settings().home, command, text)


@commands.command()
def label(
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="What the task achieves.")] = None,
    end: Annotated[bool, typer.Option("--end", help="End the labelled task.")] = False,
) -> None:
    """Name the task that you are about to do, or end it."""

    if end == (text is not None):
        raise InputError('give either a text or --end, like `deskwise label "Export the report"`')
    status = _send("label", text)
    note("task ended" if end else f"task: {status.label}; {status.summary}")


@commands.command()
def pause() -> None:
    """Stop capturing until `resume`."""
    note(_send("pause").summary)


@commands.command()
def resume() -> None:
    """Go on capturing."""
    note(_send("resume").summary)


@_agent.command()
def begin() -> None:
    """An agent takes over the pointer and the keyboard."""
    note(_send("agent-begin").summary)


@_agent.command()
def end() -> None:
    """The agent has finished."""
    note(_send("agent-end").summary)


@commands.command()
def status(json: Json = False) -> None:
    """Show what the running recorder is doing, and what it has written."""
    from deskwise.runtime.choice import open_backend
    from deskwise.settings import load_settings

    found, settings = _send("status"), load_settings()
    with open_backend(settings) as backend:
        waiting = {} if (spooled := backend.spooled()) is None else {"spooled": spooled}
    if json:
        say_json(found.model_dump() | waiting)
        return
    say(f"state: {found.summary}")
    if found.fault:
        say(f"fault: {found.fault}")
    say(f"allowed: {', '.join(found.allow) or 'nothing'}")
    say(f"in front: {found.app or 'a window that is not recorded'}")
    say(f"task: {found.label or 'no label'}")
    say(f"accessibility: {'on' if found.accessibility else 'off, so no control names, typed text or field masks'}")
    written = f"{found.records} records, {found.frames} of them frames ({found.frame_bytes / 1e6:.1f} MB)"
    say(f"written: {written}, the last {max(0, time.time() - (found.written_at or 0)):.0f} s ago")
    if waiting:
        say(f"waiting for Kafka: {waiting['spooled']} records")


@commands.command()
def inspect(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A recording folder.")],
    frames: Annotated[Path | None, typer.Option(metavar="OUT", help="Also write each frame there as a PNG.")] = None,
    json: Annotated[bool, typer.Option("--json", help="The output is JSON lines either way.")] = False,
) -> None:
    """Print every record of a recording as a JSON line."""
    from deskwise.producers.inspection import inspect_recording

    for line in inspect_recording(folder, frames):
        say_json(line)
