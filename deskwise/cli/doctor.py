"""The command that checks this computer."""

from typing import Annotated

import typer

from deskwise.cli.terminal import Json, note, say, say_json

commands = typer.Typer()


@commands.command()
def doctor(
    self_test: Annotated[
        bool, typer.Option("--self-test", help="Type into dialogs of its own, and check what is recorded of them.")
    ] = False,
    json: Json = False,
) -> None:
    """Check the display, permissions, accessibility, models and store, and say how to fix each."""
    from deskwise.commands import doctor as checks
    from deskwise.settings import load_settings

    settings = load_settings()
    if self_test:
        note("Deskwise will open three dialogs and type into them. Keep your hands off for about 15 seconds.")
    results = []
    for result in (checks.self_test if self_test else checks.examine)(settings):
        results.append(result)
        if not json:
            say(f"{result.state:8}{result.check}: {result.detail}")
    if json:
        say_json([result._asdict() for result in results])
    raise typer.Exit(int(any(result.state == "failed" for result in results)))
