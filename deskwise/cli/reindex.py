"""The command that changes the embedding model."""

from typing import Annotated

import typer

from deskwise.cli.terminal import say

commands = typer.Typer()


@commands.command()
def reindex(
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A sentence-transformers model; else `embedding_model`.")
    ] = None,
) -> None:
    """Index every entry anew, as for another embedding model."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from deskwise.runtime.stores import open_sink
    from deskwise.settings import load_settings

    sink = open_sink(load_settings())
    total = sum(count for (_, status), count in sink.store.counts().items() if status == "active")
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as progress:
        task = progress.add_task("Indexing", total=total)
        name = sink.reindex(model, lambda done: progress.advance(task, done))
    say(f"Indexed {total} {'entry' if total == 1 else 'entries'} with {name}.")
