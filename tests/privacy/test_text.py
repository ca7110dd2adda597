import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskwise.privacy.text import find_secrets, scrub

# Joined here, so that scanners for leaked keys don't take this file for a leak.
KEYS = [
    "AKIA" + "IOSFODNN7EXAMPLE",
    "ghp_" + "a1B2c3D4" * 4,
    "sk-" + "proj-abcdEFGH1234abcdEFGH",
    "xoxb-" + "1234567890-abcdefghij",
    "eyJhbGciOiJIUzI1NiJ9." + "eyJzdWIiOiIxIn0.c2lnbmF0dXJl",
    "wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYz3Xk9PqLm2",
    "9f86d081884c7d659a2feaa0c55ad015",
    "-----BEGIN RSA " + "PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----",
]


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        *((f"use {key} here", "use [secret] here") for key in KEYS),
        ("password: hunter", "password: [secret]"),
        ('DB_PASSWORD="two words" x', "DB_PASSWORD=[secret] x"),
        ("the password is hunter2", "the password is [secret]"),
        ("密码：abc123，然后登录", "密码：[secret]，然后登录"),
        ("login --password hunter -v", "login --password [secret] -v"),
        ("postgres://bob:p@ss@db.example.com/x", "postgres://bob:[secret]/x"),
        ("https://bob:hunter@localhost/x", "https://bob:[secret]@localhost/x"),
        ("Authorization: Bearer abc", "Authorization: Bearer [secret]"),
        ("4111 1111 1111 1111 12/27", "[card] 12/27"),
        ("7 4111-1111-1111-1111", "7 [card]"),
        ("卡号5555555555554444。", "卡号[card]。"),
        ("3782 822463 10005", "[card]"),
        ("to DE89 3704 0044 0532 0130 00 today", "to [iban] today"),
        ("BE68 5390 0754 7034 from GB82WEST12345698765432", "[iban] from [iban]"),
        ("078-05-1120", "[id]"),
        ("身份证11010519491231002X", "身份证[id]"),
        ("write to ann.lee+x@example.co.uk.", "write to [email]."),
        ("+44 20 7946 0958 or (415) 555-0132", "[phone] or [phone]"),
        ("07700 900123, 06 12 34 56 78, (02) 9374 4000", "[phone], [phone], [phone]"),
        ("+1 415 555 0132 2026", "[phone] 2026"),
        ("415-220-7731", "[phone]"),
        ("Phone for this order 415-220-7731", "Phone for this order [phone]"),
        ("Order number 4111 1111 1111 1111", "Order number [card]"),
        ("41111111 11111111", "[card]"),
        ("４１１１１１１１１１１１１１１１", "[card]"),
        ("12345678Z 390.533.447-05", "[id] [id]"),
        ("请打13800138000", "请打[phone]"),
    ],
)
def test_secrets_are_replaced_by_their_kind(text, scrubbed):
    assert scrub(text) == scrubbed
    assert scrub(scrubbed) == scrubbed


@pytest.mark.parametrize(
    "text",
    [
        "Enter your password to continue",
        "Password: required",
        "To reset a password: click Account",
        "The password is case-sensitive",
        "Password: ••••••",
        "Password:\nUser",
        "请输入密码",
        "2026-12-25 2026-12-31 10:30:00",
        "01.02.2026 1,234,567.89 +1234567.89",
        "7.4.7.2 192.168.100.200",
        "INV-2026-000123 INV-555-123-4567 PO 4500012345",
        "4111 1111 1111 1112",
        "2021 2022 2023 2024",
        "QuarterlyReport2026FinalVersion_Draft3.xlsx",
        "/home/ann/Documents/Reports/2026/Q3/SummaryOfSales",
        "123e4567-e89b-12d3-a456-426614174000",
        "https://erp.example:8443/orders?id=12",
        "=SUM(A1:A20)",
        "icon@2x.png",
        "302-4471905-8830127",
        "302-4471905-8830127 10.0.19045.3803",
        "Part number 415-220-7731",
        "Serial no. 078-05-1120",
        "Minimum password length: 14",
        "12345678A +999 1234 5678",
    ],
)
def test_ordinary_text_survives(text):
    assert scrub(text) == text


@given(st.lists(st.sampled_from(["4111 1111 1111 1111", "a@b.cc", "pwd=", "x", " ", "+1", "-", *KEYS])).map("".join))
def test_spans_are_ordered_and_apart(text):
    edges = [edge for start, end, _ in find_secrets(text) for edge in (start, end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    "unit", ["a", "1", "1 ", "a.", "eyJ-", "://a:", "pwd ", "aB3/", "DE89 ", "a@", "+1", "415-220-7731 "]
)
def test_long_repetitive_text_is_no_trap(unit):
    """Quadratic cost would run into the suite's time limit."""
    assert scrub(unit * (200_000 // len(unit)) + " ann@example.com").endswith("[email]")


@pytest.mark.parametrize(("caption", "kept"), [("Part number *", True), ("订单号", True), ("Order contact", False)])
def test_a_caption_tells_a_things_number_from_a_persons(caption, kept):
    assert scrub("415-220-7731", caption) == ("415-220-7731" if kept else "[phone]")
