"""One model call: the next tool calls, or the answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from langchain_core.messages import BaseMessage, ToolMessage

from ttgraph.context import FETCH_SCHEMA, FETCH_TOOL, Component, Place, Priority, Scope
from ttgraph.errors import ModelError
from ttgraph.language import say
from ttgraph.models import Reply
from ttgraph.tools.relevance import Relevance
from ttgraph.tools.schemas import choices_of, is_time, types_of
from ttgraph.tools.tool import Data, Tool, as_text
from ttgraph.tools.vocabulary import leans_back, says

RELATED = 0.5
"""Below this score of the best tool, the request may need none."""
MARGIN = 0.3
"""A model without tool calling is offered only the tools that score within this of the best."""
_SHORT_TEXT = 300
_GRAMMAR_WORDS = ("type", "enum", "const", "required")


@dataclass(frozen=True)
class Choice:
    """What the model wants next."""

    calls: tuple[Data, ...] = ()
    """Each has `name` and `args`, and perhaps `id`."""
    text: str = ""
    constrained: bool = False
    """Whether a schema forced the reply, so that an argument it lacked had to be made up."""
    message_id: str | None = None
    thought: Data = field(default_factory=dict)


@dataclass(frozen=True)
class Chooser:
    """Asks the model about one request."""

    scope: Scope
    relevance: Relevance
    tools: Sequence[Tool]
    limit: int
    """The most tools in a prompt."""
    request: str
    today: date
    language: str

    def choose(self, rounds: Sequence[BaseMessage], *, stream: bool = False) -> Choice:
        if self.scope.model and self.scope.model.supports_tools:
            return self._natively(rounds, stream)
        return self._by_schema(rounds)

    def _natively(self, rounds: Sequence[BaseMessage], stream: bool) -> Choice:
        offered = list(self.tools)
        if len(offered) > self.limit:
            ranked = [tool for tool, _ in self._ranked()]
            offered = self._in_order(ranked[: self.limit], rounds)
        schemas: list[Any] = [_definition(tool) for tool in offered]
        if self._may_shorten(rounds):
            schemas.append(FETCH_SCHEMA)
        parts = [Component.instructions(self._answering("native")), *self._task(offered)]
        reply = self.scope.ask(parts, tools=schemas, rounds=rounds, stream=stream)
        calls = tuple(map(dict, reply.tool_calls))
        return Choice(calls, reply.text, message_id=reply.message_id, thought=reply.thought)

    def _by_schema(self, rounds: Sequence[BaseMessage]) -> Choice:
        ranked = self._ranked()
        best, is_small = ranked[0][1], bool(self.scope.model and self.scope.model.constrains)
        # A later step may need a tool that the request does not spell out.
        margin = MARGIN * (1 + len(rounds) // 2)
        near = [tool for tool, score in ranked[: self.limit] if score >= best - margin]
        offered = self._in_order(near, rounds)
        # Left free, a small model goes on calling tools that no one asked for.
        callable_now = [] if is_small and self._is_met(ranked[0][0], rounds) else list(offered)
        if self._may_shorten(rounds):
            offered.append(_fetching_tool())
            callable_now.append(_fetching_tool())
        is_clear = best >= RELATED and is_small
        may_answer = bool(rounds) or not is_clear
        parts = [
            Component.instructions(_prompts()["constrained"]),
            _described(offered),
            *([Component.instructions(self._answering("may_answer"), "answering")] * may_answer),
            *(self._last_exchange() if is_clear else ()),
            *self._task(offered),
        ]
        # A small model is misled by what the request does not need, and code fills in the rest.
        schema = _reply_schema(callable_now, may_answer)
        return _read(self.scope.ask(parts, schema=schema, rounds=rounds, shared=not is_clear))

    def _answering(self, prompt: str) -> str:
        """Told only to use the user's language, a small model follows that of a tool's result."""
        return f"{_prompts()[prompt]} {say(self.language, 'reply_language')}"

    def _is_met(self, best: Tool, rounds: Sequence[BaseMessage]) -> bool:
        """Whether the request is for one thing, and a change or the nearest tool has done it."""
        worked = {m.name for m in rounds if isinstance(m, ToolMessage) and m.status == "success"}
        ends = {best.name, *(tool.name for tool in self.tools if tool.changes)}
        return bool(worked & ends) and not says("steps", self.request)

    def _ranked(self) -> list[tuple[Tool, float]]:
        asked = [str(m.text) for m in self.scope.shared.history[-2:] if m.type == "human"]
        earlier = asked[-1] if asked and leans_back(self.request) else ""
        return self.relevance.ranked(self.tools, self.request, earlier)

    def _in_order(self, chosen: Sequence[Tool], rounds: Sequence[BaseMessage]) -> list[Tool]:
        """With those already in use, in an order that keeps the prompt's beginning the same."""
        names = {tool.name for tool in chosen} | {message.name for message in rounds}
        return [tool for tool in self.tools if tool.name in names]

    def _may_shorten(self, rounds: Sequence[BaseMessage]) -> bool:
        if any(tool.name == FETCH_TOOL for tool in self.tools):
            return False
        model, folded = self.scope.model, self.scope.settings.folded_tokens
        results = (str(message.text) for message in rounds if message.type == "tool")
        return bool(model and any(model.count_text(text) > folded for text in results))

    def _last_exchange(self) -> list[Component]:
        said = self.scope.shared.history[-2:]
        if not said or not leans_back(self.request):
            return []
        lines = [_prompts()["earlier"], *(_first(str(m.text), _SHORT_TEXT) for m in said)]
        return [Component.passage("history", "\n".join(lines), Priority.LOW, about=self.request)]

    def _task(self, offered: Sequence[Tool]) -> list[Component]:
        dated = any(is_time(*each) for tool in offered for each in tool.properties.items())
        today = Component("today", Priority.MEDIUM, _prompts()["today"].format(day=self.today))
        return [*([today] * dated), Component.task(self.request)]


