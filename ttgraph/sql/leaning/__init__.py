"""Placeholders that lean on their sentence, headings, labels and the answers before them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ttgraph.sql.query import Binding, Declined, Occasion, Query, Request

Earlier = Sequence[tuple[Request, Query | Declined | None]]


@dataclass(frozen=True)
class Resolved:
    """What a placeholder means once its surroundings are taken in."""

    text: str
    """Wording that stands alone, for a model."""
    terms: tuple[str, ...] = ()
    """What the surroundings add to its meaning."""
    bindings: dict[str, Binding] = field(default_factory=dict)
    """The parameters that `text` names as `:name`."""
    leans_on: tuple[str, ...] = ()
    """Keys of the earlier requests that it builds on."""


def plan_in_context(
    request: Request, earlier: Earlier, planner: Any, occasion: Occasion
) -> Query | Declined:
    """The query for a placeholder, read with its surroundings."""
    answer: Query | Declined = planner.plan(request, occasion)
    return answer


def resolve_context(
    request: Request, earlier: Earlier, planner: Any, occasion: Occasion
) -> Resolved:
    """What the surroundings add to a placeholder."""
    return Resolved(request.text)
