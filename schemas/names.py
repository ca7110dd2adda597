"""How applications and records are named."""

import hashlib
import re
import unicodedata
from functools import lru_cache

import orjson

_EXECUTABLE = re.compile(r"(?:.*[\\/])?([^\\/]+)\.(?:exe|app|bin)")


@lru_cache(maxsize=1024)
def app_name(name: str) -> str:
    """The one spelling of an application: `WINWORD.EXE` and `Winword` are both `winword`."""
    name = " ".join(name.lower().split())
    executable = _EXECUTABLE.fullmatch(name)
    return executable[1] if executable else name


@lru_cache(maxsize=8192)
def fold_label(label: str) -> str:
    """One spelling for a label: `Save As…` and `save as...` are one control, and so are `Name:` and `Name`."""
    folded = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return folded.removesuffix("...").rstrip(": ") or folded


def route_id(app: str, language: str | None, route: object) -> str:
    """Names one exact sequence of steps. In version 1 this was the id of its entry."""
    return derive_id("task", app, language, route)


def logged_contributor(person: str) -> str:
    """The pseudonym of a person whom a UI log names."""
    return f"person-{derive_id('logged', person.strip().casefold())[:12]}"


def derive_id(*parts: object) -> str:
    """An id that depends on nothing but `parts`, which must be JSON values, so a replay makes the same one."""
    return hashlib.sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)).hexdigest()[:24]
