"""Finds where typing shows on the screen, and reads it there when the recorder could not keep it."""

from itertools import pairwise

import cv2
import numpy as np

from deskwise.privacy.text import is_sensitive_caption
from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.appearance import colours
from deskwise.screen.boxes import Point, bottom, right
from deskwise.screen.changes import blobs, changed_pixels
from deskwise.screen.labels import is_wordy, likeness, plain
from deskwise.stream_processors.annotation import accessible, cells, targets
from deskwise.stream_processors.annotation.actions import Action
from deskwise.stream_processors.annotation.moves import TEXT_AREA, Move, Target
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.controls import TALLEST_CONTROL, Screen

_SURE = 0.75
_MOST_LINES = 6
_SHORTEST_CARET = 13  # pixels; the stem of a 4 or a d is shorter
_LETTER = 9  # pixels across
_HIGHLIGHTED_LINE = 20  # pixels high
_TITLE_BAR = 20  # pixels; a title gains an asterisk with the first key


def locate(action: Action, clicked: Point | None, sight: Sight) -> Box | None:
    """The new text's line. Counters, previews and search results change too, but less, and not inside a field."""
    film = sight.film
    window = sight.window(action.after, action.scene)
    bounds = boxes.joined((window._replace(top=window.top + _TITLE_BAR), *action.scene.menus))
    if action.element and action.element.box and boxes.overlaps(action.element.box, bounds):
        bounds = boxes.grown(action.element.box, 2)
    suggestions = [menu for menu in action.outcome.menus if menu not in action.scene.menus]
    suggestions += [*action.scene.tooltips, *action.outcome.tooltips]
    changed = film.change(action.before, action.after).inside(bounds)
    changed = [part for part in changed if not any(boxes.within(part, menu) for menu in suggestions)]
    before = film.picture(action.before)
    if not changed or before.shape != film.picture(action.after).shape:
        return None
    screen = sight.screen(
        action.after, boxes.common(boxes.grown(boxes.joined(changed), 300, 32), boxes.grown(bounds, 4))
    )
    strokes = [cel.change for cel in film.cels[action.before + 1 : action.after + 1]]
    scored = []
    for line in _rows(screen, changed):
        columns = np.flatnonzero(changed_pixels(before, screen.pixels, line).any(axis=0))
        if len(columns) >= 3 and not any(boxes.within(line, menu) for menu in suggestions):
            new = boxes.spanning(line.left + columns[0], line.top, line.left + columns[-1] + 1, bottom(line))
            score = min(new.width, 150) * (1 + sum(bool(stroke.inside(line)) for stroke in strokes)) ** 2
            signs = (
                _was_blank(before, new),
                _in_a_field(line, screen),
                _without_caret(screen.pixels, boxes.grown(line, 1, 0)).width < line.width,
                clicked is not None and abs(boxes.centre(line)[1] - clicked[1]) <= 14,
                line not in (*screen.parts.icons, *screen.parts.marks),  # such as a button that clears the field
            )
            scored.append((score * 4 ** sum(signs), new))
    if not scored:
        return None
    best = max(scored)[1]
    # A search field counts its matches at its other end.
    field = screen.layout.outline(boxes.centre(best)) if _in_a_field(best, screen) else None
    return min([best, *(new for _, new in scored if field and boxes.within(new, field) and new.width >= _LETTER)])


def _rows(screen: Screen, changed: list[Box]) -> list[Box]:
    """The changed lines, with what was taken for an icon or a mark in them, and rows of dots too low to be lines."""
    parts = screen.parts
    dots = [piece for piece in parts.pieces if piece.height < 5 and piece.width >= 12]
    rows: list[Box] = []
    for box in sorted((*parts.lines, *parts.icons, *parts.marks, *dots)):
        if any(boxes.overlaps(box, part) for part in changed):
            near = (row for row in rows if boxes.same_row(row, box) and box.left - right(row) <= 14)
            if row := next((row for row in near if not screen.layout.divided(row, box)), None):
                rows.remove(row)
            rows.append(boxes.joined((row or box, box)))
    return rows


