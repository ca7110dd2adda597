"""Makes the layers of one window from its parts. The order of the rules is the order of their certainty."""

from dataclasses import replace
from functools import partial

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.model import HOLDS_VALUE, Control, Layer, LayerKind, Message
from deskwise.screen.sources.pixels import bars, overlays, popups, words
from deskwise.screen.sources.pixels.buttons import take_buttons, take_icons
from deskwise.screen.sources.pixels.colours import brightness, ground_of
from deskwise.screen.sources.pixels.fields import take_fields
from deskwise.screen.sources.pixels.frames import find_frames
from deskwise.screen.sources.pixels.lists import take_framed_items, take_lists
from deskwise.screen.sources.pixels.marks import take_marks
from deskwise.screen.sources.pixels.outlines import TALLEST_CONTROL
from deskwise.screen.sources.pixels.parts import UNSURE, Parts
from deskwise.screen.sources.pixels.rows import in_their_rows
from deskwise.screen.sources.pixels.sheets import take_sheet
from deskwise.screen.sources.pixels.sliders import take_sliders
from deskwise.screen.sources.pixels.tables import take_tables
from deskwise.screen.sources.pixels.tiles import take_tiles

_SHADE = 25  # levels between a page and a panel on it


def read_page(parts: Parts, title: str) -> tuple[list[Layer], list[Message]]:
    dialog = overlays.find_dialog(parts)
    usual = words.usual_size(parts.lines)
    drawn = {box: popups.take_items(parts, box, Role.MENU_ITEM) for box in overlays.find_popups(parts)}
    controls = [*bars.take_title_bar(parts, title), *bars.take_menu_bar(parts)]
    sheet = take_sheet(parts)
    controls += [*take_tiles(parts), *bars.take_tabs(parts), *take_tables(parts)]
    rows = {one.row.box for one in controls if one.row}
    free = parts.free_standing
    parts.outlines = [box for box in parts.outlines if box in free or not any(boxes.within(box, row) for row in rows)]
    controls += [*take_sliders(parts), *take_marks(parts)]

    taken = [*drawn, *(one.box for one in controls if one.role != Role.TITLE_BAR and not one.row)]
    taken += [one.box for one in sheet if one.role == Role.FIELD]
    frames = [one for one in find_frames(parts, taken) if not any(boxes.within(row, one.box) for row in rows)]
    controls += [*take_fields(frames, taken, parts), *take_buttons(frames, parts)]

    messages = words.find_messages(parts, [one.box for one in controls if one.role in HOLDS_VALUE])
    controls += take_lists(parts, [one.box for one in controls])
    controls += [*take_framed_items(frames, parts), *words.take_words(parts, usual), *take_icons(parts)]
    controls = [*in_their_rows(controls, parts.edges.scale), *sheet]
    controls += [Control(Role.AREA, box) for box in parts.outlines if min(box[2:]) > parts.px(TALLEST_CONTROL)]

    under = [one for one in controls if not (dialog and boxes.within(one.box, dialog))]
    layers = [_layer(LayerKind.PAGE, parts.box, under, parts)]
    if dialog:
        layers.append(
            _layer(LayerKind.DIALOG, dialog, [one for one in controls if boxes.within(one.box, dialog)], parts)
        )
    return [*layers, *(_popup(box, items, controls, parts) for box, items in drawn.items())], messages


def _popup(box: Box, items: list[Control], page: list[Control], parts: Parts) -> Layer:
    """Its items were taken before the page showed what opened it."""
    kind, role = popups.kind_and_role(popups.opener_of(box, page, parts.edges.scale))
    recast = partial(replace, role=role, is_data=role == Role.SUGGESTION, data_confidence=UNSURE)
    return Layer(kind, box, tuple(recast(one) if one.role == Role.MENU_ITEM else one for one in items))


def _layer(kind: LayerKind, box: Box, controls: list[Control], parts: Parts) -> Layer:
    """Its name is its first heading on its own ground: a banner's names the whole application."""
    controls.sort(key=lambda one: (boxes.centre(one.name_box or one.box)[1] // parts.px(12), one.box.left))
    ground = ground_of(parts.pixels, box)
    headings = [one for one in controls if one.role == Role.HEADING]
    titles = [one for one in headings if abs(brightness(parts.paint(one.box).ground) - brightness(ground)) < _SHADE]
    if kind == LayerKind.DIALOG:
        titles = [one for one in controls if one.role in (Role.HEADING, Role.TEXT)]
    name = next((one.name for one in titles if one.box.top < box.top + box.height / 2), None)
    return Layer(kind, box, tuple(_in_section(one, headings, parts) for one in controls), name)


def _in_section(control: Control, headings: list[Control], parts: Parts) -> Control:
    if control.role not in (Role.FIELD, Role.DROP_DOWN, Role.TEXT_AREA, Role.CHECK_BOX, Role.RADIO_BUTTON):
        return control
    over = [one for one in headings if bottom(one.box) <= control.box.top and one.box.left < right(control.box)]
    own = [one for one in over if boxes.within(control.box, parts.pane(one.box))]
    return replace(control, section=own[-1].name) if own else control
