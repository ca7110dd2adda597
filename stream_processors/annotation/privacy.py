"""Takes secrets, and with placeholders all typed values, out of moves before anything is written from them."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from deskwise.privacy.readings import scrub_reading
from deskwise.privacy.text import SCRUBBED, find_secrets, is_sensitive_caption
from deskwise.screen.boxes import same_row
from deskwise.screen.labels import fold
from deskwise.stream_processors.annotation.actions import Scene
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.stream_processors.annotation.steps import placeholder

_GROUP = re.compile(r"[\d -]{3,14}")
_LONGEST_LABEL = 80
_DATA = ("text", "list item")
"""Roles whose label may be anything that the application displays."""


class Withheld:
    """The typed values that must not show anywhere, and what stands for each."""

    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}

    @property
    def values(self) -> list[str]:
        return list(self._stand_ins)

    def add(self, value: str | None, stand_in: str) -> None:
        if value and value.strip():
            self._stand_ins.setdefault(value.strip(), stand_in)

    def strike(self, text: str) -> str:
        text = scrub_reading(text)
        if not self._stand_ins:
            return text
        stand_ins = {value.casefold(): stand_in for value, stand_in in self._stand_ins.items()}
        values = "|".join(map(re.escape, sorted(self._stand_ins, key=len, reverse=True)))
        pattern = rf"(?i)(?<![A-Za-z0-9{{])(?:{values})(?![A-Za-z0-9}}])"
        return re.sub(pattern, lambda match: stand_ins.get(match[0].casefold(), "{Text}"), text)


def withhold(moves: list[Move], sight: Sight, *, placeholders: bool) -> Withheld:
    withheld = Withheld()
    typings = [move for move in moves if move.kind == "type"]
    for move in _parts_of_secrets(typings):
        move.secret, move.hidden_text, move.text = True, move.text or move.hidden_text, None
    for move in typings:
        move.text = move.text and scrub_reading(move.text)
        withheld.add(move.hidden_text or (move.text if placeholders else None), placeholder(move))
    typed = False
    for move in moves:
        action, target = move.action, move.target
        action.scene, action.outcome = _struck(action.scene, withheld), _struck(action.outcome, withheld)
        move.submits = move.submits and withheld.strike(move.submits)
        move.sets = move.sets and withheld.strike(move.sets)
        if move.kind == "drag" and move.text:
            move.text = withheld.strike(move.text)
        if target and not target.named:
            target.label = withheld.strike(target.label) if "“" in target.label else target.label
        elif target:
            # A button keeps its name even if the same word was typed.
            echo = (
                typed
                and target.role in (*_DATA, "menu item", "link", "tab")
                and (move.role != "menu item" or _is_typed(target.label, withheld))
            )
            label = withheld.strike(target.label) if echo else scrub_reading(target.label)
            if target.role in _DATA and (caption := _secret_caption(move, sight)):
                label, target.named = f"Value beside “{caption}”", False
            if label != target.label:
                target.label_box = None
            target.label = label[:_LONGEST_LABEL]  # Only now, since half a secret is not recognised.
        typed |= move.kind == "type"
    return withheld


def _parts_of_secrets(typings: list[Move]) -> list[Move]:
    """Those that are nothing but a secret, or a part of one: a card number may be typed into four boxes."""
    found = [move for move in typings if SCRUBBED.fullmatch(scrub_reading(move.text or "").strip())]
    for at in range(len(typings)):
        run = list(takewhile(lambda move: _GROUP.fullmatch(move.text or move.hidden_text or ""), typings[at : at + 4]))
        if any(kind == "card" for *_, kind in find_secrets(" ".join(m.text or m.hidden_text or "" for m in run))):
            found += run
    for earlier, move in pairwise(typings):
        beside = earlier.target and move.target and same_row(earlier.target.box, move.target.box)
        if (earlier.secret or earlier in found) and beside and move.label == "Text field":
            found.append(move)
    return found


def _is_typed(label: str, withheld: Withheld) -> bool:
    """A suggestion repeats what was typed."""
    return any(fold(label).startswith(fold(value)) for value in withheld.values)


def _struck(scene: Scene, withheld: Withheld) -> Scene:
    return replace(scene, window=scene.window.model_copy(update={"title": withheld.strike(scene.window.title)}))


def _secret_caption(move: Move, sight: Sight) -> str | None:
    """Text that is clicked, as to copy it, may be a password that stands beside or under its caption."""
    if not (move.target and move.target.label_box):
        return None
    screen = sight.screen(move.action.before, move.view)
    box = move.target.label_box
    for line in (*screen.parts.left_of(box)[:1], *screen.parts.above(box)[:1]):
        near = line.width < 220 and box.top - line.top < 50
        if near and (text := screen.read(line)) and is_sensitive_caption(text.text) and len(text.text.split()) <= 3:
            return scrub_reading(text.text).rstrip(":： ")
    return None
