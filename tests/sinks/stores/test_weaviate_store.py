import secrets
from contextlib import closing

import pytest

from deploy.local_stack.ports import free_port
from deploy.local_stack.weaviate import Weaviate
from deskwise.runtime.stores import open_store as open_configured_store
from deskwise.schemas.errors import DeskwiseError, UnavailableError
from deskwise.settings import load_settings
from deskwise.sinks.filing import entry_id_of
from deskwise.sinks.stores.contract import StoreChanges
from tests.conftest import STACK
from tests.sinks.evidence import ran, shown
from tests.sinks.models import HashedWords, sink_on
from tests.sinks.stores.store_contract import StoreContract, indexed


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if "DESKWISE_WEAVIATE" in STACK:
        yield {name: value for name, value in STACK.items() if name.startswith("DESKWISE_WEAVIATE")}
        return
    with Weaviate(tmp_path_factory.mktemp("weaviate")) as weaviate:
        yield weaviate.env


@pytest.fixture
def open_store(server, monkeypatch):
    for name, value in {**server, "DESKWISE_WEAVIATE_PREFIX": f"T{secrets.token_hex(6)}"}.items():
        monkeypatch.setenv(name, value)
    opened = []

    def open_one(**flags):
        opened.append(open_configured_store(load_settings(**flags)))
        return opened[-1]

    yield open_one
    for store in opened:
        store.close()


class TestWeaviateStore(StoreContract):
    pass


def test_an_entry_keeps_more_evidence_than_one_query_returns(store):
    task = shown("a")
    sink_on(store, HashedWords()).apply([task, *(ran(f"run{number}", task) for number in range(600))])
    assert len(store.evidence_of([entry_id_of(task)])) == 601


def test_one_refused_object_fails_the_whole_write(store):
    store.write(StoreChanges(indexed=[indexed("a")]))
    with pytest.raises(UnavailableError):
        store.write(StoreChanges(indexed=[indexed("b"), indexed("c", (1, 0, 0, 0))]))


def test_a_wrong_key_and_an_absent_server_are_told_apart(open_store):
    with pytest.raises(DeskwiseError, match="DESKWISE_WEAVIATE_KEY"):
        open_store(weaviate_key="wrong").model()
    with closing(open_store(weaviate=f"http://127.0.0.1:{free_port()}")) as store, pytest.raises(UnavailableError):
        store.model()
