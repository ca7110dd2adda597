"""Makes a demonstration of the steps that were found to be one task."""

import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from deskwise.schemas.entry import MOST_ELEMENTS, Effect, EffectKind, Element, Parameter, Plan, Step, placeholder
from deskwise.schemas.evidence import Demonstration
from deskwise.schemas.parameters import UNNAMED, parameters_of, renamed, unique_name
from deskwise.schemas.sentences import worded
from deskwise.stream_processors.annotation.titles import intent_of
from deskwise.stream_processors.assembly import meanings
from deskwise.stream_processors.assembly.job_keys import job_key
from deskwise.stream_processors.assembly.work import WorkStep

_SHORTEST_ECHO = 3
"""Characters. A shorter value stands in other text by chance."""


class AssembledTask(NamedTuple):
    demonstration: Demonstration
    values: dict[str, str]
    """The whole value of each parameter, also with placeholders."""


def demonstration_of(
    work: Sequence[WorkStep], anchor: WorkStep, segments: Mapping[str, Demonstration]
) -> AssembledTask:
    """It has the id and the rank of its anchor's segment. `segments` need only their fields beside the steps."""
    work = _with_trips(work)
    home, last = segments[anchor.segment], segments[work[-1].segment]
    app = anchor.step.app or home.app
    steps, known, values = _with_own_parameters(work)
    if len({each.segment for each in work}) > 1 and not anchor.logged:
        steps = _without_values(
            steps, {each.name: values.get(each.name, "") for each in known if each.kind != "choice"}
        )
    if all(step.app == app for step in steps):
        steps = [step.model_copy(update={"app": None}) for step in steps]
    own = [step for step in steps if not step.copies]
    start = own[0].screen or (segments[work[0].segment].start if work[0].index == 0 else None)
    intent = intent_of(own, start, home.ui_language)
    whole = {each.segment for each in work if each.step.app == app}
    targets = {step.target for step in steps if step.target and step.named}
    cautions = [
        caution
        for key in sorted(whole)
        for caution in segments[key].plan.cautions
        if "“" not in caution or any(target in caution for target in targets)
    ]
    span = last.span and last.span.model_copy(update={"started_at": min(each.at for each in work)})
    # The segment's own time is by the best clock that there is, and a task ended so much before its segment did.
    early = max(0, span.ended_at - work[-1].at) if span else 0
    facts = {
        "app": app,
        "at": last.at - timedelta(seconds=early),
        "title": intent.title,
        "goal": intent.goal,
        "job": job_key(steps),
        "plan": worded(Plan(steps=tuple(steps), cautions=tuple(dict.fromkeys(cautions))), app),
        "start": start,
        "parameters": parameters_of(steps, known),
        "elements": _elements(work),
        "shots": tuple(each.shot for each in work),
        "span": span and span.model_copy(update={"ended_at": max(each.at for each in work)}),
    }
    return AssembledTask(home.model_copy(update=facts), values)


def _with_trips(work: Sequence[WorkStep]) -> list[WorkStep]:
    """A copy goes before the click that puts the focus where it is pasted."""
    whole: list[WorkStep] = []
    for each in work:
        if each.fetched_by:
            place = len(whole)
            while place and not (whole[place - 1].step.enters or meanings.may_leave(whole[place - 1].step)):
                if meanings.fills(whole[place - 1].step) or meanings.writes(whole[place - 1].step):
                    break
                place -= 1
            whole.insert(place, each.fetched_by)
        whole.append(each)
    return whole


def _with_own_parameters(work: Sequence[WorkStep]) -> tuple[list[Step], list[Parameter], dict[str, str]]:
    """Each segment has named its parameters for itself, so they are named anew. One record keeps one name."""
    names: dict[tuple[str, str | None], str] = {}
    records: dict[tuple[str, str | None], str] = {}
    known: dict[str, Parameter] = {}
    values: dict[str, str] = {}
    for each in work:
        for value in each.values:
            if (key := (each.segment, value.parameter.name)) in names:
                continue
            name = records.get((value.caption, value.text)) or unique_name(value.caption, known)
            names[key], known[name] = name, value.parameter.model_copy(update={"name": name})
            if value.text is not None and value.parameter.kind != "secret":
                values[name] = value.text
                records |= {(value.caption, value.text): name} if value.parameter.kind == "record" else {}
    by_segment: dict[str, dict[str, str]] = {}
    for (segment, old), name in names.items():
        by_segment.setdefault(segment, {})[old or ""] = name
    pasted = {id(each.fetched_by): each for each in work if each.fetched_by}
    steps = []
    for each in work:
        if paste := pasted.get(id(each)):
            steps.append(each.step.model_copy(update={"copies": names.get((paste.segment, paste.step.enters))}))
        else:
            steps.append(renamed(each.step, by_segment.get(each.segment, {})))
    return steps, list(known.values()), values


def _without_values(steps: Sequence[Step], values: Mapping[str, str]) -> list[Step]:
    """A screen or a message may repeat a value from an earlier segment, which its own knew nothing of."""
    names = {value.casefold(): name for name, value in values.items() if len(value) >= _SHORTEST_ECHO}
    if not names:
        return list(steps)
    any_value = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w{{])(?:{any_value})(?![\w}}])", re.IGNORECASE)

    def struck(text: str | None) -> str | None:
        return text and pattern.sub(lambda found: placeholder(names.get(found[0].casefold(), UNNAMED)), text)

    def effect(seen: Effect) -> Effect:
        if seen.kind == EffectKind.VALUE_SHOWS:
            return seen
        is_screen = seen.kind not in (EffectKind.TICKED, EffectKind.UNTICKED)
        return seen.model_copy(
            update={"text": struck(seen.text), "subject": struck(seen.subject) if is_screen else seen.subject}
        )

    return [
        step.model_copy(
            update={
                "screen": struck(step.screen),
                "window": struck(step.window),
                "effects": tuple(map(effect, step.effects)),
            }
        )
        for step in steps
    ]


def _elements(work: Sequence[WorkStep]) -> tuple[Element, ...]:
    found: dict[tuple[str, str, str | None], Element] = {}
    for at, each in enumerate(work):
        if element := each.element:
            since = element.shown_from
            places = (n for n, one in enumerate(work) if one.segment == each.segment and one.index >= (since or 0))
            links = {"step": at, "shown_from": None if since is None else next(places, at)}
            found.setdefault((element.label, element.role, each.step.window), element.model_copy(update=links))
    return tuple(found.values())[:MOST_ELEMENTS]
