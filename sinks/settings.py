"""Settings of merging and the store."""

from pydantic import Field

from deskwise.schemas.settings import Section


class StoreSettings(Section):
    embedding_model: str | None = Field(
        None,
        min_length=1,
        description="A sentence-transformers model, by name or folder. Unset, the store keeps the model that it has.",
    )
    review: bool = Field(False, description="Holds every new entry as pending until a person approves it.")
    retire_after: int = Field(
        3, ge=1, description="Verified failures in a row that retire an entry. One or two may be the agent's fault."
    )
