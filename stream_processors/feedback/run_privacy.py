"""Takes secrets out of a run's feedback, and with placeholders also typed values, clicked records and people.

Doing it twice changes nothing.
"""

import re
from collections.abc import Collection, Iterable

from deskwise.privacy.captions import is_sensitive_caption
from deskwise.privacy.prose import STAND_IN, without_people
from deskwise.privacy.text import find_secrets, scrub
from deskwise.privacy.vocabulary import stems_of
from deskwise.privacy.withheld import Withheld
from deskwise.schemas.entry import Entry, placeholder
from deskwise.schemas.feedback import Feedback, RunStep
from deskwise.schemas.parameters import unique_name
from deskwise.schemas.texts import texts_of

_PLACEHOLDER = re.compile(r"\{[^{}]{1,200}\}")
_MAX_TEXT = 4000
_MAX_CAPTION = 200
_SHORTEST_VALUE = 3
"""A shorter value, like the `1` in a quantity, stands in other text by chance."""
_LEAVES_FIELD = ("tab", "shift+tab", "enter")
_CHORD = re.compile(r"\S{1,30}")
_MOST_RECORDS = 99
"""That are told apart in one run."""


def _is_character(step: RunStep) -> bool:
    return step.action == "key" and len((step.text or "").lower().removeprefix("shift+")) == 1


class _Scrubber:
    """Follows the focus from step to step, since typing with no target goes to the field that was last clicked."""

    def __init__(self, placeholders: bool, known_words: Collection[str]) -> None:
        self.secrets = Withheld()
        self.values = Withheld()
        """The secrets, and all else that became a placeholder."""
        self._placeholders = placeholders
        self._known_words = known_words
        self._records: dict[str, str] = {}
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
        if not secret and ((_PLACEHOLDER.fullmatch(text) and self._is_shared(text)) or not unwanted):
            return step
        name = re.sub(r"[{}]", "", scrub(self._caption)).rstrip(":： ")[:_MAX_CAPTION]
        name = name if self._is_shared(placeholder(name)) else ""
        stand_in = "{" + (name or ("Password" if secret else "Text")) + "}"
        if step.action == "type" and len(text) >= _SHORTEST_VALUE and text != stand_in:
            self.values.add(text, stand_in)
            if secret or whole:
                self.secrets.add(text, stand_in)
        description = "" if secret else step.description
        return step.model_copy(update={"action": "type", "text": stand_in, "description": description})

    def find_records(self, steps: list[RunStep]) -> None:
        """What is clicked, and has a word that isn't listed, may be a person. A field that is typed into is none."""
        fields = {step.target for step in steps if step.action == "type"}
        for step in steps:
            target = step.target
            if not (target and step.action.endswith("click")) or target in fields or target in self._records:
                continue
            if not self._is_shared(target):
                taken = [name.strip("{}") for name in list(self._records.values())[: _MOST_RECORDS - 1]]
                self._records[target] = placeholder(unique_name("Record", taken))
                self.values.add(target if len(target) >= _SHORTEST_VALUE else None, self._records[target])

    def clean(self, step: RunStep) -> RunStep:
        """Once every step is taken. A button keeps its name even if the same word was typed."""
        strike = scrub if _PLACEHOLDER.fullmatch(step.text or "") else self.secrets.strike
        text = step.text and strike(step.text, step.target or "")
        target = step.target and self._records.get(step.target, self.secrets.strike(step.target))
        chord = (text or target) if step.action == "key" else None

        def kept(part: str | None) -> str | None:
            return part and (part if part == chord and _CHORD.fullmatch(part) else self._shared(part))

        cleaned = {"target": kept(target), "text": kept(text), "description": self.prose(step.description)}
        return step.model_copy(update=cleaned)

    def prose(self, text: str) -> str:
        return self._shared(self.values.strike(text))

    def _is_shared(self, text: str) -> bool:
        return not self._placeholders or without_people(text, self._known_words) == text

    def _shared(self, text: str) -> str:
        if not self._placeholders:
            return text[:_MAX_TEXT]
        text = without_people(text, self._known_words)
        # A word that is cut in two is no listed one.
        return text if len(text) <= _MAX_TEXT else f"{text[: _MAX_TEXT - 10].rpartition(' ')[0]} {STAND_IN}"


def scrub_run(feedback: Feedback, *, placeholders: bool, used: Iterable[Entry] = ()) -> tuple[Feedback, list[str]]:
    """Also returns the values that were taken out, so that screenshots can be cleared of them.

    The words of the `used` entries are shared already, so the run may repeat them.
    """
    told = [(entry.title, entry.plan, entry.parameters) for entry in used if placeholders]
    scrubber = _Scrubber(placeholders, stems_of(" ".join([feedback.app, *texts_of(told)])))
    steps: list[RunStep] = []
    places: dict[int | None, int] = {}
    for number, step in enumerate(feedback.steps):
        taken = scrubber.take(step)
        # The keys of a password become one step, which hides its length too.
        if not (taken.action != step.action and steps and (steps[-1].action, steps[-1].text) == ("type", taken.text)):
            steps.append(taken)
        places[number] = len(steps) - 1
    scrubber.find_records(steps)
    failure = feedback.failure if feedback.outcome == "failure" else None
    if failure:
        step_at_fault = places.get(failure.step, failure.step)
        failure = failure.model_copy(update={"step": step_at_fault, "reason": scrubber.prose(failure.reason)})
    scrubbed = {"task": scrubber.prose(feedback.task), "steps": tuple(map(scrubber.clean, steps)), "failure": failure}
    return feedback.model_copy(update=scrubbed), scrubber.values.values
