"""One task from start to finish: finds its entry, checks the values, acts, and reports the run."""

import logging
import uuid
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from deskwise.privacy.text import is_sensitive_caption
from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.model_agent import ModelAgent
from deskwise.runner.outcome import Outcome
from deskwise.runner.performer import Performer
from deskwise.runner.script import ScriptStep, Values, check_text, is_runnable, write_script
from deskwise.runner.settings import RunnerSettings
from deskwise.schemas.errors import DeskwiseError, InputError
from deskwise.schemas.evidence import Image
from deskwise.schemas.feedback import Verifier
from deskwise.schemas.wire import Value
from deskwise.serving.access.knowledge import Knowledge
from deskwise.serving.access.shapes import PromptQuery, ReportedStep, RunReport
from deskwise.serving.retrieval.requests import Hit, SearchRequest
from deskwise.vision.ocr import Ocr

if TYPE_CHECKING:
    from deskwise.llm.model import Model

_log = logging.getLogger(__name__)

_CANDIDATES = 10
_TIE = 0.03
"""An entry that scores this close to the best is as good an answer, so one that can be run now is taken."""
_SHORTEST_SECRET = 4


class Job(NamedTuple):
    task: str
    entry: Hit
    values: Values
    moves: list[ScriptStep]
    """Empty for prose, which a model follows."""
    unserved: tuple[str, ...]
    """Parts of the task that other entries are for, and this one isn't."""


class Summary(Value):
    """How a run ended, in words alone."""

    run_id: str
    succeeded: bool
    entry_id: str
    title: str
    steps_done: int
    reason: str = ""
    verified_by: Verifier | None = None
    """What the report counted as; None if it could not be sent."""


class Agent:
    def __init__(self, knowledge: Knowledge, model: "Model | None", settings: RunnerSettings) -> None:
        self._knowledge, self._model, self._settings = knowledge, model, settings
        self.ocr = Ocr()

    def prepare(self, request: SearchRequest, values: Values, live: LiveScreen) -> Job:
        """Makes no input. Raises if nothing fits, or for a fault in the values."""
        # A search that finds nothing is kept. A field's name in a secret's place would attract entries by itself.
        task = _without(request.query, [("…", value) for name, value in values if is_sensitive_caption(name)])
        hits = self._knowledge.search(request.model_copy(update={"query": task, "k": _CANDIDATES}))
        if not hits:
            raise DeskwiseError("nothing known fits this task; demonstrate it under `deskwise up`, or reword it")
        windows = live.until(live.windows, live.grace) or []
        shown = {name for seen in windows for name in (seen.app, *seen.surface.names)}
        tied = [hit for hit in hits if hit.score >= hits[0].score - _TIE]
        entry = max(tied, key=lambda hit: (hit.app in shown, bool(self._model) or is_runnable(hit)))
        if missing := {step.app or entry.app for step in entry.plan.steps}.union([entry.app]) - shown:
            app = min(missing)
            raise DeskwiseError(
                f"“{entry.title}” needs {app}, and no allowed window of it shows; open it, and allow it"
            )
        if self._model and not is_runnable(entry):
            moves = []
            for name, value in values:
                check_text(f"the value for “{name}”", value)
        elif not (moves := write_script(entry, values)):
            raise InputError(f"“{entry.title}” has no steps; configure a model to follow it, or demonstrate the task")
        parts = [part for hit in hits for part in hit.subtasks if part not in entry.subtasks]
        return Job(task, entry, values, moves, tuple(dict.fromkeys(parts)))

    def perform(self, job: Job, live: LiveScreen, announce: Callable[[str], None]) -> Outcome:
        if self._model is None:
            return Performer(live, partial(self._image, job.entry.id), self.ocr, announce).perform(job.moves)
        task = _without(job.task, job.values)
        guidance = self._knowledge.prompt(PromptQuery(task=job.task, app=job.entry.app, min_score=0, k=1)).text
        model_agent = ModelAgent(live, self._model, self.ocr, announce)
        return model_agent.fly(task, guidance, job.entry.app, job.values, self._settings.run_max_actions)

    def _image(self, entry_id: str, key: str) -> Image | None:
        try:
            return Image.of(self._knowledge.image(entry_id, key), "image/png")
        except DeskwiseError as error:
            _log.warning("warning: going on without a control's picture: %s", error)
            return None

    def report(self, job: Job, outcome: Outcome, app_version: str | None) -> Summary:
        """A report that can't be sent is a warning: what was done on the screen stays done."""
        report = RunReport(
            run_id=str(uuid.uuid4()),
            task=_without(job.task, job.values),
            app=job.entry.app,
            app_version=app_version,
            ui_language=job.entry.ui_language,
            outcome="failure" if outcome.stop else "success",
            verified_by=outcome.verified_by,
            used=(job.entry.id,),
            steps=tuple(ReportedStep(**step.model_dump(exclude={"image"})) for step in outcome.steps[:1000]),
            failure=outcome.failure,
        )
        verdict = None
        try:
            verdict = self._knowledge.report(report).verified_by
        except DeskwiseError as error:
            _log.warning("warning: the run was not reported: %s", error)
        return Summary(
            run_id=report.run_id,
            succeeded=outcome.stop is None,
            entry_id=job.entry.id,
            title=job.entry.title,
            steps_done=max(0, len(outcome.steps) - bool(outcome.stop and self._model is None)),
            reason=str(outcome.stop or ""),
            verified_by=verdict,
        )


def _without(task: str, values: Values) -> str:
    """A task's wording may repeat a value, as in `log in with hunter22`."""
    for name, value in values:
        task = task.replace(value, f"{{{name}}}") if len(value) >= _SHORTEST_SECRET else task
    return task[:4000]
