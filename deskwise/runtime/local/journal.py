"""Opens this machine's journal."""

from deskwise.erasure.coverage import ErasureReader
from deskwise.erasure.filter import ErasureFilter
from deskwise.settings import Settings
from deskwise.transport.journal import Journal


def open_journal(settings: Settings) -> Journal:
    """What has been erased can't be written to it."""
    journal = Journal(settings.home / "journal.db")
    journal.admit = ErasureFilter(ErasureReader(journal)).admit
    return journal
