"""How an agent's run ended."""

from typing import Annotated, Literal

from pydantic import Field

from deskwise.schemas.entry import Action
from deskwise.schemas.wire import AppName, Decoder, Moment, Record, Value

Outcome = Literal["success", "failure"]
Verifier = Literal["verifier", "person", "self"]

_Name = Annotated[str, Field(min_length=1, max_length=200)]
_Text = Annotated[str, Field(max_length=4000)]


class RunStep(Value):
    action: Action
    target: _Text | None = None
    text: _Text | None = None
    description: _Text = ""
    image: _Name | None = Field(None, description="The hash of the screenshot before the step.")


class Failure(Value):
    step: int | None = Field(None, ge=0, le=1000, description="An index into the run's steps.")
    reason: _Text = ""
    kind: Literal["knowledge", "environment"] = Field("knowledge", description="An outage changes no ranking.")


class Feedback(Record):
    run_id: _Name
    task: _Text
    app: AppName
    app_version: _Name | None = None
    ui_language: _Name | None = None
    outcome: Outcome
    verified_by: Verifier = "self"
    used: tuple[_Name, ...] = Field((), max_length=50)
    steps: tuple[RunStep, ...] = Field((), max_length=1000)
    failure: Failure | None = None
    reporter: _Name = Field(description="Who reported it, as the server knows them.")
    contributor: _Name | None = Field(None, description="The person whom the reporter stands for, if any.")
    scope: tuple[AppName, ...] = Field((), description="The applications of the reporter's token; empty for all.")
    wordings: dict[str, str] = Field({}, description="For each entry in `used`, its wording when the run was reported.")
    at: Moment


decode_feedback: Decoder[Feedback] = Decoder("feedback", Feedback)
