"""Windows' windows, through user32 and the Desktop Window Manager."""

import ctypes
import functools
import struct
from ctypes import pointer, wintypes
from typing import Any, Literal

import numpy as np

from deskwise.producers.capture.desktop import Surface
from deskwise.producers.polled.screen import SystemState
from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.schemas.names import app_name

_VIRTUAL_SCREEN = (76, 77, 78, 79)
_PER_MONITOR_AWARE_V2 = -4
_DWMWA_EXTENDED_FRAME_BOUNDS, _DWMWA_CLOAKED = 9, 14
_GW_OWNER, _GWL_STYLE, _GWL_EXSTYLE = 4, -16, -20
_WS_POPUP, _WS_CAPTION, _WS_EX_TOOLWINDOW, _WS_EX_NOACTIVATE = 0x80000000, 0x00C00000, 0x80, 0x08000000
_PROCESS_QUERY_LIMITED_INFORMATION, _DESKTOP_SWITCHDESKTOP = 0x1000, 0x100
_MENU_CLASSES = {"#32768", "ComboLBox"}
_MOST_WINDOWS = 10_000
"""Bounds the walk, which may go in circles while windows change their order."""


class WindowsSystem:
    """`dll` is `ctypes.windll` or one like it, and `grabber` makes an `mss.MSS`."""

    def __init__(self, dll: Any, grabber: Any) -> None:
        self._user, self._kernel, self._dwm, self._version = dll.user32, dll.kernel32, dll.dwmapi, dll.version
        # Without this, boxes and clicks are scaled on a monitor at 150% while pixels are not.
        self._user.SetProcessDpiAwarenessContext(wintypes.HANDLE(_PER_MONITOR_AWARE_V2))
        for name in ("FindWindowExW", "GetForegroundWindow", "GetWindow", "OpenInputDesktop"):
            getattr(self._user, name).restype = wintypes.HANDLE
        self._kernel.OpenProcess.restype = wintypes.HANDLE
        self._grabber = grabber()
        self._file_version = functools.lru_cache(64)(self._read_file_version)

    def snapshot(self) -> SystemState:
        handles: list[int] = []
        # EnumWindows would leave out the shell's own layers, where notifications are.
        while len(handles) < _MOST_WINDOWS and (
            handle := self._user.FindWindowExW(None, wintypes.HWND(handles[-1] if handles else None), None, None)
        ):
            handles.append(handle)
        surfaces = [surface for handle in reversed(handles) if (surface := self._surface(handle))]
        for at, surface in enumerate(surfaces):
            kin = [other.id for other in surfaces if other.pid == surface.pid and other.kind == "window"]
            if surface.owner not in kin:
                surfaces[at] = surface._replace(owner=kin[-1] if kin and surface.kind != "window" else None)
        front = next((surface.names for surface in surfaces if surface.id == self.foreground()), ())
        locked = front == ("lockapp",) or self._on_secure_desktop()
        return SystemState(Box(*map(self._user.GetSystemMetrics, _VIRTUAL_SCREEN)), surfaces, locked)

    def foreground(self) -> int | None:
        return self._user.GetForegroundWindow() or None

    def grab(self, surface: Surface, box: Box) -> Pixels | None:
        from mss import ScreenShotError

        try:
            return np.frombuffer(self._grabber.grab(box._asdict()).raw, np.uint8).reshape(box.height, box.width, 4)
        except ScreenShotError:  # The secure desktop has just come up.
            return None

    def version(self, pid: int) -> str | None:
        return self._file_version(self._program(pid))

    def _surface(self, handle: int) -> Surface | None:
        window, cloaked, edges, pid = wintypes.HWND(handle), wintypes.DWORD(), wintypes.RECT(), wintypes.DWORD()
        if not self._user.IsWindowVisible(window) or self._user.IsIconic(window):
            return None
        self._dwm.DwmGetWindowAttribute(window, _DWMWA_CLOAKED, pointer(cloaked), ctypes.sizeof(cloaked))
        if self._dwm.DwmGetWindowAttribute(window, _DWMWA_EXTENDED_FRAME_BOUNDS, pointer(edges), ctypes.sizeof(edges)):
            self._user.GetWindowRect(window, pointer(edges))
        box = Box(edges.left, edges.top, edges.right - edges.left, edges.bottom - edges.top)
        if cloaked.value or box.width <= 0 or box.height <= 0:
            return None
        self._user.GetWindowThreadProcessId(window, pointer(pid))
        title, family = ctypes.create_unicode_buffer(1024), ctypes.create_unicode_buffer(256)
        # Unlike GetWindowText, this never sends a message, which a hung window wouldn't answer.
        self._user.InternalGetWindowText(window, title, len(title))
        self._user.GetClassNameW(window, family, len(family))
        style, extended = (self._user.GetWindowLongW(window, index) for index in (_GWL_STYLE, _GWL_EXSTYLE))
        bare = style & _WS_POPUP and style & _WS_CAPTION != _WS_CAPTION
        kind: Literal["window", "menu", "tooltip"] = "window"
        if family.value == "tooltips_class32":
            kind = "tooltip"
        elif family.value in _MENU_CLASSES or (bare and extended & (_WS_EX_TOOLWINDOW | _WS_EX_NOACTIVATE)):
            kind = "menu"
        names = tuple(filter(None, [app_name(self._program(pid.value))]))
        return Surface(handle, box, box, kind, names, title.value, pid.value, self._user.GetWindow(window, _GW_OWNER))

    def _program(self, pid: int) -> str:
        if not (process := self._kernel.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, False, pid)):
            return ""
        path = ctypes.create_unicode_buffer(1024)
        self._kernel.QueryFullProcessImageNameW(wintypes.HANDLE(process), 0, path, pointer(wintypes.DWORD(len(path))))
        self._kernel.CloseHandle(wintypes.HANDLE(process))
        return path.value

    def _on_secure_desktop(self) -> bool:
        """The sign-in screen and elevation prompts are on a desktop that a user's program can't open."""
        if desktop := self._user.OpenInputDesktop(0, False, _DESKTOP_SWITCHDESKTOP):
            self._user.CloseDesktop(wintypes.HANDLE(desktop))
        return not desktop

    def _read_file_version(self, path: str) -> str | None:
        if not (size := self._version.GetFileVersionInfoSizeW(path, None)):
            return None
        data, info, length = ctypes.create_string_buffer(size), ctypes.c_void_p(), wintypes.UINT()
        self._version.GetFileVersionInfoW(path, 0, size, data)
        if not self._version.VerQueryValueW(data, "\\", pointer(info), pointer(length)) or not info.value:
            return None
        # VS_FIXEDFILEINFO has the product's version in its fifth and sixth words.
        minor, major, _, build = struct.unpack_from("<4H", ctypes.string_at(info.value, length.value), 16)
        return f"{major}.{minor}.{build}"
