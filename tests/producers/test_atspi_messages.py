"""The hand-made headers, against jeepney's."""

from hypothesis import given
from hypothesis import strategies as st
from jeepney import DBusAddress, HeaderFields, Parser, new_signal
from jeepney.low_level import Endianness

from deskwise.producers.atspi.messages import SIGNAL, BusCall, BusMessage, parse, serialise

names = st.text("abc", min_size=1, max_size=20)
texts = st.text(st.characters(min_codepoint=1, exclude_categories=["Cs"]))


@given(names, names, texts)
def test_jeepney_reads_our_calls(path, method, text):
    data = serialise(BusCall((":1.7", f"/{path}"), "a.b", method, "su", (text, 5)), 9)
    (message,) = Parser().feed(data)
    fields = message.header.fields
    assert (fields[HeaderFields.path], fields[HeaderFields.member], message.body) == (f"/{path}", method, (text, 5))


@given(names, texts, st.sampled_from(Endianness), st.integers(0, 300))
def test_we_read_jeepneys_signals_however_they_are_cut(name, text, endianness, cut):
    signal = new_signal(DBusAddress(f"/{name}", interface="a.b"), name, "iv", (3, ("s", text)))
    signal.header.endianness = endianness
    data = signal.serialise(1) * 2
    first, rest = parse(data[:cut])
    second, rest = parse(rest + data[cut:])
    assert (first + second, rest) == ([BusMessage(SIGNAL, 0, ("", f"/{name}"), name, (3, ("s", text)))] * 2, b"")
