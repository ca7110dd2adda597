"""What the commonest words of interfaces mean. Titles are made in English and Chinese; commands are known in more."""

import re
from collections.abc import Iterable
from functools import lru_cache

from deskwise.screen.labels import HAN


def _any_of(words: str) -> frozenset[str]:
    return frozenset(word.strip() for word in words.split(","))


CANCELS = _any_of("cancel, 取消, abbrechen, annuler, cancelar, annulla, annuleren, anuluj, avbryt, отмена, キャンセル")
CLOSES = _any_of("close, dismiss, 关闭, schließen, fermer, cerrar, chiudi, sluiten, fechar, закрыть, 閉じる")
YESES = _any_of("yes, 是, ja, oui, sí, sì, sim, да, はい")
NOES = _any_of("no, 否, nein, non, nee, não, нет, いいえ")
GOES_ON = _any_of("continue, next, 下一步, 继续, weiter, suivant, siguiente, avanti, volgende")
ACCEPTS = (
    YESES
    | GOES_ON
    | _any_of(
        "ok, okay, apply, done, finish, confirm, go, 确定, 应用, 完成, 确认, 好, anwenden, übernehmen,"
        "bestätigen, fertig, appliquer, valider, aceptar, aplicar, applica, toepassen"
    )
)
"""Answers that say nothing of the job."""
REFUSES = CANCELS | NOES
SAVES = _any_of("save, store, write, commit, 保存, speichern, enregistrer, guardar, salva, salvar, opslaan, сохранить")
CREATES = _any_of(
    "add, create, new, 新建, 添加, 创建, 新增, neu, neue, neuer, neues, hinzufügen, anlegen, erstellen, ajouter, créer,"
    "nouveau, nouvelle, añadir, crear, nuevo, nueva"
)
CHANGES = _any_of("edit, change, modify, update, 编辑, 修改, bearbeiten, ändern, modifier, editar")
SEARCHES = _any_of("search, find, filter, 搜索, 查找, 筛选, suchen, suche, rechercher, chercher, buscar, cerca, zoeken")
COMMITS = SAVES | _any_of(
    "accept, acknowledge, approve, archive, assign, book, decline, delete, deny, discard, export, generate, import,"
    "issue, merge, order, pay, place, post, print, publish, purge, record, register, reject, remove, rename, replace,"
    "send, ship, submit, transfer, trash, update, upload, validate, void, 删除, 提交, 发送, 批准, 拒绝, 替换,"
    "打印, 导出, löschen, senden, absenden, buchen, drucken, supprimer, envoyer, imprimer, eliminar, borrar, enviar"
)
"""Commands that can't simply be taken back, unless all that they do is to open a form or a question."""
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
    "undo, unlock, update, upload, use, validate, view, wrap, zoom, activate, complete, deactivate, decline, deny,"
    "browse, manage, put, take, hold, release, clone, flag, notify, renew, revoke, suspend, unassign,"
    "discard, modify, purge, receive, reconcile, reopen, resolve, settle,"
    "trash, void, write"
)
SETTINGS = re.compile(r"(?i)preferences|settings|options|首选项|设置|选项")
MENUS = _any_of(
    "file, edit, view, search, tools, options, document, data, window, help, settings, preferences, actions, sheet,"
    "more, 文件, 编辑, 视图, 查看, 搜索, 工具, 选项, 文档, 数据, 窗口, 帮助, 设置"
)
"""Titles that say nothing of what their items do."""
_NO_THING = _any_of("record, row, entry, new, editing, change, selection, it, all, data, close, continue")
_NO_PAGE = MENUS | _any_of(
    "home, dashboard, overview, start, main, index, welcome, general, name, title, confirm,"
    "more option, option, action, confirmation, question, warning, information, are you sure"
)
_FILLER = re.compile(
    r"^(?:(?:a|an|the|new|this|selected|all|my|another|current|of|to|list|manage|confirm"
    r"|deleting|editing|adding|creating)\s+)+"
    r"|\s+(?:list|lists|listing|details?|overview|form|editor|editing|manager|"
    r"management|administration|properties|wizard|assistant)$"
    r"|\s+(?:and|to|for|from|as|in|with)\b.*|\s*[(:?].*"
)
_LONGEST_THING = 3  # words; more are a sentence
_COMMON_WORDS = {
    "de": _any_of(
        "datei, bearbeiten, ansicht, speichern, abbrechen, einfügen, suchen, hilfe, anwenden, übernehmen, löschen,"
        "hinzufügen, anlegen, schließen, weiter, senden, neu, und"
    ),
    "fr": _any_of(
        "fichier, édition, affichage, enregistrer, annuler, rechercher, outils, aide, ajouter, supprimer, valider"
    ),
    "es": _any_of("archivo, guardar, buscar, herramientas, ayuda, aceptar, añadir, eliminar, cancelar, enviar"),
    "en": VERBS | MENUS | _any_of("the, and, to, of, for, with, new, name, all, user, off, my, home, number, amount"),
}


