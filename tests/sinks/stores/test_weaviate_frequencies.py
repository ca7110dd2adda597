from deskwise.sinks.stores.weaviate.frequencies import Frequencies


def test_only_a_common_term_is_remembered_and_only_until_the_store_has_changed_by_a_hundredth():
    frequencies, true = Frequencies(), {"open": 5000, "ledger": 3}
    assert frequencies.of(true, 10_000, true.get) == {"open": 5000, "ledger": 3}
    true = {"open": 5020, "ledger": 4}
    assert frequencies.of(true, 10_050, true.get) == {"open": 5000, "ledger": 4}
    assert frequencies.of(true, 10_200, true.get) == {"open": 5020, "ledger": 4}
