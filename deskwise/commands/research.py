"""`gaps --research`: looks up what agents didn't find, and files the answers for review."""

from collections.abc import Callable, Iterator
from contextlib import closing

from pydantic import BaseModel

from deskwise.commands.knowledge import open_service
from deskwise.producers.importers.applications import UNKNOWN_APP
from deskwise.producers.importers.documents import Written
from deskwise.producers.research.fetching import fetch_page
from deskwise.producers.research.providers import WebSearch
from deskwise.producers.research.queries import query_for
from deskwise.producers.research.reading import best_procedure
from deskwise.runtime.choice import open_backend
from deskwise.schemas.errors import InputError, UnavailableError
from deskwise.serving.access.callers import Caller
from deskwise.serving.access.knowledge_service import KnowledgeService
from deskwise.serving.access.service import Access
from deskwise.settings import Settings
from deskwise.sinks.filing import entry_id_of
from deskwise.transport.audit import LOCAL

_PAGES = 3
"""Read for each gap. A person reviews each entry, and later results seldom fit better."""


class ResearchedEntry(BaseModel):
    task: str
    query: str
    id: str
    title: str
    address: str


def research(
    settings: Settings, app: str | None, limit: int, report: Callable[[str], None]
) -> Iterator[ResearchedEntry]:
    """Each entry once it is filed. One that was filed before stays as it is, so no approval covers new text."""
    search = WebSearch(settings)
    if settings.url:
        raise InputError("research files entries itself; run it on the server, with `url` unset")
    with open_backend(settings) as backend, closing(open_service(backend, drains=True)) as service:
        caller, filed = Caller(LOCAL, "admin"), set()
        for gap in KnowledgeService(service, caller).gaps(app=app, limit=limit):
            if not gap.misses:
                continue
            if not (query := query_for(gap.task, gap.app, listed_only=settings.keeps_placeholders)):
                report(f"warning: too little of “{gap.task}” may be sent to a search, so it is passed over")
                continue
            report(f"searching for: {query}")
            for written in _answers(search, query, gap.app or UNKNOWN_APP, report):
                document = written.document
                if document.id in filed or service.store.evidence([document.id]):
                    continue
                filed.add(document.id)
                try:
                    service.publish([document], written.place)
                except InputError as error:  # It holds something that was erased.
                    report(f"warning: {error}")
                    continue
                service.note_access(Access(caller, "document", [(entry_id := entry_id_of(document), None)]))
                for doubt in written.doubts:
                    report(f"warning: {written.place}: {doubt}")
                yield ResearchedEntry(
                    task=gap.task, query=query, id=entry_id, title=document.title, address=document.ref
                )


def _answers(search: WebSearch, query: str, app: str, report: Callable[[str], None]) -> Iterator[Written]:
    for address in search.addresses(query)[:_PAGES]:
        try:
            yield best_procedure(*fetch_page(address, search.sites), query, app)
        except UnavailableError as error:
            report(f"warning: {address} {error}")
        except InputError as error:
            report(f"warning: {error}")
