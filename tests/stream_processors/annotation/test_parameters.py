"""Every value that was entered is a parameter, and no title or effect says more than was seen."""

import pytest

from deskwise.schemas.entry import EffectKind
from tests.screen.nodes import button, field, link, node, page, table, text, window
from tests.stream_processors.annotation.sketch import Sketch, told
from tests.stream_processors.annotation.tree_sketch import TreeSketch, parameters

PEOPLE = ("Maren Okafor", "Tobias Lindqvist", "Priya Raman")


def order(customer="", amount="", shipping="", *more):
    choice = text("Shipping", 40, 305) + node("combo box", "Shipping", (200, 300, 220, 28), value=shipping)
    form = (field("Customer *", 200, customer, states="focused"), field("Amount", 250, amount), choice)
    return page("New order", *form, button("Save", 200, 400), *more)


def choices(top, *names):
    items = (node("list item", name, (200, top + 26 * at, 220, 26)) for at, name in enumerate(names))
    return node("list box", "", (200, top, 220, 26 * len(names)), *items)


def banner(words, kind="success"):
    return node("section", "", (40, 110, 700, 30), text(words, 50, 115), hints=f"div alert alert-{kind}")


def staff(*names, search=""):
    rows = ((lambda x, y, n=name: link(n, x, y), "Sales", lambda x, y: button("Archive", x, y - 6)) for name in names)
    return page("Employees", field("Search", 120, search), table(("Employee", "Team", ""), *rows))


def test_a_suggestion_and_its_letters_are_one_parameter():
    sketch = (
        TreeSketch(order())
        .click("Customer *")
        .type("Lar", order("Lar", "", "", choices(230, "Larch Ltd", "Lark & Co")))
    )
    sketch.click("Larch Ltd", order("Larch Ltd")).click("Save", order("", "", "", banner("Order for Larch Ltd saved.")))

    annotation = sketch.annotate()

    evidence = annotation.evidence
    assert [step[1:] for step in told(annotation)] == [
        ("Customer", None),
        ("Customer", "Lar"),
        ("{Customer}", None),
        ("Save", None),
    ]
    assert parameters(annotation) == [("Customer", "choice", "Larch Ltd")]
    assert (evidence.title, evidence.start) == ("Create an order", "New order")
    assert [step.irreversible for step in evidence.plan.steps] == [False, False, False, True]
    assert evidence.plan.steps[-1].effect == "“Order for {Customer} saved.” shows"


def test_a_suggestion_picked_by_keys_is_the_whole_value():
    offered = order("Lar", "", "", choices(230, "Larch Ltd"))
    sketch = TreeSketch(order()).click("Customer *").type("Lar", offered).key("down").key("enter", order("Larch Ltd"))

    assert parameters(sketch.click("Save").annotate()) == [("Customer", "choice", "Larch Ltd")]


@pytest.mark.parametrize(
    ("placeholders", "target", "example"), [(False, "Express", "Express"), (True, "{Shipping}", None)]
)
def test_a_choice_is_named_by_its_list_even_if_the_tree_shows_no_popup(placeholders, target, example):
    sketch = TreeSketch(order()).click("Shipping", order("", "", "", text("Express", 210, 335)))

    annotation = sketch.click("Express", order("", "", "Express")).click("Save").annotate(placeholders=placeholders)

    assert [step[1] for step in told(annotation)] == ["Shipping", target, "Save"]
    assert parameters(annotation) == [("Shipping", "choice", example)]
    assert annotation.values == {"Shipping": "Express"}


def test_a_pasted_value_is_a_parameter():
    annotation = TreeSketch(order()).click("Customer *").key("ctrl+v", order("Larch Ltd")).click("Save").annotate()

    assert parameters(annotation) == [("Customer", "pasted", "Larch Ltd")]
    assert annotation.evidence.plan.steps[1].description == "Paste {Customer} with ctrl+v into “Customer”"


def test_a_field_that_reformats_says_what_it_shows():
    annotation = TreeSketch(order()).click("Amount").type("12550", order("", "125.50")).click("Save").annotate()

    assert annotation.evidence.plan.steps[1].effect == "“125.50” shows in “Amount”"
    assert parameters(annotation) == [("Amount", "text", "12550")]


def test_a_command_after_which_nothing_showed_claims_nothing():
    assert TreeSketch(order()).click("Save").annotate().evidence.plan.steps[0].effects == ()


