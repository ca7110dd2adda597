"""Turns an entry and the user's values into the moves of one run. It finds every fault that needs no screen."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from deskwise.privacy.text import SCRUBBED
from deskwise.runner.input_driver import DIRECTIONS
from deskwise.runner.keys import MODIFIERS, chord, reaches_the_desktop
from deskwise.schemas.entry import Action, Element, Entry, Step
from deskwise.schemas.errors import DeskwiseError, InputError
from deskwise.vision.locating_text import same_name

Values = Sequence[tuple[str, str]]
"""Each field's name and value. A field that is typed into twice may be given twice."""
Effect = Literal["opens", "closes", "menu", "menu closes", "ticks", "changes", "subtle"]

MAX_VALUE = 10_000
UNNAMED = "Text"
"""What `--set` calls a typed step that has no target."""
_PLACEHOLDER = re.compile(r"\{[^{}\n\"]{1,200}\}")
_SLIDER_VALUE = re.compile(r" until it reads (\S+)")
_EFFECTS: tuple[tuple[Effect, re.Pattern[str]], ...] = (
    ("opens", re.compile(r"(?:The “(.*)” dialog|A dialog) opens|Another window of .* comes to the front")),
    ("closes", re.compile(r"The (?:“(.*)” )?dialog closes")),
    ("menu", re.compile(r"A (?:menu|list of choices) opens")),
    ("menu closes", re.compile(r"The menu closes")),
    ("ticks", re.compile(r"“.*” is (ticked|not ticked)")),
    ("changes", re.compile(r"The .* of the window changes|“.*” shows|It has moved|The window's title becomes .*")),
)
_SWITCHES_OFF = re.compile(
    r"(?i)\b(?:off|hide|disable|un(?:tick|check|select)|de(?:select|activate)|toggle|without|stop)\b|取消|关闭|隐藏|禁用"
)
_HELD = re.compile(rf" with ((?:(?:{'|'.join(MODIFIERS)})(?: and )?)+)(?: in the .*)?$")
_CHOICES = ("menu item", "list item")


class TargetQuery(NamedTuple):
    """What to look for on the screen."""

    label: str
    role: str | None = None
    """None if the entry doesn't say."""
    element: Element | None = None
    row: str | None = None
    """What its row reads, if it is in every row of a table."""

    @property
    def is_written(self) -> bool:
        """Whether its label may be on the screen."""
        return self.element is None or self.element.has_text

    def __str__(self) -> str:
        return f"“{self.label}”" + (f" in the row of “{self.row}”" if self.row else "")


class ScriptStep(NamedTuple):
    step: Step
    """As the entry has it, so without the user's values."""
    action: Action
    app: str
    aim: TargetQuery | None
    text: str = ""
    """What is typed, the key, the direction, or a drag's destination."""
    destination: TargetQuery | None = None
    effect: Effect | None = None
    dialog: str | None = None
    """The title of the one that it opens."""
    tick: bool | None = None
    """The state that the entry says it leaves its check box in."""
    presumed_tick: bool | None = None
    """The likely one, should its control turn out to be a check box."""
    modifiers: tuple[str, ...] = ()
    clicks: int = 1
    given: bool = False
    """Its text or its target is the user's."""


def is_runnable(entry: Entry) -> bool:
    """A document's prose needs a model."""
    return bool(entry.plan.steps) and all(step.action for step in entry.plan.steps)


def check_text(name: str, text: str) -> None:
    if len(text) > MAX_VALUE:
        raise InputError(f"{name} has over {MAX_VALUE} characters; shorten it")
    if any(unicodedata.category(sign) in ("Cc", "Cs") and sign not in "\n\t" for sign in text.replace("\r\n", "\n")):
        raise InputError(f"{name} holds a control character or is not valid Unicode; remove that")


def _aim(entry: Entry, at: int, label: str | None) -> TargetQuery | None:
    if not label:
        return None
    alike = [element for element in entry.elements if element.label == label]
    # An element is listed at its first use, and one label may name several.
    earlier = [element for element in alike if element.step is not None and element.step <= at]
    element = max(earlier, key=lambda one: one.step or 0, default=alike[0] if alike else None)
    steps = entry.plan.steps
    if element and element.step is not None and steps[min(element.step, at)].window != steps[at].window:
        element = None
    if element and not (element.appearance or element.crop):
        element = None  # An agent's trajectory lists its targets, and knows no more of them.
    typed = [step for step in steps[at : at + 3] if step.action != "key"][:2]
    is_field = any(step.action == "type" and step.target == label for step in typed)
    return TargetQuery(label, element.role if element else "field" if is_field else None, element, _row(entry, at))


def _row(entry: Entry, at: int) -> str | None:
    row = entry.plan.steps[at].row
    return next((each.example for each in entry.parameters if f"{{{each.name}}}" == row), row)


