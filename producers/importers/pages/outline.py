"""Sorts a page's blocks into a tree of sections, and finds the paragraphs that are steps or warnings."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from deskwise.producers.importers.pages import cues
from deskwise.producers.importers.pages.blocks import LOWEST_HEADING, Block, BlockKind, text_of
from deskwise.producers.importers.pages.cues import Purpose
from deskwise.producers.importers.pages.steps import as_list

LISTS = (BlockKind.NUMBERED, BlockKind.BULLETS)
_HAN_DIGITS = "一二三四五六七八九"


@dataclass
class PageSection:
    heading: str = ""
    level: int = 0
    purpose: Purpose = Purpose.OTHER
    blocks: list[Block] = field(default_factory=list)
    sections: list["PageSection"] = field(default_factory=list)

    def walk(self) -> Iterator["PageSection"]:
        yield self
        for section in self.sections:
            yield from section.walk()


def outline(blocks: list[Block]) -> PageSection:
    path = [root := PageSection()]
    tidied = [one for block in blocks if (one := _tidied(block))]
    for block, following in zip(tidied, [*tidied[1:], None], strict=False):
        labels = block.kind == BlockKind.PARAGRAPH and block.text.endswith((":", "：")) and following is not None
        if labels and cues.purpose_of(block.text) != Purpose.OTHER:
            block = replace(block, kind=BlockKind.HEADING, number=LOWEST_HEADING)
        elif block.kind == BlockKind.HEADING and block.number == LOWEST_HEADING and cues.STEP_MARK.match(block.text):
            block = replace(block, kind=BlockKind.PARAGRAPH)
        if block.kind == BlockKind.HEADING:
            while path[-1].level >= block.number:
                path.pop()
            path[-1].sections.append(PageSection(block.text.rstrip(":："), block.number, cues.purpose_of(block.text)))
            path.append(path[-1].sections[-1])
            continue
        if _ends_before(path[-1], block):
            path.pop()
        path[-1].blocks.append(block)
    for section in root.walk():
        section.blocks = _with_marked_steps(section.blocks)
    return root


def _ends_before(section: PageSection, block: Block) -> bool:
    """A mere label, like `Note:` in bold, covers a few paragraphs or one list. The text around it then goes on."""
    if section.level < LOWEST_HEADING or section.purpose in (Purpose.OTHER, Purpose.STEPS) or not section.blocks:
        return False
    [marked] = _with_marked_steps([block])
    numbered = marked.kind == BlockKind.NUMBERED
    if numbered and marked.number > 1:
        return not any(one.kind == BlockKind.NUMBERED for one in _with_marked_steps(section.blocks[:3]))
    if section.purpose == Purpose.ASIDE or section.blocks[-1].text.endswith(":"):
        return False
    return numbered or section.blocks[-1].kind != BlockKind.PARAGRAPH


def _tidied(block: Block) -> Block | None:
    """None for what is empty, and for a list of links."""
    if block.kind == BlockKind.TABLE:
        return _tidied(steps) if (steps := as_list(block)) else block
    is_line = block.kind == BlockKind.PARAGRAPH or (block.kind == BlockKind.HEADING and block.number == LOWEST_HEADING)
    if is_line and (mark := cues.WARNS.match(block.text)) and cues.purpose_of(block.text) == Purpose.OTHER:
        return Block(BlockKind.WARNING, children=[Block(BlockKind.PARAGRAPH, block.text[mark.end() :])])
    if block.kind != BlockKind.WARNING:
        block.children = [one for child in block.children if (one := _tidied(child))]
    if block.kind in LISTS and all(one.is_link or (one.children and not one.text) for one in block.walk()):
        return None
    return block if block.text or block.children or block.kind == BlockKind.PICTURE else None


def _with_marked_steps(blocks: list[Block]) -> list[Block]:
    """Each paragraph like `Step 2.` becomes a list of one item that starts at its number."""
    marked = []
    for block in blocks:
        if block.kind == BlockKind.PARAGRAPH and (mark := cues.STEP_MARK.match(block.text)):
            digits = next(filter(None, mark.groups()))
            item = Block(BlockKind.ITEM, children=[replace(block, text=block.text[mark.end() :])])
            block = Block(BlockKind.NUMBERED, children=[item], number=_HAN_DIGITS.find(digits) + 1 or int(digits))
        elif block.kind == BlockKind.PARAGRAPH and cues.FORBIDS.match(block.text):
            block = Block(BlockKind.WARNING, children=[block])
        marked.append(block)
    return marked


def lines_in(blocks: list[Block]) -> Iterator[str]:
    """A text for each paragraph and list item, also within warnings."""
    for block in blocks:
        if block.kind == BlockKind.WARNING:
            yield from warnings_in([block])
        elif block.kind in LISTS:
            yield from filter(None, map(text_of, block.children))
        elif text := text_of(block):
            yield text


def warnings_in(blocks: list[Block]) -> Iterator[str]:
    """One text for each warning, so that a list stays with the `Never:` that leads it."""
    for block in blocks:
        inner = list(warnings_in(block.children))
        if block.kind == BlockKind.WARNING:
            worded = [one for one in block.children if cues.purpose_of(one.text) != Purpose.CAUTIONS or one.children]
            text = text_of(*worded)
            inner.insert(0, text[mark.end() :] if (mark := cues.WARNS.match(text)) else text)
        yield from filter(None, inner)
