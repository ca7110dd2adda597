import pytest

from deskwise.schemas.errors import InputError
from deskwise.settings import load_settings


@pytest.fixture
def config(home):
    home.mkdir()
    return home / "config.toml"


def test_a_flag_beats_the_environment_which_beats_the_file(config, monkeypatch):
    config.write_bytes(b"\xef\xbb\xbfidle = 1\r\n")
    assert load_settings(idle=None).idle == 1
    monkeypatch.setenv("DESKWISE_IDLE", "2")
    assert load_settings().idle == 2
    assert load_settings(idle=3).idle == 3


def test_a_list_in_the_environment_is_written_as_in_the_file(monkeypatch):
    monkeypatch.setenv("DESKWISE_APP_GROUPS", '[["erp", "Calc"]]')
    assert load_settings().app_groups == (("erp", "calc"),)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"idel = 3", "no setting `idel`; did you mean `idle`"),
        (b"idle = -1", r"idle: .*greater than 0; correct .*config\.toml"),
        (b"idle = ", "not valid TOML"),
        ("idle = 3".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_file_gives_the_cause_and_the_fix(config, content, message):
    config.write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_settings()
