"""Why a run ends early."""

from typing import Literal

from deskwise.schemas.errors import DeskwiseError

Blame = Literal["knowledge", "doubt", "environment"]
"""The screen contradicts the entry; the cause is unclear; or it has nothing to do with the entry."""


class StopError(DeskwiseError):
    """Its message is reported to the team, so it never holds a value that was typed."""

    def __init__(self, reason: str, blame: Blame) -> None:
        super().__init__(reason)
        self.blame = blame


class AbortedError(StopError):
    def __init__(self) -> None:
        super().__init__("the run was aborted", "environment")
