"""An MCP server whose list of tools can follow the knowledge."""

import logging
from collections.abc import Callable
from typing import Any

import anyio
from anyio.to_thread import run_sync
from mcp.server import MCPServer, NotificationOptions
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver import Context
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ToolsListChanged
from mcp.types import CallToolResult, InputRequiredResult, Tool

from deskwise.schemas.errors import DeskwiseError

_log = logging.getLogger(__name__)

_CHECK_SECONDS = 2


class ChangingServer(MCPServer[Any]):
    """For stdio. It tells its client when the list has changed, in the way of the client's protocol version."""

    def __init__(self, name: str, **options: Any) -> None:
        self._bus = InMemorySubscriptionBus()
        options.update(subscriptions=self._bus, middleware=[self._note_session])
        super().__init__(name, **options)
        self._more: Callable[[], list[Tool]] = list
        self._call_more: Callable[[str, dict[str, Any]], CallToolResult] | None = None
        self._told: list[Tool] | None = None
        self._session: ServerSession | None = None

    def follow(self, tools: Callable[[], list[Tool]], call: Callable[[str, dict[str, Any]], CallToolResult]) -> None:
        """Both may block. `call` gets every name that is no fixed tool's."""
        self._more, self._call_more = tools, call

    async def list_tools(self) -> list[Tool]:
        self._told = await self._current()
        return [*await super().list_tools(), *self._told]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        if self._call_more is None or any(tool.name == name for tool in await super().list_tools()):
            return await super().call_tool(name, arguments, context)
        return await run_sync(self._call_more, name, arguments)

    async def run_stdio_async(self) -> None:
        # The library's own can't announce a changing list to clients that begin with a handshake.
        server = self._lowlevel_server
        options = server.create_initialization_options(NotificationOptions(tools_changed=True))
        async with stdio_server() as (reading, writing), anyio.create_task_group() as tasks:
            tasks.start_soon(self._announce_changes)
            await server.run(reading, writing, options)
            tasks.cancel_scope.cancel()

    async def _note_session(self, context: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        if context.method == "notifications/initialized":
            self._session = context.session
        return await call_next(context)

    async def _current(self) -> list[Tool]:
        try:
            return await run_sync(self._more)
        except DeskwiseError as error:
            _log.warning("warning: the list of routines may be out of date: %s", error)
            return self._told or []

    async def _announce_changes(self) -> None:
        while True:
            await anyio.sleep(_CHECK_SECONDS)
            if self._told is not None and (now := await self._current()) != self._told:
                self._told = now
                await self._bus.publish(ToolsListChanged())
                if self._session:
                    await self._session.send_tool_list_changed()