def test_a_refused_value_is_no_step_in_any_language():
    refused = order("", "15", "", banner("Fehler: Der Wert ist zu hoch", "danger"))
    sketch = TreeSketch(order()).click("Amount").type("15", order("", "15")).click("Save", refused)

    annotation = sketch.click("Amount").key("ctrl+a").type("4", order("", "4")).click("Save", order()).annotate()

    assert [step[1:] for step in told(annotation)] == [("Amount", None), ("Amount", "4"), ("Save", None)]
    assert "Der Wert ist zu hoch" in annotation.evidence.plan.cautions[0]


def test_a_form_that_is_saved_twice_keeps_both():
    sketch = (
        TreeSketch(order())
        .click("Amount")
        .type("15", order("", "15"))
        .click("Save", order("", "", "", banner("Saved it")))
    )

    annotation = sketch.click("Amount").type("4", order("", "4")).click("Save", order()).annotate()

    assert parameters(annotation) == [("Amount", "text", "15"), ("Amount 2", "text", "4")]


def test_a_command_in_a_row_is_done_in_the_row_of_a_parameter():
    annotation = TreeSketch(staff(*PEOPLE)).click("Archive", staff(*PEOPLE[::2]), nth=1).annotate()

    [step] = annotation.evidence.plan.steps
    assert step.description == "Click the “Archive” button in the {Employee} row"
    assert (step.effects[0].kind, step.effects[0].text) == (EffectKind.ROW_GOES, "{Employee}")
    assert parameters(annotation) == [("Employee", "record", "Tobias Lindqvist")]
    assert annotation.evidence.title == "Archive an employee"


def test_a_search_needs_no_value_of_its_own():
    sketch = TreeSketch(staff(*PEOPLE)).click("Search").type("Raman", staff(PEOPLE[2], search="Raman"))

    evidence = sketch.click(PEOPLE[2], order()).click("Save").annotate().evidence

    assert [(one.name, one.required) for one in evidence.parameters] == [("Search", False), ("Employee", True)]
    assert evidence.plan.steps[1].finds == "Employee"


def test_with_placeholders_no_person_is_named():
    def record(*more):
        return page(f"{PEOPLE[0]} diabetes", field("Salary", 200), button("Save", 200, 400), *more)

    sketch = TreeSketch(staff(*PEOPLE)).click("Archive", staff(*PEOPLE[:2])).click(PEOPLE[0], record())
    sketch.click("Salary").type("91000").click("Save", record(banner(f"{PEOPLE[1]} earns 88000 already", "danger")))
    sketch.click("Salary").key("ctrl+a").type("61000").click("Save", staff(*PEOPLE[:2]))

    written = sketch.annotate(placeholders=True).evidence.model_dump_json(exclude={"id", "ref", "span", "shots"})

    assert "gave an error" in written
    assert not [word for word in (*" ".join(PEOPLE).split(), "diabetes", "91000", "88000", "61000") if word in written]


def test_with_placeholders_a_label_names_nobody():
    sketch = Sketch(tree=True, label="Set the Incoterm of Maren Okafor, 14 Quay Street", fields=["Incoterm"])

    assert sketch.fill("Incoterm", "EXW").annotate(placeholders=True).evidence.title == "Set the Incoterm of {Value}"


@pytest.mark.parametrize("name", [f"Dismissal letter {PEOPLE[0]}.txt", "dismissal_okafor.txt"])
@pytest.mark.parametrize("how", ["list item", "table cell", "push button", "typed"])
def test_with_placeholders_a_files_name_is_a_parameter(how, name):
    def chooser(value=""):
        files = (node(how, each, (120, 160 + 30 * at, 400, 26)) for at, each in enumerate(["Budget.txt", name]))
        listed = node("table" if how == "table cell" else "list", "Files", (120, 160, 400, 200), *files)
        content = (listed if how != "typed" else [], field("Name", 420, value), button("Open", 500, 470))
        return window(
            button("Browse", 10, 10), node("dialog", "Open File", (30, 100, 700, 420), *content, states="modal")
        )

    sketch = TreeSketch(window(button("Browse", 10, 10))).click("Browse", chooser())
    sketch.click("Name").type(name, chooser(name)) if how == "typed" else sketch.click(name, chooser(name))
    evidence = (
        sketch.click("Open", page(name, button("Print", 200, 400))).click("Print").annotate(placeholders=True).evidence
    )

    assert len(evidence.parameters) == 1
    assert not [word for word in ("dismissal", "maren", "okafor") if word in evidence.model_dump_json().lower()]
