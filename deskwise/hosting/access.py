"""Opens the knowledge for a command: on the server that `url` names, or else directly."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING, cast

from deskwise.schemas.errors import InputError
from deskwise.serving.access.callers import Caller, RefusedError, Role
from deskwise.serving.access.knowledge import Knowledge
from deskwise.settings import Settings

if TYPE_CHECKING:
    from deskwise.hosting.local import LocalPipeline
    from deskwise.serving.access.service import Service
    from deskwise.transport.journal import Journal


def open_service(settings: Settings, *, drains: bool = False) -> "Service":
    """One that `drains` takes each write to the store itself, on one machine."""
    from deskwise.hosting.knowledge import open_retriever
    from deskwise.hosting.logs import open_log
    from deskwise.hosting.oversight import Overseer
    from deskwise.serving.access.service import Service

    @cache
    def pipeline() -> "LocalPipeline":
        from deskwise.hosting.local import LocalPipeline

        return LocalPipeline(settings, cast("Journal", service.log()))

    def settle() -> None:
        if drains and not settings.kafka:
            pipeline().drain()

    service = Service(settings, settings, open_retriever(settings), partial(open_log, settings), settle)
    service.oversight = overseer = Overseer(settings, service.log)
    service.witnesses.append(lambda access: overseer.audit_writer.note(access.deed, access.caller.name, access.entries))
    service.is_erased = overseer.is_erased
    service.on_close(overseer.close)
    return service


@contextmanager
def open_knowledge(settings: Settings, role: Role | None = "admin") -> Iterator[Knowledge]:
    """`report` returns once the run is durable, and on one machine with no `url`, once it has counted.

    With no server, whoever runs the command owns the data, and acts in `role`. None is for an agent that isn't
    trusted that far: it has the role of the `token` setting, and without one may only report on its own word.
    """
    if settings.url:
        from deskwise.client.blocking import Client

        if role is None and not settings.token:  # The client would fall back on the admin token's file.
            raise InputError(f"{settings.url} needs a token; set DESKWISE_TOKEN to one from `deskwise token add`")
        with Client(settings.url, settings.token.get_secret_value() if settings.token else None) as client:
            yield client
        return

    from deskwise.serving.access.knowledge_service import KnowledgeService
    from deskwise.transport.audit import LOCAL

    with closing(open_service(settings, drains=True)) as service:
        caller: Caller | None = Caller(LOCAL, role or "report")
        if role is None and settings.token:
            caller = service.tokens().authenticate(settings.token.get_secret_value())
        if caller is None:
            raise RefusedError("the token is revoked; set DESKWISE_TOKEN to another, or unset it")
        yield KnowledgeService(service, caller)
