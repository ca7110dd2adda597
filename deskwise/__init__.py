"""Deskwise turns desktop work into how-to knowledge for GUI agents."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskwise.client.asynchronous import AsyncClient
    from deskwise.client.blocking import Client
    from deskwise.commands.run import run
    from deskwise.schemas.errors import DeskwiseError, InputError, UnavailableError
    from deskwise.serving.access.callers import ConflictError, NotFoundError, RefusedError

__all__ = [
    "AsyncClient",
    "Client",
    "ConflictError",
    "DeskwiseError",
    "InputError",
    "NotFoundError",
    "RefusedError",
    "UnavailableError",
    "run",
]

_MODULES = {
    "AsyncClient": "deskwise.client.asynchronous",
    "Client": "deskwise.client.blocking",
    "run": "deskwise.commands.run",
    **dict.fromkeys(("DeskwiseError", "InputError", "UnavailableError"), "deskwise.schemas.errors"),
    **dict.fromkeys(("ConflictError", "NotFoundError", "RefusedError"), "deskwise.serving.access.callers"),
}


def __getattr__(name: str) -> object:
    """Each loads on first use, so that commands which need none start quickly."""
    if name not in _MODULES:
        raise AttributeError(f"module 'deskwise' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
