"""A worker's `/metrics` and `/healthz`."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import orjson
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from deskwise.schemas.errors import DeskwiseError, UnavailableError
from deskwise.schemas.topics import Topic
from deskwise.transport.kafka.groups import lags
from deskwise.transport.kafka.log import KafkaLog
from deskwise.transport.kafka.metrics import WorkerMetrics

_WATCH_SECONDS = 5


class BrokerWatch:
    """A consumer waits in silence for a broker that is away, so this asks."""

    ready = True

    def __init__(self, log: KafkaLog, metrics: WorkerMetrics) -> None:
        self._log, self._metrics = log, metrics

    def run(self, stop: threading.Event) -> None:
        async def ask() -> None:
            async with self._log.cluster.admin():
                pass

        while not stop.wait(_WATCH_SECONDS):
            try:
                self._log.cluster.run(ask())
                self._metrics.recovered("broker")
            except UnavailableError as error:
                if not stop.is_set():
                    self._metrics.failing("broker", error)


class _Lag(Collector):
    """Of each whole group, so it also shows partitions that no worker has."""

    def __init__(self, log: KafkaLog, metrics: WorkerMetrics, stages: dict[str, Topic]) -> None:
        self._log, self._metrics, self._stages = log, metrics, stages

    def collect(self) -> Iterator[GaugeMetricFamily]:
        lag = GaugeMetricFamily(
            "deskwise_lag_records", "Records that a stage has yet to do.", labels=["stage", "partition"]
        )
        if "broker" not in self._metrics.faults:
            with suppress(UnavailableError):
                for stage, topic in self._stages.items():
                    for partition, count in enumerate(lags(self._log, stage, topic)):
                        lag.add_metric([stage, str(partition)], count)
        yield lag


@contextmanager
def serving_metrics(
    address: tuple[str, int], log: KafkaLog, metrics: WorkerMetrics, stages: dict[str, Topic], ready: Callable[[], bool]
) -> Iterator[None]:
    metrics.registry.register(_Lag(log, metrics, stages))

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            route = self.path.partition("?")[0]
            if route == "/metrics":
                self._answer(HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest(metrics.registry))
            elif route == "/healthz":
                faults = dict(metrics.faults)
                status = "waiting" if faults else "ok" if ready() else "starting"
                code = HTTPStatus.OK if status == "ok" else HTTPStatus.SERVICE_UNAVAILABLE
                self._answer(code, "application/json", orjson.dumps({"status": status, "faults": faults}))
            else:
                self._answer(HTTPStatus.NOT_FOUND, "text/plain", b"There are /metrics and /healthz.\n")

        def _answer(self, code: HTTPStatus, kind: str, body: bytes) -> None:
            self.send_response(code)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    try:
        server = ThreadingHTTPServer(address, Handler)
    except OSError as error:
        raise DeskwiseError(f"{address[0]}:{address[1]}: {error.strerror}; set another `metrics_port`") from None
    with server:
        threading.Thread(target=server.serve_forever, args=[0.1], name="metrics", daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
