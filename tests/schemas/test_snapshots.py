"""The snapshot codec gives back what it was given, in small records, and refuses what is damaged."""

import random

import pytest
import zstandard

from deskwise.schemas.activity import Box, Snapshot, decode_activity
from deskwise.schemas.errors import FormatError
from deskwise.schemas.snapshots import (
    MAX_NODES,
    MAX_TEXT,
    Node,
    SnapshotDecoder,
    SnapshotEncoder,
    new_nodes,
    without_text,
)
from deskwise.schemas.wire import encode

WORDS = ["", "", "Save", "客户", 'a "b"\n\\', "125.50", "\0", "🙂"]


def record(payload, full=True, more=False):
    snapshot = Snapshot(stream="w", session="s", seq=1, at=2, window=7, since=1, payload=payload, full=full, more=more)
    return decode_activity(encode(snapshot))


def records(encoder, nodes, **options):
    return [record(*piece) for piece in encoder.encode(nodes, **options)]


def any_node(rng, number):
    def word():
        return rng.choice(WORDS)

    box = Box(*(rng.randrange(-50, 2000) for _ in range(4)))
    states = frozenset(rng.sample(["checked", "focused", "secret"], rng.randrange(3)))
    rest = word(), word(), states, rng.choice([None, word()]), word(), rng.choice([None, 0, 3]), word(), word()
    return Node(number, rng.choice([None, 0, 5]), "entry", box, *rest[: rng.randrange(len(rest) + 1)])


@pytest.mark.parametrize("seed", range(20))
def test_any_series_of_trees_decodes_to_itself_from_any_full_snapshot(seed):
    rng = random.Random(seed)
    encoder, decoders, nodes = SnapshotEncoder(), [SnapshotDecoder()], []
    for _ in range(30):
        for _ in range(rng.randrange(4)):
            start, end = sorted(rng.randrange(len(nodes) + 1) for _ in range(2))
            fresh = [any_node(rng, rng.randrange(500)) for _ in range(rng.randrange(20))]
            nodes[start:end] = rng.choice([fresh, fresh + nodes[start:end], nodes[start:end][::-1], []])
        if full := rng.random() < 0.2:
            decoders.append(SnapshotDecoder())
        (snapshot,) = records(encoder, nodes, full=full)
        for decoder in decoders:
            decoder.apply(snapshot)
            assert decoder.nodes == tuple(nodes)


def test_a_change_costs_only_the_node_that_changed():
    rng, encoder = random.Random(0), SnapshotEncoder()
    nodes = [any_node(rng, number) for number in range(300)]
    records(encoder, nodes)
    nodes[150] = nodes[150]._replace(value="Acme")
    (change,) = records(encoder, nodes)
    assert new_nodes(change) == [nodes[150]]
    assert len(change.payload) < 150


def test_a_large_tree_is_split_and_shows_only_once_it_is_whole():
    rng, encoder, decoder = random.Random(0), SnapshotEncoder(), SnapshotDecoder()
    shown = ()
    for _ in range(2):
        fresh = [Node(n, None, "text", Box(0, 0, 9, 9), rng.randbytes(MAX_TEXT // 2).hex()) for n in range(1000)]
        nodes = (*fresh, *shown[:10])
        pieces = records(encoder, nodes)
        assert len(pieces) == 3
        for piece in pieces:
            assert len(encode(piece)) < 1_000_000
            assert decoder.nodes == shown
            decoder.apply(piece)
        assert decoder.nodes == nodes
        shown = nodes


@pytest.mark.parametrize(
    "text",
    [
        b"{}",
        b"[[1]]",
        b"[[0,2]]",
        b"[[-1,1]]",
        b'[[1,null,"text",[0,0,1]]]',
        b'[[1,null,"text",[0,0,1,1],"%b"]]' % (b"x" * (MAX_TEXT + 1)),
        b"[%b]" % b",".join([b"[0,1]"] * (MAX_NODES + 1)),
        b"[" * 100_000,
        b"[]" + b" " * 2_000_000,
        None,
    ],
    ids=range(10),
)
def test_after_a_damaged_snapshot_nothing_is_known_until_a_full_one(text):
    encoder, decoder = SnapshotEncoder(), SnapshotDecoder()
    nodes = (Node(1, None, "frame", Box(0, 0, 9, 9)),)
    decoder.apply(*records(encoder, nodes))
    with pytest.raises(FormatError, match="damaged"):
        decoder.apply(record(zstandard.compress(text) if text else b"junk", full=False))
    assert decoder.nodes == ()
    with pytest.raises(FormatError, match="no full snapshot"):
        decoder.apply(*records(encoder, nodes))
    decoder.apply(*records(encoder, nodes, full=True))
    assert decoder.nodes == nodes


def test_the_encoder_refuses_what_no_decoder_would_take():
    node = Node(1, None, "frame", Box(0, 0, 9, 9))
    for nodes in ([node] * (MAX_NODES + 1), [node._replace(value="x" * (MAX_TEXT + 1))]):
        with pytest.raises(ValueError, match=r"nodes|characters"):
            SnapshotEncoder().encode(nodes)


def test_a_text_is_taken_out_of_one_record_and_the_next_still_decodes():
    encoder, decoder, box = SnapshotEncoder(), SnapshotDecoder(), Box(0, 0, 9, 9)
    nodes = [Node(1, None, "frame", box, "Shop"), Node(2, 1, "entry", box, "Name", value="Ada Lovelace")]
    first, second = (records(encoder, each)[0] for each in (nodes, [*nodes, Node(3, 1, "label", box, "Saved")]))
    assert without_text(second, lambda text: "Lovelace" in text) is second
    decoder.apply(without_text(first, lambda text: "Lovelace" in text))
    decoder.apply(second)
    assert [node.name for node in decoder.nodes] == ["Shop", "", "Saved"]
    assert decoder.nodes[1] == Node(2, 1, "entry", box, states=frozenset({"secret"}))
