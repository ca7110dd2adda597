import ssl
import subprocess

import httpx
import pytest

from deskwise.commands.serve import listen, serving
from deskwise.schemas.errors import DeskwiseError, InputError
from deskwise.settings import Settings, load_settings


def test_only_a_port_that_nobody_chose_gives_way_when_it_is_taken():
    with listen(load_settings(port=0)) as taken:
        port = taken.getsockname()[1]
        with listen(Settings.model_construct(_fields_set=set(), port=port), or_any_port=True) as other:
            assert other.getsockname()[1] != port
        with pytest.raises(DeskwiseError, match="already in use"):
            listen(load_settings(port=port), or_any_port=True)


def test_a_certificate_turns_on_https(tmp_path):
    certificate, key = tmp_path / "server.pem", tmp_path / "server.key"
    settings = load_settings(port=0, server_certificate=certificate, server_key=key)
    with listen(settings) as listener:
        with pytest.raises(InputError, match="can't be loaded"), serving(settings, listener):
            pass
        command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([*command.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
        with serving(settings, listener) as server:
            assert server.url.startswith("https://")
            assert httpx.get(f"{server.url}/healthz", verify=ssl.create_default_context(cafile=certificate)).is_success
