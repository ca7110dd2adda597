"""Turns key codes into names and text, following layouts, Caps Lock and dead keys."""

import ctypes
import unicodedata
from collections.abc import Sequence

from Xlib import X

from deskwise.schemas.errors import DeskwiseError

_MODIFIERS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "super": X.Mod4Mask}
_NUM_LOCK, _ALT_GR = X.Mod2Mask, X.Mod5Mask
_NAMES = {"return": "enter", "prior": "pageup", "next": "pagedown", "iso_left_tab": "tab", "+": "plus", " ": "space"}
_ACCENTS = {
    "grave": "\u0300`", "acute": "\u0301'", "circumflex": "\u0302^", "tilde": "\u0303~", "macron": "\u0304¯",
    "breve": "\u0306˘", "abovedot": "\u0307˙", "diaeresis": '\u0308"', "abovering": "\u030a°",
    "doubleacute": "\u030b˝", "caron": "\u030cˇ", "cedilla": "\u0327¸", "ogonek": "\u0328˛",
}  # fmt: skip
"""A dead key's combining mark, and what it types by itself."""


def modifiers(state: int) -> tuple[str, ...]:
    return tuple(name for name, mask in _MODIFIERS.items() if state & mask)


def _is_modifier(keysym: int) -> bool:
    return 0xFFE1 <= keysym <= 0xFFEE or 0xFE01 <= keysym <= 0xFE13 or keysym in (0xFF7E, 0xFF7F, 0xFF20)


class Keymap:
    def __init__(self) -> None:
        try:
            self._xkb = ctypes.CDLL("libxkbcommon.so.0")
        except OSError:
            raise DeskwiseError("libxkbcommon is missing; install it (on Debian: libxkbcommon0)") from None
        self._rows: dict[int, Sequence[int]] = {}
        self._accent = ""

    def update(self, first: int, rows: Sequence[Sequence[int]]) -> None:
        self._rows |= dict(enumerate(rows, first))

    def read(self, code: int, state: int) -> tuple[str, str | None] | None:
        """The key's name and what it types, as in a `Stroke`; None for a modifier."""
        row = [*self._rows.get(code, ()), *[0] * 8]
        keysym = self._choose(row, state)
        if _is_modifier(keysym) or _is_modifier(row[0]):
            return None
        character = self._character(keysym)
        if state & (X.ControlMask | X.Mod1Mask | X.Mod4Mask):
            # Applications take shortcuts from the Latin layout, whichever is in use.
            latin = [s for s in (self._choose(row, state & ~X.ShiftMask), row[0], row[2]) if 0 < s < 0x7F]
            return self._name(latin[0] if latin else row[0]), None
        name = self._name(keysym)
        accent, self._accent = self._accent, ""
        if name.startswith("dead_"):
            self._accent = _ACCENTS.get(name.removeprefix("dead_"), "")
            return name, ""
        if not character:
            # A key that the map doesn't know may well type something, so it is never named.
            return (name, None) if keysym else ("", "")
        if state & X.LockMask and len(character.swapcase()) == 1:
            character = character.swapcase()
        if accent:
            character = accent[1] if character == " " else unicodedata.normalize("NFC", character + accent[0])
        return name, character

    def _choose(self, row: list[int], state: int) -> int:
        """A row holds two levels of the first layout, two of the second, and then their AltGr levels."""
        second = bool(state >> 13 & 3 and row[2])
        first = 2 if second else 0
        if state & _ALT_GR and row[4]:
            first = 6 if second and row[6] else 4
        plain, shifted = row[first : first + 2]
        shift = bool(state & X.ShiftMask)
        if state & _NUM_LOCK and 0xFF80 <= shifted <= 0xFFBD:
            shift = not shift
        return (shifted or self._xkb.xkb_keysym_to_upper(plain)) if shift else plain

    def _character(self, keysym: int) -> str:
        character = chr(self._xkb.xkb_keysym_to_utf32(keysym))
        return "" if unicodedata.category(character) in ("Cc", "Cs") else character

    def _name(self, keysym: int) -> str:
        if not (name := self._character(keysym)):
            buffer = ctypes.create_string_buffer(64)
            self._xkb.xkb_keysym_get_name(keysym, buffer, len(buffer))
            name = buffer.value.decode().removeprefix("KP_")
        return _NAMES.get(name.lower(), name.lower())
