"""Takes secrets, and with placeholders all typed values, out of a run's feedback. Doing it twice changes nothing."""

import re

from deskwise.privacy.captions import is_sensitive_caption
from deskwise.privacy.text import find_secrets, scrub
from deskwise.privacy.withheld import Withheld
from deskwise.schemas.feedback import Feedback, RunStep

_PLACEHOLDER = re.compile(r"\{[^{}]{1,200}\}")
_MAX_TEXT = 4000
_MAX_CAPTION = 200
_SHORTEST_VALUE = 3
"""A shorter value, like the `1` in a quantity, stands in other text by chance."""
_LEAVES_FIELD = ("tab", "shift+tab", "enter")


def _is_character(step: RunStep) -> bool:
    return step.action == "key" and len((step.text or "").lower().removeprefix("shift+")) == 1


class _Scrubber:
    """Follows the focus from step to step, since typing with no target goes to the field that was last clicked."""

    def __init__(self, placeholders: bool) -> None:
        self.secrets = Withheld()
        self.values = Withheld()
        """The secrets, and all else that became a placeholder."""
        self._placeholders = placeholders
        self._caption = ""
        self._sensitive = False
        self._lost = False
        """A key has moved the focus to a field that has no name here, as from a user's name to the password."""

    def take(self, step: RunStep) -> RunStep:
        if step.target:
            self._caption, self._sensitive, self._lost = step.target, is_sensitive_caption(step.target), False
        if step.action == "key" and (step.text or "").lower() in _LEAVES_FIELD:
            self._caption, self._lost = "", True
        if step.action != "type" and not (self._sensitive and _is_character(step)):
            return step
        text = (step.text or "").strip()
        secret = self._sensitive or is_sensitive_caption(step.description)
        whole = any(end - start == len(text) for start, end, _ in find_secrets(text, self._caption))
        unwanted = self._placeholders or self._lost or whole or not step.text
        if not secret and (_PLACEHOLDER.fullmatch(text) or not unwanted):
            return step
        name = re.sub(r"[{}]", "", scrub(self._caption)).rstrip(":： ")[:_MAX_CAPTION]
        stand_in = "{" + (name or ("Password" if secret else "Text")) + "}"
        if step.action == "type" and len(text) >= _SHORTEST_VALUE and text != stand_in:
            self.values.add(text, stand_in)
            if secret or whole:
                self.secrets.add(text, stand_in)
        description = "" if secret else step.description
        return step.model_copy(update={"action": "type", "text": stand_in, "description": description})

    def clean(self, step: RunStep) -> RunStep:
        """Once every step is taken. A button keeps its name even if the same word was typed."""
        strike = scrub if _PLACEHOLDER.fullmatch(step.text or "") else self.secrets.strike
        text = step.text and strike(step.text, step.target or "")
        return step.model_copy(
            update={
                "target": step.target and self.secrets.strike(step.target)[:_MAX_TEXT],
                "text": text and text[:_MAX_TEXT],
                "description": self.prose(step.description),
            }
        )

    def prose(self, text: str) -> str:
        return self.values.strike(text)[:_MAX_TEXT]


def scrub_run(feedback: Feedback, *, placeholders: bool) -> tuple[Feedback, list[str]]:
    """Also returns the values that were taken out, so that screenshots can be cleared of them."""
    scrubber = _Scrubber(placeholders)
    steps: list[RunStep] = []
    places: dict[int | None, int] = {}
    for number, step in enumerate(feedback.steps):
        taken = scrubber.take(step)
        # The keys of a password become one step, which hides its length too.
        if not (taken.action != step.action and steps and (steps[-1].action, steps[-1].text) == ("type", taken.text)):
            steps.append(taken)
        places[number] = len(steps) - 1
    failure = feedback.failure if feedback.outcome == "failure" else None
    if failure:
        step_at_fault = places.get(failure.step, failure.step)
        failure = failure.model_copy(update={"step": step_at_fault, "reason": scrubber.prose(failure.reason)})
    scrubbed = {"task": scrubber.prose(feedback.task), "steps": tuple(map(scrubber.clean, steps)), "failure": failure}
    return feedback.model_copy(update=scrubbed), scrubber.values.values
