import tempfile
from contextlib import closing, contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwise.schemas.entry import decode_entry
from deskwise.schemas.errors import InputError, UnavailableError
from deskwise.schemas.evidence import Withdrawal
from deskwise.sinks.filing import entry_id_of
from deskwise.sinks.stores.contract import Selection, StoreChanges, each_entry
from deskwise.sinks.stores.sqlite.store import SqliteStore
from tests.sinks.evidence import edited, minute, ran, shown, written
from tests.sinks.models import HashedWords, retriever_on, sink_on, titles
from tests.sinks.stores.store_contract import contents

MENU = shown("menu", goal="find")
KEYS = shown("keys", "Find by shortcut", ("key:ctrl+f",), goal="find")


@pytest.fixture
def model():
    return HashedWords()


@pytest.fixture
def sink(store, model):
    return sink_on(store, model)


def heard(messages):
    return {message.key: message.value and decode_entry(message.value) for message in messages}


def test_replay_publishes_the_same_revision_and_embeds_nothing(sink, model):
    first = sink.apply([MENU, written("d")])
    assert sink.apply([MENU, written("d", at=99)]) == first
    assert [entry.revision for entry in heard(first).values()] == [1, 1]
    assert len(model.batches) == 1


def test_run_adds_a_revision_without_embedding(sink, model):
    sink.apply([MENU])
    [entry] = heard(sink.apply([ran("r", MENU, "failure", reason="Gone")])).values()
    assert (entry.revision, entry.plan.cautions, len(model.batches)) == (2, ("Gone",), 1)


def test_result_waits_for_its_entry(sink):
    assert sink.apply([ran("r", MENU)]) == []
    assert heard(sink.apply([MENU]))[entry_id_of(MENU)].runs.succeeded == 1


def test_entry_that_evidence_left_gets_a_tombstone_again_on_replay(sink):
    whole = shown("menu", steps=("Search", "Replace"), rank=(9, 0))
    sink.apply([MENU])
    for evidence in (whole, whole, MENU):
        news = heard(sink.apply([evidence]))
        assert (news[entry_id_of(MENU)], news[entry_id_of(whole)].revision) == (None, 1)
    assert heard(sink.apply([shown("other")]))[entry_id_of(MENU)].revision == 3


def test_routes_to_one_goal_link_while_they_are_active(sink):
    menu, keys = entry_id_of(MENU), entry_id_of(KEYS)
    sink.apply([MENU, shown("elsewhere", goal="find", app="gedit")])
    news = heard(sink.apply([KEYS]))
    assert (news[menu].alternatives, news[keys].alternatives) == ((keys,), (menu,))
    news = heard(sink.apply([edited(KEYS, status="retired")]))
    assert (news[menu].alternatives, news[keys]) == ((), None)


def test_review_holds_only_new_entries_and_outlasts_the_setting(sink, store, model):
    sink.apply([MENU])
    news = heard(sink_on(store, model, review=True).apply([ran("r", MENU), written("d")]))
    assert [entry and entry.status for entry in news.values()] == ["active", None]
    assert list(heard(sink.apply([written("d", "Print", at=1)])).values()) == [None]
    assert titles(retriever_on(store, model), "print", min_score=0) == ["Find text"]
    sink.apply([edited(written("d"), status="active")])
    assert titles(retriever_on(store, model), "print") == ["Print"]


def test_long_document_is_found_by_a_late_step(store):
    steps = [f"Check line {n} of the ledger" for n in range(1000)]
    sink_on(store).apply([written("d", "Close the year " * 500, [*steps, "Stamp the xylograph", "x" * 500_000])])
    assert len(titles(retriever_on(store), "xylograph", mode="exact")) == 1


def test_other_model_is_refused_until_a_reindex_which_warm_readers_follow(sink, store, model):
    sink.apply([MENU])
    reader = retriever_on(store, model)
    assert titles(reader, "find text") == ["Find text"]
    other = sink_on(store, model, embedding_model="acme/wide")
    with pytest.raises(InputError, match=r"acme/wide.*all-MiniLM-L6-v2.*reindex"):
        other.apply([KEYS])
    model.width, progress = 64, []
    assert other.reindex(None, progress.append) == store.model() == "acme/wide"
    assert progress == [1]
    assert titles(reader, "find text") == ["Find text"]


def test_interrupted_reindex_is_never_searched_and_can_be_finished(sink, store, model):
    sink.apply([MENU])
    with pytest.raises(ZeroDivisionError):
        sink.reindex("acme/wide", lambda _: 1 / 0)
    with pytest.raises(UnavailableError, match="reindex"):
        titles(retriever_on(store, model), "find text")
    assert sink.reindex() == "acme/wide"
    assert titles(retriever_on(store, model), "find text") == ["Find text"]


