import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskwise.privacy.fingerprints import fingerprint, fold, holds_any
from deskwise.schemas.erasure import Fingerprint

TEXT = st.text("abAB 张三é\n", max_size=30)


@given(TEXT.filter(str.strip), TEXT)
def test_a_fingerprint_finds_what_a_plain_search_finds(wanted, text):
    assert holds_any(text, [fingerprint(wanted)]) == (fold(wanted) in fold(text))


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("Project Falcon", "see PROJECT\n  falcon's plan"),
        ("张三", "发给张三丰的邮件"),
        ("张三的工资", "查看 张三 的工资"),
        ("Straße 12", "STRASSE １２"),
        ("café noir", "cafe\u0301 no\u00adir"),
    ],
)
def test_case_width_and_wrapping_make_no_difference(wanted, text):
    assert holds_any(text, [fingerprint("something else"), fingerprint(wanted)])


def test_two_fingerprints_of_one_text_are_unlike():
    assert fingerprint("Falcon").digest != fingerprint("Falcon").digest


def test_a_stored_fingerprint_still_matches():
    stored = Fingerprint(
        salt="b7f8d682c4867797e710ccd70243b145", length=8, sieve=47308, digest="d6a6382578c5c846c06d5caa68534add"
    )
    assert holds_any("The FALCON 计划 is late", [stored])
    assert not holds_any("The falcon 计画 is late", [stored])
