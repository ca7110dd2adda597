"""Settings of annotation."""

from pydantic import Field

from deskwise.schemas.settings import Section


class AnnotationSettings(Section):
    placeholders: bool | None = Field(
        None,
        description="Keeps only `{Field}` in place of typed values. Unless set, it is on when `kafka` is set.",
    )
    image_characters: int = Field(
        1000,
        ge=0,
        le=5000,
        description="Characters that are read of an agent's screenshot, so that it may show them; the rest is barred. "
        "Each costs about 1.5 ms.",
    )

    @property
    def keeps_placeholders(self) -> bool:
        """`placeholders`, resolved. `kafka` belongs to another section of the joined settings."""
        return bool(getattr(self, "kafka", None)) if self.placeholders is None else self.placeholders
