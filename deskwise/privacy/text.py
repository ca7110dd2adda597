"""Finds credentials and personal identifiers in text, and knows the captions of fields that hold them.

Cost is linear in the text: each pattern is bounded, or can start only once in a run of the characters that it takes.
Boundaries are spelled in ASCII, because Chinese text has no space before a number.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

Span = tuple[int, int, str]
"""Start, end and kind: `secret`, `card`, `iban`, `id`, `email` or `phone`."""

SCRUBBED = re.compile(r"\[(?:secret|card|iban|id|email|phone|number)\]")
"""What stands in place of something that was taken out."""

_START = r"(?<![A-Za-z0-9])"
_END = r"(?![A-Za-z0-9])"
# Not a part of something longer, such as INV-555-123-4567 or 1.13800138000.
_ALONE = r"(?<![A-Za-z0-9#])(?<![A-Za-z0-9][-./_])"
_ALONE_END = r"(?![A-Za-z0-9])(?![-./_,]\d)"
_SPACE = r"[ \t\u00a0\u3000]"

_SECRET_WORD = (
    r"(?:pass(?:word|wd|wort|phrase|code)|pwd|secret|token|credentials?"
    r"|(?:api|access|secret|private|licen[cs]e)[ _-]?key"
    r"|(?<![a-z])(?:pass|pw|pin|otp|cv[vc]2?)|密码|密碼|口令|密钥|秘钥|令牌|验证码)"
)
_VALUE = r"""(?P<it>"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s，。；]++)"""
# What follows "Password:" in a form or a help text, and is no password.
_PROSE = re.compile(
    r"(?i)(?:a|an|the|your|you|this|it|if|at|in|on|to|is|no|not|none|must|should|can|will|please|enter|type|click|press"
    r"|choose|select|open|go|use|set|see|leave|keep|ask|change|reset|forgot|confirm|show|hide|required|optional|minimum"
    r"|ok|cancel|yes|true|false|null|incorrect|invalid|expired|weak|strong|[*•●·.]+|\{\w+\}|<\w+>|\[[a-z]+\]|\w+[:：]"
    r"|[\u4e00-\u9fff]+)[.,;!?)]?"
)


def _is_value(text: str) -> bool:
    return not _PROSE.fullmatch(text)


def _is_no_word(text: str) -> bool:
    """Tells "the password is hunter2" from "the password is case-sensitive"."""
    return _is_value(text) and len(text) >= 4 and bool(re.search(r"[0-9!@#$%^&*_]", text.rstrip("!")))


def _is_random(text: str) -> bool:
    """Random keys change between capitals, small letters and digits far more often than names do."""
    kinds = ["d" if c.isdigit() else "u" if c.isupper() else "l" for c in text if c.isalnum()]
    changes = sum(a != b and (a, b) != ("u", "l") for a, b in pairwise(kinds))
    return len(set(kinds)) == 3 and changes >= 0.3 * len(text)


def _is_citizen_number(text: str) -> bool:
    """China's resident number ends in an ISO 7064 check digit."""
    digits = [10 if c in "xX" else int(c) for c in text if c != " "]
    return sum(digit << place for place, digit in enumerate(reversed(digits))) % 11 == 1


def _always(_: str) -> bool:
    return True


# The group `it`, if there is one, is the part to remove.
_PATTERNS: list[tuple[str, str, Callable[[str], bool]]] = [
    ("secret", r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----.*?(?:-----END [A-Z ]{1,50}-----|\Z)", _always),
    (
        "secret",
        r"(?<![A-Za-z0-9_-])(?:(?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[spr]k_(?:live|test)_"
        r"|whsec_|AIza|ya29\.|SG\.)[\w.-]{10,}+|eyJ[\w-]{8,}+\.[\w-]{4,}+(?:\.[\w-]*+)?)",
        _always,
    ),
    ("secret", r"(?a)(?<![\w-])(?:sk-|hf_|npm_|pypi-)[\w-]{16,}+", lambda text: bool(re.search(r"[0-9A-Z]", text))),
    ("secret", rf"{_START}[0-9a-fA-F]{{32,}}+{_END}", lambda text: not text.isdigit()),
    ("secret", r"(?<![A-Za-z0-9+_-])[A-Za-z0-9+_-]{24,}+={0,2}", _is_random),
    ("secret", r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{40,}+={0,2}", _is_random),
    ("secret", r"://[^\s:/@]{0,200}:(?P<it>[^\s/]{1,200})@", _is_value),
    ("secret", r"(?i)authorization: ?(?:bearer|basic|token) (?P<it>\S++)", _is_value),
    ("secret", r"(?ai)\bbearer (?P<it>[\w.~+/=-]{8,}+)", _is_no_word),
    ("secret", rf"""(?i){_SECRET_WORD}["']?{_SPACE}{{0,8}}[:=：]{_SPACE}{{0,8}}{_VALUE}""", _is_value),
    ("secret", rf"(?i)--[a-z-]{{0,20}}{_SECRET_WORD} (?!-){_VALUE}", _is_value),
    ("secret", rf"(?i){_SECRET_WORD}(?: is | was |是|为){_VALUE}", _is_no_word),
    ("secret", rf"(?i)(?:password|passwd|密码) ?(?=[a-z]{{1,30}}[0-9]){_VALUE}", _is_no_word),
    ("secret", r"(?:\bcurl\b[^\n]{0,200}? (?:-u|--user) ?[^\s:]{1,100}:|\bsshpass -p ?)(?P<it>\S++)", _is_value),
    ("secret", r"\bmysql\w{0,8} [^\n]{0,200}?(?<= )-p(?P<it>\S++)", _is_value),
    ("email", r"(?a)(?<![\w.%+-])[\w.%+-]++@(?:[A-Za-z0-9-]{1,63}\.){1,8}(?!png|jpg|svg)[A-Za-z]{2,24}", _always),
    ("id", rf"{_ALONE}(?!000|666)\d{{3}}([- ])(?!00)\d\d\1(?!0000)\d{{4}}{_ALONE_END}", _always),
    ("id", rf"{_START}[1-9]\d{{5}} ?(?:19|20)\d\d[01]\d[0-3]\d ?\d{{3}}[\dXx]{_END}", _is_citizen_number),
    ("id", rf"{_ALONE}[A-CEGHJ-TW-Z]{{2}} ?\d\d ?\d\d ?\d\d ?[A-D]{_END}", _always),
    (
        "id",
        rf"(?i)(?:ssn|social security|passport|national id|身份证|护照)(?: number| no\.?|号码?)?[ :：#]{{0,3}}"
        rf"(?P<it>[A-Z]{{0,2}}\d[\d-]{{5,20}}X?){_END}",
        _always,
    ),
    ("phone", rf"{_START}\+[1-9](?:[ .()-]{{0,2}}\d){{8,14}}(?!\d)", lambda text: not re.search(r"\d{4}\.\d\d$", text)),
    ("phone", rf"{_ALONE}(?:1[-. ])?(?:\(\d{{3}}\) ?\d{{3}}[-. ]|\d{{3}}([-. ])\d{{3}}\1)\d{{4}}{_ALONE_END}", _always),
    ("phone", rf"{_ALONE}1[3-9]\d([- ]?)\d{{4}}\1\d{{4}}{_ALONE_END}", _always),
    ("phone", rf"{_ALONE}0[1-9]\d{{1,3}}(?:[- ]\d{{7,8}}| \d{{3,4}} ?\d{{3,4}}){_ALONE_END}", _always),
    (
        "phone",
        r"(?i)(?:phone|\btel|mobile|\bfax|电话|手机)(?: number|号码?)?[.:： ]{1,3}(?P<it>\(?\d(?:[ ()-]{0,2}\d){6,14})",
        _always,
    ),
]
_RULES = [(kind, re.compile(pattern), accept) for kind, pattern, accept in _PATTERNS]

_DIGIT_GROUPS = re.compile(r"(?<!\d)\d++(?:[ \u00a0.\u2010-\u2015-]{1,3}\d++)*+")
_ISSUER = re.compile(r"4|5[0-8]|6|3[04-8]|2[2-7]")
_IBAN = re.compile(rf"{_START}(?=([A-Za-z]{{2}}\d\d(?:[ -]?[A-Za-z0-9]{{4}}){{2,7}}(?:[ -]?[A-Za-z0-9]{{1,3}})?))")
_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "NO", 16: "BE", 18: "DK FI FO GL NL", 19: "MK SI", 20: "AT BA EE KZ LT LU XK", 21: "CH HR LI LV",
        22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ", 24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "PT",
        26: "IS TR", 27: "FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HU LB PL SV", 29: "BR EG PS QA UA",
        30: "JO KW MU", 31: "MT SC", 32: "LC", 33: "RU",
    }.items()
    for country in countries.split()
}  # fmt: skip


def _is_card(digits: str) -> bool:
    values = [int(digit) for digit in reversed(digits)]
    luhn = sum(values[::2]) + sum(sum(divmod(2 * value, 10)) for value in values[1::2])
    return luhn % 10 == 0 and bool(_ISSUER.match(f"{values[-1]}{values[-2]}"))


def _cards(text: str) -> Iterator[Span]:
    """Tries every stretch of a row of numbers, since an expiry date or a row number may stand beside the card."""
    for run in _DIGIT_GROUPS.finditer(text):
        if len(run[0]) < 13:
            continue
        groups = list(re.finditer(r"\d+", run[0]))
        for at, first in enumerate(groups):
            digits = ""
            for last in groups[at : at + 5]:
                digits += last[0]
                if 13 <= len(digits) <= 19 and _is_card(digits):
                    yield run.start() + first.start(), run.start() + last.end(), "card"
                    break
                # Only a card's last group is short. Dates and amounts have short ones within.
                if len(last[0]) < 4 or len(digits) > 19:
                    break


def _ibans(text: str) -> Iterator[Span]:
    for match in _IBAN.finditer(text):
        length = _IBAN_LENGTHS.get(match[1][:2].upper(), 0)
        places = [at for at, c in enumerate(match[1]) if c.isalnum()][:length]
        if length and len(places) == length:
            number = "".join(str(int(match[1][at], 36)) for at in places[4:] + places[:4])
            if int(number) % 97 == 1:
                yield match.start(), match.start() + places[-1] + 1, "iban"


def find_secrets(text: str) -> list[Span]:
    """The stretches of `text` that must not be kept, in order and without overlap."""
    spans = [*_ibans(text), *_cards(text)]
    for kind, pattern, accept in _RULES:
        part = pattern.groupindex.get("it", 0)
        spans += [(*match.span(part), kind) for match in pattern.finditer(text) if accept(match[part])]
    merged: list[Span] = []
    for start, end, kind in sorted(spans, key=lambda span: (span[0], -span[1])):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, kind))
    return merged


