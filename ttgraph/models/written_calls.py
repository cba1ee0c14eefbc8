"""Tool calls that a server left in a reply's text, as when it cannot read a chat template."""

import json
import re
from collections.abc import Collection

from langchain_core.messages import AIMessage, ToolCall

from ttgraph.models.thinking import without_thinking

# The form that SmolLM3, Qwen and Hermes are trained on. The last one may lack its closing tag.
_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)


def with_written_calls(message: AIMessage, offered: Collection[str]) -> AIMessage:
    """`message` with the calls of `offered` tools that its text holds, in place of that text."""
    if message.tool_calls:
        return message
    calls = []
    for written in _CALL.findall(without_thinking(str(message.text))):
        try:
            call = json.loads(written)
        except (ValueError, RecursionError):
            continue
        match call:
            case {"name": str(name), "arguments": dict(args)} if name in offered:
                calls.append(ToolCall(name=name, args=args, id=None, type="tool_call"))
    return message.model_copy(update={"tool_calls": calls, "content": ""}) if calls else message
