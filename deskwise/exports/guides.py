"""Markdown: Agent Skills for agents, and illustrated guides for people."""

import re
from functools import cache

import jinja2

from deskwise.exports.folder import ExportFolder, app_folder, entry_name
from deskwise.exports.wording import noted_instruction
from deskwise.serving.prompts.routine_text import FILTERS
from deskwise.sinks.stores.contract import Selection, Store, each_entry

_DESCRIPTION_CHARACTERS = 1024
_MARKUP = re.compile(r"[\\`*\[\]<>|~#$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[-+=]|(?<=^\d)[.)]|(?<=\d\d)[.)](?= )")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")


class _Written(str):
    """Already in the form that its place needs."""


def _line(text: object) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", str(text)).split())


def _as_text(value: object) -> str:
    return value if isinstance(value, _Written) else _MARKUP.sub(r"\\\g<0>", _line(value))


def _as_yaml(text: str) -> _Written:
    """In double quotes. Readers cut the front matter at the first `---`, even inside quotes."""
    escaped = re.sub(r'[\\"]', r"\\\g<0>", _line(text))
    return _Written('"' + re.sub("(?<=-)-", r"\\x2d", escaped) + '"')


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("deskwise.exports"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_as_text,  # Every value passes through here, so no template can forget to.
    )
    environment.filters |= {"yaml": _as_yaml, "instruction": noted_instruction, **FILTERS}
    return environment.get_template(name)


def write_skills(store: Store, folder: ExportFolder) -> int:
    count = 0
    for entry in each_entry(store, Selection("active")):
        name = entry_name(entry)
        use = f". Use when doing this task in {_line(entry.app)}."
        # Some agents refuse a description with angle brackets.
        title = _line(entry.title).rstrip(".。")[: _DESCRIPTION_CHARACTERS - len(use)]
        description = (title + use).replace("<", "‹").replace(">", "›")
        folder.write(f"{name}/SKILL.md", _template("skill.md").render(entry=entry, name=name, description=description))
        count += 1
    return count


def write_guides(store: Store, folder: ExportFolder) -> int:
    contents: dict[str, list[tuple[str, str]]] = {}
    for entry in each_entry(store, Selection("active")):
        within = app_folder(entry.app)
        pictures = [folder.add_image(store, step.image, f"{within}/images") for step in entry.plan.steps]
        crops = [folder.add_image(store, element.crop, f"{within}/images") for element in entry.elements]
        name = f"{within}/{entry_name(entry)}.md"
        folder.write(
            name,
            _template("guide.md").render(entry=entry, pictures=[*map(_path, pictures)], crops=[*map(_path, crops)]),
        )
        contents.setdefault(entry.app, []).append((entry.title, _Written(name)))
    folder.write("index.md", _template("index.md").render(contents=contents))
    return sum(map(len, contents.values()))


def _path(image: str | None) -> str | None:
    return image and _Written(f"images/{image}")
