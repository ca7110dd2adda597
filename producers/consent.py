"""The record that the person at this computer agreed to be recorded, and to what."""

import getpass
from datetime import UTC, datetime
from pathlib import Path

from deskwise.producers.private_files import write_private
from deskwise.producers.settings import RecorderSettings
from deskwise.schemas.activity import Agreement
from deskwise.schemas.errors import FormatError
from deskwise.schemas.wire import Decoder, encode


class Consent(Agreement):
    def covers(self, scope: tuple[str, ...]) -> bool:
        return self.revoked_at is None and ("*" in self.scope or set(scope) <= set(self.scope))


_decode: Decoder[Consent] = Decoder("consent", Consent)


def scope_of(settings: RecorderSettings) -> tuple[str, ...]:
    """The allow-list, with what each application of the user's own stands for."""
    defined = [f"{name} = {pattern}" for name, app in settings.apps.items() for pattern in app.match]
    return (*settings.allow, *defined)


def read_consent(home: Path) -> Consent | None:
    """A file that can't be read is no consent."""
    try:
        return _decode((home / "consent.json").read_bytes().strip())
    except (FileNotFoundError, FormatError):
        return None


def grant_consent(home: Path, scope: tuple[str, ...], notice: str | None = None, *, asked: bool = False) -> None:
    """Adds `scope` to what has been agreed to under the same `notice`."""
    before = read_consent(home)
    kept = before.scope if before and before.revoked_at is None and before.notice == notice else ()
    scope = tuple(dict.fromkeys(kept + scope))
    consent = Consent(user=getpass.getuser(), at=datetime.now(UTC), scope=scope, notice=notice, asked=asked)
    write_private(home / "consent.json", encode(consent))


def revoke_consent(home: Path) -> None:
    if (consent := read_consent(home)) and consent.revoked_at is None:
        write_private(home / "consent.json", encode(consent.model_copy(update={"revoked_at": datetime.now(UTC)})))
