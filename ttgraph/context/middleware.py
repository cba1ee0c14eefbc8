"""The same context management for LangChain's `create_agent`."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.exceptions import ContextOverflowError
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.tools import StructuredTool
from langgraph.prebuilt import InjectedState
from langgraph.prebuilt.tool_node import ToolCallRequest

from ttgraph.context.assembly import Prompt
from ttgraph.context.excerpts import largest
from ttgraph.context.fit import Fitting, checked_budget
from ttgraph.context.frames import ComponentRecord, Frame, Priority, PromptRecord, Shared
from ttgraph.context.history import Summariser, is_user
from ttgraph.context.meter import Meter, meter_for, model_for
from ttgraph.context.rounds import FETCH_SCHEMA, FETCH_TOOL, fetch_result
from ttgraph.context.scope import Scope
from ttgraph.context.toolset import as_schemas, by_bearing
from ttgraph.context.tree_text import log_prompt
from ttgraph.errors import BudgetError
from ttgraph.models import AFTER_OVERFLOW, OllamaModel, ToolSchemas, as_json, message_text
from ttgraph.settings import ContextSettings

_KEPT_RECORDS = 100
_FETCH_SHARE = 4
_REFITS = 3
_NEAREST = 4
_CAPS = {"history_messages", "hinted_history_messages", "deep_history_messages", "shallow_depth"}


class TTContextMiddleware(AgentMiddleware[Any, Any, Any]):
    """Fits each model call to `max_tokens`, tool schemas included. The agent's state stays whole.

    Unset, `max_tokens` is the model's window less its reply, and the model counts its own tokens.
    Nothing is cut while all fits. Each tool round is one frame deeper, and with `caps`, or with
    `settings` that set a cap, the depth limits the number of earlier messages as well.
    """

    def __init__(
        self,
        max_tokens: int | None = None,
        token_counter: Any = None,
        *,
        caps: bool = False,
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
        self._caps = caps or bool(_CAPS & self._settings.model_fields_set)
        self._model: Any = None
        self.tools = [self._fetch_tool()]
        self.records: deque[PromptRecord] = deque(maxlen=_KEPT_RECORDS)
        """The latest prompts, oldest first."""

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        fitted, prompt = self._fitted(request)
        for _ in range(_REFITS):
            try:
                return self._learnt(request, prompt, handler(fitted))
            except ContextOverflowError:
                fitted, prompt = self._fitted(request, prompt)
        return self._learnt(request, prompt, handler(fitted))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        # Counting may ask the model's server, which must not hold up the event loop.
        fitted, prompt = await asyncio.to_thread(self._fitted, request)
        for _ in range(_REFITS):
            try:
                return await asyncio.to_thread(self._learnt, request, prompt, await handler(fitted))
            except ContextOverflowError:
                fitted, prompt = await asyncio.to_thread(self._fitted, request, prompt)
        return await asyncio.to_thread(self._learnt, request, prompt, await handler(fitted))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]
    ) -> Any:
        with self._frame(request):
            return handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Any]]
    ) -> Any:
        with self._frame(request):
            return await handler(request)

    @contextmanager
    def _frame(self, request: ToolCallRequest) -> Iterator[None]:
        """Make the tool's round the frame that `current_scope` gives."""
        messages = request.state["messages"]
        turn, depth = _place(messages)
        call = request.tool_call
        frame = Frame(
            f"tool/{call['id']}", call["name"], turn, depth, f"model/{turn - 1}", hints=self._hints
        )
        start = max((i for i, message in enumerate(messages) if is_user(message)), default=0)
        scope = Scope(
            frame,
            None if self._model is None else model_for(self._model, calls=True),
            self._settings,
            Shared([message for message in messages[: start + 1] if message.type != "system"]),
            budget=self._max_tokens,
            summariser=self._summariser,
        )
        try:
            with scope.active():
                yield
        finally:
            self.records.extend(scope.records)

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

    def _fitted(
        self, request: ModelRequest[Any], refused: Prompt | None = None
    ) -> tuple[ModelRequest[Any], Prompt]:
        self._model = request.model
        model = model_for(request.model, calls=True)
        meter = meter_for(self._counter or model.own_counter or model)
        budget = model.window - model.reply_room()
        if self._max_tokens:
            # Another provider's window may be only our guess, which the caller's figure beats.
            known = isinstance(model, OllamaModel)
            budget = min(budget, self._max_tokens) if known else self._max_tokens
        if refused:
            budget = int(refused.tokens * AFTER_OVERFLOW)
        system = [request.system_message] if request.system_message else []
        offered = self._offered(request, meter, budget)
        tools = _affordable(
            offered, [*system, *request.messages], request.tool_choice, meter, budget
        )
        turn, depth = _place(request.messages)
        prompt = self._prompt([*system, *request.messages], as_schemas(tools), meter, budget, depth)
        if len(tools) < len(offered):
            shrunk = replace(prompt.components[0], fate="shrunk")
            prompt = replace(prompt, components=(shrunk, *prompt.components[1:]))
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
            messages,
            budget,
            with_tools,
            self._settings,
            depth if self._caps else None,
            self._hints,
            self._summariser,
        )
        try:
            kept, parts = fitting.fit()
        except BudgetError as error:
            if not tools:
                raise
            raise BudgetError(
                f"{error.cause} Of those tokens, the tool schemas are {size:,}.",
                "Shorten the tool's description or the message, or raise max_tokens.",
            ) from None
        listed = [ComponentRecord("tools", Priority.HIGH.name, size, "whole")] if tools else []
        return Prompt(kept, tools, meter.prompt(kept, tools), (*listed, *parts))

    def _learnt(
        self, request: ModelRequest[Any], prompt: Prompt, response: ModelResponse[Any]
    ) -> ModelResponse[Any]:
        for message in response.result:
            if isinstance(message, AIMessage) and message.usage_metadata and not self._counter:
                counted = message.usage_metadata["input_tokens"]
                model_for(request.model, calls=True).learn(prompt.messages, prompt.tools, counted)
        return response


