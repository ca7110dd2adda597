import json
import os
import pickle
import resource
import shutil
import subprocess
import zipfile
from contextlib import closing
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from deskwise.cli.import_export import import_
from deskwise.commands.demo import RECORDING
from deskwise.commands.import_files import import_paths
from deskwise.runtime.local.journal import open_journal
from deskwise.runtime.local.pipeline import LocalPipeline
from deskwise.runtime.stores import open_store
from deskwise.schemas.topics import Topic
from deskwise.settings import load_settings
from deskwise.sinks.stores.contract import Selection, each_entry
from tests.commands import DESKWISE, deskwise
from tests.llm.fake import data_of, fake_model
from tests.machine import forget
from tests.producers.importers import written
from tests.producers.importers.written import OPENADAPT, agentnet, click, screen, write_lines, write_video


def take(*paths, app=None, idle=None):
    return import_paths(paths, load_settings(idle=idle), app, lambda line: None)


def entries():
    with closing(open_store(load_settings())) as store:
        return list(each_entry(store, Selection("active")))


def updates():
    with closing(open_journal(load_settings())) as journal:
        return len(journal.read(Topic.KNOWLEDGE))


def how_to(request, step):
    return {"application": "erp", "request": request, "guidance": [step]}


def test_an_import_that_is_stopped_says_so_and_finishes_when_run_again(tmp_path, monkeypatch, capsys):
    path = write_lines(tmp_path / "help.jsonl", [how_to("Post", "Press F2"), how_to("Void", "Press F3")])
    monkeypatch.setattr(LocalPipeline, "drain", Mock(side_effect=KeyboardInterrupt))
    import_([path])
    assert "run the same command again" in capsys.readouterr().err
    assert entries() == []
    deskwise("import", path)
    assert len(entries()) == 2


def test_import_is_incremental(tmp_path, home):
    path = write_lines(tmp_path / "help.jsonl", [how_to("Post", "Press F2"), how_to("Void", "Press F3")])
    assert take(path).documents == {"new": 2}
    before, told = {entry.title: entry for entry in entries()}, updates()
    assert take(path).documents == {"unchanged": 2}
    assert updates() == told
    write_lines(path, [how_to("Post an invoice", "Press F2")])
    assert take(path).documents == {"revised": 1, "removed": 1}
    assert [(entry.id, entry.revision, entry.title) for entry in entries()] == [
        (before["Post"].id, 2, "Post an invoice")
    ]
    assert b"Post" not in (home / "imports.db").read_bytes()


def test_a_bad_file_is_named_and_the_rest_goes_in(tmp_path):
    folder = tmp_path / "my docs"
    folder.mkdir()
    (folder / "a.json").write_text("{")
    (folder / "b.md").write_text("# Post\n1. Press F2\n")
    done = deskwise("import", folder, tmp_path / "missing", "--app", "ERP.exe", status=2)
    assert done.stdout == "recordings: 0, documents: 1 (1 new), failed: 2\n"
    assert f"reading {folder}" in done.stderr
    assert "a.json is not valid JSON" in done.stderr
    assert "missing: no such file" in done.stderr
    assert [(entry.app, entry.title) for entry in entries()] == [("erp", "Post")]


