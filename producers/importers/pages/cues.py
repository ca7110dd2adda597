"""The words by which a page says what its parts are, in English, German and Chinese."""

import re
from enum import Enum, auto

from deskwise.screen.words import starts_with_verb


class Purpose(Enum):
    """What a section is for, by its heading."""

    STEPS = auto()
    PRECONDITIONS = auto()
    CAUTIONS = auto()
    PROHIBITIONS = auto()
    BACKGROUND = auto()
    ASIDE = auto()
    """Its lists are no steps of the task, and nothing of it is kept."""
    OTHER = auto()


_WARNING_WORD = (
    r"cautions?|warnings?|notes?|tips?|hints?|pitfalls?|important|danger"
    r"|attention|careful|achtung|hinweise?|warnung|注意(?:事项)?|提示|警告"
)
_PURPOSES = {
    Purpose.STEPS: r"(?:the |detailed )?(?:steps?|instructions?|procedure|directions|process"
    r"|solution|resolution|walkthrough)"
    r"(?: to (?:follow|take))?|step[- ]by[- ]step(?: \w+)?|how to(?: do it)?"
    r"|what to do|do|dos|schritte|vorgehen\w*|anleitung|(?:操作)?步骤|操作方法",
    Purpose.PRECONDITIONS: r"before (?:you|we) .*|before (?:starting|beginning)"
    r"|pre-?(?:requisites?|conditions?|reqs?)|requirements?"
    r"|(?:what )?you(?:'ll| will)? need|(?:required|necessary) \w+|(?:permissions?|access|roles?)(?: needed| required)?"
    r"|who can .*|voraussetzung\w*|前提(?:条件)?|准备工作|前置条件",
    Purpose.PROHIBITIONS: r"do not|don'?ts?|never|avoid|what not to do|things to avoid|不要|禁止(?:事项)?",
    Purpose.CAUTIONS: rf"(?:important |safety |additional |general )?(?:{_WARNING_WORD})"
    r"(?: (?:and|&) \w+)?|common mistakes"
    r"|good to know|things to (?:know|note|remember)|keep in mind|limitations?|watch out|gotchas|best practices",
    Purpose.BACKGROUND: r"overview|introduction|summary|purpose|scope|background"
    r"|about(?: this \w+)?|description|audience|problem"
    r"|symptoms?|causes?|(?:expected )?(?:results?|outcome)|definitions"
    r"|responsibilities|zweck|ergebnis|概述|简介|目的",
    Purpose.ASIDE: r"(?:table of )?contents?|toc|on this page|in this \w+|see also"
    r"|related(?: [\w ]+)?|references?|(?:useful )?links"
    r"|further reading|(?:more|additional|other) (?:information|resources|help)|learn more"
    r"|resources|next steps?|what'?s next"
    r"|troubleshoot.*|faqs?|frequently asked.*|(?:known|common) (?:issues|problems|errors"
    r"|questions)|if .*(?:fails?|goes wrong|n't work|not work)"
    r"|roll ?back(?: plan| procedure| steps)?|(?:revision|version|change|document) (?:history"
    r"|log)|changelog|history|comments"
    r"|attachments|feedback|was this .*|(?:still )?need .*help|contacts?|glossary|key elements"
    r"|inhalt\w*|siehe auch|fehlerbehebung|目录|相关\w*|另请参阅|常见问题|故障排[除查]",
}
_PATTERNS = {purpose: re.compile(pattern) for purpose, pattern in _PURPOSES.items()}
_LONGEST_CUE = 100

OUTLINE_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}[.)、]? +|[一二三四五六七八九十]、")
STEP_MARK = re.compile(
    r"(?i)(?:(?:step|schritt|步骤) ?(\d{1,3})(?!\d)|第(\d{1,3}|[一二三四五六七八九])步"
    r"|\(?(\d{1,3})(?:[.)](?= )|[、．）]))[\s.:：、)–—-]*"
)
PHASE = re.compile(
    r"(?i)(?:step|part|phase|stage|schritt|teil) (?:\d|one|two|three|four|[a-e]\b)|步骤 ?\d|第.{1,2}[步部]"
)
VARIANT = re.compile(r"(?i)(?:on|in|method|option|alternative|using|via|from|with|for|by)\b")
OWN_TASK = re.compile(
    r"(?i)(?:delet|remov|cancel|un\w|reset|disabl|deactivat|void|revert|revok|restor|reject|edit|chang)|.* an? "
)
"""A heading that undoes or alters, or brings in a thing of its own. A phase goes on with `the` thing."""
GOES_ON = re.compile(
    r"(?i)(?:first|then|next|now|finally|lastly|after(?:wards)?|once|continue|dann|danach)\b|然后|接着|最后"
)
NAMES_A_GOAL = re.compile(r"(?i)(?:in order )?to (?P<goal>[^,:]{3,100})(?:[,:].{0,60})?")
WARNS = re.compile(
    rf"(?i)\[!\w+\]\s*|[⚠❗🚨⛔]\ufe0f?\s*(?:(?:{_WARNING_WORD}) ?[:：!]\s*)?|(?:{_WARNING_WORD}) ?[:：!]\s*"
)
FORBIDS = re.compile(r"(?i)(?:do not|don[’']t|never|avoid)\b|不要|请勿|切勿|禁止")
STATES_A_RESULT = re.compile(r"(?i)(?:expected(?: result)?|result|ergebnis|结果) ?[:：]\s*")
_ACTS = re.compile(
    r"(?i)(?:how (?:to|do)|click|double-click|right-click|press|tap|type|enter|choose|select"
    r"|pick|go|navigate|open|tick|check"
    r"|fill|drag|scroll|wait|log|sign|run|use|make|find|turn|switch|in|on|from"
    r"|under|\w+en Sie)\b|点击|单击|打开|选择|输入|如何"
)


def purpose_of(heading: str) -> Purpose:
    bare = heading[mark.end() :] if (mark := OUTLINE_NUMBER.match(heading)) else heading
    words = " ".join(re.sub(r"[^\w'&-]", " ", bare[:_LONGEST_CUE].lower().replace("’", "'")).split())
    return next((purpose for purpose, pattern in _PATTERNS.items() if pattern.fullmatch(words)), Purpose.OTHER)


def instructs(text: str) -> bool:
    """Whether a sentence starts as an instruction does."""
    return bool(_ACTS.match(text)) or starts_with_verb(text)


def names_a_task(heading: str) -> bool:
    """Whether a heading makes sense without its page's title: `Add a user`, but not `On Windows`."""
    first, _, rest = heading.partition(" ")
    if first.lower() in ("in", "on", "from", "under", "use", "using"):
        return False
    if instructs(heading):
        return bool(rest) or not heading.isascii()
    return bool(re.match(r"\w+ing (?:an?|the|your) ", heading))
