"""Research against local servers that answer as SearXNG and Brave Search document."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from deskwise.producers.research import fetching, providers
from deskwise.producers.research.providers import WebSearch
from deskwise.producers.research.queries import query_for
from deskwise.producers.research.settings import ResearchSettings
from deskwise.producers.research.sites import TrustedSites
from deskwise.schemas.errors import UnavailableError
from tests.commands import deskwise, deskwise_json

HTML = {"Content-Type": "text/html; charset=utf-8"}
PAGE = (
    "<html><body><nav><ol><li>Home</li></ol></nav><h1>Invoices</h1><h2>Post an invoice</h2><ol><li>Press F2</li></ol>"
    "<h2>Void an invoice</h2><ol><li>Open Invoices</li><li>Click Void</li></ol></body></html>"
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.server.asked.append((url.path, parse_qs(url.query), self.headers))
        replies = self.server.replies[url.path]
        status, headers, body = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if body is None:
            self.server.ended.wait()
        else:
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    """Each path's `replies` are given in turn, and the last for ever. A body of None never comes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.asked, server.ended = {}, [], threading.Event()
        server.site = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.site}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.ended.set()
        server.shutdown()


@pytest.fixture
def web():
    with serving() as server:
        yield server


@pytest.fixture
def stranger():
    with serving() as server:
        yield server


def search_of(web, provider):
    given = {"research_url": f"{web.url}/search", "research_sites": [web.site], "research_key": "key"}
    return WebSearch(ResearchSettings(research_provider=provider, **given))


def test_a_gap_becomes_a_pending_entry_that_its_page_cannot_change(web, stranger, home):
    results = [{"url": url} for url in (f"{stranger.url}/a", f"{web.url}/away", f"{web.url}/moved")]
    web.replies = {
        "/search": [(200, {}, {"query": "q", "results": results, "unresponsive_engines": []})],
        "/away": [(302, {"Location": f"{stranger.url}/a"}, "")],
        "/moved": [(301, {"Location": "/invoices"}, "")],
        "/invoices": [(200, HTML, PAGE), (200, HTML, PAGE.replace("Click Void", "Click Wipe"))],
    }
    deskwise("search", "Void the invoice of Ingrid Holm, ingrid@example.com", "--app", "erp", status=None)
    assert "research is off" in deskwise("gaps", "--research", status=2).stderr
    env = {"DESKWISE_RESEARCH_URL": f"{web.url}/search", "DESKWISE_RESEARCH_SITES": web.site}

    [filed] = deskwise_json("gaps", "--research", env=env)
    again = deskwise("gaps", "--research", env=env)

    assert web.asked[0][1] == {"q": ["erp void the invoice of site:127.0.0.1"], "format": ["json"]}
    assert stranger.asked == []
    assert "/away leads to a site that is not in `research_sites`" in again.stderr
    [entry] = deskwise_json("list", "--status", "all")
    assert (entry["id"], entry["status"], entry["title"]) == (filed["id"], "pending", "Void an invoice")
    assert [step["description"] for step in entry["plan"]["steps"]] == ["Open Invoices", "Click Void"]
    assert entry["sources"][0]["ref"] == f"{web.url}/invoices"


def test_brave_gets_its_key_and_a_limit_of_a_second_is_waited_out(web, monkeypatch):
    limited = {"X-RateLimit-Limit": "1, 0", "X-RateLimit-Remaining": "0, 0", "X-RateLimit-Reset": "1, 1419704"}
    found = {"type": "search", "web": {"type": "search", "results": [{"title": "A", "url": f"{web.url}/a"}]}}
    web.replies, waits = {"/search": [(429, limited, {}), (200, {}, found), (200, {}, {"type": "search"})]}, []
    monkeypatch.setattr(providers.time, "sleep", waits.append)
    search = search_of(web, "brave")

    assert (search.addresses("void"), search.addresses("none"), waits) == ([f"{web.url}/a"], [], [1])
    assert web.asked[0][2]["X-Subscription-Token"] == "key"


QUOTA = {"X-RateLimit-Limit": "1, 15000", "X-RateLimit-Remaining": "1, 0", "X-RateLimit-Reset": "1, 1419704"}


@pytest.mark.parametrize(
    ("provider", "reply", "cause"),
    [
        ("searxng", (403, HTML, "Forbidden"), "search.formats"),
        ("searxng", (429, {"Retry-After": "0"}, "Too Many Requests"), "rate limit"),
        ("searxng", (200, HTML, PAGE), "no search results"),
        ("searxng", (200, {}, {"results": [], "unresponsive_engines": [["bing", "timeout"]]}), "engines fail"),
        ("brave", (422, {}, {"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}), "the key"),
        ("brave", (429, QUOTA, {}), "quota"),
        ("brave", (302, {"Location": "/elsewhere"}, ""), "status 302"),
    ],
)
def test_a_failed_search_names_its_cause(web, provider, reply, cause):
    web.replies = {"/search": [reply]}
    with pytest.raises(UnavailableError, match=cause):
        search_of(web, provider).addresses("void")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, HTML, "a" * 2000), "sends over"),
        ((200, HTML, None), "takes over"),
        ((200, HTML | {"Content-Encoding": "gzip"}, "a"), "compresses"),
        ((200, {"Content-Type": "application/pdf"}, "a"), "no HTML"),
        ((302, {"Location": "/a"}, ""), "redirects over"),
        ((404, HTML, PAGE), "status 404"),
    ],
)
def test_a_page_is_fetched_only_within_the_limits(web, monkeypatch, reply, cause):
    monkeypatch.setattr(fetching, "MOST_BYTES", 1000)
    monkeypatch.setattr(fetching, "MOST_SECONDS", 0.5 if reply[2] is None else 60)
    web.replies = {"/a": [reply]}
    with pytest.raises(UnavailableError, match=cause):
        fetching.fetch_page(f"{web.url}/a", TrustedSites([web.site]))


def test_only_addresses_on_the_listed_sites_are_covered():
    sites = TrustedSites(["Help.example", "https://*.erp.example/docs/"])
    inside = ["http://help.example", "https://HELP.example:443/a?b", "https://eu.erp.example/docs/a"]
    outside = (
        "https://help.example.other.example/ https://a.help.example/ https://help.example:8443/ ftp://help.example/"
        " https://help.example@other.example/ https://myerp.example/docs http://erp.example/docs https://[a/"
        " https://erp.example/docs2 https://erp.example/docs/%2e%2e/admin"
    )
    assert [address for address in inside + outside.split() if sites.cover(address)] == inside


@pytest.mark.parametrize(
    ("task", "listed_only", "query"),
    [
        ("Send Ingrid Holm's invoice INV-7 to ann@example.com", False, "erp send invoice to"),
        ('Rename "tax fraud notes" in /home/ann !images :de', False, "erp rename in images de"),
        ("add a vlookup for ingrid", True, "erp add a for"),
        ("给王伟创建发票", False, "erp 创建 发票"),
        ("Ingrid 4111 1111 1111 1111", False, ""),
    ],
)
def test_a_query_has_the_task_and_not_its_values(task, listed_only, query):
    assert query_for(task, "erp", listed_only=listed_only) == query
