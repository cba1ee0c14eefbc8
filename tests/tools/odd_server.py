"""An MCP server whose tools count, echo, fail and die."""

import os
from itertools import count
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("odd")
reading = server.tool(annotations=ToolAnnotations(read_only_hint=True))
numbers = count(1)


@reading
def counter() -> int:
    return next(numbers)


@reading
def echo(text: str) -> str:
    return f"{type(text).__name__} {text}"


@reading
def process() -> int:
    return os.getpid()


@reading
def refuse() -> str:
    raise ToolError(f"The key {os.environ.get('ODD_KEY')} has expired.")


@reading
def crash_once() -> str:
    if not Path("crashed").exists():
        Path("crashed").touch()
        os._exit(1)
    return "recovered"


@server.tool()
def unmarked(die: bool = False) -> str:
    with Path("effects").open("a") as file:
        file.write("x")
    if die:
        os._exit(1)
    return "done"


server.run()
