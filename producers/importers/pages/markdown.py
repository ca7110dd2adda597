"""Parses Markdown, with the admonitions of GitHub, MkDocs and Docusaurus, by way of HTML."""

import re
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.container import container_plugin

from deskwise.producers.importers.files import MAX_PROSE_BYTES, lower_keys
from deskwise.producers.importers.pages.blocks import ParsedPage
from deskwise.producers.importers.pages.html import parse_html
from deskwise.producers.importers.plain_yaml import parse_yaml
from deskwise.producers.small_files import read_text
from deskwise.schemas.errors import InputError

_CONTENTS = "<!-- deskwise: contents -->"
"""Opens the page that lists exported guides, which is no how-to."""
_MOST_LEVELS = 40
_MOST_LINES = 10_000
_MOST_MARKS = 20_000
"""Of links, emphasis, code, tags and table cells, which are what parsing costs."""
_FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*+\n(?=\s*+[\w\"' -]++:)(.*?)\n(?:---|\.\.\.)[ \t]*+(?:\n|\Z)",
    re.DOTALL,
)
_CHINESE_ITEM = re.compile(r"(?m)^(\d{1,3})(?:[、．）] ?|\.(?=[^\x00-\x7f]))")
_LONG_BLANK = re.compile(r"[ \t]{200,}")  # deeper than any indentation, and slow to parse
_HTML = re.compile(
    r"(?i)<(?:!--|/?(?:a|aside|b|blockquote|br|code|del|details|div|em|figcaption|figure|font|h[1-6]|hr|i|img|ins|kbd|li"
    r"|mark|nav|ol|p|pre|s|script|section|span|strike|strong|style|sub|summary|sup|t[abdhr]\w{0,4}|u|ul)[\s/>])"
)
_ADMONITION = re.compile(r"(?i)\s*\{?(?:note|tip|hint|info|important|attention|warning|caution|danger)\b")
_OWN_LINE = re.compile(r"(?i)\n(?=(?:<strong>)?(?:step \d|note:|warning:))")
"""Such a line is apart to its writer, though Markdown joins it to the one before."""
_TASK_BOX = re.compile(r"(?<=<li>)(\s*(?:<p>)?)\[[ xX]\] ")


def split_front_matter(path: Path, text: str) -> tuple[dict[str, object], str]:
    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        return lower_keys(parse_yaml(path, front[1])[0], "`name: value` lines"), text[front.end() :]
    except ValueError as error:
        raise InputError(f"{path}, front matter: {error}; correct it") from None


def parse_markdown(path: Path) -> ParsedPage | None:
    text = read_text(path, MAX_PROSE_BYTES).replace("\N{NO-BREAK SPACE}", " ")  # as when pasted from a page
    if text.startswith(_CONTENTS):
        return None
    if text.count("\n") > _MOST_LINES or sum(map(text.count, "[*_`<|~")) > _MOST_MARKS:
        raise InputError(f"{path} is too large, with over {_MOST_LINES:,} lines or {_MOST_MARKS:,} marks; split it")
    fields, body = split_front_matter(path, _LONG_BLANK.sub(" ", text))
    return ParsedPage(parse_html(path, _render(path, _CHINESE_ITEM.sub(r"\1. ", body))).blocks, fields=fields)


def _render(path: Path, text: str) -> str:
    parser = MarkdownIt("commonmark", {"maxNesting": _MOST_LEVELS + 2}).enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(container_plugin, "admonition", validate=lambda name, _: bool(_ADMONITION.match(name)))
    parser.use(container_plugin, "other", validate=lambda name, _: bool(name.strip()))
    tokens = parser.parse(text)
    if any(token.level >= _MOST_LEVELS for token in tokens):  # The parser would silently drop what lies deeper.
        raise InputError(f"{path} is nested too deeply; flatten it")
    if len(tokens) > 3 * _MOST_MARKS:  # A table's short rows are filled up with cells.
        raise InputError(f"{path} is too large, with too many items or table cells; split it")
    for token in (part for block in tokens for part in (block, *(block.children or ()))):
        if token.type in ("html_inline", "html_block") and not _HTML.match(token.content.lstrip()):
            token.content = escape(token.content)  # `<file>` stands for a file, and is no tag.
    html: str = parser.renderer.render(tokens, parser.options, {})
    return _OWN_LINE.sub("<br>", _TASK_BOX.sub(r"\1", html))
