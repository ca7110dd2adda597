"""Prints docs/settings.md from the settings' own descriptions."""

import json
from pathlib import Path

from pydantic_core import to_jsonable_python

from deskwise.schemas.settings import Section
from deskwise.settings import Settings

HEAD = """# Settings

A flag beats the variable `DESKWISE_<NAME>`, which beats `config.toml` in the data folder. The data folder is
`DESKWISE_HOME`, by default `~/.local/share/deskwise` on Linux. An unknown name in the file is an error, so a misspelt
privacy setting is never ignored. In a variable, a list of names is comma-separated, and other lists and tables are
written as in the file. Commands read settings when they start.

```toml
allow = ["mousepad", "erp"]
idle = 8

[apps.erp]
match = ["https://erp.example/*", "erpclient"]
```

`make docs` writes this page from the code.
"""

FIRST = (
    *("allow", "deny", "apps", "pause_key", "idle", "review", "activity_hours"),
    *("model_url", "model", "kafka", "weaviate", "url"),
)
"""What a user would change first. Each is listed once, so it is left out of its own section."""


def row(name, field):
    default = to_jsonable_python(field.get_default(call_default_factory=True))
    shown = "" if default in (None, [], {}, "") else f"`{json.dumps(default, ensure_ascii=False)}`"
    shown = shown.replace(str(Path.home()), "~")
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in (f"`{name}`", shown, field.description)) + " |"


def table(heading, names):
    rows = (row(name, Settings.model_fields[name]) for name in names)
    return [heading, "", "| Name | Default | Meaning |", "|---|---|---|", *rows, ""]


def page():
    lines, listed = [HEAD, *table("## Start with these", FIRST)], {*Section.model_fields, *FIRST}
    lines += ["## The rest", "", "Their defaults suit most installations.", ""]
    for section in Settings.__bases__:
        if names := [name for name in section.model_fields if name not in listed]:
            listed |= set(names)
            heading = section.model_config.get("title") or section.__name__.removesuffix("Settings")
            lines += table(f"### {heading}", names)
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