def zipped(path, name, chunks):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, archive.open(name, "w") as member:
        for chunk in chunks:
            member.write(chunk)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_hostile_files_are_refused_under_a_memory_cap(tmp_path):
    entities = '<!DOCTYPE a [<!ENTITY e "lol"><!ENTITY f "&e;&e;&e;">]>'
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
    files = {
        "deep.json": ("[" * 200_000 + "]" * 200_000, "nested too deeply"),
        "deep.yaml": ("a: " + "[" * 200_000, "nest"),
        "deep.xml": ("<a>" * 50_000 + "</a>" * 50_000, "nested over"),
        "deep.md": ("# A\n" + ">" * 50_000 + " b", "nested too deeply"),
        "marks.md": ("[" * 900_000, "too large"),
        "entities.xml": (f"{entities}<a>&f;</a>", "entities"),
        "entities.mht": (written.steps_recorder(entities), "entities"),
        "laughs.yaml": (laughs, "aliases"),
        "twice.yaml": ("example0: {}\nexample0: {}", "twice"),
        "object.yaml": (f"a: !!python/object/apply:os.mkdir [{tmp_path / 'ran'}]", "Python object"),
        "pickle.json": (pickle.dumps(Trap(tmp_path / "ran")), "pickle"),
        "wide.json": (json.dumps(how_to("A", "b")).encode("utf-16"), "UTF-8"),
        "legacy.md": ("# 打印\n1. 打开".encode("gbk"), "UTF-8"),
        "long.json": (json.dumps(how_to("A", "b" * 200_000)), "over 100,000 characters"),
        "many.jsonl": ("{}\n" * 1_000_000, "rest was not read"),
        "cut.zip": (b"PK\x03\x04" + bytes(100), "cut short"),
        "huge.json": ("[", "over 200 MB"),
        "escape.zip": ("", "escapes"),
        "bomb.zip": ("", "would expand"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    os.truncate(tmp_path / "huge.json", 3 * 10**9)
    zipped(tmp_path / "escape.zip", "..\\escaped.mht", [written.steps_recorder()])
    zipped(tmp_path / "bomb.zip", "a.mht", [bytes(10**6)] * 60)
    done = subprocess.run(
        [*DESKWISE, "import", *(tmp_path / name for name in files)],
        capture_output=True,
        text=True,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (500 * 10**6,) * 2),
    )
    assert done.returncode == 2, done.stderr
    faults = [line for line in done.stderr.splitlines() if line.startswith("deskwise: ")]
    for name, (_, cause) in files.items():
        assert any(name in line and cause in line for line in faults), (name, done.stderr[-3000:])
    assert not (tmp_path / "ran").exists()
    assert entries() == []


def test_a_recording_by_openadapt_capture_gives_its_steps():
    assert take(OPENADAPT, app="mousepad").recordings == {"new": 1}
    [entry] = entries()
    assert (entry.app, entry.title) == ("mousepad", "Replace a word throughout the document")
    assert [step.text or step.target for step in entry.plan.steps] == [
        *("Search", "Find and Replace", "Search for", "draft", "Replace with", "final"),
        *("Replace all in", "Replace All", "Close", "ctrl+s"),
    ]


PAGES = [screen(("Invoices", 60, 60)), screen(("Approve", 300, 250)), screen(("Done", 200, 150))]


def test_a_recording_is_imported_once_and_renaming_it_revises_its_entry(tmp_path):
    events = click(1.9, 90, 55) + click(3.9, 330, 245)
    folder = agentnet(tmp_path / "task", events, lambda at: PAGES[int(at // 2)], 6, "Approve", [(0, "Ledger")])
    take(folder)
    [first] = entries()
    assert (first.app, [step.target for step in first.plan.steps]) == ("ledger", ["Invoices", "Approve"])
    assert take(folder).recordings == {"unchanged": 1}
    write_lines(folder / "task_name.json", [{"task_name": "Approve an invoice"}])
    assert take(folder).recordings == {"revised": 1}
    [second] = entries()
    assert (second.id, second.revision, second.title, len(second.sources)) == (first.id, 2, "Approve an invoice", 1)


def test_another_idle_threshold_replaces_the_earlier_cut_of_a_recording_or_its_copy(tmp_path):
    def tasks():
        return {entry.id: len(entry.sources) for entry in entries()}

    take(RECORDING)
    three = tasks()
    copy = shutil.copytree(RECORDING, tmp_path / "copy")
    assert take(copy, idle=60).recordings == {"revised": 1}
    assert (list(three.values()), tasks()) == ([1, 1, 1], three), "one segment now holds all three"
    assert take(RECORDING, idle=60).recordings == {"unchanged": 1}
    take(RECORDING)
    assert tasks() == three
    forget(entry=three.popitem()[0])
    assert take(RECORDING, idle=5).recordings == {"unchanged": 1}
    assert tasks() == three


@pytest.fixture
def video(tmp_path):
    def picture(at):
        page = PAGES[int(at // 2)].copy()
        page[20:36, 600:602] = 0 if int(at * 2) % 2 else 240  # a caret
        return np.minimum(page, screen(("4111 1111 1111 1111", 60, 350)))

    return write_video(tmp_path / "clip.mp4", picture, 6)


def test_a_plain_video_needs_a_model(video):
    [fault] = take(video).faults
    assert "a model is needed" in fault


def test_a_model_tells_a_plain_video_from_cleared_keyframes(video, monkeypatch):
    def answer(request):
        data = data_of(request)
        if "steps" in data:
            return {"title": "Approve an invoice", "workflow": "Open it, then approve."}
        if not data["steps_so_far"]:
            return {"matters": True, "action": "click", "target": "Invoices", "description": "Open Invoices"}
        return {"matters": True, "action": "type", "target": "Password", "text": "tiger", "description": "Type tiger"}

    with fake_model(answer) as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        assert take(video, app="ledger").faults == []
        assert take(video, app="ledger").recordings == {"unchanged": 1}
    [entry] = entries()
    assert len(model.requests) == 3
    assert (entry.title, [step.target for step in entry.plan.steps]) == ("Approve an invoice", ["Invoices", "Password"])
    assert "tiger" not in entry.model_dump_json()
    with closing(open_store(load_settings())) as store:
        keyframe = store.image(entry.plan.steps[0].image)
    pixels = cv2.imdecode(np.frombuffer(keyframe.payload, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert pixels[42:66, 58:140].min() < 100 < pixels[334:356, 58:280].min()