@cache
def _prompts() -> dict[str, str]:
    prompts: dict[str, str] = yaml.safe_load(Path(__file__).with_name("prompts.yaml").read_bytes())
    return prompts


def _definition(tool: Tool) -> Data:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _fetching_tool() -> Tool:
    function = FETCH_SCHEMA["function"]
    about, parameters = function["description"], function["parameters"]
    return Tool(FETCH_TOOL, about, parameters, False, False, "", FETCH_TOOL)


def _described(tools: Sequence[Tool]) -> Component:
    """A line for each tool, at a third of the tokens of its JSON."""

    def argument(name: str, schema: Data, whole: bool) -> str:
        kind = "|".join(map(as_text, choices_of(schema) or sorted(types_of(schema) - {"null"})))
        about = _first(str(schema.get("description", "")), _SHORT_TEXT) if whole else ""
        return f"{name}: {kind or 'any'}" + f" ({about})" * bool(about)

    def lines(whole: bool) -> str:
        described = (
            f"{tool.name}({', '.join(argument(*each, whole) for each in tool.properties.items())})"
            f": {_first(tool.description, _SHORT_TEXT if whole else 80)}"
            for tool in tools
        )
        return "\n".join([_prompts()["tools"], *described])

    return Component("tools", Priority.HIGH, lines(True), (lines(False),), Place.PREFIX)


def _first(text: str, characters: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= characters else line[:characters].rpartition(" ")[0] + " …"


def _reply_schema(tools: Sequence[Tool], may_answer: bool) -> Data:
    def whole(**properties: Data) -> Data:
        return {"type": "object", "properties": properties, "required": list(properties)}

    forms = [whole(name={"const": t.name}, arguments=_structure(t.parameters)) for t in tools]
    return {"anyOf": [*forms, *([whole(answer={"type": "string"})] * may_answer)]}


def _structure(schema: Any) -> Data:
    """Only what every server's grammar can hold. The rest is checked after the reply."""
    if not isinstance(schema, dict):
        return {}
    kept = {word: schema[word] for word in _GRAMMAR_WORDS if word in schema}
    if isinstance(properties := schema.get("properties"), dict):
        kept["properties"] = {name: _structure(inner) for name, inner in properties.items()}
    if "items" in schema:
        kept["items"] = _structure(schema["items"])
    if forms := schema.get("anyOf") or schema.get("oneOf"):
        kept["anyOf"] = [_structure(form) for form in forms]
    return kept


def _read(reply: Reply) -> Choice:
    if reply.tool_calls:
        return Choice(tuple(map(dict, reply.tool_calls)))
    try:
        data = reply.json()
    except ModelError:
        data = None
    if isinstance(data, dict) and isinstance(data.get("name"), str):
        args = data.get("arguments", data.get("args"))
        call = {"name": data["name"], "args": args if isinstance(args, dict) else {}}
        return Choice((call,), constrained=True)
    return Choice(
        text=as_text(data["answer"]) if isinstance(data, dict) and "answer" in data else reply.text
    )
