"""Judges a task by everything that its application wrote, so that a wrong or a second write is seen too.

An application's data is a list of records, each a key such as "customer Larch Ltd" and a mapping of fields.
"""

import contextlib
import sqlite3
from xml.etree import ElementTree

from tests.waiting import wait_for


def difference(before, after):
    """Maps each key to its changed fields, which for a new record are all that aren't empty, or to None if it went."""
    before, after = _keyed(before), _keyed(after)
    changes = dict.fromkeys(before.keys() - after.keys())
    for key, fields in after.items():
        old = before.get(key, {})
        changed = {name: fields.get(name, "") for name in old | fields if fields.get(name, "") != old.get(name, "")}
        if changed or key not in before:
            changes[key] = changed
    return changes


def writes(expected):
    """A check that the difference is exactly `expected`, whose keys and values may hold `{parameter}`."""

    def check(scene, values):
        def filled(fields):
            return fields and {name.format_map(values): text.format_map(values) for name, text in fields.items()}

        return scene.written() == {key.format_map(values): filled(fields) for key, fields in expected.items()}

    return check


def rows(database, *queries):
    """Records from an SQLite file. Each query's first column is the key, and the others are the fields."""
    with contextlib.closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True, timeout=30)) as connection:
        connection.row_factory = sqlite3.Row
        found = [dict(row) for query in queries for row in connection.execute(query)]
    return [(row.pop(next(iter(row))), row) for row in found]


def xml_root(path):
    """An XML file's root element, once the application has finished writing it."""

    def whole():
        with contextlib.suppress(ElementTree.ParseError, FileNotFoundError):
            return ElementTree.parse(path)

    return wait_for(whole, f"{path.name} to be whole").getroot()


def _keyed(records):
    keyed = {}
    for key, fields in records:
        while key in keyed:
            key += " again"
        keyed[key] = {name: "" if value is None else str(value) for name, value in fields.items()}
    return keyed
