"""Intent, inverse dynamics and distillation by a model, each sentence checked against the recording."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

from deskwise.llm.model import Answer, BadAnswerError, Model
from deskwise.llm.omniparser import Detected
from deskwise.schemas.entry import Element, Plan, Step
from deskwise.schemas.evidence import Demonstration, Image, Shot
from deskwise.screen.pictures import pixels_of
from deskwise.screen.reader import ScreenReader
from deskwise.stream_processors.refinement.answers import Distilled, IntentAnswer, Narration, instructions
from deskwise.stream_processors.refinement.checks import Facts
from deskwise.stream_processors.refinement.corrections import borne_out, with_corrections
from deskwise.stream_processors.refinement.pairs import side_by_side

_log = logging.getLogger(__name__)

_MAX_STEPS = 60
"""A longer recording is a stretch of work and not one task. It keeps the rules' words."""
_NEAREST_ELEMENTS = 5
"""A detector's whole list would cost more tokens than the pictures."""
_NEEDLESS = " This step changed nothing on the screen and may not be needed."


def wants_refining(task: Demonstration) -> bool:
    return task.source == "recording" and task.rank[1] == 0 and len(task.plan.steps) <= _MAX_STEPS


class Refiner:
    """Needs a model, a detector or both. Raises `UnavailableError` when one is out of reach."""

    def __init__(
        self,
        model: Model | None,
        image: Callable[[str], Image | None],
        detect: Callable[[Image], Sequence[Detected]] | None = None,
    ) -> None:
        self._model = model
        self._image = image
        self._detect = lru_cache(maxsize=_MAX_STEPS)(detect) if detect else None

    def refine(self, task: Demonstration) -> Demonstration | None:
        """Evidence that replaces `task` in the same entry; None if no answer could be used."""
        given, shots = task, task.shots or (Shot(),) * len(task.plan.steps)
        title = task.title if task.titled_by == "person" else self._title(task, Facts(task))
        pairs = list(zip(task.plan.steps, shots, strict=True))
        answers = [self._ask_about(title, *pair) for pair in pairs]
        task = with_corrections(task, [self._correct(*pair, told) for pair, told in zip(pairs, answers, strict=True)])
        facts = Facts(task)
        if task.title != given.title:  # The model's was made of the wrong name too.
            title = self._title(task, facts)
        steps = tuple(_narrated(*parts, facts) for parts in zip(task.plan.steps, shots, answers, strict=True))
        elements = tuple(self._caption(element, shots, facts) for element in task.elements)
        plan, elements = self._distil(title, task.plan.model_copy(update={"steps": steps}), elements, facts)
        if (title, plan, elements) == (given.title, given.plan, given.elements):
            return None
        titled_by = task.titled_by if title == task.title else "model"
        changes = {"title": title, "titled_by": titled_by, "plan": plan, "elements": elements}
        return task.model_copy(update={**changes, "rank": (task.rank[0], 1)})

    def _ask(self, purpose: str, data: object, shape: type[Answer], *images: Image, max_tokens: int) -> Answer | None:
        if self._model is None:
            return None
        try:
            return self._model.ask(purpose, instructions(purpose), data, shape, images, max_tokens=max_tokens)
        except BadAnswerError as error:
            _log.warning("%s", error)
            return None

    def _title(self, task: Demonstration, facts: Facts) -> str:
        data = {"application": task.app, "language": task.ui_language, "steps": [*map(_brief, task.plan.steps)]}
        data["draft"] = task.title
        intent = self._ask("intent", data, IntentAnswer, max_tokens=60)
        return _tidy(intent.title).rstrip(".。") if intent and facts.allow_summary(intent.title) else task.title

    def _ask_about(self, title: str, step: Step, shot: Shot) -> Narration | None:
        before, after = (self._image(name) if name else None for name in (shot.before, shot.after))
        if self._model is None or before is None or after is None or step.copies:
            return None
        data = {"task": title, **_brief(step)}
        if self._detect and shot.target:
            data["elements_near_target"] = [each.content for each in self._near(before, shot)[:_NEAREST_ELEMENTS]]
        return self._ask("step", data, Narration, side_by_side(before, after, shot.target), max_tokens=240)

    def _correct(self, step: Step, shot: Shot, told: Narration | None) -> Step:
        if not (told and (told.target or told.role) and shot.target and (before := self._image(shot.before or ""))):
            return step
        return borne_out(step, told.target, told.role, pixels_of(before.payload), shot.target, self._reader)

    @cached_property
    def _reader(self) -> ScreenReader:
        return ScreenReader()

    def _distil(
        self, title: str, plan: Plan, elements: tuple[Element, ...], facts: Facts
    ) -> tuple[Plan, tuple[Element, ...]]:
        data = {
            "task": title,
            "steps": [[step.description, step.effect] for step in plan.steps],
            "known_cautions": plan.cautions,
            "elements": [element.label for element in elements],
        }
        distilled = self._ask("distil", data, Distilled, max_tokens=300 + 40 * len(elements))
        if distilled is None or not facts.allow_summary(distilled.workflow):
            return plan, elements
        cautions = dict.fromkeys([*plan.cautions, *map(_tidy, filter(facts.allow_caution, distilled.cautions))])
        functions = {
            each.label: _tidy(each.function) for each in distilled.elements if facts.allow_statement(each.function)
        }
        return (
            plan.model_copy(update={"workflow": _tidy(distilled.workflow), "cautions": tuple(cautions)}),
            tuple(each.model_copy(update={"function": functions.get(each.label, each.function)}) for each in elements),
        )

    def _caption(self, element: Element, shots: Sequence[Shot], facts: Facts) -> Element:
        """Adds the detector's caption to the look of an icon."""
        if self._detect is None or element.has_text or element.step is None:
            return element
        shot = shots[element.step]
        before = self._image(shot.before) if shot.before else None
        found = self._near(before, shot, covering=True) if before else []
        caption = next((each.content for each in found if each.type == "icon"), None)
        if not caption or not facts.allow(caption):
            return element
        return element.model_copy(update={"appearance": f"{element.appearance}; looks like: {_tidy(caption)[:100]}"})

    def _near(self, before: Image, shot: Shot, *, covering: bool = False) -> list[Detected]:
        """The detected elements, from the nearest to the target on."""
        if self._detect is None or (target := shot.target) is None:
            return []
        height, width = pixels_of(before.payload).shape[:2]
        x, y = (target.left + target.width / 2) / width, (target.top + target.height / 2) / height
        found = [each for each in self._detect(before) if each.content]
        if covering:
            found = [each for each in found if each.bbox[0] <= x <= each.bbox[2] and each.bbox[1] <= y <= each.bbox[3]]
        return sorted(found, key=lambda each: abs(sum(each.bbox[::2]) / 2 - x) + abs(sum(each.bbox[1::2]) / 2 - y))


def _narrated(step: Step, shot: Shot, told: Narration | None, facts: Facts) -> Step:
    if told is None or not facts.allow_narration(told.narration, step):
        return step
    # A step is never dropped on a model's word: a keyframe hides text, and a missing step fails the whole task.
    unchanged = shot.before == shot.after and step.effect is None
    needless = not told.matters and unchanged and step.action in ("click", "scroll")
    # With no label of its own, the rules' description is all that tells this control from another.
    labelled = not step.row and (step.target or step.action in ("type", "key", "scroll"))
    description = _tidy(told.narration) + _NEEDLESS * needless if labelled else step.description
    effect = step.effect or (_tidy(told.effect) if facts.allow_statement(told.effect) else None)
    return step.model_copy(update={"description": description, "effect": effect})


def _brief(step: Step) -> dict[str, object]:
    return step.model_dump(include={"action", "target", "role", "text", "window", "effect", "app"}, exclude_none=True)


def _tidy(sentence: str) -> str:
    return " ".join(sentence.split())
