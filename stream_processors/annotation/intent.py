"""Works out what a task achieves from its commands: its title, its goal and its stages."""

import re
from dataclasses import dataclass

from deskwise.screen import words
from deskwise.screen.labels import fold
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.stages import Stage, stages_of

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
    "+": "a sum",
    **dict.fromkeys("-−", "a difference"),
    **dict.fromkeys("*×", "a product by multiplying"),
    **dict.fromkeys("/÷", "a quotient by dividing"),
    **dict.fromkeys(("sqrt", "√"), "a square root"),
    "n!": "a factorial",
    "%": "a percentage",
}


@dataclass(slots=True)
class OldIntent:
    title: str
    goal: str | None
    workflow: str


def infer_intent(moves: list[Move], language: str | None, place: str, message: str | None) -> OldIntent:
    """`place` names the application, and `message` is its last answer. Both help where the commands say little."""
    chinese = language == "zh"
    stages = stages_of(moves, chinese)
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
    if message and main and main[-1].icon:
        title = f"{message.rstrip('.。')}: {_lowered(title)}"
    if len(title) > _LONGEST_TITLE:
        title = title[:_LONGEST_TITLE].rsplit(" ", 1)[0].rstrip(", ")
    return OldIntent(title, None if keys else goal or None, f"In {place}: {_lowered(workflow or title)}.")


def _keypad(moves: list[Move]) -> str | None:
    keys = [move.label for move in moves if move.role == "button"]
    if not any(key.isdigit() and len(key) == 1 for key in keys) or len(keys) < 2:
        return None
    operations = list(dict.fromkeys(_OPERATORS.get(key, key) for key in keys if not key.isdigit() and key not in "=.,"))
    return f"Calculate {_listed(operations, False)}" if operations else "Enter a number on the keypad"


def _is_incidental(stage: Stage) -> bool:
    if stage.path:
        return fold(stage.path[-1]) in _INCIDENTAL and not (stage.fields or stage.subject)
    return stage == Stage(subject=stage.subject)


def _command(stage: Stage, chinese: bool) -> str:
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


def _phrase(stage: Stage, chinese: bool, alone: bool) -> str:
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
    details = list(dict.fromkeys([*stage.fields, *details])) if alone and not known else stage.choices
    if details:
        command += f"（{'、'.join(details[:4])}）" if chinese else f" ({', '.join(details[:4])})"
    return command


def _settings(stage: Stage, chinese: bool) -> str:
    if len(stage.fields) == 1 and stage.fields[0].lower().startswith("search ") and not (stage.ticks or stage.choices):
        return stage.fields[0].replace("Search field", "Search")
    verbs = ("关闭", "开启", "设置") if chinese else ("turn off ", "turn on ", "set ")
    groups = (
        [label for label, ticked in stage.ticks if ticked is False],
        [label for label, ticked in stage.ticks if ticked is not False],
        [*stage.choices, *stage.fields],
    )
    return _listed(
        [verb + _listed(group[:3], chinese) for verb, group in zip(verbs, groups, strict=True) if group], chinese
    )


def _key(stage: Stage) -> str:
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


def _summary(stage: Stage) -> str:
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
