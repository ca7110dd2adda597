"""The terms of a score that don't depend on the task: application, age, runs, version and language."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from deskwise.serving.retrieval.requests import SearchRequest
from deskwise.serving.retrieval.settings import RetrievalSettings
from deskwise.sinks.stores.contract import Card
from deskwise.sinks.terms import terms_of
from deskwise.sinks.versions import version_numbers

_DAY = 86_400

_SUCCESS_SHARE = 0.1
"""An entry that often works must not push aside the one that was asked for."""


class Circumstances(NamedTuple):
    app: float
    recency: float
    runs: float
    """A share of the relevance, so that a failure weighs alike on a close match and a loose one."""
    version: float
    language: float
    unconfirmed: bool

    @property
    def added(self) -> float:
        return self.app + self.recency

    @property
    def factor(self) -> float:
        return self.version * self.language


def compatibility(known: str | None, asked: str | None, step: float, *, rolling: bool) -> float:
    """From 0 to 1. An unknown version is compatible with all, and `7` with every `7.x`."""
    ours, theirs = version_numbers(known), version_numbers(asked)
    if not ours or not theirs:
        return 1
    if rolling:
        return max(0, 1 - step * abs(ours[0] - theirs[0]))
    if ours[0] != theirs[0]:
        return 0
    return max(0, 1 - step * abs(ours[1] - theirs[1])) if len(ours) > 1 and len(theirs) > 1 else 1


def _language(tag: str) -> str:
    return re.split("[-_.]", tag.strip().lower())[0]


@lru_cache(maxsize=1024)
def app_terms(app: str) -> frozenset[str]:
    return frozenset(terms_of(app))


def circumstances(
    card: Card, request: SearchRequest, terms: frozenset[str], now: float, settings: RetrievalSettings
) -> Circumstances:
    """`terms` are the query's keywords, which may name the application."""
    name = app_terms(card.app)
    app = 1 if request.app else len(name & terms) / max(len(name), 1)
    # Whole days, so that asking twice gives the same scores.
    days = max(0, now // _DAY - card.at // _DAY)
    fits = 1.0
    if request.app_version:
        rolling = any(fnmatchcase(card.app, pattern.lower()) for pattern in settings.rolling_apps)
        step = settings.version_step
        fits = max(compatibility(known, request.app_version, step, rolling=rolling) for known in card.versions)
    other = settings.other_version_weight
    foreign = request.ui_language and card.ui_language and _language(request.ui_language) != _language(card.ui_language)
    return Circumstances(
        app=settings.app_weight * app,
        recency=settings.recency_weight * 0.5 ** (days / settings.recency_days),
        runs=settings.runs_weight * card.standing * (_SUCCESS_SHARE if card.standing > 0 else 1),
        version=other + (1 - other) * fits if fits >= settings.min_compatibility else other,
        language=1 - settings.language_weight if foreign else 1,
        unconfirmed=fits < 1,
    )
