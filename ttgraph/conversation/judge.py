"""Asking the chat model about a close call."""

import json
from collections.abc import Sequence
from pathlib import Path

from ttgraph.context import Component, Priority, Scope
from ttgraph.errors import RunError

PROMPT = Path(__file__).with_name("judge.txt")
REPLY_TOKENS = 32
_CHANGES = {"same": False, "different": True}
_SCHEMA = {
    "type": "object",
    "properties": {"subject": {"type": "string", "enum": list(_CHANGES)}},
    "required": ["subject"],
}


def changes_subject(text: str, history: Sequence[str], scope: Scope) -> bool | None:
    """The model's answer, or None if it gave none that can be read."""
    if scope.model is None:
        return None
    whole, *shorter = ("\n".join(history[start:]) for start in range(len(history)))
    components = [
        Component.instructions(PROMPT.read_text("utf-8").strip()),
        Component("conversation", Priority.HIGH, whole, shorter),
        Component.task(f"New message: {text}"),
    ]
    try:
        reply = scope.ask(components, schema=_SCHEMA, max_tokens=REPLY_TOKENS, shared=False)
        return _CHANGES[json.loads(reply.text)["subject"]]
    except (RunError, ValueError, KeyError, TypeError):
        return None
