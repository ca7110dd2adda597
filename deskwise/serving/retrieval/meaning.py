"""The similarity of meaning between queries and candidates."""

from collections.abc import Callable, Sequence

import numpy as np

from deskwise.serving.retrieval.keywords import Numbers
from deskwise.serving.retrieval.subtasks import has_quotes, with_short_quotes, without_values
from deskwise.sinks.indexing import BODY
from deskwise.sinks.stores.contract import Indexed, Vectors
from deskwise.sinks.terms import terms_of

NEIGHBOURS = 30
"""The nearest entries, whose mean stands for the query's topic."""

_TOPIC_REMOVED = 0.7
_LITERAL_WEIGHT = 0.5
"""Of the query as it was written, beside 1 for the query without its example values."""


def _unit(vectors: Vectors) -> Vectors:
    units: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return units


def _cosines(queries: Vectors, vectors: Vectors) -> Numbers:
    # Not `@`, whose threads would spin on and slow the next query's embedding.
    cosines: Numbers = np.einsum("qd,nd->qn", queries, vectors).astype(np.float64)
    return cosines


def _plain_subtask(text: str) -> str:
    """A lone verb, like `Search for`, is near nothing, so it gets an object."""
    plain = without_values(text)
    return f"{plain} something" if has_quotes(text) and len(terms_of(plain)) == 1 else plain


def embed_queries(texts: Sequence[str], embed: Callable[[Sequence[str]], Vectors]) -> Vectors:
    """The first text is the whole task. For a compound one, the forms without values are enough, and half the work."""
    plain = [without_values(texts[0]), *map(_plain_subtask, texts[1:])]
    if len(texts) > 1 or plain[0] == texts[0]:
        return embed(plain)
    vectors = embed([plain[0], with_short_quotes(texts[0])])
    return _unit(vectors[:1] + _LITERAL_WEIGHT * vectors[1:])


def similarity(queries: Vectors, candidates: Sequence[Indexed], floor: float) -> Numbers:
    """Queries by candidates, up to 1.

    Half is the best cosine with any title or with the whole text, since a query may echo either. A quarter is the
    cosine with the whole text. A quarter is the cosine once the topic that all near entries share is taken out, which
    leaves what tells them apart.
    """
    starts = np.cumsum([0, *(len(each.vectors) for each in candidates[:-1])])
    vectors = np.vstack([each.vectors for each in candidates])
    cosines = _cosines(queries, vectors)
    nearness = cosines[:, starts]
    cosines = (cosines - floor) / (1 - floor)
    cosines[:, starts] = -1
    best, whole = np.maximum.reduceat(cosines, starts, axis=1), cosines[:, starts + BODY]

    searched = vectors[starts]
    distinct = np.empty_like(best)
    for row, query in enumerate(queries):
        topic = searched[np.argsort(-nearness[row], kind="stable")[:NEIGHBOURS]].sum(axis=0) / NEIGHBOURS
        distinct[row] = _cosines(_unit(query[None] - _TOPIC_REMOVED * topic), _unit(searched - _TOPIC_REMOVED * topic))
    # Where a model puts all texts close together, a few entries can't show what they share.
    distinct = np.minimum(distinct, best) if floor else distinct
    blended: Numbers = best / 2 + whole / 4 + distinct / 4
    return blended
