import pytest

from deskwise.schemas.entry import Effect, EffectKind, Role, Step
from deskwise.stream_processors.annotation.commits import mark_commits
from deskwise.stream_processors.annotation.titles import intent_of

SHOWS, OPENS, CLOSES = EffectKind.SCREEN_SHOWS, EffectKind.DIALOG_OPENS, EffectKind.DIALOG_CLOSES


def click(target, *kinds, role=Role.BUTTON, **facts):
    return Step(action="click", target=target, role=role, effects=tuple(Effect(kind=kind) for kind in kinds), **facts)


def typed(caption, screen=None, **facts):
    return Step(
        action="type", target=caption, text="Larch Ltd", role=Role.FIELD, enters=caption, screen=screen, **facts
    )


def record(name):
    return click(f"{{{name}}}", role=Role.ITEM, enters=name)


def ask(question):
    effects = (Effect(kind=OPENS), Effect(kind=EffectKind.MESSAGE_SHOWS, text=question))
    return Step(action="key", text="ctrl+d", effects=effects)


@pytest.mark.parametrize(
    ("start", "steps", "title", "commits"),
    [
        (
            "Home",
            [click("Customers", SHOWS, role=Role.LINK), click("New", SHOWS), typed("Name"), click("Save")],
            "Create a customer",
            ["Save"],
        ),
        ("Orders", [click("+ Add order", OPENS), typed("Item"), click("Add", CLOSES)], "Create an order", ["Add"]),
        ("Categories", [record("Name"), typed("Code"), click("Save")], "Change the code of a category", ["Save"]),
        ("Invoices", [click("Approve", row="{Number}")], "Approve an invoice", ["Approve"]),
        (
            "Invoices",
            [record("No"), click("Delete", OPENS), click("Yes", CLOSES, window="Sure")],
            "Delete an invoice",
            ["Yes"],
        ),
        ("Parties", [record("Name"), ask("Really remove it?"), click("Yes", CLOSES)], "Remove a party", ["Yes"]),
        ("User list", [click("retire", EffectKind.ROW_GOES, row="{Username}")], "Retire a user", ["retire"]),
        ("Leave", [typed("Days", "Leave request"), click("Submit")], "Submit a leave request", ["Submit"]),
        (
            "Stock",
            [typed("Search"), click("Search"), record("Article"), click("Archive")],
            "Archive an article",
            ["Archive"],
        ),
    ],
)
def test_a_title_names_the_job_and_the_kind_of_thing(start, steps, title, commits):
    steps = mark_commits(steps)

    assert intent_of(steps, start, "en").title == title
    assert [step.target for step in steps if step.irreversible] == commits


def test_adding_commits_though_its_form_stays_open():
    steps = [click("Add", OPENS), typed("Payee"), click("Add"), click("Close", CLOSES)]

    assert [step.irreversible for step in mark_commits(steps)] == [False, False, True, False]


def test_an_interface_in_another_language_is_told_in_its_own_words():
    steps = mark_commits([typed("Rabatt", "Rabatt festlegen"), click("Anwenden")])

    assert intent_of(steps, "Rabatt festlegen", "de").title == "Anwenden: Rabatt festlegen"


def test_a_button_in_an_unknown_language_commits_by_what_follows_it():
    steps = [
        click("Uusi", OPENS),
        typed("Nimi"),
        click("Lisätiedot"),
        typed("Osoite"),
        click("Tallenna", CLOSES),
        click("Etusivu", SHOWS),
    ]

    assert [step.target for step in mark_commits(steps) if step.irreversible] == ["Tallenna"]
