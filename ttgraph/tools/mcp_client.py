"""One MCP server, over one kept connection."""

import asyncio
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ttgraph.settings import McpServer
from ttgraph.tools.background import BackgroundLoop, within
from ttgraph.tools.secrets import Secrets
from ttgraph.tools.tool import (
    Call,
    Caller,
    Listing,
    NoAnswer,
    Tool,
    ToolFailed,
    Unreachable,
    as_text,
)

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult

_MOST_PAGES = 100
_LAST_WORDS_BYTES = 4000
_LONGEST_CAUSE = 300


@dataclass
class _Connection:
    ready: "Future[tuple[Client, list[Listing]]]" = field(default_factory=Future)
    ended: asyncio.Event = field(default_factory=asyncio.Event)


class McpTools:
    """Connects when first needed, and again after the server has died."""

    def __init__(self, server: McpServer, folder: Path, secrets: Secrets, patience: float) -> None:
        self._server = server
        self._folder = folder
        self._secrets = secrets
        self._patience = patience
        self._loop = BackgroundLoop()
        self._connection: _Connection | None = None
        self._listings: Sequence[Listing] | None = None
        self._lock = threading.Lock()

    def list(self) -> Sequence[Listing]:
        if self._listings is None:
            self._connected()
        return self._listings or ()

    def call(self, tool: Tool, call: Call, caller: Caller, timeout: float) -> str:
        connection = self._checked() if tool.changes else self._connected()
        client = connection.ready.result()[0]
        meta: Any = {"trace_id": caller.trace_id}
        request = client.call_tool(tool.own_name, call.args, meta=meta)
        result = self._await(request, connection, timeout)
        if result.is_error:
            raise ToolFailed(
                _text_of(result).removeprefix(f"Error executing tool {tool.own_name}: ")
            )
        return _text_of(result)

    def close(self) -> None:
        self._connection = None
        self._loop.close()

    def _checked(self) -> _Connection:
        """A connection that has just answered: a change that is lost on its way is not resent."""
        connection = self._connected()
        try:
            probe = connection.ready.result()[0].list_tools(cache_mode="bypass")
            self._await(probe, connection, self._patience)
        except ToolFailed:
            self._drop(connection)
        return self._connected()

    def _await(self, request: Any, connection: _Connection, timeout: float) -> Any:
        from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError

        try:
            return within(timeout, self._loop.submit(request))
        except ToolFailed:
            raise
        except Exception as error:
            is_lost = isinstance(error, ConnectionClosedError | SessionNotFoundError)
            if not is_lost and (isinstance(error, MCPError) or not connection.ended.is_set()):
                raise ToolFailed(self._cause(error)) from None
            self._drop(connection)
            raise NoAnswer("The server closed the connection.") from None

    def _connected(self) -> _Connection:
        with self._lock:
            if self._connection is None or self._connection.ended.is_set():
                connection = _Connection()
                holding = self._loop.submit(self._hold(connection))
                if not wait([connection.ready], self._patience).done:
                    holding.cancel()
                    raise Unreachable(
                        f"The server did not answer in {self._patience:g} seconds.",
                        "Check it, or raise tools.connect_timeout.",
                    )
                self._listings, self._connection = connection.ready.result()[1], connection
            return self._connection

    def _drop(self, connection: _Connection) -> None:
        async def end() -> None:
            connection.ended.set()

        wait([self._loop.submit(end())], self._patience)

    async def _hold(self, connection: _Connection) -> None:
        # The SDK's contexts must be entered and left by one task, so that task lasts as they do.
        with tempfile.TemporaryFile() as errors:
            try:
                async with AsyncExitStack() as stack:
                    client = await self._open(stack, errors)
                    connection.ready.set_result((client, await _listings(client)))
                    await connection.ended.wait()
            except Exception as error:
                if not connection.ready.done():
                    connection.ready.set_exception(self._not_started(error, errors))
            finally:
                connection.ended.set()

    async def _open(self, stack: AsyncExitStack, errors: Any) -> "Client":
        try:
            import httpx2
            from mcp import Client, StdioServerParameters, stdio_client
            from mcp.client.streamable_http import streamable_http_client
        except ImportError:
            raise Unreachable("MCP is not installed.", "Run: pip install 'ttgraph[mcp]'") from None
        server, secrets = self._server, self._secrets
        if server.url:
            # The caller's deadline ends a call, so a quiet stream is no error.
            timeout = httpx2.Timeout(self._patience, read=None)
            http = httpx2.AsyncClient(headers=secrets.reveal(server.headers), timeout=timeout)
            url = secrets.address(server.url)
            transport = streamable_http_client(
                url, http_client=await stack.enter_async_context(http)
            )
        else:
            command = StdioServerParameters(
                command=secrets.expand(server.command or ""),
                args=[secrets.expand(argument) for argument in server.args],
                env=secrets.reveal(server.env),
                cwd=self._folder / server.cwd.expanduser(),
            )
            transport = stdio_client(command, errlog=errors)
        return await stack.enter_async_context(Client(transport))

    def _not_started(self, error: Exception, errors: IO[bytes]) -> Unreachable:
        if isinstance(error, Unreachable):
            return error
        errors.seek(max(0, errors.seek(0, 2) - _LAST_WORDS_BYTES))
        said = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return Unreachable(
            f"No connection to the server: {self._cause(said or error)}",
            "Check its entry in tools.servers.",
        )

    def _cause(self, error: BaseException | str) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        # Hidden before it is cut, or half of a secret would pass.
        text = " ".join(self._secrets.hide(str(error)).split()) or type(error).__name__
        return text[:_LONGEST_CAUSE].rstrip(".") + "."


async def _listings(client: "Client") -> list[Listing]:
    found, cursor = [], None
    for _ in range(_MOST_PAGES):
        page = await client.list_tools(cursor=cursor)
        for tool in page.tools:
            marks = tool.annotations
            stated = marks.read_only_hint if marks else None
            read_only = False if stated is None and marks and marks.destructive_hint else stated
            found.append(Listing(tool.name, tool.description or "", tool.input_schema, read_only))
        if not (cursor := page.next_cursor):
            break
    return found


def _text_of(result: "CallToolResult") -> str:
    texts = [
        getattr(getattr(block, "resource", block), "text", None)
        or getattr(block, "uri", None)
        or ("" if block.type == "text" else f"[{block.type}]")
        for block in result.content
    ]
    if not texts and result.structured_content is not None:
        return as_text(result.structured_content)
    return as_text("\n".join(map(str, texts)))
