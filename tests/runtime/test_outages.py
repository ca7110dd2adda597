"""What got a 202 counts, though the stages were down or the store was lost."""

from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest

from deskwise.commands.rebuild import rebuild
from deskwise.sinks.sink import Sink
from tests.commands import deskwise
from tests.installation import Installation
from tests.serving.site import run
from tests.sinks.evidence import shown

STEPS = ["Search", "Find", "Search for=budget"]


def test_a_verdict_joins_its_report_however_much_later_it_came_and_whichever_host_read_it(installation, monkeypatch):
    (entry_id,) = installation.teach(shown("find"))
    agent, verifier = installation.token("report"), installation.token("verify")
    for run_id in ("one batch", "two hosts"):
        installation.report(run("mousepad", run_id, steps=STEPS, used=[entry_id]), agent)
    later = datetime.now(UTC) + timedelta(hours=1)
    monkeypatch.setattr("deskwise.serving.access.reports.moment_after", lambda entries: later)
    installation.report(run("mousepad", "one batch"), verifier)
    # In a team the calibrator waits for the sink. On one machine it reads what the sink has yet to store.
    installation.catch_up(*["calibrator"] * installation.backend.one_machine)
    installation.report(run("mousepad", "two hosts"), verifier)
    installation.catch_up()
    entry = installation.entry(entry_id)
    assert (entry["runs"]["succeeded"], entry["self_reported"]["succeeded"]) == (2, 0)


def test_edits_of_different_parts_all_count_and_one_that_would_undo_another_is_refused(installation):
    (entry_id,) = installation.teach(shown("find", cautions=("Old",)))
    steps = [{"action": "click", "target": "Look"}]
    for plan in ({"workflow": "Just look"}, {"steps": steps}, {"cautions": ["New"]}, {"cautions": ["New"]}):
        assert installation.patch(entry_id, plan=plan).status_code == 202
    installation.restart_server()
    refused = installation.patch(entry_id, plan={"cautions": ["Other"]})
    assert (refused.status_code, "another change to the cautions" in refused.text) == (409, True)

    installation.catch_up()
    plan = installation.entry(entry_id)["plan"]
    assert (plan["workflow"], plan["steps"][0]["target"], plan["cautions"]) == ("Just look", "Look", ["New"])
    assert installation.patch(entry_id, plan={"cautions": ["Stale"]}, revision=1).status_code == 409
    assert installation.patch(entry_id, status="active", revision=1).status_code == 409
    assert installation.patch(entry_id, title="Untouched since", revision=1).status_code == 202
    assert installation.patch(entry_id, plan={"cautions": ["Other"]}).status_code == 202  # as the refusal advised
    installation.catch_up()
    assert installation.entry(entry_id)["plan"]["cautions"] == ["Other"]


def test_a_lost_store_takes_no_report_until_it_is_rebuilt_and_loses_none_from_before(on_stack, impatient, monkeypatch):
    with Installation() as team:
        (entry_id,) = team.teach(shown("find"))
        team.report(run("mousepad", "before", used=[entry_id]))
        monkeypatch.setenv("DESKWISE_WEAVIATE_PREFIX", lost := team.settings.weaviate_prefix + "New")
        team.restart_server(weaviate_prefix=lost)
        team.start_stages("calibrator")

        health = team.http.get("/healthz")
        assert (health.status_code, "run `deskwise rebuild`" in health.text) == (503, True)
        assert "deskwise rebuild" in team.report(run("mousepad", "during", used=[entry_id]), status=503)["detail"]
        assert team.patch(entry_id, title="During").status_code == 503
        assert "failed  store: the store lacks entries" in deskwise("doctor", status=1).stdout

        with monkeypatch.context() as broken, pytest.raises(KeyboardInterrupt):
            broken.setattr(Sink, "apply", Mock(side_effect=KeyboardInterrupt))
            rebuild(team.settings, print)
        assert "only partly rebuilt" in team.http.get("/healthz").text
        rebuild(team.settings, print)
        assert team.http.get("/healthz").status_code == 200
        team.report(run("mousepad", "during", used=[entry_id]))
        team.stop_stages()
        team.catch_up()
        assert team.entry(entry_id)["runs"]["succeeded"] == 2
