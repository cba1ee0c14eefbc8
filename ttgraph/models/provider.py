"""Any LangChain chat model other than Ollama's, given as an object or as `provider:name`."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from langchain_core import exceptions
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import Runnable

from ttgraph.errors import ModelError, ModelUnavailable, TTGraphError
from ttgraph.models.base import ChatModel, JsonSchema, PromptTooLarge, one_line
from ttgraph.models.thinking import REASONING
from ttgraph.models.tokens import ToolSchemas
from ttgraph.models.tool_names import name_of, wire_message, wire_name, wire_tool
from ttgraph.settings import LlmSettings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

DEFAULT_WINDOW = 8192
DEFAULT_CONCURRENCY = 8
_COUNTING_METHODS = ("get_num_tokens_from_messages", "get_num_tokens", "get_token_ids")
_REFUSED = (401, 403, 404)
_LIMIT_FIELDS = ("max_tokens", "max_output_tokens", "max_completion_tokens", "max_new_tokens")
_LEAST_WINDOW = 256
AFTER_OVERFLOW = 0.7
"""The share of a request that the next may take, once a provider has found it too long."""


class ProviderModel(ChatModel):
    """A model whose tokens are estimated, and whose own settings are left as they are."""

    def __init__(self, spec: "str | BaseChatModel", settings: LlmSettings) -> None:
        slots = threading.Semaphore(settings.concurrency or DEFAULT_CONCURRENCY)
        super().__init__(_name_of(spec), settings, slots)
        self.named = self.name != type(spec).__name__
        self._spec = spec
        self._found_window: int | None = None

    @property
    def window(self) -> int:
        stated = self._profile.get("max_input_tokens")
        wanted = self.settings.window or stated or DEFAULT_WINDOW
        return int(min(wanted, stated or wanted, self._found_window or wanted))

    @property
    def always_thinks(self) -> bool:
        return self._seen_thinking or bool(self._profile.get("reasoning_output"))

    @property
    def supports_tools(self) -> bool:
        from langchain_core.language_models import BaseChatModel

        binds = getattr(type(self._model), "bind_tools", None) is not BaseChatModel.bind_tools
        return binds and self._profile.get("tool_calling") is not False

    @property
    def own_counter(self) -> Callable[[list[BaseMessage]], int] | None:
        # The counters in LangChain's own packages download a vocabulary, or call the provider.
        methods = (getattr(type(self._model), name, None) for name in _COUNTING_METHODS)
        written = any(m and not m.__module__.startswith("langchain") for m in methods)
        given = written or getattr(self._model, "custom_get_token_ids", None)
        return self._model.get_num_tokens_from_messages if given else None

    def check(self) -> None:
        _ = self._model

    @property
    def _profile(self) -> dict[str, Any]:
        return dict(getattr(self._model, "profile", None) or {})

    @cached_property
    def _model(self) -> "BaseChatModel":
        if not isinstance(self._spec, str):
            return self._spec
        try:
            from langchain.chat_models import init_chat_model
        except ImportError:
            raise ModelUnavailable(
                f"The model {self.name} needs LangChain and its provider's package.",
                "Run: pip install 'ttgraph[langchain]'",
            ) from None
        try:
            model = init_chat_model(self._spec)
            if (model.profile or {}).get("temperature") is False:
                return model
            return init_chat_model(self._spec, temperature=self.settings.temperature)
        except Exception as error:
            raise ModelUnavailable(
                f"The model {self.name} cannot be opened: {one_line(error)}.",
                "Install the provider's package and set its key.",
            ) from None

    def _runnable(
        self, schema: JsonSchema | None, tools: ToolSchemas, room: int
    ) -> Runnable[Any, Any]:
        model = self._limited(room)
        if tools and any(kind.__name__ == "ChatDeepSeek" for kind in type(model).__mro__):
            model = _returning_reasoning(model)
        return model.bind_tools([dict(tool) for tool in tools]) if tools else model

    def _limited(self, tokens: int) -> "BaseChatModel":
        """The model with a limit on its reply, unless its owner gave it one."""
        model = self._model
        fields = getattr(type(model), "model_fields", {})
        name = next((name for name in _LIMIT_FIELDS if name in fields), None)
        if name is None or (getattr(model, name) and not isinstance(self._spec, str)):
            return model
        most = self._profile.get("max_output_tokens") or tokens
        return model.model_copy(update={name: min(tokens, most)})

    def _sent(
        self,
        messages: Sequence[BaseMessage],
        schema: JsonSchema | None,
        tools: ToolSchemas,
        size: int,
        limit: int,
        stream: bool,
    ) -> AIMessage:
        own = {wire_name(name): name for name in map(name_of, tools)}
        messages, tools = list(map(wire_message, messages)), list(map(wire_tool, tools))
        message = super()._sent(messages, schema, tools, size, limit, stream)
        calls = [{**c, "name": own.get(c["name"], c["name"])} for c in message.tool_calls]
        return message.model_copy(update={"tool_calls": calls})

    def _explained(self, error: Exception, tokens: int) -> TTGraphError:
        if isinstance(error, exceptions.ContextOverflowError):
            # Its window may be far below our guess, so the next prompt is measured by this one.
            self._found_window = max(int(tokens * AFTER_OVERFLOW), _LEAST_WINDOW)
            return PromptTooLarge(
                f"{self.name} refused a prompt as too long.",
                "Shorten the request, or set llm.window to the model's real window.",
            )
        cause = f"The call to {self.name} failed: {one_line(error)}."
        # Each provider's client has error classes of its own, with names alike.
        unreachable = any("Connect" in kind.__name__ for kind in type(error).__mro__)
        if unreachable or getattr(error, "status_code", None) in _REFUSED:
            return ModelUnavailable(cause, "Check the provider's address, key and model name.")
        return ModelError(cause, "Try again, or use another model.")


def _returning_reasoning(model: Any) -> Any:
    """DeepSeek refuses a tool round without its reasoning, which its LangChain class leaves out."""

    def payload(messages: Any, **options: Any) -> Any:
        request = model._get_request_payload(messages, **options)
        for sent, message in zip(request["messages"], messages, strict=True):
            if REASONING in message.additional_kwargs:
                sent[REASONING] = message.additional_kwargs[REASONING]
        return request

    copy = model.model_copy()
    object.__setattr__(copy, "_get_request_payload", payload)
    return copy


def _name_of(spec: "str | BaseChatModel") -> str:
    names = (spec, getattr(spec, "model_name", None), getattr(spec, "model", None))
    return next((name for name in names if isinstance(name, str)), type(spec).__name__)
