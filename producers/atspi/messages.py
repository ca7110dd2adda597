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
_CALL, _NO_FLAGS, _PROTOCOL, _LITTLE = 1, 0, 1, ord("l")
_HEAD = struct.Struct("<cBBBIII")
_SIZES = {order: struct.Struct(order + "III") for order in "<>"}
_ENDIANNESS = {"<": Endianness.little, ">": Endianness.big}
_REPLY_FIELD = bytes([_REPLY_SERIAL, 1]) + b"u\0"
_SMALL_BODY = 400
"""Bytes. A larger one is a long text or a long list, and is not kept."""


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


@functools.lru_cache(4096)
def _field(code: int, text: str) -> bytes:
    """Padded to where the next one starts."""
    data = text.encode()
    head = struct.pack("<BBcxI", code, 1, b"o" if code == _PATH else b"s", len(data))
    return head + data + bytes(8 - len(data) % 8)


def _question(interface: str, method: str, signature: str, body: tuple[Any, ...]) -> tuple[bytes, int, int]:
    """All of a call that follows its object, the size of the header fields in that, and the size of the body."""
    fields = _field(_INTERFACE, interface) + _field(_MEMBER, method)
    fields += struct.pack("<BBcxB", _SIGNATURE, 1, b"g", len(signature)) + signature.encode() + b"\0"
    data: bytes = _body_type(signature).serialise(body, 0, Endianness.little) if signature else b""
    return fields + bytes(-len(fields) % 8) + data, len(fields), len(data)


_usual_question = functools.lru_cache(512)(_question)


def serialise(call: BusCall, serial: int) -> bytes:
    (application, path), interface, method, signature, body = call
    # A body with a container in it can't be a cache's key.
    rest, fields_size, body_size = (_question if "a" in signature else _usual_question)(
        interface, method, signature, body
    )
    target = _field(_DESTINATION, application) + _field(_PATH, path)
    return _HEAD.pack(b"l", _CALL, _NO_FLAGS, _PROTOCOL, body_size, serial, len(target) + fields_size) + target + rest


def _read_body(signature: str, data: bytes, order: str) -> tuple[Any, ...]:
    body: tuple[Any, ...] = _body_type(signature).parse_data(data, 0, _ENDIANNESS[order])[0]
    return body


_usual_body = functools.lru_cache(4096)(_read_body)
"""Most answers are ones that were given before. They are shared, so no reader may change one."""


def parse(data: bytes) -> tuple[list[BusMessage], bytes]:
    """The whole messages at the start of `data`, which the bus has checked, and the rest."""
    messages, start = [], 0
    while len(data) - start >= 16:
        order = "<" if data[start] == _LITTLE else ">"
        body_size, _, fields_size = _SIZES[order].unpack_from(data, start + 4)
        fields_end = start + 16 + fields_size
        body_start = fields_end + -fields_size % 8
        if (end := body_start + body_size) > len(data):
            break
        reply_to, fields = 0, data[start + 16 : fields_end]
        if (at := fields.find(_REPLY_FIELD)) >= 0 and at % 8 == 0 and data[start + 1] != SIGNAL:
            # But for this number, an application's answers have a few headers between them.
            reply_to = int.from_bytes(fields[at + 4 : at + 8], "little" if order == "<" else "big")
            fields = fields[:at] + fields[at + 8 :]
        ref, member, signature = _read_fields(fields, order)
        read = _usual_body if body_size <= _SMALL_BODY else _read_body
        body = read(signature, data[body_start:end], order) if signature else ()
        messages.append(BusMessage(data[start + 1], reply_to, ref, member, body))
        start = end
    return messages, data[start:]


@functools.lru_cache(1024)
def _read_fields(data: bytes, order: str) -> tuple[Ref, str, str]:
    """A header's object, member and signature."""
    fields, at = {}, 0
    while at < len(data):
        code, kind, size = data[at], chr(data[at + 2]), 8
        if kind != "u":
            offset, length = (5, data[at + 4]) if kind == "g" else (8, struct.unpack_from(order + "I", data, at + 4)[0])
            fields[code], size = data[at + offset : at + offset + length].decode(), offset + length + 1
        at += size + -size % 8
    return (fields.get(_SENDER, ""), fields.get(_PATH, "")), fields.get(_MEMBER, ""), fields.get(_SIGNATURE, "")
