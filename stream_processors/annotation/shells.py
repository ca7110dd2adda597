"""Finds a password that was typed at a shell's prompt, as when `sudo` didn't ask for it."""

import re

from deskwise.privacy.readings import UNKNOWN_COMMAND
from deskwise.schemas.entry import Role
from deskwise.stream_processors.annotation.moves import Move

_TERMINALS = re.compile(
    r"term(?:inal|inator|inology)?\b|konsole|console|kgx|ptyxis|tilix|alacritty|kitty|ghostty|rxvt|guake|yakuake"
    r"|putty|mintty|powershell|pwsh|conhost|^cmd$|^foot$"
)
_PROMPT = re.compile(r"(?:\S{1,64}@\S{1,64}[^$#%\n]{0,200}[$#%]|(?:PS )?[A-Z]:\\[^>\n]{0,200}>|\S{0,64}[$❯] ) ?")
_ASKS_FOR_A_PASSWORD = re.compile(r"\b(?:sudo|su|doas|ssh|scp|sftp|rsync|passwd|kinit|login|mysql|psql|gpg|git)\b")
_COMMANDS = frozenset(
    """alias apt apt-get awk bash bg brew cargo cat cd chmod chown clear cls cp crontab curl date df diff dir dmesg dnf
    docker du echo emacs env exit export fg find free git go gpg grep gzip head help history hostname htop id ifconfig
    ip ipconfig java jobs journalctl kill kubectl la less ll ln logout ls lsblk make man mkdir more mount mv mysql nano
    netstat no node npm passwd ping pip ps psql pwd pytest python python3 quit reboot reset rm rmdir rsync scp screen
    sed service sftp sh sort source ss ssh su sudo sync systemctl tail tar tmux top touch tree uname unzip uptime vi vim
    wc wget which who whoami yarn yes yum zip zsh""".split()  # noqa: SIM905
)
_SHORTEST_PASSWORD = 4  # so `y` and a menu's number stay


def is_at_a_shell(move: Move) -> bool:
    element = move.action.element
    if element and element.role == "terminal":
        return True
    lines = (move.shown or move.hidden_text or "").splitlines()
    prompted = bool(lines and _PROMPT.match(lines[-1]))
    return move.role != Role.FIELD and (prompted or bool(_TERMINALS.search(move.place[0] or "")))


def mark_stray_passwords(moves: list[Move]) -> None:
    """A line that starts with no common command is one if it is a lone word, follows `sudo`, or is not found."""
    asked = False
    for move, later in zip(moves, [*moves[1:], None], strict=False):
        if move.kind != "type" or not move.text or not is_at_a_shell(move):
            continue
        prompt = _PROMPT.match(move.text) if move.action.text is None else None
        line = move.text[prompt.end() if prompt else 0 :].strip()
        first, _, arguments = line.partition(" ")
        known = first in _COMMANDS or first.startswith(("./", "/", "~/")) or len(line) < _SHORTEST_PASSWORD
        enter = later if later and later.chord == "enter" else None
        refused = enter is not None and _refuses(enter, first)
        if not known and (refused or asked or not arguments):
            move.secret, move.text, move.shown, move.hidden_text = True, None, None, line
            move.typed_over = (first,) if len(first) >= _SHORTEST_PASSWORD else ()
            if enter and refused:
                move.void = enter.void = True
        asked = bool(_ASKS_FOR_A_PASSWORD.search(line))


def _refuses(enter: Move, command: str) -> bool:
    texts = (text for one in enter.after.controls() for text in (one.name, one.value) if text)
    return any(command in line and UNKNOWN_COMMAND.search(line) for text in texts for line in text.splitlines())
