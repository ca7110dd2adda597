"""Signs activity, since Kafka's ACLs say who may write a topic and not under which key.

The signature is the first field of the record's JSON line, `{"signed":"SIGNER:BASE64",…`, and covers the record as it
was without it. Readers that don't check it ignore it.
"""

import base64
import re
from collections.abc import Iterable, Sequence

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from deskwise.schemas.topics import Topic, TopicMessage

_SIGNED = re.compile(rb'\{"signed":"([\w-]{1,100}):([A-Za-z0-9+/]{86}==)",')


def public_key(signing_key: str) -> str:
    """Keys are 32 random bytes, in hex."""
    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(signing_key)).public_key().public_bytes_raw().hex()


class Signer:
    def __init__(self, signer: str, signing_key: str) -> None:
        self._signer = signer.encode()
        self._key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(signing_key))

    def sign(self, messages: Sequence[TopicMessage]) -> list[TopicMessage]:
        return [
            each._replace(value=self._signed(each.value)) if each.topic is Topic.ACTIVITY and each.value else each
            for each in messages
        ]

    def _signed(self, value: bytes) -> bytes:
        return b'{"signed":"%b:%b",%b' % (self._signer, base64.b64encode(self._key.sign(value)), value[1:])


def signer_of(value: bytes | None) -> str | None:
    """Who it claims to be from."""
    found = _SIGNED.match(value or b"")
    return found[1].decode() if found else None


def signers_of(values: Iterable[bytes | None]) -> set[str]:
    return {found[1].decode() for found in map(_SIGNED.match, filter(None, values)) if found}


def is_genuine(value: bytes, public: str) -> bool:
    if not (found := _SIGNED.match(value)):
        return False
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public))
        key.verify(base64.b64decode(found[2]), b"{" + value[found.end() :])
    except InvalidSignature:
        return False
    return True
