"""Commands that read knowledge: list, show, search and prompt."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from deskwise.cli.terminal import App, Json, note, say, say_json, say_json_array
from deskwise.schemas.errors import InputError

commands = typer.Typer()

AppVersion = Annotated[str | None, typer.Option(metavar="V", help="The version that the agent has before it.")]
UiLanguage = Annotated[str | None, typer.Option(metavar="LANG", help="Prefer entries in this interface language.")]
MinScore = Annotated[float | None, typer.Option(metavar="X", help="The lowest score to accept; 0 never abstains.")]


@commands.command("list")
def list_entries(
    app: App = None,
    status: Annotated[Literal["active", "pending", "retired", "all"], typer.Option(help="Which entries.")] = "active",
    json: Json = False,
) -> None:
    """List entries, oldest first."""
    from deskwise.cli import entry_text
    from deskwise.cli.queries import context_of
    from deskwise.commands.knowledge import open_knowledge
    from deskwise.settings import load_settings

    app, found = context_of(app=app).app, False
    with open_knowledge(load_settings()) as knowledge:
        entries = knowledge.entries(app=app, status=status)
        if json:
            say_json_array(entries)
            return
        for entry in entries:
            say(entry_text.summary(entry))
            found = True
    if not found and (app or status != "active"):
        note("No such entries. `deskwise list --status all` lists every one.")
    elif not found:
        note("No active entries yet. Record a task with `deskwise up --allow APP`, or run `deskwise import PATH`.")


@commands.command()
def show(entry_id: Annotated[str, typer.Argument(metavar="ID")], json: Json = False) -> None:
    """Show one entry in full."""
    from deskwise.cli import entry_text
    from deskwise.commands.knowledge import open_knowledge
    from deskwise.settings import load_settings

    with open_knowledge(load_settings()) as knowledge:
        entry = knowledge.entry(entry_id)
    if json:
        say_json(entry)
    else:
        say(entry_text.in_full(entry))


@commands.command()
def search(
    query: Annotated[str | None, typer.Argument(metavar="QUERY", help="The task, in any words.")] = None,
    app: App = None,
    app_version: AppVersion = None,
    ui_language: UiLanguage = None,
    k: Annotated[int, typer.Option("-k", metavar="N", help="The most results.")] = 5,
    min_score: MinScore = None,
    mode: Annotated[
        Literal["fused", "semantic", "exact"], typer.Option(help="By meaning, keywords or both.")
    ] = "fused",
    kind: Annotated[
        list[str] | None, typer.Option("--kind", metavar="KIND", help="Only from a recording, document or agent_run.")
    ] = None,
    k_per_kind: Annotated[int | None, typer.Option(metavar="N", help="The most results of each source kind.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each term of the score.")] = False,
    queries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON lines, each with `query` and maybe `application`.")
    ] = None,
    json: Json = False,
) -> None:
    """Find the entries for a task, best first."""
    from deskwise.cli import entry_text
    from deskwise.cli.queries import read_queries, request_of
    from deskwise.commands.knowledge import open_knowledge
    from deskwise.serving.retrieval.requests import SearchRequest
    from deskwise.settings import load_settings

    if (query is None) == (queries is None):
        raise InputError("search needs one thing to look for; give either QUERY or --queries FILE")
    request = request_of(
        SearchRequest,
        query="each line's" if queries else query,
        app=app,
        app_version=app_version,
        ui_language=ui_language,
        k=k,
        min_score=min_score,
        mode=mode,
        kinds=tuple(dict.fromkeys(kind or ())),
        k_per_kind=k_per_kind,
        explain=explain,
    )
    requests = read_queries(queries, request) if queries else [request]
    # A file of queries is an evaluation, so what it doesn't find is no gap to be demonstrated.
    with open_knowledge(load_settings(gap_days=0 if queries else None)) as knowledge:
        for each in requests:
            hits = knowledge.search(each)
            if json:
                say_json(hits)
                continue
            if queries:
                say(f"# {entry_text.one_line(each.query)}")
            if hits:
                say("\n\n".join(map(entry_text.found, hits)) + ("\n" if queries else ""))
            else:
                note(
                    "Nothing found."
                    if min_score == 0
                    else "Nothing fits well enough. `--min-score 0` shows the nearest."
                )


@commands.command()
def prompt(
    task: Annotated[str, typer.Argument(metavar="TASK", help="What the agent is to do.")],
    app: App = None,
    app_version: AppVersion = None,
    ui_language: UiLanguage = None,
    role: Annotated[Literal["single", "planner", "grounder"], typer.Option(help="Which model it is for.")] = "single",
    min_score: MinScore = None,
    max_tokens: Annotated[int | None, typer.Option(metavar="N", help="The token budget.")] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Say which key elements are on this screen, and flag conflicts.")
    ] = None,
    json: Json = False,
) -> None:
    """Print the text to give an agent; nothing if nothing fits."""
    from deskwise.cli.queries import read_screenshot, request_of
    from deskwise.commands.knowledge import open_knowledge
    from deskwise.serving.access.shapes import PromptQuery
    from deskwise.settings import load_settings

    request = request_of(
        PromptQuery,
        task=task,
        app=app,
        app_version=app_version,
        ui_language=ui_language,
        role=role,
        min_score=min_score,
        max_tokens=max_tokens,
        screenshot=read_screenshot(screenshot) if screenshot else None,
    )
    with open_knowledge(load_settings()) as knowledge:
        built = knowledge.prompt(request)
    if json:
        say_json(built)
    elif built.text:
        say(built.text)
