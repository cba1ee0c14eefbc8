"""Tools' names as providers take them: ASCII letters, digits, `_` and `-`, and at most 64."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

_TAKEN = re.compile(r"[A-Za-z0-9_-]{1,64}")
_KEPT_CHARACTERS = 50


def wire_name(name: str) -> str:
    """`name` if it will do, else one that is the same for it in every process."""
    if _TAKEN.fullmatch(name):
        return name
    readable = "_".join(re.findall(r"[A-Za-z0-9]+", name))[:_KEPT_CHARACTERS] or "tool"
    return f"{readable}_{hashlib.blake2s(name.encode(errors='replace'), digest_size=4).hexdigest()}"


def name_of(tool: Mapping[str, Any]) -> str:
    return str(tool.get("function", {}).get("name", ""))


def wire_tool(tool: Mapping[str, Any]) -> Mapping[str, Any]:
    """A tool's schema under its wire name. Its own name leads the description."""
    name = name_of(tool)
    if not name or wire_name(name) == name:
        return tool
    about = f"{name}: {tool['function'].get('description', '')}"
    return {**tool, "function": {**tool["function"], "name": wire_name(name), "description": about}}


def wire_message(message: BaseMessage) -> BaseMessage:
    if isinstance(message, ToolMessage) and message.name:
        return message.model_copy(update={"name": wire_name(message.name)})
    if isinstance(message, AIMessage) and message.tool_calls:
        calls = [{**call, "name": wire_name(call["name"])} for call in message.tool_calls]
        return message.model_copy(update={"tool_calls": calls})
    return message
