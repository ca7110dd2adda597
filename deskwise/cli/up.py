"""`up` and `demo`."""

import typer

from deskwise.cli.consent import require_consent
from deskwise.cli.terminal import CHECK_SECONDS, Allow, Idle, Port, Yes, exit_on_signal, note, say, stop_on_signal

commands = typer.Typer()


@commands.command()
def up(allow: Allow = None, yes: Yes = False, idle: Idle = None, port: Port = None) -> None:
    """Record, process and serve on this machine."""
    exit_on_signal()

    from deskwise.commands.record import describe_start, recording
    from deskwise.commands.serve import listen, serving
    from deskwise.runtime.choice import open_backend
    from deskwise.settings import load_settings

    settings = load_settings(allow=allow, idle=idle, port=port)
    require_consent(settings, yes)
    stop = stop_on_signal()
    with (
        listen(settings, or_any_port=True) as listener,
        open_backend(settings) as backend,
        backend.intake(stop, process=True) as pipeline,
        recording(settings, pipeline.write) as recorder,
        serving(settings, listener, recorder) as server,
    ):
        note(f"ready: {describe_start(recorder.status(), settings)}; {server.describe()}")
        while not stop.wait(CHECK_SECONDS) and not server.stopped.done():
            pipeline.check()
            recorder.check()


@commands.command()
def demo() -> None:
    """Turn a bundled recording into knowledge, search it and print a prompt."""
    from deskwise.commands.demo import demonstrate

    for text in demonstrate(note):
        say(text)
    note("\nTo learn from your own work: deskwise up --allow APP")
