"""Reads a task by rule: which words are example values, and where one subtask ends and the next begins."""

import re

from deskwise.sinks.terms import terms_of

MAX_SUBTASKS = 6
"""Each costs a search. The last one takes all that is left."""

_MAX_LABEL = 40

_QUOTED = r""""[^"]*"|“[^“”]*”|‘[^‘’]*’|「[^「」]*」|`[^`]*`|(?<!\w)'[^']*'(?!\w)"""
_QUOTES = re.compile(_QUOTED)
# Quoted text, and a word with a digit, an @ or a file's extension in it.
_VALUES = re.compile(rf"{_QUOTED}|(?<![!-~])(?=[!-~]*?(?:[\d@]|\w\.[A-Za-z]{{2,4}}\b))[!#-&(-~]+")
_BREAKS = re.compile(
    r"[.!?;](?:\s|$)|[\n。！？；]|，|,(?!\d)|\b(?:and|then|after that|afterwards|finally|also)\b"
    "|然后|接着|之后|并且|最后|并|そして|それから|그리고",
    re.IGNORECASE,
)


def without_values(task: str) -> str:
    """The task without what it is to type or name. Those words say little about how it is done."""
    rest = " ".join(_VALUES.sub(" ", task).split())
    return rest if terms_of(rest) else task


def has_quotes(task: str) -> bool:
    return _QUOTES.search(task) is not None


def with_short_quotes(task: str) -> str:
    """Keeps a quoted label whole, and only the start of a quoted passage."""
    return _QUOTES.sub(lambda quote: quote[0][:-1][:_MAX_LABEL] + quote[0][-1], task)


def split(task: str) -> list[str]:
    """Two or more subtasks, or none. Never cuts inside quotes."""
    masked = _QUOTES.sub(lambda quote: "_" * len(quote[0]), task)
    cuts = [0, *(edge for found in _BREAKS.finditer(masked) for edge in found.span()), len(task)]
    spans = [(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=True) if terms_of(masked[start:end])]
    if len(spans) > MAX_SUBTASKS:
        spans[MAX_SUBTASKS - 1 :] = [(spans[MAX_SUBTASKS - 1][0], spans[-1][1])]
    parts = list(dict.fromkeys(task[start:end].strip() for start, end in spans))
    return parts if len(parts) > 1 else []
