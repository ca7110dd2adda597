"""The base of each folder's settings. `deskwise.settings` joins them into one flat set of names."""

from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field


def _split(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_split)]
"""A list in the file, or comma-separated in the environment."""


def default_home() -> Path:
    return platformdirs.user_data_path("deskwise", appauthor=False)


class Section(BaseModel):
    """Each field's description gives its reason, and becomes its line in the manual."""

    model_config = ConfigDict(frozen=True, defer_build=True, extra="forbid", allow_inf_nan=False)

    home: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=default_home, description="Where data and `config.toml` live."
    )
