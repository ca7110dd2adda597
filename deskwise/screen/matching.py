"""Whether two texts are the same name or value. OCR's slips are forgiven, and nothing that would make another."""

import re
import unicodedata
from difflib import SequenceMatcher

from deskwise.privacy.readings import fold
from deskwise.screen.labels import HAN, plain

EXACT, MISREAD = 1.0, 0.9
_LOOK_ALIKES = str.maketrans("i1|!0×−–—÷", "llllox---/")
_THIN = "ltjfr"
"""Letters that the recogniser drops, or makes of a caret or an outline."""
_SHORTEST_FORGIVEN = 6
"""Among shorter labels one letter makes another word: `Fill` and `File`."""
_LONG = 12
_STRAY = re.compile(r"^(?:[^\x00-\x7f](?=\s?[A-Z])|[^\w(=+-]\s?(?=\w\w))")
"""An icon or a tick before a label is read as a sign."""


def _key(text: str) -> str:
    text = plain(unicodedata.normalize("NFKC", text))
    # Signs are all that tells `n!` from `n`, and `C++` from `C`.
    bare = fold(text) if len(fold(text)) > 2 or HAN.search(text) else text.casefold().replace(" ", "")
    return bare.translate(_LOOK_ALIKES) if len(bare) > 1 or not bare.isalnum() else bare


def same_name(one: str, other: str) -> bool:
    """For names that were not read off the screen. Only case, spacing and decoration may differ."""
    one, other = plain(one), plain(other)
    return fold(one) == fold(other) if len(fold(one)) > 2 else one.casefold() == other.casefold()


def agreement(label: str, reading: str) -> float:
    """`EXACT`, `MISREAD` or 0."""
    wanted, read = _key(label), _key(reading)
    if not wanted or not read:
        return 0
    if wanted == read:
        return EXACT
    if _key(_STRAY.sub("", label)) == _key(_STRAY.sub("", reading)):
        return MISREAD
    if len(wanted) < _SHORTEST_FORGIVEN or re.findall(r"\d+", label) != re.findall(r"\d+", reading):
        return 0
    edits = [edit for edit in SequenceMatcher(None, wanted, read, autojunk=False).get_opcodes() if edit[0] != "equal"]
    if len(edits) > 1:
        return 0
    _, start, end, read_start, read_end = edits[0]
    was, now = wanted[start:end], read[read_start:read_end]
    if (len(was + now) == 1 and was + now in _THIN) or {was, now} == {"m", "rn"}:
        return MISREAD
    # One wrong letter inside a long label, unless it is a word by itself, as in `Shipping plan B`.
    in_a_word = all(len(word) > 2 for word in set(label.casefold().split()) ^ set(reading.casefold().split()))
    one_letter = len(was) == len(now) == 1 and (was + now).isascii()
    return MISREAD if one_letter and in_a_word and len(wanted) >= _LONG else 0


def tidy(text: str) -> str:
    """Without differences of case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def as_read(text: str) -> str:
    """Equal for texts that OCR can't tell apart. Signs between digits stay, since `1.5` is not `15`."""
    return re.sub(r"(?<!\d)[.,:;'’`_]|[.,:;'’`_](?!\d)|\s", "", tidy(text)).translate(_LOOK_ALIKES)


def same_value(value: str, shown: str, *, from_pixels: bool) -> bool:
    """For a record, a choice or a field's content, where one other letter makes another thing."""
    if tidy(value) == tidy(shown):
        return True
    return from_pixels and bool(as_read(value)) and as_read(value) == as_read(shown)
