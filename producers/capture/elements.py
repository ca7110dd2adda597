"""The one way from a backend's words for a control to the record of it."""

from collections.abc import Iterable

from deskwise.privacy.text import scrub
from deskwise.schemas.activity import Accessible, Box

_MOST_TEXT = 200
"""A label is short. More is content, such as a paragraph that names itself by its text."""


def _clean(text: str) -> str:
    # Scrubbed before it is cut, so that the cut can't leave half a secret.
    return scrub(" ".join(text[: 20 * _MOST_TEXT].split()))[:_MOST_TEXT]


def accessible(role: str, name: str, description: str, box: Box | None, states: Iterable[str]) -> Accessible:
    return Accessible(role=role, name=_clean(name), description=_clean(description), box=box, states=tuple(states))
