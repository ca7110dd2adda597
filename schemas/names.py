"""How applications and records are named."""

import hashlib
import re

import orjson

_EXECUTABLE = re.compile(r"(?:.*[\\/])?([^\\/]+)\.(?:exe|app|bin)")


def app_name(name: str) -> str:
    """The one spelling of an application: `WINWORD.EXE` and `Winword` are both `winword`."""
    name = " ".join(name.lower().split())
    executable = _EXECUTABLE.fullmatch(name)
    return executable[1] if executable else name


def derive_id(*parts: object) -> str:
    """An id that depends on nothing but `parts`, which must be JSON values, so a replay makes the same one."""
    return hashlib.sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)).hexdigest()[:24]
