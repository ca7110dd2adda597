"""What every store must do.

To run it on a store, subclass `StoreContract` as `Test…` beside a fixture `open_store`: a function that opens one more
connection to a store that began the test empty.
"""

import numpy as np
import pytest

from deskwise.schemas.entry import decode_entry
from deskwise.schemas.evidence import Image, Span, Withdrawal
from deskwise.schemas.wire import encode
from deskwise.serving.retrieval.requests import SearchRequest
from deskwise.sinks.filing import entry_id_of, file
from deskwise.sinks.stores.contract import NO_ENTRY, Card, Indexed, Scope, Selection, StoreChanges, each_entry
from deskwise.sinks.stores.sqlite.store import SqliteStore
from tests.sinks.evidence import THREE_TASKS, edited, minute, ran, shown, written
from tests.sinks.models import HashedWords, retriever_on, sink_on, titles

PICTURE = Image.of(b"\x89PNG\n\x00\xff", "image/png")


def indexed(id, vector=(1, 0, 0), terms="", app="erp", kinds=("document",)):
    card = Card(
        id=id,
        app=app,
        kinds=kinds,
        versions=(None, "1.0"),
        ui_language=None,
        at=1.5,
        standing=0,
        completeness=1,
        title_terms="",
        body_terms=terms,
        text_id="t",
        steps_id="s",
    )
    vectors = np.array([vector, np.roll(vector, 1)], np.float32)
    return Indexed(card, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def nearest(store, vector, limit=1, **scope):
    return sorted(store.nearest(np.array([vector], np.float32), Scope(**scope), limit)[0])


def contents(store):
    records = [*store.scan_images(), *store.scan_evidence(), *store.scan_revisions(), *store.scan_rows()]
    return sorted(map(encode, records))


def history():
    find, wrap, sort = THREE_TASKS
    return [
        *THREE_TASKS,
        shown("again", "Look for a word", at=3, steps=("Search", "Find", "Search for=x", "key:enter"), goal="find"),
        shown("keys", "Find by shortcut", ("key:ctrl+f", "Search for=x"), at=4, goal="find"),
        written("print", at=5),
        ran("r1", find, "failure", reason="The bar was hidden"),
        edited(wrap, status="retired"),
        edited(sort, deleted=True),
    ]


class StoreContract:
    @pytest.fixture
    def store(self, open_store):
        return open_store()

    def test_empty_store_finds_nothing(self, store):
        assert (store.model(), store.image("0" * 32), store.counts()) == (None, None, {})
        assert store.rows(["a"]) == store.evidence(["a"]) == store.indexed(["a"]) == store.rows_with_goals(["a"]) == {}
        assert store.evidence_of(["a"]) == store.revisions("a") == store.page(Selection()) == contents(store) == []
        assert nearest(store, (1, 0, 0)) == store.matching(["a"], Scope(), 5) == []
        assert store.statistics(["a"]) == (0, 0, {"a": 0})

    def test_asking_for_no_ids_finds_nothing(self, store):
        sink_on(store, HashedWords()).apply(history())
        assert store.rows([]) == store.evidence([]) == store.indexed([]) == store.rows_with_goals([]) == {}
        assert store.evidence_of([]) == store.matching([], Scope(), 5) == []

    def test_records_come_back_unchanged_on_another_connection(self, store, open_store):
        filed, item = file(None, shown('a/b "c" 查找')), indexed("x", (1, 2, 3), "sort 排序")
        store.set_model("some/model")
        store.write(StoreChanges(images=[PICTURE, PICTURE], evidence=[filed], indexed=[item]))
        other = open_store()
        assert (len(store.value_key()), other.value_key()) == (32, store.value_key())
        assert (other.model(), other.image(PICTURE.hash)) == ("some/model", PICTURE)
        assert other.evidence([filed.evidence.id, "absent"]) == {filed.evidence.id: filed}
        card, vectors = other.indexed(["x"])["x"]
        assert card == item.card
        assert np.array_equal(vectors, item.vectors)

    def test_replaced_evidence_leaves_its_old_entry(self, store):
        first = file(None, shown("a"))
        second = file(first, Withdrawal(id="a", app="mousepad", at=minute(1), rank=(9, 0)))
        store.write(StoreChanges(evidence=[first]))
        store.write(StoreChanges(evidence=[second]))
        assert store.evidence_of([first.entry_id]) == []
        assert store.evidence_of([NO_ENTRY]) == [second]

    def test_nearest_keeps_to_the_scope(self, store):
        both = ("agent_run", "recording")
        items = [indexed("a"), indexed("b", (1, 1, 0), app="erp two"), indexed("c", (0, 1, 0), kinds=both)]
        store.write(StoreChanges(indexed=items))
        assert nearest(store, (1, 0, 0), 2) == ["a", "b"]
        assert nearest(store, (1, 0, 0), 2, app="erp") == ["a", "c"]
        assert nearest(store, (1, 0, 0), kind="recording") == ["c"]
        assert nearest(store, (1, 0, 0), app="two") == []
        assert store.nearest(np.eye(3, dtype=np.float32)[:2], Scope(), 1) == [["a"], ["c"]]

    def test_warm_reader_sees_additions_changes_and_removals(self, store, open_store):
        reader = open_store()
        store.write(StoreChanges(indexed=[indexed("a", terms="old")]))
        assert nearest(reader, (1, 0, 0)) == ["a"]
        assert reader.statistics(["old"]).frequencies == {"old": 1}
        store.write(
            StoreChanges(indexed=[indexed("a", (0, 1, 0), "new"), *(indexed(f"n{n}", (9, 0, n)) for n in range(9))])
        )
        assert (nearest(reader, (1, 0, 0)), nearest(reader, (0, 1, 0))) == (["n0"], ["a"])
        assert reader.statistics(["old", "new"]) == (10, 1, {"old": 0, "new": 1})
        store.write(StoreChanges(unindexed=["a", "never there"]))
        assert "a" not in nearest(reader, (0, 1, 0), 20)
        assert reader.matching(["old", "new"], Scope(), 5) == []
        assert reader.statistics(["new"]) == (9, 0, {"new": 0})

    @pytest.mark.parametrize("term", ["排", "排序", "정렬", "ソー", "and", "near", "in", "7", "größe"])
    def test_terms_are_matched_whole(self, store, term):
        store.write(StoreChanges(indexed=[indexed("a", terms=f"x {term} y"), indexed("b", terms=f"{term}z z{term}")]))
        assert store.matching([term, "absent"], Scope(), 5) == ["a"]
        assert store.statistics([term]) == (2, 5, {term: 1})

    def test_matching_prefers_rare_terms_and_keeps_to_the_scope(self, store):
        common = [indexed(f"n{n}", terms="save save") for n in range(8)]
        store.write(
            StoreChanges(indexed=[*common, indexed("a", terms="save pdf"), indexed("b", terms="save x", app="crm")])
        )
        assert store.matching(["save", "pdf"], Scope(), 1) == ["a"]
        assert store.matching(["save", "pdf"], Scope("crm"), 1) == ["b"]
        assert store.matching(["save"], Scope(kind="recording"), 5) == []
        assert store.statistics(["save"]).frequencies == {"save": 10}

    def test_cleared_index_takes_vectors_of_another_length(self, store, open_store):
        reader = open_store()
        store.write(StoreChanges(indexed=[indexed("a", terms="old"), indexed("b")]))
        assert nearest(reader, (1, 0, 0), 5) == ["a", "b"]
        store.clear_index()
        store.write(StoreChanges(indexed=[indexed("c", (1, 0, 0, 0, 0))]))
        assert nearest(reader, (1, 0, 0, 0, 0), 5) == ["c"]
        assert reader.statistics(["old"]) == (1, 0, {"old": 0})

    def test_pages_by_status_and_application_in_both_directions(self, store):
        documents = [written(f"d{n}", f"Task {n}", at=9 - n, app=("erp", "crm")[n % 2]) for n in range(7)]
        doubt = ran("r", documents[2], "failure", by="self", reason="Odd")
        changes = [edited(documents[0], status="retired"), edited(documents[1], deleted=True), doubt]
        sink_on(store, HashedWords()).apply([*documents, *changes])

        def numbers(*selection, **paging):
            return [int(row.entry.title[-1]) for row in store.page(Selection(*selection), **paging)]

        assert numbers() == [6, 5, 4, 3, 2, 0]
        assert numbers("active", "erp") == [6, 4, 2]
        assert (numbers("retired"), numbers(None, "crm"), numbers(None, None, True)) == ([0], [5, 3], [2])
        third = store.page(Selection(), limit=3)[-1].order
        assert numbers(after=third, limit=2) == [3, 2]
        assert numbers(after=third, newest_first=True) == [5, 6]
        assert store.counts() == {("erp", "active"): 3, ("erp", "retired"): 1, ("crm", "active"): 2}

    def test_nothing_stops_at_one_batch(self, store):
        documents = [written(f"d{n}", f"Task {n}") for n in range(520)]
        sink_on(store, HashedWords()).apply(documents)
        ids = list(map(entry_id_of, documents))
        assert sorted(entry.id for entry in each_entry(store, Selection())) == sorted(ids)
        assert len(store.rows(ids)) == len(store.indexed(ids)) == len(store.evidence_of(ids)) == 520
        assert len(contents(store)) == 3 * 520

    def test_revisions_come_oldest_first(self, store):
        sink = sink_on(store, HashedWords())
        for number in range(12):
            sink.apply([written("d", f"Title {number}", at=number)])
        assert [entry.revision for entry in store.revisions(entry_id_of(written("d")))] == list(range(1, 13))
        assert [entry.revision for entry in store.revisions(entry_id_of(written("d")), range(9, 20))] == [9, 10, 11, 12]

    def test_evidence_is_found_by_who_gave_it_and_when_it_was_recorded(self, store):
        span = Span(stream="desk", session="s", started_at=90, ended_at=100.5)
        anns = [shown(key, at=at, contributor="ann") for key, at in (("d", 1), ("b", 2), ("c", 2), ("a", 3))]
        others = [shown("bob", contributor="bob", span=span), edited(anns[0], status="retired", contributor="ann")]
        store.write(StoreChanges(evidence=[file(None, each) for each in (*anns, *others)]))
        first = store.given_by("ann", limit=2)
        assert [each.evidence.id for each in first + store.given_by("ann", first[-1].place)] == ["a", "c", "b", "d"]
        assert (store.count_given_by("ann"), store.count_given_by("an"), store.given_by("an")) == (4, 0, [])
        assert ([each.evidence.id for each in store.recorded_since(100)], store.recorded_since(101)) == (["bob"], [])
        store.write(StoreChanges(evidence=[file(None, Withdrawal(id="bob", app="a", at=minute(1), contributor="bob"))]))
        assert store.given_by("bob") == store.recorded_since(0) == []

    def test_erase_removes_only_what_is_named(self, store):
        sink, other = sink_on(store, HashedWords()), Image.of(b"other", "image/png")
        sink.add_images([PICTURE, other])
        sink.apply([shown("ann", contributor="ann")])
        sink.apply([shown("bob", contributor="bob", at=1)])
        entry_id = entry_id_of(shown("ann"))
        store.erase(evidence=["ann", "absent"])
        [message] = sink.rebuild([entry_id])
        store.erase(revisions=[(entry_id, 1), (entry_id, 2)], images=[PICTURE.hash])
        assert [source.contributor for source in decode_entry(message.value).sources] == ["bob"]
        assert [entry.revision for entry in store.revisions(entry_id)] == [3]
        assert list(store.scan_images()) == [other]
        assert store.matching(["find"], Scope(), 5) == [entry_id]

    def test_scans_of_a_sqlite_store_restore_it_whole_and_it_ranks_the_same(self, store, tmp_path):
        source = SqliteStore(tmp_path / "source.db")
        sink_on(source).add_images([PICTURE])
        for evidence in history():
            sink_on(source).apply([evidence])
        scans = source.scan_images(), source.scan_evidence(), source.scan_revisions(), source.scan_rows()
        store.write(StoreChanges(*map(list, scans)))
        messages = sink_on(store).rebuild([row.id for row in source.scan_rows()])
        assert contents(store) == contents(source)
        assert sum(message.value is not None for message in messages) == 3
        for query in ("search for a word", "print it, then find a name", "wrap lines"):
            request = SearchRequest(query=query, min_score=0)
            here, there = (
                {hit.id: hit.score for hit in retriever_on(each).search(request)} for each in (store, source)
            )
            assert list(here) == list(there)
            assert here == pytest.approx(there, abs=1e-3)
        assert titles(retriever_on(store), "send this to the printer") == ["Print a page"]
