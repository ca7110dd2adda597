"""Reads what an application says back: a dialog's text, or a line that an action brought up."""

from itertools import pairwise

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.appearance import is_tinted
from deskwise.screen.changes import is_alike
from deskwise.screen.labels import is_wordy, likeness, plain
from deskwise.stream_processors.annotation.actions import Action
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.censor import Censor
from deskwise.vision.layout import Parts

_MESSAGE_CHARACTERS = 160
_MESSAGE_LINES = 3
_PANEL_PIXELS = 20_000  # more than a message changes
_BUTTON_ROW = 70  # pixels at the foot of a dialog


def dialog_buttons(action: Action, sight: Sight) -> set[str]:
    """Of the dialog that `action` was done in, in lower case."""
    window = sight.window(action.before, action.scene)
    foot = boxes.spanning(window.left, boxes.bottom(window) - _BUTTON_ROW, boxes.right(window), boxes.bottom(window))
    screen = sight.screen(action.before, boxes.common(foot, window))
    lines = (screen.read(line) for line in sorted(screen.parts.lines, reverse=True)[:6] if line.width < 110)
    return {plain(line.text).lower() for line in lines if line}


def vanished_buttons(action: Action, sight: Sight) -> set[str]:
    """Of a panel that `action` closed, in lower case."""
    screen = sight.screen(action.before, sight.view(action.before, action.scene, action.point))
    after = sight.film.picture(action.after)
    short = [line for line in screen.parts.lines if line.width < 110]
    gone = [line for line in short if not is_alike(boxes.cut(screen.pixels, line), boxes.cut(after, line))]
    return {plain(text.text).lower() for line in gone[-6:] if (text := screen.read(line))}


def dialog_message(action: Action, sight: Sight) -> str:
    window = sight.window(action.before, action.scene)
    if window.height > 320:
        return ""  # A form, not a message.
    parts = sight.parts(action.before, window)
    censor = Censor(sight.ocr)
    censor.allowance = _MESSAGE_CHARACTERS
    lines = [line for line in parts.lines if line.width > 40 and boxes.bottom(line) < boxes.bottom(window) - 36]
    texts = (censor.harmless(sight.film.picture(action.before), parts, line) for line in lines[:4])
    return " ".join(text for text in texts if text and likeness(text, action.scene.window.title) < 0.8)


def _is_a_row(line: Box, parts: Parts) -> bool:
    """Of a list, in which an action has moved other rows into view."""
    near = [one for one in parts.lines if abs(one.left - line.left) <= 2 and 0 < abs(one.top - line.top) <= 60]
    tops = sorted({one.top for one in (*near, line)})
    pitches = [lower - upper for upper, lower in pairwise(tops)]
    return len(pitches) >= 2 and max(pitches) <= 32 and max(pitches) - min(pitches) <= 3


def _showed_earlier(line: Box, action: Action, sight: Sight) -> bool:
    """Just before, or before the panel came up that the action has closed."""
    film = sight.film
    covered = (
        at for at in range(action.before, 0, -1) if any(boxes.within(line, p) for p in film.cels[at].change.parts)
    )
    moments = [action.before]
    changed = sum(map(boxes.area, film.change(action.before, action.after).parts))
    if (since := next(covered, None)) and changed > _PANEL_PIXELS:
        moments.append(since - 1)
    look = boxes.cut(film.picture(action.after), line)
    return any(is_alike(look, boxes.cut(film.picture(at), line)) for at in moments)


def new_lines(action: Action, sight: Sight, characters: int = _MESSAGE_CHARACTERS) -> list[str]:
    """Harmless lines that the action brought up on empty ground, if they are few enough to be a message."""
    film = sight.film
    window = sight.window(action.after, action.outcome)
    changed = film.change(action.before, action.after).inside(window)
    if not changed or action.changes_window:
        return []
    view = sight.view(action.after, action.outcome, action.point)
    parts = sight.parts(action.after, view)
    known = {(line.width, line.height) for line in sight.parts(action.before, view).lines}
    lines = [line for line in parts.lines if line.width > 50 and (line.width, line.height) not in known]
    lines = [line for line in lines if any(boxes.overlaps(line, part) for part in changed)]
    lines = [line for line in lines if not (_is_a_row(line, parts) or _showed_earlier(line, action, sight))]
    if len(lines) > _MESSAGE_LINES:  # A whole new page, on which a message stands out by its colour.
        lines = [line for line in lines if is_tinted(film.picture(action.after), line)]
    if len(lines) > _MESSAGE_LINES:
        return []
    censor = Censor(sight.ocr)
    censor.allowance = characters
    texts = (censor.harmless(film.picture(action.after), parts, line) for line in lines)
    return [text for text in texts if text and is_wordy(text)]