def _field_of(moves: list[ScriptStep], at: int) -> str | None:
    """The name by which `--set` changes a move: a typed field, the list that it chooses from, or an entry or row."""
    move = moves[at]
    if move.action == "type":
        return move.step.target or UNNAMED
    if not move.aim or move.aim.row or move.aim.role not in _CHOICES:
        return move.aim.row if move.aim else None
    opener = moves[at - 1].aim if at else None
    if opener and opener.role == "drop-down list":
        return opener.label
    return move.aim.label if move.aim.role == "list item" else None


def _move(entry: Entry, at: int) -> ScriptStep:
    step = entry.plan.steps[at]
    text, where = step.text or "", f"step {at + 1} of “{entry.title}”"
    if step.action is None:
        raise DeskwiseError(f"{where} is prose; configure a model to follow it, or demonstrate the task")
    if step.action == "drag" and (value := _SLIDER_VALUE.search(step.description)):
        raise DeskwiseError(f"{where} sets a slider to {value[1]}, which a replay would miss; do this task by hand")
    if step.action == "key":
        try:
            text = chord(text)
        except ValueError:
            raise DeskwiseError(f"{where} presses {text!r}, which is no key; edit the entry") from None
        if reaches_the_desktop(text, sys.platform):
            raise DeskwiseError(f"{where} presses {text}, which acts outside the application; do this task by hand")
    elif step.action not in ("type", "scroll") and not (step.target and (text or step.action != "drag")):
        raise DeskwiseError(f"{where} doesn't say what to {step.action.replace('_', '-')}; edit the entry")
    said = next(((kind, hit) for kind, words in _EFFECTS if (hit := words.fullmatch(step.effect or ""))), None)
    effect: Effect | None = said[0] if said else "subtle" if step.effect else None
    held = _HELD.search(step.description)
    once = sum(other.target == step.target for other in entry.plan.steps) == 1
    return ScriptStep(
        step,
        step.action,
        step.app or entry.app,
        _aim(entry, at, step.target),
        text,
        _aim(entry, at, text) if step.action == "drag" and text not in DIRECTIONS else None,
        effect,
        said[1][1] if said and effect == "opens" else None,
        said[1][1] == "ticked" if said and effect == "ticks" else None,
        True if once and not _SWITCHES_OFF.search(entry.title) else None,
        tuple(held[1].split(" and ")) if held else (),
        3 if step.description.startswith("Triple-click") else 2 if step.action == "double_click" else 1,
    )


def write_script(entry: Entry, values: Values) -> list[ScriptStep]:
    """Raises `InputError` for a field that the entry lacks, and for one that needs a value and has none."""
    moves = [_move(entry, at) for at in range(len(entry.plan.steps))]
    fields = {at: name for at in range(len(moves)) if (name := _field_of(moves, at))}
    for name, value in values:
        if not any(same_name(name, field) for field in fields.values()):
            known = ", ".join(f"“{field}”" for field in dict.fromkeys(fields.values()))
            raise InputError(f"“{entry.title}” has no field “{name}”; {f'it has {known}' if known else 'it has none'}")
        check_text(f"the value for “{name}”", value)
        uses = sum(same_name(name, field) for field in fields.values())
        if (count := sum(same_name(name, other) for other, _ in values)) not in (1, uses):
            raise InputError(f"“{name}” is set {count} times, and the task uses it {uses}; give one value for each use")
    used: Counter[str] = Counter()
    for at, field in fields.items():
        move = moves[at]
        if given := [value for name, value in values if same_name(name, field)]:
            value = given[used[field] % len(given)]
            used[field] += 1
            if move.action == "type":
                moves[at] = move._replace(text=value, given=True)
            elif move.aim:
                aim = move.aim._replace(row=value) if move.aim.row else TargetQuery(value, move.aim.role)
                moves[at] = move._replace(aim=aim, given=True)
        elif move.action == "type":
            if not move.text or _PLACEHOLDER.fullmatch(move.text) or SCRUBBED.search(move.text):
                raise InputError(f"“{entry.title}” has no value for “{field}”; give one with --set '{field}=VALUE'")
            check_text(f"the text of step {at + 1}", move.text)
    return moves


def tell(move: ScriptStep) -> str:
    """In a few words, without the user's values."""
    step = move.step
    if move.action == "type":
        value = "the given value" if move.given else f"“{move.text}”"
        return f"type {value}" + (f" into “{step.target}”" if step.target else "")
    if move.action in ("key", "scroll"):
        return f"{'press' if move.action == 'key' else 'scroll'} {move.text}"
    target = f"the given choice in place of “{step.target}”" if move.given else f"“{step.target}”"
    if step.row:
        target = f"“{step.target}” in the " + ("given row" if move.given else f"row of “{step.row}”")
    return f"{move.action.replace('_', '-')} {target}" + (f" to “{move.text}”" if move.action == "drag" else "")
