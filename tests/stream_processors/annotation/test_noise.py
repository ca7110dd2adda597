import pytest

from deskwise.schemas.activity import Box
from tests.stream_processors.annotation.sketch import DIALOG, Pane, Sketch, Widget, form, told

EXPORT = form(DIALOG, "Export", fields=["Name"], checks=["Headers"], buttons=["Export", "Cancel"])
TASK = [("click", "View", None), ("click", "Zoom in", None)]


def finish(sketch):
    annotation = sketch.click("View", menu=["Zoom in", "Zoom out"]).click("Zoom in").annotate()
    return told(annotation), annotation.evidence.plan.cautions


def export(sketch):
    return sketch.click("File", menu=["Export...", "Quit"]).click("Export...", opens=EXPORT)


@pytest.mark.parametrize("popups", [True, False])
@pytest.mark.parametrize("dismissal", ["escape", "outside", "title"])
def test_a_menu_opened_and_dismissed_is_dropped(dismissal, popups):
    sketch = Sketch(popups=popups).click("File", menu=["Export", "Quit"])
    if dismissal == "escape":
        sketch.key("escape", closes=True)
    elif dismissal == "title":
        sketch.click("File")
    else:
        sketch.press((600, 400)).panes.pop()
        sketch.show()

    assert finish(sketch) == (TASK, ())


def test_a_click_that_did_nothing_is_dropped():
    assert finish(Sketch(texts=["Ready"]).press((600, 400)).show().click("Ready")) == (TASK, ())


def test_a_button_with_no_visible_effect_stays():
    assert told(Sketch(buttons=["Refresh"]).click("Refresh").annotate()) == [("click", "Refresh", None)]


@pytest.mark.parametrize("ending", ["Cancel", "escape"])
def test_a_cancelled_dialog_becomes_a_caution(ending):
    sketch = export(Sketch()).fill("Name", "stock list")
    sketch.key("escape", closes=True) if ending == "escape" else sketch.click("Cancel", closes=True)

    steps, cautions = finish(sketch)

    assert steps == TASK
    assert cautions == ("“File > Export” opens the “Export” dialog, which this task doesn't need; it was cancelled.",)


def within_the_page(sketch, *buttons):
    """A dialog that is no window of its own. Returns what closes it."""
    drawn = form(DIALOG, "", texts=["Archive all old orders?"], buttons=buttons).widgets
    page = sketch.press((96, 500)).panes[0]
    page.widgets |= drawn
    sketch.show()
    return lambda: [page.widgets.pop(label) for label in drawn] and sketch.show()


@pytest.mark.parametrize("ending", ["Cancel", "escape"])
def test_a_cancelled_dialog_within_the_page_becomes_a_caution(ending):
    close = within_the_page(sketch := Sketch(buttons=["Archive"]), "Cancel", "Confirm")
    sketch.key("escape") if ending == "escape" else sketch.press((276, 380))

    assert finish(close()) == (
        TASK,
        ("“Archive” opens a dialog or a form, which this task doesn't need; it was cancelled.",),
    )


def test_a_command_stays_when_its_answer_within_the_page_is_escaped():
    close = within_the_page(sketch := Sketch(buttons=["Archive"]), "Details")
    sketch.key("escape")

    assert finish(close())[0][0] == ("click", "Archive", None)


def test_a_cancel_that_changes_something_is_a_step():
    close = within_the_page(sketch := Sketch(buttons=["Open order"]), "Cancel")
    sketch.press((276, 380)).panes[0].widgets["Order 12 was cancelled"] = Widget("text", Box(30, 100, 300, 20))

    assert [step[1] for step in finish(close())[0][:2]] == ["Open order", "Cancel"]


def test_a_button_stays_when_a_popup_comes_up_by_itself():
    sketch = Sketch(fields=["Name"], buttons=["Log in"]).fill("Name", "stores").press((96, 500))
    sketch.panes.append(Pane(Box(400, 40, 300, 120), "", {"Not now": Widget("item", Box(420, 120, 99, 26))}, menu=True))

    assert told(sketch.show().annotate())[-1] == ("click", "Log in", None)