def _affordable(
    tools: list[Any], messages: Sequence[BaseMessage], forced: Any, meter: Meter, budget: int
) -> list[Any]:
    """All the tools if they leave room for the task and its results; else those that bear on it."""
    schemas = as_schemas(tools)
    start = max((i for i, message in enumerate(messages) if is_user(message)), default=0)
    uncut = [*(m for m in messages[:start] if m.type == "system"), *messages[start : start + 1]]
    room, rounds = budget - meter.messages(uncut), messages[start + 1 :]
    if len(tools) < 2 or _size(schemas, meter) <= room - min(meter.messages(rounds), room // 2):
        return tools
    # A request such as "and tomorrow?" names no tool, but the messages round it do.
    near = [*messages[max(start - 2, 0) : start], *rounds[-2:]]
    task = " ".join(message_text(message) for message in uncut[-1:])
    places = [by_bearing(schemas, text) for text in (task, " ".join(map(message_text, near)))]
    used = {call["name"] for m in (*near, *rounds) for call in getattr(m, "tool_calls", ())}
    names = [schema.get("function", {}).get("name") for schema in schemas]
    first = [i for i, name in enumerate(names) if name and name in as_json(forced)]
    first += [*places[0][:2], *(i for i, name in enumerate(names) if name in used)]
    order = list(dict.fromkeys([*first, *places[0][:_NEAREST], *places[1][:1], *places[0]]))

    def chosen(number: int) -> list[int]:
        return sorted(order[: max(number, 1)])

    most = largest(len(order), lambda n: _size([schemas[i] for i in chosen(n)], meter) <= room // 2)
    return [tools[index] for index in chosen(most)]


def _size(tools: ToolSchemas, meter: Meter) -> int:
    return meter.tools(tools) if tools else 0


def _place(messages: Sequence[BaseMessage]) -> tuple[int, int]:
    """The turn and the depth of the next model call."""
    turn = depth = 1
    for message in messages:
        turn += isinstance(message, AIMessage)
        depth = 1 if is_user(message) else depth + bool(getattr(message, "tool_calls", None))
    return turn, depth
