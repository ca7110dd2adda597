"""Judges text that is shown on a screen. OCR may have misread it, so these rules take more than `text`'s do."""

import re
from collections.abc import Callable, Iterable

from deskwise.privacy.captions import is_sensitive_caption, numbers_a_thing
from deskwise.privacy.numbers import caption_before
from deskwise.privacy.text import SCRUBBED, find_secrets, scrub

# One misread digit defeats a checksum, so on the screen any long number counts as a card's.
_LONG_NUMBER = re.compile(r"(?<!\d)\d(?:[ -]{0,2}[\dOolI]){10,}[ -]?\d")
_STARTS_AS_A_CARD = re.compile(r"[2-6][\dOolI]{3}")
_NUMBER = re.compile(r"\d(?:\W{0,2}\d){6}|^\W*\d{4,6}\W*$")  # also a card's group in a box of its own
_KEY_LIKE = re.compile(
    r"(?<![!-~])(?=[!-~]*\d)(?=[!-~]*[A-Za-z]{2})[!-~]{10,}|[a-z]{4}[\d!#$%&*]|\d[a-z]{4}|[A-Za-z+/=]{24,}|\S@\S"
)
UNKNOWN_COMMAND = re.compile(
    r"(?i)command (?:\S{1,200} )?not found|: not found|unknown command|is not recognized as|befehl nicht gefunden"
    r"|commande introuvable|orden no encontrada|未找到命令|不是内部或外部命令"
)
"""A shell's answer, which repeats what was typed. That may have been a password."""
_LONGEST_CAPTION = 12  # words
_SHORTEST_PART = 3  # characters; a shorter value is in too many words to be looked for inside them


def scrub_reading(text: str, caption: str = "") -> str:
    """`scrub` for text that OCR may have got slightly wrong."""

    def replacement(number: re.Match[str]) -> str:
        named = numbers_a_thing(caption_before(number.string, number.start(), caption))
        return number[0] if named and not _STARTS_AS_A_CARD.match(number[0]) else "[number]"

    return _LONG_NUMBER.sub(replacement, scrub(text, caption))


def fold(text: str) -> str:
    """Without what OCR gets wrong most: case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold()) or text.strip()


def holds_value(text: str, values: Iterable[str]) -> bool:
    """Whether a text quotes one of the values."""
    letters = fold(text)
    wanted = filter(None, map(fold, values))
    return any(value in letters if len(value) >= _SHORTEST_PART else value == letters for value in wanted)


def holds_secret(text: str) -> bool:
    """Whether a text holds a secret or a long number, or stands for one that was taken out of it."""
    return bool(SCRUBBED.search(text) or find_secrets(text) or _NUMBER.search(text))


def is_private(text: str, withheld: Iterable[str] = (), is_erased: Callable[[str], bool] | None = None) -> bool:
    """Whether a line of data might be a secret or a part of one, a `withheld` value, or an erased text."""
    if (is_erased and is_erased(text)) or holds_secret(text) or _KEY_LIKE.search(text) or UNKNOWN_COMMAND.search(text):
        return True
    words = re.split(r"[\s:：=]+", text.strip(" :：*"))
    if any(is_sensitive_caption(" ".join(words[:end])) for end in range(1, min(len(words), _LONGEST_CAPTION))):
        return True  # Something follows a word like `password`.
    letters = fold(text)
    values = filter(None, map(fold, withheld))
    return any(value in letters or (len(letters) > _SHORTEST_PART and letters in value) for value in values)
