import random

from deskwise.schemas.entry import Runs
from deskwise.schemas.evidence import Withdrawal
from deskwise.sinks.batching import batches
from deskwise.sinks.filing import entry_id_of
from deskwise.sinks.merging import merge
from tests.sinks.evidence import minute, ran, shown
from tests.sinks.models import HashedWords, sink_on

TASK = shown("first", at=-1)
EVIDENCE = [
    TASK,
    *(shown(f"d{n}", at=n) for n in range(260)),
    *(ran(f"r{n}", TASK, "failure" if n % 5 == 1 else "success", at=n) for n in range(250)),
    *(ran(f"s{n}", TASK, by="self", at=n) for n in range(230)),
]


def standing(store):
    return store.rows([entry_id_of(TASK)])[entry_id_of(TASK)].entry.model_copy(update={"revision": 0})


def test_counts_are_whole_and_the_entry_is_the_same_however_its_evidence_came(store):
    sink = sink_on(store, HashedWords())
    for batch in batches(random.Random(1).sample(EVIDENCE, len(EVIDENCE)), 90):
        sink.apply(batch)
    whole = merge(entry_id_of(TASK), EVIDENCE, held=False, retire_after=3).entry
    assert standing(store) == whole
    assert (whole.demonstrations, whole.runs, whole.self_reported) == (
        261,
        Runs(succeeded=430, failed=50),
        Runs(succeeded=230),
    )

    sink.apply(EVIDENCE[:50])
    assert standing(store) == whole
    sink.apply([Withdrawal(id=key, app=TASK.app, at=minute(999), rank=(1, 0)) for key in ("d3", "d259")])
    assert (standing(store).demonstrations, len(standing(store).sources)) == (259, 200)


def test_one_more_demonstration_or_run_reads_only_the_sample(store, monkeypatch):
    sink = sink_on(store, HashedWords())
    sink.apply(EVIDENCE)
    whole_reads = []
    monkeypatch.setattr(store, "evidence_of", lambda ids: whole_reads.extend(ids) or [])
    sink.apply([shown("new", at=500), ran("new", TASK, at=501)])
    assert (whole_reads, standing(store).demonstrations, standing(store).runs.succeeded) == ([], 262, 431)
