"""Scores how well each candidate fits a query, and decides whether that is well enough to return it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deskwise.serving.retrieval.keywords import KeywordScores, KeywordTable, Numbers
from deskwise.serving.retrieval.requests import Mode
from deskwise.serving.retrieval.subtasks import has_quotes
from deskwise.serving.retrieval.vocabulary import implied, leanings, opposed

# The weights of a relevance, for text that the model reads. benchmarks/retrieval.py measures them all.
_MEANING, _BM25, _OPENING, _PAIRS = 0.5, 0.7, 0.3, 0.15
# For a script that it doesn't. The share of a title that the query repeats stands in for the title's vector.
_UNREAD_MEANING, _UNREAD_BM25, _UNREAD_TITLE = 0.095, 2.3, 0.04
_MEANING_ALONE = 0.7
"""Meaning takes over the weight of keywords, so that one threshold serves both modes."""

_OPPOSITE = 0.03

_TWINS = 1
"""The runner-up is often the best entry's twin or opposite, which says nothing against it."""

_RIVALS = 5
_RIVALS_WEIGHT = 0.73
_RIVALS_CAP = 0.4

_QUOTING_PARTS = 3
"""The entries that a task with quoted text may need, none a rival of another: to find the place, open it and type."""

_KEYWORD_TRUST, _UNREAD_TRUST = 0.45, 0.89
"""Shared words pick the best entry more surely than they show that it is the right one; less so if they are all."""

_OPENING_TRUST = 0.12
"""But an entry that begins with the query's words is likely to be about them."""

_OTHER_WORDS = 0.25
"""A query in words that the store lacks has only its meaning to show, so that counts for up to this much more.

Not with a multilingual model, which puts unrelated texts closer together.
"""

_SURE_SIMILARITY = 0.7
"""So near in meaning that an entry is served however many others are as near."""

_CERTAIN = 1.6

_NEAR_BEST = 0.75
"""Beside a much better entry, a weak one only distracts."""

_EXACT_SHARE = 0.5
"""Of its keywords, what a search by keywords alone must find."""

_LAST_LATIN = "\u024f"


@dataclass(frozen=True)
class Fit:
    """Of one query. Each array has a place for each candidate."""

    semantic: Numbers
    keywords: Numbers
    literal: Numbers
    """The plain match of keywords, whatever the store knows of the query's other words."""
    confidence: Numbers
    accepted: NDArray[np.bool_]
    certain: NDArray[np.bool_]
    """Accepted with room to spare."""

    @property
    def relevance(self) -> Numbers:
        return self.semantic + self.keywords


@dataclass(frozen=True)
class RelevanceScorer:
    """Holds what all queries about one set of candidates share."""

    table: KeywordTable
    titles: Sequence[Set[str]]
    title_leanings: Sequence[Set[int]]
    rivals: NDArray[np.bool_]
    """False for a candidate that only repeats another."""
    mode: Mode
    multilingual: bool
    min_confidence: float

    def fit(self, text: str, weights: Mapping[str, float], similarity: Numbers) -> Fit:
        asked = leanings(weights.keys() | implied(text))
        contrary = np.array([bool(asked and title) and opposed(asked, title) for title in self.title_leanings])
        match = self.table.match(weights)
        if self.mode == "exact":
            share = self.table.share(weights)
            keywords = share / 2 + match.bm25 / 2 - _OPPOSITE * contrary
            return Fit(np.zeros_like(share), keywords, keywords, share, share >= _EXACT_SHARE, share == 1)
        unread = 0 if self.multilingual else unread_share(text)
        if self.mode == "semantic":
            semantic = _MEANING_ALONE * similarity
            keywords = literal = opening = np.zeros_like(similarity)
        else:
            semantic = ((1 - unread) * _MEANING + unread * _UNREAD_MEANING) * similarity
            keywords = self._keywords(match, weights, unread) - _OPPOSITE * contrary
            literal, opening = match.bm25 - _OPPOSITE * contrary, match.opening
        relevance = semantic + keywords
        other_words = 0 if self.multilingual else (1 - unread) * _OTHER_WORDS
        confidence = (
            (1 + other_words * (1 - match.known)) * semantic
            + ((1 - unread) * _KEYWORD_TRUST + unread * _UNREAD_TRUST) * keywords
            + (1 - unread) * _OPENING_TRUST * opening
            - self._background(relevance, _QUOTING_PARTS if has_quotes(text) else 1)
        )
        named = np.array([bool(weights) and weights.keys() <= title for title in self.titles])
        sure = named | (similarity * (1 - unread) >= _SURE_SIMILARITY)
        near_best = relevance >= _NEAR_BEST * relevance[self.rivals].max(initial=0)
        accepted = (sure | (near_best & (confidence >= self.min_confidence))) & ~contrary
        certain = accepted & (confidence >= _CERTAIN * self.min_confidence)
        return Fit(semantic, keywords, literal, confidence, accepted, certain)

    def _keywords(self, match: KeywordScores, weights: Mapping[str, float], unread: float) -> Numbers:
        # Where most of a query's words are foreign to the store, the few that match do so by chance.
        read: Numbers = _BM25 * match.known * match.bm25 + _OPENING * match.opening**2 + _PAIRS * match.pairs
        if not unread:
            return read
        repeated = np.array([len(title & weights.keys()) / max(len(title), 1) for title in self.titles])
        blended: Numbers = (1 - unread) * read + unread * (_UNREAD_BM25 * match.bm25 + _UNREAD_TITLE * repeated)
        return blended

    def _background(self, relevance: Numbers, answers: int) -> float:
        """What an entry scores for merely being on the topic: judged by the runners-up, and so low in a small store."""
        runners_up = np.sort(relevance[self.rivals].clip(0))[::-1][answers + _TWINS :][:_RIVALS]
        return _RIVALS_WEIGHT * min(float(runners_up.sum()) / _RIVALS, _RIVALS_CAP)


def unread_share(text: str) -> float:
    """The share of the text that is not in Latin letters. A word counts as much as two Chinese characters."""
    letters = [char for char in text if char.isalpha()]
    other = sum(char > _LAST_LATIN for char in letters)
    return other / (other + (len(letters) - other) / 3) if other else 0
