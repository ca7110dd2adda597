import base64
import os
from contextlib import asynccontextmanager

import cv2
import httpx2
import numpy as np
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.commands import DESKWISE
from tests.serving.site import bearer, run
from tests.sinks.evidence import shown
from tests.teams import tasks_in_log, write_log

BLANK = base64.b64encode(cv2.imencode(".png", np.full((200, 300, 3), 255, np.uint8))[1]).decode()


@asynccontextmanager
async def over_http(site, token, **options):
    async with (
        httpx2.AsyncClient(headers=bearer(token), timeout=60) as http,
        Client(streamable_http_client(f"{site.url}/mcp", http_client=http), **options) as client,
    ):
        yield client


def over_stdio(site):
    env = {**os.environ, "DESKWISE_HOME": str(site.settings.home)}
    return Client(StdioServerParameters(command=DESKWISE[0], args=["mcp"], env=env))


@pytest.mark.parametrize("transport", ["stdio", "http", "http with an older client"])
async def test_an_agent_goes_round_the_loop_with_the_official_client(site, app, transport):
    entry_id = site.teach(shown(app, app=app))
    options = {"mode": "legacy"} if "older" in transport else {}
    async with over_stdio(site) if transport == "stdio" else over_http(site, site.token("report"), **options) as client:

        async def call(name, **arguments):
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        names = [tool.name for tool in (await client.list_tools()).tools]
        assert names == ["search", "get_prompt", "check_screen", "report_run", "read_changes"]
        cursor = (await call("read_changes"))["cursor"]
        assert [hit["id"] for hit in (await call("search", query="find text", app=app))["results"]] == [entry_id]
        prompt = await call("get_prompt", task="find text", app=app)
        checked = await call("check_screen", task="find text", app=app, screenshot=BLANK)
        assert [conflict["label"] for conflict in checked["conflicts"]] == ["Search"]
        receipt = await call("report_run", **run(app, used=prompt["used"]))
        assert receipt["verified_by"] == "self"
        site.pipeline.drain()
        (update,) = (await call("read_changes", cursor=cursor, app=app))["updates"]
        assert update["entry"]["self_reported"]["succeeded"] == 1


async def test_a_house_rule_reaches_a_search_a_prompt_and_the_changes(site, app, tmp_path):
    inputs = [("type", "Cost centre", "CC-4450"), ("click", "Save", "")]
    rows = [(app, *each, "New order", "Clerk") for _ in range(8) for each in inputs]
    rule = "Set “Cost centre” to “CC-4450”"
    async with over_http(site, site.token("read")) as client:

        async def call(name, **arguments):
            return (await client.call_tool(name, arguments | {"app": app})).structured_content

        cursor = (await call("read_changes"))["cursor"]
        for task in tasks_in_log(write_log(tmp_path / "log.csv", rows)):
            site.teach(task)
        entry = (await call("read_changes", cursor=cursor))["updates"][-1]["entry"]
        assert [each["text"] for each in entry["rules"]] == [rule]
        assert rule in str(await call("search", query=entry["title"]))
        assert rule in str(await call("get_prompt", task=entry["title"]))


async def test_tools_hold_each_caller_to_its_own_token_and_say_what_is_wrong(site, app):
    site.teach(shown(app, app=app))
    async with over_http(site, site.token("read", "another")) as limited, over_http(site, site.token("read")) as other:
        found = [await each.call_tool("search", {"query": "find text", "min_score": 0}) for each in (limited, other)]
        assert [bool(result.structured_content["results"]) for result in found] == [False, True]
        for name, arguments, cause in (
            ("report_run", run("another"), "the role report"),
            ("read_changes", {"app": app}, "is not for"),
            ("search", {"query": " "}, "query: it is empty"),
        ):
            result = await limited.call_tool(name, arguments)
            assert result.is_error and cause in result.content[0].text
