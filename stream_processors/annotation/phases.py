"""Groups a task's steps into phases: each is one command, with what it acts on and what was filled in for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from deskwise.schemas.entry import EffectKind, Role, Step
from deskwise.schemas.sentences import DIRECTIONS, picks
from deskwise.screen import words
from deskwise.stream_processors.annotation.commits import command_of, is_search

_EDITING = ("ctrl+a", "ctrl+c", "ctrl+v", "ctrl+x", "delete")
_CHINESE_SHORTCUTS = {
    "ctrl+a": "全选",
    "ctrl+b": "加粗",
    "ctrl+c": "复制",
    "ctrl+f": "查找",
    "ctrl+h": "替换",
    "ctrl+n": "新建",
    "ctrl+o": "打开",
    "ctrl+p": "打印",
    "ctrl+s": "保存",
    "ctrl+shift+s": "另存为",
    "ctrl+v": "粘贴",
    "ctrl+x": "剪切",
    "delete": "删除",
}


@dataclass(slots=True)
class Phase:
    places: list[str] = field(default_factory=list)
    """The screens, links and tabs by which it was reached, in order."""
    record: str | None = None
    """The parameter that is the record it acts on."""
    path: list[str] = field(default_factory=list)
    """Its menus and item, or its button, or what its shortcut stands for."""
    by_menu: bool = False
    switched: bool | None = None
    """Whether its menu item was ticked or unticked."""
    dialog: str | None = None
    question: str | None = None
    """What a message box asked before it went ahead."""
    form: str | None = None
    """The screen on which its first value was entered."""
    fields: list[str] = field(default_factory=list)
    ticks: list[tuple[str, bool | None]] = field(default_factory=list)
    commit: str | None = None
    """The name of what committed it; `OK` stands for a nameless key or icon."""
    icon: str | None = None
    """Our description of a button that has no name."""
    phrase: str | None = None
    """For what is no command, like typing in the document."""
    ended: bool = False

    @property
    def filled(self) -> bool:
        return bool(self.fields or self.ticks)


def phases_of(steps: Sequence[Step], start: str | None, chinese: bool) -> list[Phase]:
    phases = [Phase([start] if start else [])]
    for at, step in enumerate(steps):
        beside = steps[max(0, at - 1) : at + 2]
        if step.text in _EDITING and not step.enters and any(one.role == Role.FIELD for one in beside):
            continue
        searches = is_search(step) or (step.action == "key" and at > 0 and is_search(steps[at - 1]))
        if searches and any(picks(later) or later.row for later in steps[at:]):
            continue  # It only finds the record.
        _take(step, phases, chinese)
        opened = next((effect for effect in step.effects if effect.kind == EffectKind.DIALOG_OPENS), None)
        if opened and not step.window and not phases[-1].commit:
            phases[-1].dialog, phases[-1].ended = opened.subject, False
        if opened:
            asked = (effect.text for effect in step.effects if effect.kind == EffectKind.MESSAGE_SHOWS)
            phases[-1].question = next(asked, None)
    return [phase for phase in phases if phase != Phase()]


def _open(phases: list[Phase], *, commands: bool = False) -> Phase:
    """The phase that goes on, or else a new one in the same place. A second command ends the first."""
    last = phases[-1]
    if last.ended or (commands and (last.path or last.phrase or last.icon) and not last.filled):
        phases.append(Phase(last.places[-1:]))
    return phases[-1]


def _take(step: Step, phases: list[Phase], chinese: bool) -> None:
    name = command_of(step)
    if step.row or (picks(step) and step.role not in (Role.OPTION, Role.SUGGESTION)):
        phase = _open(phases)
        if not phase.filled:
            phase.record = phase.record or (step.row or step.target or "").strip("{}")
    if step.action == "drag" and step.role not in (Role.CELL, Role.SLIDER):
        phase = _open(phases, commands=True)
        phase.phrase, phase.ended = _dragging(step, chinese), True
    elif step.action == "type" and (step.role == Role.CELL or (step.role == Role.TEXT_AREA and not step.named)):
        if not (phases[-1].filled and not phases[-1].ended):
            phase = _open(phases, commands=True)
            phase.phrase, phase.ended = _writing(step, chinese), True
    elif step.role in (Role.MENU, Role.MENU_ITEM) or (name is not None and _opens_menu(step)):
        _choose(step, phases)
    elif name is not None:
        _press(step, _CHINESE_SHORTCUTS.get(step.text or "", name) if chinese else name, phases)
    elif not picks(step) or step.role in (Role.OPTION, Role.SUGGESTION):
        _fill(step, phases)


def _fill(step: Step, phases: list[Phase]) -> None:
    caption = step.enters or (step.target if step.role == Role.SLIDER else None) or (step.value and step.command)
    ticked = step.command if step.action == "key" else step.target
    if not caption and (step.role in (Role.CHECK_BOX, Role.RADIO_BUTTON) or step.ticked is not None):
        if ticked and not step.row:
            _filled(step, phases).ticks.append((ticked, None if step.role == Role.RADIO_BUTTON else step.ticked))
    elif caption:
        phase = _filled(step, phases)
        phase.fields += [caption] if caption not in phase.fields else []
    elif step.role in (Role.TAB, Role.ITEM) and step.named and step.target and not step.window:
        phases[-1].places += [] if phases[-1].filled or phases[-1].path else [step.target]


def _filled(step: Step, phases: list[Phase]) -> Phase:
    """A command that has committed nothing is the one that brought up the fields."""
    last = phases[-1]
    last.ended &= bool(last.commit or last.phrase or last.switched is not None)
    phase = _open(phases)
    phase.form = phase.form or step.screen
    return phase


def _opens_menu(step: Step) -> bool:
    return any(effect.kind == EffectKind.MENU_OPENS for effect in step.effects)


def _choose(step: Step, phases: list[Phase]) -> None:
    last = phases[-1]
    opens = step.role == Role.MENU or _opens_menu(step)
    if last.filled and not last.ended:  # A menu of the form itself.
        if step.irreversible:
            last.commit, last.ended = step.target, True
        return
    within = last.by_menu and not last.ended and not last.dialog and step.role != Role.MENU
    phase = last if within else _open(phases, commands=True)
    phase.by_menu = True
    phase.path = [*phase.path, step.target] if step.named and step.target else phase.path
    phase.switched, phase.ended = step.ticked, not opens
    if not opens and _only_leads_there(step):
        phase.places, phase.path, phase.by_menu, phase.ended = [*phase.places, step.target or ""], [], False, False


def _only_leads_there(step: Step) -> bool:
    """A link or a menu item that names a place, like `Customers`, and no job."""
    name = step.target or ""
    if step.irreversible or not step.named or words.starts_with_verb(name) or words.says(name, words.CREATES):
        return False
    return step.role in (Role.LINK, Role.TEXT) or EffectKind.SCREEN_SHOWS in [effect.kind for effect in step.effects]


def _press(step: Step, name: str, phases: list[Phase]) -> None:
    last = phases[-1]
    answers = name.lower() in words.ACCEPTS | words.CLOSES | words.REFUSES or words.says(name, words.YESES) or not name
    if step.irreversible and not last.ended and (last.filled or last.dialog or last.path or last.record):
        last.commit, last.ended = name or "OK", True
    elif answers and (name or step.action == "key"):
        if last.filled and not last.ended and name.lower() in words.CLOSES:  # Its changes took effect at once.
            last.commit, last.ended = "OK" if last.record else None, True
    elif (last.filled or step.window) and not last.ended:
        if words.says(name, words.CREATES | words.CHANGES) and step.window and not last.filled:
            last.places, last.path, last.by_menu = [*last.places, step.window], [name], False
    elif words.says(name, words.SEARCHES) and (step.role == Role.BUTTON or step.text == "enter"):
        return
    elif _only_leads_there(step):
        if last.path and not last.ended:
            last.places.append(name)
        else:
            _open(phases).places.append(name)
    else:
        phase = _open(phases, commands=True)
        phase.path, phase.icon = ([name], None) if name else ([], step.target)
        phase.commit, phase.ended = (name or "OK", True) if step.irreversible else (None, False)
        if step.screen and step.screen not in phase.places:
            phase.places.append(step.screen)


def _writing(step: Step, chinese: bool) -> str:
    if step.role != Role.CELL:
        if step.target == "Terminal":
            return "在终端中运行命令" if chinese else "Run commands in the terminal"
        return "输入文本" if chinese else "Type text in the document"
    if not (step.text or "").startswith("="):
        return "在单元格中输入内容" if chinese else "Enter values in cells"
    function = re.match(r"=([A-Za-z]{2,12})\(", step.text or "")
    name = f"{function[1].upper()} " if function else ""
    return f"输入{name}公式" if chinese else f"Calculate with a {name}formula in a cell"


def _dragging(step: Step, chinese: bool) -> str:
    if step.text in DIRECTIONS:
        what = step.enters or step.target
        return f"拖动{what}" if chinese else f"Drag {what} {step.text}"
    return f"将项目拖到{step.text}" if chinese else f"Move items to {step.text}"