def _was_blank(before: Pixels, box: Box) -> bool:
    view = boxes.cut(before, boxes.spanning(box.left + 4, box.top, right(box), bottom(box)))
    return not view.size or int(np.ptp(view[:, :, 1])) < 40


def _in_a_field(line: Box, screen: Screen) -> bool:
    outline = screen.layout.outline(boxes.centre(line))
    if outline is None or outline.height > 48:
        return False
    return screen.layout.divided(Box(outline.left - 3, boxes.centre(line)[1], 0, 1), line)


def name_typing(action: Action, written: Box | None, focused: Target | None, sight: Sight) -> Move:
    """`focused` is the field that was last clicked or typed into, if nothing has moved the focus since."""
    element = action.element
    role = accessible.role_of(element)
    box = element.box if element else None
    place = written or box or (focused.box if focused else None)
    view = sight.view(action.before, action.scene, boxes.centre(place) if place else None)
    if focused and place and not (boxes.overlaps(boxes.grown(focused.box, 4), place) or focused.role == "cell"):
        focused = None
    target = focused or _name(action, place, role, view, sight)
    move = Move(action, view, target, action.text, written=written)
    shown = sight.film.picture(action.after)
    move.secret = action.secret or target.sensitive or bool(written and _is_masked(shown, written))
    if written and not move.secret:
        move.secret = _follows_a_secret_word(written, target, action, sight)
    if move.text is None and written and not _is_masked(shown, written):
        move.text = _read(written, target, action, sight)
    if move.secret:
        move.text, move.hidden_text = None, move.text
    return move


