from datetime import UTC, datetime

from deskwise.erasure.coverage import Erased
from deskwise.erasure.filter import ErasureFilter
from deskwise.privacy.fingerprints import fingerprint
from deskwise.schemas.activity import Box, Snapshot, decode_activity
from deskwise.schemas.erasure import Erasure
from deskwise.schemas.snapshots import Node, SnapshotDecoder, SnapshotEncoder
from deskwise.schemas.topics import to_message


def test_new_snapshots_lose_an_erased_text_and_keep_the_rest():
    erased = Erased([Erasure(id="e", at=datetime.now(UTC), text=fingerprint("Zorblatt Quix"))])
    names, encoder, messages = ["Save", "Invoice for Zorblatt Quix", "Saved"], SnapshotEncoder(), []
    for seq in (2, 3):
        (piece,) = encoder.encode([Node(at, None, "label", Box(0, 0, 9, 9), names[at]) for at in range(seq)])
        snapshot = Snapshot(stream="desk", session="s", seq=seq, at=9, window=1, since=9, **piece._asdict())
        messages.append(to_message(snapshot))
    decoder = SnapshotDecoder()
    for message in ErasureFilter(lambda: erased).admit(messages):
        decoder.apply(decode_activity(message.value))
    assert [node.name for node in decoder.nodes] == ["Save", "", "Saved"]
