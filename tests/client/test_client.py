import asyncio
import subprocess
import sys

import pytest

from deploy.local_stack.ports import free_port
from deskwise import AsyncClient, Client
from deskwise.client.events import Subscription
from deskwise.schemas.errors import InputError, UnavailableError
from deskwise.schemas.evidence import Image, Shot
from deskwise.serving.access.callers import NotFoundError, RefusedError
from tests.serving.site import ADMIN, run
from tests.sinks.evidence import shown


@pytest.mark.parametrize("kind", [Client, AsyncClient])
async def test_both_clients_do_all_that_the_api_does(site, app, kind):
    client, image = kind(site.url, ADMIN), Image.of(b"picture", "image/png")
    entry_id = site.teach(shown(app, steps=["Find"], app=app, shots=[Shot(before=image.hash)]), image)

    async def call(name, *arguments, **options):
        result = getattr(client, name)(*arguments, **options)
        return await result if asyncio.iscoroutine(result) else result

    cursor = (await call("changes")).cursor
    assert [(hit.id, hit.score > 0) for hit in await call("search", "find text", app=app, k=1)] == [(entry_id, True)]
    assert (await call("prompt", "find text", app=app, role="planner")).used == (entry_id,)
    assert await call("image", entry_id, image.hash) == b"picture"
    await call("edit", entry_id, {"title": "Look"})
    assert [each.title for each in await call("revisions", entry_id)] == ["Find text", "Look"]
    assert (await call("report", run(app, reason="Gone", used=[entry_id]))).verified_by == "verifier"
    assert [gap.reason for gap in await call("gaps", app=app)] == ["Gone"]
    site.pipeline.drain()
    assert (await call("entry", entry_id)).runs.failed == 1
    await call("delete", entry_id)
    added = await call("add_document", {"application": app, "request": "Print", "guidance": ["Press ctrl+p"]})
    site.pipeline.drain()

    entries, updates = client.entries(app=app), client.watch(cursor, app=app)
    if kind is Client:
        listed, heard = list(entries), [next(updates) for _ in range(4)]
        updates.close()
        client.close()
    else:
        listed, heard = [entry async for entry in entries], [await anext(updates) for _ in range(4)]
        await updates.aclose()
        await client.aclose()
    assert [entry.id for entry in listed] == [added]
    assert [update.op for update in heard] == ["upsert", "upsert", "delete", "upsert"]


def test_each_fault_has_its_own_error(site, app):
    with Client(site.url, site.token("read", name=app)) as client:
        with pytest.raises(RefusedError, match="the role report"):
            client.report(run(app))
        for entry_id in ("none", "..", "a/revisions", "?"):
            with pytest.raises(NotFoundError):
                client.entry(entry_id)
        with pytest.raises(InputError, match="k: "):
            client.search("x", k=0)
        with pytest.raises(TypeError, match="application"):
            client.search("x", application=app)
        updates = client.watch()
        site.service.tokens().revoke(app)
        with pytest.raises(RefusedError, match="revoked"):
            next(updates)
    with Client(f"http://127.0.0.1:{free_port()}", "t") as client, pytest.raises(UnavailableError, match="serve"):
        client.search("x")
    with pytest.raises(InputError, match="write it like"):
        Client("localhost:8737", "t")


def test_the_admin_tokens_file_is_for_this_machine_only(home):
    home.mkdir()
    (home / "admin-token").write_text("secret\n")
    Client().close()
    with pytest.raises(InputError, match="needs a token"):
        Client("https://elsewhere.example")


def test_events_may_be_cut_anywhere():
    stream = ':\nid: 1\n\nid: 2\ndata: {"op": "delete", "id": "é\u2028", "cursor": "2"}\n\n'.encode()
    for cut in range(len(stream)):
        subscription = Subscription(None, "0")
        assert [each.id for part in (stream[:cut], stream[cut:]) for each in subscription.read(part)] == ["é\u2028"]


def test_the_client_loads_no_server_model_or_picture_code():
    code = "import sys, deskwise; assert 'httpx' not in sys.modules; deskwise.Client; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"fastapi", "numpy", "cv2", "mcp", "aiokafka"} & set(loaded)
