"""What a running recorder says of itself."""

from typing import Literal

from pydantic import Field

from deskwise.schemas.wire import Value


class Status(Value):
    state: Literal["recording", "paused", "stopped"]
    paused: tuple[str, ...] = Field(description="Why: `user`, `lock`, `agent` or `fault`.")
    fault: str | None
    missed: str | None = Field(None, description="Why work in a window that should be recorded is not being kept.")
    label: str | None
    allow: tuple[str, ...]
    app: str | None = Field(description="The application in front, if it is recorded.")
    accessibility: bool
    session: str
    records: int = Field(description="Written so far; what is still on its way doesn't count.")
    frames: int
    frame_bytes: int
    written_at: float | None

    @property
    def summary(self) -> str:
        if self.state == "recording" and self.missed:
            return f"recording, but {self.missed}"
        return f"paused ({', '.join(self.paused)})" if self.state == "paused" else self.state
