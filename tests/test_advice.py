"""Every command, flag and variable that a message tells its reader to use is one that exists."""

import ast
import re
from pathlib import Path

import typer.main

import deskwise
from deskwise.cli import _build
from deskwise.settings import Settings


def texts():
    """Every string in the source, each with its file."""
    package = Path(deskwise.__file__).parent
    for folder in (package, *(each for each in package.iterdir() if each.is_symlink())):
        for path in folder.rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield path.name, node.value


def is_understood(command, words):
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        if (command := command.commands.get(words.pop(0))) is None:
            return False
    flags = {"--help", *(flag for parameter in command.params for flag in parameter.opts)}
    return flags >= {word for word in words if word.startswith("--")}


def test_advice_names_only_commands_flags_and_variables_that_exist():
    root, found = typer.main.get_command(_build()), list(texts())
    advised = {(name, line) for name, text in found for line in re.findall(r"`deskwise ([a-z][^`]*)", text)}
    assert len(advised) > 30
    assert [(name, line) for name, line in advised if not is_understood(root, line.split())] == []
    variables = {each.lower() for _, text in found for each in re.findall(r"\b(?:set|unset) DESKWISE_(\w+)", text)}
    assert variables and variables <= Settings.model_fields.keys()
