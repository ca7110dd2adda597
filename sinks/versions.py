"""Application versions, as far as they can be compared."""

import re

_NUMBERS = re.compile(r"\d{1,18}(?:\.\d{1,18}){0,5}")


def version_numbers(version: str | None) -> tuple[int, ...]:
    """`v7.4.2-beta` gives (7, 4, 2). An unknown version, or one with no number, gives () and so sorts first."""
    found = _NUMBERS.search(version or "")
    return tuple(map(int, found[0].split("."))) if found else ()
