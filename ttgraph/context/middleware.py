"""The same context management for LangChain's `create_agent`."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.tools import StructuredTool
from langgraph.prebuilt import InjectedState

from ttgraph.context.assembly import Prompt
from ttgraph.context.fit import Fitting, checked_budget
from ttgraph.context.frames import ComponentRecord, Priority, PromptRecord
from ttgraph.context.history import Summariser, is_user
from ttgraph.context.meter import Meter, meter_for, model_for
from ttgraph.context.rounds import FETCH_SCHEMA, FETCH_TOOL, fetch_result
from ttgraph.context.toolset import as_schemas
from ttgraph.context.tree_text import log_prompt
from ttgraph.errors import BudgetError
from ttgraph.models import OllamaModel, ToolSchemas
from ttgraph.settings import ContextSettings

_KEPT_RECORDS = 100
_FETCH_SHARE = 4


class TTContextMiddleware(AgentMiddleware[Any, Any, Any]):
    """Fits each model call to `max_tokens`, tool schemas included. The agent's state stays whole.

    Unset, `max_tokens` is the model's window less its reply, and the model counts its own tokens.
    Each tool round is one frame deeper, and the depth sets how many earlier messages are kept.
    """

    def __init__(
        self,
        max_tokens: int | None = None,
        token_counter: Any = None,
        *,
        hints: Mapping[str, str] | None = None,
        summariser: Summariser | None = None,
        settings: ContextSettings | None = None,
    ) -> None:
        super().__init__()
        self._max_tokens = None if max_tokens is None else checked_budget(max_tokens)
        self._counter = token_counter
        self._hints = {name: Priority.of(hint).name for name, hint in (hints or {}).items()}
        self._summariser = summariser
        self._settings = settings or ContextSettings()
        self.tools = [self._fetch_tool()]
        self.records: deque[PromptRecord] = deque(maxlen=_KEPT_RECORDS)
        """The latest prompts, oldest first."""

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        fitted, prompt = self._fitted(request)
        response = handler(fitted)
        self._learn(request, prompt, response)
        return response

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        # Counting may ask the model's server, which must not hold up the event loop.
        fitted, prompt = await asyncio.to_thread(self._fitted, request)
        response = await handler(fitted)
        await asyncio.to_thread(self._learn, request, prompt, response)
        return response

    def _fetch_tool(self) -> StructuredTool:
        size = min(400, (self._max_tokens or 1600) // _FETCH_SHARE)

        def fetch(
            state: Annotated[dict[str, Any], InjectedState],
            handle: str,
            query: str = "",
            start: int = 0,
        ) -> str:
            return fetch_result(state["messages"], handle, query, start, max_tokens=size)

        description = FETCH_SCHEMA["function"]["description"]
        return StructuredTool.from_function(fetch, name=FETCH_TOOL, description=description)

    def _fitted(self, request: ModelRequest[Any]) -> tuple[ModelRequest[Any], Prompt]:
        model = model_for(request.model, calls=True)
        meter = meter_for(self._counter or model.own_counter or model)
        budget = model.window - model.reply_room()
        if self._max_tokens:
            # Another provider's window may be only our guess, which the caller's figure beats.
            known = isinstance(model, OllamaModel)
            budget = min(budget, self._max_tokens) if known else self._max_tokens
        tools = self._offered(request, meter, budget)
        system = [request.system_message] if request.system_message else []
        turn, depth = _place(request.messages)
        prompt = self._prompt([*system, *request.messages], as_schemas(tools), meter, budget, depth)
        exact = model.exact and self._counter is None
        parts, text = prompt.components, prompt.text
        record = PromptRecord(
            f"model/{turn}", "model", turn, depth, prompt.tokens, budget, parts, text, True, exact
        )
        log_prompt(record, self._settings)
        self.records.append(record)
        chat: Any = request.model
        if isinstance(model, OllamaModel):
            bound = hasattr(chat, "bound")
            chat = chat.model_copy(update={"bound": model.strict}) if bound else model.strict
        messages: Any = prompt.messages[len(system) :]
        return request.override(model=chat, messages=messages, tools=tools), prompt

    def _offered(self, request: ModelRequest[Any], meter: Meter, budget: int) -> list[Any]:
        """The agent's tools, and ours where there can be results to fetch and it is affordable."""
        own = [tool for tool in request.tools if tool is not self.tools[0]]
        wanted = own and _size(as_schemas(self.tools), meter) <= budget // _FETCH_SHARE
        return list(request.tools) if wanted else own

    def _prompt(
        self, messages: list[BaseMessage], tools: ToolSchemas, meter: Meter, budget: int, depth: int
    ) -> Prompt:
        with_tools = replace(meter, prompt=lambda messages, _: meter.prompt(messages, tools))
        size = _size(tools, meter)
        fitting = Fitting(
            messages, budget, with_tools, self._settings, depth, self._hints, self._summariser
        )
        try:
            kept, parts = fitting.fit()
        except BudgetError as error:
            if not tools:
                raise
            raise BudgetError(
                f"{error.cause} Of those tokens, the tool schemas are {size:,}.",
                "Use fewer tools, shorten the message, or raise max_tokens.",
            ) from None
        listed = [ComponentRecord("tools", Priority.HIGH.name, size, "whole")] if tools else []
        return Prompt(kept, tools, meter.prompt(kept, tools), (*listed, *parts))

    def _learn(
        self, request: ModelRequest[Any], prompt: Prompt, response: ModelResponse[Any]
    ) -> None:
        for message in response.result:
            if isinstance(message, AIMessage) and message.usage_metadata and not self._counter:
                counted = message.usage_metadata["input_tokens"]
                model_for(request.model, calls=True).learn(prompt.messages, prompt.tools, counted)


def _size(tools: ToolSchemas, meter: Meter) -> int:
    return meter.tools(tools) if tools else 0


def _place(messages: Sequence[BaseMessage]) -> tuple[int, int]:
    """The turn and the depth of the next model call."""
    turn = depth = 1
    for message in messages:
        turn += isinstance(message, AIMessage)
        depth = 1 if is_user(message) else depth + bool(getattr(message, "tool_calls", None))
    return turn, depth
