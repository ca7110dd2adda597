"""Whether a person or a verifier stands behind the words of a run that only its own agent reported."""

from collections.abc import Sequence
from typing import TypeVar

from deskwise.schemas.evidence import Edit, HowTo, RunResult
from deskwise.schemas.wording import wording_id

_Claim = TypeVar("_Claim", bound=HowTo)


def vouched_claim(claims: Sequence[_Claim], edits: Sequence[Edit], successes: Sequence[RunResult]) -> _Claim | None:
    """The first unconfirmed run whose own wording a person approved, or a verified success named. Oldest first."""
    vouchers: list[Edit | RunResult] = [*(edit for edit in edits if edit.status == "active"), *successes]
    named = {each.vouches_for for each in vouchers}
    # An older record names no wording, and can only have meant the first run, if that was there by then.
    if any(each.vouches_for is None and each.at >= claims[0].at for each in vouchers):
        return claims[0]
    return next((claim for claim in claims if wording_id(claim.ref, claim.at) in named), None)
