"""Holds consent against the company's policy, and puts each change of it on record."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

from deskwise.producers.capture.policy import Policy
from deskwise.producers.consent import grant_consent, read_consent, revoke_consent, scope_of
from deskwise.producers.control import NotRunningError, send
from deskwise.producers.enrolment import policies
from deskwise.runtime.choice import open_backend
from deskwise.settings import Settings


def company_notice(settings: Settings) -> tuple[str, str | None]:
    """Its text and its hash. Line ends play no part in either."""
    notices = ("\n".join(policy.notice.strip().splitlines()) for policy in policies(settings.home, settings.policy))
    text = "\n\n".join(dict.fromkeys(filter(None, notices)))
    return text, hashlib.sha256(text.encode()).hexdigest() if text else None


def must_ask(settings: Settings) -> bool:
    return any(policy.forbid_yes for policy in policies(settings.home, settings.policy))


def has_consent(settings: Settings) -> bool:
    consent = read_consent(settings.home)
    if not consent or not consent.covers(scope_of(settings)):
        return False
    return company_notice(settings)[1] in (None, consent.notice) and (consent.asked or not must_ask(settings))


def give_consent(settings: Settings, *, asked: bool) -> None:
    """To the allow-list and the company's notice."""
    grant_consent(settings.home, scope_of(settings), company_notice(settings)[1], asked=asked)
    _put_on_record(settings)


def withdraw_consent(settings: Settings) -> None:
    """A running recorder stops, even if a full disk keeps the withdrawal from being stored."""
    try:
        revoke_consent(settings.home)
    finally:
        with suppress(NotRunningError):
            send(settings.home, "revoke")
    _put_on_record(settings)


def widen_consent(settings: Settings, allow: Sequence[str]) -> None:
    """For a person who has agreed to the notice, and now chooses the applications themselves."""
    Policy(settings.model_copy(update={"allow": tuple(allow)})).check_cap()
    grant_consent(settings.home, tuple(allow), company_notice(settings)[1], asked=True)
    _put_on_record(settings)


def _put_on_record(settings: Settings) -> None:
    with open_backend(settings) as backend:
        backend.record_consent()
