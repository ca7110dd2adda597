"""Names an entry's wording, so that an approval or a verdict can say which one it vouches for."""

from datetime import datetime

from deskwise.schemas.entry import Entry
from deskwise.schemas.names import derive_id


def wording_id(ref: str, at: datetime) -> str:
    """Of one source. A run's first report stands for good, so its id and its time fix its words."""
    return derive_id("wording", ref, at.timestamp())


def wording_of(entry: Entry) -> str:
    """An entry that only its own agent vouches for has that run as its one source."""
    return wording_id(entry.sources[0].ref, entry.sources[0].at) if entry.sources else ""
