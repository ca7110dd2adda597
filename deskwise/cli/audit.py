"""`audit`."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from deskwise.cli.terminal import Json, say, say_json_array
from deskwise.schemas.errors import InputError

commands = typer.Typer()

_AGE = re.compile(r"([0-9]{1,5}(?:\.[0-9]+)?) ?([smhd])")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


@commands.command()
def audit(
    since: Annotated[str | None, typer.Option(metavar="WHEN", help="A date or time in UTC, or an age like 7d.")] = None,
    json: Json = False,
) -> None:
    """Print the audit log, oldest first."""
    from deskwise.commands.audit import audit_events
    from deskwise.settings import load_settings

    events = audit_events(load_settings(), _moment(since) if since is not None else None)
    if json:
        say_json_array(events)
        return
    for event in events:
        entries = [each.id + (f"@{each.revision}" if each.revision else "") for each in event.entries]
        details = [f"{name}={_plain(value)}" for name, value in event.details.items() if value is not None]
        line = "  ".join([f"{event.at:%Y-%m-%d %H:%M:%S}", event.actor, event.action, *entries, *details])
        say(line.replace("\n", " "))


def _plain(value: object) -> object:
    return ",".join(value) if isinstance(value, tuple) else value


def _moment(text: str) -> datetime:
    if age := _AGE.fullmatch(text.strip()):
        return datetime.now(UTC) - timedelta(seconds=float(age[1]) * _SECONDS[age[2]])
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise InputError(
            f"--since {text[:40]!r} is no time; write it like 2026-01-31, 2026-01-31T09:00 or 7d"
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
