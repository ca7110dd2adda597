"""Adds the console to the server."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from deskwise.serving.access.service import Service
from deskwise.serving.console import (
    activity,
    browsing,
    doubt_pages,
    editing,
    erasing,
    regroup_pages,
    rule_pages,
    signing_in,
)
from deskwise.serving.console.arrivals import Arrivals
from deskwise.serving.console.background_cache import BackgroundCache
from deskwise.serving.console.operations import Operations, look_at_pipeline
from deskwise.serving.console.sessions import ConsoleSessions

_PIPELINE_SECONDS = 60
"""An older look would mislead. A broker that is away takes less than this to give up on."""


def add_console(app: FastAPI, operations: Operations) -> None:
    app.state.operations, app.state.sessions, app.state.arrivals = operations, ConsoleSessions(), Arrivals()
    service: Service = app.state.service
    app.state.pipeline = BackgroundCache(partial(look_at_pipeline, service, operations), _PIPELINE_SECONDS)
    app.state.counts = BackgroundCache(service.store.counts, math.inf)
    app.state.eraser = ThreadPoolExecutor(1, "erasing")
    for close in (app.state.pipeline.close, app.state.counts.close, app.state.eraser.shutdown):
        service.on_close(close)
    for pages in (signing_in, browsing, editing, rule_pages, doubt_pages, regroup_pages, erasing, activity):
        app.include_router(pages.router)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
