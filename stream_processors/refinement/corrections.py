"""Takes a model's correction of a step's target or role, if the step's keyframe bears it out."""

from collections.abc import Sequence

from deskwise.privacy.readings import fold, is_private
from deskwise.schemas.activity import Box
from deskwise.schemas.corrections import corrected
from deskwise.schemas.entry import Role, Step
from deskwise.schemas.evidence import Demonstration
from deskwise.schemas.frames import Pixels
from deskwise.schemas.parameters import name_in
from deskwise.schemas.sentences import workflow
from deskwise.screen import boxes
from deskwise.screen.labels import likeness, plain
from deskwise.screen.observation import Observation
from deskwise.screen.reader import ScreenReader
from deskwise.stream_processors.annotation.commits import mark_commits
from deskwise.stream_processors.annotation.titles import intent_of

_SAME_NAME = 0.9
"""OCR may misread one letter in ten. The model's spelling is then the better one."""
_CHOICES = (Role.OPTION, Role.SUGGESTION, Role.CELL)


def borne_out(step: Step, target: str, role: str, picture: Pixels, box: Box, reader: ScreenReader) -> Step:
    """`step`, with those of `target` and `role` that the picture shows at `box`. A value's place is never corrected."""
    target = plain(target).strip("“”\"' ")
    renames = bool(target) and fold(target) != fold(step.target or "") and not is_private(target)
    recasts = role in tuple(Role) and role != step.role and role not in _CHOICES
    if not (renames or recasts) or step.action == "key" or name_in(step.target) or step.role in _CHOICES:
        return step
    control = reader.read(Observation(picture)).at(boxes.centre(box))
    facts: dict[str, object] = {}
    if renames:
        names = [control.name, *control.aliases] if control and not control.is_data else []
        # What is written in a field is its value, and not its name.
        names += [] if step.action == "type" or step.role == Role.FIELD else map(plain, reader.lines(picture, box))
        fit, fit_before = (
            max((likeness(name, one) for one in names), default=0) for name in (target, step.target or "")
        )
        facts |= {"target": target} if fit >= _SAME_NAME and fit > fit_before else {}
    if recasts and control and control.role == role and not step.enters:
        facts["role"] = control.role
    return step.model_copy(update=facts)


def with_corrections(task: Demonstration, proposed: Sequence[Step]) -> Demonstration:
    """Sentences, parameters, elements, commits and a title by the rules all follow the corrected steps."""
    before = task.plan.steps
    if tuple(proposed) == before:
        return task
    steps = corrected(list(zip(before, proposed, strict=True)))
    # A button that turns out to be Save commits. What was known to commit still does.
    steps = tuple(
        marked if marked.irreversible and new.target != old.target else new
        for old, new, marked in zip(before, steps, mark_commits(steps), strict=True)
    )
    names = {old.enters: new.enters for old, new in zip(before, steps, strict=True) if old.enters}
    changed = {at: new for at, (old, new) in enumerate(zip(before, proposed, strict=True)) if old != new}
    facts: dict[str, object] = {
        "plan": task.plan.model_copy(update={"steps": steps, "workflow": workflow(steps, task.app)}),
        "parameters": tuple(
            each.model_copy(update={"name": names.get(each.name, each.name)}) for each in task.parameters
        ),
        "digests": tuple(
            each.model_copy(update={"parameter": names.get(each.parameter, each.parameter)}) for each in task.digests
        ),
        "elements": tuple(
            each.model_copy(
                update={"label": step.target or each.label, "role": str(step.role or each.role), "function": ""}
            )
            if each.step is not None and (step := changed.get(each.step))
            else each
            for each in task.elements
        ),
    }
    if task.titled_by == "rules":
        facts |= intent_of([step for step in steps if not step.copies], task.start, task.ui_language)._asdict()
    return task.model_copy(update=facts)
