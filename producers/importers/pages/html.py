"""Parses HTML into blocks: what a reader would see as the page's content, without what is struck out or hidden."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from lxml import etree

from deskwise.producers.importers.pages.blocks import LOWEST_HEADING, MAX_LEVELS, Block, BlockKind, ParsedPage, text_of
from deskwise.schemas.errors import InputError

MAX_TAGS = 30_000
"""Several times those of a long wiki page with its menus."""

_UNSEEN = {
    "head",
    "script",
    "style",
    "noscript",
    "template",
    "svg",
    "iframe",
    "select",
    "nav",
    "footer",
    "s",
    "del",
    "strike",
}
_INLINE = {
    "a", "abbr", "b", "bdi", "big", "button", "cite", "code", "em", "font", "i", "input", "ins", "kbd", "label", "mark",
    "o:p", "picture", "q", "samp", "small", "source", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
}  # fmt: skip
_FURNITURE = re.compile(
    r"(?i)(?:^|\s)(?:toc(?:-macro)?|table[-_]of[-_]contents|breadcrumbs?(?:-section)?|sidebar|navbox|footer|comments?"
    r"|page-metadata|mw-editsection|headerlink|hash-link|reference|navigation|banner|contentinfo|sr-only"
    r"|admonition-title|markdown-alert-title)(?:\s|$)"
)
_WARNS = re.compile(
    r"(?i)(?:^|[\s_-])(?:admonition|alert|callout|warning|caution|danger|note|tip|information-macro)(?:\s|$)"
)
_HIDING_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|line-through")
_BOLD_STYLE = re.compile(r"(?i)font-weight\s*:\s*(?:bold|[6-9]00)")
_CLASS_RULE = re.compile(r"(?:^|(?<=}))\s*+\.([\w-]++)\s*+\{([^{}]*+)(?=})")
_CONTENT = ("//*[@id='main-content' or @id='mw-content-text']", "//main | //*[@role='main']", "//article", "//body")
_NO_WORDS = re.compile(r"(?i)\S*\.(?:png|jpe?g|gif|svg|webp|bmp)|(?:image|img|picture|screenshot|grafik)[\s\d_:.-]*")
_LONGEST_HEADING = 100  # characters; more in bold is an emphasis
_BLANK = "[picture]"


class _Run(NamedTuple):
    """A piece of a paragraph."""

    text: str
    bold: bool = False
    link: bool = False
    picture: str | None = None


def parse_html(place: object, html: str) -> ParsedPage:
    if html.count("<") > 2 * MAX_TAGS:
        raise InputError(f"{place} is too large, with over {MAX_TAGS:,} tags; split it")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root: Any = etree.fromstring(html.encode(errors="replace"), parser) if html.strip() else None
    if root is None:
        return ParsedPage([])
    content = next((found[0] for path in _CONTENT if len(found := root.xpath(path)) == 1), root)
    reader = _HtmlReader(place, "".join(root.xpath("//style/text()")))
    outer = [one for one in root.iter("h1") if content not in one.iterancestors()][-1:] or root.xpath("//head/title")
    title = " ".join("".join(outer[0].itertext()).split()) if outer else ""
    # Confluence puts its space before the title, and most sites their name after it.
    title = re.split(r" [|–—·] ", title.rpartition(" : ")[2])[0]
    names = root.xpath("//meta[@name='application' or @name='app']/@content")
    return ParsedPage(reader.blocks(content, 0), title, {"application": str(names[0])} if names else {})


class _HtmlReader:
    def __init__(self, place: object, css: str) -> None:
        self._place = place
        # Google Docs strikes out and emboldens by class.
        self._styles = {
            name: ";".join(found[0] for pattern in (_HIDING_STYLE, _BOLD_STYLE) if (found := pattern.search(rule)))
            for name, rule in _CLASS_RULE.findall(css)
        }

    def blocks(self, element: Any, depth: int) -> list[Block]:
        blocks: list[Block] = []
        for is_run, parts in groupby(self._inside(element, depth, _Run("")), lambda part: isinstance(part, _Run)):
            group: list[Any] = list(parts)
            blocks += _paragraphs(group) if is_run else group
        return blocks

    def _inside(self, element: Any, depth: int, look: _Run) -> Iterator[_Run | Block]:
        if depth > MAX_LEVELS:
            raise InputError(f"{self._place} is nested too deeply; flatten it")
        yield look._replace(text=element.text or "")
        for child in element:
            yield from self._read(child, depth + 1, look)
            yield look._replace(text=child.tail or "")

    def _read(self, element: Any, depth: int, look: _Run) -> Iterator[_Run | Block]:
        tag, classes = element.tag, element.get("class", "")
        style = ";".join([element.get("style", ""), *(self._styles.get(name, "") for name in classes.split())])
        # A heading's id is made from its words, so it says nothing of its purpose.
        purpose = f"{classes} {element.get('role', '')} {element.get('id', '') if tag == 'div' else ''}"
        if (
            tag in _UNSEEN
            or element.get("hidden") is not None
            or _HIDING_STYLE.search(style)
            or _FURNITURE.search(purpose)
        ):
            return
        if tag == "img":
            words = " ".join((element.get("alt") or element.get("title") or "").split())
            yield _Run("" if _NO_WORDS.fullmatch(words) else words, picture=element.get("src", ""))
        elif tag == "br":
            yield _Run("\0")
        elif tag in _INLINE:
            bold = look.bold or tag in ("b", "strong") or bool(_BOLD_STYLE.search(style))
            yield from self._inside(element, depth, _Run("", bold, look.link or bool(element.get("href"))))
        elif tag == "blockquote" or _WARNS.search(f"{classes} {element.get('role', '')}"):
            yield Block(BlockKind.WARNING, children=self.blocks(element, depth))
        else:
            yield from self._block(element, depth) or [Block(BlockKind.PARAGRAPH)]

    def _block(self, element: Any, depth: int) -> list[Block]:
        tag = element.tag
        inner = self.blocks(element, depth)
        if re.fullmatch("h[1-6]", tag):
            return [Block(BlockKind.HEADING, text, number=int(tag[1]))] if (text := text_of(*inner)) else []
        if tag == "pre":
            return [Block(BlockKind.CODE, text_of(*inner))]
        if tag in ("li", "td", "th", "tr"):
            return [Block(BlockKind.ITEM, children=inner)]
        if tag in ("ol", "ul"):
            start = element.get("start", "1")
            kind = BlockKind.NUMBERED if tag == "ol" else BlockKind.BULLETS
            return [Block(kind, children=_items(inner), number=int(start) if re.fullmatch(r"\d{1,6}", start) else 1)]
        return _table(inner) if tag == "table" else inner


def _items(blocks: list[Block]) -> list[Block]:
    """Many editors put a sub-list after its item, and not inside it."""
    items: list[Block] = []
    for block in blocks:
        if block.kind == BlockKind.ITEM:
            items.append(block)
        elif items:
            items[-1].children.append(block)
        elif block.text or block.children:
            items.append(Block(BlockKind.ITEM, children=[block]))
    return items


def _table(blocks: list[Block]) -> list[Block]:
    """One with a single row or column only lays its content out."""
    rows = [block for block in blocks if block.kind == BlockKind.ITEM]
    if len(rows) > 1 and any(len(row.children) > 1 for row in rows):
        return [Block(BlockKind.TABLE, children=rows)]
    return [block for row in rows for cell in row.children for block in cell.children or [cell]]


def _paragraphs(runs: list[_Run]) -> Iterator[Block]:
    """A line break ends a paragraph, since people number steps by hand and part them so."""
    for is_break, line in groupby(runs, lambda run: run.text == "\0"):
        if not is_break:
            yield from _paragraph(list(line))


def _paragraph(runs: list[_Run]) -> Iterator[Block]:
    worded = [at for at, run in enumerate(runs) if run.picture is None and run.text.strip()]
    # A picture amid a sentence is one of its words. One after its end illustrates it.
    ended = not worded or runs[worded[-1]].text.rstrip()[-1] in ".!:。！："
    end = (worded[-1] + 1 if worded else 0) if ended else len(runs)
    words = runs[:end]
    text = " ".join("".join(run.text or (_BLANK if run.picture is not None else "") for run in words).split())
    if text:
        heads = all(runs[at].bold for at in worded) and len(text) <= _LONGEST_HEADING and text[-1] not in ".!。！"
        yield Block(
            BlockKind.HEADING if heads else BlockKind.PARAGRAPH,
            text,
            number=LOWEST_HEADING,
            is_link=all(runs[at].link for at in worded),
            has_blank=any(run.picture is not None and not run.text for run in words),
        )
    yield from (
        Block(BlockKind.PICTURE, run.text, address=run.picture) for run in runs[end:] if run.picture is not None
    )
