"""Opens the live screen for `deskwise run` and `mcp --control`."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from deskwise.llm.settings import is_local
from deskwise.producers.backends import open_screen, open_tree
from deskwise.producers.capture.desktop import Tree
from deskwise.producers.capture.policy import Policy
from deskwise.producers.control import NotRunningError, send
from deskwise.runner.agent import Agent
from deskwise.runner.input_driver import open_driver
from deskwise.runner.live_screen import LiveScreen, Named
from deskwise.runtime.models import open_model
from deskwise.schemas.errors import DeskwiseError, InputError, UnavailableError
from deskwise.serving.access.knowledge import Knowledge
from deskwise.settings import Settings

if TYPE_CHECKING:
    from mcp.server import MCPServer

_log = logging.getLogger(__name__)


def _open_tree(settings: Settings) -> tuple[Tree, Named]:
    tree = Tree()
    try:
        if settings.accessibility and sys.platform == "linux":
            from deskwise.runner.named_controls import SearchableTree

            searchable = SearchableTree()
            return searchable, searchable.named
        tree = open_tree() if settings.accessibility else tree
    except UnavailableError as error:
        _log.warning("warning: finding controls from pixels alone, with no field masks: %s", error)
    return tree, lambda window, label: []


@contextmanager
def open_live_screen(settings: Settings) -> Iterator[LiveScreen]:
    if not settings.allow:
        raise InputError("no application is allowed, so there is nowhere to act; add --allow APP")
    with ExitStack() as exits:
        screen = open_screen()
        exits.callback(screen.close)
        tree, named = _open_tree(settings)
        exits.callback(tree.close)
        hands = open_driver()
        exits.callback(hands.close)
        yield LiveScreen(screen, tree, named, hands, Policy(settings), settings)


@contextmanager
def acting(home: Path) -> Iterator[None]:
    """Lets one agent act at a time, and keeps its input out of a running recorder."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        turn = FileLock(home / "run.lock", mode=0o600).acquire(timeout=0)
    except Timeout:
        raise DeskwiseError("another run has the pointer and the keyboard; wait for it, or abort it") from None
    with turn, _unrecorded(home):
        yield


@contextmanager
def _unrecorded(home: Path) -> Iterator[None]:
    """An outside agent that has begun is left to end for itself."""
    try:
        ours = "agent" not in send(home, "status").paused
        send(home, "agent-begin")
    except NotRunningError:
        ours = False
    try:
        yield
    finally:
        if ours:
            with suppress(NotRunningError):
                send(home, "agent-end")


@contextmanager
def controlling(server: "MCPServer[Any]", knowledge: Knowledge, settings: Settings) -> Iterator[None]:
    """Adds the control tools. In private mode no picture goes to the client, nor to a model on another machine."""
    from deskwise.runner.control_tools import Operator, add_primitives, add_task_tool

    remote = settings.model_url is not None and not is_local(settings.model_url)
    agent = Agent(knowledge, None if settings.control_private and remote else open_model(settings), settings)
    with open_live_screen(settings) as live, Operator(live).working() as operator:
        add_task_tool(server, operator, agent, partial(acting, settings.home))
        if not settings.control_private:
            add_primitives(server, operator, agent, partial(acting, settings.home))
        yield
