import pytest

from deskwise.privacy.vocabulary import is_generic, stems_of


@pytest.mark.parametrize("text", ["Changes were saved.", "Don’t show e-mails", "Neue Rechnung anlegen", "请选择客户"])
def test_an_interfaces_own_wording_is_generic(text):
    assert is_generic(text)


@pytest.mark.parametrize("text", ["Saved Holm", "Bill was added", "Order 7", "客户王伟", "is diabetic", "Иванов"])
def test_any_other_word_or_a_number_is_not(text):
    assert not is_generic(text)


def test_a_screens_own_captions_add_words():
    assert is_generic("All consignees", stems_of("Consignee"))
