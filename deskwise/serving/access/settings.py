"""Settings of the server, and of what talks to one."""

import ipaddress
from pathlib import Path

from pydantic import Field, SecretStr, field_validator

from deskwise.schemas.settings import Names, Section


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class ServerSettings(Section):
    host: str = Field("127.0.0.1", description="The address that the server binds. Any but loopback wants TLS.")
    port: int = Field(8737, ge=0, le=65535, description="The server's port; 0 takes any free one.")
    allowed_hosts: Names = Field(
        (), description="Names or globs that clients reach the server by. Others are refused, against DNS rebinding."
    )
    server_certificate: Path | None = Field(None, description="A PEM certificate chain, which turns on HTTPS.")
    server_key: Path | None = Field(None, description="Its PEM private key, unless the same file holds it.")
    url: str | None = Field(
        None, description="A server for the reading commands, `feedback`, `watch`, `mcp` and `run`."
    )
    token: SecretStr | None = Field(
        None, description="For a server, the admin token in place of the one that it makes. For a client, its token."
    )
    requests_per_minute: int = Field(
        12_000, ge=1, description="For each token, all at once if it likes. An agent makes a few for each task."
    )
    max_request_mb: int = Field(
        32, ge=1, description="The largest request body: room for a run with a screenshot at each of fifty steps."
    )
    max_subscribers: int = Field(500, ge=1, description="Open update streams. Each takes a file descriptor.")
    gap_days: float = Field(
        30, ge=0, description="How long failed tasks and searches that found nothing are listed; 0 keeps none."
    )

    @field_validator("token")
    @classmethod
    def _fits_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        text = token.get_secret_value().strip() if token else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("a token is printable ASCII")
        return SecretStr(text) if text else None

    @property
    def admin_token_file(self) -> Path:
        return self.home / "admin-token"
