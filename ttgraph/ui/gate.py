"""What every request passes first: who may come in, and to which routes."""

import asyncio
import base64
import json
import re
import secrets
from collections import deque
from contextlib import nullcontext
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ttgraph.ui.address import is_loopback

MAX_EVENT_BYTES = 2_000_000
MAX_NAME_CHARACTERS = 100
_BROWSERS_REMEMBERED = 1000
_SECONDS_AFTER_A_WRONG_PASSWORD = 1.0

# Gradio has many more. Its file, upload and proxy routes share one cache among all browsers, and
# fetch addresses for them, so the page has routes of its own for files.
_EVENTS = "/gradio_api/queue/join"
_ROUTES = re.compile(
    r"/(config|theme\.css|favicon\.ico|manifest\.json|upload|outputs/.+"
    r"|(assets|static|svelte)(/\w[\w.@-]*)+"
    r"|gradio_api/(info|app_id|queue/(join|data)|heartbeat/\w+))?"
)
_HEADERS = {
    # Gradio compiles its templates in the browser, so it needs inline scripts and `eval`.
    "content-security-policy": (
        "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-dns-prefetch-control": "off",
}


class Gate:
    """ASGI middleware. It leaves `browser`, and the `name` that signed in, in a request's state."""

    def __init__(self, app: ASGIApp, password: str | None, port: int) -> None:
        self._app, self._password = app, password
        # A browser sends a host's cookies to all of its ports.
        self._cookie = f"ttgraph-{port}"
        self._guessing = asyncio.Lock()
        self._admitted: deque[str] = deque(maxlen=_BROWSERS_REMEMBERED)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request = Request(scope, receive)
        if refusal := await self._refusal(request):
            return await refusal(scope, receive, send)
        if scope["path"] == _EVENTS:
            body = await read_body(request, MAX_EVENT_BYTES)
            if body is None or not _holds_only_text(body):
                return await PlainTextResponse("Bad event.", 400)(scope, receive, send)
            receive = _replaying(body, receive)
        known = request.cookies.get(self._cookie)
        request.state.browser = browser = known or secrets.token_urlsafe(24)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if not known and scope["path"] == "/":
                    cookie = f"{self._cookie}={browser}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie)
            await send(message)

        return await self._app(scope, receive, send_with_headers)

    async def _refusal(self, request: Request) -> Response | None:
        request.state.name = None
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if origin is not None and origin.partition("://")[2] != host:
            return PlainTextResponse("Another site may not use this page.", 403)
        if self._password is None:
            # A site can point its own name at this machine, and so become the same origin.
            if not _names_loopback(host):
                return PlainTextResponse("With no password, open this page as localhost.", 403)
        elif not await self._sign_in(request, self._password):
            challenge = {"www-authenticate": 'Basic realm="ttgraph", charset="UTF-8"'}
            return PlainTextResponse("Give your name and the page's password.", 401, challenge)
        if not _ROUTES.fullmatch(request.scope["path"]):
            return PlainTextResponse("This page does not serve that.", 403)
        return None

    async def _sign_in(self, request: Request, password: str) -> bool:
        scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
        try:
            name, _, given = base64.b64decode(encoded).decode().partition(":")
        except ValueError:
            return False
        if scheme.lower() != "basic":
            return False
        # A new browser waits its turn even with the right password, or a guesser would not wait
        # for the refusals. One that is in already is not held up by them.
        browser = request.cookies.get(self._cookie)
        is_in = browser in self._admitted
        async with nullcontext() if is_in else self._guessing:
            if not secrets.compare_digest(given.encode(), password.encode(errors="replace")):
                await asyncio.sleep(_SECONDS_AFTER_A_WRONG_PASSWORD)
                return False
        if browser and not is_in:
            self._admitted.append(browser)
        request.state.name = name = name.strip()
        return 0 < len(name) <= MAX_NAME_CHARACTERS and name.isprintable()


async def read_body(request: Request, max_bytes: int) -> bytes | None:
    """A request's body, or None if it is too long or was broken off."""
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                return None
    except ClientDisconnect:
        return None
    return bytes(body)


def _names_loopback(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


def _holds_only_text(body: bytes) -> bool:
    """Whether an event's inputs are texts. Gradio would read or fetch an object as a file."""
    try:
        inputs = json.loads(body)["data"]
        values = [one for each in inputs for one in (each if isinstance(each, list) else [each])]
    except (ValueError, LookupError, TypeError, RecursionError):
        return False
    return isinstance(inputs, list) and all(isinstance(value, str | None) for value in values)


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
