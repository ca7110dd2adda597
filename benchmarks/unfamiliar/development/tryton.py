"""Tasks in the Tryton ERP, through its GTK client."""

import contextlib
import os
import shutil
import sqlite3
import subprocess

from benchmarks.unfamiliar.installation import prepared, program
from benchmarks.unfamiliar.servers import serve
from tests.desktop.controls import nth, pick
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
    click,
    fill,
    key,
    record,
    refill,
    suggest,
    type_in,
)
from tests.desktop.writes import rows, writes
from tests.waiting import wait_for

_PASSWORD = "Heron-42-slate"
_SEED = """
from trytond.pool import Pool
from trytond.transaction import Transaction

Pool.start()
pool = Pool("erp")
pool.init()
with Transaction().start("erp", 0):
    wizards = pool.get("ir.module.config_wizard.item")
    wizards.write(wizards.search([]), {"state": "done"})
    users = pool.get("res.user")
    users.write(users.search([("login", "=", "admin")]), {"actions": [("remove", range(1000))]})
    names = ("Alder Foods", "Birch Tools", "Cedar Print", "Hazel Textiles", "Larch Ltd", "Maple Dental")
    pool.get("party.party").create([{"name": name} for name in names])
"""
_OPEN_AT_SIGN_IN = """
INSERT INTO "res_user-ir_action" ("user", action)
SELECT 1, action FROM ir_action_act_window w JOIN ir_model_data d ON d.db_id = w.id WHERE fs_id = ?
"""


def _env(folder):
    return {"TRYTOND_DATABASE__PATH": str(folder), "TRYTOND_DATABASE__URI": "sqlite://"}


def _seed(folder):
    (folder / "erp.sqlite").touch()
    (folder / "password").write_text(_PASSWORD)
    env = os.environ | _env(folder) | {"TRYTONPASSFILE": str(folder / "password")}
    options = ["--database", "erp", "--email", "", "--activate-dependencies", "--update", "party", "product"]
    subprocess.run([program("trytond-admin"), *options], env=env, check=True)
    subprocess.run([program("python"), "-c", _SEED], env=env, check=True)


def _start(scene):
    shutil.copy(prepared("tryton", _seed, _SEED) / "erp.sqlite", scene.documents)
    with contextlib.closing(sqlite3.connect(scene.documents / "erp.sqlite")) as database, database:
        database.execute(_OPEN_AT_SIGN_IN, [scene.task.opens])
    env = _env(scene.documents) | {"TRYTOND_WEB__LISTEN": "127.0.0.1:{port}"}
    address = serve(scene, [program("trytond"), "--database", "erp"], env)
    scene.write(
        ".config/tryton/6.0/tryton.conf",
        f"[login]\nhost = {address}\ndb = erp\nlogin = admin\nprofile = Office\n"
        "[client]\ncheck_version = False\nbus_timeout = 600\n",
    )
    scene.write(".config/tryton/6.0/profiles.cfg", f"[Office]\nhost = {address}\ndatabase = erp\nusername = admin\n")
    window = scene.launch(["tryton"], "Login")

    def asks_for_password(active):
        return active and active.pid == window.pid and active.id != window.id and active.box[3] < 300

    scene.desktop.key("Return")
    wait_for(lambda: asks_for_password(scene.desktop.active_window()), "Tryton to ask for the password")
    scene.desktop.type(_PASSWORD)
    scene.desktop.key("Return")
    return scene.desktop.next_window(window, "Administrator")


def _data(scene):
    return rows(
        scene.documents / "erp.sqlite",
        "SELECT 'party ' || name, active FROM party_party",
        "SELECT 'product ' || t.name, t.code, type, consumable, u.name AS unit,"
        " (SELECT CAST(list_price AS INTEGER) FROM product_list_price WHERE template = t.id) AS price"
        " FROM product_template t JOIN product_uom u ON u.id = default_uom",
    )


def _end_of_tabs(controls):
    x, y = nth(0, "tab")(controls, {}).middle
    return x + 600, y


def _only_row(controls, values):
    """The party's row, once the search has left no other."""
    return pick(controls, "1 / 1", "label") and pick(controls, values["party"], "cell")


TRYTON = Application("tryton", _start, accessible_view, (1250, 780), _end_of_tabs, data=_data)
_PARTY = ("Party", "Name")

TASKS = [
    Task(
        "tryton-new-product",
        TRYTON,
        label="Create a product",
        query="add an article that we sell",
        parameters={"name": ("Garden twine", "Linseed oil"), "unit": ("Kilometer", "Gallon"), "price": ("18", "42")},
        opens="act_template_form",
        script=[
            click("New", "button", tooltip=True, also=("Create a new record", "Add")),
            type_in("Name", "{name}"),
            click("Default UOM", "field"),
            *suggest("Default UOM", "{unit}", letters=4, kind="cell"),
            *fill("List Price", "{price}"),
            click("Consumable", "check"),
            click("Save", "button", tooltip=True, also=("Save this record",)),
        ],
        check=writes({"product {name}": {"type": "goods", "consumable": "1", "unit": "{unit}", "price": "{price}"}}),
    ),
    Task(
        "tryton-rename-party",
        TRYTON,
        label="Rename a party",
        query="correct the name of a business partner",
        parameters={
            "search": ("Textiles", "Dental"),
            "party": ("Hazel Textiles", "Maple Dental"),
            "name": ("Hazel Fabrics", "Maple Clinic"),
        },
        opens="act_party_form",
        script=[
            *fill("Search", "{search}", locate=nth(1, "field")),
            key("enter"),
            record(_PARTY, "{party}", action="double_click", locate=_only_row),
            *refill("Name", "{name}"),
            key("ctrl+s"),
        ],
        check=writes({"party {party}": None, "party {name}": {"active": "1"}}),
    ),
    Task(
        "tryton-delete-party",
        TRYTON,
        label="Delete a party",
        query="remove a business partner",
        parameters={"party": ("Cedar Print", "Larch Ltd")},
        opens="act_party_form",
        script=[
            record(_PARTY, "{party}"),
            key("ctrl+d", switches=True),
            click("Yes", "button", switches=True),
        ],
        check=writes({"party {party}": None}),
    ),
]
