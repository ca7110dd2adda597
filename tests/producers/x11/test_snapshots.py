"""Snapshots of real applications hold what shows, as it is now, and nothing else."""

import os
import select
import signal
from contextlib import closing
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from deskwise.producers.backends import open_screen, open_tree
from deskwise.producers.capture.desktop import WindowView
from deskwise.schemas.activity import Box
from deskwise.schemas.snapshots import SnapshotDecoder
from tests.desktop import TASKS, Layout, Scene
from tests.desktop.display import SYSTEM_PYTHON
from tests.producers.rig import FORBIDDEN, GTK4_FORM, MASK, count, taping, until_filmed
from tests.waiting import wait_for

GTK3_FORM = Path(__file__).parents[1] / "gtk3_form.py"
SHOP = """<title>Shop</title><body style='margin:0'><h1>Orders</h1>
<label><input type=checkbox checked style='width:0;height:0;opacity:0;position:absolute'>Gift</label>
<label><input type=radio style='width:1px;height:1px;clip:rect(0,0,0,0);position:absolute'>Post</label>
<input aria-label=Depot style='width:200px;height:40px;border:0;padding:0;outline:0;background:#00c800' autofocus>
<select aria-label=Shipping><option>Standard<option>Express</select>
<button onclick="note.innerHTML='<p>Order saved</p>'; setTimeout(() => note.innerHTML='', 2500)">Save</button>
<div id=note role=status></div>
<table border=1><tr><th>Customer<th>Contact<tr><td><a href='/customer/7?key=zqxquery'>Acme</a>
<td><input aria-label='Date of birth' value=zqxborn style='color:#f0f'></table>
<p hidden>zqxhidden</p><p style='opacity:0;position:absolute;left:250px;top:4px;margin:0'>zqxfaded</p>
<span style='position:absolute;left:340px;top:4px;width:1px;height:1px;overflow:hidden'>zqxreader</span>
<div style='height:40px;overflow:auto'><p style='height:90px;margin:0'>In the pane</p><p>zqxpane</p></div>
<p style='margin-top:2000px'>zqxfoot</p>"""


def middle(node):
    return node.box.left + node.box.width // 2, node.box.top + node.box.height // 2


def find(nodes, **facts):
    """The first node with these fields, and with `state` among its states."""
    state = facts.pop("state", None)
    fitting = (n for n in nodes if all(getattr(n, name) == fact for name, fact in facts.items()))
    return next((node for node in fitting if state is None or state in node.states), None)


def saying(nodes, text):
    return find(nodes, name=text) or find(nodes, value=text)


def recorded(desktop, tape, condition, what):
    """Snapshots are written only around input, so this presses a key that does nothing until the latest one fits."""

    def fits():
        desktop.key("Pause")
        tape.recorder.resume()
        return condition(tape.nodes())

    return wait_for(fits, what, every=0.4)


def test_a_gtk_form_has_its_present_values_and_only_the_rows_and_lines_that_show(desktop, stage):
    stage.launch([SYSTEM_PYTHON, GTK3_FORM], "Stock", box=(20, 20))
    with taping(desktop, "title:Stock") as tape:

        def until(**facts):
            return recorded(desktop, tape, lambda nodes: find(nodes, **facts), str(facts))

        cell = until(role="table cell", name="Shelf 3")
        assert find(tape.nodes(), role="table column header", name="Place").box.left <= cell.box.left
        assert until(state="multiline", role="text").value.startswith("Top line\nwide wide")
        desktop.type("12550")
        desktop.key("Return")
        until(value="125.50", state="focused")
        desktop.click(*middle(until(name="Urgent")))
        until(name="Urgent", state="checked")
        desktop.click(*middle(until(role="combo box", value="Box")))
        desktop.click(*middle(until(role="menu item", name="Pallet")))
        until(role="combo box", value="Pallet")
        desktop.click(*middle(cell))
        desktop.key("End")
        until(name="Item 19999", state="selected")
    nodes = tape.nodes()
    assert not find(nodes, name="Shelf 3") and not find(nodes, role="menu item") and not find(nodes, role="filler")
    assert [node.value for node in nodes if "secret" in node.states] == [None, None]
    assert not tape.lines_with("zqx")


