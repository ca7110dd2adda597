"""Asks the package manager for an application's version."""

import re
import shutil
import subprocess
from pathlib import Path

_INTERPRETER = re.compile(r"(python|pypy|java|wish|tclsh|perl|ruby|node|electron|mono|dotnet|gjs|wine).*")
"""Their version is not that of the application that they run."""


def _output(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=20, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return ""


def package_version(program: Path) -> str | None:
    """The upstream version of the package that holds `program`. May take a second."""
    if _INTERPRETER.fullmatch(program.name):
        return None
    if shutil.which("dpkg-query"):
        package = _output("dpkg-query", "--search", str(program)).partition(":")[0]
        version = package and _output("dpkg-query", "--show", "--showformat=${Version}", package)
    elif shutil.which("rpm"):
        version = _output("rpm", "--query", "--file", "--queryformat=%{VERSION}", str(program))
    else:
        version = _output("pacman", "--query", "--owns", str(program)).rpartition(" ")[2]
    match = re.match(r"(?:\d+:)?(\d+(?:\.\d+)*)", version)
    return match[1] if match else None
