"""A run in which a model chooses each action, from the injected prompt and a screenshot."""

import re
from collections.abc import Callable
from importlib.resources import files
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from deskwise.privacy.text import is_sensitive_caption
from deskwise.runner.finding import Finder
from deskwise.runner.input_driver import DIRECTIONS
from deskwise.runner.keys import chord
from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.outcome import Outcome
from deskwise.runner.script import TargetQuery, Values, check_text
from deskwise.runner.shared_picture import shared_picture
from deskwise.runner.stops import StopError
from deskwise.runner.view import View
from deskwise.schemas.entry import Action
from deskwise.schemas.errors import DeskwiseError, InputError
from deskwise.schemas.feedback import RunStep
from deskwise.screen.boxes import Point
from deskwise.vision.locating_text import same_name
from deskwise.vision.ocr import Ocr

if TYPE_CHECKING:
    from deskwise.llm.model import Model

_MOST_MISSES = 3
"""Choices in a row that can't be carried out, after which the model is taken to be lost."""
_NOTCHES = 5


class Choice(BaseModel):
    reason: str = Field("", max_length=1000)
    action: Action | Literal["wait", "done", "fail"]
    target: str | None = Field(None, max_length=200)
    text: str | None = Field(None, max_length=4000)
    x: int | None = None
    y: int | None = None
    to_x: int | None = None
    to_y: int | None = None


class ModelAgent:
    def __init__(self, live: LiveScreen, model: "Model", ocr: Ocr, announce: Callable[[str], None]) -> None:
        self._live, self._model, self._ocr, self._announce = live, model, ocr, announce
        self._finder = Finder(live, lambda _: None, ocr)
        self._rules = files("deskwise.runner").joinpath("templates/model_agent.txt").read_text(encoding="utf-8")

    def fly(self, task: str, guidance: str, app: str, values: Values, most_actions: int) -> Outcome:
        steps: list[RunStep] = []
        done: list[dict[str, object]] = []
        misses = 0
        try:
            self._live.bring_forward(app)
            self._live.app = None  # A task may go on in another allowed application.
            for _ in range(most_actions):
                view = self._live.settle()
                choice = self._ask({"task": task, "guidance": guidance, "done": done}, view, values)
                if choice.action == "done":
                    return Outcome(tuple(steps))
                if choice.action == "fail":
                    raise StopError(f"the model gave up: {choice.reason}", "doubt")
                self._announce(" ".join(filter(None, [f"{len(done) + 1}.", choice.action, choice.target])))
                try:
                    result, misses = self._carry_out(choice, view, values), 0
                    if choice.action != "wait" and result:
                        steps.append(RunStep(action=choice.action, target=choice.target, text=choice.text))
                except InputError as refusal:
                    result, misses = f"not done: {refusal}", misses + 1
                if misses >= _MOST_MISSES:
                    raise StopError(f"the model's last {misses} choices could not be carried out", "doubt")
                done.append(choice.model_dump(exclude_none=True) | {"result": result or "not done: the window changed"})
            raise StopError(f"the model didn't finish in {most_actions} actions", "doubt")
        except StopError as stop:
            return Outcome(tuple(steps), stop)

    def _ask(self, data: dict[str, object], view: View, values: Values) -> Choice:
        secrets = [value for name, value in values if is_sensitive_caption(name)]
        picture = shared_picture(self._live, self._ocr, secrets)
        data = data | {"fields": [name for name, _ in values], "screen": view.pixels.shape[1::-1]}
        try:
            return self._model.ask("next action", self._rules, data, Choice, [picture], cache=False)
        except DeskwiseError as error:
            raise StopError(str(error), "environment") from None

    def _carry_out(self, choice: Choice, asked: View, values: Values) -> str:
        """Says what came of it; nothing if the choice was for a window that has since left the front."""
        view = self._live.look()
        if (view.window_id, view.menus) != (asked.window_id, asked.menus):
            return ""
        match choice.action:
            case "type":
                self._live.type(_filled(choice, values))
            case "key":
                try:
                    self._live.key(chord(choice.text or ""))
                except ValueError as error:
                    raise InputError(str(error)) from None
            case "scroll":
                if choice.text not in DIRECTIONS:
                    raise InputError("`text` must be up, down, left or right")
                point = self._finder.open_ground(view) if choice.x is None else self._point(choice, view)
                self._live.scroll(point, choice.text, _NOTCHES)
            case "drag":
                self._live.drag(self._point(choice, view), self._allowed(choice.to_x, choice.to_y))
            case "click" | "double_click" | "right_click":
                self._live.hover(point := self._point(choice, view, values))
                view = self._live.settle()
                button: Literal["left", "right"] = "right" if choice.action == "right_click" else "left"
                self._live.click(point, button, 2 if choice.action == "double_click" else 1)
        changed = self._live.until(lambda: self._live.look().differs(view), self._live.briefly)
        return "the screen changed" if changed else "the screen didn't change"

    def _allowed(self, x: int | None, y: int | None) -> Point:
        if x is None or y is None or not self._live.is_open_at((x, y)):
            raise InputError("that point is in no allowed window")
        return x, y

    def _point(self, choice: Choice, view: View, values: Values = ()) -> Point:
        if choice.x is not None or not choice.target:
            return self._allowed(choice.x, choice.y)
        label = next((value for name, value in values if same_name(f"{{{name}}}", choice.target)), None)
        label = label if label and choice.target.startswith("{") else choice.target
        spots = self._finder.find(TargetQuery(label), view, in_menu=True)
        if len(spots) != 1:
            raise InputError(f"{len(spots)} controls have that label; give x and y")
        return spots[0].point


def _filled(choice: Choice, values: Values) -> str:
    """A secret goes only into the field that it was given for, as far as the model says where it types."""

    def value_of(placeholder: re.Match[str]) -> str:
        for name, value in values:
            if same_name(name, placeholder[1]):
                if is_sensitive_caption(name) and not same_name(name, choice.target or ""):
                    raise InputError(f"{placeholder[0]} may only be typed into “{name}”")
                return value
        if placeholder[0] == choice.text:
            raise InputError(f"the user gave no value for {placeholder[0]}")
        return placeholder[0]

    check_text("`text`", choice.text or "")
    return re.sub(r"\{([^{}]+)\}", value_of, choice.text or "")