def test_a_reader_can_start_at_any_full_frame(desktop, stage):
    stage.launch([SYSTEM_PYTHON, GTK3_FORM], "Stock", box=(20, 20))
    with taping(desktop, "title:Stock") as tape:
        recorded(desktop, tape, lambda nodes: find(nodes, name="Urgent"), "the form")
        tape.recorder.label("Count the stock")
        desktop.key("F5")
    (key,) = [record for record in tape.of("key") if record.chord == "f5"]
    base = max(frame.seq for frame in tape.of("frame") if frame.full)
    assert tape.of("label")[0].seq < base
    decoder = SnapshotDecoder()
    for snapshot in [record for record in tape.records[base : key.seq] if record.kind == "snapshot"]:
        decoder.apply(snapshot)
        assert snapshot.window == tape.of("window")[-1].id
        assert snapshot.since <= snapshot.at
    assert find(decoder.nodes, name="Urgent")


def test_what_an_unlisted_window_covers_is_left_out(desktop, stage):
    window = stage.launch([SYSTEM_PYTHON, GTK3_FORM], "Stock", box=(20, 20))
    with taping(desktop, "title:Stock") as tape:
        label = recorded(desktop, tape, lambda nodes: find(nodes, name="Supplier's price list"), "the label")
    cover = stage.tk("canary", FORBIDDEN, (label.box.left + 40, label.box.top - 20, 200, 60))
    desktop._ask_window_manager(cover, "_NET_WM_STATE", [1, desktop._x.get_atom("_NET_WM_STATE_ABOVE"), 0, 2, 0])
    desktop.activate(window)
    with taping(desktop, "title:Stock") as tape:
        recorded(desktop, tape, lambda nodes: find(nodes, name="Shelf 3"), "the table")
    assert "Supplier" not in tape.text


def test_no_part_of_a_card_number_is_kept_while_it_is_typed_or_taken_back(desktop, stage):
    stage.launch([SYSTEM_PYTHON, GTK3_FORM], "Stock", box=(20, 20))
    with taping(desktop, "title:Stock") as tape:
        recorded(desktop, tape, lambda nodes: find(nodes, name="Urgent"), "the form")
        desktop.type("card 4111 1111 1111 1111", delay_ms=250)
        recorded(desktop, tape, lambda nodes: find(nodes, value="card [card]"), "the note")
        desktop.xdotool("key", "--delay", 700, "BackSpace", "BackSpace")
    assert not tape.lines_with("4111 ")


def test_input_is_taken_while_an_application_leaves_a_snapshot_unanswered(desktop, stage):
    window = stage.launch([SYSTEM_PYTHON, GTK3_FORM], "Stock", box=(20, 20))
    with (
        mock.patch.dict(os.environ, desktop.env, clear=True),
        closing(open_screen()) as screen,
        closing(open_tree()) as tree,
    ):
        layout = screen.layout()
        surface = next(each for each in layout.surfaces if each.id == layout.active)
        nodes = wait_for(lambda: tree.snapshot(surface), "a snapshot")
        assert find(nodes, value="zqxborn"), "a runner reads personal data back"
        assert not find(nodes, value="zqxpassword")
        os.kill(window.pid, signal.SIGSTOP)
        stage.callback(os.kill, window.pid, signal.SIGCONT)
        steps = tree.read(WindowView(surface, (), (surface.inner,)), [surface.inner])
        with mock.patch("select.select", wraps=select.select) as waits:
            for _ in range(20):
                next(steps)
        assert {call.args[3] for call in waits.call_args_list} == {0}


