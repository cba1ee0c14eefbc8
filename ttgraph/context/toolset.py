"""Tool definitions in a budget: shorter descriptions first, then fewer tools."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ttgraph.context.excerpts import terms
from ttgraph.context.rounds import FETCH_TOOL
from ttgraph.language import BM25, split_name
from ttgraph.models import ToolSchemas, as_json

_FIRST_SENTENCE = re.compile(r".{0,160}?(?:[.!?](?=\s)|[。！？\n]|$)|.{160}", re.DOTALL)
_NAMED_SCHEMAS = ("properties", "$defs", "definitions")
_PROSE = ("description", "title", "examples")


def as_schemas(tools: Any) -> list[dict[str, Any]]:
    """LangChain tools, functions or schemas, in the form that providers take."""
    if not tools:
        return []
    from langchain_core.utils.function_calling import convert_to_openai_tool

    return [convert_to_openai_tool(tool) for tool in tools]


def ladder(tools: ToolSchemas, task: str) -> list[ToolSchemas]:
    """Ever smaller forms of `tools`. The last has one tool: the nearest to `task`."""
    brief = [_brief(tool) for tool in tools]
    return [tools, *_fewer(brief, by_bearing(tools, task))]


def by_bearing(tools: ToolSchemas, task: str) -> list[int]:
    """The places of `tools`, the nearest to `task` first."""
    scores = BM25(terms(split_name(as_json(tool))) for tool in tools).scores(
        terms(split_name(task))
    )
    fetches = [tool.get("function", {}).get("name") == FETCH_TOOL for tool in tools]
    order = sorted(range(len(tools)), key=lambda index: (fetches[index], -scores[index]))
    # Handles are useless without the tool that reads them, so it is the last but one to go.
    if any(fetches):
        order.insert(1, order.pop())
    return order


def _fewer(tools: ToolSchemas, order: list[int]) -> Iterator[ToolSchemas]:
    for number in range(len(order), 0, -1):
        yield [tools[index] for index in sorted(order[:number])]


def _brief(tool: Mapping[str, Any]) -> Mapping[str, Any]:
    function = tool.get("function")
    if not isinstance(function, Mapping):
        return tool
    first = _FIRST_SENTENCE.match(function.get("description") or "")
    return {
        **tool,
        "function": {
            **function,
            "description": first.group().strip() if first else "",
            "parameters": _without_prose(function.get("parameters", {})),
        },
    }


def _without_prose(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_without_prose(item) for item in schema]
    if not isinstance(schema, Mapping):
        return schema
    return {
        key: {name: _without_prose(inner) for name, inner in value.items()}
        if key in _NAMED_SCHEMAS and isinstance(value, Mapping)
        else _without_prose(value)
        for key, value in schema.items()
        if key not in _PROSE
    }
