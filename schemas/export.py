"""Writes each topic's JSON Schema: `python -m deskwise.schemas.export FOLDER`."""

import sys
from pathlib import Path

import orjson

from deskwise.schemas.topics import DECODERS


def json_schemas() -> dict[str, bytes]:
    """The schema of each topic's JSON line, by file name."""
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return {
        f"{topic}.json": orjson.dumps(decoder.adapter.json_schema(mode="serialization"), option=layout)
        for topic, decoder in DECODERS.items()
    }


if __name__ == "__main__":
    for name, schema in json_schemas().items():
        Path(sys.argv[1], name).write_bytes(schema)
