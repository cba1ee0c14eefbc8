"""Reading the state's messages."""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage


def latest_text(messages: Sequence[BaseMessage]) -> str:
    """The user's newest message."""
    return next((m.text.strip() for m in reversed(messages) if m.type == "human"), "")


def history(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """What was said before the user's newest message, less a host's instructions and tool calls."""
    newest = next((n for n in reversed(range(len(messages))) if messages[n].type == "human"), 0)
    return [
        message
        for message in messages[:newest]
        if message.type in ("human", "ai")
        and not getattr(message, "tool_calls", None)
        and message.content
    ]
