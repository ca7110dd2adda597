"""What a release stored opens whole in every later one. A release's folder never changes; a new format adds one.

Each has a data folder (`home.zip`), a recording, an archive, and `entries.json`, as that release listed them.
Those from 0.2.0 on also have a backup.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from deskwise.commands.demo import RECORDING
from deskwise.runtime.stores import open_sink, open_store
from deskwise.settings import load_settings
from tests.commands import deskwise, deskwise_json

pytestmark = pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("*.*.*/")), ids=lambda path: path.name
)


@pytest.fixture(autouse=True)
def _nothing_expires(monkeypatch):
    for name in ("IMAGE", "FEEDBACK"):
        monkeypatch.setenv(f"DESKWISE_{name}_DAYS", "36500")


def within(old, new):
    """A later release may add fields, and change none."""
    if isinstance(old, dict):
        return all(name in new and within(value, new[name]) for name, value in old.items() if name != "v")
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def assert_whole(release):
    expected = json.loads((release / "entries.json").read_text(encoding="utf-8"))
    assert within(expected, deskwise_json("list", "--status", "all"))
    store = open_store(load_settings())
    for entry in expected:
        assert len(store.revisions(entry["id"])) == entry["revision"]
        assert all(store.image(step["image"]) for step in entry["plan"]["steps"] if step["image"])
    recorded = {source["ref"] for entry in expected for source in entry["sources"] if source["kind"] == "recording"}
    assert recorded <= {filed.evidence.id for filed in store.recorded_since(0)}
    for filed in store.scan_evidence():
        assert filed.giver is None or filed in store.given_by(filed.giver, (filed.place[0], filed.place[1] + "!"), 1)
    store.close()
    assert deskwise_json("search", "打印页面")[0]["title"] == "打印页面"


def test_its_data_folder_opens_and_keeps_its_tokens_and_erasures(release, home, tmp_path):
    shutil.unpack_archive(release / "home.zip", home)
    assert_whole(release)
    assert "agent" in deskwise("token", "list").stdout
    erased = tmp_path / "erased.json"
    erased.write_text(json.dumps({"application": "erp", "request": "Pay Zanzibar Ltd", "guidance": ["Pay"]}))
    deskwise("import", erased)
    assert "Zanzibar" not in deskwise("list", "--status", "all").stdout


def test_its_archive_and_its_backup_restore(release, tmp_path, monkeypatch):
    deskwise("import", release / "archive.zip")
    assert_whole(release)
    for backup in release.glob("backup.zip"):
        monkeypatch.setenv("DESKWISE_HOME", str(tmp_path / "restored"))
        deskwise("restore", backup)
        assert_whole(release)


def test_its_recording_imports(release):
    deskwise("import", release / "recording")
    (entry,) = deskwise_json("list")
    assert [step["target"] for step in entry["plan"]["steps"][1:4]] == ["Edit", "Convert", "To Uppercase"]


@pytest.mark.parametrize("kept", ["home.zip", "archive.zip"])
def test_its_steps_are_typed_and_its_entries_stay_the_same_when_computed_anew(release, home, kept):
    shutil.unpack_archive(release / kept, home) if kept == "home.zip" else deskwise("import", release / kept)
    listed = deskwise_json("list", "--status", "all")
    steps = next(entry for entry in listed if entry["title"] == "Convert to uppercase")["plan"]["steps"]
    assert [step["role"] for step in steps[1:4]] == ["menu", "menu item", "menu item"]
    assert [step["effects"][0]["kind"] for step in steps[1:4]] == ["menu opens", "menu opens", "menu closes"]
    with closing(open_sink(load_settings())) as sink:
        sink.rebuild([entry["id"] for entry in listed])
    assert deskwise_json("list", "--status", "all") == listed


def test_its_entry_keeps_its_id_and_runs_when_its_job_is_shown_again(release, home):
    shutil.unpack_archive(release / "home.zip", home)
    [before] = [entry for entry in deskwise_json("list") if entry["title"] == "Convert to uppercase"]
    deskwise("import", RECORDING)
    [after] = [entry for entry in deskwise_json("list") if entry["title"] == "Convert to uppercase"]
    assert (after["id"], after["runs"], after["plan"]["cautions"]) == (
        before["id"],
        before["runs"],
        before["plan"]["cautions"],
    )
    assert after["demonstrations"] == before["demonstrations"] + 1
