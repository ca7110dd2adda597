"""Commands that run and mend the pipeline: `worker`, `dead-letters` and `rebuild`."""

from typing import Annotated

import typer

from deskwise.cli.terminal import Json, note, say, say_json, stop_on_signal

commands = typer.Typer()
_letters = typer.Typer(help="See and retry the records that a stage set aside.", no_args_is_help=True)
commands.add_typer(_letters, name="dead-letters")


@commands.command()
def worker(
    stages: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STAGE]...", help="Such as segmenter, annotator, sink or calibrator; else all."),
    ] = None,
) -> None:
    """Host the pipeline's stages on Kafka."""
    stop = stop_on_signal()

    from deskwise.hosting.worker import working
    from deskwise.settings import load_settings

    with working(load_settings(), stages or ()) as running:
        if running.wait_until_ready(stop):
            note(f"ready: hosting {', '.join(running.stages)}")
        while not stop.wait(0.5):
            running.check()


@commands.command()
def rebuild() -> None:
    """Rebuild a lost store from Kafka's evidence and image topics."""
    from deskwise.hosting.rebuilding import rebuild as rebuild_store
    from deskwise.settings import load_settings

    tally = rebuild_store(load_settings(), note)
    say(f"active entries: {tally['entries']}, from evidence: {tally['sink']}, images: {tally['images']}")


@_letters.command("list")
def list_letters(json: Json = False) -> None:
    """Show each with its stage and its reason, but not its content."""
    from contextlib import closing

    from deskwise.hosting.logs import open_log
    from deskwise.settings import load_settings
    from deskwise.transport.retries import standing_letters

    with closing(open_log(load_settings())) as log:
        found = standing_letters(log)
    if json:
        say_json([{"id": each.id, **each.letter.model_dump(mode="json"), "bytes": each.size} for each in found])
        return
    for each in found:
        reason = " ".join(each.letter.reason.split())
        say(f"{each.id}  {each.letter.at:%Y-%m-%d %H:%M}  {each.letter.stage:<10}  {reason}")
    if not found:
        note("There are no dead letters.")


@_letters.command("retry")
def retry_letters(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="As `list` shows them; else all.")] = None,
) -> None:
    """Send them through their stage again. One that fails again gets a new id."""
    from contextlib import closing

    from deskwise.hosting.local import LocalPipeline
    from deskwise.hosting.logs import open_log
    from deskwise.schemas.errors import InputError
    from deskwise.settings import load_settings
    from deskwise.transport.journal import Journal
    from deskwise.transport.retries import retry, standing_letters

    settings = load_settings()
    with closing(open_log(settings)) as log:
        found = {each.id: each for each in standing_letters(log)}
        if unknown := [key for key in ids or () if key not in found]:
            raise InputError(f"there is no dead letter {unknown[0]}; see `deskwise dead-letters list`")
        chosen, refused = [each for key, each in found.items() if not ids or key in ids], 0
        for each in chosen:
            try:
                retry(log, each)
            except InputError as error:
                refused += 1
                note(f"deskwise: {error}")
        if isinstance(log, Journal):
            LocalPipeline(settings, log).drain()
    say(f"retried: {len(chosen) - refused}, refused: {refused}")
    if refused:
        raise typer.Exit(2)
