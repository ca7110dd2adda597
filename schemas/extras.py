"""Names a missing extra, with its install command."""

import sys
from importlib.util import find_spec

from deskwise.schemas.errors import InputError


def require_team_extra(module: str, purpose: str) -> None:
    # Faust replaces its own module with one that `find_spec` raises for.
    if sys.modules.get(module) is None and find_spec(module) is None:
        raise InputError(f'{purpose} needs the team extra; in the checkout, run: pip install ".[team]"')
