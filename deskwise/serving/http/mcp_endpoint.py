"""/mcp. The MCP library is slow to load and large, so it is loaded when a client first comes."""

import asyncio
from importlib import import_module

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from deskwise.serving.access.knowledge_service import KnowledgeService
from deskwise.serving.access.service import Service


class McpEndpoint:
    """Stateless, so each request stands on its own token, and a restart loses no session."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._handler: asyncio.Future[ASGIApp] | None = None
        self._running: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._handler is None:
            self._handler = asyncio.get_running_loop().create_future()
            self._running = asyncio.create_task(self._run(self._handler))
        handle = await asyncio.shield(self._handler)
        await handle(scope, receive, send)

    async def close(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])

    def _knowledge(self, request: Request | None) -> KnowledgeService:
        assert request is not None
        return KnowledgeService(self._service, request.state.caller)

    async def _run(self, handler: asyncio.Future[ASGIApp]) -> None:
        try:
            await asyncio.to_thread(import_module, "deskwise.serving.mcp.server")
            from deskwise.serving.mcp.server import create_server, http_sessions

            sessions = http_sessions(create_server(self._knowledge), self._service.settings.max_request_mb * 1_000_000)
        except Exception as error:  # noqa: BLE001 - Raised in each request, which would otherwise wait for ever.
            handler.set_exception(error)
            return
        async with sessions.run():
            handler.set_result(sessions.handle_request)
            await asyncio.Event().wait()
