"""Tasks in LibreOffice Calc and Writer. Documents are flat OpenDocument files, so a check reads what was saved."""

import re
from pathlib import Path
from xml.etree import ElementTree

from tests.desktop.controls import end_of_menu_bar
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
    click,
    dismissed_menu,
    drag,
    key,
    menu,
    refill,
    slip,
    type_in,
)

SALES = [["Oslo", "340"], ["Bern", "120"], ["Rome", "560"], ["Lima", "275"]]
_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def _document(kind, body):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {_NAMESPACES} office:version="1.3" '
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}">'
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def _row(city, amount):
    return (
        f'<table:table-row><table:table-cell office:value-type="string"><text:p>{city}</text:p></table:table-cell>'
        f'<table:table-cell office:value-type="float" office:value="{amount}"/></table:table-row>'
    )


_SHEET = _document("spreadsheet", f'<table:table table:name="Sheet1">{"".join(_row(*r) for r in SALES)}</table:table>')
_LETTER = _document("text", "<text:p>Thank you for your order of twelve lamps.</text:p>")


def _start(scene):
    settings = Path(__file__).parents[1] / "config/libreoffice.xcu"
    scene.write(".config/libreoffice/4/user/registrymodifications.xcu", settings.read_text())
    return scene.launch(["soffice", "--nologo", "--norestore", scene.documents / scene.task.opens], scene.task.opens)


def _calc_view(scene):
    controls = accessible_view(scene)
    return controls + scene.tree.cells(6, 3) if any(c.role == "document spreadsheet" for c in controls) else controls


def _saved(scene):
    try:
        return ElementTree.fromstring(scene.read(scene.task.opens))
    except ElementTree.ParseError:  # It is being written.
        return ElementTree.Element("nothing")


def _rows(scene):
    rows = _saved(scene).iterfind(".//{*}table-row")
    return [[paragraph.text for paragraph in row.iterfind(".//{*}p")] for row in rows]


def _attribute(element, name):
    return next((value for key, value in element.items() if key.endswith("}" + name)), None)


def _bold_cells(scene):
    """A cell has its own style, or else its column's."""
    saved = _saved(scene)
    bold = {
        _attribute(style, "name")
        for style in saved.iterfind(".//{*}style")
        if any(_attribute(properties, "font-weight") == "bold" for properties in style)
    }
    columns = [_attribute(column, "default-cell-style-name") for column in saved.iterfind(".//{*}table-column")]
    return [
        cell.findtext("{*}p")
        for row in saved.iterfind(".//{*}table-row")
        for cell, default in zip(row, columns, strict=False)
        if (_attribute(cell, "style-name") or default) in bold
    ]


def _holds(scene, pattern):
    return re.search(pattern, scene.read(scene.task.opens))


CALC = Application(
    "libreoffice-calc",
    _start,
    _calc_view,
    (1180, 760),
    end_of_menu_bar,
    (dismissed_menu("Tools"), dismissed_menu("Window")),
)
WRITER = Application("libreoffice-writer", _start, accessible_view, (1180, 760), end_of_menu_bar, CALC.slips)


def _calc(name, **task):
    return Task(f"calc-{name}", CALC, files={"sales.fods": _SHEET}, opens="sales.fods", **task)


def _writer(name, **task):
    return Task(f"writer-{name}", WRITER, files={"letter.fodt": _LETTER}, opens="letter.fodt", **task)


def _sort(direction, query):
    return _calc(
        f"sort-{direction}",
        label=f"Sort the rows in {direction} order",
        query=query,
        script=[click("A2", "cell"), *menu("Data", f"Sort {direction.capitalize()}"), key("ctrl+s")],
        check=lambda scene, v: _rows(scene) == sorted(SALES, reverse=direction == "descending"),
    )


TASKS = [
    _sort("ascending", "arrange a spreadsheet's cities from A to Z"),
    _sort("descending", "arrange a spreadsheet's cities from Z to A"),
    _calc(
        "sum",
        label="Total a column with a formula",
        query="add up the figures in a spreadsheet",
        parameters={"formula": ("=SUM(B1:B4)", "=B1+B2+B3+B4")},
        script=[click("B5", "cell"), type_in("B5", "{formula}", "cell"), key("enter"), key("ctrl+s")],
        check=lambda scene, v: _rows(scene) == [*SALES, ["1295"]],
    ),
    _calc(
        "bold",
        label="Make a range of cells bold",
        query="emphasise the city names with heavy type",
        script=[
            slip("undone", click("B2", "cell"), key("delete"), key("ctrl+z")),
            drag("A1", "A4", "cell"),
            click("Bold", "button", tooltip=True),
            key("ctrl+s"),
        ],
        check=lambda scene, v: _rows(scene) == SALES and _bold_cells(scene) == [city for city, _ in SALES],
    ),
    _calc(
        "rename-sheet",
        label="Rename the sheet",
        query="give a spreadsheet tab a different title",
        parameters={"name": ("Revenue", "Forecast")},
        script=[
            *menu("Sheet", "Rename Sheet", switches=True),
            type_in("Name", "{name}"),
            click("OK", "button", switches=True),
            key("ctrl+s"),
        ],
        check=lambda scene, v: _holds(scene, f'table:name="{v["name"]}"'),
    ),
    _writer(
        "insert-table",
        label="Insert a table",
        query="put a grid of rows and columns into a letter",
        parameters={"columns": ("4", "3")},
        script=[
            *menu("Table", "Insert Table", switches=True),
            *refill("Columns", "{columns}"),
            click("Insert", "button", switches=True),
            key("ctrl+s"),
        ],
        check=lambda scene, v: len(_saved(scene).findall(".//{*}table-cell")) == 2 * int(v["columns"]),
    ),
    _writer(
        "centre",
        label="Centre a paragraph",
        query="put a sentence in the middle of the page",
        script=[*menu("Format", "Align Text", "Centered"), key("ctrl+s")],
        check=lambda scene, v: _holds(scene, r'"P1"[^>]*>\s*<style:paragraph-properties[^>]*text-align="center"'),
    ),
]
