"""A throwaway X11 desktop, and scripted tasks that run on it in real applications (see docs/testing.md)."""

from tests.desktop.display import Desktop, Window
from tests.desktop.waiting import wait_until

__all__ = ["Desktop", "Window", "wait_until"]
