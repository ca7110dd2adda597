"""Tasks in Mousepad, a GTK text editor, in English and in Chinese."""

from dataclasses import replace

from tests.desktop.controls import end_of_menu_bar
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
    cancelled_dialog,
    click,
    dismissed_menu,
    fill,
    key,
    menu,
    refill,
    right_click,
    slip,
    type_in,
)

NOTES = "Weekly report\nThe draft budget is due on Friday.\nSend the draft to Maria.\nThe total is 4200 euros.\n"
NOTES_ZH = "本周报告\n预算草稿周五提交。\n请把草稿发给经理。\n合计四千元。\n"
_KEYFILE = "glib-2.0/settings/keyfile"


def _start(scene):
    return scene.launch(["mousepad", "--disable-server", scene.documents / scene.task.opens], "Mousepad")


def _view_setting(scene, name):
    return scene.setting(_KEYFILE, "org/xfce/mousepad/preferences/view", name)


def _searched_for(scene):
    return (scene.setting(_KEYFILE, "org/xfce/mousepad/state/search", "search-history") or "").strip("[]")


MOUSEPAD = Application(
    "mousepad",
    _start,
    accessible_view,
    (900, 620),
    end_of_menu_bar,
    (dismissed_menu("Help"), dismissed_menu("Document"), cancelled_dialog("File", "Open")),
)
MOUSEPAD_ZH = replace(
    MOUSEPAD, language="zh", slips=(dismissed_menu("帮助"), cancelled_dialog("文件", "打开", button="取消"))
)


def _english(name, **task):
    return Task(f"mousepad-{name}", MOUSEPAD, files={"notes.txt": NOTES}, opens="notes.txt", **task)


def _chinese(name, **task):
    return Task(f"mousepad-zh-{name}", MOUSEPAD_ZH, files={"笔记.txt": NOTES_ZH}, opens="笔记.txt", **task)


TASKS = [
    _english(
        "find",
        label="Find text in the document",
        query="locate a word in my notes",
        parameters={"word": ("total", "budget")},
        script=[*menu("Search", "Find"), type_in("Search field", "{word}"), key("enter")],
        check=lambda scene, v: _searched_for(scene) == repr(v["word"]),
    ),
    _english(
        "replace",
        label="Replace a word throughout the document",
        query="swap every occurrence of one term for another",
        parameters={"old": ("draft", "Friday"), "new": ("final", "Monday")},
        script=[
            *menu("Search", "Find and Replace", switches=True),
            *fill("Search for", "{old}"),
            *fill("Replace with", "{new}"),
            click("Replace all in", "check"),
            click("Replace All", "button"),
            click("Close", "button", switches=True),
            key("ctrl+s"),
        ],
        check=lambda scene, v: scene.read("notes.txt") == NOTES.replace(v["old"], v["new"]),
    ),
    _english(
        "save-as",
        label="Save the document under another name",
        query="keep a copy of my notes as a different file",
        parameters={"name": ("summary.txt", "archive.txt")},
        script=[
            *menu("File", "Save As", switches=True),
            *refill("Name", "{name}"),
            click("Save", "button", switches=True),
        ],
        check=lambda scene, v: scene.read(v["name"]) == NOTES,
    ),
    _english(
        "uppercase",
        label="Convert the text to uppercase",
        query="make everything capital letters",
        script=[
            slip("undone", type_in(None, "oops", "area"), key("ctrl+z")),
            key("ctrl+a"),
            *menu("Edit", "Convert", "To Uppercase"),
            key("ctrl+s"),
        ],
        check=lambda scene, v: scene.read("notes.txt") == NOTES.upper(),
    ),
    _english(
        "lowercase",
        label="Convert the text to lowercase",
        query="make everything small letters",
        script=[key("ctrl+a"), *menu("Edit", "Convert", "To Lowercase"), key("ctrl+s")],
        check=lambda scene, v: scene.read("notes.txt") == NOTES.lower(),
    ),
    _english(
        "line-numbers",
        label="Show line numbers and wrap long lines",
        query="count rows in the margin and stop text running off the edge",
        script=[*menu("View", "Line Numbers"), *menu("Document", "Word Wrap")],
        check=lambda scene, v: _view_setting(scene, "show-line-numbers") == _view_setting(scene, "word-wrap") == "true",
    ),
    _english(
        "line-endings",
        label="Save with Windows line endings",
        query="make a text file use CRLF newlines",
        script=[*menu("Document", "Line Ending", "DOS / Windows (CR LF)"), *menu("File", "Save")],
        check=lambda scene, v: scene.read("notes.txt") == NOTES.replace("\n", "\r\n"),
    ),
    _english(
        "clear",
        label="Delete all the text",
        query="wipe a note so that it is empty",
        script=[
            right_click(None, "area"),
            click("Select All", "item"),
            *menu("Edit", "Delete Selection"),
            key("ctrl+s"),
        ],
        check=lambda scene, v: (scene.documents / "notes.txt").exists() and not scene.read("notes.txt"),
    ),
    _english(
        "preferences",
        label="Highlight the current line and matching brackets",
        query="emphasise the row with the cursor and paired parentheses",
        script=[
            *menu("Edit", "Preferences", switches=True),
            click("Highlight current line", "check"),
            click("Highlight matching brackets", "check"),
            key("escape", switches=True),
        ],
        check=lambda scene, v: (
            _view_setting(scene, "highlight-current-line") == _view_setting(scene, "match-braces") == "true"
        ),
    ),
    _chinese(
        "replace",
        label="替换文档中的词语",
        query="把一个词全部改成另一个词",
        parameters={"old": ("草稿", "周五"), "new": ("方案", "周一")},
        script=[
            *menu("搜索", "查找并替换", switches=True),
            *fill("搜索", "{old}"),
            *fill("替换为", "{new}"),
            click("在这之中全部替换", "check"),
            click("全部替换", "button"),
            click("关闭", "button", switches=True),
            key("ctrl+s"),
        ],
        check=lambda scene, v: scene.read("笔记.txt") == NOTES_ZH.replace(v["old"], v["new"]),
    ),
    _chinese(
        "save-as",
        label="将文档另存为新文件",
        query="换个名字保留一份副本",
        parameters={"name": ("总结.txt", "备份.txt")},
        script=[
            *menu("文件", "另存为", switches=True),
            *refill("名称", "{name}"),
            click("保存", "button", switches=True),
        ],
        check=lambda scene, v: scene.read(v["name"]) == NOTES_ZH,
    ),
    _chinese(
        "line-numbers",
        label="显示行号并自动换行",
        query="在左边标出第几行，长句子折到下一行",
        script=[*menu("视图", "行号"), *menu("文档", "自动换行")],
        check=lambda scene, v: _view_setting(scene, "show-line-numbers") == _view_setting(scene, "word-wrap") == "true",
    ),
    _chinese(
        "duplicate-line",
        label="复制当前行并保存",
        query="让第一句话重复出现一次",
        script=[
            slip("undone", type_in(None, "错误", "area"), key("ctrl+z")),
            *menu("编辑", "复制行或选中部分"),
            *menu("文件", "保存"),
        ],
        check=lambda scene, v: scene.read("笔记.txt") == "本周报告\n" + NOTES_ZH,
    ),
]
