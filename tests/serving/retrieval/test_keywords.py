from deskwise.serving.retrieval.keywords import KeywordTable, weigh, with_synonyms
from deskwise.sinks.stores.contract import Statistics
from tests.sinks.stores.store_contract import indexed


def match(query, *texts):
    weights = weigh(query)
    frequencies = {term: sum(term in text.split() for text in texts) for term in with_synonyms(weights)}
    statistics = Statistics(len(texts), len(" ".join(texts).split()), frequencies)
    return KeywordTable([indexed("id", terms=text).card for text in texts], statistics).match(weights)


def test_a_pair_counts_once_in_its_order_and_never_across_entries():
    pairs = match("page break", "page break x page break", "page break", "break x page", "break page").pairs
    assert pairs[0] == pairs[1] > pairs[2] == pairs[3] == 0


def test_only_the_first_words_are_an_opening():
    found = match("margin", "margin" + " x" * 30, "x " * 30 + "margin")
    assert found.bm25[0] == found.bm25[1] > 0
    assert found.opening[0] > found.opening[1] == 0


def test_synonyms_are_known_and_example_values_are_not_asked_for():
    assert match('erase the row "Quix"', "delet row").known == 1
    assert match("erase the giraffe", "delet row").known == 0.5
