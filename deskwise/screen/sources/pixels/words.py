"""What is left when the controls with a shape are taken: headings, links, messages and bare words."""

from dataclasses import replace
from statistics import median

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.labels import HAN, is_wordy, word_count
from deskwise.screen.model import Control, Message, Tone
from deskwise.screen.sources.pixels.captions import has_colon
from deskwise.screen.sources.pixels.colours import VIVID, chroma, ground_of, is_same
from deskwise.screen.sources.pixels.marks import state_of
from deskwise.screen.sources.pixels.ocr import Line
from deskwise.screen.sources.pixels.parts import UNSURE, Parts, as_one, written

_LARGER = 1.3  # a heading's type, against the usual
_SMALLEST_HEADING = 14  # its capitals
_WRAPS_FROM = 6  # words
_ICON_GAP = 10
_SHORTEST_MESSAGE = 5  # letters, of which a Chinese character counts as three


def type_size(line: Line) -> float:
    """The height of its capitals, whichever letters it has."""
    descends = any(letter in "gjpqy,;()[]/@_|" for letter in line.text)
    ascends = any(not letter.islower() or letter in "bdfhiklt" for letter in line.text.replace(" ", ""))
    if HAN.search(line.text):
        return line.box.height / 1.25
    return line.box.height / ((1 if ascends else 0.75) + (0.27 if descends else 0))


def usual_size(lines: list[Line]) -> float:
    return median(map(type_size, lines)) if lines else 0.0


def find_messages(parts: Parts, fields: list[Box]) -> list[Message]:
    """Sentences in red, amber or green, or on such a ground. The lines of one are joined."""
    page = ground_of(parts.pixels, parts.box)
    found: list[tuple[Tone, list[Line]]] = []
    for line in parts.lines:
        paint = parts.paint(line.box)
        tone = paint._replace(ground=(0, 0, 0)).tone if is_same(paint.ground, page) else paint.tone
        if tone == Tone.PLAIN or has_colon(line):
            continue
        third = line.box.width // 3
        halves = (line.box._replace(left=x, width=third) for x in (line.box.left, right(line.box) - third))
        if any(parts.paint(half).tone != paint.tone for half in halves):
            continue  # a coloured link within a sentence
        if sum(boxes.same_row(one.box, line.box) and parts.paint(one.box).tone == tone for one in parts.lines) > 2:
            continue  # a bar of links, or a table's row
        over = next((lines for kind, lines in found if kind == tone and _runs_on(lines[-1], line)), None)
        if over:
            over.append(line)
        elif sum(map(str.isalpha, line.text)) + 2 * len(HAN.findall(line.text)) >= _SHORTEST_MESSAGE:
            found.append((tone, [line]))
    joined = [(tone, as_one(lines)) for tone, lines in found if len(lines) < 3 or word_count(lines[0].text) > 3]
    return [
        Message(one.text, one.box, tone) for tone, one in joined if _is_sentence(one) or _is_under(one, fields, parts)
    ]


def _is_sentence(line: Line) -> bool:
    """As opposed to a coloured link or a highlighted row, whose words are few or begin with capitals."""
    words = line.text.split()
    runs_on = any(word[0].islower() or word[-1] in ":.!。！" for word in words)
    return (len(words) > 1 and runs_on) or line.text[-1] in ".!" or len(HAN.findall(line.text)) >= 4


def _is_under(line: Line, fields: list[Box], parts: Parts) -> bool:
    """One word there is enough, like `Required`."""
    over = line.box._replace(top=line.box.top - parts.px(_ICON_GAP), height=parts.px(_ICON_GAP))
    return chroma(parts.paint(line.box).ink) > VIVID and any(boxes.overlaps(over, field) for field in fields)


def _runs_on(first: Line, second: Line) -> bool:
    height = first.box.height
    return boxes.overlaps(boxes.grown(first.box, height, 0), second.box) or (
        0 <= second.box.top - bottom(first.box) <= 0.7 * height and abs(first.box.left - second.box.left) <= height
    )


def take_words(parts: Parts, usual: float) -> list[Control]:
    """`usual` is the size of most type on the screen."""
    controls, large = [], max(_LARGER * usual, parts.px(_SMALLEST_HEADING))
    for line in list(parts.lines):
        if line not in parts.lines:
            continue
        is_heading = is_wordy(line.text) and any(map(str.isalpha, line.text)) and type_size(line) >= large
        role = Role.LINK if parts.paint(line.box).is_link else Role.HEADING if is_heading else Role.TEXT
        lines = [line] if role == Role.TEXT else _wrapped(line, parts)
        control = written(role, as_one(lines), data_confidence=1.0 if has_colon(line) else UNSURE)
        if len(line.text) == 1 and not line.text.isdigit():  # as likely a part of a picture
            control = replace(control, confidence=UNSURE)
        controls.append(_with_its_icons(control, line.box, parts))
        parts.take(lines)
    return controls


def _wrapped(first: Line, parts: Parts) -> list[Line]:
    """A long title or link, with the line that it runs on to."""
    if word_count(first.text) < _WRAPS_FROM:
        return [first]
    paint = parts.paint(first.box)
    under = (line for line in parts.lines if line.box.top > first.box.top and _runs_on(first, line))
    alike = (
        line
        for line in under
        if abs(type_size(line) - type_size(first)) <= 1.5 and line.box.width <= first.box.width * 1.1
    )
    return [first, *[line for line in alike if parts.paint(line.box).is_link == paint.is_link][:1]]


def _with_its_icons(control: Control, words: Box, parts: Parts) -> Control:
    """An icon right before words is theirs, and an arrow right after them opens their menu."""
    gap = parts.px(_ICON_GAP)
    for icon in parts.icons:
        if not boxes.same_row(icon.box, words) or icon.box.height > 3 * words.height:
            continue
        opens = icon.kind == "Drop-down arrow" and 0 <= icon.box.left - right(words) <= gap + words.height / 2
        if opens or (-2 <= words.left - right(icon.box) <= gap and not state_of(icon, parts)):
            control = replace(
                control, role=Role.MENU if opens else control.role, box=boxes.union(control.box, icon.box)
            )
            parts.take([icon])
    return control
