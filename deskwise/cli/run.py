"""`deskwise run`: does a task on the live screen."""

from typing import TYPE_CHECKING, Annotated

import typer

from deskwise.cli.terminal import Allow, App, Json, Yes, agrees, can_ask, note, on_signal, say, say_json
from deskwise.schemas.errors import DeskwiseError, InputError

if TYPE_CHECKING:
    from deskwise.runner.agent import Job
    from deskwise.settings import Settings

commands = typer.Typer()


def _value(pair: str) -> tuple[str, str]:
    field, equals, value = pair.partition("=")
    if not equals or not field.strip():
        # It isn't quoted, since it may be a password with its field left off.
        raise InputError("a --set has no field; write it like --set 'Quantity=12'")
    return field.strip(), value


def _ask(job: "Job", settings: "Settings") -> None:
    from deskwise.runner.script import tell

    if not can_ask():
        raise InputError("run asks before it acts; use it in a terminal, or add --yes")
    if settings.model_url:
        note(f"The model {settings.model} will see the allowed windows and choose each action, guided by this entry.")
    for number, move in enumerate(job.moves, 1):
        note(f"  {number}. {tell(move)}")
    if not agrees(f"{settings.abort_key} aborts. Take over the pointer and keyboard?"):
        raise InputError("nothing was done; answer y, or add --yes")


@commands.command()
def run(
    task: Annotated[str, typer.Argument(metavar="TASK", help="What to do, in any words.")],
    app: App = None,
    allow: Allow = None,
    values: Annotated[
        list[str] | None, typer.Option("--set", metavar="FIELD=VALUE", help="What to put in a step's target.")
    ] = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Do a task on the live screen, from stored knowledge."""
    from deskwise.cli.queries import request_of
    from deskwise.commands.knowledge import open_knowledge
    from deskwise.commands.run import acting, open_live_screen
    from deskwise.runner.agent import Agent
    from deskwise.runtime.models import open_model
    from deskwise.serving.retrieval.requests import SearchRequest
    from deskwise.settings import load_settings

    request, pairs = request_of(SearchRequest, query=task, app=app), [_value(pair) for pair in values or ()]
    settings = load_settings(allow=allow)
    with open_live_screen(settings) as live, open_knowledge(settings) as knowledge:
        agent = Agent(knowledge, open_model(settings), settings)
        job = agent.prepare(request, pairs, live)
        note(f"“{job.entry.title}” in {job.entry.app} (entry {job.entry.id})")
        if job.unserved:
            note(f"warning: it may not cover “{'”, “'.join(job.unserved)}”; run each part by itself")
        if not yes:
            _ask(job, settings)
        on_signal(live.abort.set)
        with acting(settings.home):
            outcome = agent.perform(job, live, note)
        summary = agent.report(job, outcome, live.version(job.entry.app))
    if json:
        say_json(summary)
    elif summary.succeeded:
        say(f"Done: {summary.title}")
    if not summary.succeeded:
        raise DeskwiseError(f"stopped at step {summary.steps_done + 1}: {summary.reason}")
