"""What commands and tools ask of the knowledge, wherever it is."""

from collections.abc import Iterator
from typing import Protocol

from deskwise.schemas.entry import Entry
from deskwise.serving.access.shapes import Changes, Gap, Listed, PromptQuery, Receipt, RunReport
from deskwise.serving.prompts.requests import Prompt
from deskwise.serving.retrieval.requests import Hit, SearchRequest


class Knowledge(Protocol):
    """A `KnowledgeService` in this process, or a `Client` of a server."""

    def search(self, request: SearchRequest, /) -> list[Hit]: ...

    def prompt(self, query: PromptQuery, /) -> Prompt: ...

    def entries(self, *, app: str | None = None, status: Listed = "active") -> Iterator[Entry]: ...

    def entry(self, entry_id: str, /) -> Entry: ...

    def image(self, entry_id: str, image_hash: str, /) -> bytes: ...

    def changes(self, cursor: str | None = None, *, app: str | None = None, limit: int = 100) -> Changes: ...

    def gaps(self, *, app: str | None = None, limit: int = 20) -> list[Gap]: ...

    def report(self, report: RunReport, /) -> Receipt: ...
