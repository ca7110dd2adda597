"""Finds the start of a secret at the end of a text that is still being typed, or was cut short."""

import re

from deskwise.privacy.numbers import Found

MASKED_KINDS = ("secret", "card", "iban", "id")
"""What is masked in frames wherever the tree shows it. An address or a phone number is only scrubbed from text."""
_UNFINISHED = re.compile(
    r"(?P<card>(?<![\w-])(?:[3-6]\d{3}(?:[ -]\d{4,6}){1,2}(?:[ -]\d{0,4})?|[3-6]\d{10,17})$)"
    r"|(?P<email>(?<![\w.+-])[\w.+-]{1,64}@[\w.-]{0,64}$)"
    r"|(?P<secret>\b(?:AKIA|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk[-_]|eyJ)[\w.-]{0,200}$)"
)
_LONGEST = 300
"""Characters at the end within which any of them starts."""


def unfinished_secret(text: str) -> Found | None:
    tail = _UNFINISHED.search(text, max(0, len(text) - _LONGEST))
    return (*tail.span(), str(tail.lastgroup)) if tail else None
