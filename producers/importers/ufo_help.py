"""Help documents in UFO's JSON shape: `application`, `request` and `guidance`. One a file, an array, or one a line."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from deskwise.redaction.text import scrub
from deskwise.schemas.entry import Plan, Step
from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Document
from deskwise.schemas.names import app_name, derive_id
from deskwise.schemas.wire import explain

MAX_FILE_BYTES = 200_000_000
MAX_DOCUMENT_CHARACTERS = 100_000
"""Some forty pages; the entry must fit in one Kafka record."""

_Name = Annotated[str, Field(min_length=1, max_length=200)]


class HelpDocument(BaseModel):
    """A written how-to."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    id: _Name | None = Field(None, description="A later document with this id and application revises this one.")
    application: _Name | None = None
    request: str = Field(min_length=1, max_length=2000, description="The task.")
    guidance: list[str] = Field(max_length=1000, description="The steps: a list, or one string with a step a line.")
    app_version: _Name | None = None
    ui_language: _Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _ignore_key_case(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            raise ValueError("a help document is an object with application, request and guidance")
        plain = {str(key).strip().lower(): value for key, value in fields.items()}
        if len(plain) != len(fields):
            raise ValueError("two keys differ only in case")
        return plain

    @field_validator("guidance", mode="before")
    @classmethod
    def _split_lines(cls, guidance: Any) -> Any:
        return guidance.splitlines() if isinstance(guidance, str) else guidance

    @model_validator(mode="after")
    def _check_size(self) -> "HelpDocument":
        if sum(map(len, self.guidance)) > MAX_DOCUMENT_CHARACTERS:
            raise ValueError(f"guidance is over {MAX_DOCUMENT_CHARACTERS:,} characters")
        return self

    def to_evidence(self, app: str, origin: object, ref: str) -> Document:
        """`origin` tells a document without an `id` from all others, and `ref` is what its source then shows."""
        app = app_name(app)
        return Document(
            id=derive_id("document", app, self.id) if self.id else derive_id("unnamed document", app, origin),
            app=app,
            at=datetime.now(UTC),
            ref=self.id or scrub(ref),
            app_version=self.app_version,
            ui_language=self.ui_language,
            title=scrub(self.request),
            plan=Plan(steps=tuple(Step(description=scrub(line)) for line in self.guidance if line)),
        )


def read_help(path: Path, app: str | None = None) -> Iterator[Document]:
    """`app` is for documents that name none. Raises `InputError` at the first document that can't be read."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB; split it")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8; save it as UTF-8") from None
    items = _items(path, text)
    requests: Counter[str] = Counter()
    for place, fields in items:
        try:
            document = HelpDocument.model_validate(fields)
        except ValidationError as error:
            raise InputError(f"{place}: {explain(error)}; correct the document") from None
        application = document.application or app
        if not application:
            raise InputError(f"{place} names no application; add one or pass --app")
        requests[document.request] += 1
        within = (
            None
            if path.suffix.lower() == ".json" and len(items) == 1
            else (document.request, requests[document.request])
        )
        yield document.to_evidence(application, (str(path.resolve()), within), path.name)


def _items(path: Path, text: str) -> list[tuple[str, object]]:
    if path.suffix.lower() == ".json":
        whole = _parse(str(path), text)
        if not isinstance(whole, list):
            return [(str(path), whole)]
        return [(f"{path}, document {number}", fields) for number, fields in enumerate(whole, 1)]
    lines = [(f"{path}, line {number}", line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    return [(place, _parse(place, line)) for place, line in lines]


def _parse(place: str, text: str) -> object:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InputError(f"{place} is not valid JSON: {error}; correct it") from None
