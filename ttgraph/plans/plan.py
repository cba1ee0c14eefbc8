"""The typed plan: what a request means, with no SQL in it."""

from datetime import date
from typing import Any, Literal

from ttgraph.plans.query import Binding
from ttgraph.semantics import Node, Ref

Aggregate = Literal["metric", "sum", "avg", "min", "max", "count", "distinct"]
Operator = Literal[
    "=", "<", "<=", ">", ">=", "between", "contains", "starts", "ends", "null",
    "during", "defined", "exists", "any", "top", "bottom",
]  # fmt: skip
Shown = Literal["all", "previous", "amount", "percent", "direction"]


class Measure(Node):
    """One number for each group."""

    aggregate: Aggregate
    """`metric` is a defined one, `count` counts a table's rows, `distinct` different values."""
    of: Ref
    over: str = ""
    """For `distinct`: the table in whose rows the values are counted, if not their own."""
    filters: "tuple[Filter, ...]" = ()
    """Conditions on this measure alone."""
    per: "Measure | None" = None
    """Makes it a ratio, with this as the denominator."""
    percent: bool = False
    """Whether the ratio is times 100."""


class Span(Node):
    """A period. With no field set, it is the report's."""

    phrase: str = ""
    """A relative period, such as `last month`. It is bound anew in each run."""
    start: date | None = None
    end: date | None = None
    """Exclusive. `start` and `end` are set together, for a fixed period."""
    grain: str = "range"
    """A fixed period's `Period.grain`, which decides what the period before it is."""
    bound: Literal["in", "before", "after", "since", "until", "ever"] = "in"
    """`ever` is all time: not even the report's period applies."""
    shift: Literal["", "year", "previous"] = ""
    """The same period a year earlier, or the one just before it."""


Value = bool | int | float | str | Binding | Measure | Ref | Span


class Filter(Node):
    """One condition."""

    on: Ref = Ref()
    """What is tested. For `exists`, the table that must have a related row."""
    op: Operator = "="
    """`=` holds for any of `values`. `defined` is the defined filter that `on` names, `any` holds
    if one of `where` does, and `top` and `bottom` keep the first `values[0]` by `measure`."""
    values: tuple[Value, ...] = ()
    """Stored values, a `Binding` to a parameter or an earlier answer, another column, a
    measure over all rows, such as the average, or for `during` a period."""
    negated: bool = False
    measure: Measure | None = None
    """Test this measure of each `on`, not `on` itself: customers with more than 5 orders."""
    where: "tuple[Filter, ...]" = ()
    """For `exists`, what the related row must meet. For `any`, the alternatives."""
    subject: str = ""
    """For `exists`: the table whose rows have the related row, if not the measured one."""


class Order(Node):
    by: Measure | Ref | None = None
    """None is the first measure, or its change if there is a comparison."""
    descending: bool = True


class Comparison(Node):
    """The measures against an earlier period."""

    shift: Literal["", "year", "previous"] = ""
    """A year earlier, or the period just before. Unsaid, it is the period just before."""
    base: Span | None = None
    """A named period to compare with, in place of `shift`."""
    show: Shown = "all"
    """`all` gives the measure, its earlier value and the change in percent. Without groups, each
    of the others gives that one column."""


class Share(Node):
    """The first measure as a percentage of a whole. The plan's filters limit part and whole."""

    part: tuple[Filter, ...] = ()
    """What sets the part off. If empty, each group is a part; with no groups either, the plan's
    filters set the part off and the whole is unfiltered."""


class Plan(Node):
    """A whole request. Its result has the columns of `groups`, then those of `measures`."""

    measures: tuple[Measure, ...] = ()
    groups: tuple[Ref, ...] = ()
    """One row for each of these. With no measures, they are the columns of a plain listing."""
    filters: tuple[Filter, ...] = ()
    period: Span | None = None
    """None: the report's period, if there is one and the plan is about events."""
    time: Ref | None = None
    """The date that the period and the time buckets use, if not the event's own."""
    order: tuple[Order, ...] = ()
    limit: int | None = None
    distinct: bool = False
    """Whether a listing drops repeated rows."""
    comparison: Comparison | None = None
    share: Share | None = None
    via: tuple[str, ...] = ()
    """Tables, and keys as `table.column`, that joins go through when there is a choice."""

    def filtered(self, *filters: Filter) -> "Plan":
        """With more conditions."""
        return self.but(filters=(*self.filters, *filters))

    def to_json(self) -> dict[str, Any]:
        """As in `Query.plan`. `Plan.model_validate` reads it back."""
        return self.model_dump(mode="json", exclude_defaults=True)


def holds_for_none(each: Filter) -> bool:
    from ttgraph.plans.version1 import _holds_for_none

    return bool(each.measure) and _holds_for_none(
        each.model_dump(mode="json", exclude_defaults=True)
    )
