"""Ranks candidates by a matrix of scores: a row for the whole task, then one for each subtask."""

from collections.abc import Iterator, Sequence

import numpy as np

from deskwise.serving.retrieval.keywords import Numbers
from deskwise.serving.retrieval.settings import Pooling

_SERVED = 0.5
"""How much of a subtask's claim on further places its best entry takes away."""

_NEARLY_BEST = 4
"""An exponent: only an entry near a subtask's best counts as serving it."""


def rank(
    pooling: Pooling, scores: Numbers, literal: Numbers, lengths: Sequence[int], *, quotes: bool
) -> Iterator[tuple[int, float]]:
    """Each candidate's column and score, best first.

    `literal` is like `scores` with more weight on keywords, and `lengths` has each subtask's number of keywords.
    A task that `quotes` text has more than one part even in one clause: finding the place, and entering the text.
    """
    if pooling == "coverage" and (len(scores) > 1 or quotes):
        return _cover(scores, literal)
    if len(scores) == 1 or pooling == "none":
        pooled = scores[0]
    elif pooling == "max":
        pooled = scores[1:].max(axis=0)
    else:
        pooled = np.average(scores[1:], axis=0, weights=np.add(lengths, 1) if pooling == "weighted" else None)
    return ((int(column), float(pooled[column])) for column in np.argsort(-pooled, kind="stable"))


def _cover(scores: Numbers, literal: Numbers) -> Iterator[tuple[int, float]]:
    """The best entry for the whole task, so that a task split by mistake loses nothing; then what is still needed.

    The vector of a compound task blurs its lesser parts while keywords keep them, so those count for more here.
    """
    parts = literal[1:].clip(0)
    serves = (parts / parts.max(axis=1, keepdims=True).clip(1e-9)) ** _NEARLY_BEST
    need = np.ones((len(parts), 1))
    taken = np.zeros(scores.shape[1], bool)
    column, score = int(scores[0].argmax()), np.inf
    while not taken.all():
        score = min(score, float(scores[:, column].max()))
        yield column, score
        taken[column] = True
        need *= 1 - _SERVED * serves[:, [column]]
        column = int(np.where(taken, -np.inf, literal[0] + (need * parts).max(axis=0, initial=0)).argmax())
