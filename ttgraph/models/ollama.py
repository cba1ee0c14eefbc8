"""A model on an Ollama server: counted exactly, and never cut."""

import json
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import Runnable

from ttgraph.errors import ModelError, ModelUnavailable, TTGraphError
from ttgraph.logs import get_logger
from ttgraph.models.base import ChatModel, JsonSchema, PromptTooLarge, Reply, one_line
from ttgraph.models.ollama_server import OllamaServer, client_options
from ttgraph.models.thinking import opens_thinking
from ttgraph.models.tokens import ToolSchemas, estimate, media_tokens
from ttgraph.models.vocabulary import Vocabulary, load_vocabulary, split_of
from ttgraph.settings import LlmSettings

if TYPE_CHECKING:
    from langchain_ollama import ChatOllama

DEFAULT_WINDOW = 4096
_THINKS_BY_LEVEL = ("gptoss", "gpt-oss")
"""Architectures that ignore true and false, and take `low`, `medium` or `high`."""
_log = get_logger(__name__)


@dataclass(frozen=True)
class _Details:
    window: int
    capabilities: tuple[str, ...]
    vocabulary: Vocabulary | None
    by_level: bool
    is_cloud: bool


class OllamaModel(ChatModel):
    """A model by name, or a ChatOllama that was `given`, whose own options are kept."""

    def __init__(
        self,
        name: str,
        settings: LlmSettings,
        cache: Path | None,
        given: "ChatOllama | None" = None,
    ) -> None:
        self._given = given
        host = given.base_url if given else None
        self._server = OllamaServer(host or settings.host, _options_of(given, "sync"))
        super().__init__(name, settings, self._server.slots(settings.concurrency or 1))
        self.hosted = False
        """Whether it serves a host's own calls, whose choice to think or not is left alone."""
        self.sets_window = True
        """False where we only count: asking with another window would reload the host's model."""
        self._cache = cache
        self._lock = threading.Lock()
        self._known: _Details | None = None
        self._agrees = True
        self._rendered = lru_cache(maxsize=64)(self._render)

    @property
    def window(self) -> int:
        return self._details.window

    @property
    def supports_tools(self) -> bool:
        return "tools" in self._details.capabilities

    @property
    def constrains(self) -> bool:
        return not self._details.is_cloud

    @property
    def always_thinks(self) -> bool:
        return self._seen_thinking or self._details.by_level or self._switch is False

    @property
    def thinks(self) -> bool:
        # Asked neither way, Ollama lets a model think if it can.
        unasked = self._think is None and self._can_think
        return bool(self._think) or unasked or self.always_thinks

    @property
    def exact(self) -> bool:
        return self._details.vocabulary is not None and self._renders and self._agrees

    def check(self) -> None:
        self._shown()

    def close(self) -> None:
        self._server.close()
        if chat := self.__dict__.pop("strict", None):
            chat.sync_client_kwargs["transport"].close()

    def reply_room(self, max_tokens: int | None = None) -> int:
        own = self._given.num_predict if self._given else None
        return super().reply_room(max_tokens or max(own or 0, 0))

    @property
    def _can_think(self) -> bool:
        return "thinking" in self._details.capabilities

    @property
    def _think(self) -> bool | str | None:
        """What a request says about thinking."""
        if not self._can_think:
            return None
        chosen = self._given.reasoning if self._given else None
        if self.hosted:
            return chosen
        wanted = self.settings.think if chosen is None else chosen
        if self._details.by_level:
            return wanted if isinstance(wanted, str) else "medium" if wanted else "low"
        # Told not to think, a model that must do so puts its thinking into the answer.
        return chosen or bool(wanted) or self.always_thinks

    @cached_property
    def _switch(self) -> bool | None:
        """Whether `think: false` stops the thinking; None if only a reply can show it."""
        if not self._can_think or self.hosted or self._details.by_level:
            return None
        off = self._sample(False)
        if off is None:
            return None
        return False if opens_thinking(off) else (off != self._sample(True) or None)

    @property
    def _may_think_unasked(self) -> bool:
        return self._can_think and self._switch is None

    @property
    def _details(self) -> _Details:
        with self._lock:
            self._known = self._known or self._look_up()
            return self._known

    def _shown(self) -> dict[str, Any]:
        shown = self._server.show(self.name)
        if "completion" not in shown.get("capabilities", ["completion"]):
            raise ModelUnavailable(
                f"{self.name} is not a chat model.", "Choose another from `ollama list`."
            )
        return shown

    def _look_up(self) -> _Details:
        shown = self._shown()
        info = shown.get("model_info") or {}
        # A large number is printed as 1.024e+06.
        own = re.search(
            r"^num_ctx\s+(\d+(?:\.\d+)?(?:e\+?\d+)?)", shown.get("parameters") or "", re.MULTILINE
        )
        wanted = (self._given and self._given.num_ctx) or self.settings.window
        wanted = wanted or (round(float(own[1])) if own else DEFAULT_WINDOW)
        family = info.get("general.architecture") or (shown.get("details") or {}).get("family")
        longest = info.get(f"{family}.context_length") or wanted
        vocabulary = self._vocabulary() if split_of(info) else None
        return _Details(
            min(wanted, longest),
            tuple(shown.get("capabilities", ())),
            vocabulary,
            by_level=family in _THINKS_BY_LEVEL or "gpt-oss" in self.name.lower(),
            is_cloud=bool(shown.get("remote_host")) or self._server.is_cloud(self.name),
        )

    def _vocabulary(self) -> Vocabulary | None:
        names = (self.name.lower(), f"{self.name.lower()}:latest")
        digests = (m.get("digest", "") for m in self._server.models() if m["name"].lower() in names)
        return load_vocabulary(
            next(digests, ""),
            self._cache,
            lambda: self._server.show(self.name, verbose=True)["model_info"],
        )

    @cached_property
    def strict(self) -> "ChatOllama":
        """The ChatOllama that we call: it has the window set, and lets no prompt be cut."""
        from langchain_ollama import ChatOllama

        given, settings = self._given, self.settings
        fields: dict[str, Any] = {
            "temperature": settings.temperature,
            "keep_alive": settings.keep_alive,
            # Ollama's default of 1.1 works against copying a name or a number from the prompt.
            "repeat_penalty": 1.0,
        }
        if given:
            fields = {name: getattr(given, name) for name in given.model_fields_set}
        fields |= {
            "model": self.name,
            "base_url": self._server.url,
            "num_ctx": self.window,
            "validate_model_on_init": False,
            **self._strict_clients(),
        }
        return (type(given) if given else ChatOllama)(**fields)

    def _strict_clients(self) -> dict[str, Any]:
        import httpx

        from ttgraph.models.ollama_transport import StrictAsyncTransport, StrictTransport

        blocking = client_options(_options_of(self._given, "sync"), httpx.HTTPTransport)
        waiting = client_options(_options_of(self._given, "async"), httpx.AsyncHTTPTransport)
        blocking["transport"] = StrictTransport(blocking["transport"], self.settings.timeout)
        waiting["transport"] = StrictAsyncTransport(waiting["transport"])
        return {
            "client_kwargs": {"timeout": self.settings.timeout},
            "sync_client_kwargs": blocking,
            "async_client_kwargs": waiting,
        }

    def _runnable(
        self, schema: JsonSchema | None, tools: ToolSchemas, room: int
    ) -> Runnable[Any, Any]:
        # Options given with a call would replace all the others, the window among them.
        update: dict[str, Any] = {"num_predict": room, "reasoning": self._think}
        update |= {"format": dict(schema)} if schema else {}
        chat = self.strict.model_copy(update=update)
        return chat.bind(tools=list(tools)) if tools else chat

    def _text_tokens(self, text: str) -> int:
        vocabulary = self._details.vocabulary
        return vocabulary.count(text) if vocabulary else estimate(text)

    def _prompt_tokens(self, messages: Sequence[BaseMessage], tools: ToolSchemas) -> int:
        rough = super()._prompt_tokens(messages, tools)
        # Far past the window the figure decides nothing, so the text need not travel.
        unfit = not messages or rough > 2 * self.window or (tools and not self.supports_tools)
        if unfit or not self._renders:
            return rough
        try:
            rendered = self._rendered(self._request(messages, tools, self._think))
        except (ValueError, TypeError):
            # The client cannot send this prompt, and the call itself will say why.
            return rough
        if rendered is None:
            return rough
        vocabulary = self._details.vocabulary
        media = sum(map(media_tokens, messages))
        return self._text_tokens(rendered) + (vocabulary.added if vocabulary else 1) + media

    def _request(
        self, messages: Sequence[BaseMessage], tools: ToolSchemas, think: bool | str | None
    ) -> str:
        """The request as the client would send it, which drops parts of a tool's schema."""
        from ollama import Tool

        request = self.strict._chat_params(list(messages), reasoning=think)
        if not self.sets_window and not (self._given and self._given.num_ctx):
            del request["options"]["num_ctx"]
        request["tools"] = [
            Tool.model_validate(tool).model_dump(exclude_none=True, by_alias=True) for tool in tools
        ]
        request["messages"] = [{k: v for k, v in m.items() if v} for m in request["messages"]]
        return json.dumps({k: v for k, v in request.items() if v is not None}, default=str)

    def _render(self, request: str) -> str | None:
        return self._server.render(json.loads(request), self.settings.timeout)

    @cached_property
    def _renders(self) -> bool:
        """Whether the server shows how its chat template lays a prompt out."""
        return self._sample(self._think) is not None

    def _sample(self, think: bool | str | None) -> str | None:
        if self._details.is_cloud:
            return None
        return self._rendered(self._request([HumanMessage(".")], (), think))

    def _shows_thinking(self, message: AIMessage, cut_off: bool) -> bool:
        # Where the template opens the block, thinking that is cut off bears no mark at all.
        return super()._shows_thinking(message, cut_off) or (cut_off and self._may_think_unasked)

    def _may_stream(self) -> bool:
        untried = self._seen_aloud is None and self._may_think_unasked
        # With thinking on, Ollama sends it apart from the text.
        return bool(self._think) or (super()._may_stream() and not untried)

    def _reports_prompt(self, schema: JsonSchema | None) -> bool:
        # Ollama lets the model think, then asks again under the schema, and counts that request.
        return not (schema and self.thinks)

    def learn(self, messages: Sequence[BaseMessage], tools: ToolSchemas, actual: int) -> None:
        counted = self._prompt_tokens(messages, tools)
        if self.exact and actual:
            if counted == actual:
                return
            self._agrees = False
            _log.warning("token_count_differs", model=self.name, counted=counted, actual=actual)
        if actual and self._details.vocabulary:
            # Some releases leave cached tokens out of their count, which must not lower ours.
            actual = max(actual, counted)
        super().learn(messages, tools, actual)

    def _reply(self, message: AIMessage) -> Reply:
        if not message.response_metadata.get("done"):
            raise ModelError(
                f"The reply of {self.name} broke off before its end.", "See Ollama's log."
            )
        return super()._reply(message)

    def _explained(self, error: Exception, tokens: int) -> TTGraphError:
        import httpx
        from ollama import ResponseError

        if isinstance(error, httpx.ReadTimeout):
            return self._timed_out()
        if isinstance(error, httpx.TransportError | ConnectionError):
            return self._server.stopped()
        if not isinstance(error, ResponseError):
            return ModelError(f"The call to {self.name} failed: {one_line(error)}.", "Try again.")
        if error.status_code == 400 and "context" in error.error:
            self._agrees = False
            self._correction.raise_by_a_quarter()
            return PromptTooLarge(
                f"Ollama refused a prompt as too long for a window of {self.window:,} tokens.",
                "Shorten the request, or raise llm.window.",
            )
        return self._server.refusal(self.name, error.status_code, error.error)


def _options_of(given: "ChatOllama | None", kind: str) -> dict[str, Any]:
    if given is None:
        return {}
    return {**(given.client_kwargs or {}), **(getattr(given, f"{kind}_client_kwargs") or {})}
