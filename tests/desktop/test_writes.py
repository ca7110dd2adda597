from types import SimpleNamespace

import pytest

from tests.desktop.writes import difference, writes

LARCH, MAPLE = ("customer Larch", {"city": "Cork", "limit": 10}), ("customer Maple", {"city": "Graz", "limit": None})
ROWAN = ("customer Rowan", {"city": "Malmo", "limit": None})


def test_the_difference_has_changed_fields_new_records_and_those_that_went():
    after = [("customer Larch", {"city": "Cork", "limit": 20}), ROWAN]
    assert difference([LARCH, MAPLE], after) == {
        "customer Larch": {"limit": "20"},
        "customer Maple": None,
        "customer Rowan": {"city": "Malmo"},
    }
    assert difference([LARCH, MAPLE], [MAPLE, LARCH]) == {}


@pytest.mark.parametrize(
    ("after", "done"),
    [
        ([LARCH, ROWAN], True),
        ([LARCH], False),
        ([LARCH, ROWAN, ROWAN], False),
        ([ROWAN], False),
        ([LARCH, ("customer Rowan", {"city": "Malmo", "limit": 5})], False),
    ],
    ids=["as asked", "nothing", "twice", "another went", "a field too many"],
)
def test_a_task_is_done_only_if_nothing_else_was_written(after, done):
    scene = SimpleNamespace(written=lambda: difference([LARCH], after))
    assert writes({"customer {name}": {"city": "{city}"}})(scene, {"name": "Rowan", "city": "Malmo"}) is done
