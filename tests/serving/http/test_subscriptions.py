import json
import socket
from contextlib import contextmanager

from deskwise import Client
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from tests.serving.site import ADMIN, Site, bearer
from tests.sinks.evidence import shown


@contextmanager
def subscribed(site, token=ADMIN, cursor=None, **params):
    """Yields the events as a plain client reads them: each its id and its data."""
    headers = bearer(token) | ({"Last-Event-ID": cursor} if cursor else {})
    with site.http.stream("GET", "/v1/updates", params=params, headers=headers) as answer:
        assert answer.headers["content-type"].startswith("text/event-stream")

        def events():
            for line in answer.iter_lines():
                if line.startswith("id: "):
                    event_id = line[4:]
                elif line.startswith("data: "):
                    yield event_id, json.loads(line[6:])

        yield events()


def test_a_subscriber_hears_of_its_application_only_and_resumes_with_no_gap(site, app):
    site.teach(shown(f"{app}-old", steps=["Old"], app=app))
    with subscribed(site, app=app.upper()) as events:
        site.teach(shown(f"{app}-other", app=f"{app}-other"))
        first = site.teach(shown(app, app=app))
        cursor, update = next(events)
    assert (update["op"], update["id"], update["entry"]["title"]) == ("upsert", first, "Find text")
    second = site.teach(shown(f"{app}-2", steps=["Go"], app=app))
    with subscribed(site, cursor=cursor, app=app) as events:
        site.http.delete(f"/v1/entries/{first}")
        heard = [next(events)[1] for _ in range(2)]
    assert [(each["op"], each["id"]) for each in heard] == [("upsert", second), ("delete", first)]


def test_a_cursor_that_cannot_be_resumed_gets_a_reset_and_then_what_follows(site, app):
    expired = site.get("changes")["cursor"]
    site.teach(shown(app, app=app))
    site.journal.trim(Topic.KNOWLEDGE, site.journal.bounds(Topic.KNOWLEDGE).last)
    for cursor in (expired, "99999999", "nonsense"):
        with subscribed(site, cursor=cursor) as events:
            assert next(events)[1]["op"] == "reset"
            entry_id = site.teach(shown(f"{app}{cursor}", steps=[cursor], app=app))
            assert next(events)[1]["id"] == entry_id


def test_a_limited_token_is_not_told_the_id_of_an_entry_that_left_no_trace(site, app):
    with subscribed(site, site.token("read", app)) as limited, subscribed(site, app=app) as unlimited:
        site.journal.append([TopicMessage(Topic.KNOWLEDGE, "erased", None)])
        heard = [next(events)[1] for events in (limited, unlimited)]
    assert [(each["op"], each["id"]) for each in heard] == [("reset", None), ("delete", "erased")]


def test_revoking_a_token_ends_its_stream(site, app):
    with subscribed(site, site.token("read", name=app)) as events:
        site.service.tokens().revoke(app)
        site.teach(shown(app, app=app))
        assert list(events) == []


def test_a_subscriber_that_stops_reading_holds_up_no_one_and_then_misses_nothing(site, app):
    entry = site.service.store.rows([key := site.teach(shown(app, app=app))])[key].entry
    large = [entry.model_copy(update={"revision": number, "title": "x" * 200_000}) for number in range(2, 62)]
    with socket.socket() as stalled, Client(site.url, ADMIN) as client:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect(("127.0.0.1", site.settings.port))
        stalled.sendall(
            f"GET /v1/updates HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer {ADMIN}\r\n\r\n".encode()
        )
        lines = stalled.makefile("rb")
        assert b"200" in lines.readline()
        updates = client.watch(app=app)
        for part in (large[:50], large[50:]):
            site.journal.append([to_message(each) for each in part])
            assert [next(updates).entry for _ in part] == part
        late = (json.loads(line[6:]) for line in lines if line.startswith(b"data: "))
        assert [next(late)["entry"]["revision"] for _ in large] == list(range(2, 62))
        updates.close()
        lines.close()
    site.wait_for_subscribers(0)


def test_an_open_stream_ends_with_the_server_and_the_client_resumes_after_a_restart(home, caplog):
    with Site(home) as site, Client(site.url, ADMIN) as client:
        updates = client.watch()
        ids = [site.teach(shown("before", "Line\u2028separator"))]
        heard = [next(updates).id]
        with site.stopped():
            ids.append(site.teach(shown("during", steps=["During"])))
        ids.append(site.teach(shown("after", steps=["After"])))
        assert [*heard, next(updates).id, next(updates).id] == ids
    assert "graceful shutdown exceeded" not in caplog.text
