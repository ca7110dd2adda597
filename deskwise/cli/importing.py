"""`import`."""

from pathlib import Path
from typing import Annotated

import typer

from deskwise.cli.terminal import Idle, note, say

commands = typer.Typer()


@commands.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.")],
    app: Annotated[str | None, typer.Option(metavar="APP", help="The application, where a file names none.")] = None,
    idle: Idle = None,
) -> None:
    """Turn recordings and documents into knowledge."""
    from deskwise.hosting.importing import import_paths
    from deskwise.settings import load_settings

    tally = import_paths(paths, load_settings(idle=idle), app, note)
    say(f"recordings: {tally.recordings}, documents: {tally.documents}, failed: {len(tally.faults)}")
    if tally.faults:
        raise typer.Exit(2)
