"""Commands that show, give and withdraw consent to recording."""

from typing import TYPE_CHECKING

import typer

from deskwise.cli.terminal import Allow, Json, Yes, agrees, can_ask, note, say, say_json
from deskwise.schemas.errors import InputError

if TYPE_CHECKING:
    from deskwise.settings import Settings

commands = typer.Typer()
_consent = typer.Typer(help="Show, give or withdraw consent to recording.", no_args_is_help=True)
commands.add_typer(_consent, name="consent")

_QUESTION = """Deskwise will record your clicks, keys and the screen in: {scope}.
Other windows are blacked out, and password fields are masked. {pause_key} pauses.
It keeps its data in {place}. `deskwise consent revoke` withdraws your consent.
Record?"""


def require_allowed(settings: "Settings") -> None:
    if not settings.allow:
        raise InputError("no application is allowed, so nothing would be recorded; name one with --allow")


def require_consent(settings: "Settings", yes: bool) -> None:
    """Returns once consent to the allow-list is on record: from before, from `yes`, or from asking at the terminal."""
    from deskwise.commands.consent import company_notice, give_consent, has_consent, must_ask
    from deskwise.producers.capture.policy import Policy
    from deskwise.producers.consent import scope_of
    from deskwise.runtime.choice import open_backend

    Policy(settings).check_cap()
    if has_consent(settings):
        return
    asks = not yes or must_ask(settings)
    if asks and not can_ask():
        if must_ask(settings):
            raise InputError("your company's policy forbids --yes; run `deskwise consent grant` in a terminal")
        raise InputError("recording this needs your consent; run the command in a terminal, or add --yes")
    if notice := company_notice(settings)[0]:
        note(f"{notice}\n")
    scope = ", ".join(scope_of(settings)) or "the applications that you allow later"
    place = open_backend(settings).destination
    if asks and not agrees(_QUESTION.format(scope=scope, pause_key=settings.pause_key, place=place)):
        raise InputError("nothing is recorded without your consent; answer y to give it")
    give_consent(settings, asked=asks)


@_consent.command()
def show(json: Json = False) -> None:
    """Show who agreed to what, and when."""
    from deskwise.commands.consent import company_notice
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
    from deskwise.settings import load_settings

    settings = load_settings(allow=allow)
    require_consent(settings, yes)
    _tell_the_team(settings)
    note("consent is on record")


@_consent.command()
def revoke() -> None:
    """Withdraw consent. A running recorder stops."""
    from deskwise.commands.consent import withdraw_consent
    from deskwise.settings import load_settings

    settings = load_settings()
    withdraw_consent(settings)
    _tell_the_team(settings)
    note("consent is revoked, and nothing is being recorded")


def _tell_the_team(settings: "Settings") -> None:
    from deskwise.runtime.choice import open_backend

    with open_backend(settings) as backend:
        backend.send_spool()
