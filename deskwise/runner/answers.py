"""Whether a message is the answer that the demonstration got, with this run's values in it. Free of I/O."""

import re

from deskwise.privacy.text import SCRUBBED
from deskwise.runner.readback import mentions
from deskwise.runner.values import RunValues
from deskwise.screen.matching import as_read, tidy

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_QUOTED = re.compile(r"[“\"«„「][^“”\"«»「」]{0,200}[”\"»“」]")
_NUMBERED = re.compile(r"[A-Za-z#/-]*\d[\dA-Za-z.,:/-]*")
_GAP = "\0"


def is_answer(expected: str, text: str, values: RunValues, *, from_pixels: bool = False) -> bool:
    """Its words must be the same, since one `not` turns it round. Numbers and quoted names may be others."""
    expected = values.generalised(expected)
    given = [values.by_name[name] for name in _PLACEHOLDER.findall(expected) if name in values.by_name]
    if not all(mentions(text, value, from_pixels=from_pixels) for value in given):
        return False
    if _counts_none(text) and not _counts_none(expected) and not any(map(_counts_none, given)):
        return False  # `0 records changed`
    wanted = _PLACEHOLDER.sub(lambda found: values.by_name.get(found[1], _GAP), SCRUBBED.sub(_GAP, expected))
    parts = [_words(part) for part in re.sub("…$", _GAP, wanted).split(_GAP)]
    if not any(parts):
        return bool(given) and _words(text) == ""
    return re.fullmatch(".*".join(map(re.escape, parts)), _words(text)) is not None


def _counts_none(text: str) -> bool:
    return re.search(r"(?<![\w.,:/-])0(?![\w:/-]|[.,]\d)", text) is not None


def _words(text: str) -> str:
    """Without what differs from one record to the next, a plural's ending, and a button that closes the message."""
    text = tidy(_NUMBERED.sub(" ", _QUOTED.sub(" ", text)))
    return as_read(re.sub(r"s\b|\(s\)|[\W_]", "", text))
