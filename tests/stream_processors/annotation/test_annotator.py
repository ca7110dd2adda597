import re

import pytest

from deskwise.schemas.activity import Box, Frame, Key, Pause, Pointer, Popups, Resume, Window
from deskwise.schemas.evidence import Withdrawal
from deskwise.schemas.wire import encode
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.annotation.settings import AnnotationSettings
from deskwise.stream_processors.segmenter import cut
from deskwise.stream_processors.settings import SegmentSettings
from deskwise.vision.boxes import centre
from tests.stream_processors.annotation.sketch import DIALOG, Pane, Sketch, Widget, form, told

NEW_ITEM = form(DIALOG, "New item", fields=["Name", "Quantity"], checks=["Fragile"], buttons=["Save", "Cancel"])
FILE = ["New item", "Export", "Quit"]
STEPS = [
    ("click", "File", None),
    ("click", "New item", None),
    ("click", "Name", None),
    ("type", "Name", "Safety goggles"),
    ("click", "Fragile", None),
    ("click", "Save", None),
]


def new_item(sketch, **how):
    sketch.click("File", menu=FILE).click("New item", opens=NEW_ITEM, **how)
    return sketch.fill("Name", "Safety goggles").click("Fragile").click("Save", closes=True)


@pytest.mark.parametrize("how", [{"tree": True}, {}, {"popups": False, "grain": 3}], ids=["tree", "pixels", "video"])
def test_a_task_gives_its_steps_in_order(how):
    annotation = new_item(Sketch(**how)).annotate()

    assert told(annotation) == STEPS
    assert annotation.evidence.title == "Create a new item (Name, Fragile)"
    assert annotation.evidence.ui_language == "en"


def test_steps_and_elements_say_what_an_agent_needs():
    evidence, images = new_item(Sketch()).annotate()

    steps, elements = evidence.plan.steps, {element.label: element for element in evidence.elements}
    assert steps[1].effect == "The “New item” dialog opens"
    assert (steps[3].parameter, steps[3].window) == (True, "New item")
    assert steps[4].effect == "“Fragile” is ticked"
    assert steps[5].effect == "The “New item” dialog closes"
    assert [(e.role, e.step, e.shown_from) for e in elements.values()] == [
        ("menu", 0, 0),
        ("menu item", 1, 1),
        ("field", 2, 2),
        ("check box", 4, 2),
        ("button", 5, 2),
    ]
    assert elements["Save"].position == "At the bottom left of the “New item” dialog, left of “Cancel”"
    assert elements["Name"].appearance == "Wide white input box, with “Name” to its left"
    referred = {e.crop for e in evidence.elements} | {h for s in evidence.shots for h in (s.before, s.after)}
    assert referred == {image.hash for image in images}
    words = evidence.plan.model_dump_json(exclude={"steps": {"__all__": {"image"}}})
    assert not re.search(r"\d\d", words + "".join(e.position + e.appearance for e in evidence.elements))


def test_the_result_does_not_depend_on_what_was_annotated_before():
    sketch = new_item(Sketch())
    sketch.emit(Pause, reason="stop")
    [(segment, activity)] = cut(sketch.activity, SegmentSettings())
    annotator = Annotator(AnnotationSettings())

    first, second = (annotator.annotate(segment, activity) for _ in range(2))

    assert encode(first.evidence) == encode(second.evidence)
    assert (first.evidence.id, first.evidence.rank) == (segment.id, (segment.last.seq, 0))


def test_a_chinese_interface_is_read():
    dialog = form(DIALOG, "新建物品", fields=["名称"], buttons=["保存", "取消"])
    sketch = Sketch(menus=("文件(F)", "编辑(E)")).click("文件(F)", menu=["新建物品...", "退出"])
    annotation = sketch.click("新建物品...", opens=dialog).fill("名称", "护目镜").click("保存", closes=True).annotate()

    assert [step[1:] for step in told(annotation)] == [
        ("文件", None),
        ("新建物品", None),
        ("名称", None),
        ("名称", "护目镜"),
        ("保存", None),
    ]
    assert annotation.evidence.ui_language == "zh"


def test_a_dialog_that_opens_late_is_the_keyframe_after_its_click():
    evidence = new_item(Sketch(), after=3).annotate().evidence

    assert evidence.plan.steps[1].effect == "The “New item” dialog opens"


@pytest.mark.parametrize("wrong", ["Delete everything", "Sort descending"])
def test_an_accessible_name_that_contradicts_the_pixels_gives_way(wrong):
    sketch = Sketch(tree=True).click("View", menu=["Sort ascending", "Zoom"]).click("Sort ascending", name=wrong)

    assert told(sketch.annotate())[1] == ("click", "Sort ascending", None)


