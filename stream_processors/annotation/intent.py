"""Works out what a task achieves from its commands: its title, its goal and its stages."""

import re
from dataclasses import dataclass, field

from deskwise.stream_processors.annotation import words
from deskwise.stream_processors.annotation.moves import Move
from deskwise.vision.labels import fold

_LONGEST_TITLE = 110
_INCIDENTAL = frozenset(map(fold, ("Save", "Select all", "Close", "保存", "全选", "关闭")))
# Standard commands whose labels say too little for anyone to search by.
_IN_FULL = {
    "find": "Find text in the document",
    "findnext": "Find the next match",
    "replace": "Find and replace text",
    "findandreplace": "Find and replace text",
    "findreplace": "Find and replace text",
    "saveas": "Save the file as a copy under another name",
    "save": "Save the file",
    "open": "Open a file",
    "new": "Create a new document",
    "print": "Print the document",
    "goto": "Go to a line or position",
    "selectall": "Select all",
    "bold": "Make text bold",
    "italic": "Make text italic",
    "underline": "Underline text",
    "查找": "查找文本",
    "替换": "查找并替换文本",
    "查找并替换": "查找并替换文本",
    "另存为": "将文件另存为新的名称",
    "打开": "打开文件",
}
_SETTINGS = re.compile(r"(?i)preferences|settings|options|properties|首选项|设置|选项|属性")
_OPERATORS = {
    "+": "a sum", "-": "a difference", "−": "a difference", "*": "a product by multiplying", "/": "a quotient by dividing",
    "×": "a product by multiplying", "÷": "a quotient by dividing", "sqrt": "a square root", "√": "a square root",
    "n!": "a factorial", "%": "a percentage",
}  # fmt: skip


@dataclass(slots=True)
class _Stage:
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


@dataclass(slots=True)
class Intent:
    title: str
    goal: str | None
    workflow: str


def infer_intent(moves: list[Move], language: str | None, place: str, message: str | None) -> Intent:
    """`place` names the application, and `message` is its last answer. Both help where the commands say little."""
    chinese = language == "zh"
    stages = _stages(moves, chinese)
    main = [stage for stage in stages if not _is_incidental(stage)] or stages
    phrases = list(dict.fromkeys(phrase for stage in main if (phrase := _phrase(stage, chinese, len(main) == 1))))
    if keys := _keypad(moves):
        phrases = [keys, *(_phrase(stage, chinese, False) for stage in main if stage.by_menu)]
    if not phrases:
        labels = list(dict.fromkeys(move.label or move.chord or "" for move in moves))
        phrases = [f"{'使用' if chinese else 'Use '}{_listed(labels[:4], chinese)}{'' if chinese else f' in {place}'}"]
    if len(phrases) > 4:
        phrases = [*phrases[:3], phrases[-1]]
    title = "，".join(phrases) if chinese else _listed([phrases[0], *map(_lowered, phrases[1:])], chinese)
    goal = "; ".join(sorted({key for stage in main if (key := _key(stage))}))
    summary = [text for stage in stages if (text := _summary(stage))]
    workflow = "; then ".join([*summary[:1], *map(_lowered, summary[1:12])])
    title = title[0].upper() + title[1:]
    if message and not any(stage.commit or stage.path or stage.phrase for stage in main):
        title = f"{message.rstrip('.。')}: {_lowered(title)}"
    if len(title) > _LONGEST_TITLE:
        title = title[:_LONGEST_TITLE].rsplit(" ", 1)[0].rstrip(", ")
    return Intent(title, None if keys else goal or None, f"In {place}: {_lowered(workflow or title)}.")


