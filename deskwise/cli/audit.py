"""`audit`."""

import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from deskwise.cli.terminal import Json, say

if TYPE_CHECKING:
    from deskwise.schemas.audit import AuditEvent

commands = typer.Typer()

_AGE = re.compile(r"([0-9]{1,5}(?:\.[0-9]+)?) ?([smhd])")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


@commands.command()
def audit(
    since: Annotated[str | None, typer.Option(metavar="WHEN", help="A date or time in UTC, or an age like 7d.")] = None,
    json: Json = False,
) -> None:
    """Print the audit log, oldest first."""
    events = _events(_moment(since) if since is not None else None)
    if not json:
        for event in events:
            entries = [each.id + (f"@{each.revision}" if each.revision else "") for each in event.entries]
            details = [f"{name}={_plain(value)}" for name, value in event.details.items() if value is not None]
            line = "  ".join([f"{event.at:%Y-%m-%d %H:%M:%S}", event.actor, event.action, *entries, *details])
            say(line.replace("\n", " "))
        return
    # One array, written as it is read, since a year's log needn't fit in memory.
    opening = b"["
    for event in events:
        sys.stdout.buffer.write(opening + event.model_dump_json().encode())
        opening = b","
    sys.stdout.buffer.write(b"[]\n" if opening == b"[" else b"]\n")


def _plain(value: object) -> object:
    return ",".join(value) if isinstance(value, tuple) else value


def _moment(text: str) -> datetime:
    from deskwise.schemas.errors import InputError

    if age := _AGE.fullmatch(text.strip()):
        return datetime.now(UTC) - timedelta(seconds=float(age[1]) * _SECONDS[age[2]])
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise InputError(
            f"--since {text[:40]!r} is no time; write it like 2026-01-31, 2026-01-31T09:00 or 7d"
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _events(since: datetime | None) -> Iterator["AuditEvent"]:
    from contextlib import closing

    from deskwise.settings import load_settings

    settings = load_settings()
    if settings.url:
        from deskwise.client.oversight import OversightClient

        with OversightClient() as client:
            yield from client.audit(since)
        return

    from deskwise.hosting.enrolment import require_not_a_workstation
    from deskwise.hosting.logs import open_log
    from deskwise.transport.audit import read

    require_not_a_workstation(settings, "read the audit log")
    with closing(open_log(settings)) as log:
        yield from (event for _, event in read(settings, log, since))
