from deskwise.screen.differences import compare
from tests.screen.nodes import field, node, page, read, table, text, window

HEADS = ("Customer", "Status")


def test_equal_screens_have_no_difference_though_the_page_was_loaded_again():
    assert not compare(*(read(page("Order", field("Amount", 200, "12"))) for _ in range(2)))


def test_a_value_a_tick_and_a_new_line_are_told():
    def form(value, state, *more):
        return read(
            page(
                "Order",
                field("Amount", 200, value),
                node("check box", "Urgent", (200, 240, 90, 20), states=state),
                *more,
            )
        )

    difference = compare(form("", ""), form("125.50", "checked", text("Draft kept", 40, 300)))

    assert [(was.value, now.value) for was, now in difference.values] == [("", "125.50")]
    assert [one.name for one in (*difference.ticks, *difference.texts)] == ["Urgent", "Draft kept"]


def test_a_row_that_only_changed_neither_comes_nor_goes():
    before = read(page("Orders", table(HEADS, ("Larch Ltd", "Open"), ("Alder Foods", "Open"))))
    after = read(page("Orders", table(HEADS, ("Birch Tools", "Open"), ("Larch Ltd", "Paid"))))

    difference = compare(before, after)

    assert [[row.key for row in rows] for rows in (difference.added, difference.removed)] == [
        ["Birch Tools"],
        ["Alder Foods"],
    ]


def test_another_page_is_not_compared():
    difference = compare(
        read(page("Orders", field("Search", 200, "Lar"))), read(page("Customers", field("Search", 200)))
    )

    assert difference.moved_on
    assert not difference.values


def test_a_banner_that_a_closing_menu_uncovers_is_no_new_message():
    title = node("menu", "Search", (200, 70, 60, 30), node("menu item", "Find", (200, 100, 200, 26)))
    banner = node("notification", "", (0, 100, 1000, 30), text("You are offline", 210, 105))
    before, after = window(node("menu bar", "", (0, 70, 1000, 30), title)), window(banner)

    assert not compare(read(before), read(after)).messages
