"""One task's metadata, and where its activity lies."""

from typing import Literal, NamedTuple

from pydantic import Field

from deskwise.schemas.activity import Window
from deskwise.schemas.names import derive_id
from deskwise.schemas.wire import AppName, Decoder, Record

Ending = Literal["idle", "switch", "label", "pause", "stop", "limit", "silence"]


class Position(NamedTuple):
    """Where an activity record lies: in its session, and in its partition of the log."""

    seq: int
    offset: int


class Segment(Record):
    id: str = Field(description="Derived from the session and the task's first input.")
    stream: str
    session: str
    contributor: str | None = None
    base: Position = Field(description="The full frame that the task's frames decode from.")
    first: Position = Field(description="The task's first input. Input between `base` and this is another task's.")
    last: Position = Field(description="The last record that belongs to the task.")
    window: Window = Field(description="The window that took the first input.")
    app: AppName
    app_version: str | None = None
    label: str | None = None
    started_at: float
    ended_at: float = Field(description="The time of the last input.")
    duration: float
    clicks: int
    keys: int = Field(description="Shortcuts, and bursts of typing.")
    scrolls: int
    ending: Ending
    provisional: bool = Field(False, description="Its workstation went silent. Late activity may supersede it.")


def part_id(segment_id: str, number: int) -> str:
    """The id of each task that ends in a segment. The first has the segment's own."""
    return derive_id("part", segment_id, number) if number else segment_id


decode_segment: Decoder[Segment] = Decoder("segment", Segment)
