import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.sinks.evidence import shown

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def entry_id(site, app, monkeypatch):
    monkeypatch.setenv("DESKWISE_URL", site.url)
    monkeypatch.setenv("DESKWISE_TOKEN", site.token("report"))
    return site.teach(shown(app, app=app))


def example(name, *arguments, input=""):
    command = [sys.executable, EXAMPLES / name, *arguments]
    return subprocess.run(command, input=input, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_single_agent_gets_the_entry_and_reports_its_run(site, app, entry_id):
    assert "Search for" in example("single_agent.py", "find text", app, input="click Search\nkey enter\ndone\n")
    site.pipeline.drain()
    assert site.get(f"entries/{entry_id}")["self_reported"] == {"succeeded": 1, "failed": 0}


def test_the_planner_gets_steps_and_the_grounder_elements_and_conflicts(app, entry_id, tmp_path):
    cv2.imwrite(tmp_path / "blank.png", np.full((200, 300, 3), 255, np.uint8))
    printed = example("planner_and_grounder.py", "find text", app, tmp_path / "blank.png")
    planner, grounder = printed.split("# With each query")
    assert [("Click Find" in part, "grey, wide" in part) for part in (planner, grounder)] == [
        (True, False),
        (False, True),
    ]
    assert "Not on this screen: Search" in grounder


def test_the_subscriber_follows_an_edit_and_a_deletion(site, app, entry_id):
    with subprocess.Popen([sys.executable, EXAMPLES / "subscriber.py", app], stdout=subprocess.PIPE, text=True) as it:
        try:
            assert it.stdout.readline() == "Entries: 1\n"
            site.http.patch(f"/v1/entries/{entry_id}", json={"title": "Look"})
            site.http.delete(f"/v1/entries/{entry_id}")
            assert [it.stdout.readline() for _ in range(2)] == ["Revision 2: Look\n", "Removed: Look\n"]
        finally:
            it.kill()
