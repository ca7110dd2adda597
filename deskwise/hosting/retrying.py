"""Sends dead letters through their stages again."""

from collections.abc import Callable, Sequence
from contextlib import closing

from deskwise.hosting.local import LocalPipeline
from deskwise.hosting.logs import open_log
from deskwise.schemas.errors import InputError
from deskwise.settings import Settings
from deskwise.transport.journal import Journal
from deskwise.transport.retries import retry, standing_letters


def retry_letters(settings: Settings, ids: Sequence[str], report: Callable[[str], None]) -> tuple[int, int]:
    """Those with `ids`, or else all. Returns how many were retried, and how many refused."""
    with closing(open_log(settings)) as log:
        found = {each.id: each for each in standing_letters(log)}
        if unknown := [key for key in ids if key not in found]:
            raise InputError(f"there is no dead letter {unknown[0]}; see `deskwise dead-letters list`")
        chosen, refused = [each for key, each in found.items() if not ids or key in ids], 0
        for each in chosen:
            try:
                retry(log, each)
            except InputError as error:
                refused += 1
                report(f"deskwise: {error}")
        if isinstance(log, Journal):
            LocalPipeline(settings, log).drain()
    return len(chosen) - refused, refused