def _stages(moves: list[Move], chinese: bool) -> list[_Stage]:
    stages = [_Stage()]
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
            stage.path += [label] if named else []
            stage.switched = move.target.ticked if move.target else None
            stage.commit = None if action.outcome.menus and not action.changes_window else ""
        elif move.role == "menu" and not in_dialog:
            stage = _next(stages)
            stage.path, stage.by_menu = [label] if named else [], True
        elif move.role in ("check box", "radio button") and move.target:
            stage.ticks.append((label, move.target.ticked))
        elif (move.kind == "type" and move.role in ("text area", "cell") and not named) or (
            move.kind == "type" and move.role == "cell"
        ):
            _next(stages).phrase = _writing(move, chinese)
        elif move.kind == "type":
            stage.fields += [label] if named and label not in stage.fields else []
        elif move.kind == "drag" and move.role != "cell":
            _next(stages).phrase = _dragging(move, chinese)
        elif move.submits and action.scene.menus:
            stage = _next(stages)
            stage.path, stage.by_menu, stage.commit = [move.submits], True, ""
        elif move.submits and not stage.commit:
            stage.commit = move.submits
        elif move.chord in words.SHORTCUTS and not in_dialog and not _edits_a_field(move, moves):
            stage = _next(stages)
            stage.path, stage.commit = [words.SHORTCUTS[move.chord or ""][chinese]], ""
        elif move.kind in ("click", "double_click", "right_click") and named and move.role not in ("field", "cell"):
            stage = _press(move, stages)
        elif move.role == "button" and not in_dialog and not action.changes_window:
            _next(stages).icon = label
        if action.changes_window and action.outcome.window.dialog and not in_dialog:
            if stage.dialog:
                stage = _next(stages)
            stage.dialog = action.outcome.window.title or None
    return [stage for stage in stages if stage != _Stage()]


def _next(stages: list[_Stage]) -> _Stage:
    """A stage that has only picked its subject goes on."""
    if stages[-1] != _Stage(subject=stages[-1].subject):
        stages.append(_Stage())
    return stages[-1]


def _press(move: Move, stages: list[_Stage]) -> _Stage:
    stage, label = stages[-1], move.label
    filled = stage.fields or stage.choices or stage.ticks
    acts = move.role == "button" or (move.role != "list item" and words.starts_with_verb(label))
    if label.lower() in words.ACCEPTS | words.CLOSES | words.CANCELS:
        return stage
    if acts and (filled or move.action.scene.window.dialog) and (not stage.commit or stage.dialog):
        stage.commit = label
    elif move.action.scene.window.dialog:
        stage.choices += [label] if move.role == "list item" else []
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
    if move.role != "cell":
        return "输入文本" if chinese else "Type text in the document"
    if not (move.text or "").startswith("="):
        return "在单元格中输入内容" if chinese else "Enter values in cells"
    function = re.match(r"=([A-Za-z]{2,12})\(", move.text or "")
    name = f"{function[1].upper()} " if function else ""
    return f"输入{name}公式" if chinese else f"Calculate with a {name}formula in a cell"


def _dragging(move: Move, chinese: bool) -> str:
    if move.text in ("up", "down", "left", "right"):
        return f"拖动{move.label}" if chinese else f"Drag {move.label} {move.text}"
    return f"将项目拖到{move.text}" if chinese else f"Move items to {move.text}"


def _keypad(moves: list[Move]) -> str | None:
    keys = [move.label for move in moves if move.role == "button"]
    if not any(key.isdigit() and len(key) == 1 for key in keys) or len(keys) < 2:
        return None
    operations = list(dict.fromkeys(_OPERATORS.get(key, key) for key in keys if not key.isdigit() and key not in "=.,"))
    return f"Calculate {_listed(operations, False)}" if operations else "Enter a number on the keypad"


def _is_incidental(stage: _Stage) -> bool:
    if stage.path:
        return fold(stage.path[-1]) in _INCIDENTAL and not (stage.fields or stage.subject)
    return stage == _Stage(subject=stage.subject)


def _command(stage: _Stage, chinese: bool) -> str:
    """A menu item such as `To Uppercase` or `Line Numbers` makes sense only with its menu."""
    if not stage.path:
        return stage.dialog or (f"Use the {_lowered(stage.icon.partition(',')[0])}" if stage.icon else "")
    *parents, item = stage.path
    if fold(item) in _IN_FULL and not (stage.subject and fold(item) in ("save", "open", "new", "print")):
        return _IN_FULL[fold(item)]
    parent = parents[-1] if parents else ""
    generic = not parent or parent.lower() in words.MENUS or fold(parent).rstrip("s") in fold(item)
    if chinese:
        if parent in ("视图", "查看"):
            return f"{'隐藏' if stage.switched is False else '显示'}{item}"
        return {True: "开启", False: "关闭", None: ""}[stage.switched] + item if generic else parent + item
    if stage.switched is not None and generic:
        verbs = ("Hide", "Show") if parent.lower() == "view" else ("Turn off", "Turn on")
        return f"{verbs[stage.switched]} {_lowered(item).removeprefix('show ')}"
    if item.lower().startswith("new "):
        return f"Create a {_lowered(item)}"
    if words.starts_with_verb(item):
        return _sentence(item) if generic or " " in item else f"{item} {_lowered(parent)}"
    if not generic:
        return _sentence(f"{parent} {item}") if words.starts_with_verb(parent) else f"Set {_lowered(parent)} to {item}"
    if stage.dialog or not stage.by_menu:
        return _sentence(item)
    if item.lower().startswith("to "):
        return f"Change {_lowered(item)}"
    return f"{'Show' if parent.lower() == 'view' else 'Use'} {_lowered(item)}"


