"""The tools that every MCP client gets, over stdio or HTTP."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from importlib.resources import files
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import ToolAnnotations
from pydantic import Field, ValidationError
from starlette.requests import Request

from deskwise.schemas.errors import DeskwiseError
from deskwise.schemas.feedback import Failure, Outcome, Verifier
from deskwise.schemas.wire import explain
from deskwise.serving.access.knowledge import Knowledge
from deskwise.serving.access.shapes import Changes, PromptQuery, Receipt, ReportedStep, Results, RunReport
from deskwise.serving.prompts.requests import Prompt, Role
from deskwise.serving.retrieval.requests import SearchRequest

_Task = Annotated[str, Field(description="The task, in any words.")]
_App = Annotated[str | None, Field(description="Only this application, like `mousepad` or `winword`.")]
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=False)


@contextmanager
def told_to_the_agent() -> Iterator[None]:
    """The library hides the message of any error but a `ToolError`."""
    try:
        yield
    except DeskwiseError as error:
        raise ToolError(str(error)) from None
    except ValidationError as error:
        raise ToolError(f"bad {explain(error)}; correct it") from None


def create_server(
    knowledge_for: Callable[[Request | None], Knowledge], kind: type[MCPServer[Any]] = MCPServer
) -> MCPServer[Any]:
    """`knowledge_for` is given each call's HTTP request, or None over stdio."""
    instructions = files("deskwise.serving.mcp").joinpath("templates/instructions.txt").read_text(encoding="utf-8")
    server = kind(
        "deskwise", instructions=instructions, version=version("deskwise"), log_level="WARNING", subscriptions=False
    )

    @contextmanager
    def asking(context: Context[Any, Any]) -> Iterator[Knowledge]:
        with told_to_the_agent():
            yield knowledge_for(context.request_context.request)

    @server.tool(annotations=READS)
    def search(
        context: Context[Any, Any],
        query: _Task,
        app: _App = None,
        app_version: str | None = None,
        ui_language: str | None = None,
        k: Annotated[int, Field(description="The most results.")] = 5,
        min_score: Annotated[float | None, Field(description="0 returns the nearest even if none fits.")] = None,
    ) -> Results:
        """Find how-tos for a task, best first, with their house rules, steps and controls. Empty if nothing fits."""
        with asking(context) as knowledge:
            request = SearchRequest(
                query=query, app=app, app_version=app_version, ui_language=ui_language, k=k, min_score=min_score
            )
            return Results(results=tuple(knowledge.search(request)))

    @server.tool(annotations=READS)
    def get_prompt(
        context: Context[Any, Any],
        task: _Task,
        app: _App = None,
        app_version: str | None = None,
        ui_language: str | None = None,
        role: Annotated[
            Role, Field(description="A planner gets steps, a grounder controls, `single` both.")
        ] = "single",
    ) -> Prompt:
        """Get short guidance for a task before you start it. `text` is empty if nothing fits; keep `used`."""
        with asking(context) as knowledge:
            query = PromptQuery(task=task, app=app, app_version=app_version, ui_language=ui_language, role=role)
            return knowledge.prompt(query)

    @server.tool(annotations=READS)
    def check_screen(
        context: Context[Any, Any],
        task: _Task,
        screenshot: Annotated[str, Field(min_length=1, description="The current screen: a PNG or JPEG in base64.")],
        app: _App = None,
        app_version: str | None = None,
        ui_language: str | None = None,
    ) -> Prompt:
        """Compare the screen with the guidance for a task. `conflicts` names controls that should show but don't."""
        with asking(context) as knowledge:
            return knowledge.prompt(
                PromptQuery(task=task, app=app, app_version=app_version, ui_language=ui_language, screenshot=screenshot)
            )

    @server.tool(annotations=_ADDS)
    def report_run(
        context: Context[Any, Any],
        run_id: Annotated[str, Field(description="Unique to this run, like a UUID.")],
        task: _Task,
        app: str,
        outcome: Outcome,
        used: Annotated[tuple[str, ...], Field(description="The ids of the entries that you were given.")] = (),
        steps: Annotated[tuple[ReportedStep, ...], Field(description="What you did, one action a step.")] = (),
        failure: Failure | None = None,
        verified_by: Annotated[Verifier, Field(description="`self`, unless a check or a person judged it.")] = "self",
        app_version: str | None = None,
        ui_language: str | None = None,
    ) -> Receipt:
        """Report how a task ended, so that the guidance improves. Report failures too, with the reason."""
        with asking(context) as knowledge:
            report = RunReport(
                run_id=run_id,
                task=task,
                app=app,
                outcome=outcome,
                used=used,
                steps=steps,
                failure=failure,
                verified_by=verified_by,
                app_version=app_version,
                ui_language=ui_language,
            )
            return knowledge.report(report)

    @server.tool(annotations=READS)
    def read_changes(
        context: Context[Any, Any],
        cursor: Annotated[str | int | None, Field(description="From the last call. Leave it out at first.")] = None,
        app: _App = None,
        limit: Annotated[int, Field(ge=1, le=500)] = 20,
    ) -> Changes:
        """Read what was learned, changed or removed since a cursor. With none, get the cursor of the present."""
        with asking(context) as knowledge:
            return knowledge.changes(None if cursor is None else str(cursor), app=app, limit=limit)

    return server


def http_sessions(server: MCPServer[Any], max_bytes: int) -> StreamableHTTPSessionManager:
    server.streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=max_bytes,
        # AuthMiddleware has checked Host and Origin, by the server's own settings.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    return server.session_manager
