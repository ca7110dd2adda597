"""Makes requests within limits of size and time, and follows redirects only to trusted sites."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

import httpx

from deskwise.producers.research.sites import TrustedSites
from deskwise.schemas.errors import UnavailableError

MOST_BYTES = 5_000_000
"""Several times a long help page with its scripts."""
MOST_SECONDS = 20
"""For a whole reply, however slowly it trickles."""
_MOST_REDIRECTS = 5


class WebReply(NamedTuple):
    status: int
    headers: httpx.Headers
    text: str


def get(url: httpx.URL, headers: Mapping[str, str] | None = None) -> WebReply:
    """Raises `UnavailableError` with a cause that completes a sentence about the server."""
    try:
        return asyncio.run(_get(url, headers or {}))
    except TimeoutError:
        raise UnavailableError(f"takes over {MOST_SECONDS} seconds") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, LookupError) as error:
        raise UnavailableError(f"can't be reached ({type(error).__name__})") from None


async def _get(url: httpx.URL, headers: Mapping[str, str]) -> WebReply:
    # Uncompressed, since a few bytes could unpack to far more than the limit.
    sent = {"User-Agent": "deskwise", "Accept-Encoding": "identity", **headers}
    async with (
        asyncio.timeout(MOST_SECONDS),
        httpx.AsyncClient(timeout=None) as client,
        client.stream("GET", url, headers=sent) as response,
    ):
        if response.headers.get("content-encoding", "identity") != "identity":
            raise UnavailableError("compresses its reply, though it was asked not to")
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > MOST_BYTES:
                raise UnavailableError(f"sends over {MOST_BYTES // 10**6} MB")
        text = body.decode(response.encoding or "utf-8", "replace")
        return WebReply(response.status_code, response.headers, text)


def fetch_page(address: str, sites: TrustedSites) -> tuple[str, str]:
    """The address that it ends at, and its HTML. Raises `UnavailableError` as `get` does."""
    url = httpx.URL()
    for _ in range(_MOST_REDIRECTS + 1):
        try:
            url = url.join(address).copy_with(fragment=None)
        except (httpx.InvalidURL, ValueError):
            raise UnavailableError("leads to no valid address") from None
        if not sites.cover(str(url)):
            raise UnavailableError("leads to a site that is not in `research_sites`")
        reply = get(url, {"Accept": "text/html"})
        if 300 <= reply.status < 400 and (address := reply.headers.get("location", "")):
            continue
        if reply.status != 200:
            raise UnavailableError(f"answers with status {reply.status}")
        if "html" not in reply.headers.get("content-type", "").lower():
            raise UnavailableError("is no HTML page")
        return str(url), reply.text
    raise UnavailableError(f"redirects over {_MOST_REDIRECTS} times")
