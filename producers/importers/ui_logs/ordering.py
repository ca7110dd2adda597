"""Puts a log's events in order, person by person, and tells records from commands. It works on disk, not in memory."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

from deskwise.producers.importers.ui_logs.events import LogEvent
from deskwise.screen import words

_TIE = 1e-5
"""Seconds between events that have one time, as when a spreadsheet has dropped the seconds. They keep their order."""
_RECORDS_AT_LEAST = 3
_RECORD_SHARE = 0.1
"""Where so many of the clicks in one place have a target of their own, those are records. Commands are few."""
_NUMBERED = re.compile(r"\d{3}|@|[A-Za-z]-?\d{2}")

_LOAD = """
    CREATE TABLE placed AS SELECT *,
        lead(screen) OVER own AS next_screen,
        coalesce(lag(action) OVER own NOT IN ('click', 'double_click'), 0) AS follows_input,
        coalesce(lead(action || ' ' || target) OVER own, '') AS next_event
    FROM events WINDOW own AS (PARTITION BY person, app ORDER BY at, line);
    DROP TABLE events;
    CREATE TABLE screens AS SELECT DISTINCT app, lower(screen) AS name FROM placed;
    CREATE INDEX by_name ON screens (app, name);
    CREATE TABLE clicks AS SELECT app, screen, next_event, target, count(*) AS times FROM placed
        WHERE action IN ('click', 'double_click', 'link') AND NOT is_command(target) AND next_event != ''
            AND lower(target) NOT IN ('back', 'home', 'help')
            AND NOT EXISTS (SELECT 1 FROM screens WHERE app = placed.app AND name = lower(target))
            AND substr(next_event, instr(next_event, ' ') + 1) != target
        GROUP BY 1, 2, 3, 4;
    CREATE TABLE records AS SELECT DISTINCT app, screen, target FROM clicks JOIN (
        SELECT app, screen, next_event, sum(times) AS total FROM clicks GROUP BY 1, 2, 3
        HAVING count(*) >= {least} AND (count(*) >= {share} * sum(times) OR count(*) >= 12)
    ) USING (app, screen, next_event) WHERE times <= total / 2;
    CREATE INDEX by_target ON records (app, screen, target);
    CREATE TABLE links AS SELECT app, target FROM placed WHERE action = 'click' GROUP BY 1, 2
        HAVING NOT is_command(target) AND (
            (avg(follows_input) <= 0.5 AND avg(next_screen IS NULL OR next_screen != screen OR screen = '') > 0.5)
            OR EXISTS (SELECT 1 FROM screens WHERE app = placed.app AND name = lower(target))
        ) AND avg(next_event LIKE 'click %' OR next_event LIKE 'double_click %' OR next_screen != screen) > 0.5;
    CREATE INDEX by_link ON links (app, target);
"""
_READ = """
    SELECT person, at, app, screen, action, target, value, next_screen,
        EXISTS (SELECT 1 FROM records r WHERE (r.app, r.screen, r.target) = (p.app, p.screen, p.target)),
        EXISTS (SELECT 1 FROM links l WHERE (l.app, l.target) = (p.app, p.target))
    FROM placed p ORDER BY person, at, line
"""


class PlacedEvent(NamedTuple):
    event: LogEvent
    next_screen: str | None
    """That of the person's next event in the application."""
    is_record: bool
    """It clicks a record, whose name is data."""


@lru_cache(maxsize=4096)
def _is_command(target: str) -> bool:
    said = target.lower()
    answers = words.ACCEPTS | words.REFUSES | words.CLOSES
    return said in answers or words.starts_with_verb(target) or words.says(target, words.CREATES | words.COMMITS)


def in_order(events: Iterable[tuple[int, LogEvent]]) -> Iterator[PlacedEvent]:
    """Takes each event after its line's number. Each person's times come out strictly rising."""
    with closing(sqlite3.connect("")) as db:  # A private file, which is deleted as it is opened.
        db.create_function("is_command", 1, _is_command, deterministic=True)
        db.execute("CREATE TABLE events (line, person, at, app, screen, action, target, value)")
        db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ((line, *each) for line, each in events))
        db.executescript(_LOAD.format(least=_RECORDS_AT_LEAST, share=_RECORD_SHARE))
        last: LogEvent | None = None
        for *fields, next_screen, varies, leads_on in db.execute(_READ):
            event = LogEvent(*fields)
            if last and last.person == event.person and event.at < last.at + _TIE:
                event = event._replace(at=last.at + _TIE)
            if leads_on and event.action == "click":  # It names a screen, or seldom follows a field, so commits none.
                event = event._replace(action="link")
            clicks = event.action in ("click", "double_click", "link")
            named = bool(event.value) or bool(_NUMBERED.search(event.target))
            yield PlacedEvent(last := event, next_screen, clicks and bool(varies or named))
