"""What ChatOllama cannot be told: never to cut a prompt, and to hang up at a deadline."""

import json
import time
from collections.abc import Iterator

import httpx


class StrictTransport(httpx.BaseTransport):
    """Adds `"truncate": false` to chat requests, and ends a reply that runs past `seconds`."""

    def __init__(self, inner: httpx.BaseTransport, seconds: float) -> None:
        self._inner = inner
        self._seconds = seconds

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        deadline = time.monotonic() + self._seconds
        response = self._inner.handle_request(_never_cut(request))
        if isinstance(response.stream, httpx.SyncByteStream):
            response.stream = _Limited(response.stream, deadline)
        return response

    def close(self) -> None:
        self._inner.close()


class StrictAsyncTransport(httpx.AsyncBaseTransport):
    """Adds `"truncate": false` to the chat requests of a host's asynchronous agent."""

    def __init__(self, inner: httpx.AsyncBaseTransport) -> None:
        self._inner = inner

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        return await self._inner.handle_async_request(_never_cut(request))


def _never_cut(request: httpx.Request) -> httpx.Request:
    if not request.url.path.endswith("/api/chat"):
        return request
    return httpx.Request(
        request.method,
        request.url,
        headers={k: v for k, v in request.headers.items() if k != "content-length"},
        json={**json.loads(request.read()), "truncate": False},
        extensions=request.extensions,
    )


class _Limited(httpx.SyncByteStream):
    # Hanging up is what makes Ollama stop writing, and so frees it for the next call.
    def __init__(self, stream: httpx.SyncByteStream, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            if time.monotonic() > self._deadline:
                raise httpx.ReadTimeout("The reply ran past its deadline.")
            yield chunk

    def close(self) -> None:
        self._stream.close()