def test_a_dialog_whose_changes_apply_at_once_stays_when_escaped():
    preferences = form(DIALOG, "Preferences", checks=["Show grid"], buttons=["Close"])
    sketch = Sketch().click("Edit", menu=["Preferences"]).click("Preferences", opens=preferences)

    annotation = sketch.click("Show grid").key("escape", closes=True).annotate()

    assert len(told(annotation)) == 4
    assert annotation.evidence.title == "Turn on Show grid"


def message_box(text, colour):
    box = form(Box(200, 150, 420, 130), "Ledger", buttons=["OK"])
    box.widgets["sign"] = Widget("icon", Box(216, 170, 28, 28), colour)
    box.widgets[text] = Widget("text", Box(250, 170, 300, 28))
    return box


@pytest.mark.parametrize("text", ["Select an item first.", "Kies eerst een artikel."])
def test_an_error_dialog_becomes_a_caution(text):
    sketch = Sketch().click("Edit", menu=["Adjust stock"]).click("Adjust stock", opens=message_box(text, "red"))

    steps, [caution] = finish(sketch.click("OK", closes=True))

    assert steps == TASK
    assert "“Edit > Adjust stock”" in caution
    assert text.rstrip(".") in caution


def test_a_dialog_that_only_informs_is_no_error_whatever_its_words():
    told_so = message_box("No errors must be reported.", "blue")
    sketch = Sketch().click("Edit", menu=["Check stock"]).click("Check stock", opens=told_so).click("OK", closes=True)

    steps, cautions = finish(sketch)

    assert ([step[1] for step in steps[:3]], cautions) == (["Edit", "Check stock", "OK"], ())


def test_a_confirmation_that_warns_is_no_error():
    sure = form(Box(200, 150, 420, 130), "Delete", texts=["This cannot be undone."], buttons=["OK", "Cancel"])
    sketch = Sketch().click("Edit", menu=["Delete"]).click("Delete", opens=sure).click("OK", closes=True)

    assert [step[1] for step in told(sketch.annotate())] == ["Edit", "Delete", "OK"]


@pytest.mark.parametrize(("answers", "kept"), [(["No", "Yes"], ["Escalate", "Yes"]), (["No"], ["Escalate", "No"])])
def test_a_no_is_dropped_only_if_a_yes_follows(answers, kept):
    sure = form(Box(200, 150, 420, 130), "Confirm", texts=["Escalate this ticket?"], buttons=["Yes", "No"])
    sketch = Sketch(buttons=["Escalate"])
    for answer in answers:
        sketch.click("Escalate", opens=sure).click(answer, closes=True)

    assert [step[1] for step in told(sketch.annotate())] == kept


@pytest.mark.parametrize("text", ["Error: Days must be a number", "Der Wert ist keine Zahl"])
def test_a_refused_value_gives_way_to_the_one_that_was_accepted(text):
    sketch = Sketch(fields=["Days"], buttons=["Send"]).fill("Days", "ten")
    sketch.press((96, 500))
    sketch.panes[0].widgets[text] = Widget("text", Box(30, 300, 300, 20))
    sketch.show().click("Days").key("ctrl+a").type("1024").press((96, 500))
    del sketch.panes[0].widgets[text]
    annotation = sketch.show().annotate()

    assert [step[1:] for step in told(annotation)] == [("Days", None), ("Days", "1024"), ("Send", None)]
    assert text in annotation.evidence.plan.cautions[0]


def test_an_undone_command_becomes_a_caution():
    sketch = Sketch(texts=["Quarterly report"]).click("Edit", menu=["Clear", "Copy"])
    text = sketch.panes[0].widgets.pop("Quarterly report")
    sketch.click("Clear")
    sketch.panes[0].widgets["Quarterly report"] = text

    assert finish(sketch.key("ctrl+z")) == (TASK, ("“Edit > Clear” was a mistake and was undone; leave it out.",))


def test_a_box_ticked_and_unticked_becomes_a_caution():
    steps, [caution] = finish(Sketch(checks=["Urgent"]).click("Urgent").click("Urgent"))

    assert steps == TASK
    assert "“Urgent”" in caution
