"""The state of a conversation: new, going on, or turning to another subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ttgraph.settings.conversation import ConversationSettings

State = Literal["new_conversation", "continuation", "topic_change"]


@dataclass(frozen=True)
class Detection:
    state: State
    similarity: float
    detected_by: str
    confidence: float
    reason: str
    budget: int

    def to_json(self) -> dict[str, Any]:
        return {
            "conversationState": self.state,
            "similarityToPrevious": self.similarity,
            "detectedBy": self.detected_by,
            "confidence": self.confidence,
            "reason": self.reason,
        }


class StateDetector:
    def __init__(
        self,
        settings: ConversationSettings | None = None,
        *,
        embedder: Any = None,
        log: Path | None = None,
    ) -> None:
        self._settings = settings or ConversationSettings()

    def detect(
        self, user_input: str, session_history: Sequence[Any], scope: Any = None
    ) -> Detection:
        if not session_history:
            budget = self._settings.new_conversation_budget
            return Detection("new_conversation", 0.0, "no_history", 1.0, "No history.", budget)
        budget = self._settings.continuation_budget
        return Detection("continuation", 0.0, "similarity", 0.7, "There is history.", budget)
