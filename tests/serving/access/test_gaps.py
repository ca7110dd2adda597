import time

from deskwise.serving.access import gaps
from deskwise.settings import load_settings


def test_searches_cannot_push_out_failed_tasks_and_all_expire(monkeypatch):
    monkeypatch.setattr(gaps, "_MAX_GAPS", 3)
    listed = gaps.GapList(load_settings(gap_days=1))
    listed.failed("erp", "Pay", None, "run-1", "No button")
    for number in range(6):
        listed.missed(None, f"Search {number}", None)
    assert [gap.task for gap in listed.most_wanted(())] == ["Pay", "Search 5", "Search 4", "Search 3"]
    later = time.time() + 86401
    monkeypatch.setattr(time, "time", lambda: later)
    assert listed.most_wanted(()) == []
