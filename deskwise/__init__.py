"""Deskwise turns desktop work into how-to knowledge for GUI agents."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskwise.client.asynchronous import AsyncClient
    from deskwise.client.blocking import Client

__all__ = ["AsyncClient", "Client"]

_MODULES = {"AsyncClient": "deskwise.client.asynchronous", "Client": "deskwise.client.blocking"}


def __getattr__(name: str) -> object:
    """The clients load on first use, so that commands which need none start quickly."""
    if name not in _MODULES:
        raise AttributeError(f"module 'deskwise' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
