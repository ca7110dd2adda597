"""Enrolment on a broker with TLS, SCRAM and ACLs, and erasure in a team."""

import time
from contextlib import closing

import pytest

from deskwise.commands import workstations as enrolment
from deskwise.commands.import_files import import_paths
from deskwise.commands.rebuild import rebuild
from deskwise.producers.enrolment import identity, keep, read_invitation
from deskwise.producers.recording import RecordingWriter
from deskwise.runtime.kafka import spool as notices
from deskwise.runtime.kafka.logs import open_kafka, open_spool
from deskwise.schemas.activity import Key, Start
from deskwise.schemas.errors import UnavailableError
from deskwise.schemas.evidence import Image, Shot
from deskwise.schemas.topics import Topic, to_message
from deskwise.settings import load_settings
from deskwise.sinks.filing import entry_id_of
from deskwise.transport import audit
from deskwise.transport.signatures import Signer
from tests.commands import deskwise, deskwise_json, running
from tests.desktop import TASKS, Desktop, Scene, play
from tests.machine import entries, forget, images, stored
from tests.sinks.evidence import shown, written
from tests.team.fixtures import apply, isolated
from tests.team.replay import hosted, raw, records, send, settle, short_task, subscriber_view
from tests.waiting import wait_for


@pytest.fixture
def admin(secure_kafka, monkeypatch):
    env = apply(monkeypatch, secure_kafka.env | isolated())
    with closing(open_kafka(load_settings())) as log:
        log.env = env
        yield log


def test_a_fresh_workstation_joins_teaches_and_takes_its_last_minutes_back(
    admin, shared_weaviate, tmp_path, monkeypatch
):
    team = admin.env | apply(monkeypatch, shared_weaviate | {"DESKWISE_EMBEDDING_MODEL": "all-MiniLM-L6-v2"})
    (tmp_path / "policy.toml").write_text('allow = ["mousepad"]\nnotice = "Northgate records this."')
    file = tmp_path / "ann.json"
    added = deskwise_json("workstation", "add", "ann-laptop", "--out", file, "--policy", tmp_path / "policy.toml")
    assert (added["last_seen"], file.stat().st_mode & 0o777) == (None, 0o600)

    with Desktop() as desktop, hosted():
        fresh = desktop.env | dict.fromkeys(team, "") | {"DESKWISE_HOME": str(tmp_path / "laptop")}
        assert "joined as ann-laptop" in deskwise("join", file, env=fresh).stdout
        with running("record", "--yes", env=fresh) as recorder:
            with Scene(desktop, TASKS["mousepad-find"]) as scene:
                true_steps = play(scene, pace=0.3).steps
            (entry,) = wait_for(entries, every=0.5).values()
            assert [step.action for step in entry.plan.steps] == [step["action"] for step in true_steps]
            assert [source.contributor for source in entry.sources] == [added["contributor"]]
            assert "Northgate records this." in recorder.log()

            receipt = deskwise_json("forget", "--last", "5", "--yes", env=fresh)
            wait_for(lambda: any(each.finished for each in records(admin, Topic.ERASURES)), every=0.5)
            assert (entries(), images()) == ({}, set())
    (listed,) = deskwise_json("workstation", "list")
    assert listed["last_seen"] and listed["version"]
    assert (listed["consent"]["scope"], len(listed["consent"]["notice"])) == (["mousepad"], 64)
    audit.ship(load_settings(), admin)
    events = [event for _, event in audit.read(admin, None)]
    assert [(each.actor, each.action) for each in events] == [
        ("local", "enrolment"),
        ("ann-laptop", "consent"),
        ("ann-laptop", "erasure"),
    ]
    assert events[-1].details["erasure"] == receipt["id"]
    assert records(admin, Topic.DEAD_LETTERS) == []


def enrolled(name, folder):
    enrolment.enrol(load_settings(), name, None, None, folder / f"{name}.json")
    return read_invitation(folder / f"{name}.json")


