"""A task's title and goal, from its commands and the names of its screens. No value of a parameter is in either."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from deskwise.privacy.readings import fold
from deskwise.schemas.entry import Role, Step
from deskwise.schemas.sentences import listed
from deskwise.screen import words
from deskwise.screen.words import lowered
from deskwise.stream_processors.annotation.jobs import job_of
from deskwise.stream_processors.annotation.phases import Phase, phases_of

_LONGEST_TITLE = 110
_MOST_PHRASES = 4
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
_ALSO_OF_RECORDS = ("save", "open", "new", "print")
_OPERATORS = {
    "+": "a sum",
    **dict.fromkeys("-−", "a difference"),
    **dict.fromkeys("*×", "a product by multiplying"),
    **dict.fromkeys("/÷", "a quotient by dividing"),
    **dict.fromkeys(("sqrt", "√"), "a square root"),
    "n!": "a factorial",
    "%": "a percentage",
}


class Intent(NamedTuple):
    title: str
    goal: str | None
    """Equal for different routes to one result."""


def intent_of(steps: Sequence[Step], start: str | None, language: str | None) -> Intent:
    """`start` names the screen where the steps begin. They need their `irreversible` marks."""
    chinese = language == "zh"
    phases = phases_of(steps, start, chinese)
    main = [phase for phase in phases if not _is_incidental(phase)] or phases
    phrases = list(dict.fromkeys(phrase for phase in main if (phrase := _phrase(phase, language))))
    if keys := _keypad(steps):
        phrases = [keys, *(_phrase(phase, language) for phase in main if phase.by_menu)]
    if not phrases:
        names = dict.fromkeys(step.enters or step.target or step.text or "" for step in steps if step.action != "type")
        used = _listed([name for name in names if name][:_MOST_PHRASES] or [start or "the window"], chinese)
        phrases = [f"使用{used}" if chinese else f"Use {used}"]
    if len(phrases) > _MOST_PHRASES:
        phrases = [*phrases[: _MOST_PHRASES - 1], phrases[-1]]
    title = "，".join(phrases) if chinese else listed([phrases[0], *map(lowered, phrases[1:])])
    if len(title) > _LONGEST_TITLE:
        title = title[:_LONGEST_TITLE].rsplit(" ", 1)[0].rstrip(", ")
    goal = "; ".join(sorted({key for phase in main if (key := _key(phase, language))}))
    return Intent(title[:1].upper() + title[1:], None if keys else goal or None)


def _keypad(steps: Sequence[Step]) -> str | None:
    keys = [step.target or "" for step in steps if step.role == Role.BUTTON]
    if not any(key.isdigit() and len(key) == 1 for key in keys) or len(keys) < 2:
        return None
    operations = dict.fromkeys(_OPERATORS.get(key, key) for key in keys if not key.isdigit() and key not in "=.,")
    return f"Calculate {listed(operations)}" if operations else "Enter a number on the keypad"


def _is_incidental(phase: Phase) -> bool:
    """Saving the file or selecting all counts only when there is nothing else, and so does finding one's way."""
    if phase.path:
        saves = words.says(phase.path[-1], words.SAVES) and not (phase.dialog or words.thing_in(phase.path[-1]))
        return (saves or fold(phase.path[-1]) in _INCIDENTAL) and not (phase.fields or phase.record)
    return not (phase.filled or phase.commit or phase.phrase or phase.icon)


def _is_standard(phase: Phase) -> bool:
    item = fold(phase.path[-1]) if phase.path else ""
    return item in _IN_FULL and not (item in _ALSO_OF_RECORDS and (phase.record or (item == "new" and phase.filled)))


def _phrase(phase: Phase, language: str | None) -> str:
    chinese = language == "zh"
    if phase.phrase:
        return phase.phrase
    if _is_standard(phase):
        everywhere = (phase.commit or "").lower().endswith(" all") and not chinese
        return _IN_FULL[fold(phase.path[-1])] + " everywhere" * everywhere
    command = _command(phase, chinese)
    if phase.filled and (words.SETTINGS.search(command) or not (command or phase.commit or phase.record)):
        return _settings(phase, chinese)
    if job := job_of(phase, language):
        return job
    commit = phase.commit or ""
    if commit and commit.lower() not in words.ACCEPTS and not words.says(commit, words.SAVES):
        if not command:
            return commit
        if fold(commit) not in fold(command) and not chinese:
            return (
                f"{command} and {lowered(commit)}"
                if words.starts_with_verb(command)
                else f"{commit} {lowered(command)}"
            )
    if command or not phase.filled:
        return command or commit or (("打开" if chinese else "Open ") + phase.places[-1] if phase.places else "")
    return _settings(phase, chinese)


def _command(phase: Phase, chinese: bool) -> str:
    """A menu item such as `To Uppercase` or `Line Numbers` makes sense only with its menu."""
    if not phase.path:
        return phase.dialog or (f"Use the {lowered(phase.icon.partition(',')[0])}" if phase.icon else "")
    *parents, item = phase.path
    parent = parents[-1] if parents else ""
    generic = not parent or parent.lower() in words.MENUS or fold(parent).rstrip("s") in fold(item)
    if chinese:
        if parent in ("视图", "查看"):
            return f"{'隐藏' if phase.switched is False else '显示'}{item}"
        return {True: "开启", False: "关闭", None: ""}[phase.switched] + item if generic else parent + item
    if phase.switched is not None and generic:
        verbs = ("Hide", "Show") if parent.lower() == "view" else ("Turn off", "Turn on")
        return f"{verbs[phase.switched]} {lowered(item).removeprefix('show ')}"
    if words.starts_with_verb(item):
        return _sentence(item) if generic or " " in item else f"{item} {lowered(parent)}"
    if not generic and not phase.dialog:
        return _sentence(f"{parent} {item}") if words.starts_with_verb(parent) else f"Set {lowered(parent)} to {item}"
    if phase.dialog or not phase.by_menu:
        return _sentence(item)
    if item.lower().startswith("to "):
        return f"Change {lowered(item)}"
    return f"{'Show' if parent.lower() == 'view' else 'Use'} {lowered(item)}"


def _settings(phase: Phase, chinese: bool) -> str:
    if len(phase.fields) == 1 and re.match(r"(?i)search\b", phase.fields[0]) and not phase.ticks:
        return phase.fields[0].replace("Search field", "Search")
    verbs = ("关闭", "开启", "设置") if chinese else ("turn off ", "turn on ", "set ")
    groups = (
        [label for label, ticked in phase.ticks if ticked is False],
        [label for label, ticked in phase.ticks if ticked is not False],
        phase.fields,
    )
    return _listed(
        [verb + _listed(group[:3], chinese) for verb, group in zip(verbs, groups, strict=True) if group], chinese
    )


def _key(phase: Phase, language: str | None) -> str:
    """The same for a command's menu item, its button and its shortcut."""
    item = phase.path[-1] if phase.path else ""
    job = None if _is_standard(phase) else job_of(phase, language)
    name = phase.phrase or job or phase.dialog or _IN_FULL.get(fold(item), item) or phase.commit or phase.icon or ""
    name += " off" if phase.switched is False else ""
    return " ".join([name, *sorted(f"{label}={ticked}" for label, ticked in phase.ticks)]).lower().strip()


def _listed(items: list[str], chinese: bool) -> str:
    return "、".join(items) if chinese else listed(items)


def _sentence(text: str) -> str:
    return text[:1] + lowered(text)[1:]
