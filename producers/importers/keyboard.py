"""Tells shortcuts from typing. What was typed is never kept: no other tool says that a field is not secret."""

import re

from deskwise.producers.importers.input_log import LoggedStroke

_MODIFIERS = {
    "ctrl": "ctrl", "control": "ctrl", "alt": "alt", "option": "alt", "shift": "shift",
    "cmd": "super", "super": "super", "win": "super", "meta": "super",
    "alt_gr": "altgr", "iso_level3_shift": "altgr",
}  # fmt: skip
_NAMES = {"esc": "escape", "return": "enter", "page_up": "pageup", "page_down": "pagedown", "print_screen": "print"}
_TYPES_NOTHING = re.compile(
    r"enter|tab|escape|backspace|delete|insert|home|end|pageup|pagedown|left|right|up|down|menu|print|f\d\d?"
)
_IGNORED = re.compile(r"\w+_lock|media_\w+|fn|pause")
_ORDER = ("ctrl", "alt", "shift", "super")
_FORGOTTEN_SECONDS = 10
"""A modifier counts as released after this long without input. Held in error, it would turn typing into shortcuts."""

TYPING = "typing"


class Keyboard:
    def __init__(self, platform: str) -> None:
        self._mac = platform.lower() == "darwin"
        self._held: set[str] = set()
        self._used_at = 0.0
        self._alone = False
        self._letters = 0

    def modifiers(self, at: float) -> tuple[str, ...]:
        if at - self._used_at > _FORGOTTEN_SECONDS:
            self._held.clear()
        self._used_at, self._alone = at, False
        return tuple(name for name in _ORDER if name in self._held)

    def take(self, stroke: LoggedStroke) -> str | None:
        """A chord, `TYPING`, or None for a key that does nothing by itself."""
        key, alone = stroke.key.lower(), self._alone
        held = self.modifiers(stroke.at)
        if modifier := _MODIFIERS.get(re.sub(r"_(?:l|r|left|right)$", "", key)):
            (self._held.add if stroke.down else self._held.discard)(modifier)
            self._alone, self._letters = stroke.down and self._held == {"super"} and not self._mac, 0
            return "super" if alone and not stroke.down else None
        if not stroke.down or _IGNORED.fullmatch(key):
            return None
        key = _NAMES.get(key, key)
        if _TYPES_NOTHING.fullmatch(key):
            return "+".join((*held, key))
        if len(key) == 1 and "\x01" <= key <= "\x1a":  # Windows reports Ctrl+A as a control character.
            key, held = chr(ord(key) + 96), held if "ctrl" in held else ("ctrl", *held)
        commands = set(held) - {"shift"}
        # These are how many layouts type `@` and the like.
        composes = "altgr" in self._held or commands == ({"alt"} if self._mac else {"ctrl", "alt"})
        if not commands or not key or (composes and (self._mac or "altgr" in self._held or not key.isalnum())):
            return TYPING
        self._letters += 1
        if self._letters > 3:  # The release of the modifier went missing, and this is text.
            self._held.clear()
            return TYPING
        return "+".join((*held, {"+": "plus", " ": "space"}.get(key, key)))
