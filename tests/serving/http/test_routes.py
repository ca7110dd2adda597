import base64
from datetime import UTC, datetime, timedelta

import pytest

from deskwise.schemas.evidence import Image, Shot
from tests.serving.site import bearer, run
from tests.sinks.evidence import shown
from tests.waiting import wait_for

CARD = "4111 1111 1111 1111"


def test_a_document_becomes_searchable_and_a_later_one_revises_it(site, app):
    document = {"id": "d1", "application": app, "request": "Print a page", "guidance": ["Open File", f"Pay {CARD}"]}
    answer = site.http.post("/v1/documents", json=document)
    assert answer.status_code == 202
    (hit,) = wait_for(lambda: site.search("print the page", app=app))
    assert (hit["id"], hit["sources"][0]["ref"]) == (answer.json()["id"], "d1")
    assert hit["plan"]["steps"][1]["description"] == "Pay [card]"
    site.http.post("/v1/documents", json=document | {"guidance": ["Press ctrl+p"]})
    site.pipeline.drain()
    assert [each["revision"] for each in site.get(f"entries/{hit['id']}/revisions")["revisions"]] == [1, 2]


def test_a_prompt_names_what_it_used_and_is_empty_when_nothing_fits(site, app):
    entry_id = site.teach(shown(app, app=app))
    prompt = site.http.post("/v1/prompt", json={"task": "find text", "app": app}).json()
    assert (prompt["used"], prompt["conflicts"]) == ([entry_id], [])
    assert "Search for" in prompt["text"]
    assert site.http.post("/v1/prompt", json={"task": "bake sourdough bread", "app": app}).json()["text"] == ""


def test_pages_list_each_entry_once_in_order_across_a_tokens_applications(site, app):
    apps = [app, f"{app}-b"]
    ids = [site.teach(shown(f"{app}{at}", steps=[f"Item {at}"], at=at, app=apps[at % 2])) for at in range(5)]
    token, listed, page = site.token("read", *apps), [], {"next": ""}
    while page["next"] is not None:
        page = site.get("entries", token, limit=2, after=page["next"])
        listed += [entry["id"] for entry in page["entries"]]
    assert listed == ids


def test_an_edit_is_scrubbed_read_back_at_once_and_survives_a_later_demonstration(site, app):
    entry_id = site.teach(shown(app, app=app))
    change = {"title": "Look for a word", "plan": {"cautions": [f"Never type {CARD}"]}}
    edited = site.http.patch(f"/v1/entries/{entry_id}", json=change).json()
    assert (edited["revision"], edited["plan"]["cautions"], len(edited["plan"]["steps"])) == (
        2,
        ["Never type [card]"],
        3,
    )
    site.teach(shown(f"{app}-again", app=app, at=5))
    assert site.get(f"entries/{entry_id}")["title"] == "Look for a word"


def test_an_edit_keeps_no_password(site, app):
    entry_id = site.teach(shown(app, app=app))
    step = {"action": "type", "target": "Password", "text": "opensesame", "description": "Type opensesame"}
    assert "opensesame" not in site.http.patch(f"/v1/entries/{entry_id}", json={"plan": {"steps": [step]}}).text


def test_retire_restore_and_delete(site, app):
    path = f"/v1/entries/{site.teach(shown(app, app=app))}"
    for status, found in (("retired", 0), ("active", 1)):
        assert site.http.patch(path, json={"status": status}).json()["status"] == status
        assert len(site.search("find text", app=app)) == found
    assert [site.http.request(method, path).status_code for method in ("DELETE", "GET", "DELETE")] == [204, 404, 404]


def test_runs_and_edits_take_effect_on_an_entry_from_a_clock_that_runs_ahead(site, app):
    entry_id = site.teach(shown(app, app=app).model_copy(update={"at": datetime.now(UTC) + timedelta(minutes=5)}))
    for number in range(3):
        site.report(run(app, f"run-{number}", used=[entry_id], reason="Gone"))
    assert site.get(f"entries/{entry_id}")["status"] == "retired"
    assert site.http.patch(f"/v1/entries/{entry_id}", json={"status": "active"}).json()["status"] == "active"
    site.http.delete(f"/v1/entries/{entry_id}")
    assert site.entries(app) == []


def test_an_image_is_served_only_through_an_entry_that_shows_it(site, app):
    image = Image.of(app.encode(), "image/png")
    showing = site.teach(shown(app, steps=["Save"], app=app, shots=[Shot(after=image.hash)]), image)
    answer = site.http.get(f"/v1/entries/{showing}/images/{image.hash}")
    assert (answer.content, answer.headers["content-type"]) == (app.encode(), "image/png")

    other = site.teach(shown(f"{app}-b", app=f"{app}-b"))
    token = bearer(site.token("admin", f"{app}-b"))
    steps = [{"action": "click", "target": "Go", "image": image.hash}]
    assert site.http.patch(f"/v1/entries/{other}", json={"plan": {"steps": steps}}, headers=token).status_code == 200
    for entry_id in (showing, other):
        assert site.http.get(f"/v1/entries/{entry_id}/images/{image.hash}", headers=token).status_code == 404


def test_witnesses_hear_which_revision_went_to_whom(site, app):
    entry_id, heard = site.teach(shown(app, app=app)), []
    site.service.access_listeners.append(heard.append)
    site.search("find text", site.token("read", name=app), app=app)
    site.service.access_listeners.remove(heard.append)
    assert [(each.caller.name, each.kind, each.entries) for each in heard] == [(app, "search", [(entry_id, 1)])]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("search", b"{", "not JSON"),
        ("search", b"[" * 100_000, "not JSON"),
        ("search", b'{"query": "\\ud800"}', "not JSON"),
        ("search", b'{"query": " "}', "query: it is empty"),
        ("search", b'{"query": "x", "k": 0}', "k: "),
        ("prompt", {"task": "x", "screenshot": "é"}, "not base64"),
        ("prompt", {"task": "x", "screenshot": base64.b64encode(b"no picture").decode()}, "not a PNG"),
        ("feedback", run("a", outcome="fine"), "outcome: "),
        ("feedback", run("a", steps=["x" * 4000] * 100), "shorten"),
        ("documents", {"request": "x", "guidance": ["y"]}, "names no application"),
    ],
    ids=range(10),
)
def test_bad_input_gets_one_line_that_names_the_cause(site, path, body, cause):
    sent = {"content" if isinstance(body, bytes) else "json": body}
    answer = site.http.post(f"/v1/{path}", **sent, headers={"Content-Type": "application/json"})
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


def test_an_edit_is_read_back_though_the_store_shows_its_evidence_before_its_entry(site, app, monkeypatch):
    entry_id, store = site.teach(shown(app, app=app)), site.service.store
    stale = [store.rows([entry_id])] * 30
    monkeypatch.setattr(store, "rows", lambda ids, rows=store.rows: stale.pop() if stale else rows(ids))
    assert site.http.patch(f"/v1/entries/{entry_id}", json={"title": "New"}).json()["title"] == "New"
