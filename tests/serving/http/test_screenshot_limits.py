"""One client's screenshots can't hold up the others."""

import base64
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import cv2
import numpy as np

from deskwise.serving.access import screenshots
from tests.serving.site import bearer, run


def with_screenshots(app, run_id, count, width, height):
    picture = base64.b64encode(cv2.imencode(".png", np.full((height, width), 255, np.uint8))[1]).decode()
    return run(app, run_id, steps=[{"action": "click", "target": "Go", "screenshot": picture}] * count)


def test_too_many_pixels_are_refused_before_any_is_decoded_and_fewer_are_taken(site, app, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(screenshots, "decode_screenshot", None)
        answer = site.http.post("/v1/feedback", json=with_screenshots(app, "huge", 5, 6300, 6300))
    assert (answer.status_code, "120 million pixels in all; send fewer" in answer.text) == (422, True)
    site.report(with_screenshots(app, "huge", 1, 6300, 6300))
    (entry,) = site.entries(app)
    kept = site.http.get(f"/v1/entries/{entry['id']}/images/{entry['plan']['steps'][0]['image']}").content
    assert cv2.imdecode(np.frombuffer(kept, np.uint8), cv2.IMREAD_COLOR).shape == (1920, 1920, 3)


def test_no_picture_is_read_at_more_than_a_4k_screens_pixels_and_a_strip_is_refused(site, app):
    large, strip = (
        with_screenshots(app, "", 1, *size)["steps"][0]["screenshot"] for size in ((5000, 5000), (40_000, 1))
    )
    assert screenshots.read_screenshot(large).shape == (2880, 2880, 3)
    answer = site.http.post("/v1/prompt", json={"task": "Find a word", "screenshot": strip})
    assert (answer.status_code, "32,768 pixels long" in answer.text) == (422, True)


def test_a_token_that_floods_is_told_to_wait_and_delays_another_by_one_picture(site, app, monkeypatch):
    greedy, other, widths = site.token("report"), site.token("report"), []
    release, both_queued, read = threading.Event(), threading.Semaphore(0), screenshots.read_screenshot

    def read_once_released(*arguments):
        assert release.wait(60)
        widths.append((pixels := read(*arguments)).shape[1])
        return pixels

    def post(token, report):
        return site.http.post("/v1/feedback", json=report, headers=bearer(token))

    worker = site.service.reported_screenshots()._worker
    monkeypatch.setattr(worker, "submit", lambda *job, submit=worker.submit: (submit(*job), both_queued.release())[0])
    monkeypatch.setattr(screenshots, "read_screenshot", read_once_released)
    with ThreadPoolExecutor(10) as clients:
        try:
            flood = [clients.submit(post, greedy, with_screenshots(app, f"run-{n}", 3, 40, 20)) for n in range(9)]
            refused = next(as_completed(flood, 60)).result()
            assert post(other, run(app, "no pictures")).status_code == 202
            small = clients.submit(post, other, with_screenshots(app, "small", 1, 30, 20))
            assert both_queued.acquire(timeout=60) and both_queued.acquire(timeout=60)
        finally:
            release.set()
    assert (refused.status_code, refused.headers["Retry-After"], small.result().status_code) == (429, "1", 202)
    assert (widths.index(30), len(widths)) == (1, 25)
    assert post(greedy, with_screenshots(app, "as advised", 1, 40, 20)).status_code == 202