def test_a_workstation_reads_nothing_passes_as_no_other_and_once_revoked_cant_write(admin, tmp_path):
    now = time.time()
    send(admin, short_task("from-before", now))
    ann, bob = enrolled("ann", tmp_path), enrolled("bob", tmp_path)
    login = load_settings(kafka_user=ann.kafka_user, kafka_password=ann.kafka_password)

    def signed(by, events):
        return Signer(by.id, by.signing_key).sign([to_message(event) for event in events])

    def task(stream, session):
        return [event.model_copy(update={"session": session}) for event in short_task(stream, now)]

    with RecordingWriter(tmp_path / "recording") as writer:
        writer.write(task("anywhere", "imported"))
    with closing(open_kafka(login)) as desk:
        for topic in Topic:
            with pytest.raises(UnavailableError, match="may not"):
                [desk.fetch(topic, partition, 0) for partition in (0, 1)]
        window, save, stop = signed(bob, task(bob.id, "bobs"))
        admin.append([window])
        # In the middle of Bob's task, where the annotator reads the log again.
        desk.append(signed(ann, [Key(stream=bob.id, session="bobs", seq=1, at=now, chord="alt+f4")]))
        admin.append([save, stop])
        forged = [
            *signed(ann, task(bob.id, "signed as herself")),
            *signed(ann.model_copy(update={"id": bob.id}), task(bob.id, "signed in his name")),
            *signed(ann, task("import-1", "as an import")),
            *map(to_message, task(bob.id, "unsigned")),
            *signed(ann, [Start(stream=ann.id, session="s", seq=0, at=now, contributor=bob.contributor)]),
        ]
        desk.append([*forged, *signed(ann, task(ann.id, "anns"))])
        import_paths([tmp_path / "recording"], load_settings(), None, print)

        deskwise("workstation", "revoke", "ann")
        with pytest.raises(UnavailableError, match="may not"):
            desk.append(signed(ann, task(ann.id, "on the open connection")))
    with closing(open_kafka(login)) as desk, pytest.raises(UnavailableError, match="refused the login"):
        desk.append(signed(ann, task(ann.id, "on a new connection")))
    admin.append(signed(ann, task(ann.id, "with another login")))

    with hosted("segmenter", "annotator"):
        settle(admin, "segmenter", "annotator")
    learned = {each.session: each.content.plan.steps[0].text for each in records(admin, Topic.STEPS)}
    assert learned == dict.fromkeys(["from-before-1", "bobs", "anns", "imported"], "ctrl+s")
    assert len(records(admin, Topic.DEAD_LETTERS)) == 1 + len(forged) + 3
    assert [bool(each["revoked_at"]) for each in deskwise_json("workstation", "list")] == [True, False]


def test_one_of_two_people_is_erased_and_subscribers_hear_of_it(on_stack, kafka_log, monkeypatch):
    hers, his = Image.of(b"Zorblatt", "image/png"), Image.of(b"his", "image/png")
    ann = shown("ann-1", "Find Zorblatt", at=1, contributor="ann", shots=[Shot(before=hers.hash)])
    alone, other = written("ann-2", "Pay Zorblatt", contributor="ann"), written("other")
    bob = shown("bob-1", "Find text", at=2, contributor="bob", shots=[Shot(before=his.hash)])
    send(kafka_log, [hers, his, ann, alone, other, bob])
    with hosted("sink"):
        settle(kafka_log, "images", "sink")
        before = subscriber_view()
        assert len(before[entry_id_of(bob)]["sources"]) == 2

        receipt = forget(contributor="ann")
        assert (receipt.done, receipt.entries_rebuilt) == (True, (entry_id_of(bob),))
        assert (receipt.kafka_until - receipt.at).days == 6
        send(kafka_log, [hers, ann, alone, shown("ann-late", "Zorblatt", at=3, contributor="ann")])
        settle(kafka_log, "images", "sink")
    view, entry = subscriber_view(), entries()["Find text"]
    assert view == {entry.id: entry.model_dump(mode="json"), entry_id_of(other): before[entry_id_of(other)]}
    assert [source.contributor for source in entry.sources] == ["bob"]
    assert (stored(lambda store: store.revisions(entry.id)), images()) == ([entry], {his.hash})

    monkeypatch.setenv("DESKWISE_WEAVIATE_PREFIX", isolated()["DESKWISE_WEAVIATE_PREFIX"])
    rebuild(load_settings(), print)
    assert (sorted(entries()), images()) == (["Find text", "Print a page"], {his.hash})
    assert "Zorblatt" not in str(stored(lambda store: list(store.scan_revisions())))


def test_kafkas_own_copy_goes_though_nothing_more_is_written(on_kafka, kafka_log, monkeypatch):
    apply(monkeypatch, {"DESKWISE_ACTIVITY_HOURS": "0.0001", "DESKWISE_KAFKA_COMPACTION_HOURS": "0.0003"})

    def copies():
        return sum(b"Zorblatt" in (each.value or b"") for topic in Topic for each in raw(kafka_log, topic))

    with hosted("sink"):
        send(kafka_log, [written("pay", "Pay Zorblatt"), written("other")])
        wait_for(lambda: copies() == 2 and len(entries()) == 2, every=0.3)
        assert forget(text="zorblatt").done
        wait_for(lambda: not copies(), "compaction", every=0.5)
    assert [entry["title"] for entry in subscriber_view().values()] == ["Print a page"]


def test_the_last_minutes_never_leave_a_workstation_that_is_offline(on_kafka, home, tmp_path, monkeypatch):
    keep(home, enrolled("ann", tmp_path))
    stream, now = identity(home)[0], time.time()
    monkeypatch.setattr(notices, "send_spool", lambda settings: False)
    with closing(open_spool(load_settings())) as spool:
        send(spool, [*short_task(stream, now - 3600), *short_task(stream, now - 60, stopped=False)])
        assert forget(last=15).activity == 2
        assert [b'"kind":"notice"' in each.value for each in spool.read(Topic.ACTIVITY)] == [False] * 3 + [True]
