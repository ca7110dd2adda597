"""Tasks in DB Browser for SQLite (Qt)."""

import contextlib
import sqlite3

from tests.desktop.controls import end_of_menu_bar, in_line_with
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Entered,
    Task,
    choose,
    click,
    dismissed_menu,
    key,
    record,
    type_in,
)
from tests.desktop.writes import rows, writes

_STOCK = """
CREATE TABLE articles (article TEXT, shelf TEXT, quantity INTEGER);
INSERT INTO articles VALUES ('Brass hinge', 'A4', 120), ('Cable clip', 'B2', 800), ('Door stop', 'A9', 45),
    ('Floor tape', 'C1', 60), ('Glue stick', 'C7', 210), ('Hand saw', 'D3', 14);
CREATE TABLE suppliers (supplier TEXT, city TEXT, phone TEXT);
INSERT INTO suppliers VALUES ('Alder Foods', 'Leeds', '555 0141'), ('Birch Tools', 'Porto', '555 0172'),
    ('Cedar Print', 'Ghent', '555 0108');
CREATE TABLE stocktake_march (article TEXT, counted INTEGER);
CREATE TABLE stocktake_june (article TEXT, counted INTEGER);
"""


def _start(scene):
    with contextlib.closing(sqlite3.connect(scene.documents / "stock.db")) as database:
        database.executescript(_STOCK)
    scene.write(".config/sqlitebrowser/sqlitebrowser.conf", "[checkversion]\nenabled=false\n")
    return scene.launch(["sqlitebrowser", scene.documents / "stock.db"], "stock.db")


def _data(scene):
    database = scene.documents / "stock.db"
    tables = [name for name, _ in rows(database, "SELECT name FROM sqlite_master WHERE type = 'table'")]
    return rows(
        database,
        "SELECT 'table ' || name FROM sqlite_master WHERE type = 'table'",
        "SELECT 'index ' || m.name, tbl_name AS 'table', l.'unique', group_concat(i.name) AS columns"
        " FROM sqlite_master m, pragma_index_list(tbl_name) l, pragma_index_info(m.name) i"
        " WHERE l.name = m.name GROUP BY m.name",
        *(f'SELECT * FROM "{table}"' for table in tables),
    )


BROWSER = Application(
    "db browser for sqlite",
    _start,
    accessible_view,
    (1200, 760),
    end_of_menu_bar,
    (dismissed_menu("Help"),),
    data=_data,
)


TASKS = [
    Task(
        "sqlitebrowser-create-index",
        BROWSER,
        label="Create a unique index",
        query="forbid duplicates in a column",
        parameters={
            "name": ("one_phone", "one_shelf"),
            "table": ("suppliers", "articles"),
            "column": ("phone", "shelf"),
        },
        script=[
            click("Create Index", "button", switches=True),
            type_in("Name", "{name}"),
            *choose("Table", "{table}"),
            click("Unique", "check"),
            record(("Table column", "Columns", "Column"), "{column}", action="double_click"),
            click("OK", "button", switches=True),
            click("Write Changes", "button"),
        ],
        check=writes({"index {name}": {"table": "{table}", "unique": "1", "columns": "{column}"}}),
    ),
    Task(
        "sqlitebrowser-edit-cell",
        BROWSER,
        label="Change an article's quantity",
        query="correct how many are in stock",
        parameters={"article": ("Floor tape", "Cable clip"), "quantity": ("72", "640")},
        script=[
            click("Browse Data", "tab"),
            click(
                "quantity",
                "cell",
                also=("{{article}}",),
                locate=in_line_with("{article}", "cell", -1),
                enters=Entered(("article", "Record"), "record", "{article}"),
            ),
            type_in("quantity", "{quantity}", "cell"),
            key("enter"),
            click("Write Changes", "button"),
        ],
        check=writes({"{article}": {"quantity": "{quantity}"}}),
    ),
    Task(
        "sqlitebrowser-delete-record",
        BROWSER,
        label="Delete an article's record",
        query="take a product off the stock list",
        parameters={"article": ("Door stop", "Glue stick")},
        script=[
            click("Browse Data", "tab"),
            record(("article", "Record"), "{article}"),
            click("Delete Record", "button", tooltip=True, also=("Delete the current record", "Delete")),
            key("ctrl+s"),
        ],
        check=writes({"{article}": None}),
    ),
    Task(
        "sqlitebrowser-delete-table",
        BROWSER,
        label="Delete a table",
        query="drop an old list from the database",
        parameters={"table": ("stocktake_march", "stocktake_june")},
        script=[
            record(("Name", "Table"), "{table}"),
            click("Delete Table", "button", switches=True),
            click("Yes", "button", switches=True),
            click("Write Changes", "button"),
        ],
        check=writes({"table {table}": None}),
    ),
]
