"""Help articles in Microsoft's XML, which UFO reads with the title and summary in `NAME.xml.meta`."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from deskwise.producers.importers.applications import UNKNOWN_APP
from deskwise.producers.importers.documents import Written, write_up
from deskwise.producers.importers.files import MAX_PROSE_BYTES, Fault, parse_xml
from deskwise.producers.small_files import read_bytes
from deskwise.schemas.errors import InputError

# The format names no application, but its articles are about these, and say so in their titles.
_PRODUCTS = {
    "PowerPoint": "powerpnt", "Word": "winword", "Excel": "excel", "Outlook": "outlook", "OneNote": "onenote",
    "Visio": "visio",
}  # fmt: skip
_BLOCKS = {"para", "p", "content", "section", "sections", "list", "listitem", "procedure", "steps", "step", "table"}
_UNSEEN = {"linkuri", "image", "relatedtopics"}


def read_article(path: Path, app: str | None) -> Iterator[Written | Fault]:
    root = _read(path)
    meta_path = path.with_name(path.name + ".meta")
    if not meta_path.exists() and not root.tag.startswith("developer"):
        raise InputError(f"{path} is no help article, and has no {meta_path.name} beside it; add that or leave it out")
    meta = _read(meta_path) if meta_path.exists() else Element("metadata")
    title = _text(meta.find("title")) or _text(root.find(".//title")) or path.stem
    summary = next((node.get("value", "").strip() for node in meta.iter("content-summary")), "")
    introduction = [line for node in root.findall("introduction") for _, line in _lines(node)]
    lines = [line for node in root if node.tag not in ("introduction", "title") for line in _lines(node)]
    steps = [line for warns, line in lines if not warns]
    if not steps:
        steps, introduction = introduction or [_text(root)], []
    product = re.search(rf"(?<![A-Za-z])(?:{'|'.join(_PRODUCTS)})(?![A-Za-z])", f"{title} {summary}")
    yield write_up(
        path,
        str(path),
        {"request": title, "guidance": steps},
        app or (_PRODUCTS[product[0]] if product else UNKNOWN_APP),
        " ".join(filter(None, [summary, *introduction])),
        list(dict.fromkeys(line for warns, line in lines if warns)),
    )


def _read(path: Path) -> Element:
    return parse_xml(path, read_bytes(path, MAX_PROSE_BYTES))


def _pieces(node: Element) -> Iterator[str]:
    if node.tag not in _UNSEEN:
        # A token stands for a product's name, like `PowerPoint_generic`.
        yield (node.text or "").partition("_")[0] if node.tag == "token" else node.text or ""
        for child in node:
            gap = " " * (child.tag in _BLOCKS or child.tag in ("entry", "linebreak"))
            yield from (gap, *_pieces(child), gap, child.tail or "")


def _text(node: Element | None) -> str:
    return "" if node is None else " ".join("".join(_pieces(node)).split())


def _lines(node: Element) -> list[tuple[bool, str]]:
    """Each paragraph or list item, and whether it warns. A section's title goes before its first step."""
    if node.tag in ("alert", "row") or not any(child.tag in _BLOCKS or child.find("row") is not None for child in node):
        parts = [_text(row) for row in node.iter("row")] or [_text(node)]
        return [(node.tag == "alert" and node.get("class") != "tip", part) for part in parts if part]
    lines = [(False, own)] if (own := " ".join((node.text or "").split())) else []
    for child in node:
        lines += _lines(child) if child.tag != "title" else []
        lines += [(False, tail)] if (tail := " ".join((child.tail or "").split())) else []
    if title := _text(node.find("title")):
        first = next((place for place, (warns, _) in enumerate(lines) if not warns), -1)
        return [(warns, f"{title}: {line}" if warns or n == first else line) for n, (warns, line) in enumerate(lines)]
    return lines
