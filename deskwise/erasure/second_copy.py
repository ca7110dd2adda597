"""Keeps one machine's erasures in a second file, so that they outlive the loss of either."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from deskwise.schemas.erasure import decode_erasure
from deskwise.schemas.errors import FormatError
from deskwise.schemas.topics import Topic, TopicMessage
from deskwise.transport.damage import DamageError
from deskwise.transport.journal import Journal
from deskwise.transport.log import Stored, records_after


class ErasureCopy:
    """`erasures.db`, which is made at the first erasure."""

    def __init__(self, home: Path) -> None:
        self._path = home / "erasures.db"

    def keep(self, messages: Sequence[TopicMessage]) -> Sequence[TopicMessage]:
        """Copies the erasures among messages on their way to the journal, and returns them all."""
        if erasures := [message for message in messages if message.topic is Topic.ERASURES]:
            with closing(Journal(self._path)) as copy:
                copy.append(erasures)
        return messages

    def level_with(self, journal: Journal) -> None:
        """Gives each what only the other has. The eraser then carries out again those that the journal had lost."""
        if journal.bounds(Topic.ERASURES).last < 0 and not self._path.exists():
            return
        with closing(Journal(self._path)) as copy:
            ours, theirs = _erasures_in(copy), _erasures_in(journal)
            for source, lacking, target in ((copy, ours - theirs, journal), (journal, theirs - ours, copy)):
                if lacking:
                    target.append(_readable(source, lacking))


def _erasures_in(journal: Journal) -> set[bytes | None]:
    return {record.value for record in records_after(journal, Topic.ERASURES)}


def _readable(source: Journal, values: set[bytes | None]) -> list[TopicMessage]:
    """In their order. A damaged one is never copied, or it would spoil the file that is still whole."""
    records: list[Stored] = [each for each in records_after(source, Topic.ERASURES) if each.value in values]
    try:
        return [TopicMessage(Topic.ERASURES, decode_erasure(each.value).id, each.value) for each in records]
    except FormatError as error:
        raise DamageError(source.path, error) from None
