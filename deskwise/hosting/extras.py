"""Names a missing extra, with its install command."""

from importlib.util import find_spec

from deskwise.schemas.errors import InputError


def require_team_extra(module: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise InputError(f'{purpose} needs the team extra; in the checkout, run: pip install ".[team]"')
