"""A cautious count of tokens, for a model whose tokenizer is not at hand."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage

from ttgraph.models.thinking import thinking_text

ToolSchemas = Sequence[Mapping[str, Any]]

MESSAGE_TOKENS = 6
"""What a chat template puts round one message."""
MEDIA_TOKENS = 1000
"""An image or a file inside a message."""
_TEXT_BLOCKS = ("text", "tool_use", "tool_call", "thinking", "reasoning")
# Small vocabularies spend a token on every digit and sign, and over two on a Chinese character.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}| {2,8}| (?=\d)|[^ ]")
_SHORT_TEXT = 2000
_T = TypeVar("_T")
_TELLING_SIZE = 100
_LEAST_RATIO, _MOST_RATIO = 0.8, 4.0


def remembered(work: Callable[[str], _T]) -> Callable[[str], _T]:
    """`work` with a cache that holds many short texts, such as a history, and few long ones."""
    short, long = lru_cache(maxsize=50_000)(work), lru_cache(maxsize=64)(work)
    return lambda text: (short if len(text) < _SHORT_TEXT else long)(text)


@remembered
def estimate(text: str) -> int:
    """About as many tokens as a small model's tokenizer makes of `text`, and seldom fewer."""
    pieces = len(_PIECE.findall(text))
    if text.isascii():
        return pieces
    return pieces + (len(text.encode(errors="replace")) - len(text)) * 5 // 8


def message_text(message: BaseMessage) -> str:
    """All that a model reads of a message as text: its words and its tool calls."""
    text = message.content if isinstance(message.content, str) else str(message.text)
    if not isinstance(message, AIMessage) or not message.tool_calls:
        return text
    calls = [as_json({"name": c["name"], "arguments": c["args"]}) for c in message.tool_calls]
    return "\n".join(filter(None, [text, *calls]))


def framing_tokens(message: BaseMessage) -> int:
    """What a message costs beside its text."""
    return MESSAGE_TOKENS + media_tokens(message) + estimate(thinking_text(message))


def media_tokens(message: BaseMessage) -> int:
    """What the images and files in a message cost."""
    if isinstance(message.content, str):
        return 0
    blocks = (block for block in message.content if isinstance(block, dict))
    return MEDIA_TOKENS * sum(block.get("type") not in _TEXT_BLOCKS for block in blocks)


def estimate_messages(messages: Sequence[BaseMessage], tools: ToolSchemas = ()) -> int:
    """The estimate for a whole prompt."""
    said = sum(estimate(message_text(message)) + framing_tokens(message) for message in messages)
    return said + sum(estimate(as_json(tool)) for tool in tools)


def as_json(value: Any) -> str:
    """`value` as a model is shown it."""
    return json.dumps(value, ensure_ascii=False, default=str)


class Correction:
    """Moves our counts towards the server's own: up at once, and down slowly."""

    def __init__(self) -> None:
        self._ratio = 1.0
        self.extra = 0
        """Tokens that the server adds to every prompt, such as a built-in system message."""

    def scaled(self, tokens: int) -> int:
        """`tokens`, corrected. The ratio moves in steps, so that prompts keep their shape."""
        return math.ceil(tokens * math.ceil(self._ratio * 20) / 20)

    def learn(self, counted: int, actual: int) -> None:
        """Take in that a prompt which we put at `counted` had `actual` tokens."""
        if counted < _TELLING_SIZE:
            self.extra = max(self.extra, actual - self.scaled(counted))
            return
        wanted = 1.05 * (actual - self.extra) / counted
        moved = wanted if wanted > self._ratio else 0.9 * self._ratio + 0.1 * wanted
        self._ratio = min(max(moved, _LEAST_RATIO), _MOST_RATIO)

    def raise_by_a_quarter(self) -> None:
        """Take in that the server found a prompt too long, without saying by how much."""
        self._ratio = min(self._ratio * 1.25, _MOST_RATIO)
