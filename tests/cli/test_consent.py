import io
import sys

import pytest

from deskwise.cli.consent import require_consent
from deskwise.commands.consent import has_consent
from deskwise.producers import enrolment
from deskwise.producers.capture.policy import Policy, Subject
from deskwise.producers.consent import read_consent
from deskwise.schemas.errors import InputError
from deskwise.settings import load_settings
from tests.commands import deskwise, deskwise_json

POLICY = """
allow = ["mousepad", "galculator", "erp"]
deny = ["title:*payroll*"]
notice = "Northgate keeps this for a year."
[apps.erp]
match = ["https://erp.example/*"]
"""


@pytest.fixture
def policy(tmp_path, monkeypatch):
    """The machine's own."""
    path = tmp_path / "policy.toml"
    path.write_text(POLICY)
    monkeypatch.setattr(enrolment, "machine_policy_path", lambda: path)
    return path


def answer(monkeypatch, text):
    terminal = io.StringIO(text)
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", terminal)


def recorded_as(settings, name, title="", address=None):
    verdict = Policy(settings).judge(Subject([name], [title], address))
    return verdict and (verdict.app, verdict.page_only)


def test_no_setting_of_the_users_reaches_past_the_policy(policy, tmp_path):
    (tmp_path / "own.toml").write_text('allow = ["*"]')
    apps = {"erp": {"match": ["*"]}, "mousepad": {"match": ["thunderbird"]}}
    settings = load_settings(allow=["*"], apps=apps, deny_defaults=False, policy=tmp_path / "own.toml")
    assert recorded_as(settings, "galculator") == ("galculator", False)
    assert recorded_as(settings, "chromium", address="https://erp.example/orders") == ("erp", True)
    assert recorded_as(settings, "chromium", address="https://mail.example/") is None
    assert recorded_as(settings, "galculator", "Payroll 2026") is None
    assert recorded_as(settings, "thunderbird") is None


def test_the_policy_gives_the_default_and_names_what_it_refuses(policy):
    assert load_settings().allow == ("mousepad", "galculator", "erp")
    assert recorded_as(load_settings(allow=["erp"]), "mousepad") is None
    with pytest.raises(InputError, match="doesn't let thunderbird"):
        require_consent(load_settings(allow=["mousepad", "Thunderbird"]), yes=True)


@pytest.mark.parametrize(("text", "words"), [("alow = []", "alow"), ("allow = [", "not valid TOML"), ("", "empty")])
def test_nothing_is_recorded_under_a_policy_that_cant_be_read(policy, text, words):
    policy.write_text(text)
    with pytest.raises(InputError, match=words):
        load_settings(allow=["mousepad"])


def test_a_wider_scope_or_a_changed_notice_asks_again(policy, home, monkeypatch, capsys):
    narrow = load_settings(allow=["mousepad"])
    answer(monkeypatch, "y\n")
    require_consent(narrow, yes=False)
    assert "Northgate keeps this" in capsys.readouterr().err
    assert (has_consent(narrow), has_consent(load_settings()), read_consent(home).asked) == (True, False, True)
    policy.write_text(POLICY.replace("a year", "ever"))
    answer(monkeypatch, "\n")
    with pytest.raises(InputError, match="without your consent"):
        require_consent(narrow, yes=False)


def test_a_policy_can_forbid_yes_also_for_consent_given_before(policy, monkeypatch):
    require_consent(load_settings(), yes=True)
    policy.write_text("forbid_yes = true\n" + POLICY)
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\n"))
    with pytest.raises(InputError, match="forbids --yes"):
        require_consent(load_settings(), yes=True)
    answer(monkeypatch, "y\n")
    require_consent(load_settings(), yes=True)
    assert has_consent(load_settings())


def test_consent_is_shown_revoked_and_audited(policy, monkeypatch):
    monkeypatch.setenv("DESKWISE_POLICY", str(policy))
    deskwise("consent", "grant", "--allow", "mousepad", "--yes")
    assert "as agreed to" in deskwise("consent", "show").stdout
    deskwise("consent", "revoke")
    assert not has_consent(load_settings(allow=["mousepad"]))
    given, revoked = deskwise_json("audit")
    assert (given["action"], revoked["action"], given["details"]["asked"]) == ("consent", "consent-revoked", False)
    assert len(given["details"]["notice"]) == 64
