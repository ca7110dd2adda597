"""Tells the icons at the ends of a run of ink from its words. In doubt they are words, since a lost word is worse."""

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.sources.pixels.colours import ground_of, is_same
from deskwise.screen.sources.pixels.edges import Edges
from deskwise.screen.sources.pixels.icons import NAMED, Icon, IconNamer, Look
from deskwise.screen.sources.pixels.lines import LARGEST_ICON, SPECK, Run, parted
from deskwise.screen.sources.pixels.ocr import Ocr
from deskwise.screen.sources.pixels.scale import TEXT_HEIGHT

READABLE = 0.75  # words read above 0.9, and icons mostly below 0.7
CLEAR = 0.95  # for a character or two, which an icon can pass for
_WRITING = 0.97  # the `textness` from which even what towers over the letters beside it is one
_NO_WRITING = 0.02  # the most `textness` of an icon that is no larger than the letters beside it
_LETTERS = ("Bold", "Italic", "Underline", "Strikethrough", "Font colour", "Sum")
SWITCHES = (Look.SWITCH_OFF, Look.SWITCH_ON)
_LONGEST_DASH = 22


class IconPeeler:
    def __init__(self, ocr: Ocr, namer: IconNamer) -> None:
        self._ocr, self._namer = ocr, namer

    def peel(self, pixels: Pixels, run: Run, edges: Edges) -> tuple[Run, list[Icon]]:
        """The words that are left, and the icons. A toolbar leaves no words."""
        words, icons = list(run), []
        for end in (0, -1):
            while words:
                halves = parted(words[end], edges, at_start=end == 0)
                outer, *rest = [*halves, *words[1:]] if end == 0 else [*words[:-1], *halves][::-1]
                icon = self._namer.name(pixels, outer) if may_be_icon(outer, edges) else None
                if icon is None or not self._is_icon(pixels, icon, rest, edges):
                    break
                icons.append(icon)
                words = sorted(rest)
        return words, icons

    def _is_icon(self, pixels: Pixels, icon: Icon, beside: Run, edges: Edges) -> bool:
        box, letters = icon.box, [word for word in beside if word.height >= edges.px(SPECK)]
        if not icon.name and edges.has_caret(box):
            return False
        towers = bool(letters) and all(
            min(box.width, box.height) > word.height + edges.scale and box.top < word.top for word in letters
        )
        is_long = box.width > 1.7 * box.height > edges.px(TEXT_HEIGHT) and not icon.name
        if is_long or icon.textness > (_WRITING if towers else 0.5):
            return icon.kind in SWITCHES
        if not letters:
            # A digit alone, as on a key, has little to tell it from an icon but its narrowness.
            is_square = 0.85 <= box.width / box.height <= 1.3
            is_plain = is_square or box.height <= edges.px(SPECK) or (bool(icon.name) and box.width > box.height)
            return is_plain or not self._is_word(pixels, box)
        text = boxes.joined(letters)
        if box.height < edges.px(SPECK + 2):  # an arrow, unlike a comma or a dash, and unlike a star
            middle = text.top < box.top and bottom(box) < bottom(text)
            return middle and icon.name in ("Drop-down arrow", "Collapse")
        if box.width > box.height and self._is_word(pixels, box):
            return False
        if self._is_part_of_word(pixels, box, min(letters, key=lambda word: abs(word.left - box.left)), edges):
            return False
        rises = box.top < text.top - edges.scale or box.height > text.height + edges.scale
        known = icon.kind not in (Look.OTHER, Look.TEXT, *_LETTERS) and icon.confidence > NAMED
        is_picture = icon.textness < _NO_WRITING and box.width > 0.85 * box.height
        return known or towers or (box.left < text.left and (rises or is_picture))

    def _is_word(self, pixels: Pixels, box: Box) -> bool:
        line = self._ocr.read(pixels, box)
        return line.confidence > CLEAR and (line.text.isdigit() or sum(map(str.isalnum, line.text)) > 1)

    def _is_part_of_word(self, pixels: Pixels, box: Box, word: Box, edges: Edges) -> bool:
        """Whether it reads, together with the word that it nearly touches, as letters with no space."""
        both = boxes.union(box, word)
        if both.width - box.width - word.width > edges.px(3):
            return False
        line = self._ocr.read(pixels, both)
        inside = [at for at, place in enumerate(line.places) if box.left <= both.left + place * both.width < right(box)]
        around = line.text[max(0, inside[0] - 1) : inside[-1] + 2] if inside else ""
        return around.isalnum() and line.weakest > READABLE


def may_be_icon(box: Box, edges: Edges) -> bool:
    shorter, longer = sorted((box.width, box.height))
    is_dash = shorter <= edges.px(SPECK) and longer <= edges.px(_LONGEST_DASH)
    return edges.px(SPECK) <= longer <= 1.5 * edges.px(LARGEST_ICON) and (longer <= 2.5 * shorter or is_dash)


def is_masked(pixels: Pixels, run: Run, edges: Edges) -> bool:
    """Large dots in the place of a password would each pass for a radio button."""
    sides = [side for dot in run for side in dot[2:]]
    if len(run) < 3 or max(sides) - min(sides) > 2 or max(sides) > edges.px(TEXT_HEIGHT - 2):
        return False
    ground = ground_of(pixels, boxes.grown(boxes.joined(run), max(sides)))
    hollow = any(is_same(ground_of(pixels, boxes.grown(dot, -dot.width // 3)), ground) for dot in run)
    return not hollow and not any(edges.ink[boxes.centre(dot)[::-1]] for dot in run)