def _name(action: Action, place: Box | None, role: str | None, view: Box, sight: Sight) -> Target:
    element = action.element
    if role == "cell" and element:
        return Target(element.name, "cell", place or view, None, False)
    if place is None or not sight.film.shows(action.after):
        name = plain(element.name) if element and role == "field" else ""
        return Target(
            name or "Text field", "field", place or view, None, bool(name), bool(name), is_sensitive_caption(name)
        )
    point = (place.left + min(8, place.width // 2), boxes.centre(place)[1])
    earlier = sight.screen(action.before, view)
    in_grid = role != "field" and cells.in_grid(point, earlier)
    if in_grid and (cell := cells.cell_address(action.before, action, sight)):
        return Target(cell[0], "cell", place, None, False)
    if role == "text area":
        return Target(TEXT_AREA, role, (element and element.box) or view, None, False, False)
    # Before the typing the field may hold a selection, or not have been drawn yet.
    screen = sight.screen(action.after, view)
    field = (element.box if element and role == "field" else None) or screen.small_outline(point)
    field = field or screen.underlined(point) or _before_its_counter(point, screen, earlier)
    if field and role != "field" and (pane := _pane_around(field, screen)):
        return Target(TEXT_AREA, "text area", pane, None, False, False)
    if field is None:
        captions = screen.captions(place)
        if captions and captions[0].text.endswith((":", "：")) and screen.layout.outline(point) is None:
            return targets.name_field(boxes.grown(place, 4), screen, element)
        return Target(TEXT_AREA, "text area", screen.layout.outline(point) or view, None, False, False)
    target = targets.name_field(field, screen, element)
    if not target.named:
        name_by_placeholder(target, earlier)
    if not target.named and 2 * field.width > view.width and (cell := cells.cell_address(action.before, action, sight)):
        return Target(cell[0], "cell", place, None, False)  # The formula bar repeats what a cell takes.
    return target


def _before_its_counter(point: Point, screen: Screen, earlier: Screen) -> Box | None:
    """A search field that has come to show `1 of 2` holds too much to pass for one control."""
    field = earlier.small_outline(point)
    return field if field == screen.layout.outline(point) else None


def _pane_around(band: Box, screen: Screen) -> Box | None:
    """An editor highlights the caret's line, which then looks like a field with no room around its text."""
    below = screen.layout.outline((boxes.centre(band)[0], bottom(band) + 8))
    if below is None or band.height > _HIGHLIGHTED_LINE or below.height <= TALLEST_CONTROL:
        return None
    gaps = below.left - band.left, right(below) - right(band), below.top - bottom(band)
    return boxes.joined((band, below)) if max(map(abs, gaps)) <= 2 else None


def name_by_placeholder(target: Target, screen: Screen) -> None:
    """Grey text in an empty field stands for its caption."""
    for line in [line for line in screen.parts.lines_in(target.box) if line.width > 2 * line.height][:1]:
        faint = int(np.ptp(boxes.cut(screen.pixels, line)[:, 3:, 1])) < 165  # The caret before it is not.
        selected = colours(screen.pixels, line)[0] not in ("white", "light grey", "grey", "dark grey", "black")
        if faint and not selected and (text := screen.read(line)) and is_wordy(text.text):
            target.label, target.label_box, target.has_text, target.named = plain(text.text), line, True, True
            target.sensitive = is_sensitive_caption(text.text)


def _strokes(pixels: Pixels, box: Box) -> Pixels:
    grey = cv2.cvtColor(boxes.cut(pixels, boxes.grown(box, 1)), cv2.COLOR_BGR2GRAY)
    ink = cv2.absdiff(grey, np.full_like(grey, np.bincount(grey.ravel()).argmax()))
    return np.asarray(ink > 0.4 * ink.max(), np.uint8)


def _is_masked(pixels: Pixels, written: Box) -> bool:
    """Dots and asterisks are all alike, about as wide as they are high, and inked in the middle."""
    strokes = _strokes(pixels, written)
    glyphs = sorted(blobs(strokes))
    glyphs = glyphs[:-1] if glyphs and glyphs[-1].width <= 2 else glyphs  # the caret
    if len(glyphs) < 2:
        return False
    widths, heights = np.array([(glyph.width, glyph.height) for glyph in glyphs]).T
    if np.ptp(widths) > 1 or np.ptp(heights) > 1 or abs(widths[0] - heights[0]) > 1:
        return False
    shapes = np.array([cv2.resize(boxes.cut(strokes, glyph).astype(np.float32), (5, 5)) for glyph in glyphs])
    return bool(np.abs(shapes - shapes[0]).mean() < 0.15 and shapes[:, 1:4, 1:4].mean() > 0.7)


def _follows_a_secret_word(written: Box, target: Target, action: Action, sight: Sight) -> bool:
    """As after `password:` in a terminal or a file, where there is no field to have a caption."""
    if target.role == "field" and target.named:
        return False
    start = max(written.left - 200, sight.window(action.after, action.scene).left)
    screen = sight.screen(action.after, boxes.spanning(start, written.top - 4, written.left, bottom(written) + 4))
    lines = sorted(screen.parts.lines, reverse=True)[:1]
    return any((text := screen.read(line)) and is_sensitive_caption(text.text[-24:]) for line in lines)


def _without_caret(pixels: Pixels, box: Box) -> Box:
    """A caret would read as `l` or `|`. It is the last stroke, and runs from the line's very top to its very foot."""
    # Beside digits it is so much the taller that it was taken for a rule, and left out of the line's height.
    if (
        len(full := np.flatnonzero(_strokes(pixels, boxes.grown(box, 0, 1))[:, -4:].all(axis=0)))
        and box.width > _LETTER
    ):
        box = box._replace(width=box.width - 4 + int(full[0]))
    strokes = _strokes(pixels, box)
    heights = strokes.sum(axis=0)
    columns = np.flatnonzero(heights)
    if len(columns) < 4:
        return box
    caret = [column for column in columns[-3:] if heights[column] >= box.height - 2]
    rest = np.flatnonzero(strokes[:, : caret[0] if caret else 0].any(axis=1))
    if not len(rest) or heights[caret[0]] < _SHORTEST_CARET:
        return box
    if rest[-1] - rest[0] + 1 >= heights[caret[0]] - 1 and not _hangs_below(strokes, caret[0]):
        return box
    return boxes.spanning(box.left, box.top + rest[0] - 2, box.left + caret[0] - 1, box.top + rest[-1] + 1)


def _hangs_below(strokes: Pixels, column: int) -> bool:
    """Where letters fill the line, a caret is told from an `l` by passing the baseline, and from `]` by its ends."""
    feet = [np.flatnonzero(drawn)[-1] for drawn in strokes[:, :column].T if drawn.any()]
    rows = np.flatnonzero(strokes[:, column])
    return bool(rows[-1] - np.percentile(feet, 75) >= 2 and not strokes[rows[[0, -1]], column - 1].all())


def _read(written: Box, target: Target, action: Action, sight: Sight) -> str | None:
    after, before = sight.film.picture(action.after), sight.film.picture(action.before)
    if target.role == "field" and written.left < target.box.left + 14 and right(written) > right(target.box) - 12:
        return None  # It has outgrown its field, and its start is out of sight.
    box = _without_caret(after, boxes.grown(written, 1, 0))
    if target.role == "field" and (kept := _kept_after_selection(before, target.box, written)) < box.width - 4:
        # The parts of a date are typed over in turn, and not pushed along.
        tail = sight.ocr.read(after, box._replace(left=right(box) - kept, width=kept)).text if kept else ""
        if tail and likeness(tail, sight.ocr.read(before, _inside(target.box, box)).text[-len(tail) :]) >= 0.6:
            box = box._replace(width=box.width - kept)
    line = sight.ocr.read(after, box, exact=True)
    repeats = len(line.text) > 3 and len(set(line.text)) <= 2 and not line.text.isdigit()  # asterisks that touch
    if line.confidence < _SURE or repeats:
        return None
    text = line.text.removesuffix("|")  # a caret that touches the last letter
    if target.role == "text area" and not _was_blank(before, written):
        text = _without_pushed(text, sight.ocr.read(before, box).text)
    if not any(sign.isascii() or sign.isalnum() for sign in text):
        return None  # No key gives it; a title gains such a sign.
    return " ".join([text, *_wrapped(written, target, action, sight)])


def _inside(field: Box, line: Box) -> Box:
    return boxes.spanning(line.left, line.top, right(field) - 4, bottom(line))


def _kept_after_selection(before: Pixels, field: Box, written: Box) -> int:
    """The width of the text that followed a selection, like the `.txt` of a file's name. Typing pushes it along."""
    strip = boxes.cut(before, boxes.spanning(written.left + 1, written.top - 1, right(field) - 4, bottom(written)))
    if not strip.size:
        return 0
    inked = np.abs(strip.astype(np.int16) - np.median(strip[:, -8:], axis=(0, 1))).max(axis=2) > 60
    end = int(inked[0].argmin())  # Only a selection fills the row over the letters.
    rest = np.flatnonzero(inked[:, end:].any(axis=0))
    if end < _LETTER or not len(rest) or rest[0] > _LETTER:
        return 0
    last = next((one for one, later in pairwise(rest) if later - one > _LETTER), rest[-1])
    return int(last) + 2 if last > _LETTER else 0


def _without_pushed(text: str, earlier: str) -> str:
    """Typing in the middle of a line pushes the rest along."""
    earlier = earlier.lstrip("|lI ")
    at = text.rfind(earlier[:8]) if len(earlier) >= 2 else -1
    return text[: at - 1 if text[at - 1 : at].isupper() and at > 1 else at].strip() if at > 0 else text


def _wrapped(written: Box, target: Target, action: Action, sight: Sight) -> list[str]:
    """The further lines of text that ran on to the edge of a text area."""
    if target.role != "text area" or right(written) < right(target.box) - 150:
        return []
    below = boxes.spanning(target.box.left, bottom(written), right(target.box), bottom(written) + _MOST_LINES * 24)
    before = sight.film.picture(action.before)
    screen = sight.screen(action.after, below)
    new = [line for line in screen.parts.lines if _was_blank(before, line)]
    return [sight.ocr.read(screen.pixels, _without_caret(screen.pixels, line), exact=True).text for line in new]
