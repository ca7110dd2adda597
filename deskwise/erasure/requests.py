"""What a person asks to have erased, and the receipt. The client shares these, so they import little."""

import secrets
from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from deskwise.schemas.erasure import Erasure, Ground, Period
from deskwise.schemas.wire import AppName, Moment, Record, Value

_Id = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[\w.@:-]+$")]


def _distinctive(text: str) -> str:
    """An erased text is refused for ever, so one that is in nearly every entry would end all learning."""
    from deskwise.privacy.fingerprints import fold

    if len(fold(text).encode(errors="replace")) < 4:
        raise ValueError("it must have at least four letters, or two Chinese characters")
    return text


class ForgetRequest(Value):
    """One of the five; `contributor` may also narrow `last`, `entry` or `app` to one person's part."""

    model_config = ConfigDict(extra="forbid", defer_build=False)

    last: float | None = Field(None, gt=0, le=525_600, description="Minutes of recorded work.")
    entry: _Id | None = None
    app: Annotated[AppName, Field(pattern=r"\S")] | None = None
    contributor: _Id | None = None
    text: Annotated[str, Field(max_length=2000), AfterValidator(_distinctive)] | None = None
    dry_run: bool = Field(False, description="Only count.")

    @model_validator(mode="after")
    def _has_one_ground(self) -> Self:
        given = sum(each is not None for each in (self.last, self.entry, self.app, self.text))
        if given > 1 or not (given or self.contributor) or (self.text and self.contributor):
            raise ValueError("name one of last, entry, app, contributor and text")
        return self

    def erasure(self) -> Erasure:
        """A new one, as of now."""
        from deskwise.privacy.fingerprints import fingerprint

        now = datetime.now(UTC)
        return Erasure(
            id=secrets.token_hex(12),
            at=now,
            period=Period(since=now.timestamp() - self.last * 60, until=now.timestamp()) if self.last else None,
            entry=self.entry,
            app=self.app,
            contributor=self.contributor,
            text=fingerprint(self.text) if self.text else None,
        )


class ErasureReceipt(Record):
    """What was erased, or in a dry run would be. It holds no content."""

    id: str
    at: Moment
    ground: Ground
    dry_run: bool = False
    done: bool = Field(False, description="False while the team's workers have yet to carry it out.")
    entries_removed: tuple[str, ...] = ()
    entries_rebuilt: tuple[str, ...] = Field((), description="They stay, made of the evidence that remains.")
    evidence: int = 0
    revisions: int = 0
    images: int = 0
    activity: int = Field(0, description="Raw records on this machine.")
    dead_letters: int = 0
    kafka_until: Moment | None = Field(None, description="By when Kafka's own copy will have gone.")
