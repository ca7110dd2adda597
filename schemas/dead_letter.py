"""What a stage could not process."""

from pydantic import Field

from deskwise.schemas.wire import BinaryRecord, Decoder, Moment


class DeadLetter(BinaryRecord):
    """The payload is the record as it arrived."""

    stage: str
    topic: str
    partition: int = 0
    offset: int
    key: str
    reason: str
    at: Moment
    truncated: bool = Field(False, description="The payload was cut to fit, so it can't be retried.")


decode_dead_letter: Decoder[DeadLetter] = Decoder("dead-letter", DeadLetter)
