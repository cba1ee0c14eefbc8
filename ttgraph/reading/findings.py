"""What the planner makes of words that are not a whole request."""

from dataclasses import dataclass, field

from ttgraph.plans import Kind
from ttgraph.plans.plan import Aggregate, Plan, Span
from ttgraph.semantics import Ref


@dataclass(frozen=True)
class Fragment:
    """As much of a plan as some words give: "by genre", "top 3", "France", "as a share"."""

    plan: Plan = field(default_factory=Plan)
    """Only what was said. "top 3" is a limit and an `Order` with no `by`; "same period last year"
    is `Comparison(shift="year", show="previous")`; "by month" is the group `Ref(grain="month")`."""
    nouns: tuple[Ref, ...] = ()
    """Those of the plan's groups that were only named, with no "by" or "each"."""
    aggregate: Aggregate | None = None
    """An aggregate of nothing: "how many", "the average"."""
    kind: Kind | None = None
    unplaced: tuple[str, ...] = ()
    """The words left over, in lower case and in order: English ones singly, Chinese ones in runs.
    Words that point elsewhere ("that", "its", "instead", 该) are among them."""
    problem: str = ""
    """Why words that are known did not fit together. If set, `plan` lacks part of the meaning."""


@dataclass(frozen=True)
class LinkedValue:
    words: str
    """As the request has it."""
    table: str
    column: str
    value: bool | int | float | str
    """As it is stored."""


@dataclass(frozen=True)
class Links:
    """What the words name in the data and the definitions, by the likeliest linking."""

    tables: tuple[str, ...] = ()
    """Those named, and those that the columns, values and definitions belong to."""
    columns: tuple[tuple[str, str], ...] = ()
    """Pairs of table and column."""
    values: tuple[LinkedValue, ...] = ()
    metrics: tuple[str, ...] = ()
    dimensions: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    periods: tuple[Span, ...] = ()
    numbers: tuple[float, ...] = ()
    params: tuple[str, ...] = ()
    unplaced: tuple[str, ...] = ()
