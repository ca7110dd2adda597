"""The match of keywords: BM25 over title and steps, scaled so that queries can be compared."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from deskwise.serving.retrieval.subtasks import without_values
from deskwise.serving.retrieval.vocabulary import synonyms
from deskwise.sinks.store import Card, Statistics
from deskwise.sinks.terms import is_unspaced, terms_of

Numbers: TypeAlias = NDArray[np.float64]

_SATURATION = 2.0
_LENGTH_EFFECT = 0.9
_TITLE_WEIGHT = 2
_SYNONYM_WEIGHT = 0.9

_VALUE_WEIGHT = 0.3
"""A quoted word or a number is mostly an example value, though it may be a control's label."""

_MAX_VALUES = 4
"""A quoted passage weighs no more than this many values, or it would drown the task."""

_CHARACTER_WEIGHT = 0.4
"""One Chinese character says less than a pair."""

_DOUBT = 3
"""Unmatched rare words that every query is taken to have, since one shared word of two proves little."""

_MAX_TERMS = 96
"""A longer query is matched by its first keywords."""

_MAX_POSTINGS = 2000
"""Bounds what a store ranks to find candidates. The commonest keywords are left out first; they still score."""

_MAX_POSTINGS_ALONE = 10_000


def weigh(text: str) -> dict[str, float]:
    """A query's keywords, each with its weight."""
    plain = dict.fromkeys(terms_of(without_values(text)), 1.0)
    values = dict.fromkeys(term for term in terms_of(text) if term not in plain)
    weights = plain | dict.fromkeys(values, _VALUE_WEIGHT * _MAX_VALUES / max(len(values), _MAX_VALUES))
    return {
        term: weight * (_CHARACTER_WEIGHT if len(term) == 1 and is_unspaced(term) else 1)
        for term, weight in list(weights.items())[:_MAX_TERMS]
    }


def with_synonyms(terms: Iterable[str]) -> set[str]:
    return {each for term in terms for each in (term, *synonyms(term))}


def telling(statistics: Statistics, *, alone: bool) -> list[str]:
    """The rarest keywords, to find candidates by. More, and at least one, if keywords are `alone` in finding any."""
    chosen: list[str] = []
    postings = 0
    for count, term in sorted((count, term) for term, count in statistics.frequencies.items() if count):
        postings += count
        if (chosen and postings > _MAX_POSTINGS_ALONE) if alone else postings > _MAX_POSTINGS:
            break
        chosen.append(term)
    return chosen


class KeywordTable:
    """How strongly each candidate has each keyword of `statistics`."""

    def __init__(self, cards: Sequence[Card], statistics: Statistics) -> None:
        self._statistics = statistics
        self._rows = {term: row for row, term in enumerate(statistics.frequencies)}
        counts = np.zeros((len(self._rows), len(cards)))
        lengths = np.zeros(len(cards))
        for column, card in enumerate(cards):
            terms = card.terms.split()
            lengths[column] = len(terms)
            terms += card.title_terms.split() * (_TITLE_WEIGHT - 1)
            for term, count in Counter(filter(self._rows.__contains__, terms)).items():
                counts[self._rows[term], column] = count
        mean_length = max(statistics.total_terms / statistics.entries, 1)
        counts /= 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / mean_length
        self._strengths = counts / (counts + _SATURATION)

    def _rarity(self, frequency: int) -> float:
        return math.log(1 + (self._statistics.entries - frequency + 0.5) / (frequency + 0.5))

    def match(self, weights: Mapping[str, float]) -> Numbers:
        """For each candidate, from 0 to under 1."""
        frequencies = self._statistics.frequencies
        matched = np.zeros(self._strengths.shape[1])
        possible = _DOUBT * self._rarity(0)
        for term, weight in weights.items():
            rarity = self._rarity(frequencies[term])
            best = rarity * self._strengths[self._rows[term]]
            for other in filter(frequencies.get, synonyms(term)):
                worth = _SYNONYM_WEIGHT * min(rarity, self._rarity(frequencies[other]))
                best = np.maximum(best, worth * self._strengths[self._rows[other]])
            matched += weight * best
            possible += weight * rarity
        return matched / possible

    def share(self, weights: Mapping[str, float]) -> Numbers:
        """For each candidate, how much of the query it has word for word, from 0 to 1."""
        present = self._strengths[[self._rows[term] for term in weights]] > 0
        shares: Numbers = np.array(list(weights.values())) @ present / (sum(weights.values()) or 1)
        return shares
