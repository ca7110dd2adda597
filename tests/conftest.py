import os

import pytest
from hypothesis import settings

pytest_plugins = ["tests.team.fixtures", "tests.serving.site", "tests.installation"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

STACK = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("DESKWISE_")}
"""The settings that the tests were started with. Only tests of the team mode see them."""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a data folder of its own."""
    path = tmp_path / "home"
    monkeypatch.setenv("DESKWISE_HOME", str(path))
    return path