@pytest.mark.parametrize(("browser", "scale"), [("chromium", 1), ("chromium", 1.5), ("chromium", 2), ("firefox", 1)])
def test_a_page_is_described_in_pixels_with_its_popups_and_its_passing_messages(desktop, stage, browser, scale):
    site = stage.site({"/": SHOP})
    stage.browser(site, "Shop", browser, flags=[f"--force-device-scale-factor={scale}"] * (scale != 1))
    with taping(desktop, f"{site}/*") as tape:

        def until(**facts):
            return recorded(desktop, tape, lambda nodes: find(nodes, **facts), str(facts))

        depot, born = until(name="Depot"), until(state="secret")
        rows, columns = np.nonzero((np.array(desktop.screenshot()) == (0, 200, 0)).all(axis=2))
        assert np.abs(np.subtract(depot.box, Box(columns.min(), rows.min(), 200 * scale, 40 * scale))).max() <= 2
        assert find(tape.nodes(), role="link", name="Acme", address=f"{site}/customer/7")
        until(role="check box", name="Gift", state="checked")
        until(role="radio button", name="Post")
        until_filmed(desktop, tape, lambda picture: tuple(picture[middle(born)[::-1]]) == MASK, "the mask")
        assert count(tape.latest(), FORBIDDEN) == 0
        desktop.type("Leeds")
        until(name="Depot", value="Leeds")
        desktop.click(*middle(until(name="Shipping", value="Standard")))
        desktop.click(*middle(until(name="Express")))
        until(name="Shipping", value="Express")

        def hovered():
            desktop.xdotool("mousemove", *middle(born), "mousemove", *middle(depot))
            return [each.element for each in tape.of("pointer") if each.element and each.element.name == "Depot"]

        assert wait_for(hovered, "a hover", every=0.4)[0].box == depot.box
        desktop.click(*middle(until(name="Save")))
        wait_for(lambda: "Order saved" in tape.text, "the message, with no further input")
        wait_for(lambda: not saying(tape.nodes(), "Order saved"), "the message to go")
    assert "In the pane" in tape.text
    assert not tape.lines_with("zqx")


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_a_message_that_is_fixed_to_the_window_shows_though_its_parent_is_scrolled_away(desktop, stage, browser):
    page = (
        "<title>Long</title><header>Top<div id=note role=alert style='position:fixed;top:200px'></div></header>"
        "<p style='margin:3000px 0'><button autofocus onclick=\"note.innerHTML='<p>Order saved</p>'\">Save</button>"
    )
    site = stage.site({"/": page})
    stage.browser(site, "Long", browser)
    with taping(desktop, f"{site}/*") as tape:
        desktop.click(*middle(recorded(desktop, tape, lambda nodes: find(nodes, name="Save"), "the button")))
        recorded(desktop, tape, lambda nodes: saying(nodes, "Order saved"), "the message")
    assert not saying(tape.nodes(), "Top")


def test_a_sheet_gives_its_current_cell_and_no_second_menu_bar(desktop):
    with (
        Scene(desktop, TASKS["calc-sum"], layout=Layout((0, 0), (-200, -100))),
        taping(desktop, "libreoffice-calc") as tape,
    ):
        font = recorded(desktop, tape, lambda nodes: find(nodes, name="Font Name"), "the toolbar")
        desktop.key("Down")
        cell = recorded(desktop, tape, lambda nodes: find(nodes, role="table cell", name="A2"), "the cell")
    assert cell.value == "Bern"
    assert find(tape.nodes(), role="table").box.contains(*middle(cell))
    assert [node.role for node in tape.nodes() if node.name == "File"] == ["menu"]
    assert font.box.contains(*middle(find(tape.nodes(), parent=font.id, role="text")))


def test_qt_gives_its_context_menu_and_the_items_that_show_of_a_long_list(desktop):
    with Scene(desktop, TASKS["featherpad-save-as"], layout=Layout((20, 20))) as scene:
        for number in range(900):
            scene.write(scene.documents / f"a{number:03}.txt", "")
        with taping(desktop, "featherpad") as tape:
            desktop.click(*middle(recorded(desktop, tape, lambda n: find(n, state="multiline"), "the text")), button=3)
            recorded(desktop, tape, lambda nodes: find(nodes, role="menu item", name="Select All"), "the context menu")
            desktop.key("Escape", "ctrl+o")
            recorded(desktop, tape, lambda nodes: sum(node.name.endswith(".txt") for node in nodes) > 5, "the files")
    names = [node.name for node in tape.nodes() if node.name.endswith(".txt")]
    assert names == [f"a{number:03}.txt" for number in range(len(names))]
    assert len(names) < 40
    assert tape.of("snapshot")[-1].window == tape.of("window")[-1].id


def test_gtk_4_gives_its_controls_but_no_field_whose_dots_it_would_spell_out(desktop, stage):
    window = stage.launch([SYSTEM_PYTHON, GTK4_FORM], "Sign in", env={"GSK_RENDERER": "cairo"}, box=(200, 100))
    with taping(desktop, "title:Sign in") as tape:
        desktop.type("\tzqxdots")
        button = recorded(desktop, tape, lambda nodes: find(nodes, role="push button", name="Enter"), "the button")
    assert Box(*window.box).contains(*middle(button))
    assert not tape.lines_with("zqx")
    assert "preset" not in tape.text
