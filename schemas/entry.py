"""An entry: the knowledge of one task, as agents and people get it. It never holds coordinates."""

import re
from typing import Literal

from pydantic import Field

from deskwise.schemas.wire import AppName, Decoder, Moment, Record, Value

Action = Literal["click", "double_click", "right_click", "drag", "scroll", "type", "key"]
Status = Literal["active", "pending", "retired"]
SourceKind = Literal["recording", "document", "agent_run"]

MOST_ELEMENTS = 15
"""The key elements that are kept of a task, shown in a prompt and checked on a screen. More only distract an agent."""


class Step(Value):
    action: Action | None = Field(None, description="None for a document's prose step.")
    target: str | None = Field(None, description="The visible label; for a field, its caption.")
    text: str | None = Field(None, description="What is typed, the key, a scroll's direction or a drag's destination.")
    description: str = ""
    effect: str | None = Field(None, description="What the screen shows afterwards.")
    parameter: bool = Field(False, description="`text` is an example value or a `{Field}` placeholder.")
    app: AppName | None = Field(None, description="Set on each step of a task that crosses applications.")
    window: str | None = Field(None, description="The title of the dialog that the step is done in, if any.")
    image: str | None = Field(None, description="The hash of the keyframe before the step.")

    @property
    def ticks(self) -> bool | None:
        """Whether its effect is a ticked check box or a cleared one, if either."""
        effect = self.effect or ""
        return False if effect.endswith(" is not ticked") else effect.endswith(" is ticked") or None

    @property
    def row(self) -> str | None:
        """What its description says the row reads, for a target that repeats in each row of a table."""
        found = re.search(r" in the row of “([^”]{1,200})”", self.description)
        return found[1] if found else None


class Plan(Value):
    workflow: str = ""
    steps: tuple[Step, ...] = ()
    cautions: tuple[str, ...] = ()


class Runs(Value):
    succeeded: int = 0
    failed: int = 0


class Element(Value):
    label: str
    role: str
    appearance: str = ""
    position: str = ""
    function: str = ""
    step: int | None = Field(None, description="The index of the first step that uses it.")
    shown_from: int | None = Field(None, description="The index of the step before which it came on screen.")
    has_text: bool = Field(True, description="False when `label` is not on the screen, as with an icon.")
    crop: str | None = Field(None, description="The hash of a small picture of it.")
    runs: Runs = Runs()


class Source(Value):
    kind: SourceKind
    ref: str
    at: Moment
    contributor: str | None = None


class Entry(Record):
    id: str
    revision: int
    status: Status
    app: AppName
    app_version: str | None = None
    ui_language: str | None = None
    title: str
    plan: Plan
    elements: tuple[Element, ...] = ()
    sources: tuple[Source, ...] = ()
    runs: Runs = Runs()
    self_reported: Runs = Field(Runs(), description="Those of `runs` that only their own agent vouches for.")
    other_titles: tuple[str, ...] = Field((), description="What other demonstrations of it were called.")
    alternatives: tuple[str, ...] = Field((), description="The ids of other routes to the same goal.")


decode_entry: Decoder[Entry] = Decoder("entry", Entry)
