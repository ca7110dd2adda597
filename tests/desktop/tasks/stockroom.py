"""Tasks in Stockroom, our Tk program, which has no accessibility tree. In English and in Chinese."""

import json
import socket
from dataclasses import replace
from pathlib import Path

from tests.desktop.controls import Control, end_of_menu_bar
from tests.desktop.display import SYSTEM_PYTHON
from tests.desktop.script import (
    Application,
    Task,
    cancelled_dialog,
    choose,
    click,
    dismissed_menu,
    fill,
    key,
    menu,
    record,
    scroll_to,
    slip,
)

PASSWORD = "Tk7-walrus-Quartz"
_APPS = Path(__file__).parents[1] / "apps"


def _start(scene):
    chinese = json.loads((_APPS / "stockroom.zh.json").read_text("utf-8")) if scene.task.language == "zh" else {}
    english = {label: original for original, label in chinese.items()}
    options = {
        "records": str(scene.documents / "records.jsonl"),
        "socket": str(scene.home / "geometry"),
        "password": PASSWORD,
        "dark": scene.desktop.theme == "dark",
        "reordered": scene.layout.reordered,
        "renamed": chinese | {english.get(old, old): new for old, new in scene.layout.renamed.items()},
        "gone": [english.get(label, label) for label in scene.layout.gone],
    }
    return scene.desktop.launch([SYSTEM_PYTHON, _APPS / "stockroom.py", json.dumps(options)], env=scene.env)


def _view(scene):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(scene.home / "geometry"))
        with connection.makefile("rb") as answer:
            found = json.load(answer)
    return [Control(role, name, tuple(box), frozenset(states)) for role, name, box, states in found]


def _stored(scene, change, **details):
    """The one change made is this one."""
    return scene.records() == [{"change": change} | details]


def _sort(direction, query):
    return Task(
        f"stockroom-sort-{direction}",
        STOCKROOM,
        label=f"Sort the stock list in {direction} order",
        query=query,
        script=[
            *menu("View", f"Sort {direction}"),
            record("Item", "Cable ties" if direction == "ascending" else "Zinc washers"),
        ],
        check=lambda scene, v: _stored(scene, "list sorted", descending=direction == "descending"),
    )


def _confirm(button):
    return click(button, "button", switches=True)


STOCKROOM = Application(
    "stockroom",
    _start,
    _view,
    (860, 560),
    end_of_menu_bar,
    (dismissed_menu("Help"), dismissed_menu("Tools"), cancelled_dialog("File", "Export list")),
)
STOCKROOM_ZH = replace(
    STOCKROOM, language="zh", slips=(dismissed_menu("帮助"), cancelled_dialog("文件", "导出清单", button="取消"))
)
_NOTHING_SELECTED = slip("error_dialog", *menu("Items", "Adjust stock", switches=True), _confirm("OK"))

