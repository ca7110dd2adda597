"""Reads a file that holds a written page, in any format, as one document for each procedure."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from deskwise.producers.importers.applications import UNKNOWN_APP
from deskwise.producers.importers.detection import Format
from deskwise.producers.importers.documents import NotAHowToError, Written
from deskwise.producers.importers.files import MAX_WHOLE_BYTES, Fault
from deskwise.producers.importers.pages.blocks import ParsedPage
from deskwise.producers.importers.pages.html import parse_html
from deskwise.producers.importers.pages.markdown import parse_markdown
from deskwise.producers.importers.pages.pdf import parse_pdf
from deskwise.producers.importers.pages.procedures import find_procedures
from deskwise.producers.importers.pages.text import parse_text
from deskwise.producers.importers.pages.writing import is_how_to, write_procedure
from deskwise.producers.small_files import read_text

if TYPE_CHECKING:
    from deskwise.producers.importers.pages.pictures import PagePictures


def _parse_word(path: Path) -> ParsedPage:
    from deskwise.producers.importers.pages.word import parse_word  # Its library is slow to load.

    return parse_word(path)


_PARSERS: dict[Format, Callable[[Path], ParsedPage | None]] = {
    Format.MARKDOWN: parse_markdown,
    Format.HTML: lambda path: parse_html(path, read_text(path, MAX_WHOLE_BYTES)),
    Format.TEXT: parse_text,
    Format.WORD: _parse_word,
    Format.PDF: parse_pdf,
}


def read_page(path: Path, format: Format, app: str | None, *, placeholders: bool = False) -> Iterator[Written | Fault]:
    """Raises `NotAHowToError` for a page that is no how-to."""
    if (page := _PARSERS[format](path)) is None:
        return
    given = page.fields.get("request") or page.fields.get("title")
    procedures = find_procedures(page.blocks, str(given or page.title or path.stem), title_is_given=bool(given))
    if format is not Format.MARKDOWN:
        procedures = [one for one in procedures if is_how_to(one)]
    if not procedures:
        raise NotAHowToError(f"{path} has no steps that Deskwise can find; write them as a numbered list")

    @cache
    def pictures() -> "PagePictures":
        from deskwise.producers.importers.pages.pictures import PagePictures  # It loads OpenCV and OCR.

        return PagePictures(path, hide_data=placeholders)

    titles: Counter[str] = Counter()
    for procedure in procedures:
        place, fields = str(path), dict(page.fields)
        if len(procedures) > 1:
            place = f"{path}, “{procedure.title[:60]}”"
            titles[procedure.title] += 1
            if fields.get("id"):
                fields["id"] = f"{fields['id']}/{procedure.title[:80]}/{titles[procedure.title]}"
        yield write_procedure(
            path, place, procedure, fields, app or UNKNOWN_APP, lambda address: pictures().load(address)
        )