def is_error(message: str) -> bool:
    return bool(_ERROR.search(message)) and not _SUCCESS.search(message)


def is_undo(label: str) -> bool:
    return bool(re.match(r"(?i)undo\b|撤[销消]", label))


def is_redo(label: str) -> bool:
    return bool(re.match(r"(?i)redo\b|重做", label))


@lru_cache(maxsize=8192)
def says(label: str, meaning: frozenset[str]) -> bool:
    """Whether a command is one of these. Its verb comes first or, as in German, last. Chinese has no spaces."""
    found = re.findall(r"\w+", label.lower())
    if not found:
        return False
    if HAN.search(label):
        return any(word in label for word in meaning if len(word) > 1 and HAN.search(word)) or found[0] in meaning
    return found[0] in meaning or (found[-1] in meaning and found[-1].endswith("en") and found[-1] not in VERBS)


def singular(name: str) -> str:
    """Of an English plural, like `Categories`. Any other name stays."""
    for plural, one in ((r"(?<=[^aeiou])ies$", "y"), (r"(?<=ss|ch|sh|.x)es$", ""), (r"(?<=[a-z][a-hj-rtv-z])s$", "")):
        if (changed := re.sub(plural, one, name)) != name:
            return changed
    return name


def first_word(label: str) -> str:
    """In lower case, and without a sign before it, as in `+ Add item`."""
    return re.sub(r"^\W+", "", label).partition(" ")[0].lower().rstrip(",")


def starts_with_verb(label: str) -> bool:
    first = first_word(label)
    return first in VERBS or (first[:2] in ("un", "re", "de") and first[2:] in VERBS)


def language_of(labels: Iterable[str]) -> str | None:
    """By script, and for Latin script by the commonest words of menus and dialogs. None if the labels don't tell."""
    text = " ".join(labels)
    if re.search(r"[\u3040-\u30ff]{2}", text):
        return "ja"
    if len(HAN.findall(text)) >= 2:
        return "zh"
    found = set(re.findall(r"\w{2,}", text.lower()))
    return next((language for language, common in _COMMON_WORDS.items() if found & common), None)


def lowered(text: str) -> str:
    """For the middle of a sentence. Abbreviations and quoted labels stay."""
    head, quote, rest = text.partition("“")
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), head) + quote + rest


def is_command(text: str) -> bool:
    """In `Order details` or `Issue list` the first word is a noun."""
    first = first_word(text)
    return (starts_with_verb(text) or first in CREATES | SAVES | ACCEPTS) and not re.search(
        r"(?i)\s(?:list|details?|editor)$", text
    )


def names_things(screen: str) -> bool:
    """A list is called by its things, in the plural. Other screens may be called anything, even by the application."""
    listing = re.search(r"(?i)^list |\slist(?:ing)?$", screen)
    return bool(listing) or singular(screen.title()) != screen.title() or is_command(screen)


def thing_in(name: str) -> str | None:
    """The kind of thing that an English screen or command is about: `order` in `Select order to change`."""
    text = lowered(re.sub(r"^\W+", "", name.title() if name.isupper() else name))
    noun = _FILLER.sub("", text.partition(" ")[2] if is_command(text) else text).strip()
    if (
        name.endswith(" window")
        or not re.fullmatch(r"[A-Za-z][A-Za-z /-]+", noun)
        or len(noun.split()) > _LONGEST_THING
    ):
        return None
    # `Index` names no thing as a page's title, but does in `Create index`.
    empty = _NO_THING | (set() if says(text, CREATES | COMMITS) else _NO_PAGE)
    return None if {noun.lower(), singular(noun).lower()} & empty else singular(noun)
