from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwise.producers.importers.documents import write_up
from deskwise.producers.importers.files import Fault
from deskwise.producers.importers.ledger import ImportLedger
from deskwise.producers.importers.revising import ImportDecision, Reviser


class Importer:
    """Imports files that are lists of `title/step` or `title/step/id`, and keeps what a store would."""

    def __init__(self, home):
        self.ledger, self.entries = ImportLedger(home), {}
        self.moved = {"new": "old"}

    def take(self, **files):
        reviser, outcomes = Reviser(self.ledger), []
        for name, texts in files.items():
            fields = [dict(zip(("request", "guidance", "id"), text.split("/"), strict=False)) for text in texts]
            for each in reviser.revise(
                name, self.moved.get(name, name), [write_up(Path(name), name, one, "erp") for one in fields]
            ):
                if isinstance(each, ImportDecision):
                    self.ledger.put(each.item)
                    document = each.written.document
                    self.entries[document.id] = f"{document.title}/{document.plan.steps[0].description}"
                    outcomes.append(each.change)
                elif isinstance(each, Fault):
                    outcomes.append(each.message)
                else:
                    self.ledger.remove(each.id)
                    del self.entries[each.id]
                    outcomes.append("removed")
        return outcomes


@pytest.fixture
def importer(home):
    return Importer(home)


def test_documents_without_ids_follow_their_file(importer):
    importer.take(file=["A/1", "B/2", "C/3", "D/4"])
    a, b, c, _ = importer.entries
    assert importer.take(file=["E/5", "C/3", "Renamed/2", "A/changed"]) == [
        "unchanged",
        "revised",
        "revised",
        "new",
        "removed",
    ]
    assert list(importer.entries.items())[:3] == [(a, "A/changed"), (b, "Renamed/2"), (c, "C/3")]


def test_the_only_document_of_a_file_is_revised_however_it_changes(importer):
    importer.take(file=["A/1"])
    assert importer.take(file=["B/2"]) == ["revised"]


def test_a_moved_file_keeps_its_entry(importer):
    importer.take(old=["A/1"])
    assert importer.take(new=["A/1"]) + importer.take(new=["A/2"]) == ["unchanged", "revised"]
    assert list(importer.entries.values()) == ["A/2"]


def test_an_edited_copy_does_not_replace_its_original(importer):
    importer.take(one=["A/1"], copy=["A/1"])
    importer.take(one=["A/1"], copy=["A/2"])
    assert sorted(importer.entries.values()) == ["A/1", "A/2"]


@pytest.mark.parametrize("together", [[], ["post"]], ids=["alone", "in its folder"])
def test_a_copy_that_is_rewritten_leaves_its_original_alone(importer, together):
    importer.take(post=["A/1"])
    [original] = importer.entries
    for copy in ("A/1", "B/2"):
        importer.take(copy=[copy], **{name: ["A/1"] for name in together})
    assert (importer.entries.pop(original), *importer.entries.values()) == ("A/1", "B/2")


def test_a_copy_keeps_the_entry_when_the_original_is_rewritten(importer):
    importer.take(post=["A/1"])
    [original] = importer.entries
    importer.take(copy=["A/1"], post=["B/2"])
    importer.take(post=["B/2"])
    assert (importer.entries.pop(original), *importer.entries.values()) == ("A/1", "B/2")


def test_nothing_is_withdrawn_while_a_part_is_unreadable_or_has_an_id(importer):
    importer.take(file=["A/1", "B/2"], named=["C/3/c", "D/4/d"])
    importer.take(file=["A/1", "B"], named=["C/3/c"])
    assert len(importer.entries) == 4


def test_one_id_with_two_contents_is_a_fault_and_the_first_stands(importer):
    outcomes = importer.take(one=["A/1/x"], same=["A/1/x"], two=["A/2/x"])
    assert outcomes[:2] == ["new", "unchanged"]
    assert outcomes[2].startswith("two has the same id as one")
    assert list(importer.entries.values()) == ["A/1"]


documents = st.lists(st.builds("{}/{}".format, st.sampled_from("ABC"), st.sampled_from("123")), max_size=5)


@settings(max_examples=15)
@given(st.lists(documents, min_size=6, max_size=20))
def test_entries_mirror_a_file_through_any_edits(versions):
    with TemporaryDirectory() as home:
        importer = Importer(Path(home))
        for version in versions:
            importer.take(file=version)
            assert sorted(importer.entries.values()) == sorted(set(version))
            assert set(importer.take(file=version)) <= {"unchanged"}
        importer.ledger.close()
