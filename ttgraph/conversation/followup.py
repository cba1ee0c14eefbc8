"""Follow-ups: which earlier question a message builds on, and the query that results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ttgraph.conversation.cues import without_preamble
from ttgraph.conversation.state import Detection
from ttgraph.sql.query import Declined, Occasion, Query

if TYPE_CHECKING:
    from ttgraph.sql.planner.planner import Planner

LONGEST = 400
"""A message of more characters stands alone."""


@dataclass(frozen=True)
class Topic:
    """A question that a later message may build on."""

    text: str
    """The user's words."""
    plan: dict[str, Any] | None
    """`Query.plan`, or None if the planner did not answer it."""
    head: Sequence[Sequence[Any]] = field(default_factory=tuple)
    """The first rows of its result."""
    complete: bool = False
    """Whether `head` is the whole result."""
    answered: bool = True
    """What follows a question that failed must not be taken to be about the one before."""


def follow_up(
    text: str,
    detection: Detection,
    topics: Sequence[Topic],
    planner: "Planner",
    occasion: Occasion,
    ask_below: float = 0.7,
) -> Query | Declined | None:
    """The query for a message that builds on one of `topics`, or None if it stands alone.

    If it may do either, and `detection` is less sure than `ask_below`, the readings come back.
    """
    from ttgraph.conversation.following.decision import Following
    from ttgraph.sql.leaning.reader import Reader

    if not topics or len(text) > LONGEST:
        return None
    reader = Reader(planner, occasion)
    return Following(without_preamble(text), detection, topics, reader).outcome(ask_below)
