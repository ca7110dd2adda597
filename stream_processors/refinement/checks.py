"""Whether a model's sentence agrees with the recording. One that may not is dropped, and the rules' sentence stays."""

import re
from collections.abc import Iterable

from deskwise.privacy.text import find_secrets
from deskwise.schemas.entry import Step
from deskwise.schemas.evidence import Demonstration

_COORDINATES = re.compile(
    r"[(\[（]\s*-?[\d.]+\s*[,，;]\s*-?[\d.]+|\d{2,4}\s*[,，]\s*\d{2,4}|\b[xy][12]?\s*[=:]?\s*\d|\d\s*(?:px|pixels?|像素)"
    r"|coordinate|坐标|<(?:box|point|loc)"
)
_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”|「([^」]+)」|`([^`]+)`|‘([^’]+)’|(?<!\w)\'([^\']+)\'(?!\w)')
_LITERALS = re.compile(r"(?:ctrl|alt|shift|super|cmd)(?:\+\w+)+|\bf\d{1,2}\b|https?://\S+|www\.\S+|\d+")
"""Keys, addresses and numbers, which an agent would copy as they stand."""
_GESTURES = {
    "double_click": re.compile(r"double[- ]?click|双击"),
    "right_click": re.compile(r"right[- ]?click|右键|右击"),
    "hover": re.compile(r"\bhover|\brest\w* the pointer|悬停"),
    "drag": re.compile(r"\bdrag|拖"),
    "scroll": re.compile(r"\bscroll|滚动"),
    "type": re.compile(r"\bi type\b|^type\b|^我?输入"),
    "click": re.compile(r"\bi click\b|^click\b|^我?(?:点击|单击)"),
}
_OPPOSITES = [
    ("ascending", "descending"),
    ("uppercase", "lowercase"),
    ("tick", "untick"),
    ("check", "uncheck"),
    ("enable", "disable"),
    ("show", "hide"),
    ("升序", "降序"),
]
_ECHOES = re.compile(r"\b(?:desktop|software|json|recording|imperative|narration|the user)\b")
"""Words of our instructions, which a small model weaves into its answer."""
_FORBIDS = re.compile(r"\b(?:not|never|avoid|skip|cannot)\b|n[’']t\b|不要|切勿|避免|跳过")
_WORDS = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]{4,}")
_STEM = 5
_CUT_SHORT = re.compile(r"(?:[,:;，：、“(]|\b(?:the|an?|to|of|and|or|in|on|into|with|for|from))$")
"""A server that holds a model to JSON ends the text at the first plain quote, which was to open a label."""
_SHORTEST_SENTENCE = 3  # words; small models answer `ok`, or copy one value of the data
_EMPTY_WORDS = "with from into this that then each select click choose open press step task menu application user"


def _fold(text: str) -> str:
    return re.sub(r"\s*\+\s*", "+", " ".join(text.casefold().split())).replace("control+", "ctrl+")


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in _WORDS.findall(text) if word not in _EMPTY_WORDS.split()}


def _is_whole(said: str) -> bool:
    words = re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", said)
    return len(words) >= _SHORTEST_SENTENCE and not _CUT_SHORT.search(said.rstrip(". "))


def _join(texts: Iterable[str | None]) -> str:
    return _fold(" | ".join(filter(None, texts)))


def _facts_of(step: Step) -> str:
    return _join([step.target, step.text, step.window, step.description, step.effect])


def _has(text: str, word: str) -> bool:
    return re.search(rf"(?<![a-z]){word}", text) is not None


def _reverses(said: str, known: str) -> bool:
    pairs = [*_OPPOSITES, *((second, first) for first, second in _OPPOSITES)]
    return any(_has(known, one) and not _has(known, other) and _has(said, other) for one, other in pairs)


class Facts:
    """All that the rules know of one task."""

    def __init__(self, task: Demonstration) -> None:
        steps = task.plan.steps
        looks = [f"{element.label} {element.appearance} {element.position}" for element in task.elements]
        self._done = _join([task.title, task.app, *map(_facts_of, steps)])
        # A neighbour or a caution may well name the opposite of what was done.
        self._known = _join([self._done, task.plan.workflow, *task.plan.cautions, *looks])
        self._literals = set(_LITERALS.findall(self._known))
        self._labels = {_fold(label) for step in steps for label in (step.target, step.window) if label}
        self._short = self._labels | {_fold(step.text) for step in steps if step.text}  # `OK` and `f2` have no stem.
        # The rules' title ends in the fields that were filled in, which say little of the goal.
        self._goal = _stems(_fold(re.split(r"[(（]", task.title)[0])) or _stems(_join(self._labels))

    def allow(self, sentence: str) -> bool:
        """It has no coordinates or secrets, and names no label, key, address or number that the recording lacks."""
        said = _fold(sentence)
        quoted = ("".join(groups).strip(" .,:…") for groups in _QUOTED.findall(said))
        named = [*quoted, *_ECHOES.findall(said), *(found[0] for found in _COORDINATES.finditer(said))]
        return (
            bool(_WORDS.search(said))
            and all(name in self._known for name in named)
            and self._literals.issuperset(_LITERALS.findall(said))
            and not _reverses(said, self._done)
            and not find_secrets(sentence)
        )

    def allow_statement(self, sentence: str) -> bool:
        """It must also be a whole sentence, and share a word with what is known."""
        said = _fold(sentence)
        related = _stems(said) & _stems(self._known) or any(_has(said, re.escape(key)) for key in self._short)
        return self.allow(sentence) and _is_whole(said) and bool(related)

    def allow_summary(self, sentence: str) -> bool:
        """It must also speak of the task's goal, and not only of one of its steps."""
        return self.allow_statement(sentence) and bool(self._goal & _stems(_fold(sentence)))

    def allow_caution(self, sentence: str) -> bool:
        """It must also name a control of the task, and not advise against a step that the task needs."""
        said = _fold(sentence)
        named = any(_has(said, re.escape(label)) for label in self._labels)
        return self.allow_statement(sentence) and named and not _FORBIDS.search(said)

    def allow_narration(self, sentence: str, step: Step) -> bool:
        """It must also name this step's own target and text, and no other gesture or key."""
        said, own = _fold(sentence), _facts_of(step)
        needed = [step.target, step.text]
        gestures = {action for action, words in _GESTURES.items() if words.search(said) and not words.search(own)}
        special = step.action in ("double_click", "right_click", "hover", "drag")
        return (
            self.allow_statement(sentence)
            and not _FORBIDS.search(said.replace(_fold(step.target or ""), ""))
            and all(_fold(each) in said for each in needed if each)
            and all(literal in own for literal in _LITERALS.findall(said))
            and gestures <= {step.action}
            and not (special and step.action and not _GESTURES[step.action].search(said))
            and not _reverses(said, own)
        )
