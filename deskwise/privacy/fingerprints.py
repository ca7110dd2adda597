"""Finds erased texts inside others, knowing only their salted hashes.

A rolling hash gives each place in a text 16 salted bits in a few array operations. The one place in 65,536 that
passes this sieve is then hashed in full. Words play no part, so it works as well in Chinese.
"""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from deskwise.schemas.erasure import Fingerprint

# Stored fingerprints depend on all of these, and on `fold`.
_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)
_SIEVE_SHIFT = np.uint64(48)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_SPACE_BY_HAN = re.compile("(?<=[\u3040-\u9fff]) | (?=[\u3040-\u9fff])")


def fold(text: str) -> str:
    """One spelling whatever the case, the width of the letters, and how the text was spaced or wrapped."""
    if text.isascii():
        return " ".join(text.lower().split())
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    return _SPACE_BY_HAN.sub("", " ".join(plain.split()))


class _Windows:
    def __init__(self, folded: str) -> None:
        codes = np.frombuffer(folded.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.uint64)
        self._sums = np.zeros(len(codes) + 1, np.uint64)
        np.cumsum(codes * np.full(len(codes), _BASE, np.uint64).cumprod(), out=self._sums[1:])
        self._shifts = np.full(len(codes), _INVERSE, np.uint64).cumprod()

    def sieves(self, length: int, salt: str) -> NDArray[np.uint64]:
        """For each place at which `length` characters start."""
        hashes: NDArray[np.uint64] = (self._sums[length:] - self._sums[:-length]) * self._shifts[
            : len(self._sums) - length
        ]
        return (hashes * np.uint64(int(salt[:16], 16) | 1)) >> _SIEVE_SHIFT


def _digest(folded: str, salt: str) -> str:
    return hashlib.blake2b(folded.encode(errors="surrogatepass"), digest_size=16, key=bytes.fromhex(salt)).hexdigest()


def fingerprint(text: str) -> Fingerprint:
    """`text` must not be blank."""
    folded, salt = fold(text), secrets.token_hex(16)
    sieve = int(_Windows(folded).sieves(len(folded), salt)[0])
    return Fingerprint(salt=salt, length=len(folded), sieve=sieve, digest=_digest(folded, salt))


def holds_any(text: str, fingerprints: Collection[Fingerprint]) -> bool:
    folded = fold(text) if fingerprints else ""
    if not (fitting := [each for each in fingerprints if each.length <= len(folded)]):
        return False
    windows = _Windows(folded)
    for each in fitting:
        places = np.flatnonzero(windows.sieves(each.length, each.salt) == each.sieve).tolist()
        if any(_digest(folded[at : at + each.length], each.salt) == each.digest for at in places):
            return True
    return False
