"""Whether a form holds the values that a run entered. Free of I/O."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from itertools import accumulate

from deskwise.runner.view import Reading
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.differences import counterpart
from deskwise.screen.finding import WORDS
from deskwise.screen.matching import as_read, same_value, tidy
from deskwise.screen.model import Control, Screen

_AMOUNT = re.compile(r"(?:[^\w\s.,-]|[a-z]{3} )? ?(-?\d[\d.,' ]*?) ?(?:[^\w\s.,-]|[a-z]{1,3})?")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_DATE = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4})")
_GLYPH_WIDTH = 11  # pixels at 100%, of wide text; with more characters than fit, a field shows only a part


class Holds(Enum):
    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Entered:
    """A value that a run has put into a control, or a tick that it has set."""

    name: str
    """The parameter's, or the check box's."""
    value: str | bool
    control: Control | None
    """As it was before. None for text that went to whatever had the focus."""
    place: tuple[int | None, str | None]
    """The `Reading.place` of its form."""
    whole: bool = True
    """False if it was added to what the control held."""
    reformats: bool = False
    """The demonstration, too, showed its value in another form."""
    picked: bool = False
    """It was clicked in a list, and may show beside the field rather than in it."""


def amounts(text: str) -> set[Decimal]:
    """What it is worth as a number. `1,250` has two readings."""
    if not (found := _AMOUNT.fullmatch(tidy(text))) or re.match(r"0\d", found[1]):
        return set()
    digits, readings = re.sub("[' ]", "", found[1]), set()
    for point, group in (".,", ",."):
        if re.fullmatch(rf"-?(?:\d+|\d{{1,3}}(?:[{group}]\d{{3}})+)(?:[{point}]\d+)?", digits):
            readings.add(Decimal(digits.replace(group, "").replace(point, ".")))
    return readings


def _same_amount(value: str, shown: str) -> bool:
    """A given `1.250` is worth either of two amounts, so no other spelling can vouch for it."""
    given, there = amounts(value), amounts(shown)
    units = [re.sub(r"[^a-z]", "", tidy(text)) for text in (value, shown)]
    return len(given) == 1 and given <= there and units[0] in ("", units[1])


def _same_date(value: str, shown: str) -> bool:
    """A date field takes its parts in the local order, and tells the tree of them in ISO's."""
    typed = _DATE.fullmatch(value)
    if typed and (iso := _ISO_DATE.fullmatch(shown)):
        return typed[4] == iso[1] and {int(typed[1]), int(typed[3])} == {int(iso[2]), int(iso[3])}
    there = _DATE.fullmatch(shown)
    return bool(typed and there and all(int(typed[part]) == int(there[part]) for part in (1, 3, 4)))


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", tidy(text))


def shows(value: str, shown: str, *, from_pixels: bool = False, reformats: bool = False) -> bool:
    """Whether `shown` is `value`, maybe as a field formats it. `125` that shows as `1.25` is another value."""
    if (
        same_value(value, shown, from_pixels=from_pixels)
        or _same_amount(value, shown)
        or _same_date(value, shown.strip())
    ):
        return True
    masked = bool(_bare(value)) and _bare(value) == _bare(shown)
    # A mask adds signs to a telephone or account number. In an amount, they change its worth.
    return masked and (reformats or (value.isalnum() and not amounts(shown)))


def mentions(text: str, value: str, *, from_pixels: bool = False) -> bool:
    """Whether `value` stands in `text` as whole words."""
    if not tidy(value):
        return True
    if re.search(rf"(?<![a-z0-9])(?<!\d[.,]){re.escape(tidy(value))}(?![a-z0-9]|[.,]\d)", tidy(text)):
        return True
    if amounts(value):
        return any(_same_amount(value, number) for number in re.findall(r"-?\d(?:[\d.,']*\d)?", text))
    if not from_pixels:
        return False
    # OCR adds and drops spaces, so any run of whole words may be it.
    words, wanted = [as_read(word) for word in re.findall(r"[^\s\"“”‘«»()?!]+", text)], as_read(value)
    return any(wanted in accumulate(words[at : at + len(wanted)]) for at in range(len(words)))


def found_again(control: Control, screen: Screen) -> Control | None:
    """A page may make a field anew when its value changes, and name it otherwise."""
    in_place = (one for one in screen.controls() if (one.role, one.box) == (control.role, control.box))
    return counterpart(control, screen) or next((one for one in in_place if one.name.startswith(control.name)), None)


def holds(entered: Entered, reading: Reading) -> Holds:
    screen = reading.screen
    control = found_again(entered.control, screen) if entered.control else None
    if isinstance(entered.value, bool):
        if control is None or control.checked is None:
            return Holds.UNKNOWN
        return Holds.YES if control.checked == entered.value else Holds.NO
    if control and control.value is not None and _has(entered, entered.value, control, screen):
        return Holds.YES
    if entered.control and entered.control.role == Role.CELL:
        # While it is edited, its text is in the input line. Afterwards a formula shows as its result.
        if any(shows(entered.value, one.value or "") for one in screen.controls() if one.role != Role.CELL):
            return Holds.YES
        if control is None or not control.value or entered.value.startswith("="):
            return Holds.UNKNOWN
    if (control is None or control.value is None or entered.picked) and _shows_near(entered, entered.value, screen):
        return Holds.YES
    return Holds.UNKNOWN if control is None or control.value is None or control.secret else Holds.NO


def _has(entered: Entered, value: str, control: Control, screen: Screen) -> bool:
    shown, from_pixels = control.value or "", control.node is None
    if shows(value, shown, from_pixels=from_pixels, reformats=entered.reformats):
        return True
    if amounts(value) and shown.startswith(("-", "−")) and value[:1].isdigit() and not control.focused:
        # A ledger signs an amount by its kind, once the field is left.
        return shows(value, shown[1:], from_pixels=from_pixels)
    if not entered.whole:
        return as_read(value) in as_read(shown)
    if entered.picked and _bare(shown):
        related = entered.reformats and (mentions(shown, value) or mentions(value, shown))
        return related or _bare(shown) == _bare(value)
    overflows = from_pixels and len(value) * _GLYPH_WIDTH * screen.scale > control.box.width
    fills = len(shown) * _GLYPH_WIDTH * screen.scale > control.box.width / 2
    # The first or last glyph that shows may be cut through.
    return overflows and fills and len(shown) < len(value) and as_read(shown)[1:-1] in as_read(value)


def _shows_near(entered: Entered, value: str, screen: Screen) -> bool:
    """In the words of a control that tells no value: an editor's lines, a cell, a picker's chip."""
    control = entered.control
    zone = boxes.grown(control.box, 4, control.box.height) if control else screen.box
    if control and control.role == Role.ITEM:
        over = [one for one in screen.controls() if one.box.contains(*boxes.centre(control.box))]
        return any(shows(value, one.value or one.name, from_pixels=one.node is None) for one in over)
    popups = [layer.box for layer in screen.popups]
    near = [one for one in screen.controls() if boxes.overlaps(one.box, zone)]
    near = [one for one in near if not any(boxes.within(one.box, popup) for popup in popups)]
    if entered.picked:
        return any(_bare(one.name) == _bare(value) for one in near)
    texts = [one.value or (one.name if one.role in WORDS or one.is_data else "") for one in near]
    return any(shows(value, text) for text in texts) or as_read(value) in as_read(" ".join(texts))
