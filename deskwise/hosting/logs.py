"""Opens the transport that the settings choose."""

from deskwise.settings import Settings
from deskwise.transport.journal import Journal
from deskwise.transport.log import Log


def open_journal(settings: Settings) -> Journal:
    return Journal(settings.home / "journal.db")


def open_log(settings: Settings) -> Log:
    return open_journal(settings)
