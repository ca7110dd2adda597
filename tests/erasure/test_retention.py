import time
from datetime import UTC, datetime, timedelta

from deskwise.schemas.evidence import Image, Shot
from deskwise.schemas.feedback import RunStep
from tests.machine import entries, files_holding, images, put
from tests.sinks.evidence import ran, shown

OLD, SHARED, SCREENSHOT, STRAY = (Image.of(bytes([number]), "image/png") for number in range(4))


def aged(evidence, days, **changes):
    return evidence.model_copy(update={"at": datetime.now(UTC) - timedelta(days=days), **changes})


def test_images_and_reports_go_in_their_time_and_entries_stay_as_they_were(home, monkeypatch):
    old = aged(shown("old", shots=[Shot(before=OLD.hash, after=SHARED.hash)]), 40)
    steps = (RunStep(action="type", target="Search for", text="Quix", image=SCREENSHOT.hash),)
    failures = [
        aged(ran(f"r{n}", old, "failure", reason="It moved", stop=0), 20, task="Zorblatt", steps=steps)
        for n in range(3)
    ]
    new = aged(shown("new", "Sort", ["Sort"], shots=[Shot(before=SHARED.hash)]), 1)
    put(OLD, SHARED, SCREENSHOT, STRAY, old, *failures, new)
    before = entries()
    assert (before["Find text"].status, len(images())) == ("retired", 4)

    put(image_days=30, feedback_days=10)
    assert (entries(), images()) == (before, {SHARED.hash, STRAY.hash})
    tomorrow = time.time() + 86_401
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    put(image_days=30, feedback_days=10)
    assert (entries(), images(), files_holding(home, "zorblatt", "quix")) == (before, {SHARED.hash}, [])
