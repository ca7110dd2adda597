"""`import` and `export`."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from deskwise.cli.terminal import Idle, note, say

commands = typer.Typer()


class ExportFormat(StrEnum):
    skills = "skills"
    ufo = "ufo"
    markdown = "markdown"
    training = "training"
    archive = "archive"


@commands.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.")],
    app: Annotated[
        str | None, typer.Option("--app", metavar="APP", help="The application, where a file names none.")
    ] = None,
    idle: Idle = None,
) -> None:
    """Turn recordings and documents into knowledge.

    Takes UFO help documents (JSON, JSON Lines, XML) and examples (YAML), Steps Recorder files,
    how-tos in Markdown, HTML, text, Word, PDF and CSV, UI logs in CSV,
    the recording folders of Deskwise, AgentNetTool, DuckTrack and openadapt-capture, screen videos, and archives.
    """
    try:
        _import(paths, app, idle)
    except KeyboardInterrupt:
        note("stopped before the end; run the same command again to finish")


def _import(paths: list[Path], app: str | None, idle: float | None) -> None:
    from deskwise.commands.import_files import import_paths
    from deskwise.settings import load_settings
    from deskwise.transport import audit

    tally = import_paths(paths, settings := load_settings(idle=idle), app, _note)
    taken = {"recordings": tally.recordings.total(), "documents": tally.documents.total()}
    audit.note(settings, "import", **taken, archived_entries=tally.archived_entries)
    counts = [_changes("recordings", tally.recordings), _changes("documents", tally.documents)]
    counts += [_changes("UI logs", tally.logs)] * bool(tally.logs)
    counts += [f"entries from archives: {tally.archived_entries}"] * bool(tally.archived_entries)
    counts += [f"other files passed over: {tally.passed_over}"] * bool(tally.passed_over)
    say(", ".join([*counts, f"failed: {len(tally.faults)}"]))
    if tally.faults:
        raise typer.Exit(2)


def _note(text: str) -> None:
    note(text.replace("\n", " "))


def _changes(what: str, changes: Mapping[str, int]) -> str:
    parts = [
        f"{changes[kind]} {kind}"
        for kind in ("new", "revised", "unchanged", "restored", "removed")
        if changes.get(kind)
    ]
    total = sum(changes.values()) - changes.get("removed", 0)
    return f"{what}: {total}" + (f" ({', '.join(parts)})" if parts else "")


@commands.command()
def export(
    format: Annotated[ExportFormat, typer.Option("--format", case_sensitive=False, help="Whom it is for.")],
    out: Annotated[Path, typer.Option("--out", metavar="PATH", help="A folder; for an archive, a file.")],
) -> None:
    """Write knowledge out, for other agents, for people, for training, or to restore elsewhere."""
    from deskwise.commands.export import export as write_export
    from deskwise.settings import load_settings

    count, place = write_export(load_settings(), format, out)
    say(f"{'samples' if format is ExportFormat.training else 'entries'}: {count}, written to {place}")
