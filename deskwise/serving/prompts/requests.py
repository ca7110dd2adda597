"""What a prompt is built from and what comes back, with its limits. HTTP, MCP and the commands share these."""

from typing import Literal

from pydantic import Field

from deskwise.schemas.wire import Value
from deskwise.serving.retrieval.requests import Context, Query, SearchRequest

Role = Literal["single", "planner", "grounder"]


class PromptRequest(Context):
    task: Query
    role: Role = Field("single", description="A planner gets the steps, a grounder the elements, a single model both.")
    k: int | None = Field(None, ge=1, le=10, description="The most entries. Unset: two, or one for each subtask.")
    max_tokens: int | None = Field(None, ge=200, le=100_000, description="Unset, the `prompt_tokens` setting.")

    def search(self) -> SearchRequest:
        context = {name: getattr(self, name) for name in Context.model_fields}
        return SearchRequest(query=self.task, k=self.k or 6, **context)


class Finding(Value):
    """What a look at the current screen says of one key element."""

    entry_id: str
    label: str
    state: Literal["present", "missing", "later"] = Field(
        description="`missing` should be on this screen and isn't. `later` belongs to another step's screen."
    )
    where: str = Field("", description="Where a present element is, in words.")


class Prompt(Value):
    text: str = Field("", description="Empty when nothing fits.")
    used: tuple[str, ...] = Field((), description="The ids of the entries in the text, to be named in feedback.")
    conflicts: tuple[Finding, ...] = ()
