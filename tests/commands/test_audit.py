import json
from datetime import UTC, datetime, timedelta

from deskwise.cli.consent import require_consent
from deskwise.commands.export import export
from deskwise.runtime.models import open_model
from deskwise.schemas.wire import Value
from deskwise.settings import load_settings
from deskwise.transport.audit import note
from tests.commands import deskwise, deskwise_json
from tests.llm.fake import fake_model
from tests.machine import files_holding
from tests.serving.site import ADMIN, Site, bearer
from tests.sinks.evidence import written


def test_the_log_tells_who_got_which_revision_and_holds_no_content(home, tmp_path):
    require_consent(load_settings(allow=["erp"]), yes=True)
    with Site(home) as site, fake_model(lambda request: {}) as model:
        entry = site.teach(written("doc", "Pay Zorblatt", ["Open Quix"]))
        agent = site.token("read", name="agent")
        site.search("Pay Zorblatt", agent)
        site.http.patch(f"/v1/entries/{entry}", json={"title": "Pay Zorblatt twice"})
        site.http.post("/v1/prompt", json={"task": "Pay Zorblatt twice"}, headers=bearer(agent))
        site.get("audit")
        export(load_settings(), "markdown", tmp_path / "out")
        open_model(load_settings(model_url=model.url, model="fake")).ask("steps", "Say", "Zorblatt", Value)
        receipt = site.http.post("/v1/erasures", json={"entry": entry}).json()

        events = deskwise_json("audit", "--since", "1h", env={"DESKWISE_URL": site.url, "DESKWISE_TOKEN": ADMIN})
        first = site.get("audit", limit=3)
        assert first["events"] + site.get("audit", after=first["next"])["events"] == events
        assert site.http.get("/v1/audit", headers=bearer(agent)).status_code == 403
    assert [(each["actor"], each["action"], [one["revision"] for one in each["entries"]]) for each in events] == [
        ("local", "consent", []),
        ("agent", "search", [1]),
        ("admin", "edit", [1]),
        ("admin", "read", [2]),
        ("agent", "prompt", [2]),
        ("local", "export", []),
        ("local", "model-call", []),
        ("admin", "erasure", [None]),
    ]
    assert [events[0]["details"]["scope"], events[-2]["details"]["endpoint"]] == [["erp"], model.url]
    assert events[-1]["details"]["erasure"] == receipt["id"]
    assert "zorblatt" not in json.dumps(events).lower()
    assert files_holding(home, "zorblatt", agent) == []


def test_since_and_retention_choose_the_events():
    note(load_settings(), "export")
    tomorrow = f"{datetime.now(UTC) + timedelta(days=1):%Y-%m-%d}"
    assert "local  export" in deskwise("audit", "--since", "2020-01-01").stdout
    assert deskwise_json("audit", "--since", tomorrow) == []
    assert "is no time" in deskwise("audit", "--since", "lately", status=2).stderr
    assert deskwise_json("audit", env={"DESKWISE_AUDIT_DAYS": "1e-9"}) == []
