import re

import httpx
import pytest

from deskwise.schemas.entry import Plan, Step
from tests.serving.site import ADMIN, Site, bearer, run
from tests.sinks.evidence import shown

ROLES = ["read", "report", "verify", "admin"]
NEEDS = {
    "report_run": "report",
    "add_document": "admin",
    "edit_entry": "admin",
    "delete_entry": "admin",
    "read_audit": "admin",
    "list_workstations": "admin",
}


def status_of(site, method, path, headers):
    with site.http.stream(method, path, json={} if method in ("POST", "PATCH") else None, headers=headers) as answer:
        return answer.status_code


def test_every_protected_route_refuses_a_missing_revoked_or_under_privileged_token(site, app):
    routes = [
        (method.upper(), re.sub(r"\{\w+\}", "x", path), NEEDS.get(operation["operationId"], "read"))
        for path, methods in site.http.get("/openapi.json").json()["paths"].items()
        for method, operation in methods.items()
        if path != "/healthz"
    ]
    assert len(routes) >= 13
    tokens, revoked = {role: site.token(role) for role in ROLES}, site.token("admin", name=app)
    site.service.tokens().revoke(app)
    for method, path, needed in [*routes, ("POST", "/mcp", "read")]:
        for header in ("", "Bearer", f"Basic {ADMIN}", "Bearer wrong", f"Bearer {revoked}"):
            assert status_of(site, method, path, {"Authorization": header}) == 401, (method, path, header)
        for role, token in tokens.items():
            status = status_of(site, method, path, bearer(token))
            assert (status == 403) == (ROLES.index(role) < ROLES.index(needed)), (method, path, role)
            assert status != 401 and status < 500
    # What an erasure needs depends on its body.
    erasure = {"app": app, "dry_run": True}
    statuses = [
        site.http.post("/v1/erasures", json=erasure, headers=bearer(each)).status_code for each in tokens.values()
    ]
    assert statuses == [403, 403, 403, 200]


def test_the_open_routes_need_no_token_and_name_no_application(site, app):
    site.teach(shown(app, app=app))
    site.get("entries", app=app)
    with httpx.Client(base_url=site.url) as http:
        answers = [http.get(path) for path in ("/healthz", "/metrics", "/openapi.json")]
        assert http.get("/v1/entries").status_code == 401
    assert [(answer.status_code, app in answer.text) for answer in answers] == [(200, False)] * 3
    assert 'deskwise_request_seconds_count{route="list_entries",status="200"}' in answers[1].text


def test_a_limited_token_sees_nothing_of_other_applications(site, app):
    other, token = f"{app}-other", site.token("admin", app)
    cursor = site.get("changes")["cursor"]
    ours, theirs = site.teach(shown(app, app=app)), site.teach(shown(other, app=other))
    both = Plan(steps=[Step(action="click", target="Find", app=each) for each in (app, other)])
    crossing = site.teach(shown(f"{app}-both", app=app).model_copy(update={"plan": both}))
    site.report(run(other, reason="It broke", used=[theirs]))

    assert [hit["id"] for hit in site.search("find text", token, min_score=0)] == [ours]
    assert site.http.post("/v1/prompt", json={"task": "find text"}, headers=bearer(token)).json()["used"] == [ours]
    assert [entry["id"] for entry in site.get("entries", token, status="all")["entries"]] == [ours]
    assert site.get("gaps", token)["gaps"] == []
    assert site.report(run(app, used=[theirs, crossing]), token)["used"] == []
    for hidden in (theirs, crossing):
        for method, path in (("GET", ""), ("GET", "/revisions"), ("PATCH", ""), ("DELETE", "")):
            assert status_of(site, method, f"/v1/entries/{hidden}{path}", bearer(token)) == 404
    for path in ("entries", "gaps", "changes", "updates"):
        assert status_of(site, "GET", f"/v1/{path}?app={other}", bearer(token)) == 403
    document = {"application": other, "request": "x", "guidance": ["y"]}
    for path, body in (("search", {"query": "x", "app": other}), ("feedback", run(other)), ("documents", document)):
        assert site.http.post(f"/v1/{path}", json=body, headers=bearer(token)).status_code == 403

    for entry_id in (theirs, crossing, ours):
        site.http.delete(f"/v1/entries/{entry_id}")
    site.pipeline.drain()
    updates = site.get("changes", token, cursor=cursor)["updates"]
    assert [(update["op"], update["id"]) for update in updates] == [("upsert", ours), ("delete", ours)]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Host": "["}, 400),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused(site, headers, status):
    assert site.http.get("/healthz", headers=headers).status_code == status


def test_the_limits_and_the_allowed_hosts_follow_the_settings(home):
    flags = {"max_request_mb": 1, "requests_per_minute": 4, "max_subscribers": 1, "allowed_hosts": ["*.corp.example"]}
    with Site(home, **flags) as site:
        assert site.http.get("/healthz", headers={"Host": "desk.corp.example"}).status_code == 200
        for content in (b" " * 1_000_001, iter([b" " * 600_000] * 2)):
            answer = site.http.post("/v1/search", content=content, headers={"Content-Type": "application/json"})
            assert (answer.status_code, "max_request_mb" in answer.text) == (413, True)

        with site.http.stream("GET", "/v1/updates", headers=bearer(site.token("read"))):
            site.wait_for_subscribers(1)
            assert status_of(site, "GET", "/v1/updates", bearer(site.token("read"))) == 429

        hasty = bearer(site.token("read"))
        answers = [site.http.get("/v1/entries", headers=hasty) for _ in range(6)]
        assert [answer.status_code for answer in answers] == [200] * 4 + [429] * 2
        assert 0 < int(answers[-1].headers["Retry-After"]) <= 15
        assert site.get("entries", site.token("read"))["entries"] == []
