"""AT-SPI as a `Tree`."""

import functools
from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, TypeVar, cast

from deskwise.privacy.text import is_sensitive_caption
from deskwise.producers.atspi import nodes
from deskwise.producers.atspi.bus import BusyError
from deskwise.producers.atspi.events import AtspiEvents
from deskwise.producers.atspi.frames import AtspiWindow, AtspiWindows
from deskwise.producers.atspi.messages import Ref
from deskwise.producers.atspi.nodes import AtspiNode
from deskwise.producers.atspi.queries import Query, answer, together
from deskwise.producers.atspi.reader import SnapshotReader
from deskwise.producers.atspi.roles import (
    CHECKED,
    EDITABLE,
    ENTRY,
    FOCUSED,
    MULTI_LINE,
    PARAGRAPH,
    PASSWORD,
    ROLES,
    ROOT_PANE,
    SELECTED,
    SHOWING,
    SPIN_BUTTON,
    TERMINAL,
    TEXT,
    USABLE,
)
from deskwise.producers.atspi.secret_text import secret_places
from deskwise.producers.capture.desktop import Echo, Field, Page, Surface, Tree, TreeReading, WindowView
from deskwise.producers.capture.elements import accessible
from deskwise.producers.capture.regions import intersect, overlap
from deskwise.schemas.activity import Accessible, Box
from deskwise.schemas.errors import UnavailableError

_MENU_ITEMS = {"menu", "menu item", "check menu item", "radio menu item", "list item", "table cell"}
_CONTAINERS = {"frame", "dialog", "filler", "panel", "section", "scroll pane", "menu bar", "tool bar", "page tab list"}
_CONTAINERS |= {"document web", "form", "landmark", "root pane", "viewport", "unknown"}
_CONTROLS = {"push button", "toggle button", "link", "check box", "radio button", "combo box", "menu item", "page tab"}
_PARTS = {"label", "static", "image", "icon", "section", "panel", "filler"}
_FIELDS = (PASSWORD, TEXT, ENTRY, SPIN_BUTTON)
_REPLACEABLE = {"push button", "link"}
"""A click on one of these may put another in its place, and give that the focus."""
_MOST_FIELDS = 512
_AROUND_CARET = 2000

P = ParamSpec("P")
T = TypeVar("T")


def _unless_busy(method: Callable[Concatenate["AtspiTree", P], T]) -> Callable[Concatenate["AtspiTree", P], T | None]:
    @functools.wraps(method)
    def guarded(self: "AtspiTree", /, *arguments: P.args, **options: P.kwargs) -> T | None:
        try:
            return method(self, *arguments, **options)
        except BusyError:
            return None

    return guarded


