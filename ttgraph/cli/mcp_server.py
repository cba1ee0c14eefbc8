"""An `Agent` as an MCP server. A client chooses no user, and no place outside the project."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from ttgraph.documents import OFFERED_SUFFIXES, templates_in
from ttgraph.errors import InputError, TTGraphError
from ttgraph.graph import Agent, public_data
from ttgraph.logs import redact

MOST_ROWS = 200
_INSTRUCTIONS = (
    "Answers questions from one database, and fills report templates. Use a figure only if its "
    "status is 'answered'. 'unreviewed' marks SQL that a model wrote and no person has approved."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)

Day = Annotated[str | None, Field(description="The day that counts as today, as 2025-02-10.")]
Source = Annotated[str | None, Field(description="A named source other than the default.")]


def serving(agent: Agent, user: str | None) -> MCPServer:
    server = MCPServer(
        "ttgraph", instructions=_INSTRUCTIONS, version=version("ttgraph"), log_level="WARNING"
    )

    # It never changes the data, but it keeps the turn, and may save a chart or an instruction.
    @server.tool(annotations=_WRITES)
    def ask(
        question: Annotated[str, Field(description="Plain words, or a SELECT statement.")],
        thread: Annotated[str | None, Field(description="Any name; reuse it to follow up.")] = None,
        as_of: Day = None,
        source: Source = None,
    ) -> dict[str, Any]:
        """Answer a question from the data. Gives the status, the text, the SQL and its rows."""
        with _explained():
            return _bounded(public_data(agent.ask(question, thread, user, as_of, source=source)))

    @server.tool(annotations=_WRITES)
    def report(
        template: Annotated[str, Field(description="A template's file name, as monthly.md.")],
        period: Annotated[str | None, Field(description="As 2024-06 or last-month.")] = None,
        params: dict[str, str | int | float] | None = None,
        out: Annotated[str | None, Field(description="A new file's name, as june.docx.")] = None,
        locked: Annotated[bool, Field(description="Run only queries in the lock file.")] = False,
        as_of: Day = None,
        source: Source = None,
    ) -> dict[str, Any]:
        """Fill one of the project's templates. Gives the files written and each figure's source."""
        with _explained():
            path, target = _template(agent, template), _output(agent, out) if out else None
            filled = agent.report(
                path, target, period, params, locked, as_of=as_of, user=user, source=source
            )
        data: dict[str, Any] = public_data(filled)
        return data | {"placeholders": [_bounded(each) for each in data["placeholders"]]}

    @server.tool(annotations=_READS)
    def recall(query: str, limit: Annotated[int, Field(ge=1, le=100)] = 8) -> dict[str, Any]:
        """Find what the user has said and been told before, best first."""
        with _explained():
            found = agent.memory(user).recall(query, limit)
        return {"memories": [{"id": m.id, "text": m.text, "score": m.score} for m in found]}

    return server


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except TTGraphError as error:
        raise ToolError(redact(str(error))) from None


def _template(agent: Agent, name: str) -> Path:
    folder = agent.settings.templates.expanduser().resolve()
    path = _inside(folder, name)
    if path is None or path.suffix.lower() not in OFFERED_SUFFIXES or not path.is_file():
        offered = ", ".join(list(templates_in(folder))[:50]) or "(there are none)"
        raise InputError(f"The project has no template {name!r}.", f"Name one of: {offered}.")
    return path


def _output(agent: Agent, name: str) -> Path:
    folder = (agent.settings.home.expanduser() / "reports").resolve()
    path = _inside(folder, name)
    if path is None or path.parent != folder:
        raise InputError(f"Reports are written in {folder}.", "Give only a file's name.")
    if path.exists():
        raise InputError(f"The report {path} exists.", "Give another name, or none.")
    folder.mkdir(parents=True, exist_ok=True)
    return path


def _inside(folder: Path, name: str) -> Path | None:
    """The place that `name` stands for, after every link, if that is inside `folder`."""
    try:
        path = (folder / name).resolve()
        path.exists()  # A name that the file system cannot hold fails here.
    except (OSError, ValueError, RuntimeError):
        return None
    return path if path.is_relative_to(folder) else None


def _bounded(found: dict[str, Any]) -> dict[str, Any]:
    """Rows go into the client's prompt, so they are fewer than the source's limit allows."""
    rows = found["rows"]
    return found | {
        "rows": rows[:MOST_ROWS],
        "truncated": found["truncated"] or len(rows) > MOST_ROWS,
    }