TASKS = [
    Task(
        "stockroom-new-item",
        STOCKROOM,
        label="Add a new item to the stock",
        query="register a product we have not carried before",
        parameters={"name": ("Safety goggles", "Ear muffs"), "quantity": ("48", "125")},
        script=[
            *menu("Items", "New item", switches=True),
            *fill("Name", "{name}"),
            *fill("Quantity", "{quantity}"),
            *choose("Category", "Safety"),
            click("Fragile", "check"),
            _confirm("Save"),
        ],
        check=lambda scene, v: _stored(
            scene, "item added", Name=v["name"], Quantity=v["quantity"], Category="Safety", Fragile=True
        ),
    ),
    Task(
        "stockroom-adjust",
        STOCKROOM,
        label="Adjust an item's stock count",
        query="correct how many we have after taking inventory",
        parameters={
            "count": ("64", "17"),
            "reason": ("Annual count", "Water damage"),
            "item": ("Cable ties", "Door hinges"),
        },
        script=[
            _NOTHING_SELECTED,
            record("Item", "{item}", action="double_click", switches=True),
            *fill("Counted", "{count}"),
            *fill("Reason", "{reason}"),
            _confirm("Apply"),
        ],
        check=lambda scene, v: _stored(scene, "stock adjusted", item=v["item"], Counted=v["count"], Reason=v["reason"]),
    ),
    Task(
        "stockroom-reorder",
        STOCKROOM,
        label="Reorder an item urgently",
        query="buy more from the supplier in a hurry",
        parameters={"amount": ("200", "75"), "item": ("Masking tape", "Hex bolts")},
        script=[
            record("Item", "{item}", action="right_click"),
            click("Reorder", "item", switches=True),
            *fill("Amount", "{amount}"),
            click("Urgent", "check"),
            _confirm("Send order"),
        ],
        check=lambda scene, v: _stored(scene, "order sent", item=v["item"], Amount=v["amount"], Urgent=True),
    ),
    Task(
        "stockroom-print-labels",
        STOCKROOM,
        label="Print labels for an item",
        query="make shelf stickers for a product",
        parameters={"copies": ("12", "30"), "item": ("Wall plugs", "Paint rollers")},
        script=[
            _NOTHING_SELECTED,
            record("Item", "{item}"),
            click("Print labels", "button", switches=True, tooltip=True),
            *fill("Copies", "{copies}"),
            key("enter", switches=True),
        ],
        check=lambda scene, v: _stored(scene, "labels printed", item=v["item"], Copies=v["copies"]),
    ),
    Task(
        "stockroom-archive",
        STOCKROOM,
        label="Archive an item at the end of the list",
        query="retire a product that we no longer sell",
        script=[scroll_to("Work gloves"), record("Item", "Work gloves"), click("Archive item", "button", tooltip=True)],
        check=lambda scene, v: _stored(scene, "item archived", item="Work gloves"),
    ),
    Task(
        "stockroom-pick-list",
        STOCKROOM,
        label="Put items on the pick list",
        query="choose goods to be collected for a shipment",
        script=[
            record(name, item, action="drag", to="Pick list")
            for name, item in (("Item", "Hex bolts"), ("Item 2", "Door hinges"), ("Item 3", "Paint rollers"))
        ],
        check=lambda scene, v: (
            [r.get("item") for r in scene.records()] == ["Hex bolts", "Door hinges", "Paint rollers"]
        ),
    ),
    Task(
        "stockroom-report",
        STOCKROOM,
        label="Generate the monthly report",
        query="produce a summary of February's figures",
        script=[
            *menu("Reports", "Monthly report", switches=True),
            *choose("Month", "February"),
            click("Include totals", "check"),
            _confirm("Generate"),
        ],
        check=lambda scene, v: _stored(scene, "report generated", Month="February", **{"Include totals": True}),
    ),
    Task(
        "stockroom-unlock",
        STOCKROOM,
        label="Unlock the prices",
        query="authenticate as a supervisor to see costs",
        parameters={"user": ("warehouse", "purchasing"), "password": (PASSWORD,)},
        script=[
            *menu("Tools", "Unlock prices", switches=True),
            *fill("User", "{user}"),
            *fill("Password", "{password}", secret=True),
            _confirm("Unlock"),
        ],
        check=lambda scene, v: _stored(scene, "prices unlocked", user=v["user"]),
    ),
    _sort("ascending", "arrange goods alphabetically from A to Z"),
    _sort("descending", "arrange goods in reverse, from Z to A"),
    Task(
        "stockroom-zh-new-item",
        STOCKROOM_ZH,
        label="新建库存物品",
        query="登记一种以前没有的货",
        parameters={"name": ("护目镜", "安全帽"), "quantity": ("48", "125")},
        script=[
            *menu("物品", "新建物品", switches=True),
            *fill("名称", "{name}"),
            *fill("数量", "{quantity}"),
            *choose("类别", "劳保用品"),
            _confirm("保存"),
        ],
        check=lambda scene, v: _stored(
            scene, "item added", Name=v["name"], Quantity=v["quantity"], Category="劳保用品", Fragile=False
        ),
    ),
    Task(
        "stockroom-zh-delete",
        STOCKROOM_ZH,
        label="删除库存物品",
        query="把不要的货从清单里去掉",
        script=[
            slip("error_dialog", *menu("物品", "调整库存", switches=True), _confirm("确定")),
            record(("品名", "物品"), "砂纸"),
            *menu("物品", "删除物品", switches=True),
            _confirm("删除"),
        ],
        check=lambda scene, v: _stored(scene, "item deleted", item="Sand paper"),
    ),
]
