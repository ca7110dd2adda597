"""Runs the HTTP server in a thread, beside whatever else the command hosts."""

import logging
import socket
import ssl
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, NamedTuple

import uvicorn

from deskwise.commands.knowledge import open_service
from deskwise.runtime.choice import open_backend
from deskwise.schemas.errors import DeskwiseError, InputError
from deskwise.serving.access.service import Service
from deskwise.serving.access.settings import is_loopback
from deskwise.serving.console.operations import Operations
from deskwise.serving.console.site import add_console
from deskwise.serving.http.app import create_app
from deskwise.settings import Settings

if TYPE_CHECKING:
    from deskwise.producers.recorder import Recorder

_log = logging.getLogger(__name__)

_GRACE_SECONDS = 3
"""How long a stop waits for requests under way, and for a subscriber that has stopped reading."""
_KEEP_ALIVE_SECONDS = 75
"""Longer than clients and proxies keep an idle connection, so that they never write to one that is closing."""


class RunningServer(NamedTuple):
    url: str
    service: Service
    stopped: Future[None]
    """Done early only if the server fails."""

    def describe(self) -> str:
        settings = self.service.settings
        if settings.token:
            return f"serving {self.url}; the admin token is the `token` setting"
        file = settings.admin_token_file
        return f"serving {self.url}" + (f"; the admin token is in {file}" if file.exists() else "")


class _Uvicorn(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, end_streams: Callable[[], None]) -> None:
        super().__init__(config)
        self.up = threading.Event()
        self._end_streams = end_streams

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.up.set()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._end_streams()
        await super().shutdown(sockets)


def listen(settings: Settings, *, or_any_port: bool = False) -> socket.socket:
    """Comes first, so that a port in use is reported before any model is loaded."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=1024)
    except OSError as error:
        if or_any_port and "port" not in settings.model_fields_set:
            return listen(settings.model_copy(update={"port": 0}))
        place = f"{settings.host}, port {settings.port}"
        cause = str(error.strerror).partition(" (")[0]
        raise DeskwiseError(f"can't listen on {place}: {cause}; choose another --port or `host`") from None
    # Connections inherit it. Without it each answer's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_tls(settings: Settings) -> None:
    if settings.server_certificate:
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(settings.server_certificate, settings.server_key, "")
        except OSError as error:
            cause = f"{settings.server_certificate} and its key can't be loaded ({error.strerror})"
            raise InputError(f"{cause}; check `server_certificate` and `server_key`") from None
    elif settings.server_key:
        raise InputError("`server_key` is set without `server_certificate`; set both")
    elif not is_loopback(settings.host):
        _log.warning("Tokens will cross the network unencrypted; set `server_certificate`, or use a TLS proxy.")


@contextmanager
def serving(settings: Settings, listener: socket.socket, recorder: "Recorder | None" = None) -> Iterator[RunningServer]:
    """Entered once requests are answered. Something else must host the stages."""
    _check_tls(settings)
    with (
        open_backend(settings) as backend,
        closing(open_service(backend)) as service,
        backend.upkeep(),
        ThreadPoolExecutor(1, "server") as pool,
    ):
        service.tokens().ensure_admin()
        service.retriever.warm_up()
        app = create_app(service, recorder)
        add_console(app, Operations(backend.one_machine, backend.lags))
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            lifespan="on",
            timeout_graceful_shutdown=_GRACE_SECONDS,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            ssl_certfile=settings.server_certificate,
            ssl_keyfile=settings.server_key,
        )
        server = _Uvicorn(config, app.state.subscriptions.close)
        host, port = listener.getsockname()[:2]
        url = f"http{'s' * bool(settings.server_certificate)}://{f'[{host}]' if ':' in host else host}:{port}"
        stopped = pool.submit(server.run, [listener])
        stopped.add_done_callback(lambda _: server.up.set())
        try:
            server.up.wait()
            if not stopped.done():
                yield RunningServer(url, service, stopped)
        finally:
            server.should_exit = True
        stopped.result()
