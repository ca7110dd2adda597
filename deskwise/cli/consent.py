"""Commands that show, give and withdraw consent to recording."""

from typing import TYPE_CHECKING

import typer

from deskwise.cli.terminal import Allow, Json, Yes, note, say, say_json

if TYPE_CHECKING:
    from deskwise.settings import Settings

commands = typer.Typer()
_consent = typer.Typer(help="Show, give or withdraw consent to recording.", no_args_is_help=True)
commands.add_typer(_consent, name="consent")


@_consent.command()
def show(json: Json = False) -> None:
    """Show who agreed to what, and when."""
    from deskwise.hosting.consenting import company_notice
    from deskwise.producers.consent import read_consent
    from deskwise.settings import load_settings

    settings = load_settings()
    consent, (notice, digest) = read_consent(settings.home), company_notice(settings)
    if json:
        say_json(consent)
    elif consent is None:
        say("no consent has been given")
    elif consent.revoked_at:
        say(f"consent was revoked on {consent.revoked_at:%Y-%m-%d %H:%M} UTC")
    else:
        say(f"{consent.user} agreed on {consent.at:%Y-%m-%d %H:%M} UTC to recording: {', '.join(consent.scope)}")
    if notice and not json:
        agreed = consent and not consent.revoked_at and consent.notice == digest
        say(f"\nyour company's notice, {'as agreed to' if agreed else 'not agreed to'} (SHA-256 {digest}):\n{notice}")


@_consent.command()
def grant(allow: Allow = None, yes: Yes = False) -> None:
    """Agree to the recording of the allowed applications."""
    from deskwise.hosting.consenting import require_consent
    from deskwise.settings import load_settings

    settings = load_settings(allow=allow)
    require_consent(settings, yes)
    _tell_the_team(settings)
    note("consent is on record")


@_consent.command()
def revoke() -> None:
    """Withdraw consent. A running recorder stops."""
    from contextlib import suppress

    from deskwise.hosting.consenting import put_on_record
    from deskwise.producers.consent import revoke_consent
    from deskwise.producers.control import NotRunningError, send
    from deskwise.settings import load_settings

    settings = load_settings()
    try:
        revoke_consent(settings.home)
    finally:
        # Even if a full disk keeps the withdrawal from being stored.
        with suppress(NotRunningError):
            send(settings.home, "revoke")
    put_on_record(settings)
    _tell_the_team(settings)
    note("consent is revoked, and nothing is being recorded")


def _tell_the_team(settings: "Settings") -> None:
    if settings.kafka:
        from deskwise.hosting.notices import send_spool

        send_spool(settings)
