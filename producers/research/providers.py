"""Asks SearXNG or Brave Search for the addresses of pages."""

import re
import time

import httpx
from pydantic import BaseModel, ValidationError

from deskwise.producers.research import fetching
from deskwise.producers.research.fetching import WebReply
from deskwise.producers.research.settings import ResearchSettings
from deskwise.producers.research.sites import TrustedSites
from deskwise.schemas.errors import InputError, UnavailableError

_ATTEMPTS = 3
_LONGEST_WAIT = 30  # seconds; a longer limit is a quota
_MOST_NAMED_SITES = 5  # More would crowd out the query. Results are filtered either way.


class _FoundPage(BaseModel):
    url: str | None = None


class _SearxngReply(BaseModel):
    results: list[_FoundPage]
    unresponsive_engines: list[object] = []


class _BraveSection(BaseModel):
    results: list[_FoundPage]


class _BraveReply(BaseModel):
    type: str
    web: _BraveSection | None = None


class WebSearch:
    def __init__(self, settings: ResearchSettings) -> None:
        if not settings.research_url or not settings.research_sites:
            raise InputError("research is off; set `research_url` and `research_sites` to turn it on")
        self.sites = TrustedSites(settings.research_sites)
        self._url, self._brave = httpx.URL(str(settings.research_url)), settings.research_provider == "brave"
        self._headers = {"Accept": "application/json"}
        if self._brave:
            if not settings.research_key:
                raise InputError("Brave Search needs an API key; set `research_key`")
            self._headers["X-Subscription-Token"] = settings.research_key.get_secret_value()

    def addresses(self, query: str) -> list[str]:
        """Those on trusted sites, the best first. Raises `UnavailableError` if the search fails."""
        if len(hosts := self.sites.hosts) <= _MOST_NAMED_SITES:
            query += " " + " OR ".join(f"site:{host}" for host in hosts)
        reply = self._ask({"q": query} | ({"result_filter": "web"} if self._brave else {"format": "json"}))
        try:
            if self._brave:
                web = _BraveReply.model_validate_json(reply.text).web
                pages = web.results if web else []
            else:
                answer = _SearxngReply.model_validate_json(reply.text)
                if not (pages := answer.results) and answer.unresponsive_engines:
                    raise self._fault("found nothing while some of its engines fail; try again later")
        except ValidationError:
            raise self._fault("sends no search results; check `research_url` and `research_provider`") from None
        return list(dict.fromkeys(page.url for page in pages if page.url and self.sites.cover(page.url)))

    def _ask(self, parameters: dict[str, str]) -> WebReply:
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                reply = fetching.get(self._url.copy_merge_params(parameters), self._headers)
            except UnavailableError as error:
                raise self._fault(f"{error}; check `research_url`") from None
            if reply.status != 429 or attempt == _ATTEMPTS or (seconds := _wait(reply.headers)) > _LONGEST_WAIT:
                break
            time.sleep(seconds)
        if reply.status == 200:
            return reply
        if reply.status in (402, 429):
            raise self._fault("has reached its rate limit or quota; try again later")
        if self._brave and (reply.status in (401, 403) or "SUBSCRIPTION_TOKEN_INVALID" in reply.text):
            raise self._fault("refuses the key; check `research_key`")
        if reply.status == 403:
            raise self._fault("refuses JSON; add `json` to `search.formats` in its settings.yml")
        raise self._fault(f"answers with status {reply.status}; check `research_url`, or try again later")

    def _fault(self, cause: str) -> UnavailableError:
        return UnavailableError(f"the search at {self._url.host} {cause}")


def _wait(headers: httpx.Headers) -> int:
    """Brave lists a value for each of its windows, such as a second and a month. A limit of 0 is none."""
    if (after := headers.get("retry-after", "")).isdecimal():
        return int(after[:9])
    limits, left, resets = (
        re.findall(r"\d{1,9}", headers.get(f"x-ratelimit-{name}", "")) for name in ("limit", "remaining", "reset")
    )
    spent = [int(reset) for limit, rest, reset in zip(limits, left, resets, strict=False) if rest == "0" != limit]
    return max(spent, default=1)
