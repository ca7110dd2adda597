"""Where an export goes: private files, under names that no entry can steer."""

import re
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Self

from deskwise.schemas.entry import Entry
from deskwise.schemas.errors import InputError
from deskwise.schemas.names import derive_id
from deskwise.sinks.stores.contract import Store

_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # No file can have these names on Windows.
_SUFFIXES = {"image/png": "png", "image/jpeg": "jpg", "image/webp": "webp"}


def slug(text: str, length: int) -> str:
    """Only small letters, digits and single hyphens. It may be empty."""
    plain = unicodedata.normalize("NFKD", text[: 10 * length]).lower()
    words = "-".join(re.findall(r"[a-z0-9]+", "".join(c for c in plain if not unicodedata.combining(c))))
    return words[:length].rstrip("-")


def app_folder(app: str) -> str:
    name = slug(app, 50)
    return name if name == app and not _DEVICES.fullmatch(name) and name else f"{name or 'app'}-{derive_id(app)[:6]}"


def entry_name(entry: Entry) -> str:
    """At most 64 characters, as a skill's name may have."""
    return f"{slug(entry.title, 51) or slug(entry.app, 51) or 'task'}-{derive_id(entry.id)[:12]}"


def _make_folders(folder: Path) -> None:
    for each in reversed([folder, *folder.parents]):
        if not each.exists():
            each.mkdir(mode=0o700)
    if not folder.is_dir():
        raise InputError(f"{folder} is a file; name a folder to export to")


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """Only its user can read it, and it takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is no ordinary file; name another place to export to")
    _make_folders(path.parent)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".deskwise-", delete=False) as file:
        try:
            yield file
            file.close()
            Path(file.name).replace(path)
        finally:
            file.close()
            Path(file.name).unlink(missing_ok=True)


class ExportFolder:
    """Lists what it writes, so that the next export here removes what is out of date, and nothing of the user's."""

    def __init__(self, root: Path, kind: str) -> None:
        _make_folders(root)
        self._root = root.resolve()
        self._list = self._root / f".deskwise-{slug(kind, 100)}"
        self._earlier = set(self._list.read_text("utf-8", "replace").splitlines()) if self._list.is_file() else set()
        self._written: set[str] = set()

    def _is_inside(self, name: str) -> bool:
        folder = (self._root / name).parent
        return folder.resolve() == folder and folder.is_relative_to(self._root)

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        if not self._is_inside(name):
            raise InputError(f"{(self._root / name).parent} is a link that leads elsewhere; remove it")
        with private_file(self._root / name) as file:
            yield file
        self._written.add(name)

    def write(self, name: str, text: str) -> None:
        with self.open(name) as file:
            file.write(text.encode())

    def add_image(self, store: Store, hash: str | None, within: str) -> str | None:
        """Its file name, or None if the store hasn't got it."""
        if not hash or (image := store.image(hash)) is None:
            return None
        name = f"{image.hash}.{_SUFFIXES[image.media_type]}"
        if f"{within}/{name}" not in self._written:
            with self.open(f"{within}/{name}") as file:
                file.write(image.payload)
        return name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        stale = set() if failure else self._earlier - self._written
        for path in (self._root / name for name in stale if self._is_inside(name)):
            if path.is_file():
                path.unlink()
            with suppress(OSError):  # A folder that holds more stays.
                for folder in path.relative_to(self._root).parents[:-1]:
                    (self._root / folder).rmdir()
        with private_file(self._list) as file:
            file.write("\n".join(sorted((self._earlier - stale) | self._written)).encode())
