"""The lossless frame codec: the tiles that changed, compressed with zstd.

A payload is one zstd frame holding a little-endian uint32 count, that many uint32 tile numbers (row by row), and then
each tile's BGR bytes. Tiles at the right and bottom edges are cut to the screen.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from deskwise.schemas.activity import Box, Frame
from deskwise.schemas.errors import FormatError

Pixels = NDArray[np.uint8]
"""Height x width x channels, in BGR order. The encoder also takes BGRA, and drops the fourth byte."""

TILE = 64
MAX_PAYLOAD = 900_000
"""Leaves room for the header under Kafka's default limit of 1 MB a record."""


class Piece(NamedTuple):
    """The codec's part of one `Frame` record."""

    payload: bytes
    full: bool
    more: bool


def _tile_box(number: int, width: int, height: int) -> Box:
    row, column = divmod(number, -(-width // TILE))
    left, top = column * TILE, row * TILE
    return Box(left, top, min(TILE, width - left), min(TILE, height - top))


def _view(pixels: Pixels, box: Box) -> Pixels:
    return pixels[box.top : box.top + box.height, box.left : box.left + box.width, :3]


class FrameEncoder:
    """Remembers the last picture, and encodes the next as its difference."""

    def __init__(self) -> None:
        self._last: Pixels | None = None
        self._compressor = zstandard.ZstdCompressor(level=3)

    def encode(self, pixels: Pixels, *, full: bool = False) -> list[Piece]:
        """Empty when nothing changed. The first picture, and one of a new size, is always full."""
        if full or self._last is None or self._last.shape != pixels.shape:
            full, self._last = True, np.zeros_like(pixels)
        height, width, channels = pixels.shape
        differs = (pixels != self._last).reshape(height, width * channels)
        rows = np.logical_or.reduceat(differs, np.arange(0, height, TILE), axis=0)
        tiles = np.flatnonzero(np.logical_or.reduceat(rows, np.arange(0, width, TILE) * channels, axis=1))
        if not full and not len(tiles):
            return []
        np.copyto(self._last, pixels)
        payloads = list(self._pack(pixels, tiles.tolist()))
        return [Piece(payload, full and at == 0, at < len(payloads) - 1) for at, payload in enumerate(payloads)]

    def _pack(self, pixels: Pixels, tiles: list[int]) -> Iterator[bytes]:
        height, width = pixels.shape[:2]
        parts = [np.array([len(tiles), *tiles], "<u4").tobytes()]
        parts += [_view(pixels, _tile_box(tile, width, height)).tobytes() for tile in tiles]
        payload = self._compressor.compress(b"".join(parts))
        if len(payload) <= MAX_PAYLOAD:
            yield payload
        else:
            yield from self._pack(pixels, tiles[: len(tiles) // 2])
            yield from self._pack(pixels, tiles[len(tiles) // 2 :])


class FrameDecoder:
    """Rebuilds the screen from frames in order. `pixels` is changed in place, so copy what you keep."""

    def __init__(self) -> None:
        self.pixels: Pixels | None = None
        self._decompressor = zstandard.ZstdDecompressor()

    def apply(self, frame: Frame) -> list[Box]:
        """Returns the tiles drawn. Raises `FormatError` for a damaged frame, or one with no full frame before it."""
        width, height = frame.width, frame.height
        if frame.full:
            self.pixels = np.zeros((height, width, 3), np.uint8)
        elif self.pixels is None or self.pixels.shape[:2] != (height, width):
            raise FormatError(f"frame {frame.seq}: no full frame of its size comes before it")
        tile_count = -(-width // TILE) * -(-height // TILE)
        try:
            if not 0 <= zstandard.frame_content_size(frame.payload) <= 4 + 4 * tile_count + self.pixels.nbytes:
                raise ValueError("it is larger than its screen")
            data = self._decompressor.decompress(frame.payload)
            count = int.from_bytes(data[:4], "little")
            tiles = np.frombuffer(data, "<u4", count, 4).tolist()
            if any(tile >= tile_count for tile in tiles):
                raise ValueError("a tile lies off the screen")
            boxes = [_tile_box(tile, width, height) for tile in tiles]
            offset = 4 + 4 * count
            for box in boxes:
                view = _view(self.pixels, box)
                view[:] = np.frombuffer(data, np.uint8, view.size, offset).reshape(view.shape)
                offset += view.size
        except (zstandard.ZstdError, ValueError) as error:
            raise FormatError(f"frame {frame.seq} is damaged: {error}") from None
        return boxes
