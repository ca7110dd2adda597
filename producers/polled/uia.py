"""Windows' controls, through UI Automation."""

from ctypes import wintypes
from typing import Any

from deskwise.producers.capture.desktop import Surface
from deskwise.producers.polled.tree import NativeControl
from deskwise.schemas.activity import Box

_ROLES = {
    50000: "push button", 50002: "check box", 50003: "combo box", 50004: "text", 50005: "link", 50006: "image",
    50007: "list item", 50008: "list", 50009: "menu", 50011: "menu item", 50013: "radio button", 50014: "scroll bar",
    50015: "slider", 50016: "spin button", 50019: "page tab", 50020: "label", 50024: "tree item", 50029: "table cell",
    50030: "document text", 50031: "push button", 50035: "table column header",
}  # fmt: skip
_EDIT, _DOCUMENT = 50004, 50030
_CONTROL_TYPE, _OFFSCREEN, _HAS_VALUE, _VALUE, _READ_ONLY, _TOGGLE_STATE = 30003, 30022, 30043, 30045, 30046, 30086
_DESCENDANTS = 4
_TIMEOUT_MS = 400
_MOST_FIELDS = 100


class UiaControls:
    """`automation` is an IUIAutomation2, and `failure` the exception that its calls raise."""

    def __init__(self, automation: Any, failure: type[Exception]) -> None:
        self._automation = automation
        # comtypes raises ValueError for a call on a null element.
        self._failures = (failure, ValueError)
        automation.ConnectionTimeout = automation.TransactionTimeout = _TIMEOUT_MS

    def at(self, x: int, y: int) -> NativeControl | None:
        try:
            return self.describe(self._automation.ElementFromPoint(wintypes.POINT(x, y)))
        except self._failures:
            return None

    def focused(self) -> NativeControl | None:
        try:
            return self.describe(self._automation.GetFocusedElement())
        except self._failures:
            return None

    def describe(self, handle: Any) -> NativeControl | None:
        try:
            kind, edges, read = (
                handle.CurrentControlType,
                handle.CurrentBoundingRectangle,
                handle.GetCurrentPropertyValue,
            )
            box = Box(edges.left, edges.top, edges.right - edges.left, edges.bottom - edges.top)
            return NativeControl(
                key=tuple(handle.GetRuntimeId()),
                handle=handle,
                pid=handle.CurrentProcessId,
                role="password text" if handle.CurrentIsPassword else _ROLES.get(kind, "panel"),
                name=handle.CurrentName or "",
                description=handle.CurrentHelpText or "",
                box=box if box.width > 0 and not handle.CurrentIsOffscreen else None,
                editable=kind in (_EDIT, _DOCUMENT) and bool(read(_HAS_VALUE)) and not read(_READ_ONLY),
                enabled=bool(handle.CurrentIsEnabled),
                checked=read(_TOGGLE_STATE) == 1,
            )
        except self._failures:
            return None

    def value(self, handle: Any) -> str | None:
        try:
            return str(handle.GetCurrentPropertyValue(_VALUE))
        except self._failures:
            return None

    def fields(self, window: Surface) -> list[NativeControl] | None:
        try:
            found = self._automation.ElementFromHandle(window.id).FindAll(_DESCENDANTS, self._showing(_EDIT))
            handles = [found.GetElement(at) for at in range(min(found.Length, _MOST_FIELDS))] if found else []
        except self._failures:
            return None
        return [control for control in map(self.describe, handles) if control]

    def page(self, window: Surface) -> tuple[NativeControl, str] | None:
        try:
            handle = self._automation.ElementFromHandle(window.id).FindFirst(_DESCENDANTS, self._showing(_DOCUMENT))
        except self._failures:
            return None
        # Browsers give a document's address as its value.
        document, address = (self.describe(handle), self.value(handle)) if handle else (None, None)
        return (document, address) if document and address else None

    def title(self, window: Surface) -> str | None:
        try:
            return str(self._automation.ElementFromHandle(window.id).CurrentName or "")
        except self._failures:
            return None

    def _showing(self, kind: int) -> Any:
        having = self._automation.CreatePropertyCondition
        return self._automation.CreateAndCondition(having(_CONTROL_TYPE, kind), having(_OFFSCREEN, False))
