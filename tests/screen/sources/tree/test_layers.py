import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.schemas.snapshots import Node
from deskwise.screen.model import LayerKind, Tone
from tests.screen.nodes import button, entry, field, link, node, page, read, text, window


def options(role, *names, top=230):
    return [node(role, name, (200, top + 26 * at, 220, 26)) for at, name in enumerate(names)]


def test_a_suggestion_lies_over_the_field_under_it():
    suggestions = node("list box", "", (200, 230, 220, 52), *options("list item", "Larch Ltd", "Lark & Co"))

    screen = read(page("Order", field("Customer", 200, "Lar", states="focused"), suggestions, field("Quantity", 250)))

    assert (screen.at((300, 265)).role, screen.at((300, 265)).name) == (Role.OPTION, "Lark & Co")


def test_a_list_box_that_is_always_there_is_no_popup():
    assert not read(
        page("Order", node("list box", "Tags", (200, 230, 220, 52), *options("list item", "New", "Late")))
    ).popups


def test_a_side_bar_is_no_popup_though_it_has_the_focus():
    items = (
        node("menu item", name, (0, 100 + 36 * at, 200, 36), states="focused")
        for at, name in enumerate(("Rooms", "Claims"))
    )

    screen = read(page("Rooms", node("menu", "", (0, 100, 200, 72), *items)))

    assert (screen.popups, screen.at((50, 150)).role) == ((), Role.LINK)


def test_a_tooltip_that_holds_links_is_a_menu():
    assert (
        read(page("Pages", node("tool tip", "", (200, 200, 200, 60), link("Unpublish", 210, 210)))).at((220, 215)).role
        == Role.MENU_ITEM
    )


def test_a_status_bars_counters_are_no_message():
    parts = (
        text(words, 200 * at, 680, "label") for at, words in enumerate(("Page 1 of 1", "English (USA)", "Record saved"))
    )

    assert [one.text for one in read(window(node("status bar", "", (0, 675, 1000, 25), *parts))).messages] == [
        "Record saved"
    ]


def test_a_menus_items_hang_from_its_title():
    title = node("menu", "File", (200, 200, 60, 30), *options("menu item", "Open…", "Quit"))

    screen = read(window(node("menu bar", "", (0, 200, 1000, 30), title), button("Under it", 210, 232)))

    assert [(one.role, one.name) for one in screen.popups[0].controls] == [
        (Role.MENU_ITEM, "Open"),
        (Role.MENU_ITEM, "Quit"),
    ]
    assert screen.at((220, 240)).name == "Open"


def test_a_style_sheets_menu_is_a_layer():
    drop = node("list", "", (200, 150, 180, 60), link("Export stock", 210, 160), link("Low stock", 210, 185))
    bar = node("landmark", "", (0, 110, 1000, 40), text("Reports", 210, 120), drop, hints="nav navigation")

    assert read(page("Stock", bar)).at((220, 165)).role == Role.MENU_ITEM


@pytest.mark.parametrize("drawn_by", ["page", "browser"])
def test_a_dialog_within_the_window_names_the_screen(drawn_by):
    question = node(
        "dialog", "Delete order", (300, 200, 400, 160), text("Are you sure?", 320, 240), button("OK", 320, 300)
    )
    nodes = page("Orders", question) if drawn_by == "page" else page("Orders") + question

    screen = read(nodes)

    assert (screen.dialog.kind, screen.name, screen.at((330, 310)).role) == (
        LayerKind.DIALOG,
        "Delete order",
        Role.BUTTON,
    )


@pytest.mark.parametrize(
    ("role", "hints", "tone"),
    [
        ("section", "div alert-danger", Tone.ERROR),
        ("list item", "li success", Tone.SUCCESS),
        ("notification", "", Tone.PLAIN),
    ],
)
def test_a_message_is_known_by_its_role_and_classes(role, hints, tone):
    banner = node(
        role, "", (40, 100, 600, 40), text("Der Wert ist zu hoch", 50, 110), button("×", 600, 105), hints=hints
    )

    assert [(one.text, one.tone) for one in read(page("Rabatt", banner)).messages] == [("Der Wert ist zu hoch", tone)]


@pytest.mark.parametrize(
    ("heading", "address", "name"),
    [
        ("Orders (12)", "/orders", "Orders"),
        ("Edit Larch Ltd", "/customers/7/edit", "Edit customer"),
        ("Client Birch Tools", "/#/clients/2", "Client"),
        ("Birch Tools", "/customers/7", "Customer"),
        ("Invoice INV-204: Larch Ltd", "/invoice", "Invoice"),
    ],
)
def test_a_screens_name_has_no_record_in_it(heading, address, name):
    screen = read(page(heading, entry("Name", 200, 200, "Larch Ltd"), address=f"https://erp.example{address}"))

    assert screen.name == name


def test_a_screen_with_another_record_has_the_same_identity():
    one, other = (
        read(page(name, address=f"https://erp.example/customers/{n}")) for n, name in enumerate(("Ash", "Elm"))
    )

    assert one.identity == other.identity != read(page("Customers")).identity


_ROLES = "table,table row,table cell,column header,menu,menu item,combo box,list,list item,list box,entry,static,link"
_NODES = st.builds(
    Node,
    id=st.integers(0, 12),
    parent=st.none() | st.integers(0, 12),
    role=st.sampled_from([*_ROLES.split(","), "dialog", "document web", "push button", "check box", "heading", "?"]),
    box=st.builds(Box, *[st.sampled_from([-20, 0, 30, 200])] * 2, *[st.sampled_from([0, 20, 300])] * 2),
    name=st.sampled_from(["", "Edit", "A1", "(", "Larch Ltd"]),
    states=st.frozensets(st.sampled_from(["editable", "focused", "expanded", "selected"])),
    label=st.none() | st.integers(0, 12),
)


@given(st.lists(_NODES, max_size=14))
def test_any_tree_gives_a_screen_whose_controls_are_its_nodes(nodes):
    screen = read(nodes)

    assert {one.node for layer in screen.layers for one in layer.controls} <= {one.id for one in nodes}
