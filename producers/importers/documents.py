"""A written how-to, from any format or from the HTTP route: checked, scrubbed and made evidence."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from deskwise.privacy.text import scrub
from deskwise.producers.importers.files import Fault, lower_keys
from deskwise.schemas.entry import Plan, Step
from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Document, Image
from deskwise.schemas.names import app_name, derive_id
from deskwise.schemas.wire import explain

MAX_DOCUMENT_CHARACTERS = 100_000
"""Some forty pages; the entry must fit in one Kafka record."""

_Name = Annotated[str, Field(min_length=1, max_length=200)]
_SPELLINGS = {"app": "application", "appversion": "app_version", "uilanguage": "ui_language"}
_SEAM = "\n\x1e\n"


class HelpDocument(BaseModel):
    """A written how-to."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    id: _Name | None = Field(None, description="A later document with this id and application revises this one.")
    application: _Name | None = None
    request: str = Field(min_length=1, max_length=2000, description="The task.")
    guidance: list[str] = Field(
        max_length=1000, fail_fast=True, description="The steps: a list, or one string with a step a line."
    )
    app_version: _Name | None = None
    ui_language: _Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _ignore_key_case(cls, fields: Any) -> Any:
        plain = lower_keys(fields, "a help document: an object with application, request and guidance")
        spelt = {_SPELLINGS.get(re.sub("[ _-]", "", key), key): value for key, value in plain.items()} | plain
        return {key: value for key, value in spelt.items() if value != "" or key in ("request", "guidance")}

    @field_validator("guidance", mode="before")
    @classmethod
    def _split_lines(cls, guidance: Any) -> Any:
        if not isinstance(guidance, str):
            return guidance
        return [line for line in guidance[: 2 * MAX_DOCUMENT_CHARACTERS].splitlines() if line.strip()]

    @model_validator(mode="after")
    def _check_size(self) -> "HelpDocument":
        if sum(map(len, self.guidance)) > MAX_DOCUMENT_CHARACTERS:
            raise ValueError(f"guidance is over {MAX_DOCUMENT_CHARACTERS:,} characters")
        if not any(self.guidance):
            raise ValueError("guidance has no steps")
        return self

    def to_evidence(self, app: str, origin: object, ref: str) -> Document:
        """`origin` tells a document without an `id` from all others, and `ref` is what its source then shows."""
        app = app_name(app)
        return Document(
            id=derive_id("document", app, self.id) if self.id else derive_id("unnamed document", app, origin),
            app=app,
            at=datetime.now(UTC),
            ref=self.id or scrub(ref.encode(errors="replace").decode()),
            app_version=self.app_version,
            ui_language=self.ui_language,
            title=scrub(self.request),
            plan=Plan(steps=tuple(Step(description=line) for line in _scrub_lines(self.guidance))),
        )


def _scrub_lines(lines: Sequence[str]) -> list[str]:
    """As one text, since a private key runs over many lines."""
    joined = _SEAM.join(line.replace("\x1e", " ").replace("\r\n", "\n") for line in lines if line)
    return scrub(joined).split(_SEAM) if joined else []


class Written(NamedTuple):
    """A document as a reader found it. Without an id of its own, its evidence's id derives from its content."""

    place: str
    document: Document
    has_id: bool
    images: Sequence[Image] = ()
    doubts: Sequence[str] = ()
    """Why its steps may have been misread."""


class NotAHowToError(InputError):
    """A page that gives no steps. Folders hold many such, so there it is only a warning."""


def write_up(
    path: Path, place: str, fields: object, app: str | None, workflow: str = "", cautions: Sequence[str] = ()
) -> Written | Fault:
    """Checks and scrubs a document of any format, given as the fields of a help document."""
    try:
        how_to = HelpDocument.model_validate(fields)
    except ValidationError as error:
        return Fault(f"{place}: {explain(error)}; correct the document")
    if not (application := how_to.application or app):
        return Fault(f"{place} names no application; add one or pass --app")
    if len(workflow) + sum(map(len, cautions)) > MAX_DOCUMENT_CHARACTERS // 2:
        return Fault(f"{place}: its notes are over {MAX_DOCUMENT_CHARACTERS // 2:,} characters; shorten them")
    document = how_to.to_evidence(application, (how_to.request, how_to.guidance), path.name)
    if workflow or cautions:
        plan = Plan(workflow=scrub(workflow), steps=document.plan.steps, cautions=tuple(_scrub_lines(cautions)))
        document = document.model_copy(update={"plan": plan})
    return Written(place, document, how_to.id is not None)
