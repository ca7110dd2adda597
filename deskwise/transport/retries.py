"""The dead letters that still stand, and sending them round again. A tombstone marks one as dealt with."""

from contextlib import suppress
from typing import NamedTuple

from deskwise.schemas.dead_letter import DeadLetter, decode_dead_letter
from deskwise.schemas.errors import FormatError, InputError
from deskwise.schemas.evidence import decode_evidence
from deskwise.schemas.names import derive_id
from deskwise.schemas.topics import Topic, TopicMessage
from deskwise.transport.log import Log, records_after


class OpenDeadLetter(NamedTuple):
    id: str
    key: str
    offset: int
    letter: DeadLetter
    """Without its payload, of which there may be gigabytes."""
    size: int


def standing_letters(log: Log) -> list[OpenDeadLetter]:
    """Oldest first. A record that was set aside twice, as in a replay, counts once."""
    found: dict[str, OpenDeadLetter] = {}
    for record in records_after(log, Topic.DEAD_LETTERS):
        if record.value is None:
            found.pop(record.key, None)
            continue
        with suppress(FormatError):  # A later release's letter is for that release to show.
            letter = decode_dead_letter(record.value)
            bare = letter.model_copy(update={"payload": b""})
            found[record.key] = OpenDeadLetter(
                derive_id(record.key)[:10], record.key, record.offset, bare, len(letter.payload)
            )
    return list(found.values())


def retry(log: Log, standing: OpenDeadLetter) -> None:
    """Sends the record to its topic again, under the key that it came with."""
    if standing.letter.truncated:
        raise InputError(f"dead letter {standing.id} was too large to keep whole; send its source again instead")
    records = log.read(Topic.DEAD_LETTERS, standing.offset - 1, 1)
    if not records or records[0].offset != standing.offset:
        raise InputError(f"dead letter {standing.id} has just expired; send its source again instead")
    letter = decode_dead_letter(records[0].value)
    message = TopicMessage(Topic(letter.topic), letter.key, letter.payload)
    if message.topic is Topic.EVIDENCE:
        with suppress(FormatError):  # It will be set aside again, in whichever partition.
            message = message._replace(partition_key=decode_evidence(letter.payload).app)
    log.append([message])
    log.append([TopicMessage(Topic.DEAD_LETTERS, standing.key, None)])
