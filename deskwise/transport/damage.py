"""What to do about each of the data folder's databases when it is damaged."""

from pathlib import Path

from deskwise.schemas.errors import DeskwiseError

_AFTERWARDS = {
    "store.db": "then run `deskwise restore BACKUP`, or with no backup, import your recordings and documents again",
    "journal.db": "entries and erasures stay, and only what was not yet processed is lost",
    "erasures.db": "it is made again from the journal",
    "tokens.db": "then run `deskwise restore BACKUP`, or make the tokens again with `deskwise token add`",
    "audit.db": "then run `deskwise restore BACKUP` to get back its older events",
    "imports.db": "then run `deskwise restore BACKUP`, or the next import takes every file as new",
    "gaps.db": "the list of what to demonstrate next starts again",
    "model.db": "a model's cached replies and its usage figures are lost",
    "spool.db": "activity that Kafka has yet to take is lost",
}
DATABASES = tuple(_AFTERWARDS)


class DamageError(DeskwiseError):
    """A database can't be read as it was written."""

    def __init__(self, path: Path, cause: object) -> None:
        fix = "; ".join(filter(None, ["stop Deskwise and move it out of that folder", _AFTERWARDS.get(path.name)]))
        super().__init__(f"{path} is damaged ({cause}); {fix}")
