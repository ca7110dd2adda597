"""What /metrics shows. It needs no token, so no label names an application, an entry or a caller."""

import time
from collections.abc import Callable

from prometheus_client import REGISTRY, CollectorRegistry, Gauge, Histogram, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class HttpMetrics:
    def __init__(self, subscribers: Callable[[], int]) -> None:
        self._registry = CollectorRegistry()
        Gauge("deskwise_subscribers", "Open update streams.", registry=self._registry).set_function(subscribers)
        self.requests = Histogram(
            "deskwise_request_seconds", "Time to the start of the answer.", ["route", "status"], registry=self._registry
        )

    def render(self) -> bytes:
        return generate_latest(self._registry) + generate_latest(REGISTRY)


class Timing:
    def __init__(self, app: ASGIApp, metrics: HttpMetrics) -> None:
        self._app = app
        self._requests = metrics.requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.monotonic()

        async def send_timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "name", "none")
                self._requests.labels(route, message["status"]).observe(time.monotonic() - started)
            await send(message)

        await self._app(scope, receive, send_timed)
