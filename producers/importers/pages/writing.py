"""Turns a procedure into a document."""

from collections.abc import Callable
from pathlib import Path

from deskwise.privacy.text import scrub
from deskwise.producers.importers.documents import Written, write_up
from deskwise.producers.importers.files import Fault
from deskwise.producers.importers.pages import cues
from deskwise.producers.importers.pages.procedures import Procedure
from deskwise.schemas.evidence import Image, Shot

_CLAUSE = 300  # characters; numbered paragraphs that long are a contract's
_MOST_NOTES = 4000
"""Characters of the text around the steps that are kept. A prompt has no room for more."""


def is_how_to(procedure: Procedure) -> bool:
    """A folder of pages also holds minutes and licences, whose lists and paragraphs tell nobody what to do."""
    count, instructing = len(procedure.steps), sum(cues.instructs(step.text) for step in procedure.steps)
    if procedure.unlisted:
        return 2 * instructing >= max(3, count)
    if 4 * instructing < count:
        procedure.doubts.append("few of its numbered items start like a step; check that it is a how-to")
        return sum(len(step.text) for step in procedure.steps) < _CLAUSE * count
    return True


def write_procedure(
    path: Path,
    place: str,
    procedure: Procedure,
    fields: dict[str, object],
    app: str | None,
    load_picture: Callable[[str], Image | None] = lambda _: None,
) -> Written | Fault:
    needs = [f"Before you start: {' '.join(procedure.preconditions)}"] if procedure.preconditions else []
    workflow = " ".join([*needs, scrub(" ".join(procedure.notes))[:_MOST_NOTES]]).strip()
    told = {**fields, "request": procedure.title, "guidance": [step.text for step in procedure.steps]}
    written = write_up(path, place, told, app, workflow, list(dict.fromkeys(procedure.cautions)))
    if isinstance(written, Fault):
        return written
    doubts = [*procedure.doubts, *(f"step {at}: {one.doubt}" for at, one in enumerate(procedure.steps, 1) if one.doubt)]
    doubts += [f"its first step is number {procedure.start}, so some may be missing"] * (procedure.start > 1)
    written = written._replace(doubts=list(dict.fromkeys(doubts)))
    plan = written.document.plan
    if len(plan.steps) != len(procedure.steps):  # Scrubbing has joined the lines of a private key.
        return written
    images = [load_picture(step.picture) if step.picture else None for step in procedure.steps]
    steps = tuple(
        step.model_copy(
            update={"effect": scrub(own.effect) or None, "doubt": own.doubt or None, "image": image and image.hash}
        )
        for step, own, image in zip(plan.steps, procedure.steps, images, strict=True)
    )
    shots = tuple(Shot(before=step.image) for step in steps) if any(images) else ()
    document = written.document.model_copy(update={"plan": plan.model_copy(update={"steps": steps}), "shots": shots})
    return written._replace(document=document, images=list({one.hash: one for one in images if one}.values()))
