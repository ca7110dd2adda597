import json
import re
import stat
import zipfile
from contextlib import closing
from datetime import UTC, datetime

import pytest
import yaml
from markdown_it import MarkdownIt

from deskwise.commands.export import export
from deskwise.commands.import_files import import_paths
from deskwise.exports.folder import ExportFolder
from deskwise.producers.importers.archive import read_archive
from deskwise.producers.importers.detection import Format
from deskwise.producers.importers.page_files import read_page
from deskwise.producers.importers.ufo_help import read_json_help
from deskwise.runtime.local.journal import open_journal
from deskwise.runtime.stores import open_sink, open_store
from deskwise.schemas.entry import Plan
from deskwise.schemas.erasure import Erasure
from deskwise.schemas.errors import InputError
from deskwise.schemas.evidence import Image, Withdrawal
from deskwise.schemas.topics import Topic, to_message
from deskwise.schemas.wire import encode
from deskwise.settings import Settings, load_settings
from deskwise.sinks.filing import entry_id_of
from tests.commands import deskwise, running
from tests.sinks.evidence import edited, minute, ran, shown, step, written
from tests.team.fixtures import on_kafka, on_stack, shared_kafka, shared_weaviate  # noqa: F401
from tests.waiting import wait_for

PICTURE = Image.of(b"\x89PNG picture", "image/png")
FIND = shown("find", "Find text", ("Search", "Find"), goal="find")
FIND = FIND.model_copy(
    update={"plan": Plan(steps=(step("Search").model_copy(update={"image": PICTURE.hash}), step("Find")))}
)
MARKUP = '../../up\n---\nname: x ----- <script>"a"</script> ![i](http://x/) *b* `c` _d_ \\ &amp; # |'
HOSTILE = written("hostile", MARKUP, ("1. " + MARKUP, "- item"), app="../con")
CHINESE = written("zh", "打印" * 700, ("打开文件",))
GONE, RETIRED = shown("gone", "Deleted", ("A",)), shown("old", "Retired", ("B",))
ERASURE = Erasure(id="e", at=datetime(2020, 1, 1, tzinfo=UTC), evidence=("erased",))
HISTORY = [
    [FIND, HOSTILE, CHINESE, GONE, RETIRED, written("dropped"), shown("keys", "Find", ("key:ctrl+f",), goal="find")],
    [ran("bad", FIND, "failure", reason="Find is not under Edit", steps=("Edit", "Paste"), stop=0)],
    [ran("outage", FIND, "failure", reason="The network was down", steps=("Search",), kind="environment")],
    [edited(FIND, title="Find some text"), edited(GONE, deleted=True), edited(RETIRED, status="retired")],
    [Withdrawal(id="dropped", app="mousepad", at=minute(30))],
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    settings = Settings(home=tmp_path_factory.mktemp("source"))
    with closing(open_sink(settings)) as sink, closing(open_journal(settings)) as journal:
        sink.add_images([PICTURE])
        for batch in HISTORY:
            sink.apply(batch)
        journal.append([to_message(ERASURE)])
    return settings


@pytest.fixture(scope="module")
def archive(source, tmp_path_factory):
    return export(source, "archive", tmp_path_factory.mktemp("archive"))[1]


def contents(settings):
    with closing(open_store(settings)) as store:
        rows = [(row.id, row.revision, row.entry, row.awaited) for row in store.scan_rows()]
        evidence = sorted(encode(filed.evidence) for filed in store.scan_evidence())
        indexed = set(store.indexed([row[0] for row in rows]))
        return set(rows), set(store.scan_revisions()), evidence, set(store.scan_images()), indexed


@pytest.mark.parametrize("format", ["skills", "ufo", "markdown", "training", "archive"])
def test_exports_are_private_and_stay_in_their_place(source, tmp_path, format):
    out = tmp_path / "a" / "b" / "out"
    export(source, format, out)
    made = list(tmp_path.rglob("*"))
    assert all(path.is_relative_to(out) or out.is_relative_to(path) for path in made)
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in made} == {0}


def test_skills_meet_the_format(source, tmp_path):
    done = deskwise("export", "--format", "skills", "--out", tmp_path, env={"DESKWISE_HOME": str(source.home)})
    assert done.stdout.startswith("entries: 4,")
    descriptions = []
    for path in tmp_path.glob("*/SKILL.md"):
        front = yaml.safe_load(path.read_text("utf-8").split("---", 2)[1])
        assert set(front) == {"name", "description", "metadata"}
        assert front["name"] == path.parent.name
        assert re.fullmatch("(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*", front["name"])
        descriptions.append(front["description"])
    assert len(descriptions) == 4
    assert max(map(len, descriptions)) == 1024
    assert any(text.startswith("../../up --- name: x -----") for text in descriptions)


def test_guides_show_pictures_and_keep_text_as_text(source, tmp_path):
    export(source, "markdown", tmp_path)
    pages = {path: MarkdownIt().render(path.read_text("utf-8")) for path in tmp_path.rglob("*.md")}
    [(page, picture)] = [(path, src) for path, html in pages.items() for src in re.findall('<img src="(.*?)"', html)]
    assert (page.parent / picture).read_bytes() == PICTURE.payload
    assert all((tmp_path / link).is_file() for link in re.findall('href="(.*?)"', pages[tmp_path / "index.md"]))
    [again] = read_page(next(tmp_path.glob("con-*/*.md")), Format.MARKDOWN, None)
    line = " ".join(MARKUP.split())
    assert again.document.title == line
    assert [each.description for each in again.document.plan.steps] == ["1. " + line, "- item"]


