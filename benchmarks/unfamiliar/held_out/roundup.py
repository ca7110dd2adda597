"""Tasks in the Roundup issue tracker, in Chromium."""

import shutil
import subprocess

from benchmarks.unfamiliar.installation import prepared, program
from benchmarks.unfamiliar.servers import browse, page_corner, serve
from tests.desktop.controls import nth
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
    act_on_row,
    choose,
    click,
    fill,
    paste,
    record,
)
from tests.desktop.writes import rows, writes

_SEED = """
import sys
from roundup import instance
from roundup.admin import AdminTool

site = sys.argv[1]
for words in (
    ["install", "classic", "sqlite", "tracker_web=http://127.0.0.1/desk/,mail_domain=localhost,mail_host=localhost"],
    ["initialise", "not-used-Otter-7"],
):
    sys.argv = ["roundup-admin", "-i", site, *words]
    AdminTool().main()
database = instance.open(site).open("admin")
for name in ("dispatch", "frontdesk", "payroll"):
    database.user.create(username=name, roles="User")
for title in ("Badge reader is dead", "Lift stops between floors", "Kitchen tap drips", "Car park light is out"):
    database.issue.create(title=title, priority="3")
database.commit()
"""


def _seed(folder):
    subprocess.run([program("python"), "-c", _SEED, folder / "site"], check=True, stdout=subprocess.DEVNULL)


_SERVER = """
import sys
from wsgiref.simple_server import WSGIServer, make_server
from socketserver import ThreadingMixIn
from roundup.cgi.wsgi_handler import RequestDispatcher

site, port = sys.argv[1:]
with open(site + "/config.ini") as file:
    settings = file.read().replace("127.0.0.1/desk/", "127.0.0.1:" + port + "/")
with open(site + "/config.ini", "w") as file:
    file.write(settings)
tracker = RequestDispatcher(site)


def signed_in(environ, respond):
    return tracker(dict(environ, REMOTE_USER="admin"), respond)


class Server(ThreadingMixIn, WSGIServer):
    pass


make_server("127.0.0.1", int(port), signed_in, Server).serve_forever()
"""


def _start(scene):
    site = shutil.copytree(prepared("roundup", _seed, _SEED) / "site", scene.documents / "site")
    # Mail goes into this file, and not to a mail server.
    env = {"SENDMAILDEBUG": scene.documents / "mail"}
    return browse(scene, serve(scene, [program("python"), "-c", _SERVER, site, "{port}"], env), "Roundup")


def _data(scene):
    return rows(
        scene.documents / "site/db/db",
        "SELECT 'issue ' || _title, p._name AS priority, s._name AS status, u._username AS assignee FROM _issue i"
        " LEFT JOIN _priority p ON p.id = i._priority LEFT JOIN _status s ON s.id = i._status"
        " LEFT JOIN _user u ON u.id = i._assignedto WHERE NOT i.__retired__",
        "SELECT 'note ' || _summary FROM _msg",
        "SELECT 'user ' || _username, _organisation AS organisation FROM _user WHERE NOT __retired__",
        "SELECT 'keyword ' || _name FROM _keyword",
    )


ROUNDUP = Application("chromium", _start, accessible_view, (1200, 820), page_corner, data=_data)


TASKS = [
    Task(
        "roundup-new-issue",
        ROUNDUP,
        label="Create an issue",
        query="report something that is broken",
        parameters={
            "title": ("Fire door will not shut", "Heating is off upstairs"),
            "priority": ("urgent", "critical"),
            "assignee": ("frontdesk", "dispatch"),
            "note": ("Seen on the morning round", "Reported by the cleaners"),
        },
        script=[
            click("Create New", "link", locate=nth(0, "link", "Create New"), loads="New Issue Editing"),
            *fill("Title", "{title}"),
            *choose("Priority", "{priority}"),
            *choose("Assigned To", "{assignee}"),
            *paste("Change Note", "{note}"),
            click("Submit New Entry", "button"),
        ],
        check=writes(
            {
                "issue {title}": {"priority": "{priority}", "status": "unread", "assignee": "{assignee}"},
                "note {note}": {},
            }
        ),
    ),
    Task(
        "roundup-change-status",
        ROUNDUP,
        label="Change an issue's status",
        query="record how far a repair has come",
        parameters={"issue": ("Kitchen tap drips", "Badge reader is dead"), "status": ("resolved", "in-progress")},
        script=[
            record(("Title", "Issue"), "{issue}", "link"),
            *choose("Status", "{status}"),
            click("Submit Changes", "button"),
        ],
        check=writes({"issue {issue}": {"status": "{status}"}}),
    ),
    Task(
        "roundup-retire-user",
        ROUNDUP,
        label="Retire a user",
        query="close an account that is no longer needed",
        parameters={"user": ("payroll", "dispatch")},
        script=[
            click("User List", "link", loads="User listing"),
            act_on_row("retire", ("Username", "User"), "{user}", "button"),
        ],
        check=writes({"user {user}": None}),
    ),
]
