"""Settings of annotation."""

from pydantic import Field

from deskwise.schemas.settings import Section


class AnnotationSettings(Section):
    placeholders: bool | None = Field(
        None,
        description="Keeps only `{Field}` in place of typed values. Unless set, it is on when `kafka` is set.",
    )
    image_characters: int = Field(
        20,
        ge=0,
        le=5000,
        description="Characters a step that are read so that keyframes may show them; all other text is barred. "
        "Each costs about 1.5 ms, so raise it if a model or people look at the keyframes.",
    )

    @property
    def keeps_placeholders(self) -> bool:
        """`placeholders`, resolved. `kafka` belongs to another section of the joined settings."""
        return bool(getattr(self, "kafka", None)) if self.placeholders is None else self.placeholders
