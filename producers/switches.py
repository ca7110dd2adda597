"""The pause and the allow-list as the person last set them. Both outlast the recorder."""

import re
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from pydantic import Field

from deskwise.producers.private_files import write_private
from deskwise.schemas.errors import FormatError
from deskwise.schemas.wire import Decoder, Record, encode

_FILE = "switches.json"
_PATTERN = re.compile(r"title:.*|[^\s,;]+://\S*[^\s,;]|[^\s,;，；、][^,;，；、\n]*")
"""A title runs to the end of its line and an address to the next space, since both may hold commas."""


class Switches(Record):
    paused: bool = False
    chosen: tuple[str, ...] | None = Field(None, description="The allow-list that was saved in the console.")
    configured: tuple[str, ...] = Field((), description="The `allow` setting that it took the place of.")

    def allow(self, configured: Sequence[str]) -> tuple[str, ...]:
        """A setting that has changed since counts, less what was taken out, unless it names nothing else."""
        if self.chosen is None:
            return tuple(configured)
        if _folded(configured) == _folded(self.configured):
            return self.chosen
        removed = _folded(self.configured) - _folded(self.chosen)
        return tuple(each for each in configured if each.casefold() not in removed) or tuple(configured)


_decode: Decoder[Switches] = Decoder("switches", Switches)


def _folded(patterns: Sequence[str]) -> set[str]:
    return {each.casefold() for each in patterns}


def patterns_in(text: str) -> list[str]:
    """An allow-list as a person types it: one a line, or with commas between."""
    return list(dict.fromkeys(each.strip() for each in _PATTERN.findall(text)))


def read_switches(home: Path) -> Switches:
    """A damaged file may have held a pause, so it counts as one."""
    try:
        return _decode((home / _FILE).read_bytes().strip())
    except FileNotFoundError:
        return Switches()
    except FormatError:
        return Switches(paused=True)


def keep_switches(home: Path, **changes: object) -> None:
    with FileLock(home / "switches.lock", mode=0o600):
        write_private(home / _FILE, encode(read_switches(home).model_copy(update=changes)), durable=True)
