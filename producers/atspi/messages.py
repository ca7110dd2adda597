"""D-Bus messages, with their headers handled here and their bodies by jeepney.

jeepney's general treatment of headers was half of the recorder's CPU time.
"""

import functools
import struct
from typing import Any, NamedTuple

from jeepney.low_level import Endianness, parse_signature

Ref = tuple[str, str]
"""An accessible object: its application's name on the bus, and its path."""

RETURN, SIGNAL = 2, 4
_PATH, _INTERFACE, _MEMBER, _REPLY_SERIAL, _DESTINATION, _SENDER, _SIGNATURE = 1, 2, 3, 5, 6, 7, 8
_CALL, _NO_FLAGS, _PROTOCOL = 1, 0, 1


class BusCall(NamedTuple):
    ref: Ref
    interface: str
    method: str
    signature: str = ""
    body: tuple[Any, ...] = ()


class BusMessage(NamedTuple):
    kind: int
    reply_to: int
    ref: Ref
    member: str
    body: tuple[Any, ...]


@functools.lru_cache(256)
def _body_type(signature: str) -> Any:
    return parse_signature(list(f"({signature})"))


@functools.lru_cache(1024)
def _field(code: int, text: str) -> bytes:
    """Padded to where the next one starts."""
    data = text.encode()
    head = struct.pack("<BBcxI", code, 1, b"o" if code == _PATH else b"s", len(data))
    return head + data + bytes(8 - len(data) % 8)


def serialise(call: BusCall, serial: int) -> bytes:
    texts = ((_DESTINATION, call.ref[0]), (_PATH, call.ref[1]), (_INTERFACE, call.interface), (_MEMBER, call.method))
    fields = b"".join(_field(*text) for text in texts)
    fields += struct.pack("<BBcxB", _SIGNATURE, 1, b"g", len(call.signature)) + call.signature.encode() + b"\0"
    body: bytes = _body_type(call.signature).serialise(call.body, 0, Endianness.little) if call.signature else b""
    head = struct.pack("<cBBBIII", b"l", _CALL, _NO_FLAGS, _PROTOCOL, len(body), serial, len(fields))
    return head + fields + bytes(-len(fields) % 8) + body


def parse(data: bytes) -> tuple[list[BusMessage], bytes]:
    """The whole messages at the start of `data`, which the bus has checked, and the rest."""
    messages, start = [], 0
    while len(data) - start >= 16:
        order, endianness = ("<", Endianness.little) if data[start] == ord("l") else (">", Endianness.big)
        body_size, _, fields_size = struct.unpack_from(order + "III", data, start + 4)
        at, fields_end = start + 16, start + 16 + fields_size
        body_start = fields_end + -fields_size % 8
        if body_start + body_size > len(data):
            break
        fields: dict[int, Any] = {}
        while at < fields_end:
            code, kind = data[at], chr(data[at + 2])
            (number,) = struct.unpack_from(order + "I", data, at + 4)
            if kind == "u":
                fields[code], size = number, 8
            else:
                offset, length = (5, data[at + 4]) if kind == "g" else (8, number)
                fields[code], size = data[at + offset : at + offset + length].decode(), offset + length + 1
            at += size + -size % 8
        body = ()
        if signature := fields.get(_SIGNATURE):
            body, _ = _body_type(signature).parse_data(data[body_start : body_start + body_size], 0, endianness)
        ref = fields.get(_SENDER, ""), fields.get(_PATH, "")
        messages.append(BusMessage(data[start + 1], fields.get(_REPLY_SERIAL, 0), ref, fields.get(_MEMBER, ""), body))
        start = body_start + body_size
    return messages, data[start:]
