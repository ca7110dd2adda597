"""The one scorer that ranks the candidates of every store. It does no input or output."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deskwise.serving.retrieval import meaning, pooling
from deskwise.serving.retrieval.calibration import Calibration
from deskwise.serving.retrieval.circumstances import circumstances
from deskwise.serving.retrieval.duplicates import repeated
from deskwise.serving.retrieval.keywords import KeywordTable
from deskwise.serving.retrieval.relevance import Fit, RelevanceScorer
from deskwise.serving.retrieval.requests import Explanation, SearchRequest
from deskwise.serving.retrieval.settings import RetrievalSettings
from deskwise.serving.retrieval.subtasks import has_quotes
from deskwise.serving.retrieval.vocabulary import leanings
from deskwise.sinks.stores.contract import Card, Indexed, Statistics, Vectors

_LITERAL_BOOST = 5
"""The weight that keywords gain when the lesser parts of a compound task are covered."""


class Queries(NamedTuple):
    """The whole task first, then its subtasks."""

    texts: Sequence[str]
    weights: Sequence[Mapping[str, float]]
    vectors: Vectors | None
    """None in a search by keywords alone."""
    statistics: Statistics
    calibration: Calibration


class Ranked(NamedTuple):
    card: Card
    score: float
    unconfirmed: bool
    subtasks: tuple[str, ...]
    explanation: Explanation


def _fits(
    queries: Queries, candidates: Sequence[Indexed], rivals: NDArray[np.bool_], request: SearchRequest, floor: float
) -> list[Fit]:
    cards = [each.card for each in candidates]
    titles = [set(card.title_terms.split()) for card in cards]
    table = KeywordTable(cards, queries.statistics)
    multilingual = queries.calibration.multilingual
    judge = RelevanceScorer(table, titles, list(map(leanings, titles)), rivals, request.mode, multilingual, floor)
    if queries.vectors is None:
        similarity = np.zeros((len(queries.texts), len(cards)))
    else:
        similarity = meaning.similarity(queries.vectors, candidates, queries.calibration.floor)
    return list(map(judge.fit, queries.texts, queries.weights, similarity))


def _accepted(fits: Sequence[Fit], usable: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A subtask speaks up alone only if it is certain, or each clause of a task would be one more guess."""
    accepted = np.array([fit.accepted & usable for fit in fits])
    answered = [(fit, row) for fit, row in zip(fits[1:], accepted[1:], strict=True) if row.any()]
    answers = {int(np.where(row, fit.relevance, -np.inf).argmax()) for fit, row in answered}
    backed = accepted[0].any() or len(answers) > 1
    anywhere: NDArray[np.bool_] = np.any(accepted if backed else [fit.certain & usable for fit in fits], axis=0)
    return anywhere


def rank(
    request: SearchRequest, queries: Queries, candidates: Sequence[Indexed], now: float, settings: RetrievalSettings
) -> Iterator[Ranked]:
    """The candidates that may be served, best first. Of equals, the one that comes first in `candidates` wins."""
    cards = [each.card for each in candidates]
    terms = frozenset(queries.weights[0])
    around = [circumstances(card, request, terms, now, settings) for card in cards]
    usable = np.array([each.version > 0 for each in around])
    usable[list(repeated(cards, around))] = False
    floor = queries.calibration.min_confidence if settings.min_confidence is None else settings.min_confidence
    fits = _fits(queries, candidates, usable, request, floor)
    columns = np.flatnonzero(_accepted(fits, usable) if request.min_score is None else usable)
    if not len(columns):
        return

    added, runs, factor = np.array([(each.added, each.runs, each.factor) for each in around]).T
    weight = settings.relevance_weight
    relevance = weight * np.array([fit.relevance for fit in fits])
    scores = ((relevance + added + runs * abs(relevance)) * factor)[:, columns]
    literal = scores + (_LITERAL_BOOST * weight * np.array([fit.literal for fit in fits]) * factor)[:, columns]
    leaders = scores.argmax(axis=1)
    lengths = list(map(len, queries.weights[1:]))
    for place, pooled in pooling.rank(settings.pooling, scores, literal, lengths, quotes=has_quotes(request.query)):
        score, column, whole = max(pooled, 0), columns[place], fits[0]
        if score < (request.min_score or 0):
            return
        served = [
            queries.texts[row]
            for row in range(1, len(fits))
            if fits[row].accepted[column] or (request.min_score is not None and leaders[row] == place)
        ]
        explanation = Explanation(
            semantic=weight * whole.semantic[column],
            keywords=weight * whole.keywords[column],
            relevance=relevance[0, column],
            app=around[column].app,
            recency=around[column].recency,
            runs=runs[column] * abs(relevance[0, column]),
            version=around[column].version,
            language=around[column].language,
            pooling=pooled - scores[0, place],
            confidence=max(fit.confidence[column] for fit in fits),
        )
        yield Ranked(cards[column], score, around[column].unconfirmed, tuple(served), explanation)
