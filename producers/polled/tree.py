"""A `Tree` over a system's accessibility interface, which is asked each time."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, Protocol

from deskwise.privacy.captions import is_sensitive_caption
from deskwise.producers.capture.desktop import Field, Page, Surface, Tree
from deskwise.producers.capture.elements import accessible
from deskwise.schemas.activity import Accessible, Box
from deskwise.screen import boxes

_MOST_SECRETS = 256


class NativeControl(NamedTuple):
    """In the system's coordinates."""

    key: Hashable
    handle: Any
    pid: int
    role: str
    """In AT-SPI's words."""
    name: str
    description: str
    box: Box | None
    editable: bool
    enabled: bool
    checked: bool


class NativeControls(Protocol):
    """Each answers None when the element has gone or its application is busy."""

    def at(self, x: int, y: int) -> NativeControl | None: ...

    def focused(self) -> NativeControl | None: ...

    def describe(self, handle: Any) -> NativeControl | None: ...

    def value(self, handle: Any) -> str | None: ...

    def fields(self, window: Surface) -> list[NativeControl] | None: ...

    def page(self, window: Surface) -> tuple[NativeControl, str] | None:
        """A browser's document, and its address."""

    def title(self, window: Surface) -> str | None: ...


class PolledTree(Tree):
    def __init__(self, controls: NativeControls, origin: Callable[[], tuple[int, int]]) -> None:
        self._controls, self._origin = controls, origin
        self._secrets: dict[Hashable, tuple[int, Any]] = {}
        """Fields that have been secret, which they stay when revealed: their window, and their handle."""
        self._last: tuple[Hashable, Any, str] = (None, None, "")

    def element_at(self, window: Surface, x: int, y: int, *, clicked: bool = False) -> Accessible | None:
        left, top = self._origin()
        control = None if clicked else self._controls.at(x + left, y + top)
        if not control or control.pid != window.pid:
            return None
        element = self._field(window, control).element
        return element if element.box and element.box.contains(x, y) else None

    def menu_item(self, window: Surface, x: int, y: int, since: float) -> Accessible | None:
        element = self.element_at(window, x, y)
        return element if element and element.role in ("menu item", "list item") else None

    def focus(self, window: Surface) -> Field | None:
        control = self._controls.focused()
        if not control or control.pid != window.pid:
            return None
        field = self._field(window, control)
        if field.plain:
            # Enter may close the field before the text is confirmed, so its last value is kept in memory.
            self._last = control.key, control.handle, self._controls.value(control.handle) or ""
        return field

    def content(self, field: Field) -> str:
        key, handle, value = self._last
        return f"{value}\n{self._controls.value(handle) or ''}" if key == field.key else ""

    def secret_boxes(self, window: Surface, *, search: bool) -> list[Box] | None:
        if search:
            if (found := self._controls.fields(window)) is None:
                return None
            for control in found:
                self._field(window, control)
        known = [self._controls.describe(handle) for owner, handle in self._secrets.values() if owner == window.id]
        return [box for control in known if control and (box := self._place(control))]

    def page(self, window: Surface) -> Page | None:
        if not (found := self._controls.page(window)):
            return None
        document, address = found
        # The tree lags behind the window. It speaks of the page that shows only once their titles agree.
        box = self._place(document)
        return Page(address, box) if box and document.name and window.title.startswith(document.name) else None

    def title(self, window: Surface) -> str | None:
        return self._controls.title(window)

    def _place(self, control: NativeControl) -> Box | None:
        left, top = self._origin()
        return control.box and boxes.moved(control.box, -left, -top)

    def _field(self, window: Surface, control: NativeControl) -> Field:
        personal = control.editable and any(map(is_sensitive_caption, (control.name, control.description)))
        secret = control.role == "password text" or personal or control.key in self._secrets
        if secret:
            self._secrets.pop(control.key, None)
            self._secrets = dict([*self._secrets.items(), (control.key, (window.id, control.handle))][-_MOST_SECRETS:])
        flags = {"editable": control.editable, "checked": control.checked, "disabled": not control.enabled}
        states = [state for state, holds in flags.items() if holds]
        element = accessible(control.role, control.name, control.description, self._place(control), states)
        return Field(control.key, element, secret, control.editable and not secret)
