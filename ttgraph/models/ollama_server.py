"""What an Ollama server says about its models."""

import json
import os
import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ttgraph.errors import InputError, ModelError, ModelUnavailable
from ttgraph.logs import redact

if TYPE_CHECKING:
    import httpx

DEFAULT_PORT = 11434
_ANSWER_SECONDS = 30.0
_CONNECTION_OPTIONS = ("verify", "cert", "proxy")
# A server listens on "every address" so. Windows cannot connect to that.
_LOOPBACK = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
_slots: dict[tuple[str, int], threading.Semaphore] = {}


class OllamaServer:
    """One server, at `host`, `OLLAMA_HOST` or the usual port of this machine."""

    def __init__(self, host: str | None, client_options: Mapping[str, Any] | None = None) -> None:
        self.url = _full_address(host or os.environ.get("OLLAMA_HOST") or "")
        self.label = redact(self.url)
        self._options = dict(client_options or {})

    def slots(self, size: int) -> threading.Semaphore:
        """The places for calls, shared by all the models in this process that use the server."""
        return _slots.setdefault((self.url, size), threading.Semaphore(size))

    def is_cloud(self, name: str) -> bool:
        """Whether the model's name, or the server's, says that it runs in Ollama's cloud."""
        return (
            name.lower().endswith((":cloud", "-cloud"))
            or urlsplit(self.url).hostname == "ollama.com"
        )

    def models(self, timeout: float = _ANSWER_SECONDS) -> list[dict[str, Any]]:
        """The models that it has, each with `name` and `digest`."""
        return list(self._request("GET", "/api/tags", None, timeout).get("models") or [])

    def show(self, name: str, *, verbose: bool = False) -> dict[str, Any]:
        """A model's details; with `verbose`, its vocabulary too."""
        body = {"model": name, "verbose": verbose}
        return self._request("POST", "/api/show", body, _ANSWER_SECONDS)

    def render(self, request: Mapping[str, Any], timeout: float) -> str | None:
        """The text that the model would read for a chat request, if this server can show it."""
        # A server that does not know the field runs the request, which one token keeps short.
        options = {**request["options"], "num_predict": 1}
        body = {**request, "options": options, "stream": False, "truncate": False}
        answer = self._request("POST", "/api/chat", {**body, "_debug_render_only": True}, timeout)
        rendered = (answer.get("_debug_info") or {}).get("rendered_template")
        return rendered if isinstance(rendered, str) else None

    def close(self) -> None:
        """Let go of connections. The next request opens new ones."""
        client = self.__dict__.pop("_client", None)
        if client:
            client.close()

    def stopped(self) -> ModelUnavailable:
        """The error for a server that does not answer."""
        return ModelUnavailable(
            f"Ollama does not answer at {self.label}.",
            "Start it with `ollama serve`, set OLLAMA_HOST, or use the model `none`.",
        )

    def refusal(self, name: str, status: int, text: str) -> ModelError:
        """The error for an answer of `status` about the model `name`."""
        if status == 404 and name:
            return ModelUnavailable(
                f"Ollama at {self.label} has no model {name}.",
                f"Run `ollama pull {name}`, or choose one from `ollama list`.",
            )
        kind = ModelUnavailable if status in (401, 403, 404) else ModelError
        said = redact(" ".join(text.split()))[:300].rstrip(".")
        return kind(f"Ollama at {self.label} answered {status}: {said}.", "See its log.")

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        key = os.environ.get("OLLAMA_API_KEY")
        options = client_options(self._options, httpx.HTTPTransport)
        options["headers"] = {
            "content-type": "application/json",
            **({"authorization": f"Bearer {key}"} if key else {}),
            **{name.lower(): value for name, value in (options.get("headers") or {}).items()},
        }
        return httpx.Client(base_url=self.url, **options)

    def _request(
        self, method: str, path: str, body: Mapping[str, Any] | None, timeout: float
    ) -> dict[str, Any]:
        import httpx

        try:
            content = None if body is None else json.dumps(body)
            response = self._client.request(method, path, content=content, timeout=timeout)
        except httpx.HTTPError:
            raise self.stopped() from None
        try:
            answer = response.json()
        except ValueError:
            answer = None
        if not isinstance(answer, dict):
            raise ModelUnavailable(
                f"What answers at {self.label} is not Ollama (status {response.status_code}).",
                "Check OLLAMA_HOST.",
            )
        if response.is_error:
            name = (body or {}).get("model", "")
            raise self.refusal(name, response.status_code, str(answer.get("error", "")))
        return answer


def client_options(given: Mapping[str, Any], transport: Callable[..., Any]) -> dict[str, Any]:
    """An httpx client's options with a transport of its own, which no proxy variable diverts."""
    options = {name: value for name, value in given.items() if name not in _CONNECTION_OPTIONS}
    connection = {name: value for name, value in given.items() if name in _CONNECTION_OPTIONS}
    return options | {"transport": given.get("transport") or transport(**connection)}


def _full_address(host: str) -> str:
    """Read an address as Ollama's own programs do: `box`, `:8080`, `https://box/ollama`."""
    scheme, _, rest = host.strip().strip("\"'").rpartition("://")
    try:
        parts = urlsplit(f"{scheme or 'http'}://{rest}")
        port = parts.port or {"http": 80, "https": 443}.get(scheme, DEFAULT_PORT)
    except ValueError:
        raise InputError(
            f"Ollama's address {redact(host)!r} cannot be read.",
            "Write OLLAMA_HOST or llm.host as host:port.",
        ) from None
    name = _LOOPBACK.get(parts.hostname or "", parts.hostname or "")
    login = "".join(parts.netloc.rpartition("@")[:2])
    place = f"[{name}]" if ":" in name else name
    return f"{parts.scheme}://{login}{place}:{port}{parts.path.rstrip('/')}"
