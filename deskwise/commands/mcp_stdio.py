"""Runs the MCP server over stdio, for an agent host that starts it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from mcp.server import MCPServer

from deskwise.commands.knowledge import open_knowledge
from deskwise.serving.mcp.changing_tools import ChangingServer
from deskwise.serving.mcp.server import create_server
from deskwise.settings import Settings


@contextmanager
def stdio_server(settings: Settings, *, control: bool = False) -> Iterator[MCPServer[Any]]:
    with ExitStack() as exits:
        knowledge = exits.enter_context(open_knowledge(settings, role=None))
        server = create_server(lambda request: knowledge, ChangingServer if control else MCPServer)
        if isinstance(server, ChangingServer):
            from deskwise.commands.run import controlling

            exits.enter_context(controlling(server, knowledge, settings))
        yield server
