"""Settings of `gaps --research`."""

from typing import Literal

from pydantic import AnyHttpUrl, Field, SecretStr, field_validator

from deskwise.producers.research.sites import TrustedSites
from deskwise.schemas.settings import Names, Section


class ResearchSettings(Section):
    research_url: AnyHttpUrl | None = Field(
        None, description="The search endpoint of `gaps --research`. Unset, nothing is ever looked up."
    )
    research_provider: Literal["searxng", "brave"] = Field("searxng", description="Its API: `searxng` or `brave`.")
    research_key: SecretStr | None = Field(None, description="Brave's API key.")
    research_sites: Names = Field(
        (), description="The only sites that are read, like `help.example.com`, `*.example.com` or `example.com/docs`."
    )

    @field_validator("research_sites")
    @classmethod
    def _check_sites(cls, sites: tuple[str, ...]) -> tuple[str, ...]:
        TrustedSites(sites)
        return sites
