"""What must never come back."""

from pydantic import Field

from deskwise.schemas.wire import Decoder, Moment, Record


class Erasure(Record):
    """Kept for ever, so it holds ranges and salted hashes, never the erased content."""

    id: str
    at: Moment
    evidence: tuple[str, ...] = Field((), description="The ids of erased evidence.")


decode_erasure: Decoder[Erasure] = Decoder("erasure", Erasure)
