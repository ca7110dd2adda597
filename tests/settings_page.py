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


def row(name, field):
    default = to_jsonable_python(field.get_default(call_default_factory=True))
    shown = "" if default in (None, [], {}, "") else f"`{json.dumps(default, ensure_ascii=False)}`"
    shown = shown.replace(str(Path.home()), "~")
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in (f"`{name}`", shown, field.description)) + " |"


def page():
    lines, listed = [HEAD], set(Section.model_fields)
    for section in Settings.__bases__:
        fields = {name: field for name, field in section.model_fields.items() if name not in listed}
        listed |= set(fields)
        heading = section.model_config.get("title") or section.__name__.removesuffix("Settings")
        lines += [f"## {heading}", "", "| Name | Default | Meaning |", "|---|---|---|"]
        lines += [*(row(*item) for item in fields.items()), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
