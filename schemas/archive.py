"""An archive: a zip of JSON Lines files that holds a whole store, without its index."""

from typing import Annotated

from pydantic import Field

from deskwise.schemas.wire import Decoder, Moment, Record

MANIFEST = "deskwise-archive.json"
ERASURES = "erasures.jsonl"
IMAGES = "images.jsonl"
"""Each line is an image's record, with its bytes in Base64 as `data`."""
EVIDENCE = "evidence.jsonl"
OPENINGS = "entries.jsonl"
"""The `opening` of each entry's `History`."""
REVISIONS = "revisions.jsonl"
"""The rest of each entry's `History`."""

MEMBERS = (ERASURES, OPENINGS, IMAGES, EVIDENCE, REVISIONS)
"""In the order in which they are restored."""


class Manifest(Record):
    exported_at: Moment
    lines: dict[str, Annotated[int, Field(ge=0)]] = Field(description="How many records each member has.")


decode_manifest: Decoder[Manifest] = Decoder("archive manifest", Manifest)
