"""Builds the HTTP application from its routes, middleware and error handlers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import TYPE_CHECKING

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from deskwise.schemas.errors import DeskwiseError, StoreLostError
from deskwise.schemas.topics import Topic
from deskwise.serving.access.service import Service
from deskwise.serving.http.auth import AuthMiddleware
from deskwise.serving.http.mcp_endpoint import McpEndpoint
from deskwise.serving.http.metrics import HttpMetrics, Timing
from deskwise.serving.http.routes import router
from deskwise.serving.http.statuses import status_of
from deskwise.serving.http.subscriptions import Subscriptions

if TYPE_CHECKING:
    from deskwise.producers.recorder import Recorder


async def _answer_error(request: Request, error: Exception) -> Response:
    status = status_of(error)
    return JSONResponse({"detail": str(error)}, status, {"Retry-After": "1"} if status == 429 else None)


async def _answer_invalid(request: Request, error: Exception) -> Response:
    """Names the first fault, and leaves out the offending value, which may be private."""
    assert isinstance(error, RequestValidationError)
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        detail = f"the body is not JSON ({fault['ctx']['error']}); correct it"
    elif isinstance(error.body, bytes):
        detail = "the body was not sent as JSON; add the header `Content-Type: application/json`"
    else:
        place = ".".join(map(str, fault["loc"][1:] or fault["loc"]))
        detail = f"{place}: {fault['msg'].removeprefix('Value error, ')}; correct it"
    return JSONResponse({"detail": detail}, 422)


def create_app(service: Service, recorder: "Recorder | None" = None) -> FastAPI:
    """`app.state` has `service`, `subscriptions` and `recorder`, which is this machine's while `up` runs."""
    subscriptions, mcp = Subscriptions(service), McpEndpoint(service)
    metrics = HttpMetrics(lambda: subscriptions.count)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await mcp.close()

    app = FastAPI(
        title="Deskwise",
        version=version("deskwise"),
        summary="How-to knowledge for GUI agents.",
        lifespan=lifespan,
        docs_url=None,  # Both pages load scripts from elsewhere.
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        exception_handlers={DeskwiseError: _answer_error, RequestValidationError: _answer_invalid},
    )
    app.state.service, app.state.subscriptions, app.state.recorder = service, subscriptions, recorder
    app.add_middleware(AuthMiddleware, service=service)
    app.add_middleware(Timing, metrics=metrics)
    app.include_router(router)
    app.router.add_route("/mcp", mcp, methods=["POST"], name="mcp", include_in_schema=False)  # type: ignore[arg-type]

    @app.get("/healthz", operation_id="check_health")
    def check_health() -> dict[str, str]:
        """200 while the log and the store answer and the store is whole, else 503."""
        try:
            service.log().bounds(Topic.KNOWLEDGE)
            service.store.model()
            service.check_store()
        except StoreLostError:
            raise
        except DeskwiseError:
            raise DeskwiseError("the store or the broker is out of reach; run `deskwise doctor`") from None
        return {"status": "ok"}

    @app.get("/metrics", include_in_schema=False)
    def show_metrics() -> Response:
        return Response(metrics.render(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return app
