import pytest

from deskwise.producers.inspection import inspect_recording
from deskwise.producers.recording import RecordingWriter, is_recording, read_recording
from deskwise.schemas.activity import Box, Frame, Key, Snapshot, Start
from deskwise.schemas.errors import FormatError, InputError
from deskwise.schemas.snapshots import Node, SnapshotEncoder


def at(seq):
    return {"stream": "desk", "session": "s", "seq": seq, "at": 100.0 + seq}


def frame(seq, full):
    return Frame(**at(seq), width=8, height=8, full=full, payload=b"pixels\n%d" % seq)


RECORDS = [
    Start(**at(0)),
    frame(1, True),
    frame(2, False),
    Key(**at(3), chord="enter"),
    frame(4, False),
    frame(5, True),
]


@pytest.fixture
def folder(tmp_path):
    with RecordingWriter(tmp_path / "recording") as writer:
        writer.write(RECORDS)
    return tmp_path / "recording"


def test_records_come_back_and_are_private(folder, caplog):
    assert is_recording(folder)
    assert list(read_recording(folder)) == RECORDS
    assert not caplog.text
    assert not any(path.stat().st_mode & 0o077 for path in [folder, *folder.iterdir()])


def test_a_cut_anywhere_yields_the_records_before_it(folder, caplog):
    path = folder / "activity.bin"
    data = path.read_bytes()
    for size in range(len(data)):
        path.write_bytes(data[:size])
        records = list(read_recording(folder))
        assert records == RECORDS[: len(records)]
    assert len(records) == len(RECORDS) - 1
    assert "truncated" in caplog.records[-1].message


def test_damage_costs_only_the_frames_that_build_on_it(folder, caplog):
    path = folder / "activity.bin"
    path.write_bytes(path.read_bytes().replace(b"pixels\n2", b"pixelz\n2"))
    assert [record.seq for record in read_recording(folder)] == [0, 1, 3, 5]
    assert "damaged" in caplog.text


def test_a_session_can_follow_one_that_was_killed_midway(folder):
    path = folder / "activity.bin"
    path.write_bytes(path.read_bytes()[:-3])
    with RecordingWriter(folder) as writer:
        writer.write(RECORDS[:2])
    assert list(read_recording(folder)) == RECORDS[:-1] + RECORDS[:2]


def test_a_later_format_and_another_folder_are_refused(folder, tmp_path):
    (folder / "recording.json").write_text('{"version": 2}')
    with pytest.raises(FormatError, match="upgrade"):
        list(read_recording(folder))
    with pytest.raises(InputError, match="not a recording"):
        list(read_recording(tmp_path))


def test_snapshots_after_damage_wait_for_a_full_one_and_inspect_spells_them_out(tmp_path):
    encoder, snapshots = SnapshotEncoder(), []
    for seq, name in enumerate(["New", "Lost", "Stale", "Saved"]):
        (piece,) = encoder.encode([Node(1, None, "label", Box(0, 0, 9, 9), name)], full=name == "Saved")
        snapshots.append(Snapshot(**at(seq), window=1, since=100, **piece._asdict()))
    with RecordingWriter(tmp_path) as writer:
        writer.write(snapshots)
    path = tmp_path / "activity.bin"
    path.write_bytes(path.read_bytes().replace(b'"seq":1', b'"seq":9'))
    assert [record["nodes"] for record in inspect_recording(tmp_path, None)] == [
        [{"id": 1, "role": "label", "box": [0, 0, 9, 9], "name": name}] for name in ("New", "Saved")
    ]
