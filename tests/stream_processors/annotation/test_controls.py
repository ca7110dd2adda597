"""Controls that are known by how they answer, with no accessibility tree."""

import pytest

from deskwise.schemas.activity import Accessible, Box, Key, Popups, Typing
from deskwise.screen.boxes import centre
from tests.stream_processors.annotation.sketch import DIALOG, Sketch, Widget, form, told

ROW = Box(160, 200, 240, 28)


def having(kind, label, value, box=ROW, **content):
    sketch = Sketch(**content)
    sketch.panes[0].widgets[label] = Widget(kind, box, value)
    return sketch.show()


def becomes(sketch, label, value):
    sketch.widget(label).value = value
    return sketch.show()


def last_step(sketch):
    return sketch.annotate().evidence.plan.steps[-1]


def test_a_slider_is_named_by_its_caption_and_keeps_its_value():
    sketch = having("slider", "Discount", 10).press((180, 214), end=(310, 217))

    step = last_step(becomes(sketch, "Discount", 75))

    assert (step.action, step.target, step.text) == ("drag", "Discount", "right")
    assert step.description == "Drag the “Discount” slider right until it reads 75"


def test_selecting_a_fields_text_is_no_slider():
    sketch = having("field", "Name", "Safety goggles").press((166, 214), end=(260, 214))

    assert "slider" not in sketch.show().key("ctrl+c").annotate().evidence.plan.model_dump_json()


@pytest.mark.parametrize(("now", "arrow"), [("13", "Up"), ("11", "Down")])
def test_the_arrow_of_a_number_is_no_click_into_its_field(now, arrow):
    sketch = having("field", "Parcels", "12", ROW._replace(width=90)).press((240, 210))

    step = last_step(becomes(sketch, "Parcels", now))

    assert (step.target, step.effect) == (f"{arrow} arrow of “Parcels”", f"“{now}” shows")


@pytest.mark.parametrize(("on", "effect"), [(True, "is ticked"), (False, "is not ticked")])
def test_a_switch_is_named_by_the_words_before_it(on, effect):
    sketch = having("switch", "Notify owner", not on, Box(160, 200, 40, 20)).press((180, 210))

    assert last_step(becomes(sketch, "Notify owner", on)).effect == f"“Notify owner” {effect}"


def test_a_bare_box_is_named_by_its_row():
    sketch = having("check", " ", False, Box(60, 200, 15, 28))
    sketch.panes[0].widgets["Printer jam"] = Widget("text", Box(110, 200, 120, 28))

    step = last_step(becomes(sketch.show().press((67, 214)), " ", True))

    assert step.description == "Tick the “Printer jam” check box"


def test_a_large_icon_is_named_by_the_words_under_it():
    sketch = having("file", "Invoices", "", Box(200, 200, 44, 44))
    sketch.press((222, 222)).press((222, 222))
    sketch.panes.append(form(DIALOG, "Invoices"))

    assert told(sketch.show().annotate()) == [("double_click", "Invoices", None)]


def test_a_field_that_is_only_underlined_has_its_caption():
    sketch = having("underlined", "Subject", "").press(centre(ROW)).show()
    sketch.focus = "Subject"

    assert told(sketch.type("Screen flickers").annotate()) == [
        ("click", "Subject", None),
        ("type", "Subject", "Screen flickers"),
    ]


def test_typing_in_a_tall_field_is_read():
    sketch = having("notes", "Notes", "", ROW._replace(height=90)).press((300, 260)).show()
    sketch.focus = "Notes"

    assert told(sketch.type("Leave at the door").annotate())[-1] == ("type", "Notes", "Leave at the door")


def test_what_followed_a_selection_was_not_typed():
    sketch = having("field", "Name", "budget\t.txt")
    sketch.focus = "Name"

    assert told(sketch.type("forecast", shown="forecast.txt").annotate()) == [("type", "Name", "forecast")]


