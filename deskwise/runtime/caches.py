"""What a server or a worker keeps beside the log and the store, and must clear after an erasure."""

from contextlib import closing

from deskwise.erasure.coverage import Erased
from deskwise.settings import Settings


def clear_caches(settings: Settings, erased: Erased) -> None:
    """All of a model's cached replies, and the failed searches and tasks that `erased` covers."""
    if (settings.home / "model.db").exists():
        from deskwise.llm.ledger import UsageLedger

        with closing(UsageLedger(settings.home)) as ledger:
            ledger.forget_replies()
    if (settings.home / "gaps.db").exists():
        from deskwise.serving.access.gaps import GapList

        with closing(GapList(settings)) as gaps:
            gaps.erase(erased)
