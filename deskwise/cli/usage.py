"""`usage`."""

import typer

from deskwise.cli.terminal import Json, note, say, say_json

commands = typer.Typer()


@commands.command()
def usage(json: Json = False) -> None:
    """Show the model's calls and tokens on this machine, by day."""
    from contextlib import closing

    from deskwise.llm.ledger import UsageLedger
    from deskwise.settings import load_settings

    with closing(UsageLedger(load_settings().home)) as ledger:
        rows = ledger.usage()
    if json:
        say_json([row._asdict() for row in rows])
    elif not rows:
        note("No model has been called from this machine.")
    else:
        for day, purpose, calls, taken, given in rows:
            say(f"{day}  {purpose:<12} {calls:>6} calls  {taken:>10,} tokens in  {given:>8,} out")
