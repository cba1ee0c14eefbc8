"""Tools behind a plain HTTP service: `POST /invoke` with the tool's name and parameters."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ttgraph.settings import Gateway
from ttgraph.tools.background import BackgroundLoop, within
from ttgraph.tools.secrets import Secrets
from ttgraph.tools.tool import (
    Call,
    Caller,
    Data,
    Listing,
    NoAnswer,
    Tool,
    ToolFailed,
    Unreachable,
    as_text,
)

if TYPE_CHECKING:
    import httpx

MAX_REPLY_BYTES = 20_000_000
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


class GatewayTools:
    def __init__(self, gateway: Gateway, secrets: Secrets) -> None:
        self._gateway = gateway
        self._secrets = secrets
        self._loop = BackgroundLoop()
        self._client: httpx.AsyncClient | None = None
        self._listings = [
            Listing(name, tool.description, tool.parameters, tool.read_only)
            for name, tool in gateway.tools.items()
        ]

    def list(self) -> Sequence[Listing]:
        return self._listings

    def call(self, tool: Tool, call: Call, caller: Caller, timeout: float) -> str:
        body = {
            "tool": tool.own_name,
            "params": call.args,
            "session_id": caller.conversation,
            "trace_id": caller.trace_id,
        }
        return _output(*within(timeout, self._loop.submit(self._post(body))))

    def close(self) -> None:
        client, self._client = self._client, None
        if client:
            self._loop.submit(client.aclose()).exception()
        self._loop.close()

    async def _post(self, body: Data) -> tuple[int, str]:
        import httpx

        self._client = self._client or httpx.AsyncClient(timeout=None)
        headers, content = self._secrets.reveal(self._gateway.headers), bytearray()
        try:
            url = httpx.URL(self._secrets.address(self._gateway.url))
            url = url.copy_with(path=url.path.rstrip("/").removesuffix("/invoke") + "/invoke")
            async with self._client.stream("POST", url, json=body, headers=headers) as reply:
                async for chunk in reply.aiter_bytes():
                    content += chunk
                    if len(content) > MAX_REPLY_BYTES:
                        raise ToolFailed(f"The reply is over {MAX_REPLY_BYTES:,} bytes.")
        except httpx.ConnectError:
            raise Unreachable(
                "No connection to the gateway.", "Check its entry in tools.gateways."
            ) from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, ValueError):
            raise ToolFailed(
                "The request cannot be sent.", "Check the url and headers in tools.gateways."
            ) from None
        except httpx.HTTPError:
            raise NoAnswer("The gateway closed the connection.") from None
        return reply.status_code, content.decode(reply.encoding or "utf-8", errors="replace")


def _output(status: int, text: str) -> str:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    fields = data if isinstance(data, dict) else {}
    error = as_text(fields.get("error") or text)
    if not 200 <= status < 300:
        kind = NoAnswer if status in _PASSING_STATUSES else ToolFailed
        raise kind(f"The gateway answered {status}: {error}".strip(": "))
    if fields.get("error") or fields.get("success") is False or fields.get("ok") is False:
        raise ToolFailed(error)
    return as_text(fields.get("result", text))
