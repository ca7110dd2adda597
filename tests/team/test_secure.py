"""With TLS, SCRAM and ACLs on."""

import time
from contextlib import closing

import pytest

from deskwise.runtime.kafka.logs import open_kafka
from deskwise.schemas.errors import UnavailableError
from deskwise.schemas.topics import Topic, TopicMessage
from deskwise.settings import Settings, load_settings
from tests.team.fixtures import apply, isolated
from tests.team.replay import hosted, records, send, short_task
from tests.waiting import wait_for


@pytest.fixture
def admin(secure_kafka, monkeypatch):
    apply(monkeypatch, secure_kafka.env | isolated())
    with closing(open_kafka(load_settings())) as log:
        yield log


def test_a_workstation_writes_activity_and_can_do_nothing_else(secure_kafka, admin):
    secure_kafka.allow("desk", "Write", admin.cluster.name(Topic.ACTIVITY))
    login = {"kafka_user": "desk", "kafka_password": secure_kafka.login("desk")["DESKWISE_KAFKA_PASSWORD"]}
    with hosted("segmenter", "annotator"), closing(open_kafka(load_settings(**login))) as desk:
        send(desk, short_task("desk", time.time()))
        assert [each.content.app for each in wait_for(lambda: records(admin, Topic.STEPS))] == ["editor"]
        for topic in Topic:
            with pytest.raises(UnavailableError, match="may not"):
                [desk.fetch(topic, partition, 0) for partition in (0, 1)]
        with pytest.raises(UnavailableError, match="may not"):
            desk.append([TopicMessage(Topic.KNOWLEDGE, "id", b"{}")])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"kafka_password": "mistyped"}, "refused the login"),
        ({"kafka_ca": None}, "certificate is refused"),
        ({"kafka_tls": False}, "kafka_tls"),
    ],
)
def test_a_login_that_fails_names_its_cause(admin, change, words):
    settings = Settings.model_validate(load_settings().model_dump() | change)
    with closing(open_kafka(settings)) as log, pytest.raises(UnavailableError, match=words):
        log.bounds(Topic.KNOWLEDGE)