def test_a_tooltip_that_shows_after_typing_is_not_the_text():
    sketch = having("notes", "Notes", "", ROW._replace(height=90))
    sketch.focus, tip = "Notes", Box(430, 200, 200, 28)
    sketch.emit(Typing, burst=1)
    sketch.widget("Notes").value = "Fragile"
    sketch.panes[0].widgets["Attach a file to this order"] = Widget("button", tip)
    sketch.emit(Popups, tooltips=(tip,))

    assert last_step(sketch.show()).text == "Fragile"


def test_a_link_that_loads_a_form_is_no_check_box():
    sketch = having("text", "Edit", "", Box(172, 200, 60, 28)).press((195, 214))
    sketch.panes[0].widgets = {" ": Widget("check", Box(161, 200, 15, 28), True)}

    assert last_step(sketch.show()).description == "Click “Edit”"


def test_the_parts_of_a_date_are_one_field_and_all_typed():
    sketch = having("field", "Start", "mm\t/dd/yyyy")
    month = Accessible(role="spin button", name="Month Start", box=ROW._replace(width=30))
    sketch.press((172, 214), month).show().focus = "Start"

    assert told(sketch.type("03/05/2027").annotate()) == [("click", "Start", None), ("type", "Start", "03/05/2027")]


def test_a_pages_paragraph_is_no_text_area():
    sketch = Sketch(checks=["Unpaid"])
    box = sketch.widget("Unpaid").box
    sketch.press(centre(box), Accessible(role="paragraph", name="", box=box._replace(width=600)))

    assert last_step(becomes(sketch, "Unpaid", True)).target == "Unpaid"


@pytest.mark.parametrize(
    ("band", "selected", "name"),
    [
        (Box(300, 104, 80, 400), "B1:B1048576", "Column B"),
        (Box(30, 220, 600, 20), "A7:XFD7", "Row 7"),
        (Box(300, 36, 80, 400), "B1:B1048576", None),
    ],
)
def test_a_sheets_header_is_named_by_what_it_selects(band, selected, name):
    sketch = having("field", "", "A1", Box(30, 70, 150, 28)).press((band.left + 20, band.top + 10))
    sketch.panes[0].widgets[" "] = Widget("button", band)

    target = told(becomes(sketch, "", selected).key("delete").annotate())[0][1]

    assert target == name if name else "Column" not in (target or "")


def test_a_space_that_ticks_a_box_is_a_key():
    sketch = Sketch(checks=["Gift wrap"])
    sketch.emit(Typing, burst=1)

    step = last_step(becomes(sketch, "Gift wrap", True))

    assert (step.action, step.text, step.description) == ("key", "space", "Press space for “Gift wrap”")


def test_a_letter_that_picks_from_a_menu_is_a_key():
    sketch = Sketch().click("File", menu=["Archive", "Rename..."])
    sketch.emit(Typing, burst=1)
    sketch.panes[-1] = form(DIALOG, "Rename")

    step = last_step(sketch.show())

    assert (step.action, step.description) == ("key", "Press the underlined letter for “Rename”")


def test_enter_names_the_button_that_has_the_focus():
    sketch = Sketch()
    sketch.emit(Key, chord="enter", element=Accessible(role="push button", name="Update"))

    assert last_step(sketch.show()).description == "Press enter for “Update”"


def test_text_that_a_closed_panel_uncovers_is_no_message():
    sketch = having("text", "Overdue invoices", "", Box(260, 200, 200, 28))
    sketch.panes[0].widgets["Update"] = Widget("button", Box(200, 150, 420, 260))
    sketch.show().press((410, 280))
    del sketch.panes[0].widgets["Update"]

    assert "Overdue" not in last_step(sketch.show()).effect


def test_a_dialog_that_only_answers_is_not_in_the_title():
    done = form(DIALOG, "Ledger", texts=["The order was sent."], buttons=["OK"])
    sketch = Sketch(fields=["Customer"], buttons=["Submit order"]).fill("Customer", "Alder Foods")

    evidence = sketch.click("Submit order", opens=done).click("OK", closes=True).annotate().evidence

    assert evidence.title == "Submit an order"
