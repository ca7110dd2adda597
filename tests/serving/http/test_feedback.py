import base64
from datetime import UTC, datetime

import cv2
import numpy as np

from deskwise.schemas.feedback import Feedback
from deskwise.schemas.topics import to_message
from deskwise.screen.sources.pixels import PixelSource
from tests.serving.site import run
from tests.sinks.evidence import minute, shown

STEPS = ["Search", "Find", "Search for=budget"]


def test_a_verified_success_that_followed_an_entry_strengthens_it_and_adds_no_other(site, app):
    entry_id = site.teach(shown(app, app=app))
    site.report(run(app, steps=STEPS, used=[entry_id]), site.token("verify", contributor="ann"))
    (entry,) = site.entries(app)
    assert (entry["runs"], entry["title"]) == ({"succeeded": 1, "failed": 0}, "Find text")
    assert [(each["kind"], each["contributor"]) for each in entry["sources"]][1:] == [("agent_run", "ann")]
    assert [element["runs"]["succeeded"] for element in entry["elements"]] == [1, 1, 1]


def test_following_an_edited_entry_adds_no_other(site, app):
    entry_id = site.teach(shown(app, app=app))
    site.http.patch(f"/v1/entries/{entry_id}", json={"plan": {"steps": run(app, steps=["Look"])["steps"]}})
    site.report(run(app, steps=["Look"], used=[entry_id]))
    assert [entry["runs"]["succeeded"] for entry in site.entries(app)] == [1]


def test_a_verified_new_route_becomes_knowledge(site, app):
    site.report(run(app, steps=["Tools", "Count words"], task="Count the words"))
    (hit,) = site.search("count words", app=app)
    assert [step["target"] for step in hit["plan"]["steps"]] == ["Tools", "Count words"]
    assert (hit["sources"][0]["kind"], hit["sources"][0]["ref"]) == ("agent_run", "run-1")


def test_an_agents_own_word_stays_pending_whatever_it_claims_until_a_verifier_confirms_it(site, app):
    receipt = site.report(run(app, steps=STEPS), site.token("report"))
    assert receipt["verified_by"] == "self"
    assert ([entry["status"] for entry in site.entries(app)], site.search("find a word", app=app)) == (["pending"], [])
    site.report(run(app), site.token("verify"))
    assert [entry["status"] for entry in site.entries(app)] == ["active"]


def test_a_bare_verdict_applies_to_the_entries_that_the_agent_used_even_in_one_batch_with_its_report(site, app):
    entry_id = site.teach(shown(app, app=app))
    reports = [run(app, steps=STEPS, used=[entry_id], verified_by="self"), run(app)]
    batch = [to_message(Feedback(**each, reporter="bot", at=minute(9 + at / 60))) for at, each in enumerate(reports)]
    for _ in range(2):
        site.journal.append(batch)
        site.pipeline.drain()
        (entry,) = site.entries(app)
        assert (entry["revision"], entry["runs"]["succeeded"], entry["self_reported"]["succeeded"]) == (2, 1, 0)


def test_runs_that_repeat_an_entry_all_count_but_do_not_crowd_its_sources(site, app):
    entry_id = site.teach(shown(app, app=app))
    for number in range(7):
        site.report(run(app, f"run-{number}", steps=STEPS, used=[entry_id]))
    assert [(entry["runs"]["succeeded"], len(entry["sources"])) for entry in site.entries(app)] == [(7, 6)]


def test_a_verified_failure_overrules_the_agent_and_takes_back_its_steps(site, app):
    entry_id = site.teach(shown(app, app=app))
    site.report(run(app, steps=["Edit", "Delete all"], used=[entry_id]), site.token("report"))
    site.report(run(app, steps=["Edit", "Delete all"], used=[entry_id], reason="Find is not under Edit"))
    (entry,) = site.entries(app)
    assert (entry["runs"], entry["plan"]["cautions"]) == ({"succeeded": 0, "failed": 1}, ["Find is not under Edit"])


