import sqlite3
import time

import pytest

from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.topics import Topic, TopicMessage
from deskwise.transport.database import Database
from deskwise.transport.journal import Journal


def messages(*values, topic=Topic.ACTIVITY):
    return [TopicMessage(topic, "k", value) for value in values]


@pytest.fixture
def journal(home):
    journal = Journal(home / "journal.db")
    yield journal
    journal.close()


def test_topics_keep_their_own_order(journal):
    journal.append(messages(b"a") + messages(None, topic=Topic.KNOWLEDGE) + messages(b"b", b"c"))
    first, second, _ = journal.read(Topic.ACTIVITY)
    assert [record.value for record in journal.scan(Topic.ACTIVITY, first.offset, second.offset)] == [b"a", b"b"]
    assert [record.value for record in journal.read(Topic.KNOWLEDGE)] == [None]


def test_a_failed_commit_leaves_neither_output_nor_cursor(journal):
    with pytest.raises(sqlite3.ProgrammingError):
        journal.commit("stage", Topic.ACTIVITY, 5, messages(b"out"), {"key": object()})
    assert (journal.read(Topic.ACTIVITY), journal.cursor("stage", Topic.ACTIVITY)) == ([], -1)


def test_trimming_spares_recent_records_and_never_reuses_an_offset(journal):
    journal.append(messages(b"a", b"b"))
    last = journal.bounds(Topic.ACTIVITY).last
    journal.trim(Topic.ACTIVITY, last, written_before=time.time() - 60)
    assert len(journal.read(Topic.ACTIVITY)) == 2
    journal.trim(Topic.ACTIVITY, last)
    assert journal.bounds(Topic.ACTIVITY) == (last, last)
    journal.append(messages(b"c"))
    assert [record.value for record in journal.read(Topic.ACTIVITY, last)] == [b"c"]


def test_files_are_private(journal, home):
    journal.append(messages(b"a"))
    assert {path.stat().st_mode & 0o077 for path in [home, *home.iterdir()]} == {0}


def test_an_older_file_is_migrated_and_a_later_one_refused(home):
    steps = ["CREATE TABLE t (a); INSERT INTO t VALUES (1)", "ALTER TABLE t ADD COLUMN b DEFAULT 2"]
    Database(home / "x.db", steps[:1]).close()
    with Database(home / "x.db", steps).reading() as db:
        assert db.execute("SELECT * FROM t").fetchall() == [(1, 2)]
    with pytest.raises(DeskwiseError, match="later release"):
        Database(home / "x.db", steps[:1])


def test_a_damaged_file_is_named(home):
    home.mkdir()
    (home / "journal.db").write_bytes(b"not a database" * 100)
    with pytest.raises(DeskwiseError, match=r"journal\.db is damaged.*move it"):
        Journal(home / "journal.db")
