import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from deskwise.schemas.activity import Box, Frame
from deskwise.schemas.frames import MAX_PAYLOAD, FrameDecoder, FrameEncoder


def send(encoder, decoder, pixels, **options):
    pieces = encoder.encode(pixels, **options)
    for piece in pieces:
        size = {"width": pixels.shape[1], "height": pixels.shape[0]}
        decoder.apply(Frame(stream="s", session="s", seq=0, at=0, **size, **piece._asdict()))
    assert np.array_equal(decoder.pixels, pixels[..., :3])
    return pieces


@given(st.integers(1, 200), st.integers(1, 150), st.sampled_from([3, 4]), st.integers(0, 999))
def test_encoding_only_the_changed_regions_loses_nothing(width, height, channels, seed):
    random, encoder, decoder = np.random.default_rng(seed), FrameEncoder(), FrameDecoder()
    pixels = np.zeros((height, width, channels), np.uint8)
    for _ in range(5):
        (left, right), (top, bottom) = (sorted(random.integers(0, side, 2).tolist()) for side in (width, height))
        pixels[top : bottom + 1, left : right + 1] = random.integers(0, 256, channels)
        send(encoder, decoder, pixels, within=[Box(left, top, right - left + 1, bottom - top + 1)])


def test_a_noisy_screen_is_cut_into_pieces_that_kafka_takes():
    pixels = np.random.default_rng(0).integers(0, 256, (700, 1001, 4), np.uint8)
    pieces = send(FrameEncoder(), FrameDecoder(), pixels)
    assert len(pieces) > 1
    assert max(len(piece.payload) for piece in pieces) <= MAX_PAYLOAD
