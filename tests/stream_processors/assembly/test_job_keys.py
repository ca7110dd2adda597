import pytest

from deskwise.schemas.entry import Role
from tests.stream_processors.assembly.test_assembler import CITY, CREATE, FORM, NAME, OPEN, SAVE
from tests.stream_processors.assembly.work import Workstation, click, dialog, fill, key, menu, record, tick
from tests.teams import tasks_of

ORDER = record("Orders", "Order")


def job(*steps):
    [task] = tasks_of([Workstation().segment(*steps)])
    return task.job


def decided(command):
    asked = dialog("Comment", fill("", "Reason", "x"), click("", "OK", Role.BUTTON, "dialog closes"))
    return [ORDER, click("Order", command, Role.BUTTON, "dialog opens"), *asked]


def set_up(*steps):
    closed = dialog("Preferences", *steps, click("", "OK", Role.BUTTON, "dialog closes"))
    return [*menu("Editor", "Edit", "Preferences", "dialog opens"), *closed]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (CREATE, [*OPEN, CITY, key(FORM, "tab"), NAME, SAVE]),
        (CREATE, [NAME, tick(FORM, "Customs"), fill(FORM, "Note", "x"), SAVE]),
        (CREATE, [*OPEN, NAME, key(FORM, "ctrl+s", "saved")]),
        (CREATE, [*OPEN, NAME, click(FORM, "Save and add another", Role.BUTTON, "message shows")]),
        ([key("Editor", "ctrl+b")], [click("Editor", "Bold")]),
        ([key("Editor", "ctrl+b")], menu("Editor", "Format", "Bold")),
    ],
)
def test_another_way_to_do_a_job_has_its_key(one, other):
    assert job(*one) == job(*other)


def test_opposites_and_other_jobs_never_share_a_key():
    save = click("Order", "Save", Role.BUTTON, "message shows")
    jobs = [
        CREATE,
        [fill("New supplier", "Name", "x"), click("New supplier", "Save", Role.BUTTON, "message shows")],
        [*OPEN, NAME, click(FORM, "Save as draft", Role.BUTTON, "message shows")],
        *([ORDER, click("Order", name, Role.BUTTON, "message shows")] for name in ("Approve", "Reject")),
        *map(decided, ("Approve", "Reject", "Genehmigen", "Zurückweisen")),
        *([ORDER, tick("Order", "On hold", state), save] for state in (True, False)),
        *(
            [ORDER, click("Order", name, Role.RADIO_BUTTON), fill("Order", "Why", "x"), save]
            for name in ("Grant", "Deny")
        ),
        *(menu("Editor", "Document", "Word Wrap", ticked=state) for state in (True, False)),
        *(menu("Sheet", "Data", name) for name in ("Sort Ascending", "Sort Descending")),
        *(menu("Sheet", title, "Delete") for title in ("Row", "Column")),
        *(set_up(step) for step in (tick("", "Wrap"), tick("", "Wrap", False), fill("", "Tab width", "4"))),
    ]
    assert len({job(*steps) for steps in jobs}) == len(jobs)
