"""Where Weaviate is."""

from pydantic import AnyHttpUrl, Field, SecretStr

from deskwise.schemas.settings import Section


class WeaviateSettings(Section):
    weaviate: AnyHttpUrl | None = Field(None, description="Weaviate's URL. Unset, the store is a SQLite file.")
    weaviate_grpc_port: int = Field(50051, ge=1, le=65535, description="Its gRPC port, on the same host.")
    weaviate_key: SecretStr | None = Field(None, description="Its API key.")
    weaviate_prefix: str = Field(
        "Deskwise",
        pattern="^[A-Z][A-Za-z0-9_]{0,99}$",
        description="Starts the name of each collection, so that several stores can share one server.",
    )