def test_a_submenu_that_hovering_opened_gets_its_click():
    sketch = Sketch().click("Edit", menu=["Copy", "Convert"]).open_menu("Convert", ["To Uppercase", "To Lowercase"])
    annotation = sketch.show().click("To Uppercase").annotate()

    assert [step[1] for step in told(annotation)] == ["Edit", "Convert", "To Uppercase"]
    assert annotation.evidence.title == "Convert to uppercase"


def test_sliding_to_another_menu_names_that_menu():
    sketch = Sketch().click("File", menu=FILE)
    sketch.panes.pop()
    sketch.open_menu("View", ["Zoom in", "Zoom out"]).show().click("Zoom in")

    assert [step[1] for step in told(sketch.annotate())] == ["View", "Zoom in"]


def with_icons():
    sketch = Sketch()
    for at, colour in enumerate(("red", "green")):
        sketch.panes[0].widgets[colour] = Widget("icon", Box(40 + 40 * at, 70, 28, 28), colour)
    return sketch.show()


def test_an_icon_is_named_by_its_tooltip():
    sketch = with_icons()
    tip = Box(84, 104, 110, 24)
    sketch.emit(Popups, tooltips=(tip,))
    sketch.panes.append(Pane(tip, "", {"Print labels": Widget("text", tip)}, menu=True))
    sketch.popups = False
    annotation = sketch.show().click("green").annotate()

    assert told(annotation) == [("click", "Print labels", None)]
    assert not annotation.evidence.elements[0].has_text


def test_an_icon_without_a_name_is_described():
    assert told(with_icons().click("green").annotate()) == [("click", "Green icon, 2nd in its row", None)]


def test_double_and_right_clicks_drags_and_scrolls():
    sketch = Sketch(texts=["Hex bolts", "Wall plugs"])
    bolts, plugs = (centre(sketch.widget(label).box) for label in ("Hex bolts", "Wall plugs"))

    def answer():
        sketch.panes[0].widgets["x" * len(sketch.activity)] = Widget("text", Box(20, 300 + len(sketch.activity), 9, 9))
        sketch.show()

    sketch.press(bolts).press(bolts)
    answer()
    sketch.press(plugs, button="right")
    answer()
    sketch.press(bolts, end=plugs)
    answer()
    for notches in (-1, -1, -1, 1):
        sketch.emit(Pointer, action="scroll", x=500, y=400, dy=notches)
    answer()

    assert told(sketch.annotate()) == [
        ("double_click", "Hex bolts", None),
        ("right_click", "Wall plugs", None),
        ("drag", "Hex bolts", "Wall plugs"),
        ("scroll", "Main area", "down"),
    ]


def test_a_label_is_the_title():
    evidence = new_item(Sketch(label="Register a product")).annotate().evidence

    assert (evidence.title, evidence.titled_by) == ("Register a product", "person")


def test_a_menu_item_and_its_shortcut_have_one_goal_and_opposites_do_not():
    def by_menu(item):
        return Sketch().click("Edit", menu=["Find...", "Sort ascending", "Sort descending"]).click(item)

    sketches = (by_menu("Find..."), Sketch().key("ctrl+f"), by_menu("Sort ascending"), by_menu("Sort descending"))
    goals = [sketch.annotate().evidence.goal for sketch in sketches]

    assert goals[0] == goals[1] is not None
    assert len(set(goals)) == 3


def test_a_pause_inside_a_task_is_a_caution():
    sketch = Sketch().key("ctrl+a")
    sketch.emit(Pause, reason="user")
    sketch.emit(Resume)

    assert "steps may be missing" in sketch.key("ctrl+b").annotate().evidence.plan.cautions[0]


def test_leaving_the_application_is_no_step():
    sketch = new_item(Sketch())
    sketch.emit(Key, chord="alt+tab")

    assert told(sketch.annotate()) == STEPS


def test_steps_across_applications_name_theirs():
    sketch = Sketch(label="Copy a total").key("ctrl+c")
    sketch.emit(Window, app="sheet", id=9, title="Sheet")

    assert [step.app for step in sketch.key("ctrl+v").annotate().evidence.plan.steps] == ["ledger", "sheet"]


@pytest.mark.parametrize("fault", ["missing", "damaged"])
def test_without_frames_the_tree_still_names_the_steps(fault):
    sketch = new_item(Sketch(tree=True))
    if fault == "missing":
        sketch.activity = [event for event in sketch.activity if not isinstance(event, Frame)]
        sketch.activity = [event.model_copy(update={"seq": at}) for at, event in enumerate(sketch.activity)]
    else:
        sketch.activity = [e.model_copy(update={"payload": b"?"}) if e.kind == "frame" else e for e in sketch.activity]

    annotation = sketch.annotate()

    assert (told(annotation), annotation.images) == (STEPS, [])


def test_a_segment_with_no_task_is_withdrawn():
    sketch = Sketch().press((600, 400)).show().click("File", menu=FILE).key("escape", closes=True)

    evidence, images = sketch.annotate()

    assert isinstance(evidence, Withdrawal)
    assert not images
