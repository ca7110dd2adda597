"""Finds card, account, identity and phone numbers. Patterns pick the candidates, and libraries validate them.

Those libraries take a tenth of a second to import, so each is loaded by the first candidate that needs it.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from deskwise.privacy.captions import numbers_a_thing

Found = tuple[int, int, str]
"""Start, end and kind."""

# Boundaries are spelled in ASCII, because Chinese text has no space before a number.
START = r"(?<![A-Za-z0-9])"
END = r"(?![A-Za-z0-9])"
# Not a part of something longer, such as INV-555-123-4567 or 1.13800138000.
_ALONE = r"(?<![A-Za-z0-9#])(?<![A-Za-z0-9][-./_])"
_ALONE_END = r"(?![A-Za-z0-9])(?![-./_,]\d)"
_CAPTION_REACH = 60  # characters before a number in which its caption is looked for

_DIGIT_GROUPS = re.compile(r"(?<!\d)\d++(?:[ \u00a0.\u2010-\u2015-]{1,3}\d++)*+")
# By first digits and length: Visa; Mastercard and Mir; American Express; Diners and JCB; Maestro, Discover, UnionPay.
_ISSUED = re.compile(
    r"4\d{12}(?:\d{3}){0,2}|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[05689]\d{12,17}|(?:5[06-8]|6\d)\d{11,17}"
)
_IBAN = re.compile(rf"{START}(?=([A-Za-z]{{2}}\d\d(?:[ -]?[A-Za-z0-9]{{4}}){{2,7}}(?:[ -]?[A-Za-z0-9]{{1,3}})?))")
# Each with the python-stdnum module that checks it. The first two have no check digit.
_IDENTITIES = [
    (re.compile(rf"{_ALONE}{shape}{_ALONE_END}"), module)
    for shape, module in (
        (r"(?!000|666)\d{3}([- ])(?!00)\d\d\1(?!0000)\d{4}", None),  # the US
        (r"[A-CEGHJ-TW-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]", None),  # the UK
        (r"\d{3}\.\d{3}\.\d{3}-\d\d", "br.cpf"),
        (r"756\.\d{4}\.\d{4}\.\d\d", "ch.ssn"),
        (r"\d{8}-?[A-Z]", "es.dni"),
        (r"[12] \d\d \d\d \d[\dAB] \d{3} \d{3} \d\d", "fr.nir"),
        (r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]", "it.codicefiscale"),
    )
]
_RESIDENT_NUMBER = re.compile(rf"{START}[1-9]\d{{5}} ?(?:19|20)\d\d[01]\d[0-3]\d ?\d{{3}}[\dXx]{END}")
_INTERNATIONAL = re.compile(rf"{START}\+[1-9](?:[ .()-]{{0,2}}\d){{7,14}}(?!\d)")
_NO_REGION = "ZZ"
_AMOUNT = re.compile(r"\d{4}\.\d\d$")
# Almost any digits are a phone number somewhere, so one without its country must also be grouped as is usual there.
_NATIONAL = [
    (re.compile(rf"{_ALONE}{shape}{_ALONE_END}"), regions)
    for shape, regions in (
        (r"(?:1[-. ])?(?:\(\d{3}\) ?\d{3}[-. ]|\d{3}([-. ])\d{3}\1)\d{4}", ("US",)),
        (r"1[3-9]\d([- ]?)\d{4}\1\d{4}", ("CN",)),
        (r"0[1-9]\d{1,3}(?:[- /]\d{7,8}| \d{3,4} ?\d{3,4})", ("GB", "CN", "DE")),
        (r"\(0\d{1,4}\) ?\d{3,4}[- ]?\d{3,4}", ("GB", "CN", "DE", "AU")),
        (r"0[1-9]([. ])\d\d(?:\1\d\d){3}", ("FR",)),
    )
]


def find_numbers(text: str, caption: str = "") -> Iterator[Found]:
    """`caption` is that of the field which holds `text`. They may overlap, and are in no order."""
    yield from _cards(text)
    yield from _ibans(text)
    yield from _resident_numbers(text)
    yield from _international_phones(text)
    for start, end, kind in (*_identities(text), *_national_phones(text)):
        if not numbers_a_thing(caption_before(text, start, caption)):
            yield start, end, kind


def caption_before(text: str, start: int, caption: str) -> str:
    """What a number is called: the words before it, or its field's caption if it stands first."""
    return text[max(0, start - _CAPTION_REACH) : start].strip() or caption


