"""What a model thinks before it answers: kept out of the answer, and handed back with its calls."""

import re
from collections.abc import Mapping
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolCall
from pydantic_core import to_jsonable_python

REASONING = "reasoning_content"
"""Where LangChain keeps the thinking text of Ollama, DeepSeek and others."""

# Some templates open the thinking block themselves, so a reply may hold only its end.
_END = re.compile(r"</(?:think|thinking)>", re.IGNORECASE)
_START = re.compile(r"\s*<(?:think|thinking)>", re.IGNORECASE)
_LEFT_OPEN = re.compile(r"<(?:think|thinking)>\s*\Z", re.IGNORECASE)
_BLOCKS = ("thinking", "redacted_thinking", "reasoning", REASONING)
_NOT_THOUGHT = ("tool_calls", "function_call", "refusal", "parsed")


def without_thinking(text: str) -> str:
    """A reply without the thinking text that some models put before it."""
    answer = _END.split(text, maxsplit=1)[-1]
    return "" if _START.match(answer) else answer.strip()


def thinks_aloud(message: AIMessage) -> bool:
    """Whether thinking stands in the reply's own text."""
    return bool(_START.match(message.text) or _END.search(message.text))


def has_thought(message: AIMessage) -> bool:
    """Whether anything shows that the model thought before this reply."""
    usage: Mapping[str, Any] = message.usage_metadata or {}
    hidden = usage.get("output_token_details", {}).get("reasoning")
    return bool(hidden or thinking_text(message) or thinks_aloud(message))


def opens_thinking(prompt: str) -> bool:
    """Whether a laid-out prompt ends inside a thinking block, so that the model must think."""
    return bool(_LEFT_OPEN.search(prompt))


def thinking_text(message: BaseMessage) -> str:
    """The thinking that a message carries beside its words."""
    texts = [block.get("thinking") or block.get("reasoning") for block in _blocks(message)]
    texts.append(message.additional_kwargs.get(REASONING))
    return "".join(text for text in texts if isinstance(text, str))


def thought_of(message: AIMessage) -> dict[str, Any]:
    """As plain data, what a provider wants back with the calls: reasoning, and its signatures."""
    extras = {k: v for k, v in message.additional_kwargs.items() if k not in _NOT_THOUGHT}
    found = {"blocks": _blocks(message), "extras": extras}
    return {name: to_jsonable_python(part, fallback=str) for name, part in found.items() if part}


def with_thought(calls: list[ToolCall], thought: Mapping[str, Any]) -> AIMessage:
    """The message that made `calls`, with what `thought_of` kept of it."""
    extras = dict(thought.get("extras", {}))
    return AIMessage(
        list(thought.get("blocks", ())) or "", tool_calls=calls, additional_kwargs=extras
    )


def _blocks(message: BaseMessage) -> list[dict[str, Any]]:
    blocks = () if isinstance(message.content, str) else message.content
    return [block for block in blocks if isinstance(block, dict) and block.get("type") in _BLOCKS]
