"""Names what a pointer action was aimed at: by its accessible name if the pixels bear it out, else by the pixels."""

from deskwise.privacy.text import is_sensitive_caption
from deskwise.schemas.activity import Accessible, Box
from deskwise.screen import appearance, boxes
from deskwise.screen.boxes import Point
from deskwise.screen.labels import is_wordy, likeness, plain
from deskwise.stream_processors.annotation import ticks
from deskwise.stream_processors.annotation.accessible import CAPTIONED, reconcile, role_of, told_by
from deskwise.stream_processors.annotation.actions import Action
from deskwise.stream_processors.annotation.cells import cell_address, header, in_grid
from deskwise.stream_processors.annotation.moves import TEXT_AREA, Target
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.controls import TALLEST_CONTROL, Control, Screen, is_ticked
from deskwise.vision.ocr import Line

_FOCUS_PIXELS = 15_000
_WIDEST_LIST_BOX = 320
_HEADING = 20  # pixels; a line this high over a button in smaller type is no caption of it
_MENU_BAR = 60  # pixels from the top of the window, with its title bar


def name_click(action: Action, view: Box, sight: Sight, *, typed_into: bool) -> Target:
    """`typed_into` says that typing follows, and shows where the click was."""
    point = action.point or (0, 0)
    element = action.element
    if element and element.box and not boxes.grown(element.box, 4).contains(*point):
        element = None
    if not sight.film.shows(action.before):
        return told_by(element, point) or Target("Unnamed control", "control", view, None, False, False)
    screen = sight.screen(action.before, view)
    seen = _seen(action, point, screen, sight, role_of(element), typed_into)
    target = reconcile(seen, element, point, screen)
    if target.role in ("check box", "radio button"):
        target.ticked = ticks.state(action, target, element, sight)
    elif element and element.role == "check menu item" and target.role == "menu item":
        target.ticked = "checked" not in element.states
    return target


def name_field(field: Box, screen: Screen, element: Accessible | None, role: str = "field") -> Target:
    return reconcile(_field(field, screen, role), element, boxes.centre(field), screen)


def name_point(point: Point, screen: Screen) -> Target:
    """For where a drag ends or the wheel turns, which is often a pane with a heading."""
    control = screen.control_at(point)
    text = screen.name_under(control.box) if control.role == "icon" else control.text
    if text and control.role != "field":
        return _written(text, "list item", control.box)
    return name_pane(control.box, screen)


def name_pane(pane: Box, screen: Screen) -> Target:
    # A form's box for a few lines has its caption beside the first. Beside a larger pane stands another one.
    reach = 16 if pane.height <= 3 * TALLEST_CONTROL else 4
    captions = [line for line in screen.captions(pane) if line.box.top < pane.top + reach]
    if captions and pane.width < 0.8 * screen.parts.region.width:
        return _written(captions[0], "area", pane)
    return Target("Main area", "area", pane, None, False, False)


def _written(text: Line, role: str, box: Box) -> Target:
    return Target(plain(text.text), role, box, text.box)


