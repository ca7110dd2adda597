"""Adds the console to the server."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from deskwise.serving.console import activity, browsing, editing, erasing, signing_in
from deskwise.serving.console.arrivals import Arrivals
from deskwise.serving.console.operations import Operations
from deskwise.serving.console.visits import Visits


def add_console(app: FastAPI, operations: Operations) -> None:
    app.state.operations, app.state.visits, app.state.arrivals = operations, Visits(), Arrivals()
    for pages in (signing_in, browsing, editing, erasing, activity):
        app.include_router(pages.router)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
