"""Whether a reading is a given label. It forgives what OCR gets wrong, and nothing that would make another label."""

import re
import unicodedata
from difflib import SequenceMatcher

from deskwise.screen.labels import HAN, fold, plain

EXACT, MISREAD = 1.0, 0.9
_LOOK_ALIKES = str.maketrans("i1|!0×−–—÷", "llllox---/")
_THIN = "ltjfr"
"""Letters that the recogniser drops, or makes of a caret or an outline."""
_SHORTEST_FORGIVEN = 6
"""Among shorter labels one letter makes another word: `Fill` and `File`."""
_LONG = 12
_GLYPHS = ((" iljI.,:;'!|", 0.32), ("tfr()[]/-*", 0.42), ("mwMW@%", 0.92))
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


def ems(label: str) -> float:
    """About how wide it is, in units of the font's size."""
    return sum(
        1.0
        if unicodedata.east_asian_width(glyph) in "WF"
        else next((width for glyphs, width in _GLYPHS if glyph in glyphs), 0.68 if glyph.isupper() else 0.58)
        for glyph in label
    )
