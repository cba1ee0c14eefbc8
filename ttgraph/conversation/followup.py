"""Follow-ups: which earlier question a message builds on, and the query that results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ttgraph.conversation.cues import without_preamble
from ttgraph.conversation.state import Detection
from ttgraph.plans import Declined, Occasion, Query
from ttgraph.reading import Topic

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
    from ttgraph.reading import Drift, read_follow_up

    if not topics or len(text) > LONGEST:
        return None
    goes_on = detection.state == "continuation"
    restarts = not goes_on and detection.detected_by in ("keyword_high", "greeting")
    drift = Drift(goes_on, restarts, detection.confidence >= ask_below)
    return read_follow_up(without_preamble(text), topics, drift, planner, occasion)
