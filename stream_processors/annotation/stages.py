"""Groups a task's moves into stages: each is one command, with what was filled in for it."""

import re
from dataclasses import dataclass, field

from deskwise.screen import words
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.steps import DIRECTIONS

_HOLD_VALUES = ("field", "text area", "cell")


@dataclass(slots=True)
class Stage:
    """One command and what was filled in for it."""

    path: list[str] = field(default_factory=list)
    """Its menus and item, or its button, or what its shortcut stands for."""
    by_menu: bool = False
    switched: bool | None = None
    """Whether its menu item was ticked or unticked."""
    dialog: str | None = None
    subject: str | None = None
    """The row or the page that it acts on."""
    fields: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    ticks: list[tuple[str, bool | None]] = field(default_factory=list)
    commit: str | None = None
    icon: str | None = None
    """Our description of a button that has no name."""
    phrase: str | None = None
    """For what is no command, like typing in the document."""


def stages_of(moves: list[Move], chinese: bool) -> list[Stage]:
    stages = [Stage()]
    caption = ""
    for move in moves:
        stage, action, label = stages[-1], move.action, move.label
        in_dialog = action.scene.window.dialog
        named = bool(move.target and move.target.named)
        if move.role == "drop-down list" and move.kind != "type":
            caption = label if named else " "
        elif move.role == "menu item" and caption:
            stage.choices.append(f"{caption} {label}".strip())
            caption = ""
        elif move.role == "menu item":
            stage = stage if stage.by_menu and not stage.commit else _next(stages)
            stage.by_menu = True
            stage.path = [*stage.path, label] if named else []
            stage.switched = move.target.ticked if move.target else None
            stage.commit = None if action.outcome.menus and not action.changes_window else ""
        elif move.role == "menu" and not in_dialog:
            stage = _next(stages)
            stage.path, stage.by_menu = [label] if named else [], True
        elif move.role in ("check box", "radio button") and move.target:
            stage.ticks.append((label, move.target.ticked))
        elif move.sets:
            stage.fields += [move.sets] if move.sets not in stage.fields else []
        elif move.kind == "type" and (move.role == "cell" or (move.role == "text area" and not named)):
            _next(stages).phrase = _writing(move, chinese)
        elif move.kind == "type":
            stage.fields += [label] if named and label not in stage.fields else []
        elif move.kind == "drag" and move.role != "cell":
            _next(stages).phrase = _dragging(move, chinese)
        elif move.submits and action.scene.menus:
            stage = _next(stages)
            stage.path, stage.by_menu, stage.commit = [move.submits], True, ""
        elif move.submits and not stage.commit and move.submits.lower() not in words.ACCEPTS:
            stage.commit = move.submits
        elif move.chord in words.SHORTCUTS and not in_dialog and not _edits_a_field(move, moves):
            stage = _next(stages)
            stage.path, stage.commit = [words.SHORTCUTS[move.chord or ""][chinese]], ""
        elif move.kind in ("click", "double_click", "right_click") and named and move.role not in _HOLD_VALUES:
            stage = _press(move, stages)
        elif move.role == "button" and not in_dialog and not action.changes_window:
            _next(stages).icon = label
        if move.row and move.row not in stages[-1].choices:
            stages[-1].choices.append(move.row)
        # A dialog that follows a form's button only answers it.
        if action.changes_window and action.outcome.window.dialog and not in_dialog and not stage.commit:
            if stage.dialog:
                stage = _next(stages)
            stage.dialog = action.outcome.window.title or None
    return [stage for stage in stages if stage != Stage()]


def _next(stages: list[Stage]) -> Stage:
    """A stage that has only picked its subject goes on."""
    if stages[-1] != Stage(subject=stages[-1].subject):
        stages.append(Stage())
    return stages[-1]


def _press(move: Move, stages: list[Stage]) -> Stage:
    stage, label = stages[-1], move.label
    filled = stage.fields or stage.choices or stage.ticks
    acts = move.role == "button" or (move.role != "list item" and words.starts_with_verb(label))
    if label.lower().partition(",")[0] in words.ACCEPTS | words.CLOSES | words.CANCELS:
        return stage
    if acts and (filled or move.action.scene.window.dialog) and (not stage.commit or stage.dialog):
        stage.commit = label
    elif move.action.scene.window.dialog:
        stage.choices += [label] if move.role == "list item" else []
    elif filled and not stage.commit and move.role in ("list item", "text"):
        stage.choices.append(label)
    else:
        stage = _next(stages)
        if acts:
            stage.path, stage.commit = [label], ""
        else:
            stage.subject = label
    return stage


def _edits_a_field(move: Move, moves: list[Move]) -> bool:
    at = next(at for at, one in enumerate(moves) if one is move)
    return move.chord in ("ctrl+a", "delete", "ctrl+v") and any(
        one.role == "field" for one in moves[max(0, at - 1) : at + 2]
    )


def _writing(move: Move, chinese: bool) -> str:
    if move.action.element and move.action.element.role == "terminal":
        return "在终端中运行命令" if chinese else "Run commands in the terminal"
    if move.role != "cell":
        return "输入文本" if chinese else "Type text in the document"
    if not (move.text or "").startswith("="):
        return "在单元格中输入内容" if chinese else "Enter values in cells"
    function = re.match(r"=([A-Za-z]{2,12})\(", move.text or "")
    name = f"{function[1].upper()} " if function else ""
    return f"输入{name}公式" if chinese else f"Calculate with a {name}formula in a cell"


def _dragging(move: Move, chinese: bool) -> str:
    if move.text in DIRECTIONS:
        return f"拖动{move.label}" if chinese else f"Drag {move.label} {move.text}"
    return f"将项目拖到{move.text}" if chinese else f"Move items to {move.text}"
