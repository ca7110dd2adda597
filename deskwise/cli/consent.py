"""Commands that show, give and withdraw consent to recording."""

import typer

from deskwise.cli.terminal import Allow, Json, Yes, note, say, say_json

commands = typer.Typer()
_consent = typer.Typer(help="Show, give or withdraw consent to recording.", no_args_is_help=True)
commands.add_typer(_consent, name="consent")


@_consent.command()
def show(json: Json = False) -> None:
    """Show who agreed to what, and when."""
    from deskwise.producers.consent import read_consent
    from deskwise.settings import load_settings

    consent = read_consent(load_settings().home)
    if json:
        say_json(consent)
    elif consent is None:
        say("no consent has been given")
    elif consent.revoked_at:
        say(f"consent was revoked on {consent.revoked_at:%Y-%m-%d %H:%M} UTC")
    else:
        say(f"{consent.user} agreed on {consent.at:%Y-%m-%d %H:%M} UTC to recording: {', '.join(consent.scope)}")


@_consent.command()
def grant(allow: Allow = None, yes: Yes = False) -> None:
    """Agree to the recording of the allowed applications."""
    from deskwise.hosting.recording import require_consent
    from deskwise.settings import load_settings

    require_consent(load_settings(allow=allow), yes)
    note("consent is on record")


@_consent.command()
def revoke() -> None:
    """Withdraw consent. A running recorder stops."""
    from contextlib import suppress

    from deskwise.producers.consent import revoke_consent
    from deskwise.producers.control import NotRunningError, send
    from deskwise.settings import load_settings

    home = load_settings().home
    try:
        revoke_consent(home)
    finally:
        # Even if a full disk keeps the withdrawal from being stored.
        with suppress(NotRunningError):
            send(home, "revoke")
    note("consent is revoked, and nothing is being recorded")
