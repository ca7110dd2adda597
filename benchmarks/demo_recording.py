"""Records the demo's recordings anew, on the test desktop: three tasks in Mousepad, and five orders in an ERP."""

import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from deskwise.commands.demo import ORDERS, RECORDING
from tests.commands import running
from tests.desktop import TASKS, Desktop, Scene, play
from tests.desktop.recording import IDLE, record_tasks
from tests.desktop.script import click, fill

_PRODUCTS = {"Desk lamp": "15", "Office chair": "4", "Copy paper": "120", "Stapler": "30", "Whiteboard": "2"}
_SETTINGS = {"DESKWISE_IDLE": str(IDLE)}


def record_editing(desktop, folder):
    tasks = [TASKS[f"mousepad-{name}"] for name in ("uppercase", "replace", "line-numbers")]
    record_tasks(desktop, tasks, {folder: _SETTINGS}, pace=0.7)


def record_orders(desktop, folder):
    """One after another, with no label and no pause, and in two orders of fields. The reference is always the same."""
    task = TASKS["erp-place-order"]
    env = desktop.env | _SETTINGS | {"DESKWISE_HOME": tempfile.mkdtemp(dir=desktop.root)}
    with Scene(desktop, task) as scene, running("record", "--allow", task.app, "--yes", "--out", folder, env=env):
        for number, (product, quantity) in enumerate(_PRODUCTS.items()):
            fields = [fill("Product", product), fill("Quantity", quantity), fill("Reference", "Facilities 4450")]
            filled = [move for moves in (reversed(fields) if number == 1 else fields) for move in moves]
            scene.task = replace(task, script=[task.script[0], *filled, click("Place order", loads="Dashboard")])
            play(scene, number, 0.7)
        time.sleep(1.5)


if __name__ == "__main__":
    for record, bundled in ((record_editing, RECORDING), (record_orders, ORDERS)):
        with tempfile.TemporaryDirectory() as scratch, Desktop(size=(1280, 860)) as desktop:
            record(desktop, made := Path(scratch, "recording"))
            shutil.rmtree(bundled, ignore_errors=True)
            shutil.copytree(made, bundled)
