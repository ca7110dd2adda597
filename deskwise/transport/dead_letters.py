"""Sets aside a record that a stage can't process, so that the rest go on."""

import logging
from datetime import UTC, datetime

from deskwise.schemas.dead_letter import DeadLetter
from deskwise.schemas.errors import DeskwiseError, FormatError
from deskwise.schemas.frames import MAX_PAYLOAD
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.transport.log import Stored

_log = logging.getLogger(__name__)


def blames_set_up(error: Exception) -> bool:
    """Such a fault would strike every record alike, so none is set aside for it."""
    if isinstance(error, DeskwiseError):
        return not isinstance(error, FormatError)
    return isinstance(error, OSError | MemoryError)


def dead_letter(stage: str, topic: Topic, record: Stored, error: Exception) -> TopicMessage:
    """Also logs it. Only Deskwise's own messages reach the log, since another's may quote recorded text."""
    known = isinstance(error, DeskwiseError)
    reason = str(error) if known else f"{type(error).__name__}: {error}"
    cause = reason if known else type(error).__name__
    _log.warning("%s set aside record %d of %s as a dead letter: %s", stage, record.offset, topic, cause)
    value = record.value or b""
    return to_message(
        DeadLetter(
            stage=stage,
            topic=topic,
            partition=record.partition,
            offset=record.offset,
            key=record.key[:1000],
            reason=reason[:1000],
            at=datetime.now(UTC),
            payload=value[:MAX_PAYLOAD],
            truncated=len(value) > MAX_PAYLOAD,
        )
    )
