"""Carries a correction of a step's facts through to all that depends on them."""

from collections.abc import Sequence
from typing import Any

from deskwise.schemas.entry import Step
from deskwise.schemas.parameters import names_used, renamed, unique_name, with_entered_names
from deskwise.schemas.sentences import describe, tell_effects

_BESIDE_FACTS = {"description", "effect", "image", "optional", "irreversible", "doubt"}


def facts_of(step: Step) -> dict[str, Any]:
    """All that its sentences are made from."""
    return step.model_dump(exclude=_BESIDE_FACTS)


def corrected(pairs: Sequence[tuple[Step | None, Step]]) -> tuple[Step, ...]:
    """Takes each step after the one that it was made from, if any. A sentence that was rewritten too stands."""
    taken = {name for _, new in pairs for name in names_used(new)}
    names: dict[str, str] = {}
    for old, new in pairs:
        # A parameter that was named by a wrong caption gets the right one.
        if old and new.target and old.target != new.target and old.target in taken and old.role != "option":
            names[old.target] = unique_name(new.target, {*taken, *names.values()} - {old.target})
    steps = with_entered_names([renamed(_followed(old, new) if old else new, names) for old, new in pairs])
    told = []
    for (old, new), step, later in zip(pairs, steps, [*steps[1:], None], strict=False):
        changed = old is not None and facts_of(old) != facts_of(step)
        sentences: dict[str, str | None] = {}
        if step.action and (not new.description or (old and changed and new.description == old.description)):
            sentences["description"] = describe(step, later)
        if step.action and (changed and new.effect == old.effect if old else not new.effect):
            sentences["effect"] = tell_effects(step.effects)
        told.append(step.model_copy(update=sentences))
    return tuple(told)


def _followed(old: Step, new: Step) -> Step:
    """Facts that were left as they were, and that the correction outdates."""
    outdated: dict[str, object] = {}
    if new.action != old.action:
        outdated = {name: Step.model_fields[name].default for name in Step.model_fields if name not in _KEPT}
        outdated |= {"parameter": new.action == "type", "count": 2 if new.action == "double_click" else 1}
    elif new.effect != old.effect:
        outdated["effects"] = ()
    elif new.action == "key" and new.text != old.text:
        outdated |= {"command": None, "effects": ()}
    else:
        quoted = {was: now for was, now in ((old.target, new.target), (old.text, new.text)) if was}
        turned = new.ticked != old.ticked
        outdated["effects"] = tuple(
            effect.model_copy(update={part: quoted.get(text, text) for part, text in effect if part != "kind" and text})
            for effect in old.effects
            if not (turned and effect.kind in ("ticked", "unticked"))
        )
    if (new.target, new.role) != (old.target, old.role):
        outdated["doubt"] = None
    if new.target != old.target:
        outdated["named"] = True
    return new.model_copy(
        update={name: now for name, now in outdated.items() if getattr(new, name) == getattr(old, name)}
    )


_KEPT = {"action", "target", "text", "description", "effect", "app", "window", "image", "screen", "section", "optional"}
"""What still holds when a step becomes another kind of input."""
