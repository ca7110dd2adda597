"""Decides which of a screen's texts may show in a picture that is kept or shared."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from deskwise.privacy.captions import is_sensitive_caption
from deskwise.privacy.readings import holds_secret, holds_value, is_private
from deskwise.privacy.text import find_secrets
from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.schemas.snapshots import MAX_TEXT
from deskwise.screen import boxes
from deskwise.screen.labels import fold
from deskwise.screen.model import HOLDS_VALUE, Control, Layer, Naming, Screen

_WELL_READ = 0.85  # the confidence from which data is taken as read; a misread secret looks harmless
_CAPTION_REACH = (240, 30)  # pixels at 100% by which a caption may stand before its value, or above it
_SHORTEST_NAME = 4  # letters; shorter data turns up in interface text by chance
_CODE_BOXES = 4  # so many single characters in a row are a code
_WRAPPED_OVER = 3  # neighbouring texts that an erased one may be split over
_WRITTEN = (Naming.TEXT, Naming.CAPTION, Naming.PLACEHOLDER)
_QUOTES_RECORDS = (Role.TEXT, Role.HEADING, Role.LINK, Role.TAB, Role.TITLE_BAR)


class ShownText(NamedTuple):
    """A control's name or its value, and where it is written."""

    text: str | None
    """None if it isn't known."""
    box: Box
    control: Control
    is_value: bool = False


def texts_of(layer: Layer) -> Iterator[ShownText]:
    for control in layer.controls:
        placeholder = control.naming == Naming.PLACEHOLDER and not control.value
        if control.role in HOLDS_VALUE and not placeholder:
            yield ShownText(None if control.secret else control.value, control.box, control, is_value=True)
        if control.naming in _WRITTEN and (box := control.box if placeholder else control.name_box):
            yield ShownText(control.name, box, control)


@dataclass(frozen=True)
class Disclosure:
    """Interface text shows. Data shows only without `hide_data`, and only if nothing speaks against it."""

    hide_data: bool
    withheld: Sequence[str] = ()
    is_erased: Callable[[str], bool] | None = None

    def judge(self, screen: Screen, layer: Layer) -> Iterator[tuple[ShownText, bool]]:
        """Each text of one of the screen's layers, and whether it may show."""
        texts = list(texts_of(layer))
        captions = [text.box for text in texts if not text.is_value and text.control.naming == Naming.CAPTION]
        sensitive = [text.box for text in texts if text.text and not text.is_value and is_sensitive_caption(text.text)]
        records = _records(screen) if self.hide_data else set()
        covers = [over.box for over in screen.layers[screen.layers.index(layer) + 1 :]]
        split = {*self._erased_runs(texts), *_codes(texts)}
        for at, text in enumerate(texts):
            control, words = text.control, text.text
            if words is None or at in split or len(words) >= MAX_TEXT or (control.secret and text.is_value):
                yield text, False
                continue
            caption = not (text.is_value or control.is_data) and any(boxes.within(text.box, box) for box in captions)
            data = text.is_value or not control.is_named or (control.may_be_data and not caption)
            # Loose words may be the value of the words before them.
            loose = not caption and (control.role == Role.TEXT or (data and not control.column and not text.is_value))
            unnamed = text.is_value and not control.is_named
            if (loose or unnamed) and _follows(text, sensitive, covers if control.node is None else (), screen.scale):
                yield text, False
            elif data:
                yield text, not self.hide_data and self._is_harmless_data(words, text)
            else:
                quotes = not caption and control.role in _QUOTES_RECORDS and holds_value(words, records)
                yield text, not quotes and self._is_harmless_interface(words)

    def _is_harmless_interface(self, words: str) -> bool:
        if any(map(str.isdigit, words)) and is_private(words):
            return False
        return not (holds_secret(words) or holds_value(words, self.withheld) or self._erased(words))

    def _is_harmless_data(self, words: str, text: ShownText) -> bool:
        control = text.control
        if not text.is_value and control.confidence < _WELL_READ:
            return False
        captions = filter(None, (control.column, *((control.name, *control.aliases) if text.is_value else ())))
        if any(is_sensitive_caption(caption) or find_secrets(f"{caption} {words}") for caption in captions):
            return False
        return not any(is_private(line, self.withheld, self.is_erased) for line in {words, *words.splitlines()})

    def _erased(self, words: str) -> bool:
        return bool(self.is_erased and self.is_erased(words))

    def _erased_runs(self, texts: list[ShownText]) -> Iterator[int]:
        """The texts that spell an erased one together, as a first name and a surname in two cells do."""
        words = [text.text or "" for text in texts]
        if not self._erased(" ".join(words)):
            return
        for length in range(2, _WRAPPED_OVER + 1):
            for start in range(len(words) - length + 1):
                run = words[start : start + length]
                if self._erased(" ".join(run)) and not any(self._erased(" ".join(end)) for end in (run[1:], run[:-1])):
                    yield from range(start, start + length)


def _records(screen: Screen) -> set[str]:
    """The data on a screen, which a heading or a breadcrumb may repeat."""
    texts = (text for layer in screen.layers for text in texts_of(layer))
    data = (text.text for text in texts if text.text and (text.is_value or text.control.is_data))
    return {words for words in data if len(fold(words)) >= _SHORTEST_NAME}


def _codes(texts: list[ShownText]) -> Iterator[int]:
    """The texts that stand in a row with one character each, like the boxes of a one-time code."""
    single = {at: text.box for at, text in enumerate(texts) if len(text.text or "") == 1 and text.is_value}
    for at, box in single.items():
        if sum(boxes.same_row(box, other) for other in single.values()) >= _CODE_BOXES:
            yield at


def _follows(text: ShownText, captions: Iterable[Box], covers: Iterable[Box], scale: float) -> bool:
    """Whether one of the captions, or one that a popup may hide, stands before the text or above it."""
    across, down = (round(reach * scale) for reach in _CAPTION_REACH)
    box = text.box
    above = Box(box.left, box.top - down, box.width, down)
    before = Box(box.left - across, box.top, across, box.height)
    return any(
        other != box and (boxes.overlaps(other, above) or (boxes.same_row(other, box) and other.left < box.left))
        for other in captions
    ) or any(
        boxes.overlaps(cover, above) or boxes.overlaps(cover, before) or boxes.overlaps(cover, box) for cover in covers
    )
