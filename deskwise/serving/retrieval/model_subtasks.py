"""Splits a task with a language model. A search never fails, or waits long, for the model's sake."""

import logging
import time
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from deskwise.schemas.errors import DeskwiseError, UnavailableError
from deskwise.schemas.wire import Value
from deskwise.serving.retrieval import subtasks
from deskwise.sinks.terms import terms_of

if TYPE_CHECKING:
    from deskwise.llm.model import Model

_SHORT_TASK = 5
"""A task of one clause and no more keywords than this is not worth a call."""

_MAX_SUBTASK_CHARACTERS = 300

_REST_SECONDS = 30
"""After an outage, searches go without the model for this long, so that each doesn't wait for the time-out."""

_log = logging.getLogger(__name__)


class _SubtasksAnswer(Value):
    subtasks: list[str]


class ModelSplitter:
    """The model's client caches its replies. Where it gives none, the rules split the task or leave it whole."""

    def __init__(self, open_model: "Callable[[], Model | None]", timeout: float) -> None:
        self._model = cache(open_model)
        self._timeout = timeout
        self._resting_until = 0.0

    def __call__(self, task: str) -> list[str]:
        by_rules = subtasks.split(task)
        short = not by_rules and len(terms_of(task)) <= _SHORT_TASK
        if short or time.monotonic() < self._resting_until or (model := self._model()) is None:
            return by_rules
        instructions = files("deskwise.serving.retrieval").joinpath("templates/subtasks.txt").read_text("utf-8")
        try:
            answer = model.ask(
                "subtasks", instructions, {"task": task}, _SubtasksAnswer, max_tokens=300, timeout=self._timeout
            )
        except DeskwiseError as error:
            if isinstance(error, UnavailableError):
                self._resting_until = time.monotonic() + _REST_SECONDS
            _log.warning("searching without the model: %s", error)
            return by_rules
        parts = list(
            dict.fromkeys(part.strip()[:_MAX_SUBTASK_CHARACTERS] for part in answer.subtasks if terms_of(part))
        )
        return parts[: subtasks.MAX_SUBTASKS] if len(parts) > 1 else []
