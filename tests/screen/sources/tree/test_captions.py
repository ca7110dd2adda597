import pytest

from deskwise.schemas.entry import Role
from deskwise.screen.model import Naming
from tests.screen.nodes import button, entry, node, page, read, text, window

POINT = (300, 214)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (text("Payee:", 120, 205, "label") + entry("", 200, 200), "Payee"),
        (text("Cost centre *", 200, 178) + entry("", 200, 200), "Cost centre"),
        (entry("", 200, 200, placeholder="Filter by name…"), "Filter by name"),
        (entry("Due date: as day, month and year", 200, 200), "Due date"),
        (text("Amount:", 120, 205, "label") + entry("amount in cents", 200, 200), "Amount"),
        (entry("", 200, 200) + button("Search", 428, 200), "Search field"),
        (text("EUR", 150, 205) + text("Rate:", 200, 178, "label") + entry("", 200, 200), "Rate"),
    ],
    ids=["left", "above", "placeholder", "help", "shown over told", "search", "unit of another"],
)
def test_a_field_is_named_as_a_person_would_name_it(content, name):
    control = read(page("Order", content)).at(POINT)

    assert (control.role, control.name) == (Role.FIELD, name)


def test_a_caption_does_not_reach_past_another_field():
    screen = read(window(text("Name:", 10, 205, "label"), entry("", 60, 200), entry("", 290, 200)))

    assert [screen.at((x, 214)).name for x in (100, 400)] == ["Name", ""]


def test_a_desktop_list_is_named_by_its_caption_and_not_by_its_choice():
    screen = read(window(text("Payment:", 120, 205, "label"), node("combo box", "Cheque", (200, 200, 220, 28))))

    control = screen.at(POINT)
    assert (control.role, control.name, control.value) == (Role.DROP_DOWN, "Payment", "Cheque")


def test_the_arrow_at_a_fields_end_is_its_list():
    arrow = node("toggle button", "Menu", (420, 200, 30, 28))

    control = read(window(text("Payee:", 120, 205, "label"), entry("", 200, 200), arrow)).at((430, 214))

    assert (control.role, control.name) == (Role.DROP_DOWN, "Payee")


def test_the_captions_on_a_tabs_page_are_its_own():
    tab = node("page tab", "General", (20, 100, 80, 30), text("Payee:", 120, 205, "label"), entry("", 200, 200))

    assert read(window(tab)).at(POINT).name == "Payee"


def test_a_field_that_is_tied_to_its_group_has_its_own_caption():
    [group] = node("panel", "Task", (20, 150, 500, 200))
    content = (
        text("Name:", 120, 165, "label") + text("Notes:", 120, 205, "label") + entry("Task", 200, 200, label=group.id)
    )

    assert read(window([group, *(one._replace(parent=group.id) for one in content)])).at(POINT).name == "Notes"


def test_a_styled_box_is_clicked_by_its_words():
    screen = read(page("Order", node("check box", "Fragile", (190, 210, 1, 1)), text("Fragile", 200, 205)))

    assert (screen.at((220, 212)).role, screen.at((220, 212)).checked) == (Role.CHECK_BOX, False)


def test_a_large_icon_has_the_name_under_it():
    assert (
        read(window(node("toggle button", "", (100, 200, 68, 58)), text("Tasks", 117, 260, "label")))
        .at((130, 220))
        .name
        == "Tasks"
    )


def test_a_bare_box_has_the_words_to_its_right():
    box = node("check box", "", (200, 207, 14, 14), states="checked")

    control = read(page("Order", text("Country", 120, 205), box, text("Gift wrap", 220, 205))).at((205, 214))

    assert (control.name, control.checked) == ("Gift wrap", True)


def test_an_icon_button_has_a_name_that_is_not_on_the_screen():
    icon = node("push button", "", (200, 200, 30, 30), description="Transaction splits")
    named_for_programmers = node("push button", "document-save-symbolic", (240, 200, 30, 30))

    screen = read(window(icon, named_for_programmers))

    assert (screen.at((210, 210)).name, screen.at((210, 210)).naming) == ("Transaction splits", Naming.TREE)
    assert not screen.at((250, 210)).is_named


def test_a_glyph_and_a_count_are_no_part_of_a_name():
    parts = (text("\uf01c", 200, 205), text("Inbox", 220, 205), text("12", 270, 205))

    assert read(page("Mail", node("link", "Inbox 12", (200, 200, 100, 28), *parts))).at((230, 214)).name == "Inbox"
