"""What callers send and get back, besides searches. The server and the client share these, so they import little."""

import base64
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from deskwise.schemas.entry import Action, Element, Entry, RuleCondition, RuleKind, Status, Step
from deskwise.schemas.feedback import Failure, Outcome, Verifier
from deskwise.schemas.wire import AppName, Moment, Value
from deskwise.serving.prompts.requests import PromptRequest
from deskwise.serving.retrieval.requests import Hit, Query


def _as_base64(picture: object) -> object:
    return base64.b64encode(picture).decode() if isinstance(picture, bytes) else picture


def _named(app: str) -> str:
    if not app:
        raise ValueError("it is empty")
    return app


Screenshot = Annotated[str, BeforeValidator(_as_base64), Field(description="A PNG or JPEG file in base64.")]
Listed = Literal["active", "pending", "retired", "all"]

_Name = Annotated[str, Field(min_length=1, max_length=200)]
_Text = Annotated[str, Field(max_length=4000)]


class PromptQuery(PromptRequest):
    screenshot: Screenshot | None = None


class ReportedStep(Value):
    action: Action
    target: _Text | None = Field(None, description="The visible label; for a field, its caption.")
    text: _Text | None = Field(None, description="What was typed, the key, or a scroll's direction.")
    description: _Text = ""
    screenshot: Screenshot | None = None


class RunReport(Value):
    """How a run ended."""

    run_id: _Name = Field(description="Unique to the run, like a UUID. A run counts once, however often it is sent.")
    task: Query
    app: Annotated[AppName, AfterValidator(_named)]
    app_version: _Name | None = None
    ui_language: _Name | None = None
    outcome: Outcome
    verified_by: Verifier = Field("self", description="Taken as `self` from a token without the verify role.")
    used: tuple[_Name, ...] = Field((), max_length=50, description="The ids of the entries that the agent was given.")
    steps: tuple[ReportedStep, ...] = Field((), max_length=1000)
    failure: Failure | None = None


class Receipt(Value):
    run_id: str
    verified_by: Verifier = Field(description="What the verdict counts as.")
    used: tuple[str, ...] = Field(description="Those of the reported entries that exist.")


class Accepted(Value):
    """Durable, and on its way to the store."""

    id: str = Field(description="The entry's id.")


class PlanChange(Value):
    workflow: _Text | None = None
    steps: tuple[Step, ...] | None = Field(None, max_length=1000)
    cautions: tuple[_Text, ...] | None = Field(None, max_length=100)
    origins: tuple[int | None, ...] | None = Field(
        None,
        max_length=1000,
        description="For each of `steps`, the index of the one that it was, or null if it is new.",
    )
    renamed: dict[_Name, _Name] = Field({}, max_length=100, description="New names for parameters, by their old ones.")


class RuleChange(Value):
    """A house rule to add or, with an `id`, to correct. Only a `note` has a `text` of its own."""

    id: _Name | Literal[""] | None = None
    kind: RuleKind = "note"
    text: str = Field("", max_length=500)
    parameter: str | None = Field(None, max_length=200, description="For a `step`, the name of its field or control.")
    values: tuple[_Name, ...] = Field((), max_length=20)
    when: RuleCondition | None = None


class EntryChange(Value):
    """What is left out stays as it is."""

    title: Query | None = None
    plan: PlanChange | None = None
    elements: tuple[Element, ...] | None = Field(None, max_length=100)
    rules: tuple[RuleChange, ...] = Field((), max_length=40)
    dismissed_rules: tuple[_Name, ...] = Field((), max_length=40, description="The ids of rules to drop for good.")
    kept_rules: tuple[_Name, ...] = Field((), max_length=40, description="The ids of rules that need no more review.")
    status: Status | None = Field(None, description="`active` approves or restores.")
    revision: int | None = Field(
        None, ge=1, lt=2**53, description="The one that you saw. If what you change or approve differs now, 409."
    )


class Results(Value):
    results: tuple[Hit, ...]


class EntryPage(Value):
    entries: tuple[Entry, ...]
    next: str | None = Field(description="Pass it as `after` for the next page; null on the last.")


class Revisions(Value):
    revisions: tuple[Entry, ...]


class Update(Value):
    op: Literal["upsert", "delete", "reset"] = Field(
        description="`reset`: updates were missed, so list the entries again. Those that follow it have no gap."
    )
    id: str | None = None
    entry: Entry | None = None
    cursor: str = Field(description="Resumes just after this update.")


class Changes(Value):
    updates: tuple[Update, ...]
    cursor: str = Field(description="Pass it next time.")
    more: bool = Field(description="Whether to ask again at once.")


class Gap(Value):
    """A task that someone should demonstrate."""

    task: str
    app: str | None
    misses: int = Field(description="Searches that found nothing.")
    failures: int = Field(description="Runs that failed.")
    reason: str = Field(description="Why the last of them failed.")
    last_at: Moment


class Gaps(Value):
    gaps: tuple[Gap, ...]