ROUTES = st.sampled_from([("Search", "Find"), ("key:ctrl+f",), ("Edit", "Find")])
TASKS = ROUTES.map(lambda steps: shown("any", steps=steps))
MINUTES = st.integers(0, 4)
SEGMENTS = st.sampled_from("abcd")
RANKS = st.tuples(st.integers(0, 1), st.integers(0, 1))
DEMONSTRATIONS = st.builds(
    shown,
    SEGMENTS,
    st.sampled_from(["Find", "Look"]),
    ROUTES,
    MINUTES,
    st.sampled_from([(), ("Careful",)]),
    rank=RANKS,
    goal=st.sampled_from([None, "find", "look"]),
    confirmed=st.sampled_from([True, True, False]),
    app_version=st.sampled_from([None, "1", "2"]),
)
EVIDENCE = st.lists(
    st.one_of(
        DEMONSTRATIONS,
        DEMONSTRATIONS.map(lambda each: each.model_copy(update={"id": each.id.upper(), "confirmed": True})),
        MINUTES.map(lambda at: written("doc", f"Edition {at}", at=at)),
        st.builds(Withdrawal, id=SEGMENTS, app=st.just("mousepad"), at=MINUTES.map(minute), rank=RANKS, v=st.just(1)),
        st.builds(
            ran,
            st.sampled_from("rst"),
            TASKS,
            st.sampled_from(["success", "failure"]),
            MINUTES,
            st.sampled_from(["self", "person"]),
            st.sampled_from(["", "Gone"]),
        ),
        st.builds(edited, TASKS, MINUTES, status=st.sampled_from([None, "active", "retired"]), deleted=st.booleans()),
    ),
    min_size=4,
    max_size=12,
)


class Crashing(SqliteStore):
    """Has no transactions, and stops after `writes` more records."""

    writes = None

    def write(self, changes):
        for field in fields(changes):
            for item in getattr(changes, field.name):
                if self.writes == 0:
                    raise UnavailableError("crashed")
                self.writes = self.writes and self.writes - 1
                super().write(StoreChanges(**{field.name: [item]}))
        if self.writes is not None:
            raise UnavailableError("crashed before publishing")


@contextmanager
def fresh(kind=SqliteStore):
    with tempfile.TemporaryDirectory() as folder, closing(kind(Path(folder, "store.db"))) as store:
        with store._database.reading() as db:
            db.execute("PRAGMA synchronous = OFF")
        yield sink_on(store, HashedWords(), retire_after=2)


def outcome(sink, subscriber):
    """All entries and cards, revision numbers aside, once it is checked that the subscriber has the active ones."""
    active = {entry.id: entry for entry in each_entry(sink.store, Selection("active"))}
    assert {key: entry for key, entry in subscriber.items() if entry} == active
    entries = [entry.model_copy(update={"revision": 0}) for entry in each_entry(sink.store, Selection())]
    cards = {key: each.card for key, each in sink.store.indexed([row.id for row in sink.store.scan_rows()]).items()}
    assert cards.keys() == active.keys()
    return entries, cards


def in_one_batch(evidence):
    with fresh() as sink:
        return outcome(sink, heard(sink.apply(evidence)))


@settings(max_examples=40)
@given(EVIDENCE, st.randoms(use_true_random=False))
def test_order_of_arrival_and_replays_do_not_matter(evidence, random):
    with fresh() as sink:
        subscriber = {}
        for piece in random.sample(evidence, len(evidence)):
            subscriber |= heard(sink.apply([piece]))
        assert outcome(sink, subscriber) == in_one_batch(evidence)
        before = contents(sink.store)
        sink.apply(evidence)
        assert contents(sink.store) == before


@settings(max_examples=40)
@given(EVIDENCE, st.randoms(use_true_random=False))
def test_crash_after_any_record_is_healed_by_the_replay(evidence, random):
    with fresh(Crashing) as sink:
        subscriber = {}
        for piece in evidence:
            sink.store.writes = random.randrange(8)
            with pytest.raises(UnavailableError):
                sink.apply([piece])
            sink.store.writes = None
            subscriber |= heard(sink.apply([piece]))
        assert outcome(sink, subscriber) == in_one_batch(evidence)


def test_a_sink_that_froze_does_not_overwrite_what_another_wrote_meanwhile(open_store, monkeypatch):
    frozen, other, task = open_store(), open_store(), shown("a")
    monkeypatch.setattr(frozen, "exclusive", nullcontext)  # as where only partitions keep sinks apart

    class Freezing(HashedWords):
        def embed(self, texts):
            if not self.batches:
                sink_on(other, HashedWords()).apply([task])
                sink_on(other, HashedWords()).apply([ran("r", task)])
            return super().embed(texts)

    sink_on(frozen, Freezing()).apply([task])
    entry = other.rows([entry_id_of(task)])[entry_id_of(task)].entry
    assert (entry.revision, entry.runs.succeeded) == (2, 1)
