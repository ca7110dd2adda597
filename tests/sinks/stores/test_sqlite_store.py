from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from deskwise.schemas.evidence import Image
from deskwise.sinks.filing import entry_id_of
from deskwise.sinks.stores.contract import Scope, StoreChanges
from deskwise.sinks.stores.sqlite import held
from tests.sinks.evidence import edited, ran, shown, written
from tests.sinks.models import HashedWords, retriever_on, sink_on, titles
from tests.sinks.stores.store_contract import StoreContract, indexed, nearest


class TestSqliteStore(StoreContract):
    pass


@pytest.mark.parametrize("room", [1, 10**9])
def test_held_index_equals_the_file_through_every_change(open_store, monkeypatch, room):
    monkeypatch.setattr(held, "_MAX_BYTES", room)
    writer, server = open_store(), open_store()
    sink = sink_on(writer, HashedWords())
    first, second = written("a"), written("b", "Save a file")
    ids = [entry_id_of(first), entry_id_of(second)]
    server.hold_index()
    for change in (
        lambda: sink.apply([first, second]),
        lambda: sink.apply([written("a", "Print two pages", at=1), ran("r", second, "failure")]),
        lambda: sink_on(writer, HashedWords(8)).reindex("acme/narrow"),
        lambda: sink.apply([edited(first, deleted=True)]),
    ):
        change()
        here, there = ({k: (card, v.tolist()) for k, (card, v) in s.indexed(ids).items()} for s in (server, writer))
        assert here == there != {}


def test_erased_text_is_in_no_byte_even_while_a_reader_is_open(open_store, home):
    store, reader = open_store(), open_store()
    sink = sink_on(store, HashedWords())
    secret = written("secret", "Pay zqxjkvw", [f"Step {n} for zqxjkvw" for n in range(400)])
    picture = Image.of(b"zqxjkvw" * 2000, "image/png")
    sink.add_images([picture])
    sink.apply([written(f"before{n}", f"Task {n}") for n in range(60)] + [secret])
    sink.apply([written(f"after{n}", f"Task {n}") for n in range(60)])
    entry_id = entry_id_of(secret)

    def traces():
        return [path.name for path in home.iterdir() if b"qxjkv" in path.read_bytes()]

    assert reader.matching(["zqxjkvw"], Scope(), 5) == [entry_id]
    store.erase(evidence=["secret"])
    assert traces()
    assert sink.rebuild([entry_id])[0].value is None
    store.erase(revisions=[(entry_id, 1)], images=[picture.hash])
    assert traces() == []
    assert len(reader.matching(["task", "zqxjkvw"], Scope(), 500)) == 120


def test_sinks_that_write_at_once_lose_nothing_and_disturb_no_search(open_store):
    task = shown("a")
    sinks = [sink_on(open_store(), HashedWords()) for _ in range(2)]
    sinks[0].apply([task])
    retriever = retriever_on(open_store(), HashedWords())

    def report(number):
        sinks[number % 2].apply([ran(f"run{number}", task)])
        return titles(retriever, "find text")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(report, range(24))) == [["Find text"]] * 24
    entry = retriever.store.rows([entry_id_of(task)])[entry_id_of(task)].entry
    assert (entry.runs.succeeded, entry.revision) == (24, 25)


def test_large_store_finds_the_nearest_and_keeps_up_with_changes(store):
    # All vectors lean one way, as some models' do.
    vectors = np.random.default_rng(0).normal(2, 1, (5200, 100)).astype(np.float32)
    store.write(StoreChanges(indexed=[indexed(str(n), vector) for n, vector in enumerate(vectors[:-1])]))
    assert [nearest(store, vectors[n] + 0.3 * vectors[n + 1]) for n in (0, 2600, 5198)] == [["0"], ["2600"], ["5198"]]
    store.write(StoreChanges(indexed=[indexed("new", vectors[-1])], unindexed=["0"]))
    assert nearest(store, vectors[-1]) == ["new"]
    assert "0" not in nearest(store, vectors[0], 30)
    store.write(StoreChanges(indexed=[indexed(f"crm{n}", vectors[1], app="crm") for n in range(600)]))
    assert nearest(store, vectors[1], app="erp") == ["1"]
