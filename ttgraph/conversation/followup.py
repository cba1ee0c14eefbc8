"""Follow-ups, as edits of an earlier plan."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ttgraph.conversation.state import Detection
from ttgraph.sql.query import Declined, Occasion, Query


@dataclass(frozen=True)
class Topic:
    """An answered question that a later message may build on."""

    text: str
    """The user's words."""
    plan: dict[str, Any] | None
    """`Query.plan`, or None if the planner did not answer it."""
    head: Sequence[Sequence[Any]] = field(default_factory=tuple)
    """The first few rows of its result."""


def follow_up(
    text: str, detection: Detection, topics: Sequence[Topic], planner: Any, occasion: Occasion
) -> Query | Declined | None:
    """The query for a message that builds on one of `topics`, or None if it stands alone."""
    return None
