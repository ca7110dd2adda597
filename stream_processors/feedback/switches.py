"""Whether an agent's click ticked a box or cleared it. The click is the same, so only the run's words can tell."""

import re
from collections.abc import Sequence

from deskwise.schemas.entry import Effect, EffectKind, Entry, Step
from deskwise.schemas.feedback import RunStep
from deskwise.schemas.sentences import tell_effects

_TURN = r"(?:turn|switch|toggl)\w*"
_OFF = re.compile(
    rf"\b(?:un-?tick|un-?check|disabl|deactivat|hid(?:e|ing)\b|{_TURN} .{{0,80}}\boff\b)|取消勾选|禁用|隐藏"
)
_ON = re.compile(rf"\b(?:tick(?:s|ed|ing)?\b|enabl|activat|{_TURN} (?:it )?on\b)|(?<!取消)勾选|启用")
_CLAUSES = re.compile(r"[,;，；]|\b(?:and|but|then)\b|并")


def with_ticks(task: str, steps: Sequence[Step], same_clicks: Entry | None) -> tuple[Step, ...]:
    """A step's own description decides; then the task; then the entry, among those used, with the same clicks."""
    known = [step.ticked for step in same_clicks.plan.steps] if same_clicks else []
    states = _asked(task, steps, known)
    if same_clicks:
        titled = _asked(same_clicks.title, steps, known)
        states = [
            theirs if ours in (None, title) else ours for ours, title, theirs in zip(states, titled, known, strict=True)
        ]
    return tuple(map(_with_tick, steps, states))


def reverses(steps: Sequence[Step], entry: Entry) -> bool:
    """Whether steps with the entry's clicks clear a box that it doesn't, or the other way round."""
    return [step.ticked is False for step in steps] != [step.ticked is False for step in entry.plan.steps]


def bare_description(step: RunStep) -> str:
    """Only whether its description says that it ticks a box or clears one, in words that are not the agent's."""
    state = _says(step.description, [step.target]) if step.action == "click" and step.target else None
    return "" if state is None else f"{'Tick' if state else 'Untick'} “{step.target}”"


def _says(text: str, labels: Sequence[str]) -> bool | None:
    """On, off or neither. Words that are in a label, as in `Disable account`, say nothing of a box."""
    said = [
        state
        for state, words in ((True, _ON), (False, _OFF))
        if words.search(text.casefold()) and not any(words.search(label.casefold()) for label in labels)
    ]
    return said[0] if len(said) == 1 else None


def _asked(task: str, steps: Sequence[Step], known: Sequence[bool | None]) -> list[bool | None]:
    """A clause is about the last control that it names, since menus come first; else about the only known box."""
    labels = [step.target for step in steps if step.target]
    boxes = [at for at, state in enumerate(known) if state is not None]
    states: list[bool | None] = [None] * len(steps)
    for clause in _CLAUSES.split(task.casefold()):
        if (state := _says(clause, labels)) is not None:
            named = [at for at, step in enumerate(steps) if step.action == "click" and _names(clause, step.target)]
            about = [at for at in named if at in boxes] or (boxes if len(boxes) == 1 else named)
            if about:
                states[about[-1]] = state
    return states


def _names(clause: str, label: str | None) -> bool:
    name = (label or "").casefold().removeprefix("show ").strip(" .…:")
    return len(name) > 1 and re.search(rf"(?<![a-z]){re.escape(name)}s?(?![a-z])", clause) is not None


def _with_tick(step: Step, state: bool | None) -> Step:
    if step.action == "click" and step.target and (described := _says(step.description, [step.target])) is not None:
        state = described
    if state is None:
        return step
    effects = (Effect(kind=EffectKind.TICKED if state else EffectKind.UNTICKED, subject=step.target),)
    return step.model_copy(update={"ticked": state, "effects": effects, "effect": tell_effects(effects)})
