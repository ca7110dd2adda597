"""Reads steps out of a list's items or a table's rows."""

import re
from dataclasses import dataclass

from deskwise.producers.importers.pages import cues
from deskwise.producers.importers.pages.blocks import Block, BlockKind, text_of

_NUMBER = re.compile(r"(?i)(?:step ?|#)?\d{1,3}[.)]?")
_COLUMNS = {
    "number": r"#|n[or]\.?|number|steps? ?(?:#|no\.?|number)|order|seq\w*|序号",
    "action": r"(?:user |test )?(?:actions?|instructions?|steps?|guidance|procedure)(?: (?:description|details?|text))?"
    r"|what (?:to|you) do|do this|how|aktion|schritte?|操作\w*|步骤\w*",
    "description": r"description|details?|task|activity|beschreibung|说明|描述",
    "effect": r"(?:expected |system )?(?:results?|outcomes?|response|effect)|expected\w*|what (?:happens|you see)"
    r"|you should see|(?:erwartetes )?ergebnis|(?:预期)?结果",
    "caution": r"cautions?|warnings?|notes?|tips?|hinweise?|注意\w*",
}


@dataclass
class WrittenStep:
    text: str
    effect: str = ""
    picture: str = ""
    """Its address."""
    doubt: str = ""


def step_of(blocks: list[Block]) -> WrittenStep | None:
    """None if there is nothing in them, as when all is struck out."""
    effects = [(block, mark.end()) for block in blocks[1:] if (mark := cues.STATES_A_RESULT.match(block.text))]
    results = {id(block) for block, _ in effects}
    inner = [part for block in blocks for part in block.walk()]
    picture = next((block for block in inner if block.kind == BlockKind.PICTURE), None)
    step = WrittenStep(text_of(*(block for block in blocks if id(block) not in results)))
    step.effect = " ".join(block.text[start:] for block, start in effects)
    if picture:
        step.picture, step.text = picture.address, step.text or picture.text
    if any(block.has_blank for block in inner) or (picture and not step.text):
        step.text, step.doubt = step.text or "Do what the picture shows.", "a picture in it has no alternative text"
    return step if step.text else None


def column_of(header: str) -> str | None:
    return next((name for name, words in _COLUMNS.items() if re.fullmatch(words, header.lower().strip(" :*"))), None)


def as_list(table: Block) -> Block | None:
    """A table of steps as a numbered list. None for any other table, such as one of fields and their meanings."""
    rows = [row.children for row in table.children if row.children]
    if not rows:
        return None
    headless = bool(_NUMBER.fullmatch(text_of(rows[0][0])))
    headers = [] if headless else [text_of(cell) for cell in rows.pop(0)]
    kinds = [column_of(header) for header in headers]
    firsts = [text for row in rows if (text := text_of(row[0]))]
    numbered = bool(firsts) and all(map(_NUMBER.fullmatch, firsts))
    # `Action` also heads the lists of what each button or role does, which have no order.
    ordered = "effect" in kinds or any(re.match(r"(?i)step|instruction|schritt|步骤", header) for header in headers)
    if not (("action" in kinds and ordered) or (numbered and (headless or {"action", "description"} & {*kinds}))):
        return None
    start = int(re.sub(r"\D", "", firsts[0])) if numbered else 1
    items = [Block(BlockKind.ITEM, children=_row(row[numbered:], headers[numbered:], kinds[numbered:])) for row in rows]
    return Block(BlockKind.NUMBERED, children=items, number=start)


def _row(cells: list[Block], headers: list[str], kinds: list[str | None]) -> list[Block]:
    action: list[Block] = []
    rest: list[Block] = []
    for at, cell in enumerate(cells):
        kind, text = kinds[at] if at < len(kinds) else "action", text_of(cell)
        if kind in ("action", "description") or not text:
            action += cell.children
        elif kind == "caution":
            rest.append(Block(BlockKind.WARNING, children=cell.children))
        elif kind != "number":
            label = "Result" if kind == "effect" else headers[at]
            rest.append(Block(BlockKind.PARAGRAPH, f"{label}: {text}" if label else text))
    return [*action, *rest] if any(block.text or block.children or block.address for block in action) else []
