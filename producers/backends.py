"""Chooses the capture backend for this system. Each is imported only where it runs."""

import logging

from deskwise.producers.capture.desktop import Screen, Tree
from deskwise.producers.settings import RecorderSettings
from deskwise.schemas.errors import UnavailableError

_log = logging.getLogger(__name__)


def open_screen() -> Screen:
    """Raises `DeskwiseError` if there is no desktop that can be recorded."""
    from deskwise.producers.x11.screen import X11Screen

    return X11Screen()


def open_tree() -> Tree:
    """Raises `UnavailableError` if the desktop has no accessibility tree."""
    from deskwise.producers.atspi.tree import AtspiTree

    return AtspiTree()


def open_desktop(settings: RecorderSettings) -> tuple[Screen, Tree]:
    screen = open_screen()
    try:
        return screen, open_tree() if settings.accessibility else Tree()
    except UnavailableError as error:
        _log.warning("warning: recording without control names, typed text or field masks: %s", error)
        return screen, Tree()
