"""The sites that research may read."""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

_PORTS = {"http": 80, "https": 443}
_SITE = re.compile(
    r"(?i)(?:(?P<scheme>https?)://)?(?P<below>\*\.)?(?P<host>[a-z0-9][a-z0-9.-]*)"
    r"(?::(?P<port>\d{1,5}))?(?P<path>/[^\s?#*]*)?"
)


class TrustedSites:
    """Each is a host, with `*.` for those below it, and optionally a scheme, a port and a folder."""

    def __init__(self, sites: Iterable[str]) -> None:
        """Raises `ValueError` for one that is written otherwise."""
        self._sites = []
        for site in sites:
            if not (parts := _SITE.fullmatch(site)):
                raise ValueError(f"`{site}` is not like `help.example.com`, `*.example.com` or `example.com/docs`")
            self._sites.append(parts)

    @property
    def hosts(self) -> list[str]:
        return list(dict.fromkeys(site["host"].lower() for site in self._sites))

    def cover(self, address: str) -> bool:
        try:
            url = urlsplit(address)
            host, port = url.hostname or "", url.port
        except ValueError:
            return False
        path = unquote(url.path)
        if url.scheme not in _PORTS or "@" in url.netloc or re.search(r"\\|(?:^|/)\.\.(?:[/;]|$)", url.netloc + path):
            return False
        return any(
            (site["scheme"] or url.scheme).lower() == url.scheme
            and (host == site["host"].lower() or bool(site["below"] and host.endswith(f".{site['host'].lower()}")))
            and (port or _PORTS[url.scheme]) == int(site["port"] or _PORTS[url.scheme])
            and f"{path}/".startswith(f"{unquote(site['path'] or '').rstrip('/')}/")
            for site in self._sites
        )
