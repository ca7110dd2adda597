"""Errors that people read. Each message is one line that names the input, the cause and the fix."""


class DeskwiseError(Exception):
    """Something that the person running Deskwise can put right. Commands exit with 1."""


class InputError(DeskwiseError):
    """Bad usage, a bad setting or a bad file. Commands exit with 2."""


class FormatError(InputError):
    """Bytes that are not a record which this release can read."""


class UnavailableError(DeskwiseError):
    """A broker, store or model is out of reach for now. The same call may succeed later."""


class StoreLostError(UnavailableError):
    """The store lacks what the log has published, and must be rebuilt."""
