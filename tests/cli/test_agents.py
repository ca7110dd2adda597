import json
import re
import subprocess

import pytest

from deskwise import Client, InputError
from deskwise.cli.run_file import read_runs
from tests.commands import deskwise, deskwise_json, running
from tests.serving.site import ADMIN, run
from tests.sinks.evidence import shown
from tests.waiting import PATIENCE


def test_serve_makes_its_admin_token_takes_new_tokens_and_stops_with_a_subscriber_connected(home):
    with running("serve", "--port", 0) as server:
        url, port = re.search(r"http://127.0.0.1:(\d+)", server.log()).group(0, 1)
        assert str(home / "admin-token") in server.log()
        assert "choose another --port" in deskwise("serve", "--port", port, status=1).stderr
        with Client(url) as admin, Client(url, deskwise("token", "add", "bot", "--app", "erp").stdout.strip()) as bot:
            updates = bot.watch()
            admin.report(run("erp", steps=["Orders"]))
            assert next(updates).entry.title == "Find a word"
            server.terminate()
            assert server.wait(PATIENCE) == 0
        assert len(server.log().splitlines()) == 1
    deskwise("token", "revoke", "bot")
    listed = [(token["name"], token["apps"], bool(token["revoked_at"])) for token in deskwise_json("token", "list")]
    assert listed == [("admin", [], False), ("bot", ["erp"], True)]


def test_with_no_server_feedback_has_counted_when_it_returns_and_watch_shows_it():
    with running("watch", "--app", "ERP", stdout=subprocess.PIPE) as watch:
        runs = [run("other", steps=["Go"]), run("erp", steps=["Orders"]), run("erp", "2", task="Pay", reason="Gone")]
        deskwise("feedback", "-", input="\n".join(map(json.dumps, runs)))
        (entry,) = deskwise_json("list", "--app", "erp")
        update = json.loads(watch.stdout.readline())
    assert (update["op"], update["entry"]) == ("upsert", entry)
    assert deskwise("gaps").stdout.split() == ["erp", "Pay", "(failed:", "1)", "Gone"]


def test_with_a_url_commands_read_from_the_server_and_write_nothing_here(site, app, home):
    entry_id, env = site.teach(shown(app, app=app)), {"DESKWISE_URL": site.url, "DESKWISE_TOKEN": ADMIN}
    assert deskwise_json("list", "--app", app, env=env) == [deskwise_json("show", entry_id, env=env)]
    assert [hit["id"] for hit in deskwise_json("search", "find text", "--app", app, env=env)] == [entry_id]
    assert "Search for" in deskwise("prompt", "find text", "--app", app, env=env).stdout
    refused = deskwise("list", "--json", env=env | {"DESKWISE_TOKEN": "wrong"}, status=1)
    assert (refused.stdout, "unknown or revoked" in refused.stderr, home.exists()) == ("", True, False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no run"),
        (b'{\n"run_id": 1,', "not valid JSON"),
        (b"[1]", "run 1 is no JSON object"),
        (json.dumps(run("erp")).encode() + b'\n{"run_id": "2"}', "line 2: task: Field required"),
        (json.dumps(run("erp")).encode("utf-16"), "not UTF-8"),
        (b" " * 1_000_001, "over 1 MB"),
    ],
    ids=range(6),
)
def test_a_bad_feedback_file_is_refused_whole(tmp_path, content, cause):
    (tmp_path / "run.json").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_runs(tmp_path / "run.json", 1)
