"""Why a run ends early."""

from typing import Literal

from deskwise.schemas.errors import DeskwiseError

Blame = Literal["knowledge", "doubt", "environment"]
"""The screen contradicts the entry; the cause is unclear; or it has nothing to do with the entry."""


class StopError(DeskwiseError):
    """Its reason is reported to the team, so it never holds a value. `message`, the application's words, may."""

    def __init__(self, reason: str, blame: Blame, message: str = "") -> None:
        super().__init__(reason)
        self.blame, self.message = blame, message


class AbortedError(StopError):
    def __init__(self) -> None:
        super().__init__("the run was aborted", "environment")


class UnconfirmedError(StopError):
    """A commit was made, and the screen shows neither its outcome nor a refusal."""


class ValueRefusedError(StopError):
    """A commit was made, and the form is still up and objects to one of its fields. So nothing was saved."""
