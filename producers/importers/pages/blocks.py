"""The structure of a page, whatever its format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

MAX_LEVELS = 100
"""Of nesting. Wikis wrap their content in some twenty elements."""
LOWEST_HEADING = 7
"""The level of a line that only looks like a heading, such as one in bold."""


class BlockKind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    CODE = auto()
    PICTURE = auto()
    """One that stands by itself. Its text is the alternative text."""
    WARNING = auto()
    NUMBERED = auto()
    BULLETS = auto()
    ITEM = auto()
    TABLE = auto()
    """Its children are rows, and theirs are cells. Both are items."""


@dataclass
class Block:
    kind: BlockKind
    text: str = ""
    children: list["Block"] = field(default_factory=list)
    number: int = 1
    """A heading's level, or the number at which a list starts."""
    address: str = ""
    """Where a picture is."""
    is_link: bool = False
    """The text is one link and nothing else."""
    has_blank: bool = False
    """A picture with no alternative text stands amid the words."""

    def walk(self) -> Iterator["Block"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass
class ParsedPage:
    blocks: list[Block]
    title: str = ""
    """From outside its text, such as an HTML page's head."""
    fields: dict[str, object] = field(default_factory=dict)
    """A help document's, such as `application` and `id`."""


def text_of(*blocks: Block) -> str:
    """All their words on one line, without warnings and pictures."""
    parts: list[str] = []
    for block in blocks:
        if block.kind in (BlockKind.WARNING, BlockKind.PICTURE):
            continue
        if block.kind == BlockKind.TABLE:
            parts.append(_listed([", ".join(filter(None, map(text_of, row.children))) for row in block.children]))
        elif block.kind in (BlockKind.NUMBERED, BlockKind.BULLETS):
            parts.append(_listed([text_of(item) for item in block.children]))
        else:
            parts += [block.text, text_of(*block.children)]
    return " ".join(filter(None, parts))


def _listed(texts: list[str]) -> str:
    texts = [text for text in texts if text]
    return " ".join([*(text if text[-1] in ".!?:;。！？：；" else f"{text};" for text in texts[:-1]), *texts[-1:]])