def _seen(action: Action, point: Point, screen: Screen, sight: Sight, told: str | None, typed_into: bool) -> Target:
    if menu := action.scene.menu_at(point):
        screen = sight.screen(action.before, boxes.grown(menu, -2))  # Text beneath the menu would run into its own.
        item = screen.menu_item(point, menu)
        if item.text:
            target = _written(item.text, "menu item", item.box)
            # A filled mark may be an icon, so only an empty one tells what the click does.
            target.ticked = True if item.mark and not is_ticked(screen.pixels, item.mark) else None
            return target
        rows = sorted({line.top // 12 for line in screen.parts.lines_in(menu) if line.top < item.box.top})
        return Target(f"{appearance.ordinal(len(rows) + 1)} item", "menu item", item.box, None, False, False)
    window = sight.window(action.before, action.scene)
    if told is None and _on_title_bar(action, point, window, screen):
        closes = action.changes_window and point[0] > boxes.right(window) - 50
        label, role = ("Close", "button") if closes else ("Title bar", "title bar")
        return Target(label, role, boxes.around(point, 20, 20), None, False, closes)
    if told in (None, "column header") and not action.changes_window and (name := header(action, sight)):
        return Target(name, "header", boxes.around(point, 24, 14), None, False)
    if told in ("cell", "text area"):
        return Target(TEXT_AREA, told, window, None, False, False)
    if told in CAPTIONED and action.element and action.element.box:
        return _field(action.element.box, screen, told)
    if told is None and (cell := in_grid(point, screen)) and (corners := cell_address(action.after, action, sight)):
        forwards = sum(action.end or point) >= sum(point)  # A hand that drags down also drifts a little sideways.
        return Target(corners[0 if forwards else -1], "cell", cell, None, False)
    if action.opens_menu and action.kind == "click" and not typed_into:
        title = screen.title_at(point) if told in ("menu", "menu item") or _is_menu_button(action.element) else None
        return _written(title, "menu", title.box) if title else _opener(action, screen, sight)
    control = screen.control_at(point)
    if not (typed_into or control.mark) and (other := _unlike_its_look(action, control, screen, sight)):
        return other
    # Taking the focus changes little. A box with text that sets off more is a row, whatever stands over it.
    change = sight.film.change(action.before, action.after)
    lit = any(_is_row(part, point, control) and part.width > control.box.width + 40 for part in change.parts)
    acts = change.amount > _FOCUS_PIXELS or action.changes_window or lit
    if control.role == "field" and control.text and acts and not typed_into:
        return _written(control.text, "list item", control.box)
    if typed_into or control.role == "field":
        field = screen.small_outline(point) or (screen.underlined(point) if typed_into else None)
        named = _field(field, screen, "field") if field else None
        if named and (typed_into or named.named or not control.text):
            if not (typed_into or named.named) and named.box.width > 0.6 * window.width:
                return Target("Empty area", "area", named.box, None, False, False)
            return named
        if typed_into:
            pane = screen.layout.outline(point) or window
            named = name_pane(pane, screen)
            return Target(
                named.label if named.named else TEXT_AREA, "text area", pane, named.label_box, named.named, named.named
            )
    return _plain_control(action, control, screen, sight)


def _unlike_its_look(action: Action, control: Control, screen: Screen, sight: Sight) -> Target | None:
    """A control that its label, standing apart, or its answer shows to be other than it looks."""
    if control.text:
        # A highlight under the pointer frames a check box like a field.
        return ticks.beside_label(control.text, control.box, action, sight) if control.role == "field" else None
    if control.role == "icon" and (name := screen.name_under(control.box)):
        return _written(name, "list item", boxes.joined((control.box, name.box)))
    return ticks.without_label(action, screen, sight) if action.kind == "click" else None


def _on_title_bar(action: Action, point: Point, window: Box, screen: Screen) -> bool:
    """A window's box may or may not take in its frame, so the title itself has to show in the row."""
    title = action.scene.window.title
    if not title or action.scene.window.box is None or not -40 < point[1] - window.top < 30 or action.opens_menu:
        return False
    row = [line for line in screen.parts.lines if abs(boxes.centre(line)[1] - point[1]) <= 11]
    text = screen.read(max(row, key=lambda line: line.width)) if row else None
    return point[1] < window.top or bool(text and likeness(text.text, title[: len(text.text) + 3]) >= 0.8)


def _is_menu_button(element: Accessible | None) -> bool:
    return element is not None and element.role == "push button" and is_wordy(element.name)


def _opener(action: Action, screen: Screen, sight: Sight) -> Target:
    """A menu is named by its title, and a drop-down list by its caption."""
    x, y = point = action.point or (0, 0)
    opened = action.outcome.menus[-1]
    # The arrow of a list may have an outline of its own, so look at the row where the list begins too.
    for outline in (screen.layout.outline(point), screen.layout.outline((opened.left + 24, y))):
        if outline is None or outline.height > TALLEST_CONTROL or boxes.distance(outline, (x, y)) > 40:
            continue
        # A list is about as wide as its box, unless it is only as wide as its choices.
        as_wide = 0.5 * opened.width <= outline.width <= max(1.3 * opened.width + 20, _WIDEST_LIST_BOX)
        if as_wide and outline.width >= 50 and abs(outline.left - opened.left) <= 40:
            boxed = screen.layout.divided(Box(outline.left - 3, y, 0, 1), Box(outline.left + 6, y, 1, 1))
            captions = screen.captions(outline) if boxed else []
            # A menu's title gains an outline under the pointer, and the title before it is no caption.
            in_bar = y < sight.window(action.before, action.scene).top + _MENU_BAR
            own = max((line.height for line in screen.parts.lines_in(outline)), default=TALLEST_CONTROL)
            heading = captions and captions[0].box.height >= max(_HEADING, 1.6 * own)
            if captions and (not (in_bar or heading) or captions[0].text[-1] in ":："):
                return _field(outline, screen, "drop-down list")
    title = screen.title_at(point)
    if title and (is_wordy(title.text) or not _tooltip(action, sight)):
        return _written(title, "menu", title.box)
    return _plain_control(action, screen.control_at(point), screen, sight)


def _field(field: Box, screen: Screen, role: str) -> Target:
    captions = screen.captions(field)
    if captions:
        target = _written(captions[0], role, field)
        target.sensitive = any(is_sensitive_caption(caption.text) for caption in captions)
        return target
    return Target("Text field" if role == "field" else role.capitalize(), role, field, None, False, False)


def _plain_control(action: Action, control: Control, screen: Screen, sight: Sight) -> Target:
    point = action.point or (0, 0)
    text = control.text
    if text and control.mark:
        target = _written(text, control.role, control.box)
        target.mark = control.mark
        return target
    pictorial = text is None or (text.text.isalpha() and not is_wordy(text.text))  # like the B of Bold
    if control.role != "area" and pictorial and (tip := _tooltip(action, sight)):
        return Target(plain(tip), "button", control.box, None, False)
    change = sight.film.change(action.before, action.after)
    row = next((part for part in change.parts if _is_row(part, point, control)), None)
    if row and control.role != "button" and not (text and any(map(str.isalpha, text.text))):
        cells = (screen.read(line) for line in sorted(screen.parts.lines_in(row))[:3])
        text = next((cell for cell in cells if cell and is_wordy(cell.text)), text)
    if text:
        ends_dialog = action.kind == "click" and action.scene.window.dialog and action.changes_window
        target = _written(text, "button" if control.role == "button" or ends_dialog else "text", control.box)
        if row and control.role != "button":
            target.role, target.box = "list item", text.box
            return target
        return ticks.beside_label(text, control.box, action, sight) or target
    if control.role == "icon":
        return Target(_describe_icon(action, control.box, sight), "button", control.box, None, False, False)
    large = control.box.height > 3 * TALLEST_CONTROL and control.box != screen.parts.region
    label, role = (TEXT_AREA, "text area") if large and action.kind == "right_click" else ("Empty area", "area")
    return Target(label, role, control.box, None, False, False)


def _is_row(part: Box, point: Point, control: Control) -> bool:
    """Whether a change is the highlight of a list's row."""
    wide = part.width > (control.text.box.width + 40 if control.text else 100)
    return wide and 12 <= part.height <= TALLEST_CONTROL and boxes.grown(part, 2).contains(*point)


def _tooltip(action: Action, sight: Sight) -> str | None:
    """From the record of one, or else from what came up beside the resting pointer."""
    film, point = sight.film, action.point or (0, 0)
    found = [action.tooltip] if action.tooltip else []
    for index in range(action.before, max(0, action.before - 3), -1):
        if action.began - film.cels[index].at < 5:
            parts = film.cels[index].change.parts
            found += [(action.before, part) for part in parts if 14 <= part.height <= 70 and not part.contains(*point)]
    for index, box in found:
        if boxes.distance(box, point) <= 60 and box.width >= 24:
            screen = sight.screen(index, boxes.grown(box, -1))
            lines = (screen.read(line) for line in screen.parts.lines[:1])
            if text := next((line.text for line in lines if line and is_wordy(line.text)), None):
                return text
    return None


def _describe_icon(action: Action, icon: Box, sight: Sight) -> str:
    """Its place in the row tells it from icons of the same colour, so that tasks which use them don't merge."""
    window = sight.window(action.before, action.scene)
    band = boxes.spanning(window.left, icon.top - 4, icon.left, boxes.bottom(icon) + 4)
    parts = sight.parts(action.before, band)
    earlier = [part for part in (*parts.icons, *parts.marks, *parts.lines) if min(part.width, part.height) >= 9]
    colour = appearance.icon_colour(sight.film.picture(action.before), icon)
    return f"{colour.capitalize()} icon, {appearance.ordinal(len(earlier) + 1)} in its row"
