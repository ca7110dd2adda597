"""Opens this machine's journal."""

from deskwise.erasure.coverage import ErasureReader
from deskwise.erasure.filter import ErasureFilter
from deskwise.erasure.second_copy import ErasureCopy
from deskwise.settings import Settings
from deskwise.transport.journal import Journal


def open_journal(settings: Settings) -> Journal:
    """What has been erased can't be written to it."""
    journal = Journal(settings.home / "journal.db")
    copy, erasure_filter = ErasureCopy(settings.home), ErasureFilter(ErasureReader(journal))
    copy.level_with(journal)
    journal.admit = lambda messages: copy.keep(erasure_filter.admit(messages))
    return journal
