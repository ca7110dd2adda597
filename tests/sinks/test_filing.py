from functools import reduce
from itertools import permutations

import pytest

from deskwise.schemas.entry import Plan, Step
from deskwise.sinks.filing import entry_id_of, file
from tests.sinks.evidence import minute, ran, shown, written


def doing(*steps, **fields):
    return entry_id_of(shown("a", **fields).model_copy(update={"plan": Plan(steps=steps)}))


def test_values_wording_and_spelling_do_not_split_a_task():
    one = shown("a", "Save a copy", ("File", "Save As…", "Name:=a.txt"), app_version="1.0", contributor="ann")
    other = shown("b", "Keep it", ("file", "Save  as...", "Name=b.txt"), app_version="2.0", source="agent_run")
    assert entry_id_of(one) == entry_id_of(other)


def test_tasks_that_look_alike_never_merge():
    ids = [
        entry_id_of(shown("a", steps=steps))
        for steps in [("Sort Ascending",), ("Sort Descending",), ("key:ctrl+s",), ("key:ctrl+shift+s",), ("+",), ("-",)]
    ]
    ids += [entry_id_of(shown("a", steps=("A", "B"))), entry_id_of(shown("a", steps=("B", "A")))]
    ids += [entry_id_of(shown("a")), entry_id_of(shown("a", app="gedit")), entry_id_of(shown("a", ui_language="de"))]
    ids += [doing(Step(action="click", description=f"Click the {colour} icon")) for colour in ("red", "blue")]
    ids += [doing(Step(action="type", text=text)) for text in ("=SUM(A:A)", "=MAX(A:A)")]
    ids += [doing(Step(action=action, target="Row")) for action in ("click", "right_click")]
    ids += [doing(Step(action="click", target="Wrap", ticked=ticked)) for ticked in (True, False)]
    ids += [entry_id_of(written("a")), entry_id_of(written("b"))]
    assert len(set(ids)) == len(ids)


@pytest.mark.parametrize(
    "pieces",
    [
        [
            shown("a", "Provisional", rank=(5, 1), at=9),
            shown("a", "Rules", rank=(8, 0)),
            shown("a", "Model", rank=(8, 1)),
        ],
        [written("a", "First", at=1), written("a", "Second", at=2), written("a", "Third", at=3)],
        [shown("a", "Tie one"), shown("a", "Tie two")],
        [ran("r", shown("a"), by="self", at=1), ran("r", shown("a"), at=9), ran("r", shown("a"), "failure", at=5)],
        [shown("a", "Swapped", confirmed=False, at=5), shown("a", "Reported", confirmed=False, at=1)],
    ],
)
def test_the_same_piece_stands_in_any_order(pieces):
    assert {reduce(file, order, None).evidence for order in permutations(pieces)} == {pieces[-1]}


def test_document_imported_again_keeps_its_time_and_still_beats_older_content():
    filed = reduce(file, [written("a", at=1), written("a", at=3), written("a", "Stale", at=2)], None)
    assert (filed.evidence.title, filed.evidence.at) == ("Print a page", minute(1))
