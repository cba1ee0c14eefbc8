"""Any LangChain chat model other than Ollama's, given as an object or as `provider:name`."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable

from ttgraph.errors import ModelError, ModelUnavailable, TTGraphError
from ttgraph.models.base import ChatModel, JsonSchema, one_line
from ttgraph.models.tokens import ToolSchemas
from ttgraph.settings import LlmSettings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

DEFAULT_WINDOW = 8192
DEFAULT_CONCURRENCY = 8
_COUNTING_METHODS = ("get_num_tokens_from_messages", "get_num_tokens", "get_token_ids")
_REFUSED = (401, 403, 404)


class ProviderModel(ChatModel):
    """A model whose tokens are estimated, and whose own settings are left as they are."""

    def __init__(self, spec: "str | BaseChatModel", settings: LlmSettings) -> None:
        slots = threading.Semaphore(settings.concurrency or DEFAULT_CONCURRENCY)
        super().__init__(_name_of(spec), settings, slots)
        self.named = self.name != type(spec).__name__
        self._spec = spec

    @property
    def window(self) -> int:
        stated = self._profile.get("max_input_tokens")
        wanted = self.settings.window or stated or DEFAULT_WINDOW
        return int(min(wanted, stated or wanted))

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
            return init_chat_model(self._spec, temperature=self.settings.temperature)
        except Exception as error:
            raise ModelUnavailable(
                f"The model {self.name} cannot be opened: {one_line(error)}.",
                "Install the provider's package and set its key.",
            ) from None

    def _runnable(
        self, schema: JsonSchema | None, tools: ToolSchemas, room: int
    ) -> Runnable[Any, Any]:
        return self._model.bind_tools([dict(tool) for tool in tools]) if tools else self._model

    def _explained(self, error: Exception) -> TTGraphError:
        cause = f"The call to {self.name} failed: {one_line(error)}."
        # Each provider's client has error classes of its own, with names alike.
        unreachable = any("Connect" in kind.__name__ for kind in type(error).__mro__)
        if unreachable or getattr(error, "status_code", None) in _REFUSED:
            return ModelUnavailable(cause, "Check the provider's address, key and model name.")
        return ModelError(cause, "Try again, or use another model.")


def _name_of(spec: "str | BaseChatModel") -> str:
    names = (spec, getattr(spec, "model_name", None), getattr(spec, "model", None))
    return next((name for name in names if isinstance(name, str)), type(spec).__name__)
