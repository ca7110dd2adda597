"""Takes secrets, and with placeholders all typed values, out of a run's feedback. Doing it twice changes nothing."""

import re

from deskwise.redaction.text import find_secrets, is_sensitive_caption, scrub
from deskwise.schemas.feedback import Feedback, RunStep
from deskwise.stream_processors.annotation.privacy import Withheld

_PLACEHOLDER = re.compile(r"\{[^{}]{1,200}\}")
_MAX_TEXT = 4000
_MAX_CAPTION = 200
_SHORTEST_VALUE = 3
"""A shorter value, like the `1` in a quantity, stands in other text by chance."""


def _is_character(step: RunStep) -> bool:
    return step.action == "key" and len((step.text or "").lower().removeprefix("shift+")) == 1


def scrub_run(feedback: Feedback, *, placeholders: bool) -> tuple[Feedback, list[str]]:
    """Also returns the values that were taken out, so that screenshots can be cleared of them."""
    secrets, values = Withheld(), Withheld()
    steps: list[RunStep] = []
    caption, sensitive = "", False
    for step in feedback.steps:
        # Typing with no target of its own goes to the field that was last clicked.
        if step.target:
            caption, sensitive = step.target, is_sensitive_caption(step.target)
        if step.action != "type" and not (sensitive and _is_character(step)):
            steps.append(step)
            continue
        text = step.text or ""
        secret = sensitive or is_sensitive_caption(step.description)
        whole = any(end - start == len(text.strip()) for start, end, _ in find_secrets(text))
        if not _PLACEHOLDER.fullmatch(text) and (secret or whole or placeholders or not text):
            name = re.sub(r"[{}]", "", scrub(caption)).rstrip(":： ")[:_MAX_CAPTION]
            stand_in = "{" + (name or ("Password" if secret else "Text")) + "}"
            if len(text.strip()) >= _SHORTEST_VALUE:
                values.add(text, stand_in)
                if secret or whole:
                    secrets.add(text, stand_in)
            description = "" if secret else step.description
            step = step.model_copy(update={"action": "type", "text": stand_in, "description": description})
        steps.append(step)

    def clean(text: str, withheld: Withheld) -> str:
        return withheld.strike(text)[:_MAX_TEXT]

    def clean_step(step: RunStep) -> RunStep:
        # A button keeps its name even if the same word was typed.
        kept = not step.text or _PLACEHOLDER.fullmatch(step.text)
        return step.model_copy(
            update={
                "target": step.target and clean(step.target, secrets),
                "text": step.text and (scrub(step.text)[:_MAX_TEXT] if kept else clean(step.text, secrets)),
                "description": clean(step.description, values),
            }
        )

    failure = feedback.failure if feedback.outcome == "failure" else None
    scrubbed = {
        "task": clean(feedback.task, values),
        "steps": tuple(map(clean_step, steps)),
        "failure": failure and failure.model_copy(update={"reason": clean(failure.reason, values)}),
    }
    return feedback.model_copy(update=scrubbed), values.values
