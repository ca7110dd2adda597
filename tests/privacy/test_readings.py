import pytest

from deskwise.privacy.readings import is_private, scrub_reading


def test_a_long_number_is_scrubbed_even_if_a_digit_was_misread():
    assert scrub_reading("Card 4111 1111 1l71 1111, order 20415") == "Card [number], order 20415"


def test_a_things_long_number_stays_unless_it_could_be_a_card():
    assert scrub_reading("302-4471905-8830127", "Order number") == "302-4471905-8830127"
    assert scrub_reading("4111 1111 1l71 1111", "Order number") == "[number]"


@pytest.mark.parametrize("text", ["Password walrus", "8888", "Paid with [card]", "hunter2", "Alder Fo", "Dear Ms Gone"])
def test_what_might_be_secret_withheld_or_erased_is_private(text):
    assert is_private(text, ["Alder Foods"], lambda text: "Gone" in text)


def test_ordinary_data_is_not_private():
    assert not is_private("Birch Tools, 14 boxes", ["Alder Foods", " "], lambda text: "Gone" in text)
