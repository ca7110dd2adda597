from deskwise.producers.recording import read_recording
from deskwise.stream_processors.annotation.annotator import Annotator
from deskwise.stream_processors.annotation.settings import AnnotationSettings
from deskwise.stream_processors.segmentation.segmenter import cut
from deskwise.stream_processors.segmentation.settings import SegmentSettings
from tests.desktop import TASKS, Desktop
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