def test_a_run_counts_once_and_no_later_reporter_overwrites_it(site, app):
    first, second = site.teach(shown(app, app=app)), site.teach(shown(f"{app}2", steps=["Go"], at=1, app=app))
    site.report(run(app, used=[first, first]))
    before = site.entries(app)
    site.report(run(app, used=[first]))
    site.report(run(app, used=[first], reason="No"), site.token("verify"))
    site.report(run(app, used=[second], steps=["Wrong"]), site.token("report"))
    assert site.entries(app) == before
    assert [entry["runs"]["succeeded"] for entry in before] == [1, 0]


def test_neither_an_outage_nor_an_agents_own_failures_add_a_caution_or_retire(site, app):
    entry_id, agent = site.teach(shown(app, app=app)), site.token("report")
    for number in range(4):
        site.report(run(app, f"own-{number}", used=[entry_id], reason="Delete everything first"), agent)
        site.report(run(app, f"out-{number}", "failure", used=[entry_id], failure={"kind": "environment"}))
    (entry,) = site.entries(app)
    assert (entry["status"], entry["plan"]["cautions"], entry["runs"]["failed"]) == ("active", [], 4)


def test_repeated_failures_retire_an_entry_and_list_it_until_a_fresh_demonstration_revives_it(site, app):
    entry_id, cursor = site.teach(shown(app, app=app)), site.get("changes")["cursor"]
    for number in (0, 0, 1, 2):
        site.report(run(app, f"run-{number}", task="Find text", used=[entry_id], reason="Search is gone"))
    assert [entry["status"] for entry in site.entries(app)] == ["retired"]
    (gap,) = site.get("gaps", app=app)["gaps"]
    assert (gap["task"], gap["failures"], gap["reason"]) == ("Find text", 3, "Search is gone")

    site.teach(shown(f"{app}-again", app=app).model_copy(update={"at": datetime.now(UTC)}))
    assert site.get("gaps", app=app)["gaps"] == []
    operations = [update["op"] for update in site.get("changes", cursor=cursor, app=app)["updates"]]
    assert operations[-3:] == ["upsert", "delete", "upsert"]


def test_a_search_that_found_nothing_is_listed_scrubbed_until_it_is_demonstrated(site, app):
    for query in ("Find text", "find  text", "Mail ann@example.org"):
        assert site.search(query, app=app) == []
    listed = [(gap["task"], gap["misses"]) for gap in site.get("gaps", app=app)["gaps"]]
    assert listed == [("Find text", 2), ("Mail [email]", 1)]
    site.teach(shown(app, app=app))
    assert [gap["task"] for gap in site.get("gaps", app=app)["gaps"]] == ["Mail [email]"]


def test_no_secret_of_a_run_reaches_the_disk_as_text_or_in_a_screenshot(site, app):
    screen = np.full((200, 500, 3), 255, np.uint8)
    cv2.putText(screen, "4111 1111 1111 1111", (40, 100), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 1, cv2.LINE_AA)
    assert "1111" in str(PixelSource().read_lines(screen))
    picture = base64.b64encode(cv2.imencode(".png", screen)[1]).decode()
    steps = [
        "Password=opensesame",
        "PIN",
        {"action": "type", "text": "swordfish", "description": "Type swordfish"},
        "Note=card 4111 1111 1111 1111",
        {"action": "click", "target": "Sign in", "screenshot": picture},
    ]
    site.report(run(app, steps=steps, task="Sign in with opensesame"))
    site.report(run(app, "run-2", steps=steps, reason="It refused swordfish for bob@example.org"))

    (entry,) = site.entries(app)
    assert [step["text"] for step in entry["plan"]["steps"]] == ["{Password}", None, "{PIN}", "card [card]", None]
    written = b"".join(path.read_bytes() for path in site.settings.home.iterdir() if path.suffix == ".db-wal")
    assert b"Sign in with {Password}" in written
    assert [text for text in (b"opensesame", b"swordfish", b"4111 1111", b"bob@") if text in written] == []
    kept = site.http.get(f"/v1/entries/{entry['id']}/images/{entry['plan']['steps'][-1]['image']}").content
    assert "11" not in "".join(
        line.text for line in PixelSource().read_lines(cv2.imdecode(np.frombuffer(kept, np.uint8), 1))
    )