class AtspiTree(Tree):
    """Raises `UnavailableError` if the desktop has no accessibility bus."""

    def __init__(self) -> None:
        try:
            self._events = AtspiEvents()
        except BusyError:
            raise UnavailableError("the accessibility registry doesn't answer; log out and in again") from None
        self._bus = self._events.bus
        self._frames = AtspiWindows(self._events)
        self._fields: dict[Ref, Field] = {}
        self._reader = SnapshotReader(self._events, self._frames, self._is_masked)
        self._focus: tuple[int, Field] | None = None

    def listen(self, seconds: float = 0) -> None:
        self._bus.listen(seconds)

    def busy(self) -> bool:
        return self._bus.waiting

    @_unless_busy
    def element_at(self, window: Surface, x: int, y: int, *, clicked: bool = False) -> Accessible | None:
        if not (frame := self._frames.find(window)):
            return None
        across, down = frame.from_screen(x, y)
        path, lift = nodes.path_to(self._bus, frame.ref, across, down), 0
        if nodes.may_hold_sheet(window) and (pane := self._root_pane(path)) and pane.box:
            # Until the first click in its document, LibreOffice forgets its menu bar and reports all too high.
            lift = frame.from_screen(0, window.inner.top + window.inner.height)[1] - pane.box.top - pane.box.height
            path = nodes.path_to(self._bus, pane.ref, across, down - lift) if lift else path
        if not (node := nodes.describe(self._bus, path[-1])):
            self._frames.drop(window)
            return None
        while ROLES.get(node.role) == "page tab list" and (content := nodes.open_tab(self._bus, node.ref)):
            if content in path:
                break
            path += nodes.path_to(self._bus, content, across, down - lift)
            node = nodes.describe(self._bus, path[-1]) or node
        if ROLES.get(node.role) in _PARTS:
            node = self._control_around(node) or node
        node = node._replace(box=node.box and node.box._replace(top=node.box.top + lift))
        role, box = nodes.role_name(self._bus, node), self._frames.to_screen(frame, node.ref, node.box)
        if not box or not box.contains(x, y) or not node.states & SHOWING or role in _CONTAINERS:
            return None
        if clicked and (role in _REPLACEABLE or not node.states & (FOCUSED | SELECTED)):
            roles = self._bus.ask([nodes.call(ref, "Accessible.GetRole") for ref in path])
            if not {"tool bar", "menu bar"} & set(map(ROLES.get, roles)):
                return None
        return self._field(frame, node).element

    @_unless_busy
    def menu_item(self, window: Surface, x: int, y: int, since: float) -> Accessible | None:
        if not (frame := self._frames.find(window)):
            return None
        # By the time of this answer, the application has said which item the pointer is on.
        self._bus.ask([nodes.call(frame.ref, "Accessible.GetRole")])
        for place, (at, ref) in enumerate(list(reversed(self._events.highlights))):
            node = nodes.describe(self._bus, ref) if ref[0] == frame.ref[0] else None
            if node and ROLES.get(node.role) in _MENU_ITEMS:
                box = self._frames.to_screen(frame, node.ref, node.box) if node.states & SHOWING else None
                # An item that a click has closed has no place any more.
                if box.contains(x, y) if box else place == 0 and at >= since:
                    return self._field(frame, node._replace(box=box and node.box)).element
        # Chromium announces no option while the pointer passes over it.
        for _, ref in list(self._events.highlights)[-1:]:
            option = nodes.sibling_at(self._bus, ref, *frame.from_screen(x, y)) if ref[0] == frame.ref[0] else None
            node = nodes.describe(self._bus, option) if option else None
            if node and node.states & SHOWING and ROLES.get(node.role) in _MENU_ITEMS:
                return self._field(frame, node).element
        return None

    @_unless_busy
    def focus(self, window: Surface) -> Field | None:
        self._bus.listen()
        if not (frame := self._frames.find(window)):
            return None
        changes = self._events.focus_changes
        if frame.ref[0] not in self._events.focus and not frame.focus_sought:
            # The focus came here before anyone listened.
            for found in self._search(window, frame, FOCUSED)[-1:]:
                self._events.had_focus(found)
            frame.focus_sought = True
        if not (ref := self._events.focus.get(frame.ref[0])):
            return None
        if not self._focus or self._focus[0] != changes or self._focus[1].key != ref:
            if not (node := nodes.describe(self._bus, ref)):
                return None
            self._focus = changes, self._field(frame, node)
            if self._focus[1].secret and ref not in frame.fields:
                frame.fields.append(ref)
        return self._focus[1]

    def echoes(self, window: Surface, since: float) -> list[Echo]:
        self.focus(window)
        texts: dict[Ref, tuple[str, str]] = {}
        while self._events.edits and self._events.edits[0].at < since:
            self._events.edits.popleft()
        for edit in [edit for edit in self._events.edits if edit.ref in self._events.lately_focused]:
            inserted, kept = texts.get(edit.ref, ("", ""))
            if edit.inserted:
                texts[edit.ref] = inserted + edit.text, kept + edit.text
            else:
                texts[edit.ref] = inserted, kept.removesuffix(edit.text)
        known = {ref: self._fields.get(ref) or self._late_field(window, ref) for ref in texts}
        return [Echo(field, *texts[ref]) for ref, field in known.items() if field and texts[ref][0]]

    def content(self, field: Field) -> str:
        ref = cast(Ref, field.key)
        try:
            caret, count = self._bus.ask([nodes.get(ref, "Text.CaretOffset"), nodes.get(ref, "Text.CharacterCount")])
            if not caret or not count:
                return ""
            span = max(0, caret[1] - _AROUND_CARET), min(count[1], max(0, caret[1]) + _AROUND_CARET)
            return str(self._bus.ask([nodes.call(ref, "Text.GetText", "ii", *span)])[0] or "")
        except BusyError:
            return ""

    @_unless_busy
    def secret_boxes(self, window: Surface, *, search: bool) -> list[Box]:
        if not (frame := self._frames.find(window)):
            return []
        if search:
            found = self._search(window, frame, EDITABLE, _FIELDS)
            for ref in found:
                if ref not in self._fields and (node := nodes.describe(self._bus, ref)):
                    self._field(frame, node)
            known = dict.fromkeys([*frame.fields, *found])
            frame.plain_fields = [ref for ref in found if ref in self._fields and not self._fields[ref].secret]
            frame.fields = [ref for ref in known if ref in self._fields and self._fields[ref].secret]
        questions = [q for ref in frame.fields for q in (nodes.extents(ref), nodes.call(ref, "Accessible.GetState"))]
        answers = self._bus.ask(questions)
        fields = list(zip(frame.fields, answers[::2], answers[1::2], strict=True))
        frame.fields = [ref for ref, _, states in fields if states]
        shown = [(ref, nodes.to_box(box)) for ref, box, states in fields if nodes.to_states(states) & frame.shown]
        return [place for ref, box in shown if (place := self._frames.to_screen(frame, ref, box))]

    @_unless_busy
    def secret_texts(self, window: Surface, drawn: Sequence[Box] | None) -> list[Box]:
        if not (frame := self._frames.find(window)):
            return []
        focus = self.focus(window)
        edited = [cast(Ref, focus.key)] if focus and "editable" in focus.element.states and not focus.secret else []
        edited += [edit.ref for edit in list(self._events.edits)[-1:] if edit.ref in frame.plain_fields]
        found: dict[Ref, list[Box]] = {}

        def check(ref: Ref, caption: str) -> Query[None]:
            unfinished = ref in edited or ref in frame.secret_texts
            found[ref] = yield from secret_places(ref, caption, frame.shown, edited=unfinished)

        checks = []
        for ref in dict.fromkeys([*edited, *frame.secret_texts, *frame.plain_fields]):
            element = self._fields[ref].element if ref in self._fields else None
            touched = drawn is None or not element or not element.box or intersect([element.box], drawn)
            if touched or ref in edited or ref in frame.secret_texts:
                checks.append(check(ref, element.name if element else ""))
        answer(self._bus, together(checks))
        frame.secret_texts = {ref: boxes for ref, boxes in found.items() if boxes}
        places = (self._frames.to_screen(frame, ref, box) for ref, boxes in frame.secret_texts.items() for box in boxes)
        return list(filter(None, places))

    @_unless_busy
    def page(self, window: Surface) -> Page | None:
        if not (frame := self._frames.find(window)):
            return None
        (found,) = self._bus.ask([nodes.search_page(frame.ref)])
        return self._read_page(window, frame, found[0]) if found else None

    @_unless_busy
    def address(self, window: Surface, field: Field) -> str | None:
        document = nodes.page_of(self._bus, cast(Ref, field.key))
        return next(filter(None, self._bus.ask(nodes.addresses(document))), None) if document else None

    def title(self, window: Surface) -> str | None:
        try:
            frame = self._frames.find(window)
            return nodes.to_text(self._bus.ask([nodes.get(frame.ref, "Accessible.Name")])[0]) if frame else ""
        except BusyError:
            return None

    def read(self, view: WindowView, drawn: Sequence[Box], *, private: bool = True) -> TreeReading:
        return self._reader.read(view, drawn, private=private)

    def stale_at(self, window: Surface) -> float:
        return self._reader.stale_at(window)

    def keep_snapshots(self, windows: set[int]) -> None:
        self._reader.keep(windows)

    def close(self) -> None:
        self._bus.close()

    def _is_masked(self, ref: Ref) -> bool:
        return ref in self._fields and self._fields[ref].secret

    def _read_page(self, window: Surface, frame: AtspiWindow, ref: Ref) -> Page | None:
        questions = nodes.addresses(ref)
        questions += [nodes.call(ref, "Accessible.GetState"), nodes.extents(ref), nodes.get(ref, "Accessible.Name")]
        chromium, firefox, states, place, name = self._bus.ask(questions)
        address, box = chromium or firefox, frame.to_screen(nodes.to_box(place), web=True)
        if not address or not box or not nodes.to_states(states) & SHOWING:
            return None
        # The tree lags behind the window. It speaks of the page that shows only once their titles agree.
        title = " ".join(nodes.to_text(name).split()) or address.partition("://")[2].rstrip("/")
        return Page(address, box) if " ".join(window.title.split()).startswith(title[:200]) else None

    def _search(self, window: Surface, frame: AtspiWindow, states: int, roles: tuple[int, ...] = ()) -> list[Ref]:
        if nodes.may_hold_sheet(window):
            return nodes.walk(self._bus, frame.ref, states) if states == FOCUSED else []
        # GTK would search every cell of every table, shown or not, and freeze for a minute over 20,000 rows.
        question = nodes.search(frame.ref, frame.shown | (0 if roles else states), roles)
        found = self._bus.ask([question])[0] if frame.toolkit in ("chromium", "gecko") else None
        return nodes.walk(self._bus, frame.ref, states, frame.shown) if found is None else list(found)

    def _root_pane(self, path: list[Ref]) -> AtspiNode | None:
        roles = self._bus.ask([nodes.call(ref, "Accessible.GetRole") for ref in path[:5]])
        return nodes.describe(self._bus, path[roles.index(ROOT_PANE)]) if ROOT_PANE in roles else None

    def _control_around(self, part: AtspiNode) -> AtspiNode | None:
        """A button's text or icon may be an object of its own."""
        inner = part.ref
        for _ in range(2):
            if not (ref := nodes.parent(self._bus, inner)):
                return None
            inner = ref
            if ROLES.get(self._bus.ask([nodes.call(ref, "Accessible.GetRole")])[0]) in _CONTROLS:
                control = nodes.describe(self._bus, ref)
                return control if control and control.box and part.box and overlap(control.box, part.box) else None
        return None

    @_unless_busy
    def _late_field(self, window: Surface, ref: Ref) -> Field | None:
        frame = self._frames.find(window)
        node = nodes.describe(self._bus, ref) if frame and frame.ref[0] == ref[0] else None
        return self._field(frame, node) if frame and node else None

    def _field(self, frame: AtspiWindow, node: AtspiNode) -> Field:
        if frame.gtk4 and nodes.CLASS_NAME.fullmatch(node.name):
            node = node._replace(name="")
        role, box = nodes.role_name(self._bus, node), self._frames.to_screen(frame, node.ref, node.box)
        takes_text = node.role in (PASSWORD, ENTRY) or bool(node.states & EDITABLE)
        name, description, secret = node.name, node.description, False
        if takes_text or role in ("combo box", "spin button", "text"):
            name, attributes = nodes.captions(self._bus, node)
            description = description or attributes.get("placeholder-text") or attributes.get("placeholder", "")
            before = self._fields.get(node.ref)
            replaces = not name and box in frame.secret_places
            if not name and node.role == PARAGRAPH:
                name = nodes.parent_name(self._bus, node)
            elif not name and not node.states & MULTI_LINE:
                name = before.element.name if before else nodes.label_beside(self._bus, node)
            # A password stays one when it is revealed, even if a page puts a new field in its place to do so.
            secret = node.role == PASSWORD or bool(before and before.secret) or replaces
            if not secret and role not in ("table cell", "table", "paragraph") and not role.startswith("document"):
                captions = [name, description, *(attributes.get(key, "") for key in nodes.FORM_NAMES)]
                secret = any(map(is_sensitive_caption, captions))
            if node.role == PASSWORD and box and len(frame.secret_places) < _MOST_FIELDS:
                frame.secret_places.add(box)
        flags = {"editable": takes_text, "checked": node.states & CHECKED}
        flags["disabled"] = not node.states & USABLE
        element = accessible(role, name, description, box, [state for state, holds in flags.items() if holds])
        # These take passwords without saying so.
        unsure = node.role == TERMINAL or (frame.gtk4 and not node.states & MULTI_LINE)
        field = Field(node.ref, element, secret, takes_text and not secret and not unsure)
        if takes_text or node.role in _FIELDS:
            self._fields.pop(node.ref, None)
            self._fields[node.ref] = field
            if len(self._fields) > _MOST_FIELDS:
                del self._fields[next(iter(self._fields))]
        return field
