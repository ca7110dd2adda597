"""Damages each file as a disk might, and does just what the error advises."""

import gc
import json
import shutil
import zipfile
from contextlib import closing

import pytest

from deskwise.commands import doctor
from deskwise.commands.backup import back_up, restore
from deskwise.commands.demo import RECORDING
from deskwise.commands.import_files import import_paths
from deskwise.commands.knowledge import open_knowledge
from deskwise.schemas.errors import DeskwiseError, InputError
from deskwise.serving.access.tokens import Tokens
from deskwise.settings import load_settings
from deskwise.transport.damage import DATABASES
from deskwise.transport.database import Database
from tests.commands import deskwise, deskwise_json
from tests.machine import entries, files_holding, forget, put
from tests.serving.site import Site, run
from tests.sinks.evidence import shown

SECRET = "Zorblatt"


@pytest.fixture
def guides(tmp_path):
    path = tmp_path / "guides.json"
    tasks = ("Print a page", f"Pay {SECRET}")
    path.write_text(json.dumps([{"application": "erp", "request": task, "guidance": ["Do it"]} for task in tasks]))
    return path


def faults():
    """What `doctor` says of the data folder."""
    found = doctor.examine(load_settings(), ("files", "store"))
    return " ".join(each.detail for each in found if each.state != "ok")


def overwrite_a_page(path):
    """Past the first, so that the file still opens."""
    data = path.read_bytes()
    path.write_bytes(data[:-4096] + b"\x55" * 4096)


def move_away(path):
    path.rename(path.parent.with_name(path.name))


def test_a_damaged_store_is_noticed_and_importing_again_restores_it_and_resets_subscribers(home, guides):
    deskwise("import", RECORDING, guides)
    before = entries()
    with open_knowledge(load_settings()) as knowledge:
        cursor = knowledge.changes().cursor
    overwrite_a_page(home / "store.db")
    (advice,) = [line for line in deskwise("doctor", status=1).stdout.splitlines() if line.startswith("failed  store")]
    assert "move it out of that folder" in advice
    assert "import your recordings and documents again" in advice

    move_away(home / "store.db")
    assert "recordings: 1 (1 restored), documents: 2 (2 restored)" in deskwise("import", RECORDING, guides).stdout
    assert {each.id: each.plan for each in entries().values()} == {each.id: each.plan for each in before.values()}
    with open_knowledge(load_settings()) as knowledge:
        assert [update.op for update in knowledge.changes(cursor).updates] == ["reset"]
    assert (faults(), import_paths([RECORDING], load_settings(), None, print).recordings) == ("", {"unchanged": 1})


def test_damage_inside_a_record_is_noticed_though_sqlite_sees_none(home):
    deskwise("import", RECORDING)
    store = home / "store.db"
    store.write_bytes(store.read_bytes().replace(b'"entry_id":', b"\0" * 11, 1))
    assert "store.db is damaged" in faults()


@pytest.mark.parametrize("name", DATABASES)
def test_whichever_file_is_damaged_following_the_advice_keeps_the_entries_and_the_erasures(home, guides, name):
    settings, backup = load_settings(), home.with_name("backup.zip")
    import_paths([guides], settings, None, print)
    with closing(Tokens(settings)) as tokens:
        secret = tokens.add("agent", "read")
    back_up(settings, backup)
    forget(text=SECRET)
    gc.collect()  # Closes what was left open, so that each file holds all its pages.
    if not (home / name).exists():
        Database(home / name, ["CREATE TABLE any (thing)"]).close()
    overwrite_a_page(home / name)

    advice = faults()
    assert f"{name} is damaged" in advice
    with pytest.raises(DeskwiseError, match=f"{name} is damaged"):
        back_up(settings, home.with_name("spoilt.zip"))
    move_away(home / name)
    if "deskwise restore" in advice:
        restore(settings, backup, print)
    import_paths([guides], settings, None, print)
    assert (faults(), list(entries()), files_holding(home, SECRET)) == ("", ["Print a page"], [])
    assert Tokens(settings).authenticate(secret)


def test_a_backup_of_a_running_machine_restores_on_a_new_one_and_beside_a_running_one(home, tmp_path):
    backup, elsewhere = tmp_path / "backup.zip", {"DESKWISE_HOME": str(tmp_path / "new")}
    with Site(home) as site:
        (home / "config.toml").write_text("retire_after = 5")
        find, agent = site.teach(shown("find")), site.token("report", name="agent")
        site.teach(shown("secret", f"Pay {SECRET}", ["Pay"]))
        site.http.patch(f"/v1/entries/{find}", json={"title": "Look"})
        assert site.http.post("/v1/feedback", json=run("mousepad", used=[find])).status_code == 202
        assert "entries: 2" in deskwise("backup", backup).stdout
        assert "name a new file" in deskwise("backup", backup, status=2).stderr
        then = site.entries("mousepad")

        site.report(run("mousepad", "later", used=[find]))
        site.http.post("/v1/erasures", json={"text": SECRET})
        deskwise("token", "revoke", "agent")
        deskwise("restore", backup)
        assert [(each["title"], each["runs"]["succeeded"]) for each in site.entries("mousepad")] == [("Look", 2)]
        assert site.service.tokens().authenticate(agent) is None

    deskwise("restore", backup, env=elsewhere)
    assert (deskwise_json("list", env=elsewhere), then[0]["runs"]["succeeded"]) == (then, 1)
    assert load_settings(home=tmp_path / "new").retire_after == 5
    assert Tokens(load_settings(home=tmp_path / "new")).authenticate(agent).role == "report"
    assert backup.stat().st_mode & 0o077 == 0


def test_a_token_that_was_revoked_after_the_backup_stays_so_though_the_tokens_were_lost(home, tmp_path):
    secret = deskwise("token", "add", "agent").stdout.strip()
    back_up(load_settings(), tmp_path / "backup.zip")
    deskwise("token", "revoke", "agent")
    move_away(home / "tokens.db")
    restore(load_settings(), tmp_path / "backup.zip", print)
    tokens = Tokens(load_settings())
    assert ([each.name for each in tokens.all()], tokens.authenticate(secret)) == (["agent"], None)


def test_a_file_that_is_no_whole_backup_restores_nothing(home, tmp_path):
    put(shown("find"))
    (home / "config.toml").write_text("retire_after = 5")
    back_up(load_settings(), good := tmp_path / "good.zip")
    shutil.rmtree(home)
    data, bad = good.read_bytes(), tmp_path / "bad.zip"
    with zipfile.ZipFile(other := tmp_path / "other.zip", "w") as archive:
        archive.writestr("notes.txt", "hello")
    for content in (b"", data[:-40], data[:200] + bytes(20) + data[220:], other.read_bytes()):
        bad.write_bytes(content)
        with pytest.raises(InputError, match=r"bad\.zip"):
            restore(load_settings(), bad, print)
        assert not home.exists()
