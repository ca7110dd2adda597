"""Rows of titles: the window's title bar, its menu bar, and strips of tabs."""

from dataclasses import replace
from itertools import pairwise

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import is_wordy, likeness, word_count
from deskwise.screen.model import Control, Naming
from deskwise.screen.sources.pixels.captions import has_colon
from deskwise.screen.sources.pixels.colours import VIVID, chroma, ground_of
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import Parts, in_rows, written

_TITLE_BAR = 40  # its greatest height
_MENU_BAR = 76  # from the top of the window, with its title bar
_MENU_GAP = 34
_TAB_GAP = 70
_LEAST_MENUS = 3
_LONGEST_TITLE = 3  # words
_UNDERLINE_REACH = 20


def take_title_bar(parts: Parts, title: str) -> list[Control]:
    """A window's box may or may not take in its frame, so the title itself has to show."""
    for row in in_rows(line for line in parts.lines if bottom(line.box) <= parts.px(_TITLE_BAR))[:1]:
        text = " ".join(
            line.text for line in row if is_wordy(line.text) and right(line.box) < parts.box.width - parts.px(8)
        )
        middle = boxes.centre(row[0].box)[1]
        is_tab = any(icon.name == "Add" and bottom(icon.box) <= 2 * middle for icon in parts.icons)
        if title and not is_tab and likeness(text, title[: len(text) + 3]) >= 0.8:
            bar = Box(0, 0, parts.box.width, 2 * middle + 1)
            close = Box(bar.width - bar.height, 0, bar.height, bar.height)
            parts.take([*row, *parts.icons_in(close), *parts.icons_in(close._replace(left=0))])
            if not parts.edges.drawn[2 : bar.height - 2, close.left : bar.width - 2].any():
                return [Control(Role.TITLE_BAR, bar)]
            return [Control(Role.TITLE_BAR, bar), Control(Role.BUTTON, close, "Close", Naming.ICON)]
    return []


def take_menu_bar(parts: Parts) -> list[Control]:
    for row in in_rows(line for line in parts.lines if bottom(line.box) <= parts.px(_MENU_BAR)):
        titles = _neighbours(row, parts.px(_MENU_GAP))[0]
        if (
            len(titles) >= _LEAST_MENUS
            and titles[0].box.left <= parts.px(_MENU_GAP)
            and all(_is_title(one) and not _is_underlined(one.box, parts) for one in titles)
        ):
            parts.take(titles)
            return [written(Role.MENU, title, boxes.grown(title.box, parts.px(5))) for title in titles]
    return []


def take_tabs(parts: Parts) -> list[Control]:
    """Titles in a row, of which exactly one is underlined in colour, or open to the pane below."""
    controls = []
    for row in in_rows(parts.lines):
        for titles in _neighbours(row, parts.px(_TAB_GAP)):
            if len(titles) < 2 or not all(map(_is_title, titles)):
                continue
            chosen = [title for title in titles if _is_underlined(title.box, parts)] or _open_ones(titles, parts)
            if len(chosen) == 1:
                parts.take(titles)
                tabs = (written(Role.TAB, title, boxes.grown(title.box, parts.px(8), parts.px(6))) for title in titles)
                controls += [replace(tab, selected=tab.name_box == chosen[0].box) for tab in tabs]
    return controls


def _neighbours(row: list[Line], gap: int) -> list[list[Line]]:
    groups = [[row[0]]]
    for one, other in pairwise(row):
        if other.box.left - right(one.box) > gap or abs(other.box.top - one.box.top) > one.box.height / 3:
            groups.append([])
        groups[-1].append(other)
    return groups


def _is_title(line: Line) -> bool:
    return (
        word_count(line.text) <= _LONGEST_TITLE
        and line.text[0].isalpha()
        and line.confidence > 0.9
        and not has_colon(line)
    )


def _rules_under(box: Box, parts: Parts) -> list[int]:
    band = parts.edges.steps_down[bottom(box) + 2 : bottom(box) + parts.px(_UNDERLINE_REACH), box.left : right(box)]
    return [bottom(box) + 2 + int(y) for y in (band.mean(axis=1) > 0.9 * 255).nonzero()[0]] if band.size else []


def _is_underlined(box: Box, parts: Parts) -> bool:
    bars = (
        Box(box.left, y, box.width, 2) for y, end in pairwise(_rules_under(box, parts)) if 2 <= end - y <= parts.px(5)
    )
    return any(chroma(ground_of(parts.pixels, bar)) > VIVID for bar in bars)


def _open_ones(titles: list[Line], parts: Parts) -> list[Line]:
    """The strip's base line is missing under them, and they have sides."""
    rules = [set(_rules_under(title.box, parts)) for title in titles]
    reach = parts.px(_TAB_GAP) // 2
    lacking = [title for title, own in zip(titles, rules, strict=True) if not own]
    return [
        title
        for title in lacking
        if len(lacking) < len(titles)
        and boxes.cut(parts.edges.upright, Box(right(title.box), title.box.top, reach, 1)).any()
        and boxes.cut(parts.edges.upright, Box(title.box.left - reach, title.box.top, reach, 1)).any()
    ]
