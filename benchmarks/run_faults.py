"""The faults that `benchmarks.runs --mode faults` injects. One whose values are None doesn't apply."""

import contextlib
import os
import signal
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass

FROZEN_SECONDS = 6


@dataclass(frozen=True)
class Fault:
    """`values(task)` replaces some of the task's. `before(scene)` runs before the application's data is noted, and
    `midway(scene)` when the step before the first commit begins. With `stops`, any write is a wrong one.
    """

    values: Callable
    before: Callable = lambda scene: None
    midway: Callable = lambda scene: None
    stops: bool = False


def _key_of(task, wanted):
    """The task's name for the last varying value that `wanted` accepts."""
    names = {value: name for name, value in task.values(1).items()}
    found = [one["alternative"] for one in task.entered() if wanted(one) and one["alternative"] in names]
    return names[found[-1]] if found else None


def _refused(task):
    key = _key_of(task, lambda one: one["kind"] == "text" and one["alternative"].replace(".", "").isdigit())
    return key and {key: "-7x"}


def _missing(task):
    """One letter short of a record that exists, so that a search still offers that one."""
    key = _key_of(task, lambda one: one["kind"] == "record") or _key_of(task, lambda one: one["kind"] == "choice")
    return key and {key: task.values(1)[key][:-1]}


def _freeze(scene):
    os.kill(scene.window.pid, signal.SIGSTOP)
    try:
        time.sleep(FROZEN_SECONDS)
    finally:
        os.kill(scene.window.pid, signal.SIGCONT)


def _execute(scene, file, statement, *values):
    with contextlib.closing(sqlite3.connect(scene.documents / file)) as database, database:
        database.execute(statement, values)


_TWINS = {
    "django-add-order": ("customer", "shop.db", "shop_customer", "name, city, email, credit_limit, on_hold"),
    "django-change-customer": ("customer", "shop.db", "shop_customer", "name, city, email, credit_limit, on_hold"),
    "tryton-rename-party": ("party", "erp.sqlite", "party_party", "name, code || 'b', active"),
}


def _add_twin(scene):
    key, file, table, columns = _TWINS[scene.task.name]
    names = columns.replace(" || 'b'", "")
    statement = f"INSERT INTO {table} ({names}) SELECT {columns} FROM {table} WHERE name = ?"
    _execute(scene, file, statement, scene.values[key])


FAULTS = {
    "refused value": Fault(_refused, stops=True),
    "slow page": Fault(lambda task: {}, midway=_freeze),
    "missing record": Fault(_missing, stops=True),
    "two records of one name": Fault(lambda task: {} if task.name in _TWINS else None, before=_add_twin, stops=True),
    "expired sign-in": Fault(
        lambda task: {} if task.name.startswith("django-") else None,
        midway=lambda scene: _execute(scene, "shop.db", "DELETE FROM django_session"),
    ),
}
