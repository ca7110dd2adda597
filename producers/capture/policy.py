"""The allow-list: which windows are recorded, and under what name."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import urlsplit

from deskwise.producers.settings import RecorderSettings
from deskwise.schemas.names import app_name

_DENIED = (
    *("*keepass*", "*1password*", "*bitwarden*", "*lastpass*", "*dashlane*", "*enpass*", "*nordpass*", "*proton*pass*"),
    *("*seahorse*", "*kwallet*", "*gnome.world.secrets", "keychain access", "passwords", "securityagent"),
    *("*pinentry*", "*askpass*", "gcr-prompter", "*polkit*", "credentialuibroker", "tor browser"),
    *("title:*private browsing*", "title:*(incognito)*", "title:*incognito tab*", "title:*inprivate*"),
    *("title:*(private)", "title:*无痕*", "title:*隐身*", "title:*隐私浏览*", "title:*(inkognito)*"),
    *("title:*privater modus*", "title:*navigation privée*", "title:*(incógnito)*", "title:*navegación privada*"),
)
_BROWSERS = (
    "*chrom*",
    "*firefox*",
    "*msedge*",
    "microsoft?edge*",
    "brave*",
    "vivaldi*",
    "opera",
    "safari",
    "librewolf",
)


class Subject(NamedTuple):
    """What is known of a window."""

    names: Sequence[str]
    titles: Sequence[str]
    address: str | None = None


class Verdict(NamedTuple):
    app: str
    page_only: bool
    """Only the page is recorded, since a browser's tabs and address bar tell of other pages."""


def is_browser(names: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for name in names for pattern in _BROWSERS)


def _is_address(pattern: str) -> bool:
    return "://" in pattern and not pattern.startswith("title:")


def _address_matches(pattern: str, address: str) -> bool:
    """Part by part, so that a `*` in the host can't be satisfied by another site's path."""
    scheme, _, rest = pattern.partition("://")
    host, _, path = rest.partition("/")
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    tail = parts.path.removeprefix("/") + "".join(m + p for m, p in [("?", parts.query), ("#", parts.fragment)] if p)
    return (
        fnmatchcase(parts.scheme, scheme.lower())
        and fnmatchcase(parts.netloc.rpartition("@")[2].lower(), host.lower())
        and fnmatchcase(tail, path or "*")
    )


def _matches(pattern: str, subject: Subject) -> bool:
    if pattern.startswith("title:"):
        # Titles often hold brackets, so those are taken literally.
        glob = pattern.removeprefix("title:").strip().lower().replace("[", "[[]")
        return any(fnmatchcase(title.lower(), glob) for title in subject.titles)
    if _is_address(pattern):
        return subject.address is not None and _address_matches(pattern, subject.address)
    return any(fnmatchcase(name, app_name(pattern)) for name in subject.names)


class Policy:
    def __init__(self, settings: RecorderSettings) -> None:
        self.allow = settings.allow
        self._apps = {name: application.match for name, application in settings.apps.items()}
        self._deny = settings.deny + (_DENIED if settings.deny_defaults else ())
        self._denies_addresses = any(map(_is_address, self._deny))
        defined = [pattern for patterns in self._apps.values() for pattern in patterns]
        self.reads_addresses = any(map(_is_address, [*self.allow, *self._deny, *defined]))

    def denies(self, subject: Subject) -> bool:
        return any(_matches(pattern, subject) for pattern in self._deny)

    def judge(self, subject: Subject) -> Verdict | None:
        """None for a window that isn't recorded."""
        picky = self._denies_addresses and is_browser(subject.names)
        if self.denies(subject) or (picky and subject.address is None):
            return None
        own = {name: [p for p in patterns if _matches(p, subject)] for name, patterns in self._apps.items()}
        own = {name: hits for name, hits in own.items() if hits}
        listed = [name for name in own if any(_matches(pattern, Subject([name], [])) for pattern in self.allow)]
        reasons = [pattern for pattern in self.allow if _matches(pattern, subject)]
        reasons += [pattern for name in listed for pattern in own[name]]
        names = [*listed, *own, *subject.names]
        if not reasons or not names:
            return None
        return Verdict(names[0][:200], picky or all(map(_is_address, reasons)))
