"""Fetches the openly licensed icon sets, and draws their icons with the class that each belongs to."""

import json
import random
import re
import subprocess
import tarfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import resvg_py

from deskwise.schemas.frames import Pixels
from deskwise.screen.sources.pixels.icons import Look

VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
ICONIFY = {
    "ant-design": "1.2.9", "bi": "1.2.7", "carbon": "1.2.30", "codicon": "1.2.74", "ep": "1.2.4", "fa": "1.2.2",
    "fa6-regular": "1.2.4", "fa6-solid": "1.2.4", "flat-color-icons": "1.2.3", "fluent": "1.2.60",
    "fluent-color": "1.2.21", "fluent-mdl2": "1.2.1", "heroicons": "1.2.3", "ic": "1.2.4", "icon-park": "1.2.4",
    "ion": "1.2.7", "lucide": "1.2.164", "mdi": "1.2.3", "octicon": "1.2.36", "ph": "1.2.2", "tabler": "1.2.46",
}  # fmt: skip
HELD_OUT = ("heroicons", "octicon", "ion")
"""Never trained on, to measure how icons in an unknown style are named."""
_UNNAMED_PER_SET = 450
_STYLE = re.compile(
    r"^(baseline|outline|round|sharp|twotone)-|(-(\d\d|outlined?|fill|filled|regular|solid|light|thin|sharp|duotone|twotone))+$"
)
_CLASS_OF = {source: name for name, entry in VOCABULARY.items() for source in entry["sources"].split()}
_LEADING_WORDS = {source.split("-")[0] for source in _CLASS_OF} | {"square", "circle", "checkbox", "radio", "toggle"}


class Drawing(NamedTuple):
    label: str
    family: str
    picture: Pixels
    """With an alpha channel."""


def drawings(folder: Path, seed: int) -> list[Drawing]:
    """`folder` keeps the downloads."""
    folder.mkdir(parents=True, exist_ok=True)
    chance = random.Random(seed)
    return [*(one for family in ICONIFY for one in _iconify(folder, family, chance)), *_debian(folder, chance)]


def _labelled(names: list[str], family: str, chance: random.Random) -> list[tuple[str, str]]:
    """A variant of a named icon, like `save-all`, is left out: it is neither that icon nor unlike it."""
    named, unnamed = [], []
    for name in sorted(names):
        bare = _STYLE.sub("", name.removesuffix("-bold") if family == "ph" else name)
        if bare in _CLASS_OF:
            named.append((name, _CLASS_OF[bare]))
        elif bare.split("-")[0] not in _LEADING_WORDS:
            unnamed.append((name, Look.OTHER.value))
    return named + chance.sample(unnamed, min(len(unnamed), _UNNAMED_PER_SET))


def _decoded(png: bytes) -> Pixels:
    picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
    return picture if picture.shape[2:] == (4,) else cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)


def _iconify(folder: Path, family: str, chance: random.Random) -> Iterator[Drawing]:
    archive = folder / f"iconify-json-{family}-{ICONIFY[family]}.tgz"
    if not archive.exists():
        subprocess.run(["npm", "pack", f"@iconify-json/{family}@{ICONIFY[family]}"], cwd=folder, check=True)
    with tarfile.open(archive) as files:
        icons = json.load(files.extractfile("package/icons.json"))
    for name, label in _labelled(list(icons["icons"]), family, chance):
        icon = {"left": 0, "top": 0, "width": 16, "height": 16} | icons | icons["icons"][name]
        view = "{left} {top} {width} {height}".format_map(icon)
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="48" height="48" viewBox="{view}">{icon["body"]}</svg>'
        yield Drawing(label, family, _decoded(bytes(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True))))


def _unpacked(folder: Path, package: str) -> Path:
    if not (folder / package).exists():
        subprocess.run(["apt-get", "download", package], cwd=folder, check=True)
        subprocess.run(["dpkg", "-x", next(folder.glob(f"{package}_*.deb")), folder / package], check=True)
    return folder / package


def _debian(folder: Path, chance: random.Random) -> Iterator[Drawing]:
    tango = _unpacked(folder, "tango-icon-theme") / "usr/share/icons/Tango"
    for size in ("16x16", "22x22", "32x32"):
        files = {file.stem: file for file in (tango / size).glob("*/*.png") if not file.is_symlink()}
        for name, label in _labelled(list(files), "tango", chance):
            yield Drawing(label, "tango", _decoded(files[name].read_bytes()))
    with zipfile.ZipFile(next(_unpacked(folder, "libreoffice-style-colibre").rglob("images_colibre.zip"))) as colibre:
        for prefix in ("cmd/sc_", "cmd/lc_", "cmd/32/"):
            names = [name[len(prefix) : -len(".png")] for name in colibre.namelist() if name.startswith(prefix)]
            for name, label in _labelled([name for name in names if name and "/" not in name], "colibre", chance):
                yield Drawing(label, "colibre", _decoded(colibre.read(f"{prefix}{name}.png")))
