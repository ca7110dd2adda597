"""Who is calling, and what they may see and do."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, get_args

from deskwise.schemas.entry import Entry
from deskwise.schemas.errors import DeskwiseError, InputError, UnavailableError

Role = Literal["read", "report", "verify", "admin"]
"""Each may do all that those before it may."""

_ROLES: tuple[Role, ...] = get_args(Role)


class RefusedError(DeskwiseError):
    """The token is missing or revoked, or its role or applications don't reach this far."""


class NotFoundError(InputError):
    """There is no such thing, or none that this caller may know of."""


class ConflictError(InputError):
    """A change would undo another that its maker has not seen."""


class TokenBusyError(UnavailableError):
    """The token has all the work under way that it may have."""


def apps_of(entry: Entry) -> frozenset[str]:
    return frozenset({entry.app, *(step.app for step in entry.plan.steps if step.app)})


@dataclass(frozen=True)
class Caller:
    name: str
    """A token's name, or `local` for a command run by the data folder's owner."""
    role: Role
    apps: frozenset[str] = frozenset()
    """Empty for all."""
    contributor: str | None = None

    def may(self, role: Role) -> bool:
        return _ROLES.index(self.role) >= _ROLES.index(role)

    def require(self, role: Role, app: str | None = None) -> None:
        if not self.may(role):
            raise RefusedError(f"token {self.name!r} has the role {self.role}; use one with the role {role}")
        if app and not self.sees([app]):
            raise RefusedError(f"token {self.name!r} is not for {app!r}; use one that is")

    def sees(self, apps: Collection[str]) -> bool:
        """A task that crosses applications shows only to those who may see them all."""
        return not self.apps or self.apps.issuperset(apps)
