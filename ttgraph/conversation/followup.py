"""Follow-ups: which earlier question a message builds on, and the query that results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ttgraph.conversation.cues import without_preamble
from ttgraph.conversation.state import Detection
from ttgraph.conversation.topic import Topic
from ttgraph.plans import Declined, Occasion, Query

if TYPE_CHECKING:
    from ttgraph.reading import Planner

LONGEST = 400
"""A message of more characters stands alone."""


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
    from ttgraph.reading import Reader

    if not topics or len(text) > LONGEST:
        return None
    reader = Reader(planner, occasion)
    return Following(without_preamble(text), detection, topics, reader).outcome(ask_below)
