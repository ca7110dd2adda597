"""Works out which entry each document of a file is, and what has changed since the file was last imported."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from operator import attrgetter
from typing import Literal, NamedTuple

from deskwise.producers.importers.documents import Written
from deskwise.producers.importers.files import Fault
from deskwise.producers.importers.ledger import ImportedItem, ImportLedger
from deskwise.schemas.evidence import Withdrawal
from deskwise.schemas.names import derive_id


class ImportDecision(NamedTuple):
    change: Literal["new", "revised", "unchanged"]
    written: Written
    item: ImportedItem
    """For the ledger, once `written` is on its way."""


class Reviser:
    """For one import, of any number of files. Each verdict must be put in the ledger before the next is asked for."""

    def __init__(self, ledger: ImportLedger) -> None:
        self._ledger = ledger
        self._met: dict[str, tuple[ImportedItem, str]] = {}

    def revise(
        self, source: str, file: str, found: Iterable[Written | Fault]
    ) -> Iterator[ImportDecision | Withdrawal | Fault]:
        """A document with an id is known by it. One without is known by its content, its title or its steps.

        Those without an id that the file no longer has are withdrawn, unless a part of the file was unreadable.
        """
        former = {item.content: item for item in self._ledger.of(source) if item.kind == "unnamed"}
        changed: dict[str, tuple[Written, ImportedItem]] = {}
        kept: set[str] = set()
        faulty = False
        for each in found:
            if isinstance(each, Fault):
                faulty = True
                yield each
                continue
            item = _item(source, each)._replace(file=file)
            if each.has_id:
                yield self._judge(each, item)
            elif same := former.get(item.content):
                kept.add(same.id)
                yield self._judge(each, same._replace(file=file))
            elif former:
                changed.setdefault(item.content, (each, item))
            else:
                yield self._judge(each, self._unclaimed(item))
        for old in former.values():
            if old.id in self._met and old.id not in kept:  # Only a copy still has it, and so takes it over.
                self._ledger.put(self._met[old.id][0])
        edited = list(changed.values())
        gone = {item.id: item for item in former.values() if item.id not in self._met}
        for likeness in (attrgetter("app", "title"), attrgetter("app", "steps"), attrgetter("title"), None):
            if likeness is None and (faulty or (len(former), len(gone), len(edited)) != (1, 1, 1)):
                break  # A file's only document is still that one, however much it changed.
            alike = defaultdict(list)
            for old in gone.values():
                alike[likeness and likeness(old)].append(old.id)
            unmatched = []
            for each, item in edited:
                if ids := alike.get(likeness and likeness(item)):
                    yield self._judge(each, item._replace(id=gone.pop(ids.pop()).id))
                else:
                    unmatched.append((each, item))
            edited = unmatched
        for each, item in edited:
            yield self._judge(each, self._unclaimed(item))
        for old in () if faulty else gone.values():
            yield Withdrawal(id=old.id, app=old.app, at=datetime.now(UTC))

    def _unclaimed(self, item: ImportedItem) -> ImportedItem:
        """Its content gives its id, so a copy is no second entry. But that id may have been revised since."""
        while (known := self._ledger.get(item.id)) and known.content != item.content:
            item = item._replace(id=derive_id(item.id, "again"))
        return item

    def _judge(self, written: Written, item: ImportedItem) -> ImportDecision | Fault:
        first, place = self._met.setdefault(item.id, (item, written.place))
        if first.content != item.content:
            return Fault(f"{written.place} has the same id as {place}, but other content; give it an id of its own")
        known = self._ledger.get(item.id)
        written = written._replace(document=written.document.model_copy(update={"id": item.id}))
        if not known or known.content != item.content:
            return ImportDecision("revised" if known else "new", written, first)
        # An entry follows its file when that moves. It doesn't follow a copy, which may become something else.
        follows = known.source == item.source or known.file == item.file
        return ImportDecision("unchanged", written, item if follows else known)


def _item(source: str, written: Written) -> ImportedItem:
    document = written.document
    return ImportedItem(
        id=document.id,
        source=source,
        app=document.app,
        kind="named" if written.has_id else "unnamed",
        content=derive_id(document.model_dump(exclude={"id", "at", "ref"}, exclude_defaults=True)),
        title=derive_id(document.title),
        steps=derive_id([step.description for step in document.plan.steps]),
    )
