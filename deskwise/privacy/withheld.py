"""Strikes known values out of texts."""

import re

from deskwise.privacy.readings import scrub_reading


class Withheld:
    """The typed values that must not show anywhere, and what stands for each."""

    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}

    @property
    def values(self) -> list[str]:
        return list(self._stand_ins)

    def add(self, value: str | None, stand_in: str) -> None:
        if value and value.strip():
            self._stand_ins.setdefault(value.strip(), stand_in)

    def strike(self, text: str, caption: str = "") -> str:
        """`caption` is that of the field which holds the text."""
        text = scrub_reading(text, caption)
        if not self._stand_ins:
            return text
        stand_ins = {value.casefold(): stand_in for value, stand_in in self._stand_ins.items()}
        values = "|".join(map(re.escape, sorted(self._stand_ins, key=len, reverse=True)))
        pattern = rf"(?i)(?<![A-Za-z0-9{{])(?:{values})(?![A-Za-z0-9}}])"
        return re.sub(pattern, lambda match: stand_ins.get(match[0].casefold(), "{Text}"), text)
