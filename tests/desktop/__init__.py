"""A throwaway X11 desktop, and scripted tasks that run on it in real applications (see docs/testing.md)."""

from tests.desktop.controls import plain
from tests.desktop.display import Desktop, Window
from tests.desktop.player import Played, play, replay_coordinates
from tests.desktop.scene import CHANGED_DESKTOP, CHANGED_LAYOUT, Layout, Scene
from tests.desktop.tasks import TASKS

__all__ = [
    "CHANGED_DESKTOP",
    "CHANGED_LAYOUT",
    "TASKS",
    "Desktop",
    "Layout",
    "Played",
    "Scene",
    "Window",
    "plain",
    "play",
    "replay_coordinates",
]
