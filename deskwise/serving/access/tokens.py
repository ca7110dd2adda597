"""Named tokens. Only their hashes are kept; they are random, so a plain hash is enough."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Collection
from datetime import UTC, datetime

from deskwise.producers.private_files import write_private
from deskwise.schemas.errors import InputError
from deskwise.schemas.names import app_name
from deskwise.schemas.wire import Decoder, Moment, Record, encode
from deskwise.serving.access.callers import Caller, NotFoundError, Role
from deskwise.serving.access.settings import ServerSettings
from deskwise.transport.audit import LOCAL
from deskwise.transport.database import Database

ADMIN = "admin"

_NAME = re.compile(r"\w[\w.@-]{0,63}")
_MIGRATIONS = ["CREATE TABLE tokens (hash TEXT PRIMARY KEY, name TEXT NOT NULL, record BLOB NOT NULL)"]


class Token(Record):
    """All that is known of a token but its secret."""

    name: str
    role: Role
    apps: tuple[str, ...] = ()
    contributor: str | None = None
    created_at: Moment
    revoked_at: Moment | None = None


_decode: Decoder[Token] = Decoder("token", Token)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Tokens:
    """What another process adds or revokes takes effect at once."""

    def __init__(self, settings: ServerSettings) -> None:
        self._database = Database(settings.home / "tokens.db", _MIGRATIONS)
        self._file = settings.admin_token_file
        given = _hash(settings.token.get_secret_value()) if settings.token else None
        # A named token in the environment is there for a client. It must not turn into the admin's.
        self._given = given if given and not self._find(given) else None

    def add(self, name: str, role: Role, apps: Collection[str] = (), contributor: str | None = None) -> str:
        """Returns the secret, which can't be shown again."""
        if not _NAME.fullmatch(name) or name == LOCAL:
            raise InputError(f"{name[:70]!r} can't name a token; use up to 64 letters, digits and . _ - @")
        names = tuple(sorted(set(map(app_name, apps))))
        if any(not app or not app.isprintable() or "*" in app for app in names):
            raise InputError("--app takes an application's whole name; leave it out to allow all")
        if contributor is not None and not _NAME.fullmatch(contributor):
            raise InputError(f"{contributor[:70]!r} is no contributor id; an entry's sources show them")
        token = Token(name=name, role=role, apps=names, contributor=contributor, created_at=datetime.now(UTC))
        secret = f"dw_{secrets.token_hex(24)}"
        with self._database.writing() as db:
            if any(each.name == name and not each.revoked_at for each in self.all()):
                raise InputError(f"a token is already named {name!r}; choose another name, or revoke that one")
            db.execute("INSERT INTO tokens VALUES (?, ?, ?)", (_hash(secret), name, encode(token)))
        return secret

    def revoke(self, name: str) -> None:
        if not any(token.name == name for token in self.all()):
            raise NotFoundError(f"no token is named {name[:70]!r}; `deskwise token list` shows them")
        self.revoke_made_before(name, datetime.max.replace(tzinfo=UTC))

    def revoke_made_before(self, name: str, moment: datetime) -> None:
        with self._database.writing() as db:
            for key, record in db.execute("SELECT hash, record FROM tokens WHERE name = ?", (name,)).fetchall():
                if not (token := _decode(record)).revoked_at and token.created_at <= moment:
                    revoked = token.model_copy(update={"revoked_at": min(moment, datetime.now(UTC))})
                    db.execute("UPDATE tokens SET record = ? WHERE hash = ?", (encode(revoked), key))
        if name == ADMIN and all(token.revoked_at for token in self.all() if token.name == ADMIN):
            self._file.unlink(missing_ok=True)

    def all(self) -> list[Token]:
        with self._database.reading() as db:
            return [_decode(record) for (record,) in db.execute("SELECT record FROM tokens ORDER BY rowid")]

    def ensure_admin(self) -> None:
        """Makes the first admin token, in a file that only its user can read. A revoked one is not made again."""
        with self._database.writing():
            if not self._given and not any(token.name == ADMIN for token in self.all()):
                write_private(self._file, f"{self.add(ADMIN, 'admin')}\n".encode())

    def authenticate(self, secret: str) -> Caller | None:
        """None for a token that is unknown or revoked. It takes microseconds, so it may be asked again and again."""
        key = _hash(secret)
        if self._given and hmac.compare_digest(key, self._given):
            return Caller(ADMIN, "admin")
        token = self._find(key)
        if token is None or token.revoked_at or (self._given and token.name == ADMIN):
            return None
        return Caller(token.name, token.role, frozenset(token.apps), token.contributor)

    def _find(self, key: str) -> Token | None:
        with self._database.reading() as db:
            row = db.execute("SELECT record FROM tokens WHERE hash = ?", (key,)).fetchone()
        return _decode(row[0]) if row else None

    def close(self) -> None:
        self._database.close()
