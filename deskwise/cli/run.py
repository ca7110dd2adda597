"""`deskwise run`: does a task on the live screen."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskwise.cli.terminal import Allow, App, Json, Yes, agrees, can_ask, note, on_signal, say, say_json
from deskwise.schemas.errors import DeskwiseError, InputError

if TYPE_CHECKING:
    from deskwise.runner.agent import Job
    from deskwise.runner.batch import RowRuns
    from deskwise.runner.ending import Summary
    from deskwise.runner.live_screen import LiveScreen
    from deskwise.settings import Settings

commands = typer.Typer()


def _value(pair: str) -> tuple[str, str]:
    field, equals, value = pair.partition("=")
    if not equals or not field.strip():
        # It isn't quoted, since it may be a password with its name left off.
        raise InputError("a --set has no name; write it like --set 'Quantity=12'")
    return field.strip(), value


def _ask(job: "Job", settings: "Settings", times: str = "") -> None:
    if not can_ask():
        raise InputError("run asks before it acts; use it in a terminal, or add --yes")
    if job.script is None:
        note(f"The model {settings.model} will see the allowed windows and choose each action, guided by this entry.")
    for step in job.script.steps if job.script else ():
        note(f"  {step.at + 1}. {step}{' (commits)' * step.commits}")
    if not agrees(f"{settings.abort_key} aborts. Take over the pointer and keyboard{times}?"):
        raise InputError("nothing was done; answer y, or add --yes")


def _tell(summary: "Summary", *, json: bool) -> None:
    if json:
        say_json(summary)
    if summary.status in ("done", "dry run"):
        (note if json else say)(summary.told())
        return
    if summary.remaining:
        note(f"Left to do: {'; '.join(summary.remaining)}")
    raise DeskwiseError(summary.told())


def _run_rows(batch: "RowRuns", live: "LiveScreen", *, json: bool) -> None:
    count = len(batch.open)
    for number, (at, summary) in enumerate(batch.run(live, lambda _: None), 1):
        row = int(batch.file.results[at].row)
        note(f"{number}/{count} row {row}: {summary.told()}")
        if json:
            say_json({"row": row, **summary.model_dump(mode="json")})
    _tell_rows(batch, json=json)


def _tell_rows(batch: "RowRuns", *, json: bool) -> None:
    results = batch.file.results
    done = sum(result.result == "done" for result in results)
    told = f"{done} of {len(results)} rows are done; see {batch.file.path}"
    if done == len(results):
        (note if json else say)(told)
        return
    if unknown := [result.row for result in results if result.result != "done" and not result.is_open]:
        note(f"May have been committed, and won't be run again; check in the application: row {', '.join(unknown)}")
    if batch.halt:
        note(f"Stopped early, since {batch.halt}")
    raise DeskwiseError(told + (". The same command goes on with the rest" if batch.open else ""))


@commands.command()
def run(
    task: Annotated[str | None, typer.Argument(metavar="[TASK]", help="What to do, in any words.")] = None,
    entry: Annotated[str | None, typer.Option(metavar="ID", help="Run this entry, with no search.")] = None,
    app: App = None,
    allow: Allow = None,
    values: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A parameter's value.")
    ] = None,
    each: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="One run for each row; the header holds parameter names.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Fill in everything, and stop before the commit.")] = False,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Do a task on the live screen, from stored knowledge. It exits with 0 only if the outcome was seen."""
    from deskwise.cli.queries import request_of
    from deskwise.commands.knowledge import open_knowledge
    from deskwise.commands.run import acting, open_live_screen
    from deskwise.runner.agent import Agent
    from deskwise.runner.batch import RowRuns
    from deskwise.runner.performer import RunHooks
    from deskwise.runtime.models import open_model
    from deskwise.serving.retrieval.requests import SearchRequest
    from deskwise.settings import load_settings

    if task is None and not entry:
        raise InputError("nothing says what to do; give a TASK or --entry ID")
    request = None if entry else request_of(SearchRequest, query=task, app=app)
    given, settings = [_value(pair) for pair in values or ()], load_settings(allow=allow)
    with open_live_screen(settings) as live, open_knowledge(settings) as knowledge:
        agent = Agent(knowledge, open_model(settings), settings)
        chosen = agent.search(request, given, live) if request else agent.take(entry or "")
        note(f"“{chosen.entry.title}” in {chosen.entry.app} (entry {chosen.entry.id})")
        if chosen.unserved:
            note(f"warning: it may not cover “{'”, “'.join(chosen.unserved)}”; run each part by itself")
        batch = RowRuns(agent, chosen, given, each) if each else None
        if batch and not batch.open:
            _tell_rows(batch, json=json)
            return
        job = batch.jobs[batch.open[0]] if batch else agent.prepare(chosen, given, scripted=dry_run)
        agent.check_open(job, live)
        if not yes:
            _ask(job, settings, f" for {len(batch.open)} rows" if batch and not dry_run else "")
        on_signal(live.abort.set)
        with acting(settings.home):
            if batch and not dry_run:
                _run_rows(batch, live, json=json)
                return
            ending = agent.perform(job, live, RunHooks(note), dry=dry_run)
        _tell(agent.report(job, ending, live.version(job.entry.app)), json=json)
