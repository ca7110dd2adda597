"""Makes and removes a workstation's SCRAM user, and its one right: to write activity."""

import hashlib
import secrets
from typing import Any

from aiokafka import errors
from aiokafka.protocol.admin import CreateAclsRequest, DeleteAclsRequest
from aiokafka.protocol.api import Request, RequestStruct, Response
from aiokafka.protocol.types import CompactArray, CompactBytes, CompactString, Int8, Int16, Int32, Schema, TaggedFields

from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.topics import Topic
from deskwise.transport.kafka.cluster import Cluster

# The protocol's numbers.
_MECHANISMS = {"SCRAM-SHA-256": (1, "sha256"), "SCRAM-SHA-512": (2, "sha512")}
_TOPIC, _LITERAL, _WRITE, _ALLOW = 2, 3, 4, 3
_RESOURCE_NOT_FOUND = 91
_ITERATIONS = 4096
"""Kafka's least. The password is random, so more would only slow each connection."""

_TEXT, _TAGS = CompactString("utf-8"), ("tags", TaggedFields)


class _ScramResponse(Response):  # type: ignore[misc]
    API_KEY, API_VERSION = 51, 0
    SCHEMA = Schema(
        ("throttle_time_ms", Int32),
        ("results", CompactArray(("user", _TEXT), ("error_code", Int16), ("error_message", _TEXT), _TAGS)),
        _TAGS,
    )


class _Wire(RequestStruct):  # type: ignore[misc]
    FLEXIBLE_VERSION, API_KEY, API_VERSION, RESPONSE_TYPE = True, 51, 0, _ScramResponse
    SCHEMA = Schema(
        ("deletions", CompactArray(("name", _TEXT), ("mechanism", Int8), _TAGS)),
        (
            "upsertions",
            CompactArray(
                ("name", _TEXT),
                ("mechanism", Int8),
                ("iterations", Int32),
                ("salt", CompactBytes),
                ("salted_password", CompactBytes),
                _TAGS,
            ),
        ),
        _TAGS,
    )


class _AlterUserScramCredentials(Request[_Wire]):  # type: ignore[misc]
    """aiokafka has no call for it."""

    API_KEY = 51

    def __init__(self, deletions: list[tuple[object, ...]], upsertions: list[tuple[object, ...]]) -> None:
        self._changes = deletions, upsertions

    def build(self, request_struct_class: type[_Wire]) -> _Wire:
        return request_struct_class(*self._changes, {})


def _send(cluster: Cluster, request: object) -> Any:
    async def send() -> Any:
        async with cluster.admin() as admin:
            return await admin._send_request(request)

    return cluster.run(send())


def _check(code: int, deed: str) -> None:
    if code:
        cause = errors.for_code(code).__name__
        raise DeskwiseError(f"Kafka refused to {deed} ({cause}); use a `kafka_user` that may alter the cluster")


def _right(cluster: Cluster, user: str) -> tuple[object, ...]:
    return _TOPIC, cluster.name(Topic.ACTIVITY), _LITERAL, f"User:{user}", "*", _WRITE, _ALLOW


def add_login(cluster: Cluster, user: str, password: str) -> None:
    """The right comes first: where ACLs are off that fails, and no login that could read everything is made."""
    _check(_send(cluster, CreateAclsRequest(*_right(cluster, user))).creation_responses[0][0], "add an ACL")
    mechanism, digest = _MECHANISMS[cluster.settings.kafka_mechanism]
    salt = secrets.token_bytes(32)
    salted = hashlib.pbkdf2_hmac(digest, password.encode(), salt, _ITERATIONS)
    request = _AlterUserScramCredentials([], [(user, mechanism, _ITERATIONS, salt, salted, {})])
    _check(_send(cluster, request).results[0][1], "add a user")


def remove_login(cluster: Cluster, user: str) -> None:
    """The right goes as well, since a connection that is open outlives its password."""
    _check(_send(cluster, DeleteAclsRequest(*_right(cluster, user))).filter_responses[0][0], "remove an ACL")
    mechanism, _ = _MECHANISMS[cluster.settings.kafka_mechanism]
    code = _send(cluster, _AlterUserScramCredentials([(user, mechanism, {})], [])).results[0][1]
    _check(0 if code == _RESOURCE_NOT_FOUND else code, "remove a user")