def _cards(text: str) -> Iterator[Found]:
    """Tries every stretch of a row of numbers, since an expiry date or a row number may stand beside the card."""
    for run in _DIGIT_GROUPS.finditer(text):
        if len(run[0]) < 13:
            continue
        groups = list(re.finditer(r"\d+", run[0]))
        for at, first in enumerate(groups):
            for count, last in enumerate(groups[at : at + 5], 1):
                if _is_card([group[0] for group in groups[at : at + count]], run[0], first.start(), last.end()):
                    yield run.start() + first.start(), run.start() + last.end(), "card"
                    break
                # Only a card's last group is short. Dates and amounts have short ones within.
                if len(last[0]) < 4:
                    break


def _is_card(groups: list[str], run: str, start: int, end: int) -> bool:
    digits = "".join(groups)
    if not 13 <= len(digits) <= 19:
        return False
    from stdnum import luhn

    digits = "".join(str(int(digit)) for digit in digits)  # They may be full-width.
    as_printed = [len(group) for group in groups[:-1]] in ([], [4, 6], [4, 4, 4], [4, 4, 4, 4])
    # Grouped in any other way, it must be a whole word: not the end of 302-4471905-8830127, or the start of 10.0.1.
    whole = not (run[max(0, start - 1) : start] + run[end : end + 1]).strip()
    return (as_printed or whole) and bool(_ISSUED.fullmatch(digits)) and luhn.is_valid(digits)


@cache
def _iban_length(country: str) -> int:
    """0 for a country that has none."""
    from stdnum import numdb

    structure = numdb.get("iban").info(country)[0][1].get("bban")
    return 4 + sum(map(int, re.findall(r"\d+", structure))) if structure else 0


def _ibans(text: str) -> Iterator[Found]:
    for match in _IBAN.finditer(text):
        from stdnum.iso7064 import mod_97_10

        length = _iban_length(match[1][:2].upper())
        places = [at for at, character in enumerate(match[1]) if character.isalnum()][:length]
        number = "".join(match[1][at] for at in places).upper()
        if length and len(number) == length and mod_97_10.is_valid(number[4:] + number[:4]):
            yield match.start(), match.start() + places[-1] + 1, "iban"


def _resident_numbers(text: str) -> Iterator[Found]:
    """China's, by the check digit alone: a place of birth that the library doesn't know is no reason to keep one."""
    for match in _RESIDENT_NUMBER.finditer(text):
        from stdnum.iso7064 import mod_11_2

        if mod_11_2.is_valid(match[0].replace(" ", "").upper()):
            yield *match.span(), "id"


def _identities(text: str) -> Iterator[Found]:
    for pattern, module in _IDENTITIES:
        for match in pattern.finditer(text):
            if module is None or import_module(f"stdnum.{module}").is_valid(match[0]):
                yield *match.span(), "id"


def _is_phone(number: str, region: str) -> bool:
    """Possible, and not only assigned: the library's list of ranges ages."""
    import phonenumbers

    return phonenumbers.is_possible_number_string(number, region)


def _international_phones(text: str) -> Iterator[Found]:
    for match in _INTERNATIONAL.finditer(text):
        # Another number may follow it.
        ends = [group.end() for group in re.finditer(r"\d+", match[0])]
        end = next((end for end in reversed(ends) if _is_phone(match[0][:end], _NO_REGION)), None)
        if end and not _AMOUNT.search(match[0]):
            yield match.start(), match.start() + end, "phone"


def _national_phones(text: str) -> Iterator[Found]:
    for pattern, regions in _NATIONAL:
        for match in pattern.finditer(text):
            if any(_is_phone(match[0], region) for region in regions):
                yield *match.span(), "phone"
