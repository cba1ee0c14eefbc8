"""Which part of the graph a message is for."""

from collections.abc import Mapping, Sequence
from typing import Any

from ttgraph.conversation.intents import Intent
from ttgraph.settings.conversation import ConversationSettings


class Router:
    def __init__(self, settings: ConversationSettings, *, embedder: Any = None) -> None:
        self._settings = settings

    def route(
        self,
        text: str,
        recent_intents: Sequence[str],
        *,
        has_data: bool,
        about_data: bool,
        tools: Mapping[str, str],
        templates: Sequence[str],
    ) -> Intent:
        return Intent("question" if has_data else "chat", 1.0 if about_data else 0.5)
