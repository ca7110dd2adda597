from deskwise.producers.recording import read_recording
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.annotation.settings import AnnotationSettings
from deskwise.stream_processors.segmentation.segmenter import cut
from deskwise.stream_processors.segmentation.settings import SegmentSettings
from tests.desktop import TASKS, Desktop
from tests.desktop.catalogues import catalogue
from tests.desktop.recording import record_tasks, wait_until_still
from tests.producers.rig import Stage, taping
from tests.stream_processors.annotation.sketch import told
from tests.stream_processors.annotation.test_privacy import legible
from tests.waiting import wait_for


def test_a_program_without_accessibility_gives_its_steps_and_keeps_its_password(tmp_path):
    task = TASKS["stockroom-unlock"]
    with Desktop(size=(1280, 800), accessibility=False) as desktop:
        [played] = record_tasks(desktop, [task], tmp_path / "recording", slips=True)["tasks"]
    [(segment, activity)] = cut(read_recording(tmp_path / "recording"), SegmentSettings(idle=600))

    annotation = Annotator(AnnotationSettings()).annotate(segment, activity)

    assert played["noise"]
    assert told(annotation) == [
        ("click", "Tools", None),
        ("click", "Unlock prices", None),
        ("click", "User", None),
        ("type", "User", "warehouse"),
        ("click", "Password", None),
        ("type", "Password", "{Password}"),
        ("click", "Unlock", None),
    ]
    assert annotation.evidence.title == "Unlock prices"


def test_a_menu_item_with_a_tick_says_which_way_it_went(tmp_path):
    with Desktop(size=(1280, 800)) as desktop:
        record_tasks(desktop, [TASKS["mousepad-line-numbers"]], tmp_path / "recording", pace=0.5)
    [(segment, activity)] = cut(read_recording(tmp_path / "recording"), SegmentSettings(idle=600))

    evidence = Annotator(AnnotationSettings()).annotate(segment, activity).evidence

    assert [step.ticked for step in evidence.plan.steps] == [None, True, None, True]
    assert evidence.title == "Show line numbers and turn on word wrap"


def test_pages_in_a_browser_give_their_steps(tmp_path):
    """A menu that opens on hover, a German error, a field that reformats, and a page at 150%."""
    names = ("depot-hover-menu", "depot-refused-value", "depot-reformatted-amount", "depot-scaled-contact")
    annotator, found = Annotator(AnnotationSettings()), []
    with Desktop() as desktop:
        for name in names:
            record_tasks(desktop, [catalogue("small")[name]], tmp_path / name, slips=name == "depot-refused-value")
            [(segment, activity)] = cut(read_recording(tmp_path / name), SegmentSettings(idle=600))
            found.append(annotator.annotate(segment, activity))
    hover, refused, reformatted, scaled = found

    assert told(hover) == [("hover", "Reports", None), ("click", "Export stock", None)]
    assert told(refused) == [("click", "Rabatt", None), ("type", "Rabatt", "4"), ("click", "Anwenden", None)]
    assert "Der Wert ist zu hoch" in refused.evidence.plan.cautions[0]
    assert reformatted.evidence.plan.steps[1].effect == "“125.50” shows in “Amount”"
    assert [step[1] for step in told(scaled)] == ["Depot", "Depot", "Email", "Email", "Save"]


def annotated(tape):
    [(segment, activity)] = cut(tape.records, SegmentSettings(idle=600))
    return Annotator(AnnotationSettings()).annotate(segment, activity)


def enter(desktop, *inputs):
    """Text is typed, and a list is pressed. Each waits until the screen has answered."""
    for each in inputs:
        before = desktop.screenshot().tobytes()
        desktop.type(each) if isinstance(each, str) else desktop.key(*each)
        wait_for(lambda: desktop.screenshot().tobytes() != before, "an answer")  # noqa: B023
        wait_until_still(desktop)


def test_a_password_at_a_terminals_prompt_is_not_kept():
    shell = ["lxterminal", "--no-remote", "--title=Shell", "-e", "env PS1=maren@desk:~\\$\\  bash --norc"]
    with Desktop(size=(1024, 700)) as desktop, Stage(desktop) as stage:
        stage.launch(shell, "Shell", box=(50, 50, 800, 400))
        with taping(desktop, "lxterminal") as tape:
            enter(desktop, "echo ready now", ["Return"], "walrus", ["Return"], "echo done now", ["Return"])

    annotation = annotated(tape)

    assert [text for action, _, text in told(annotation) if action == "type"] == ["echo ready now", "echo done now"]
    assert "alrus" not in legible(annotation) + str(annotation.values)


def test_a_password_that_ran_on_from_the_user_name_in_a_browser_is_not_kept():
    form = "<title>Sign in</title><label>User <input autofocus></label><p><label>Password <input type=password></label>"
    with Desktop(size=(1024, 700)) as desktop, Stage(desktop) as stage:
        stage.browser(stage.site({"/": form}), "Sign in")
        with taping(desktop, "chromium") as tape:
            enter(desktop, "marenwalrus", ["Tab"], "walrus", ["shift+Tab"], ["End"], ["BackSpace"] * 6, ["Tab"])

    annotation = annotated(tape)

    assert [step[1:] for step in told(annotation) if step[0] == "type"] == [
        ("User", "maren"),
        ("Password", "{Password}"),
    ]
    assert "alrus" not in legible(annotation) + str(annotation.values)
