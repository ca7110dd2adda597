"""`token add`, `list` and `revoke`."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from deskwise.cli.terminal import Json, note, say, say_json

if TYPE_CHECKING:
    from deskwise.serving.access.tokens import Tokens

commands = typer.Typer()
_token = typer.Typer(help="Manage the server's tokens. Run it where the server runs.", no_args_is_help=True)
commands.add_typer(_token, name="token")

_Name = Annotated[str, typer.Argument(metavar="NAME")]


def _open() -> "closing[Tokens]":
    from deskwise.serving.access.tokens import Tokens
    from deskwise.settings import load_settings

    settings = load_settings()
    if settings.url:
        note(f"These are the tokens of {settings.home}, whichever server `url` names.")
    return closing(Tokens(settings))


def _audit(action: str, **details: str | None) -> None:
    from deskwise.settings import load_settings
    from deskwise.transport import audit

    audit.note(load_settings(), action, **details)


@_token.command()
def add(
    name: _Name,
    role: Annotated[
        Literal["read", "report", "verify", "admin"], typer.Option(help="Each may do all that those before it may.")
    ] = "read",
    app: Annotated[list[str] | None, typer.Option("--app", metavar="APP", help="Limit it to this application.")] = None,
    contributor: Annotated[str | None, typer.Option(metavar="ID", help="The person whom it stands for.")] = None,
    json: Json = False,
) -> None:
    """Make a token and print it, this once."""
    with _open() as tokens:
        secret = tokens.add(name, role, app or (), contributor)
    _audit("token", name=name, role=role, contributor=contributor)
    if json:
        say_json({"name": name, "role": role, "token": secret})
    else:
        say(secret)
        note("Keep it now: only its hash is stored.")


@_token.command("list")
def list_tokens(json: Json = False) -> None:
    """List the tokens, without their secrets."""
    with _open() as tokens:
        known = tokens.all()
    if json:
        say_json(known)
        return
    for token in known:
        state = f"revoked {token.revoked_at:%Y-%m-%d}" if token.revoked_at else f"made {token.created_at:%Y-%m-%d}"
        facts = [", ".join(token.apps) or "all applications", token.contributor and f"contributor {token.contributor}"]
        say(f"{token.name:<20}  {token.role:<6}  {state:<18}  {'; '.join(filter(None, facts))}")
    if not known:
        note("No tokens yet. Make one with `deskwise token add NAME --role report`.")


@_token.command()
def revoke(name: _Name) -> None:
    """Revoke a token. A running server refuses it at once."""
    with _open() as tokens:
        tokens.revoke(name)
    _audit("token-revoked", name=name)
    note(f"Revoked {name}.")
