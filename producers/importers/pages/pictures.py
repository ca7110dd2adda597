"""Loads the pictures of a page's steps, and redacts them."""

import base64
import binascii
from pathlib import Path
from urllib.parse import unquote

from deskwise.producers.importers.screenshots import ImportRedactor, as_image
from deskwise.producers.small_files import read_bytes
from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Image
from deskwise.screen.screenshots import decode_screenshot

_MOST_PICTURES = 100
"""Of one file. Each takes about a second to read."""
_MOST_BYTES = 20_000_000
_CHARACTERS = 1500
_READ_SIDE = 2560


class PagePictures:
    """Those embedded in a page, and those in its folder or below. Nothing is fetched from the network."""

    def __init__(self, page: Path, *, hide_data: bool) -> None:
        self._folder = page.resolve().parent
        self._redactor = ImportRedactor(_CHARACTERS, hide_data=hide_data)
        self._loaded: dict[str, Image | None] = {}

    def load(self, address: str) -> Image | None:
        """None if it is missing, out of bounds or no PNG or JPEG."""
        if address not in self._loaded and len(self._loaded) < _MOST_PICTURES:
            try:
                pixels = decode_screenshot(self._file(address), "a picture", _READ_SIDE)
            except (InputError, OSError, ValueError, binascii.Error):
                self._loaded[address] = None
            else:
                self._loaded[address] = as_image(self._redactor.clear(pixels, None).pixels)
        return self._loaded.get(address)

    def _file(self, address: str) -> bytes:
        if address.startswith("data:"):
            return base64.b64decode(address.partition(",")[2])
        name = unquote(address.partition("?")[0]).replace("\\", "/")
        if name.startswith("/") or ":" in name:  # On Windows, even resolving a share's name would connect to it.
            raise FileNotFoundError(address)
        path = (self._folder / name).resolve()
        if not path.is_relative_to(self._folder) or not path.is_file():
            raise FileNotFoundError(address)
        return read_bytes(path, _MOST_BYTES)
