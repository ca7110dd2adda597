from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskwise.schemas.activity import Frame, Typing, decode_activity
from deskwise.schemas.errors import FormatError
from deskwise.schemas.export import json_schemas
from deskwise.schemas.names import app_name
from deskwise.schemas.wire import encode

WHERE = {"stream": "w", "session": "s", "seq": 1, "at": 2.5}


@given(st.binary())
def test_a_frame_travels_as_raw_bytes(payload):
    frame = Frame(**WHERE, width=1, height=1, full=True, payload=payload)
    assert encode(frame).endswith(b"}\n" + payload)
    assert decode_activity(encode(frame)) == frame


@given(st.text())
def test_any_text_survives(text):
    assert decode_activity(encode(Typing(**WHERE, burst=1, text=text))).text == text


@given(st.binary() | st.sampled_from([b"[]", b"{}", b'{"kind": "tick"}', b"[" * 100_000]))
def test_anything_else_is_a_format_error(data):
    with pytest.raises(FormatError):
        decode_activity(data)


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(FormatError, match=r"format 2 .* upgrade"):
        decode_activity(b'{"v": 2, "kind": "tick"}')


@pytest.mark.parametrize("spelling", ["WINWORD.EXE", " Winword ", r"C:\Program Files\Office\WINWORD.EXE"])
def test_an_application_has_one_name(spelling):
    assert app_name(spelling) == "winword"


def test_the_published_schemas_are_current():
    folder = Path(__file__).parents[2] / "docs" / "schemas"
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == json_schemas(), "run `make docs`"
