"""One scripted desktop, as Windows and as macOS would describe it. The main monitor has another to its left."""

from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace as Bag
from unittest.mock import Mock

import numpy as np

from deskwise.producers.polled.ax import AxControls
from deskwise.producers.polled.macos import MacSystem
from deskwise.producers.polled.uia import UiaControls
from deskwise.producers.polled.windows import WindowsSystem
from deskwise.schemas.activity import Box

MONITORS = [Box(0, 0, 400, 300), Box(-400, 0, 400, 300)]


@dataclass(eq=False)
class Widget:
    kind: str
    name: str
    box: Box
    pid: int
    value: str = ""


@dataclass(eq=False)
class Pane:
    id: int
    pid: int
    program: str
    title: str
    box: Box
    colour: tuple
    menu: bool = False
    widgets: list = field(default_factory=list)


@dataclass
class World:
    panes: list
    """From bottom to top."""
    focus: Widget | None = None
    locked: bool = False
    hung: bool = False

    def pane(self, key):
        return next(pane for pane in self.panes if pane.id == getattr(key, "value", key))

    def program(self, pid):
        return next(pane.program for pane in self.panes if pane.pid == pid)

    def at(self, x, y):
        return next(w for pane in reversed(self.panes) for w in pane.widgets if w.box.contains(x, y))

    def pixels(self, box, panes):
        screen = np.zeros((300, 800, 4), np.uint8)
        for pane in panes:
            left, top, width, height = pane.box
            screen[top : top + height, left + 400 : left + 400 + width, :3] = pane.colour
        return screen[box.top : box.top + box.height, box.left + 400 : box.left + 400 + box.width]


class ComError(Exception):
    pass


def windows(world):
    def next_window(_parent, after, *_):
        ids = [None, *(pane.id for pane in reversed(world.panes)), None]
        return ids[ids.index(after.value) + 1]

    def attribute(window, name, out, _size):
        if name == 9:
            left, top, width, height = world.pane(window).box
            out[0].left, out[0].top, out[0].right, out[0].bottom = left, top, left + width, top + height
        return 0

    def fill(read):
        return lambda handle, out, *_: setattr(out, "value", read(world.pane(handle)))

    user32 = Mock(
        FindWindowExW=Mock(side_effect=next_window),
        IsIconic=lambda _: 0,
        GetWindowThreadProcessId=lambda window, out: out.__setitem__(0, world.pane(window).pid),
        InternalGetWindowText=fill(lambda pane: pane.title),
        GetClassNameW=fill(lambda pane: "#32768" if pane.menu else "Frame"),
        GetWindowLongW=lambda *_: 0,
        GetWindow=Mock(return_value=None),
        GetForegroundWindow=Mock(side_effect=lambda: [pane.id for pane in world.panes if not pane.menu][-1]),
        OpenInputDesktop=Mock(side_effect=lambda *_: None if world.locked else 1),
        GetSystemMetrics={76: -400, 77: 0, 78: 800, 79: 300}.get,
    )
    kernel32 = Mock(
        OpenProcess=Mock(side_effect=lambda _access, _inherit, pid: pid),
        QueryFullProcessImageNameW=lambda process, _, out, _size: setattr(
            out, "value", rf"C:\Programs\{world.program(process.value).upper()}.EXE"
        ),
    )
    version = Mock(GetFileVersionInfoSizeW=lambda *_: 0)
    dll = Bag(user32=user32, kernel32=kernel32, dwmapi=Bag(DwmGetWindowAttribute=attribute), version=version)
    grabber = Bag(grab=lambda box: Bag(raw=world.pixels(Box(**box), world.panes).tobytes()))

    def element(widget):
        if world.hung:
            raise ComError
        left, top, width, height = widget.box
        kinds = {"button": 50000, "item": 50011, "page": 50030}
        return Bag(
            CurrentControlType=kinds.get(widget.kind, 50004),
            CurrentBoundingRectangle=Bag(left=left, top=top, right=left + width, bottom=top + height),
            CurrentProcessId=widget.pid,
            CurrentIsPassword=widget.kind == "password",
            CurrentName=widget.name,
            CurrentHelpText="",
            CurrentIsOffscreen=False,
            CurrentIsEnabled=True,
            GetRuntimeId=lambda: (id(widget),),
            GetCurrentPropertyValue=lambda key: {30043: True, 30045: widget.value, 30046: widget.kind == "page"}.get(
                key
            ),
        )

    def root(key):
        def found(kind):
            return [it for it in map(element, world.pane(key).widgets) if it.CurrentControlType == kind]

        return Bag(
            CurrentName=world.pane(key).title,
            FindAll=lambda _, kind: Bag(Length=len(found(kind)), GetElement=found(kind).__getitem__),
            FindFirst=lambda _, kind: next(iter(found(kind)), None),
        )

    automation = Bag(
        ElementFromPoint=lambda point: element(world.at(point.x, point.y)),
        GetFocusedElement=lambda: element(world.focus or Widget("button", "", Box(0, 0, 1, 1), 0)),
        ElementFromHandle=root,
        CreatePropertyCondition=lambda _, value: value,
        CreateAndCondition=lambda kind, _: kind,
    )
    return WindowsSystem(dll, lambda: grabber), UiaControls(automation, ComError)