def test_ufo_documents_are_ascii_and_import_again(source, tmp_path):
    export(source, "ufo", tmp_path)
    assert all(path.read_bytes().isascii() for path in tmp_path.rglob("*.json"))
    found = (each.document for path in tmp_path.glob("mousepad/*.json") for each in read_json_help(path, None))
    documents = {each.title: each for each in found}
    assert set(documents) == {"Find some text", "Find", CHINESE.title}
    steps = [each.description for each in documents["Find some text"].plan.steps]
    assert steps == ["Click Search", "Click Find", "Caution: Find is not under Edit"]


def test_failed_runs_give_lessons_and_no_actions(source, tmp_path):
    export(source, "training", tmp_path / "set.jsonl")
    samples = [json.loads(line) for line in (tmp_path / "set.jsonl").read_bytes().splitlines()]
    good = [each for each in samples if each["task"] == "Find some text"]
    failed = [each for each in samples if each["outcome"] == "failure"]
    kinds = {each["kind"] for each in good}
    assert (len(kinds), len(good)) == (7, 14)
    assert [each["next_action"]["target"] for each in good if each["kind"] == "next_action"] == ["Search", "Find"]
    assert (tmp_path / good[0]["images"][0]).read_bytes() == PICTURE.payload
    assert {each["kind"] for each in failed} == kinds - {"next_action"} | {"qa"}
    assert {(each["run_id"], each["next_action"]) for each in failed} == {("bad", None)}
    assert all("Find is not under Edit" in each["answer"] for each in failed if each["kind"] == "qa")


def test_a_new_export_removes_only_its_own_stale_files(tmp_path):
    out, outside = tmp_path / "out", tmp_path / "outside"
    outside.write_text("mine")
    with ExportFolder(out, "skills") as folder:
        folder.write("old/SKILL.md", "erased since")
    (out / "notes.md").write_text("mine")
    (out / "link").symlink_to(tmp_path)
    (out / ".deskwise-skills").write_text(f"old/SKILL.md\n../outside\nlink/outside\n{outside}")
    with ExportFolder(out, "skills") as folder, pytest.raises(InputError, match="link"):
        folder.write("link/SKILL.md", "")
    assert sorted(path.name for path in out.iterdir()) == [".deskwise-skills", "link", "notes.md"]
    assert outside.exists()


def test_an_archive_restores_whole_and_again_changes_nothing(source, archive):
    settings = load_settings()
    for _ in range(2):
        assert import_paths([archive], settings, None, print).archived_entries == 5
        assert contents(settings) == contents(source)
    with closing(open_journal(settings)) as journal:
        assert [record.value for record in journal.read(Topic.ERASURES)].count(encode(ERASURE)) == 1
        assert len({record.key for record in journal.read(Topic.KNOWLEDGE) if record.value}) == 4


def facts(archive):
    return [record for record in read_archive(archive) if not isinstance(record, Erasure | Image)]


def test_batches_and_replays_change_nothing(source, archive):
    with closing(open_sink(load_settings())) as sink:
        sink.add_images([PICTURE])
        for record in facts(archive):
            sink.apply([record])
            sink.apply([record])
    assert contents(load_settings()) == contents(source)


def test_a_known_entry_keeps_its_history_and_refused_evidence_leaves_none(archive):
    with closing(open_sink(load_settings())) as sink:
        sink.apply([shown("ours", "Look for a word", ("Search", "Find"), at=1)])
        sink.apply([record for record in facts(archive) if record.id != "zh"])
        revisions = sink.store.revisions(entry_id_of(FIND))
        assert (revisions[0].title, revisions[-1].title) == ("Look for a word", "Find some text")
        assert [source.ref for source in revisions[-1].sources] == ["find", "ours"]
        assert sink.store.revisions(entry_id_of(CHINESE)) == []


def test_a_restore_that_broke_off_hides_no_later_work(archive):
    with closing(open_sink(load_settings())) as sink:
        sink.apply([record for record in facts(archive) if getattr(record, "part", "") == "opening"])
        [message] = [each for each in sink.apply([shown("new", "Later", ("B",), at=99)]) if each.value]
        assert message.key == entry_id_of(RETIRED)


def test_a_damaged_archive_gives_nothing(archive, tmp_path):
    with zipfile.ZipFile(archive) as whole, zipfile.ZipFile(tmp_path / "cut.zip", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, b"" if name == "revisions.jsonl" else whole.read(name))
    with pytest.raises(InputError, match=r"revisions\.jsonl: records are missing"):
        next(read_archive(tmp_path / "cut.zip"))


@pytest.mark.usefixtures("on_stack")
def test_an_archive_takes_one_machine_to_a_team(source, archive):
    settings = load_settings()
    assert import_paths([archive], settings, None, print).faults == []
    with running("worker", "images", "sink"):
        wait_for(lambda: contents(settings) == contents(source), "the team's store to equal the archive", every=0.5)
