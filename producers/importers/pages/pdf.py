"""Parses a PDF. A small file can unpack without bound, so a process of its own reads it, within limits."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from pydantic import TypeAdapter

from deskwise.producers.importers.documents import NotAHowToError
from deskwise.producers.importers.pages.blocks import ParsedPage
from deskwise.producers.importers.pages.lines import PageLine, blocks_of
from deskwise.producers.small_files import read_bytes
from deskwise.schemas.errors import InputError

_MOST_BYTES = 50_000_000
_MOST_SECONDS = 120
"""Several times what the most pages take."""


def parse_pdf(path: Path) -> ParsedPage:
    if find_spec("pdfplumber") is None:
        raise NotAHowToError(f'{path} is a PDF, which needs the pdf extra; in the checkout, run: pip install ".[pdf]"')
    command = [sys.executable, "-P", "-m", f"{__package__}.pdf_lines"]
    try:
        done = subprocess.run(command, input=read_bytes(path, _MOST_BYTES), capture_output=True, timeout=_MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError(f"{path} takes over {_MOST_SECONDS} seconds to read; split it") from None
    if done.returncode:
        cause = done.stdout.decode() if done.returncode == 2 else "is a damaged or oversized PDF; save it again"
        raise InputError(f"{path} {cause}")
    return ParsedPage(blocks_of(TypeAdapter(list[PageLine]).validate_json(done.stdout)))
