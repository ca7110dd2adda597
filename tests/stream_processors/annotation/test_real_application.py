from deskwise.producers.recording import read_recording
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.annotation.settings import AnnotationSettings
from deskwise.stream_processors.segmentation.segmenter import cut
from deskwise.stream_processors.segmentation.settings import SegmentSettings
from tests.desktop import TASKS, Desktop
from tests.desktop.catalogues import catalogue
from tests.desktop.recording import record_tasks
from tests.stream_processors.annotation.sketch import told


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
