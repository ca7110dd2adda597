"""The language of scripted tasks. A task is data; `tests.desktop.player` plays it.

What counts as a true step:

- One step per click, so a menu path is several steps, and so is a combo box (its caption, then the option).
- A click that focuses a field is a `click` step with the field's caption, followed by the `type` step with the same
  target. A field that has the focus already gets only the `type` step.
- `target` is the visible label without mnemonic, ellipsis or colon (see `plain`), an icon's tooltip, or a cell's
  address; Mousepad's search box, which has no caption, is "Search field". It is None for a key, and for what has no
  label on the screen, such as an editor's text area or the page that is scrolled: a scorer should accept any name.
- `text` is what was typed, as it ended up; a key such as `ctrl+s`; or a scroll's direction. A secret has None.
- Enter, Tab and Escape are `key` steps of their own. A run of wheel notches is one `scroll`.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


def plain(label):
    """A label as a person would quote it: "查找(F)..." is "查找", and "Search for:" is "Search for"."""
    return re.sub(r"[(（]_?[A-Z][)）]", "", label).strip().rstrip(".…:： ") or label.strip()


@dataclass(frozen=True)
class Move:
    """One scripted step. `text` may hold `{parameter}`."""

    action: str
    target: str | None = None
    text: str | None = None
    kind: str | None = None  # A key of controls.KINDS; None is any control but a plain label.
    name: str | None = None  # The accessible name, where it differs from the visible label.
    switches: bool = False  # The step opens or closes a dialog, so wait for another window to be active.
    to: str | None = None  # Where a drag ends, or the control that a scroll brings into view.
    loads: str | None = None  # The step loads a page, so wait for this heading or message.
    tooltip: bool = False  # An icon: rest on it until its tooltip has shown.
    secret: bool = False  # A password or card number, whose text is no part of the true step.


@dataclass(frozen=True)
class Slip:
    """Moves that leave no trace in the result. They are played only with slips on, and reported as noise."""

    kind: str
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Application:
    """`name` is the window class. `start(scene)` launches it and returns its window, `view(scene)` reads its controls.

    `slips` are safe whenever its main window is at rest. `dead_space(controls)` is a point where a click does nothing.
    """

    name: str
    start: Callable
    view: Callable
    size: tuple[int, int] | None
    dead_space: Callable
    slips: tuple[Slip, ...] = ()
    language: str = "en"


@dataclass(frozen=True)
class Task:
    """`parameters` maps a name to its values, the usual one first. `files` are written before the application starts,
    and it opens `opens` (a file or a page). `check(scene, values)` reads the application's real state.
    """

    name: str
    application: Application
    label: str
    query: str
    script: list[Move | Slip]
    check: Callable
    parameters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    opens: str | None = None

    @property
    def app(self):
        return self.application.name

    @property
    def language(self):
        return self.application.language

    @property
    def moves(self):
        return [move for move in self.script if isinstance(move, Move)]

    def values(self, choice=0):
        """The usual parameter values, or with `choice=1` the alternative ones."""
        return {name: options[choice % len(options)] for name, options in self.parameters.items()}

    def steps(self, values=None):
        """The true steps, without playing them."""
        return [true_step(move, values or self.values()) for move in self.moves]

    def fields(self, values):
        """What `deskwise run --set` needs to do the task with these values: each field's caption and its text."""
        return {m.target: m.text.format_map(values) for m in self.moves if m.action == "type" and "{" in m.text}


def true_step(move, values):
    text = move.text.format_map(values) if move.text and not move.secret else None
    return {"action": move.action, "target": move.target, "text": text}


def click(target, kind=None, **options):
    return Move("click", target, kind=kind, **options)


def double_click(target, kind=None, **options):
    return Move("double_click", target, kind=kind, **options)


def right_click(target, kind=None, **options):
    return Move("right_click", target, kind=kind, **options)


def drag(target, to, kind=None, **options):
    return Move("drag", target, kind=kind, to=to, **options)


def scroll_to(control, kind="area"):
    return Move("scroll", text="down", kind=kind, to=control)


def key(keys, **options):
    return Move("key", text=keys, **options)


def type_in(target, text, kind="field", **options):
    """Type into a field that has the focus."""
    return Move("type", target, text, kind=kind, **options)


def fill(caption, text, secret=False, **options):
    return [click(caption, "field", **options), type_in(caption, text, secret=secret, **options)]


def refill(caption, text, **options):
    """Replace what a field holds."""
    return [click(caption, "field", **options), key("ctrl+a"), type_in(caption, text, **options)]


def menu(title, *items, switches=False):
    return [click(title, "menu"), *(click(i, "item") for i in items[:-1]), click(items[-1], "item", switches=switches)]


def choose(caption, option, **options):
    return [click(caption, "combo", **options), click(option, "item")]


def slip(kind, *moves):
    return Slip(kind, moves)


def dismissed_menu(title):
    return slip("dismissed_menu", click(title, "menu"), key("escape"))


def cancelled_dialog(*path, button="Cancel"):
    return slip("cancelled_dialog", *menu(*path, switches=True), click(button, "button", switches=True))
