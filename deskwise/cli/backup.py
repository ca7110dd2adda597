"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from deskwise.cli.terminal import note, say

commands = typer.Typer()


@commands.command()
def backup(file: Annotated[Path, typer.Argument(metavar="FILE", help="A new zip file.")]) -> None:
    """Save this machine's knowledge, erasures, tokens and settings, also while it runs."""
    from deskwise.commands.backup import back_up
    from deskwise.settings import load_settings

    say(f"entries: {back_up(load_settings(), file)}, written to {file}")
    note("It holds the admin token and your settings, so keep it private.")


@commands.command()
def restore(file: Annotated[Path, typer.Argument(metavar="FILE", help="From `deskwise backup`.")]) -> None:
    """Add what a backup has and this machine lacks, also while it runs. What was erased stays out."""
    from deskwise.commands import backup as backups
    from deskwise.settings import load_settings

    say(f"restored from {file}, which holds entries: {backups.restore(load_settings(), file, note)}")
