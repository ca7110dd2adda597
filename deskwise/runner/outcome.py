"""How a run ended, and how far its report can be trusted."""

from typing import NamedTuple

from deskwise.runner.stops import StopError
from deskwise.schemas.feedback import Failure, RunStep, Verifier


class Outcome(NamedTuple):
    steps: tuple[RunStep, ...]
    """Up to the one that failed. Their texts are the entry's, never the user's values."""
    stop: StopError | None = None
    checked: bool = False
    """The entry stated its steps' effects, and the screen showed them."""

    @property
    def verified_by(self) -> Verifier:
        """Only what was checked against the screen is a verifier's word. A model's opinion never is."""
        return "verifier" if (self.stop.blame == "knowledge" if self.stop else self.checked) else "self"

    @property
    def failure(self) -> Failure | None:
        if self.stop is None:
            return None
        reason = str(self.stop)
        return Failure(
            step=len(self.steps) - 1 if self.steps else None,
            reason=(reason[:1].upper() + reason[1:])[:4000],
            kind="environment" if self.stop.blame == "environment" else "knowledge",
        )
