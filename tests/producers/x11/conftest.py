"""One desktop for a test module, and a clear stage on it for each test."""

import pytest

from tests.desktop import Desktop
from tests.producers.rig import Stage


@pytest.fixture(scope="module")
def desktop():
    with Desktop(size=(1024, 700)) as desktop:
        yield desktop


@pytest.fixture
def stage(desktop):
    with Stage(desktop) as stage:
        yield stage
