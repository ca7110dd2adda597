"""Real Kafka and Weaviate for any test: those of `deploy/stack` if the tests run under it, else ones of their own."""

import secrets
from contextlib import closing

import pytest

from deploy.local_stack.kafka import Kafka
from deploy.local_stack.weaviate import Weaviate


def _shared(kind, setting, tmp_path_factory):
    from tests.conftest import STACK

    if setting in STACK:
        yield {name: value for name, value in STACK.items() if name.startswith(setting)}
    else:
        with kind(tmp_path_factory.mktemp("stack")) as server:
            yield server.env


def isolated():
    """Settings under which a test has topics, groups and collections to itself."""
    name = secrets.token_hex(4)
    return {
        "DESKWISE_KAFKA_PREFIX": f"test-{name}",
        "DESKWISE_KAFKA_PARTITIONS": "2",
        "DESKWISE_KAFKA_SESSION_SECONDS": "4",
        "DESKWISE_ANNOTATOR_THREADS": "1",
        "DESKWISE_WEAVIATE_PREFIX": f"Test{name}",
    }


def apply(monkeypatch, env):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    return env


@pytest.fixture(scope="session")
def shared_kafka(tmp_path_factory):
    yield from _shared(Kafka, "DESKWISE_KAFKA", tmp_path_factory)


@pytest.fixture(scope="session")
def shared_weaviate(tmp_path_factory):
    yield from _shared(Weaviate, "DESKWISE_WEAVIATE", tmp_path_factory)


@pytest.fixture
def on_kafka(shared_kafka, monkeypatch):
    """Points the test's settings and commands at Kafka. The store stays a SQLite file in its home."""
    return apply(monkeypatch, shared_kafka | isolated())


@pytest.fixture
def on_stack(on_kafka, shared_weaviate, monkeypatch):
    """Kafka and Weaviate, with the small embedding model, which loads many times sooner."""
    return on_kafka | apply(monkeypatch, shared_weaviate | {"DESKWISE_EMBEDDING_MODEL": "all-MiniLM-L6-v2"})


@pytest.fixture
def kafka_log(on_kafka):
    from deskwise.runtime.kafka.logs import open_kafka
    from deskwise.settings import load_settings

    with closing(open_kafka(load_settings())) as log:
        yield log


@pytest.fixture(scope="session")
def secure_kafka(tmp_path_factory):
    """A broker with TLS, SCRAM and ACLs. `.env` logs in as a superuser; `.login("desk")` may do nothing yet."""
    with Kafka(tmp_path_factory.mktemp("secure"), secure=True, users=("desk",)) as kafka:
        yield kafka
