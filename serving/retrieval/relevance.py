"""How well each candidate fits a query, and whether that is well enough to speak up."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deskwise.serving.retrieval.keywords import KeywordTable, Numbers
from deskwise.serving.retrieval.requests import Mode
from deskwise.serving.retrieval.subtasks import has_quotes
from deskwise.serving.retrieval.vocabulary import leanings, opposed

# The weights of meaning and of keywords, for text that the model reads and for a script that it doesn't.
_READ = np.array([0.5, 1.2])
_UNREAD = np.array([0.095, 2.3])
_UNREAD_TITLE = 0.04
"""With no sense of meaning, the share of a title that the query repeats stands in for the title's vector."""

_OPPOSITE = 0.03

_RIVALS = 5
_RIVALS_WEIGHT = 0.7
_RIVALS_CAP = 0.4

_QUOTING_PARTS = 3
"""The entries that a task with quoted text may need, none a rival of another: to find the place, open it and type."""

_KEYWORD_DISCOUNT = 0.6
"""Shared words pick the best entry more surely than they show that it is the right one; less so if they are all."""

_UNREAD_TRUST = 0.35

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
    confidence: Numbers
    accepted: NDArray[np.bool_]
    certain: NDArray[np.bool_]
    """Accepted with room to spare."""

    @property
    def relevance(self) -> Numbers:
        return self.semantic + self.keywords


@dataclass(frozen=True)
class Judge:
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
        asked = leanings(weights.keys())
        contrary = np.array([bool(asked and title) and opposed(asked, title) for title in self.title_leanings])
        matched = self.table.match(weights)
        unread = 0 if self.multilingual else unread_share(text)
        meaning_weight, keyword_weight = (1 - unread) * _READ + unread * _UNREAD
        if self.mode == "exact":
            share = self.table.share(weights)
            keywords = share / 2 + matched / 2 - _OPPOSITE * contrary
            return Fit(np.zeros_like(share), keywords, share, share >= _EXACT_SHARE, share == 1)
        if self.mode == "semantic":
            # Meaning takes over the weight of keywords, so that one threshold serves both modes.
            semantic, keywords, matched = similarity * 0.7, np.zeros_like(matched), np.zeros_like(matched)
        else:
            semantic, keywords = meaning_weight * similarity, keyword_weight * matched - _OPPOSITE * contrary
            if unread:
                repeated = [len(title & weights.keys()) / max(len(title), 1) for title in self.titles]
                keywords += unread * _UNREAD_TITLE * np.array(repeated)
        relevance = semantic + keywords
        discount = _KEYWORD_DISCOUNT * (1 - _UNREAD_TRUST * unread)
        confidence = (
            relevance - discount * matched - self._background(relevance, _QUOTING_PARTS if has_quotes(text) else 1)
        )
        named = np.array([bool(weights) and weights.keys() <= title for title in self.titles])
        sure = named | (similarity * (1 - unread) >= _SURE_SIMILARITY)
        near_best = relevance >= _NEAR_BEST * relevance[self.rivals].max(initial=0)
        accepted = (sure | (near_best & (confidence >= self.min_confidence))) & ~contrary
        certain = accepted & (confidence >= _CERTAIN * self.min_confidence)
        return Fit(semantic, keywords, confidence, accepted, certain)

    def _background(self, relevance: Numbers, answers: int) -> float:
        """What an entry scores for merely being on the topic: judged by the runners-up, and so low in a small store."""
        runners_up = np.sort(relevance[self.rivals].clip(0))[::-1][answers : answers + _RIVALS]
        return _RIVALS_WEIGHT * min(float(runners_up.sum()) / _RIVALS, _RIVALS_CAP)


def unread_share(text: str) -> float:
    """The share of the text that is not in Latin letters. A word counts as much as two Chinese characters."""
    letters = [char for char in text if char.isalpha()]
    other = sum(char > _LAST_LATIN for char in letters)
    return other / (other + (len(letters) - other) / 3) if other else 0
