import pytest

from deskwise.schemas.errors import InputError
from deskwise.serving.access.callers import Caller
from deskwise.serving.access.tokens import Tokens
from deskwise.settings import load_settings


def test_only_a_hash_is_stored_and_a_revoked_name_can_be_used_again(home):
    tokens = Tokens(load_settings())
    old = tokens.add("bot", "report", ["WINWORD.EXE"], "ann")
    assert tokens.authenticate(old) == Caller("bot", "report", frozenset({"winword"}), "ann")
    assert not any(old.encode() in path.read_bytes() for path in home.iterdir())
    with pytest.raises(InputError, match="already named"):
        tokens.add("bot", "admin")
    Tokens(load_settings()).revoke("bot")
    new = tokens.add("bot", "read")
    assert (tokens.authenticate(old), tokens.authenticate(new).role) == (None, "read")


@pytest.mark.parametrize(("name", "apps"), [("", ()), ("a b", ()), ("local", ()), ("a", [" "]), ("a", ["*"])])
def test_a_bad_name_or_application_is_refused(name, apps):
    with pytest.raises(InputError):
        Tokens(load_settings()).add(name, "read", apps)


def test_the_first_admin_token_is_private_made_once_and_gives_way_to_the_setting(home):
    tokens, file = Tokens(load_settings()), home / "admin-token"
    tokens.ensure_admin()
    secret = file.read_text().strip()
    tokens.ensure_admin()
    assert (tokens.authenticate(secret).role, file.stat().st_mode & 0o777) == ("admin", 0o600)
    given = Tokens(load_settings(token="chosen"))
    assert (given.authenticate("chosen").role, given.authenticate(secret)) == ("admin", None)
    tokens.revoke("admin")
    tokens.ensure_admin()
    assert (tokens.authenticate(secret), file.exists()) == (None, False)


def test_a_named_token_in_the_servers_environment_does_not_become_the_admins():
    secret = Tokens(load_settings()).add("bot", "read")
    tokens = Tokens(load_settings(token=secret))
    assert tokens.authenticate(secret).role == "read"
    tokens.revoke("bot")
    assert Tokens(load_settings(token=secret)).authenticate(secret) is None
