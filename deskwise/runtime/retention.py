"""Lets images, what runs reported, failed searches and audit events go when their time is up."""

import time
from collections.abc import Callable, Collection
from contextlib import closing, suppress

from pydantic import Field

from deskwise.erasure.expiry import DAY, expire
from deskwise.producers.private_files import write_private
from deskwise.schemas.errors import FormatError
from deskwise.schemas.wire import Decoder, Record, encode
from deskwise.settings import Settings
from deskwise.sinks.stores.contract import Store
from deskwise.transport import audit
from deskwise.transport.log import Log

_CHECKS = 10
"""Checks within the shortest retention, and at least one a day. Each reads the whole store."""


class _RetentionCheck(Record):
    at: float
    days: tuple[float, ...]
    """The settings then, so that a shorter one takes effect at once."""
    strays: dict[str, float] = Field(default_factory=dict)
    """Images that nothing referred to, and since when."""


_decode: Decoder[_RetentionCheck] = Decoder("retention", _RetentionCheck)


def _days(settings: Settings) -> tuple[float, ...]:
    return settings.image_days, settings.feedback_days, settings.audit_days


def enforce_retention(
    settings: Settings, store: Callable[[], Store], log: Log, drop_logged_images: Callable[[Collection[str]], None]
) -> None:
    """Returns at once unless a check is due."""
    path, now, days = settings.home / "retention.json", time.time(), _days(settings)
    last = None
    with suppress(FileNotFoundError, FormatError):  # It only says when to check, so a lost one is made anew.
        last = _decode(path.read_bytes())
    if last is None:
        write_private(path, encode(last := _RetentionCheck(at=now, days=_days(Settings()))))
    if last.days == days and abs(now - last.at) < min(1, min(days) / _CHECKS) * DAY:
        return
    strays = expire(store(), log, settings, last.strays, now, drop_logged_images)
    audit.expire(settings)
    if (settings.home / "gaps.db").exists():
        from deskwise.serving.access.gaps import GapList

        with closing(GapList(settings)) as gaps:
            gaps.expire()
    write_private(path, encode(_RetentionCheck(at=now, days=days, strays=strays)))
