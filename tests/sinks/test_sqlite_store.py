from concurrent.futures import ThreadPoolExecutor

from deskwise.schemas.evidence import Image
from deskwise.sinks.filing import entry_id_of
from deskwise.sinks.store import Scope
from tests.sinks.evidence import ran, shown, written
from tests.sinks.models import HashedWords, retriever_on, sink_on, titles
from tests.sinks.store_contract import StoreContract


class TestSqliteStore(StoreContract):
    pass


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
