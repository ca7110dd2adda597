"""Which HTTP status answers which error."""

from deskwise.schemas.errors import FormatError, InputError
from deskwise.serving.access.callers import ConflictError, NotFoundError, RefusedError, TokenBusyError

# The first that fits. A `FormatError` here is about what is stored, so it is not the caller's fault.
_STATUSES = (
    (RefusedError, 403),
    (NotFoundError, 404),
    (ConflictError, 409),
    (TokenBusyError, 429),
    (FormatError, 503),
    (InputError, 422),
)


def status_of(error: Exception) -> int:
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 503)
