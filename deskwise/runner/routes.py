"""How to get from the screen that shows to the one where a routine starts. Free of I/O."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from deskwise.runner.screens import is_on, same_screen
from deskwise.runner.script import Script, ScriptStep, script_step
from deskwise.runner.values import RunValues
from deskwise.runner.view import Reading
from deskwise.schemas.entry import Effect, EffectKind, Entry, Role, Step
from deskwise.screen.finding import Target, find

_NAVIGATES = (Role.LINK, Role.TAB)
_LEADS = (*_NAVIGATES, Role.BUTTON, Role.ITEM, Role.MENU, Role.MENU_ITEM, Role.TEXT)
_STEM = 5  # letters that `Customers` and `Select customer` must share
_LONGEST = 3
"""Screens on a way. Each is a guess that the application is still as some entry saw it."""


class WayToStart(NamedTuple):
    steps: tuple[ScriptStep, ...]
    """Those of other routines, or of none, that lead to the screen."""
    joins: int = 0
    """The place in the script at which the run goes on."""


class _Leg(NamedTuple):
    origin: str | None
    steps: tuple[ScriptStep, ...]
    goal: str


def start_of(script: Script) -> str | None:
    return script.entry.start or script.steps[0].step.screen


def find_route(script: Script, reading: Reading, entries: Callable[[], Iterable[Entry]]) -> WayToStart | None:
    """`entries` gives the application's other routines, and is asked only if this one doesn't know a way."""
    if is_on(start_of(script), reading, script.values) is not False:
        return WayToStart(())
    if reading.has_dialog:
        return None
    joints = _joints(script)
    for place, screen in reversed(joints):
        if is_on(screen, reading, script.values):
            return WayToStart((), place)
    own = list(_legs(script.steps))
    for leg in reversed(own):
        if _works_from_anywhere(leg, reading):
            return WayToStart(leg.steps, script.steps.index(leg.steps[-1]) + 1)
    known = [leg for entry in (script.entry, *entries()) for leg in _legs(_opening(entry))]
    named = [_by_name(screen, script.steps[0], reading) for _, screen in joints]
    return _shortest([*known, *filter(None, named)], joints, reading, script.values)


def _is_navigation(step: ScriptStep) -> bool:
    plain = not (step.commits or step.parameter or step.step.row or step.step.ticked is not None or step.step.window)
    return plain and step.action in ("click", "hover") and step.step.role in _LEADS


def _joints(script: Script) -> list[tuple[int, str]]:
    """Where a run may take up the script. Never within a form: the one that shows may be another record's."""
    joints = [(0, start_of(script) or "")]
    for place, step in enumerate(script.steps):
        picks = step.searches or step.step.row or (step.parameter and step.parameter.kind == "record")
        opens_form = _is_navigation(step) and step.kinds & {EffectKind.SCREEN_SHOWS, EffectKind.DIALOG_OPENS}
        is_list = opens_form or (picks and not (step.parameter and step.parameter.kind == "choice"))
        if is_list and step.step.screen and not step.step.window and not same_screen(step.step.screen, joints[-1][1]):
            joints.append((place, step.step.screen))
        if not _is_navigation(step):
            break
    return joints


def _opening(entry: Entry) -> list[ScriptStep]:
    """Its first steps, as far as they need no values. Optional ones there are a way to its start."""
    steps = []
    for at, step in enumerate(entry.plan.steps):
        if step.action not in ("click", "hover") or step.enters or not step.target:
            break
        steps.append(script_step(entry, at, RunValues()))
    return steps


def _legs(steps: Sequence[ScriptStep]) -> Iterable[_Leg]:
    taken: list[ScriptStep] = []
    for step in steps:
        if not _is_navigation(step):
            return
        taken.append(step)
        if goal := next((one.subject for one in step.step.effects if one.kind == EffectKind.SCREEN_SHOWS), None):
            yield _Leg(taken[0].step.screen, tuple(taken), goal)
            taken = []


def _works_from_anywhere(leg: _Leg, reading: Reading) -> bool:
    """A link that is named after its page leads there from any other. `Add` doesn't."""
    first, last = leg.steps[0].target, leg.steps[-1].target
    if first is None or last is None or not find(reading.screen, replace(first, section=None)):
        return False
    stems = [{word[:_STEM] for word in re.findall(r"\w+", name.casefold())} for name in (last.name, leg.goal)]
    is_verb = len(stems[0]) == 1 < len(stems[1]) and leg.goal.casefold().startswith(last.name.casefold())
    return last.role in _NAVIGATES and stems[0] <= stems[1] and not is_verb


def _by_name(screen: str, like: ScriptStep, reading: Reading) -> _Leg | None:
    """A link or a tab that bears the screen's name."""
    found = [one for one in find(reading.screen, Target(screen, Role.LINK)) if one.role in _NAVIGATES and not one.row]
    if not found:
        return None
    shows = Effect(kind=EffectKind.SCREEN_SHOWS, subject=screen)
    step = Step(action="click", target=screen, role=found[0].role, effects=(shows,))
    return _Leg(None, (ScriptStep(0, step, "click", like.app, Target(screen, step.role)),), screen)


def _shortest(
    legs: list[_Leg], joints: list[tuple[int, str]], reading: Reading, values: RunValues
) -> WayToStart | None:
    ways = deque([leg] for leg in legs if is_on(leg.origin, reading, values) or _works_from_anywhere(leg, reading))
    reached: set[str] = set()
    while ways:
        way = ways.popleft()
        if (goal := way[-1].goal) in reached:
            continue
        reached.add(goal)
        for place, screen in joints:
            if same_screen(goal, screen):
                return WayToStart(tuple(step for leg in way for step in leg.steps), place)
        ways += [[*way, leg] for leg in legs if len(way) < _LONGEST and same_screen(leg.origin, goal)]
    return None
