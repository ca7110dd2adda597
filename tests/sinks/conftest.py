import pytest

from deskwise.sinks.stores.sqlite.store import SqliteStore


@pytest.fixture
def open_store(home):
    opened = []

    def open_one():
        opened.append(SqliteStore(home / "store.db"))
        return opened[-1]

    yield open_one
    for store in opened:
        store.close()


@pytest.fixture
def store(open_store):
    return open_store()
