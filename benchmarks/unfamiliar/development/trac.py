"""Tasks in Trac's ticket system, in Chromium."""

import shutil
import subprocess

from benchmarks.unfamiliar.installation import prepared, program
from benchmarks.unfamiliar.servers import browse, page_corner, serve
from tests.desktop.controls import in_line_with
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
    choose,
    click,
    fill,
    paste,
    record,
    scroll_to,
)
from tests.desktop.writes import rows, writes

_SEED = """
import sys
from trac.admin.console import TracAdmin
from trac.env import Environment
from trac.ticket.model import Ticket

admin = TracAdmin(sys.argv[1])
for command in (
    "initenv Helpdesk sqlite:db/trac.db",
    "permission add anonymous TRAC_ADMIN",
    "config set trac auto_preview_timeout 0",
    "component rename component1 Billing",
    "component rename component2 Warehouse",
    "component add Payroll somebody",
    "component add Reception somebody",
):
    admin.onecmd(command)
environment = Environment(sys.argv[1])
for summary in ("Label printer jams", "Invoice total is rounded", "Scanner loses pairing", "Gate code expired"):
    ticket = Ticket(environment)
    ticket.populate({"summary": summary, "reporter": "desk", "status": "new", "component": "Warehouse"})
    ticket.insert()
"""


def _seed(folder):
    subprocess.run([program("python"), "-c", _SEED, folder / "site"], check=True, stdout=subprocess.DEVNULL)


def _start(scene):
    site = shutil.copytree(prepared("trac", _seed, _SEED) / "site", scene.documents / "site")
    command = [program("tracd"), "--single-env", "--hostname", "127.0.0.1", "--port", "{port}", site]
    return browse(scene, serve(scene, command), "Helpdesk")


def _data(scene):
    return rows(
        scene.documents / "site/db/trac.db",
        "SELECT 'ticket ' || summary, type, priority, component, keywords, status, resolution FROM ticket",
        "SELECT 'comment on ' || summary, newvalue AS text FROM ticket_change JOIN ticket ON ticket = id"
        " WHERE field = 'comment' AND newvalue != ''",
        "SELECT 'component ' || name, owner FROM component",
    )


TRAC = Application("chromium", _start, accessible_view, (1200, 860), page_corner, data=_data)

TASKS = [
    Task(
        "trac-new-ticket",
        TRAC,
        label="Create a ticket",
        query="report a problem to the helpdesk",
        parameters={
            "summary": ("Franking machine is offline", "Payslips show old address"),
            "priority": ("critical", "minor"),
            "component": ("Reception", "Payroll"),
            "keywords": ("post", "letters"),
        },
        opens="report/1",
        script=[
            click("New Ticket", "link", loads="Create New Ticket"),
            *fill("Summary", "{summary}"),
            *choose("Priority", "{priority}"),
            *choose("Component", "{component}"),
            *paste("Keywords", "{keywords}"),
            scroll_to("Create ticket"),
            click("Create ticket", "button"),
        ],
        check=writes(
            {
                "ticket {summary}": {
                    "type": "defect",
                    "priority": "{priority}",
                    "component": "{component}",
                    "keywords": "{keywords}",
                    "status": "new",
                }
            }
        ),
    ),
    Task(
        "trac-comment",
        TRAC,
        label="Comment on a ticket",
        query="add a note to a reported problem",
        parameters={
            "ticket": ("Scanner loses pairing", "Label printer jams"),
            "comment": ("Spare part is ordered", "Engineer comes on Friday"),
        },
        opens="report/1",
        script=[
            record(("Summary", "Ticket"), "{ticket}", "link"),
            scroll_to("Submit changes"),
            *fill("Add Comment", "{comment}", also=("Comment",), name="You may use WikiFormatting here"),
            click("Submit changes", "button"),
        ],
        check=writes({"comment on {ticket}": {"text": "{comment}"}}),
    ),
    Task(
        "trac-remove-component",
        TRAC,
        label="Remove a component",
        query="take a department off the helpdesk's list",
        parameters={"component": ("Payroll", "Reception")},
        opens="report/1",
        script=[
            click("Admin", "link", loads="Basic Settings"),
            click("Components", "link"),
            record(("Name", "Component"), "{component}", "check", locate=in_line_with("{component}", "check")),
            click("Remove selected items", "button"),
        ],
        check=writes({"component {component}": None}),
    ),
]
