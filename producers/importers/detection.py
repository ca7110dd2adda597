"""Finds what there is to import, and tells its format: by its first bytes where they say, and else by its name."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from pathlib import Path

from deskwise.producers.importers.files import Fault
from deskwise.producers.importers.pages.table_headers import find_header
from deskwise.producers.importers.ui_logs.table import is_ui_log
from deskwise.producers.importers.zips import open_zip
from deskwise.producers.recording import is_recording
from deskwise.producers.small_files import not_utf8
from deskwise.schemas.errors import InputError

VIDEO_SUFFIXES = (".mp4", ".mkv", ".mov", ".webm", ".avi", ".m4v", ".flv")


class Format(Enum):
    JSON = auto()
    YAML = auto()
    XML = auto()
    MARKDOWN = auto()
    HTML = auto()
    TEXT = auto()
    WORD = auto()
    PDF = auto()
    CSV = auto()
    MHT = auto()
    ZIP = auto()
    VIDEO = auto()
    OWN_RECORDING = auto()
    AGENTNET = auto()
    OPENADAPT = auto()
    UI_LOG = auto()


_SUFFIXES = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format.JSON),
    **dict.fromkeys((".yaml", ".yml"), Format.YAML),
    **dict.fromkeys((".md", ".markdown"), Format.MARKDOWN),
    **dict.fromkeys((".mht", ".mhtml"), Format.MHT),
    **dict.fromkeys(VIDEO_SUFFIXES, Format.VIDEO),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.HTML),
    ".txt": Format.TEXT,
    ".docx": Format.WORD,
    ".pdf": Format.PDF,
    ".xml": Format.XML,
    ".zip": Format.ZIP,
}
_TABLE_SUFFIXES = (".csv", ".tsv")
_OPENINGS = {
    Format.MHT: re.compile(rb"(?i)(?:[\w-]+:.*\n)*mime-version:"),
    Format.JSON: re.compile(rb'\{\s*["}]|\[\s*[{\]]'),
    Format.HTML: re.compile(rb"(?i)(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)"),
    Format.XML: re.compile(rb"<\?xml|<developer"),
    Format.YAML: re.compile(rb"(?i)(?:---\s+)?example\d+:"),
}
_MARKDOWN = re.compile(rb"(?m)^#{1,6} ")
_NUMBERED = re.compile(rb"(?m)^1[.)] ")
_MOST_LEVELS = 100
_HEADER_CHARACTERS = 20_000


def is_video(head: bytes) -> bool:
    """The decoder would also take playlists, which make it open other files and addresses."""
    return (
        head[4:8] in (b"ftyp", b"moov")
        or head.startswith((b"\x1aE\xdf\xa3", b"FLV\x01"))
        or (head.startswith(b"RIFF") and head[8:12] == b"AVI ")
    )


def _recording_format(folder: Path) -> Format | None:
    if is_recording(folder):
        return Format.OWN_RECORDING
    if (folder / "recording.db").is_file():
        return Format.OPENADAPT
    return Format.AGENTNET if (folder / "events.jsonl").is_file() else None


def _is_word(path: Path) -> bool:
    with open_zip(path) as archive:
        return "word/document.xml" in archive.namelist()


def _is_how_to_table(path: Path) -> bool:
    if path.suffix.lower() not in (".csv", ".tsv") or not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return find_header(file.read(_HEADER_CHARACTERS)) is not None


def detect(path: Path) -> Format:
    if path.is_dir() and (recording := _recording_format(path)):
        return recording
    if not path.is_file():
        raise InputError(f"{path}: no such file or folder; check the path")
    with path.open("rb") as file:
        head = file.read(4096)
    suffix = path.suffix.lower()
    if suffix in (".pkl", ".pickle") or re.match(rb"\x80[\x02-\x05]", head):
        raise InputError(f"{path} is a pickle, which could run code and is never loaded; import the YAML beside it")
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return Format.WORD if _is_word(path) else Format.ZIP
    if head.startswith(b"%PDF-"):
        return Format.PDF
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or encrypted Office file; save it as .docx, without a password")
    if is_video(head):
        return Format.VIDEO
    if suffix in (*_TABLE_SUFFIXES, ".txt", "") and is_ui_log(path):
        return Format.UI_LOG
    if _is_how_to_table(path):
        return Format.CSV
    if suffix in _TABLE_SUFFIXES:
        return Format.UI_LOG  # Its reader names the columns that are missing.
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    opening = next((kind for kind, pattern in _OPENINGS.items() if pattern.match(text)), None)
    named = _SUFFIXES.get(suffix)
    if not opening and named in (None, Format.TEXT) and _MARKDOWN.search(text):
        return Format.MARKDOWN
    if kind := opening or named or (Format.TEXT if _NUMBERED.search(text) else None):
        return kind
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise not_utf8(path)
    raise InputError(f"{path} is in no format that Deskwise imports; see `deskwise import --help`")


class FileFinder:
    """Goes through folders, each file once. In a folder, it passes over hidden files and unknown suffixes."""

    def __init__(self) -> None:
        self.passed_over = 0
        self._seen: set[Path] = set()
        self._found = 0
        self.named: set[Path] = set()
        """What was asked for itself, and not just found in a folder."""

    def find(self, paths: Iterable[Path]) -> Iterator[Path | Fault]:
        for path in paths:
            self.named.add(path)
            before, new = self._found, path.exists() and path.resolve() not in self._seen
            yield from self._visit(_whole_of(path), 0)
            if new and path.is_dir() and self._found == before:
                yield Fault(f"{path} holds nothing that Deskwise imports; see `deskwise import --help`")

    def _visit(self, path: Path, depth: int) -> Iterator[Path | Fault]:
        try:
            real = path.resolve() if path.exists() else path
            inside = sorted(path.iterdir()) if path.is_dir() and not _recording_format(path) else None
        except OSError as error:
            self._found += 1
            yield Fault(f"{path}: {error.strerror}; check its rights")
            return
        if real in self._seen:
            self._found += 1
            return
        self._seen.add(real)
        if inside is None or depth > _MOST_LEVELS:
            self._found += 1
            yield path if inside is None else Fault(f"{path} lies over {_MOST_LEVELS} folders deep; import it directly")
            return
        for item in inside:
            if item.name.startswith((".", "~$", "__MACOSX")) or item.name.lower().endswith(".xml.meta"):
                continue
            is_log = item.suffix.lower() in _TABLE_SUFFIXES and is_ui_log(item)
            if item.is_dir() or is_log or _is_how_to_table(item) or item.suffix.lower() in _SUFFIXES:
                yield from self._visit(item, depth + 1)
            else:
                self.passed_over += 1


def _whole_of(path: Path) -> Path:
    """A shell's `*` names the parts of a recording, or of an XML article, one by one."""
    if path.name.lower().endswith(".xml.meta"):
        return path.with_suffix("")
    companions = ("recording.db", "activity.bin", "recording.json", "metadata.json", "task_name.json", "events.jsonl")
    logs = ("top_window.jsonl", "element.jsonl", "a11y.jsonl", "html.jsonl")
    part = path.name in companions + logs or path.suffix.lower() in VIDEO_SUFFIXES
    return path.parent if part and path.is_file() and _recording_format(path.parent) else path
