"""Tasks in Wagtail's admin, on the site that `wagtail start` makes, in Chromium."""

import shutil
import subprocess

from benchmarks.unfamiliar.installation import prepared, program
from benchmarks.unfamiliar.servers import browse, page_corner, serve
from tests.desktop.controls import pick
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Entered,
    Task,
    click,
    fill,
    record,
)
from tests.desktop.writes import rows, writes

_SETTINGS = """
WAGTAIL_ENABLE_UPDATE_CHECK = WAGTAIL_ENABLE_WHATS_NEW_BANNER = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
"""
_SIGN_IN = """
from django.contrib.auth import get_user_model, login
from django.shortcuts import redirect


def start(request, page):
    login(request, get_user_model().objects.get(username="clerk"))
    return redirect("/admin/" + page)


urlpatterns.insert(0, path("start/<path:page>", start))
"""
_SEED = """
from django.contrib.auth.models import User
from home.models import HomePage

User.objects.create_superuser("clerk")
home = HomePage.objects.get()
for title in ("Delivery terms", "Opening hours", "Price list", "Vacancies"):
    home.add_child(instance=HomePage(title=title))
"""


def _seed(folder):
    subprocess.run([program("wagtail"), "start", "intranet", folder], check=True, stdout=subprocess.DEVNULL)
    (folder / "intranet/settings/local.py").write_text(_SETTINGS)
    with (folder / "intranet/urls.py").open("a") as urls:
        urls.write(_SIGN_IN)
    for words in (["migrate"], ["shell", "--command", _SEED]):
        subprocess.run([program("python"), folder / "manage.py", *words, "--verbosity", "0"], check=True)


def _start(scene):
    site = shutil.copytree(prepared("wagtail", _seed, _SETTINGS + _SIGN_IN + _SEED), scene.documents / "site")
    command = [program("python"), site / "manage.py", "runserver", "--noreload", "--skip-checks", "127.0.0.1:{port}"]
    return browse(scene, serve(scene, command), "Wagtail")


def _data(scene):
    return rows(
        scene.documents / "site/db.sqlite3",
        "SELECT 'page ' || title, live FROM wagtailcore_page",
        "SELECT 'redirect ' || old_path, is_permanent, title AS page"
        " FROM wagtailredirects_redirect LEFT JOIN wagtailcore_page p ON p.id = redirect_page_id",
    )


def _row_menu(controls, values):
    return pick(controls, f"More options for '{values['page']}'", "button")


WAGTAIL = Application("chromium", _start, accessible_view, (1300, 840), page_corner, data=_data)
_PAGE = ("Title", "Page")

TASKS = [
    Task(
        "wagtail-unpublish-page",
        WAGTAIL,
        label="Unpublish a page",
        query="take a page off the site",
        parameters={"page": ("Price list", "Vacancies")},
        opens="start/pages/3/",
        script=[
            click(
                "More options",
                also=("More", "Actions", "Menu", "{{Title}}", "{{Page}}"),
                locate=_row_menu,
                enters=Entered(_PAGE, "record", "{page}"),
            ),
            click("Unpublish", "link", steady=False),
            click("Yes, unpublish it", "button"),
        ],
        check=writes({"page {page}": {"live": "0"}}),
    ),
    Task(
        "wagtail-add-redirect",
        WAGTAIL,
        label="Add a redirect",
        query="send an old address to a page",
        parameters={"path": ("/when", "/shipping"), "page": ("Opening hours", "Delivery terms")},
        opens="start/redirects/",
        script=[
            click("Add redirect", "link"),
            *fill("Redirect from", "{path}"),
            click("Permanent", "check"),
            click("Choose a page", "button"),
            click("Explore", "link", also=("Expand", "Next"), steady=False),
            record((*_PAGE, "Redirect to a page"), "{page}", "link", steady=False),
            click("Create", "button", steady=False),
        ],
        check=writes({"redirect {path}": {"is_permanent": "0", "page": "{page}"}}),
    ),
]
