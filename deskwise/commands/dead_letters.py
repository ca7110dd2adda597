"""Sends dead letters through their stages again."""

from collections.abc import Callable, Sequence

from deskwise.runtime.choice import open_backend
from deskwise.schemas.errors import InputError
from deskwise.settings import Settings
from deskwise.transport.retries import retry, standing_letters


def retry_letters(settings: Settings, ids: Sequence[str], report: Callable[[str], None]) -> tuple[int, int]:
    """Those with `ids`, or else all. Returns how many were retried, and how many refused."""
    with open_backend(settings) as backend:
        found = {each.id: each for each in standing_letters(backend.log)}
        if unknown := [key for key in ids if key not in found]:
            raise InputError(f"there is no dead letter {unknown[0]}; see `deskwise dead-letters list`")
        chosen, refused = [each for key, each in found.items() if not ids or key in ids], 0
        for each in chosen:
            try:
                retry(backend.log, each)
            except InputError as error:
                refused += 1
                report(f"deskwise: {error}")
        backend.process_pending()
    return len(chosen) - refused, refused
