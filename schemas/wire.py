"""The wire format of every record: one line of JSON, then, for frames and images, a newline and raw bytes."""

from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Any, Generic, TypeVar

import orjson
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from deskwise.schemas.errors import FormatError
from deskwise.schemas.migration import migrated
from deskwise.schemas.names import app_name

VERSION = 1
"""Raised only for a change that an older reader would misread. Readers ignore fields that they don't know."""
KNOWLEDGE_VERSION = 2
"""That of entries and evidence. A workstation reads and writes neither, so it need not be upgraded with the server."""


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError as error:
        raise ValueError("the date is out of range") from error


AppName = Annotated[str, Field(max_length=200), AfterValidator(app_name)]
Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


class Value(BaseModel):
    """An immutable part of a record."""

    # Validators are built on first use, so a short command pays only for the records that it touches.
    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)


class Record(Value):
    """What travels on a topic or is stored."""

    v: int = Field(VERSION, ge=1, le=VERSION, description="The format version.")


class KnowledgeRecord(Record):
    """An entry or evidence. One of an earlier version is migrated as it is read, also inside another record."""

    v: int = Field(KNOWLEDGE_VERSION, ge=1, le=KNOWLEDGE_VERSION, description="The format version.")

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, fields: object) -> object:
        return migrated(fields)


class BinaryRecord(Record):
    """A record with raw bytes, which follow its JSON on the wire."""

    payload: bytes = Field(b"", exclude=True, repr=False)


def encode(record: Record) -> bytes:
    header = orjson.dumps(record.model_dump(), option=orjson.OPT_UTC_Z)
    return header + b"\n" + record.payload if isinstance(record, BinaryRecord) else header


def explain(error: ValidationError) -> str:
    """The first fault in one line. It leaves out the offending value, which may be private."""
    fault = error.errors(include_input=False, include_url=False)[0]
    place = ".".join(str(part) for part in fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message


R = TypeVar("R")


class Decoder(Generic[R]):
    """Parses the bytes of one kind of record, or of a union of kinds."""

    def __init__(self, name: str, shape: Any, version: int = VERSION) -> None:
        self._version = version
        self._name = name
        self._shape = shape

    @cached_property
    def adapter(self) -> TypeAdapter[R]:
        return TypeAdapter(self._shape)

    def quickly(self, data: bytes | None) -> R:
        """The same as a call, for `Record`s only, and in half the time for a short one with no payload."""
        if data and b"\n" not in data:
            try:
                record: R = self.adapter.validator.validate_json(data)
            except ValidationError:
                return self(data)  # It names the cause.
            return record
        return self(data)

    def __call__(self, data: bytes | None) -> R:
        """Raises `FormatError` for anything but a whole record of a known version."""
        header, newline, payload = (data or b"").partition(b"\n")
        try:
            fields = orjson.loads(header)
        except orjson.JSONDecodeError as error:
            raise FormatError(f"{self._name} record: not JSON ({error.msg})") from None
        if not isinstance(fields, dict):
            raise FormatError(f"{self._name} record: not a JSON object")
        version = fields.get("v", VERSION)
        if isinstance(version, int) and version > self._version:
            raise FormatError(f"{self._name} record: format {version} is from a later release; upgrade Deskwise")
        if newline:
            fields["payload"] = payload
        try:
            return self.adapter.validate_python(fields)
        except ValidationError as error:
            raise FormatError(f"{self._name} record: {explain(error)}") from None
