"""The tray icon on Windows and macOS. It is a process of its own, because macOS wants it on the main thread."""

import sys
import time
from pathlib import Path
from typing import Any

import pystray
from PIL import Image

from deskwise.producers.control import send
from deskwise.producers.tray import menu
from deskwise.schemas.errors import DeskwiseError

_POLL = 0.5


def _entry(item: menu.MenuItem, home: Path) -> Any:
    return pystray.MenuItem(item.text, lambda: menu.choose(item, home), enabled=bool(item.action))


def _follow(icon: Any, home: Path) -> None:
    """Ends with the recorder, even one that was killed."""
    shown = None
    try:
        while status := send(home, "status"):
            if shown != (shown := (menu.summary(status), status.label)):
                icon.icon = Image.frombytes("RGBA", (menu.ICON_SIZE,) * 2, menu.icon(status, "RGBA"))
                icon.menu = pystray.Menu(*(_entry(item, home) for item in menu.items(status)))
                icon.title, icon.visible = shown[0], True
            time.sleep(_POLL)
    except DeskwiseError:
        icon.stop()


if __name__ == "__main__":
    pystray.Icon("deskwise").run(lambda icon: _follow(icon, Path(sys.argv[1])))
