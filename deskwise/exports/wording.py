"""A step as one sentence, for formats that have no fields for its action and its target."""

from deskwise.schemas.entry import Step
from deskwise.serving.prompts.actions import action_of
from deskwise.serving.prompts.routine_text import step_notes


def instruction(step: Step) -> str:
    """Its description, and its exact action where the description leaves a part of that out."""
    said = step.description.casefold()
    whole = step.copies or (said and all(part.casefold() in said for part in (step.target, step.text) if part))
    action = action_of(step)
    text = step.description if whole or not action else f"{step.description} ({action})" if said else action
    return f"In {step.app}: {text}" if step.app else text


def noted_instruction(step: Step) -> str:
    return instruction(step) + step_notes(step)