def scrub(text: str) -> str:
    """`text` with each secret replaced by its kind in brackets, like `[card]`."""
    parts, at = [], 0
    for start, end, kind in find_secrets(text):
        parts += [text[at:start], f"[{kind}]"]
        at = end
    return "".join(parts) + text[at:]


_CAPTION = re.compile(
    r"(?<![a-z])(?:pass ?(?:word|wd|wort|phrase|code)s?|pwd|mot de passe|kennwort|contraseña|secret|token|pin|otp|totp"
    r"|2fa|mfa|(?:api|access|private|licen[cs]e|product|recovery|encryption) ?key|(?:seed|recovery) phrase|credentials?"
    r"|(?:security|verification|one time|authentication|recovery|access|backup) (?:code|answer)|cv[vc]2?|csc"
    r"|(?:credit|debit|payment|bank) card|(?:card|cc|routing) ?(?:number|num|no)|bank account|iban|sort code|ssn"
    r"|social (?:security|insurance)|national (?:id|insurance|identity)|passport|tax ?(?:payer )?id|id (?:card|number)"
    r"|driv(?:er'?s?|ing) licen[cs]e|date of birth|birth ?(?:date|day)|dob|maiden name|(?:home|residential) address"
    r"|e ?mail(?: address)?(?=\W*$)|(?:tele)?phone|mobile(?: number|(?=\W*$)))(?![a-z])"
    r"|密码|密碼|口令|密钥|秘钥|私钥|令牌|验证码|驗證碼|安全码|身份证|身份證|证件号|护照|護照|卡号|卡號|银行卡|信用卡"
    r"|银行账[号户]|社保号|出生日期|生日|手机|手機|电话|電話|邮箱|电子邮件|住址"
)


def is_sensitive_caption(caption: str) -> bool:
    """Whether a field with this caption, placeholder or identifier holds a password or personal data."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", caption)
    return bool(_CAPTION.search(words.lower().replace("’", "'")))
