"""Takes from a web page the procedure that answers a query."""

from pathlib import Path

from deskwise.privacy.text import scrub
from deskwise.privacy.vocabulary import stems_of
from deskwise.producers.importers.documents import Written
from deskwise.producers.importers.files import Fault
from deskwise.producers.importers.pages.html import parse_html
from deskwise.producers.importers.pages.procedures import find_procedures
from deskwise.producers.importers.pages.writing import is_how_to, write_procedure
from deskwise.schemas.errors import InputError
from deskwise.schemas.names import derive_id

_FILLERS = "a an the to of in on for and with how do i my"
_LONGEST_ADDRESS = 500


def best_procedure(address: str, html: str, query: str, app: str) -> Written:
    """As a pending document, whose source is the address. Raises `InputError` if the page has none that fits."""
    page = parse_html(address, html)
    procedures = [one for one in find_procedures(page.blocks, page.title or address) if is_how_to(one)]
    if not procedures:
        raise InputError(f"{address} has no steps")
    wanted = stems_of(query) - stems_of(f"{_FILLERS} {app}")
    best = max(procedures, key=lambda one: len(wanted & stems_of(one.title)))
    if len(procedures) > 1 and not wanted & stems_of(best.title):
        raise InputError(f"{address} has only procedures for other tasks")
    written = write_procedure(Path(), address, best, {}, app)
    if isinstance(written, Fault):
        raise InputError(written.message.removesuffix("; correct the document"))
    key = derive_id("researched document", app, address, written.document.title)
    source = {"id": key, "ref": scrub(address)[:_LONGEST_ADDRESS], "pending": True}
    return written._replace(document=written.document.model_copy(update=source))
