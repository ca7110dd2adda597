"""Asks for consent under the company's policy, and puts each change of it on record."""

import hashlib
import sys
from collections.abc import Sequence
from contextlib import closing

from deskwise.producers.capture.policy import Policy
from deskwise.producers.consent import grant_consent, read_consent, scope_of
from deskwise.producers.enrolment import identity, policies
from deskwise.schemas.audit import consent_event
from deskwise.schemas.errors import InputError
from deskwise.schemas.topics import to_message
from deskwise.settings import Settings
from deskwise.transport.audit import LOCAL, open_audit

_QUESTION = """Deskwise will record your clicks, keys and the screen in: {scope}.
Other windows are blacked out, and password fields are masked. {pause_key} pauses.
It keeps its data in {place}. `deskwise consent revoke` withdraws your consent.
Record? [y/N] """


def company_notice(settings: Settings) -> tuple[str, str | None]:
    """Its text and its hash. Line ends play no part in either."""
    notices = ("\n".join(policy.notice.strip().splitlines()) for policy in policies(settings.home, settings.policy))
    text = "\n\n".join(dict.fromkeys(filter(None, notices)))
    return text, hashlib.sha256(text.encode()).hexdigest() if text else None


def _must_ask(settings: Settings) -> bool:
    return any(policy.forbid_yes for policy in policies(settings.home, settings.policy))


def has_consent(settings: Settings) -> bool:
    consent = read_consent(settings.home)
    if not consent or not consent.covers(scope_of(settings)):
        return False
    return company_notice(settings)[1] in (None, consent.notice) and (consent.asked or not _must_ask(settings))


def require_consent(settings: Settings, yes: bool) -> None:
    """Returns once consent to the allow-list is on record: from before, from `yes`, or from asking at the terminal."""
    Policy(settings).check_cap()
    if has_consent(settings):
        return
    scope, (notice, digest) = scope_of(settings), company_notice(settings)
    asks = not yes or _must_ask(settings)
    if asks and not (sys.stdin and sys.stdin.isatty()):
        if _must_ask(settings):
            raise InputError("your company's policy forbids --yes; run `deskwise consent grant` in a terminal")
        raise InputError("recording this needs your consent; run the command in a terminal, or add --yes")
    if notice:
        print(f"{notice}\n", file=sys.stderr)
    if asks:
        names = ", ".join(scope) or "the applications that you allow later"
        place = f"your team's Kafka at {settings.kafka[0]}" if settings.kafka else settings.home
        print(
            _QUESTION.format(scope=names, pause_key=settings.pause_key, place=place),
            end="",
            file=sys.stderr,
            flush=True,
        )
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise InputError("nothing is recorded without your consent; answer y to give it")
    grant_consent(settings.home, scope, digest, asked=asks)
    put_on_record(settings)


def widen_consent(settings: Settings, allow: Sequence[str]) -> None:
    """For a person who has agreed to the notice, and now chooses the applications themselves."""
    Policy(settings.model_copy(update={"allow": tuple(allow)})).check_cap()
    grant_consent(settings.home, tuple(allow), company_notice(settings)[1], asked=True)
    put_on_record(settings)


def put_on_record(settings: Settings) -> None:
    """In this machine's audit log, or in a team, in the spool on its way to theirs."""
    if settings.kafka:
        from deskwise.hosting.notices import spool_notice

        spool_notice(settings)
    elif consent := read_consent(settings.home):
        with closing(open_audit(settings)) as audit:
            audit.append([to_message(consent_event(consent, identity(settings.home)[0], LOCAL))])
