"""With a team's defaults, what agents report and ask for names nobody, wherever it is kept."""

from deskwise.commands.export import export
from tests import machine
from tests.serving.site import Site, run
from tests.sinks.evidence import shown

PRIVATE = ("Maren", "Okafor", "diabetic", "Quay", "Leeds", "lindqvist")
TASK = "Mark Maren Okafor as diabetic"
STEPS = [
    {"action": "click", "target": "Maren Okafor", "description": "Open Okafor's page"},
    {"action": "type", "target": "Notes on Maren", "text": "diabetic"},
    "Save",
]


def test_reports_and_searches_name_nobody_in_entries_revisions_gaps_or_exports(home, tmp_path):
    with Site(home, placeholders=True) as site:
        known = site.teach(shown("one", "Open the Gantt chart", ["Gantt", "Zoom"], app="erp"))
        site.report(run("erp", "done", task=TASK, steps=STEPS))
        site.report(
            run("erp", "failed", task=TASK, steps=STEPS, used=[known], reason="Nobody at 14 Quay Street, Leeds")
        )
        site.report(run("erp", "again", task="Zoom the Gantt chart", steps=["Gantt", "Zoom"], used=[known]))
        assert site.search("archive tobias lindqvist", app="payroll") == []

        entries = {entry["title"]: entry for entry in site.entries("erp")}
        gaps = {(gap["task"], gap["reason"]) for gap in site.get("gaps")["gaps"]}

    assert set(entries) == {"Open the Gantt chart", "Mark {Record} as {Text}"}
    assert entries["Open the Gantt chart"]["plan"]["cautions"] == ["Nobody at {Value}"]
    learned = entries["Mark {Record} as {Text}"]
    assert [(each["name"], each["kind"]) for each in learned["parameters"]] == [("Record", "record"), ("Text", "text")]
    assert ("archive {Value}", "") in gaps
    for name in ("training", "skills", "ufo", "markdown"):
        export(site.settings, name, tmp_path / name)
    assert machine.files_holding(tmp_path, "Gantt") != []
    assert machine.files_holding(tmp_path, *PRIVATE) == []
