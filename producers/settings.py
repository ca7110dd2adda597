"""Settings of the recorder."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from deskwise.schemas.settings import Names, Section
from deskwise.schemas.wire import AppName

MODIFIERS = ("ctrl", "alt", "shift", "super")


def _chord(text: str) -> str:
    *modifiers, key = text.lower().replace(" ", "").split("+")
    if not key or not set(modifiers) <= set(MODIFIERS):
        raise ValueError("write it like ctrl+alt+shift+p")
    return "+".join([*(name for name in MODIFIERS if name in modifiers), key])


class Application(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, extra="forbid")

    match: Names = Field(min_length=1)


class RecorderSettings(Section):
    allow: Names = Field(
        (), description="What is recorded: application names, `title:` patterns and web addresses, all with globs."
    )
    deny: Names = Field(
        (), description="What is never recorded, written like `allow`. Adds to private browsing and password managers."
    )
    deny_defaults: bool = Field(
        True,
        description="False lets `allow` cover password managers, and browser windows that are or may be private.",
    )
    apps: dict[AppName, Application] = Field(
        {}, description='Applications of your own, like `[apps.erp] match = ["https://erp.example/*", "erpclient"]`.'
    )
    accessibility: bool = Field(
        True, description="False leaves the accessibility tree unread: no control names, typed text or field masks."
    )
    pause_key: Annotated[str, AfterValidator(_chord)] = Field(
        "ctrl+alt+shift+p", description="Pauses and resumes recording from any window."
    )
    frame_mb_per_hour: float = Field(200, gt=0, description="Bounds what a video or an animation can cost in frames.")
    policy: Annotated[Path, AfterValidator(Path.expanduser)] | None = Field(
        None, description="A policy file that holds beside the machine's own; `workstation add` also hands it on."
    )
    tray: bool = Field(True, description="Shows the recorder's state in the tray, where the desktop has one.")
