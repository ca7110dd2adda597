"""All settings under one flat set of names. A flag beats `DESKWISE_<NAME>`, which beats `config.toml`."""

import difflib
import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from deskwise.llm.settings import ModelSettings
from deskwise.producers.enrolment import connection_of, joined, policies, with_policies
from deskwise.producers.research.settings import ResearchSettings
from deskwise.producers.settings import RecorderSettings
from deskwise.producers.small_files import read_text
from deskwise.runner.settings import RunnerSettings
from deskwise.schemas.errors import InputError
from deskwise.schemas.settings import Section, default_home
from deskwise.schemas.wire import explain
from deskwise.serving.access.settings import ServerSettings
from deskwise.serving.retrieval.settings import RetrievalSettings
from deskwise.sinks.settings import StoreSettings
from deskwise.sinks.stores.weaviate.settings import WeaviateSettings
from deskwise.stream_processors.annotation.settings import AnnotationSettings
from deskwise.stream_processors.segmentation.settings import SegmentSettings
from deskwise.transport.kafka.settings import KafkaSettings

_MOST_BYTES = 1_000_000


class HostSettings(Section):
    activity_hours: float = Field(72, gt=0, description="How long raw activity is kept once it has been processed.")


class Settings(
    HostSettings,
    SegmentSettings,
    StoreSettings,
    WeaviateSettings,
    RetrievalSettings,
    AnnotationSettings,
    RecorderSettings,
    KafkaSettings,
    ModelSettings,
    ServerSettings,
    RunnerSettings,
    ResearchSettings,
    # one section a line
):
    """Passes for any folder's section."""


def _read_file(path: Path) -> dict[str, Any]:
    if path.parent.is_file():
        raise InputError(f"{path.parent} is not a folder; set DESKWISE_HOME to one")
    try:
        return tomllib.loads(read_text(path, _MOST_BYTES, "check that it is the right file")) if path.exists() else {}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}; correct it") from None


def _read_environment() -> dict[str, Any]:
    """An empty variable counts as unset. Lists and tables are written as in the file."""
    values: dict[str, Any] = {}
    for name, field in Settings.model_fields.items():
        if not (text := os.environ.get(f"DESKWISE_{name.upper()}")):
            continue
        values[name] = text
        if isinstance(field.get_default(call_default_factory=True), tuple | dict) and text.startswith(("[", "{")):
            try:
                values[name] = tomllib.loads(f"value = {text}")["value"]
            except tomllib.TOMLDecodeError as error:
                raise InputError(f"DESKWISE_{name.upper()} is not a TOML value: {error}; correct it") from None
    return values


def load_settings(**flags: object) -> Settings:
    """Flags that are None or an empty list were not given. Raises `InputError`, naming where the bad value is."""
    given = {name: value for name, value in flags.items() if value is not None and value != []}
    environment = _read_environment()
    home = Path(given.get("home") or environment.get("home") or default_home()).expanduser()  # type: ignore[arg-type]
    path = home / "config.toml"
    file = _read_file(path)
    for name in file:
        if name == "home":
            raise InputError(f"{path}: `home` can't be set in the file that it holds; set DESKWISE_HOME")
        if name not in Settings.model_fields:
            near = difflib.get_close_matches(name.lower(), Settings.model_fields, n=1)
            fix = f"did you mean `{near[0]}`?" if near else "remove it"
            raise InputError(f"{path}: there is no setting `{name}`; {fix}")
    invitation = joined(home)
    values = {**file, **(connection_of(home, invitation) if invitation else {}), **environment, **given, "home": home}
    further = Path(values["policy"]).expanduser() if isinstance(values.get("policy"), str | Path) else None
    try:
        return Settings.model_validate(with_policies(values, policies(home, further)))
    except ValidationError as error:
        name = str(next(iter(error.errors()[0]["loc"]), ""))
        if not name:
            origin = f"the DESKWISE_ variables or {path}"
        elif name in given:
            origin = "--" + name.replace("_", "-")
        else:
            origin = f"DESKWISE_{name.upper()}" if name in environment else str(path)
        raise InputError(f"bad setting {explain(error)}; correct {origin}") from None
