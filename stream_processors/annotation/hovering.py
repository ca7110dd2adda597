"""Finds the menus that opened because the pointer rested on something, and makes an action of each such rest."""

from dataclasses import replace
from itertools import pairwise

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.model import LayerKind
from deskwise.stream_processors.annotation.actions import InputAction, Rest
from deskwise.stream_processors.annotation.screens import Screens

_OPENERS = (Role.MENU, Role.MENU_ITEM, Role.LINK, Role.BUTTON, Role.TEXT, Role.TAB, Role.ITEM)
_DEEPEST = 3  # levels of menus
_ANSWER_SECONDS = 1.0  # between a rest and the menu that it opens; a rest is told only after it has lasted a moment
_LARGEST_SHARE = 0.4  # of the window; what is larger is a new page
# In pixels at 100%.
_SMALLEST = (48, 20)
_REACH = 24  # between a menu and its title


def with_hovers(actions: list[InputAction], screens: Screens) -> list[InputAction]:
    found: list[InputAction] = []
    for action in actions:
        earlier = found[-1] if found else None
        path = [action]
        if action.kind == "click" and not action.foreground.menus:
            while len(path) <= _DEEPEST and (hover := _hover_before(path[0], earlier, screens)):
                path.insert(0, hover)
        menus: tuple[Box, ...] = ()
        for hover, later in pairwise(path):
            menus += (hover.first_menu,) if hover.first_menu else ()
            hover.outcome = later.foreground = replace(later.foreground, menus=menus)
        if earlier and len(path) > 1:
            earlier.until = max(earlier.done, min(earlier.until, path[0].before))
            earlier.after, earlier.followed_at = min(earlier.after, earlier.until), path[0].began
        found += path
    return found


def _hover_before(click: InputAction, earlier: InputAction | None, screens: Screens) -> InputAction | None:
    """The rest that brought up the panel which holds a click's target."""
    frames, point = screens.frames, click.point or (0, 0)
    for index in range(click.before, earlier.done if earlier else 0, -1):
        delta = frames.deltas[index]
        rests = [rest for rest in click.rests if abs(rest.at - delta.at) <= _ANSWER_SECONDS]
        part = next((part for part in delta.change.parts if part.contains(*point)), None)
        if part is None or not rests or not frames.shows(index - 1) or frames.keeps_its_shapes(part, index - 1, index):
            continue
        for rest in sorted(rests, key=lambda rest: abs(rest.at - delta.at)):
            if menu := _menu_of(rest, part, index, click, earlier, screens):
                began = min(rest.at, delta.at) - 0.01
                hover = InputAction("hover", began, rest.at, click.foreground, click.foreground, index - 1, index - 1)
                hover.after, hover.until, hover.followed_at = index, click.before, click.began
                hover.point, hover.element, hover.first_menu = rest.point, rest.element, menu
                hover.rests = [one for one in click.rests if one.at < rest.at]
                return hover
        return None
    return None if earlier or click.kind != "click" else _hover_unseen(click, screens)


def _hover_unseen(click: InputAction, screens: Screens) -> InputAction | None:
    """No picture is taken before a task's first input, so a menu that is open by then was opened by hovering."""
    screen = screens.read(screens.before(click))
    menu = screen.layer_at(click.point or (0, 0))
    if menu not in screen.popups or menu.kind != LayerKind.MENU:
        return None
    reach = round(_REACH * screen.scale)
    edge = boxes.spanning(menu.box.left, menu.box.top - reach, boxes.right(menu.box), menu.box.top)
    titles = [one for one in screen.layers[0].controls if one.role in _OPENERS and boxes.overlaps(one.box, edge)]
    titles = [one for one in titles if one.expanded] or [one for one in titles if one.box.left >= edge.left - reach]
    if not titles or click.foreground.shows(menu.box):
        return None
    # A menu hangs from its title by its left or its right corner.
    title = min(
        titles, key=lambda one: min(abs(one.box.left - edge.left), 2 * abs(boxes.right(one.box) - boxes.right(edge)))
    )
    hover = InputAction(
        "hover", click.began, click.began, click.foreground, click.foreground, click.before, click.before
    )
    hover.after, hover.until, hover.followed_at = click.before, click.before, click.began
    hover.point, hover.first_menu = boxes.centre(title.box), menu.box
    return hover


def _menu_of(
    rest: Rest, part: Box, index: int, click: InputAction, earlier: InputAction | None, screens: Screens
) -> Box | None:
    """The box of the menu, if the change in a frame is one that the rest opened."""
    screen, point = screens.read(screens.before(click)), click.point or (0, 0)
    title, item = screen.at(rest.point), screen.at(point)
    if title is None or title.role not in _OPENERS or title.box.contains(*point):
        return None
    if (earlier and earlier.point and title.box.contains(*earlier.point)) or (
        item and item.row and item.row == title.row
    ):
        return None  # Its own click opened it, or it is one of the buttons that a row shows under the pointer.
    smallest = [round(side * screen.scale) for side in _SMALLEST]
    if (
        part.width < smallest[0]
        or part.height < smallest[1]
        or boxes.area(part) > _LARGEST_SHARE * boxes.area(screen.box)
    ):
        return None
    if not boxes.overlaps(boxes.grown(title.box, round(_REACH * screen.scale)), part):
        return None
    row = Box(part.left, point[1] - smallest[1] // 2, part.width, smallest[1])
    stayed = [
        screens.frames.keeps_its_shapes(box, index - 1, click.before) for box in (title.name_box or title.box, row)
    ]
    if stayed != [True, False]:
        return None
    if (layer := screen.layer_at(point)) in screen.popups:
        return layer.box
    if point[1] >= boxes.bottom(title.box):
        return boxes.spanning(part.left, max(part.top, boxes.bottom(title.box)), boxes.right(part), boxes.bottom(part))
    return boxes.spanning(max(part.left, boxes.right(title.box)), part.top, boxes.right(part), boxes.bottom(part))