def macos(world):
    def describe(pane):
        return {
            "kCGWindowNumber": pane.id,
            "kCGWindowOwnerPID": pane.pid,
            "kCGWindowOwnerName": pane.program.title(),
            "kCGWindowName": pane.title,
            "kCGWindowLayer": 101 if pane.menu else 0,
            "kCGWindowBounds": dict(zip(("X", "Y", "Width", "Height"), map(float, pane.box), strict=True)),
        }

    def rect(box):
        return Bag(origin=Bag(x=box.left, y=box.top), size=Bag(width=box.width, height=box.height))

    dock = describe(Pane(99, 99, "dock", "Dock", MONITORS[0], ())) | {"kCGWindowLayer": 20}
    quartz = Bag(
        CGPreflightScreenCaptureAccess=lambda: True,
        CGPreflightListenEventAccess=lambda: True,
        CGGetActiveDisplayList=lambda *_: (0, (0, 1), 2),
        CGDisplayBounds=lambda display: rect(MONITORS[display]),
        CGWindowListCopyWindowInfo=lambda *_: [dock, *map(describe, reversed(world.panes))],
        CGSessionCopyCurrentDictionary=lambda: {
            "kCGSSessionOnConsoleKey": True,
            "CGSSessionScreenIsLocked": world.locked,
        },
        CGRectMake=Box,
        CGWindowListCreateImage=lambda box, _, key, _options: Bag(pixels=world.pixels(box, [world.pane(key)])),
        CGImageGetWidth=lambda image: image.pixels.shape[1],
        CGImageGetHeight=lambda image: image.pixels.shape[0],
        # Rows are padded.
        CGImageGetBytesPerRow=lambda image: 4 * (image.pixels.shape[1] + 3),
        CGImageGetDataProvider=lambda image: image,
        CGDataProviderCopyData=lambda image: np.pad(image.pixels, ((0, 0), (0, 3), (0, 0))).tobytes(),
    )

    def read(handle, name, _):
        if world.hung:
            return -25204, None
        if handle == "system":
            values = {"AXFocusedUIElement": world.focus}
        elif isinstance(handle, int):
            values = {"AXWindows": [pane for pane in world.panes if pane.pid == handle and not pane.menu]}
        elif isinstance(handle, Pane):
            values = {"AXRole": "AXWindow", "AXTitle": handle.title, "AXChildren": handle.widgets}
        else:
            roles = {"button": "AXButton", "item": "AXMenuItem", "page": "AXWebArea"}
            values = {"AXRole": roles.get(handle.kind, "AXTextField"), "AXTitle": handle.name, "AXValue": handle.value}
            values |= {"AXSubrole": "AXSecureTextField"} if handle.kind == "password" else {}
            values |= {"AXURL": Bag(absoluteString=lambda: handle.value)} if handle.kind == "page" else {}
        if isinstance(handle, Pane | Widget):
            values |= {"AXPosition": rect(handle.box).origin, "AXSize": rect(handle.box).size}
        return (0, values[name]) if values.get(name) is not None else (-25212, None)

    api = Mock(
        AXUIElementCreateSystemWide=lambda: "system",
        AXUIElementCreateApplication=lambda pid: pid,
        AXUIElementCopyAttributeValue=read,
        AXUIElementCopyElementAtPosition=lambda _, x, y, _out: (0, world.at(x, y)),
        AXUIElementGetPid=lambda handle, _: (0, handle.pid),
        AXValueGetValue=lambda value, *_: (True, value),
    )

    def program(pid):
        return None if pid == 99 else Path(f"/Applications/X.app/Contents/MacOS/{world.program(pid).title()}")

    return MacSystem(quartz, program), AxControls(api)