def _phrase(stage: _Stage, chinese: bool, alone: bool) -> str:
    if stage.phrase:
        return stage.phrase
    command, commit = _command(stage, chinese), stage.commit or ""
    details = [*stage.choices, *(label for label, ticked in stage.ticks if ticked is not False)]
    if not commit and not command and stage.fields and stage.subject:
        return (
            f"填写{stage.subject}" if chinese else f"Fill in the {stage.subject} form ({', '.join(stage.fields[:4])})"
        )
    if not commit and (not command or _SETTINGS.search(command)) and (stage.ticks or stage.choices or stage.fields):
        return _settings(stage, chinese)
    if commit and fold(commit) not in fold(command) and (not command or fold(commit) not in _INCIDENTAL):
        if chinese or not command:
            command = f"{command}，{commit}" if command else commit
        elif _lowered(commit).endswith(" all"):
            command += " everywhere"
        elif stage.path and fold(stage.path[-1]) in _IN_FULL:
            pass
        elif not words.starts_with_verb(command):
            command = f"{commit} {_lowered(command)}"
        elif commit.partition(" ")[0].lower() not in command.lower():
            command = f"{command} and {_lowered(commit)}"
    if not command:
        return ("选择" if chinese else "Select ") + stage.subject if stage.subject else ""
    if stage.subject and fold(stage.subject).rstrip("s") not in fold(command):
        joint = "：" if chinese else ": " if " " in command else " "
        command += joint + stage.subject
    known = stage.path and fold(stage.path[-1]) in _IN_FULL
    details = [*stage.fields, *details] if alone and not known else stage.choices
    if details:
        command += f"（{'、'.join(details[:4])}）" if chinese else f" ({', '.join(details[:4])})"
    return command


def _settings(stage: _Stage, chinese: bool) -> str:
    verbs = ("关闭", "开启", "设置") if chinese else ("turn off ", "turn on ", "set ")
    groups = (
        [label for label, ticked in stage.ticks if ticked is False],
        [label for label, ticked in stage.ticks if ticked is not False],
        [*stage.choices, *stage.fields],
    )
    return _listed(
        [verb + _listed(group[:3], chinese) for verb, group in zip(verbs, groups, strict=True) if group], chinese
    )


def _key(stage: _Stage) -> str:
    """The same for a command's menu item, its button and its shortcut."""
    item = stage.path[-1] if stage.path else ""
    name = (
        stage.phrase
        or stage.dialog
        or _IN_FULL.get(fold(item), item)
        or stage.commit
        or stage.icon
        or stage.subject
        or ""
    )
    name += " off" if stage.switched is False else ""
    options = sorted([*stage.choices, *(f"{label}={ticked}" for label, ticked in stage.ticks)])
    return " ".join([name, *options]).lower().strip()


def _summary(stage: _Stage) -> str:
    if stage.phrase:
        return stage.phrase
    parts = [f"pick “{stage.subject}”"] if stage.subject else []
    if stage.path:
        parts.append(f"{'choose' if stage.by_menu else 'use'} “{' > '.join(stage.path)}”")
    if stage.icon:
        parts.append(f"click the {_lowered(stage.icon)}")
    if stage.dialog:
        parts.append(f"go to the “{stage.dialog}” dialog")
    if stage.fields:
        parts.append(f"fill in {_listed([f'“{name}”' for name in stage.fields], False)}")
    parts += [f"select “{choice}”" for choice in stage.choices]
    parts += [f"{'untick' if ticked is False else 'tick'} “{label}”" for label, ticked in stage.ticks]
    if stage.commit:
        parts.append(f"finish with “{stage.commit}”")
    return ", ".join(parts)


def _listed(items: list[str], chinese: bool) -> str:
    if chinese:
        return "、".join(items)
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def _sentence(text: str) -> str:
    return text[:1] + _lowered(text)[1:]


def _lowered(text: str) -> str:
    """For the middle of a sentence. Abbreviations and quoted labels stay."""
    head, quote, rest = text.partition("“")
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), head) + quote + rest
