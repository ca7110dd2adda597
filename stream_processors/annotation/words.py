"""What the words of an interface mean, in English and Chinese."""

import re
from collections.abc import Iterable

from deskwise.screen.labels import HAN


def _any_of(words: str) -> frozenset[str]:
    return frozenset(word.strip() for word in words.split(","))


CANCELS = _any_of("cancel, 取消")
CLOSES = _any_of("close, dismiss, 关闭")
ACCEPTS = _any_of(
    "ok, okay, yes, apply, done, finish, continue, next, confirm, 确定, 是, 应用, 完成, 确认, 好, 下一步, 继续"
)
REFUSES = CANCELS | _any_of("no, 否")
_SUCCESS = re.compile(r"(?i)\b(?:success|successful|successfully|(?:0|no) (?:error|failed|failure))\b|(?<![不未])成功")
_ERROR = re.compile(
    r"(?i)\b(?:error|invalid|incorrect|wrong|cannot|can[’']?t|could ?n[o’']t|unable|failed|failure|denied|must|required"
    r"|not (?:found|allowed|valid|permitted|exist)|already exists|nothing (?:is )?selected|no \w+ (?:is |was )?selected"
    r"|please (?:select|choose|enter|fill)|(?:select|choose|enter) .{1,30} first)\b"
    r"|错误|无效|失败|无法|不能|必须|必填|请先|请选择|请输入|不存在|不正确"
)
VERBS = _any_of(
    "accept, acknowledge, add, adjust, align, append, apply, approve, archive, assign, attach, book, calculate, cancel,"
    "capitalize, center, change, check, choose, clear, close, comment, compare, compress, configure, confirm, connect,"
    "convert, copy, create, crop, cut, decrease, delete, disable, download, duplicate, edit, enable, enter, export,"
    "extract, fill, filter, find, flip, format, freeze, generate, go, group, hide, highlight, import, increase, indent,"
    "insert, install, invert, issue, join, load, lock, log, make, mark, merge, move, open, order, paste, pay, place,"
    "post, print, protect, publish, quit, record, redo, refresh, register, reject, reload, remove, rename, reorder,"
    "replace, reply, request, reset, resize, restore, revert, rotate, run, save, scale, schedule, search, select, send,"
    "set, share, ship, show, sign, sort, split, start, stop, strip, submit, switch, toggle, transfer, transpose, turn,"
    "undo, unlock, update, upload, use, validate, view, wrap, zoom"
)
MENUS = _any_of(
    "file, edit, view, search, tools, options, document, data, window, help, settings, preferences, actions, sheet,"
    "more, 文件, 编辑, 视图, 查看, 搜索, 工具, 选项, 文档, 数据, 窗口, 帮助, 设置"
)
"""Titles that say nothing of what their items do."""
SHORTCUTS = {
    "ctrl+a": ("Select all", "全选"),
    "ctrl+b": ("Bold", "加粗"),
    "ctrl+c": ("Copy", "复制"),
    "ctrl+f": ("Find", "查找"),
    "ctrl+h": ("Replace", "替换"),
    "ctrl+n": ("New", "新建"),
    "ctrl+o": ("Open", "打开"),
    "ctrl+p": ("Print", "打印"),
    "ctrl+q": ("Quit", "退出"),
    "ctrl+s": ("Save", "保存"),
    "ctrl+shift+s": ("Save as", "另存为"),
    "ctrl+shift+z": ("Redo", "重做"),
    "ctrl+t": ("New tab", "新建标签页"),
    "ctrl+v": ("Paste", "粘贴"),
    "ctrl+w": ("Close", "关闭"),
    "ctrl+x": ("Cut", "剪切"),
    "ctrl+y": ("Redo", "重做"),
    "ctrl+z": ("Undo", "撤销"),
    "delete": ("Delete", "删除"),
}
"""Those that mean the same in nearly every application."""
_COMMON_WORDS = {
    "de": _any_of("datei, bearbeiten, ansicht, speichern, abbrechen, einfügen, suchen, hilfe"),
    "fr": _any_of("fichier, édition, affichage, enregistrer, annuler, rechercher, outils, aide"),
    "es": _any_of("archivo, guardar, buscar, herramientas, ayuda, aceptar"),
    "en": VERBS | MENUS | _any_of("the, and, to, of, for, with, new, name, all, user, off, my, home, number, amount"),
}


def is_error(message: str) -> bool:
    return bool(_ERROR.search(message)) and not _SUCCESS.search(message)


def is_undo(label: str) -> bool:
    return bool(re.match(r"(?i)undo\b|撤[销消]", label))


def is_redo(label: str) -> bool:
    return bool(re.match(r"(?i)redo\b|重做", label))


def starts_with_verb(label: str) -> bool:
    return label.partition(" ")[0].lower() in VERBS


def language_of(labels: Iterable[str]) -> str | None:
    """By script, and for Latin script by the commonest words of menus and dialogs. None if the labels don't tell."""
    text = " ".join(labels)
    if re.search(r"[\u3040-\u30ff]{2}", text):
        return "ja"
    if len(HAN.findall(text)) >= 2:
        return "zh"
    found = set(re.findall(r"\w{2,}", text.lower()))
    return next((language for language, common in _COMMON_WORDS.items() if found & common), None)
