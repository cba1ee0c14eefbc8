"""The text of messages, in the forms that callers hold them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ttgraph.errors import InputError

READ_CHARACTERS = 1000
"""Of a longer message, the beginning and the end are read."""
_NOT_TALK = {"system", "developer", "tool", "function"}


def checked(message: Any) -> str:
    """The text of a string, a LangChain message, a `(role, text)` pair or a mapping."""
    return _role_and_text(message)[1]


def last_texts(history: Iterable[Any] | None, count: int) -> list[str]:
    """What was last said, oldest first, without system prompts, tool results and empty turns."""
    if isinstance(history, str | bytes | Mapping) or not isinstance(history, Iterable | None):
        raise InputError("The history is not a list.", "Give its messages, oldest first.")
    found: list[str] = []
    for message in reversed(history if isinstance(history, Sequence) else list(history or ())):
        role, text = _role_and_text(message)
        if text.strip() and role not in _NOT_TALK:
            found.append(shortened(text))
            if len(found) == count:
                break
    return found[::-1]


def shortened(text: str) -> str:
    """The part of `text` that is read, with any half of a surrogate pair replaced."""
    if len(text) > READ_CHARACTERS:
        text = f"{text[: READ_CHARACTERS // 2]} {text[-READ_CHARACTERS // 2 :]}"
    return text.encode(errors="replace").decode()


def _role_and_text(message: Any) -> tuple[str, str]:
    role: Any = ""
    content: Any = message
    if isinstance(message, Mapping):
        # LangChain's saved form and session logs keep the message one level down.
        for key in ("data", "message"):
            if isinstance(inner := message.get(key), Mapping) and "content" in inner:
                message = {"type": message.get("type"), **inner}
        role = message.get("role") or message.get("type")
        keys = [key for key in ("content", "text", "message") if key in message]
        content = (message[keys[0]] or "") if keys else "" if "type" in message else None
    elif isinstance(message, tuple | list) and len(message) == 2:
        role, content = message
    elif hasattr(message, "content"):
        role, content = getattr(message, "type", ""), message.content
    if isinstance(content, list) and content is not message:
        blocks = (block.get("text") if isinstance(block, Mapping) else block for block in content)
        content = " ".join(block for block in blocks if isinstance(block, str))
    if not isinstance(content, str):
        raise InputError(
            f"A message is a {type(message).__name__} with no text.",
            'Give a string, a LangChain message or {"role": ..., "content": ...}.',
        )
    return str(role or "").lower(), content
