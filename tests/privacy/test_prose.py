import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskwise.privacy.prose import without_people
from deskwise.privacy.vocabulary import stems_of

STRUCK = {
    "Mark Maren Okafor as diabetic": "Mark {Value} as {Value}",
    "mark maren okafor as paid": "mark {Value} as paid",
    "Archive John Price": "Archive {Value}",
    "Mark Price was not found": "{Value} was not found",
    "Open Dr. O'Neill-Page's file": "Open {Value} file",
    "No delivery to 14 Quay Street, Leeds LS1 4AB.": "No delivery to {Value}.",
    "nobody at 12 high street": "nobody at {Value}",
    "Move it to High Street": "Move it to {Value}",
    "Set the salary to 61,000": "Set the {Value} to {Value}",
    "Rechnung an Jürgen Weiß senden": "Rechnung an {Value} senden",
    "把王小明标记为糖尿病": "把{Value}标记为{Value}",
    "Удалить Ивана Петрова": "{Value}",
    "Pay {Maren Okafor}": "Pay {Value}",
}
KEPT = [
    "Turn all the text into uppercase letters",
    "Mark an order as shipped",
    "Step 3: the “Save” button was greyed out, so nothing happened for 10 seconds",
    "Press ctrl+shift+s, then F2 in cell B7",
    "Send {Amount 2} to [email]",
    "打印页面",
]


@pytest.mark.parametrize("text", STRUCK)
def test_people_places_and_amounts_go(text):
    assert without_people(text) == STRUCK[text]


@pytest.mark.parametrize("text", KEPT)
def test_the_procedure_stays(text):
    assert without_people(text) == text


def test_an_applications_own_words_stay():
    assert without_people("Set the Incoterm for Okafor", stems_of("Incoterm")) == "Set the Incoterm for {Value}"


@given(st.lists(st.sampled_from(" ".join([*STRUCK, *KEPT]).split()), max_size=12))
def test_doing_it_twice_changes_nothing(words):
    once = without_people(" ".join(words))
    assert without_people(once) == once
