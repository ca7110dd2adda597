"""Parses a Word document by way of HTML. Tracked deletions are left out."""

from pathlib import Path
from xml.parsers.expat import ExpatError

import mammoth

from deskwise.producers.importers.pages.blocks import ParsedPage
from deskwise.producers.importers.pages.html import parse_html
from deskwise.producers.importers.zips import open_zip
from deskwise.schemas.errors import InputError

_MOST_BYTES = 100_000_000
"""Unpacked, with its pictures."""
_MOST_XML_BYTES = 20_000_000
_MOST_TAGS = 500_000
_STYLES = "\n".join(
    (
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='Heading {level}'] => h{level + 1}:fresh" for level in range(1, 6)),
        *(f"p[style-name^='{name}'] => blockquote > p:fresh" for name in ("Warning", "Caution", "Note", "Tip")),
        *(f"p[style-name^='{name}'] => !" for name in ("toc", "Contents")),
        "p[style-name='List Number'] => ol > li:fresh",
        "p[style-name='List Bullet'] => ul > li:fresh",
        "p[style-name^='List Number '] => ul|ol > li > ol > li:fresh",
        "p[style-name^='List Bullet '] => ul|ol > li > ul > li:fresh",
    )
)


def parse_word(path: Path) -> ParsedPage:
    with open_zip(path) as archive:
        parts = [member for member in archive.infolist() if member.filename.endswith((".xml", ".rels"))]
        if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
            raise InputError(f"{path} is over {_MOST_BYTES // 10**6} MB unpacked; split it")
        if sum(member.file_size for member in parts) > _MOST_XML_BYTES:
            raise InputError(f"{path} has over {_MOST_XML_BYTES // 10**6} MB of text and formatting; split it")
        xml = b"".join(map(archive.read, parts)).replace(b"\0", b"")
        if b"<!ENTITY" in xml:
            raise InputError(f"{path} declares XML entities, which are never expanded; save it again from Word")
        if xml.count(b"<") > _MOST_TAGS:
            raise InputError(f"{path} is too large, with over {_MOST_TAGS:,} tags; split it")
        try:
            with path.open("rb") as file:
                html = mammoth.convert_to_html(file, style_map=_STYLES, include_embedded_style_map=False).value
        except (ExpatError, KeyError, ValueError, AttributeError, TypeError, RecursionError):
            raise InputError(f"{path} is a damaged Word document; save it again from Word") from None
    return parse_html(path, html)
