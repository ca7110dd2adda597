"""How-tos in Markdown: a heading, and steps as a list, as sections or as paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from deskwise.producers.importers.applications import UNKNOWN_APP
from deskwise.producers.importers.documents import Written, write_up
from deskwise.producers.importers.files import MAX_PROSE_BYTES, Fault, lower_keys
from deskwise.producers.importers.plain_yaml import parse_yaml
from deskwise.producers.small_files import read_text
from deskwise.schemas.errors import InputError

_CONTENTS = "<!-- deskwise: contents -->"
"""Opens the page that lists exported guides, which is no how-to."""
_MOST_LEVELS = 40
_MOST_LINES = 10_000
_MOST_MARKS = 20_000
"""Of links, emphasis, code, tags and table cells, which are what parsing costs."""
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=\s*[\w\"' -]+:)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_WARNS = re.compile(r"(?i)(?:cautions?|warnings?|notes?|tips?|pitfalls?|important|注意(?:事项)?|提示|警告)[:：]?")
_STEPS = re.compile(r"(?i)(?:steps|instructions|procedure|how to|(?:操作)?步骤)[:：]?")
_CHINESE_ITEM = re.compile(r"(?m)^(\d{1,3})(?:[、．）] ?|\.(?=[^\x00-\x7f]))")
_TAG = re.compile(
    r"(?is)<!--.*?(?:-->|\Z)|</?(?:kbd|b|i|em|strong|u|code|span|div|p|a|img|br|details|summary)\b[^<>]*>"
)


@dataclass
class _Section:
    level: int
    heading: str
    blocks: list[SyntaxTreeNode] = field(default_factory=list)


def read_markdown(path: Path, app: str | None) -> Iterator[Written | Fault]:
    """Each top-level heading starts a how-to of its own, unless front matter names the whole."""
    text = read_text(path, MAX_PROSE_BYTES).replace("\N{NO-BREAK SPACE}", " ")  # as when pasted from a page
    if text.startswith(_CONTENTS):
        return
    if text.count("\n") > _MOST_LINES or sum(map(text.count, "[*_`<|")) > _MOST_MARKS:
        raise InputError(f"{path} is too large, with over {_MOST_LINES:,} lines or {_MOST_MARKS:,} marks; split it")
    fields: dict[str, object] = {}
    if front := _FRONT_MATTER.match(text):
        try:
            fields = lower_keys(parse_yaml(path, front[1])[0], "`name: value` lines")
        except ValueError as error:
            raise InputError(f"{path}, front matter: {error}; correct it") from None
    sections = _sections(path, _CHINESE_ITEM.sub(r"\1. ", text[front.end() :] if front else text))
    title = fields.get("request") or fields.get("title")
    starts = [place for place, section in enumerate(sections) if section.level == 1]
    parts = [sections[start:end] for start, end in zip([0, *starts[1:]], [*starts[1:], None], strict=True)]
    if title or fields.get("id") or not all(any(map(_has_list, part)) for part in parts):
        parts = [sections]
    for part in parts:
        first = next((section for section in part if section.level), None)
        outranks = first is not None and sum(0 < section.level <= first.level for section in part) == 1
        heading = ""
        names_it = first and (first.level == 1 or (outranks and not _WARNS.fullmatch(first.heading)))
        if first and names_it and not _STEPS.fullmatch(first.heading):
            heading, first.heading = first.heading, ""
        workflow, steps, cautions = _read_parts(part)
        document = {**fields, "request": title or heading or path.stem, "guidance": steps}
        place = f"{path}, “{heading[:60]}”" if len(parts) > 1 else str(path)
        yield write_up(path, place, document, app or UNKNOWN_APP, workflow, cautions)


def _sections(path: Path, text: str) -> list[_Section]:
    tokens = MarkdownIt("commonmark", {"maxNesting": _MOST_LEVELS + 2}).enable("table").parse(text)
    if any(token.level >= _MOST_LEVELS for token in tokens):  # The parser would silently drop what lies deeper.
        raise InputError(f"{path} is nested too deeply; flatten it")
    if len(tokens) > 3 * _MOST_MARKS:  # A table's short rows are filled up with cells.
        raise InputError(f"{path} is too large, with too many items or table cells; split it")
    sections = [_Section(0, "")]
    try:
        for block in SyntaxTreeNode(tokens).children:
            if block.type == "heading":
                sections.append(_Section(int(block.tag[1]), _text(block)))
            elif _text(block):
                sections[-1].blocks.append(block)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply; flatten it") from None
    return sections


def _has_list(section: _Section) -> bool:
    return not _WARNS.fullmatch(section.heading) and any(block.type.endswith("_list") for block in section.blocks)


def _read_parts(sections: list[_Section]) -> tuple[str, list[str], list[str]]:
    """The introduction, the steps and the cautions. No text is left out."""
    cautions: list[str] = []
    body: list[_Section] = []
    for section in sections:
        all_warn = _WARNS.fullmatch(section.heading)
        warns = [block for block in section.blocks if all_warn or block.type == "blockquote"]
        for block in warns:
            cautions += map(_text, block.children if block.type.endswith("_list") else [block])
        if not all_warn:
            heading = "" if _STEPS.fullmatch(section.heading) else section.heading
            body.append(
                _Section(section.level, heading, [block for block in section.blocks if block.type != "blockquote"])
            )
    kinds = {block.type for section in body for block in section.blocks}
    listed = next((kind for kind in ("ordered_list", "bullet_list") if kind in kinds), None)
    headed = any(section.heading for section in body)
    opening: list[str] = []
    steps: list[str] = []
    for section in body:
        lead = [f"{section.heading.rstrip(':：')}:"] if section.heading else []
        items = 0
        for block in section.blocks:
            if block.type == listed:
                texts = [text for text in map(_text, block.children) if text]
                if not steps and not section.heading:
                    opening, lead = opening + lead, []
                steps += [" ".join([*lead, texts[0]]), *texts[1:]]
                lead, items = [], items + 1
            elif items:
                steps[-1] += " " + _text(block)
            elif listed or headed:
                lead.append(_text(block))
            else:
                steps.append(_text(block))
        if lead:
            is_step = steps or (section.heading and (listed != "ordered_list" or re.search(r"\d", section.heading)))
            (steps if is_step else opening).append(" ".join(lead) if section.blocks else section.heading)
    return " ".join(opening), steps, cautions


def _pieces(node: SyntaxTreeNode) -> Iterator[str]:
    if node.type in ("html_inline", "html_block"):
        yield _TAG.sub(" " if node.type == "html_block" or node.content.startswith("<br") else "", node.content)
    elif node.type in ("softbreak", "hardbreak"):
        yield " "
    elif node.type != "image":
        yield "" if node.children or node.type == "inline" else node.token.content if node.token else ""
        for place, child in enumerate(node.children):
            yield "; " if place and child.type in ("list_item", "tr") else ", " if place and node.type == "tr" else ""
            yield from _pieces(child)
            yield " " * (child.block and place + 1 < len(node.children) and child.type not in ("list_item", "td", "th"))


def _text(node: SyntaxTreeNode) -> str:
    return " ".join("".join(_pieces(node)).split())
