"""The plan: what a request means, with no SQL in it. One that means nothing cannot be built.

A measure is worked out for a *cell*: one value of each group, and a *window* of days. The window
is the period, or the part of it that lies in the cell's time bucket. `Shift`, `ToDate`, `Trailing`,
`Before`, `FirstDay` and `During` give the measure inside them another window.
"""

from datetime import date
from typing import Any, Literal, Self

from ttgraph.plans.parts import Part, from_json, require, to_json, walk
from ttgraph.plans.query import Binding
from ttgraph.semantics import Ref
from ttgraph.sources import Grain

Value = bool | int | float | str | Binding
"""A stored value, or a binding to a parameter or to an earlier answer."""
Function = Literal[
    "sum", "avg", "min", "max", "count", "distinct", "median", "percentile", "nearest_rank"
]


class Span(Part):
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

    def check(self) -> None:
        if self.start or self.end:
            require(self.start and self.end and self.start < self.end, "The period has no days.")


class Measure(Part):
    """One number for each cell."""


class Condition(Part):
    """A test of single rows, or, if it holds a measure that is not `Overall`, of cells."""


class Derived(Part):
    """A grouping that is worked out, and not stored."""


Group = Ref | Derived
"""A `Ref` with a `grain` is a time bucket: of the event's own date, unless it names a column."""
Operand = Ref | Derived | Measure


class Order(Part):
    by: Operand
    descending: bool = True


# Measures that read rows.


class Metric(Measure):
    """A metric of the definitions."""

    name: str


class Aggregate(Measure):
    """`count` of a table counts its rows, and `distinct` counts different values or rows."""

    function: Function
    of: Ref
    over: str = ""
    """The table in whose rows the values are taken, if not their own: customers, in orders."""
    fraction: float | None = None
    """Of a `percentile`: 0.9 is the 90th. It lies between two values in proportion, while
    `nearest_rank` takes the first value that reaches the fraction."""

    def check(self) -> None:
        _check_fraction(self.function, self.fraction)


class Number(Measure):
    value: int | float | Binding


# Measures made of measures.


class Arithmetic(Measure):
    """In `+` and `-` a sum over no rows is 0, unless all parts are missing. `/` is exact."""

    left: Measure
    op: Literal["+", "-", "*", "/"]
    right: Measure


class Share(Measure):
    """`part` as a percentage of `whole`: of a `Total`, of a target, or of any other measure."""

    part: Measure
    whole: Measure


class Change(Measure):
    """`of` against `base`, which is an earlier period's or a target. A rate's amount is points."""

    of: Measure
    base: Measure
    shown: Literal["amount", "percent", "direction"] = "percent"


class Call(Measure):
    function: Literal["abs", "round", "coalesce", "nullif", "greatest", "least"]
    arguments: tuple[Measure, ...]

    def check(self) -> None:
        least, most = {"abs": (1, 1), "round": (1, 2), "nullif": (2, 2)}.get(self.function, (2, 99))
        require(least <= len(self.arguments) <= most, f"{self.function} has the wrong arguments.")


class Case(Measure):
    """`then` in the cells that pass a test, and `otherwise` in the rest."""

    when: Condition
    then: Measure | str
    otherwise: Measure | str | None = None


class Truth(Measure):
    """Whether a cell passes a test, such as sales above budget. It has no value if unknown."""

    of: Condition


class Where(Measure):
    """A measure over some of the rows. A test that depends on time sees the window out here."""

    of: Measure
    conditions: tuple[Condition, ...]

    def check(self) -> None:
        require(self.conditions, "A filter has no condition.")
        _check_rows(self.conditions)


class Dated(Measure):
    """A measure whose rows fall into periods by another date, such as the day of shipping."""

    of: Measure
    date: Ref


class Total(Measure):
    """A measure worked out anew for fewer of the plan's groups. The plan's conditions hold."""

    of: Measure
    within: tuple[Group, ...] = ()


class Overall(Measure):
    """A measure over all rows in the period: none of the plan's groups or conditions apply."""

    of: Measure


class Rollup(Measure):
    """An aggregate of aggregates: the median, over orders, of each order's revenue."""

    function: Function
    of: Measure
    per: tuple[Group, ...]
    keep: tuple[Condition, ...] = ()
    """Tests of the inner cells, as in `Plan.keep`."""
    fraction: float | None = None

    def check(self) -> None:
        require(self.per, "An aggregate of a measure must say what it is taken over.")
        _check_fraction(self.function, self.fraction)


class Window(Measure):
    """A function of other cells of the result. In order of time, it skips no bucket."""

    function: Literal[
        "sum", "avg", "min", "max", "count", "lag", "lead", "rank", "dense_rank", "row_number"
    ]
    of: Measure | None = None
    """None for the three ranks."""
    within: tuple[Group, ...] = ()
    order: tuple[Order, ...] = ()
    """With it, an aggregate runs from the first cell to this one."""
    cells: int | None = None
    """How many cells an aggregate spans, with this one as the last; or how far `lag` reaches."""

    @property
    def ranks(self) -> bool:
        return self.function in ("rank", "dense_rank", "row_number")

    def check(self) -> None:
        require(self.ranks == (self.of is None), f"{self.function} has the wrong arguments.")
        ordered = self.ranks or self.cells is not None or self.function in ("lag", "lead")
        require(self.order or not ordered, f"{self.function} needs an order here.")
        require(self.cells is None or self.cells > 0, "A window spans at least one row.")


# Measures in another window of days.


class Shift(Measure):
    """`count` steps earlier. A step of `previous` is the bucket, or else the whole period."""

    of: Measure
    by: Literal["previous"] | Grain = "previous"
    count: int = 1

    def check(self) -> None:
        require(0 < abs(self.count) <= 10_000, "A shift is 1 to 10,000 steps.")


class ToDate(Measure):
    """From the start of the year, or of all time, to the end of the window."""

    of: Measure
    since: Literal["fiscal_year", "ever"] | Grain = "year"


class Trailing(Measure):
    """The `count` days, weeks or months that end with the window."""

    of: Measure
    count: int
    unit: Grain

    def check(self) -> None:
        require(0 < self.count <= 10_000, "A trailing period is 1 to 10,000 units long.")


class Before(Measure):
    """All time before the window. Of a balance, that is the opening balance."""

    of: Measure


class FirstDay(Measure):
    """The window's first day alone, or the first day of the month or year in which it starts."""

    of: Measure
    unit: Grain = "day"


class During(Measure):
    """A measure for a period of its own, in place of the plan's."""

    of: Measure
    span: Span


# Conditions.


class Compare(Condition):
    left: Operand
    op: Literal["=", "<>", "<", "<=", ">", ">="]
    right: Operand | Value


class In(Condition):
    of: Operand
    values: tuple[Value, ...]

    def check(self) -> None:
        require(self.values, "A list of values is empty.")


class Between(Condition):
    """Both ends are included."""

    of: Operand
    low: Operand | Value
    high: Operand | Value


class Matches(Condition):
    """A test of text, in any case but for `like`. That and `ilike` take SQL's wildcards."""

    of: Ref
    how: Literal["contains", "starts", "ends", "like", "ilike"]
    text: str


class IsNull(Condition):
    of: Operand


class InPeriod(Condition):
    """A date lies in one of some periods. `Ref()` is the event's own date."""

    of: Ref
    spans: tuple[Span, ...]

    def check(self) -> None:
        require(self.spans, "A test of a date names no period.")


class Named(Condition):
    """A filter of the definitions."""

    name: str


class Exists(Condition):
    """There is a related row in `table`."""

    table: str
    where: tuple[Condition, ...] = ()
    subject: str = ""
    """The table whose rows have the related row, if not the measured one."""

    def check(self) -> None:
        _check_rows(self.where)


class Having(Condition):
    """The row's `each` passes a test over the whole period: customers with more than 5 orders.

    The plan's plain conditions limit the tested measure too, where they can.
    """

    each: Ref
    test: Condition

    def check(self) -> None:
        require(tests_cells(self.test), "A test of a group must hold a measure.")


class AmongTop(Condition):
    """The row's `each` is among the first `count` by a measure, which is limited as in `Having`."""

    each: Ref
    count: int
    by: Measure
    descending: bool = True

    def check(self) -> None:
        require(self.count > 0, "A ranking has at least one place.")


class Seen(Condition):
    """The row's `each` has rows in a measure, in this cell's window, whatever the plan's filters.

    returning: `Seen(customer, Before(orders))`, and new is its `Not`
    lapsed: `Where(Shift(customers), (Not(Seen(customer, customers)),))`
    churned: the same of a balance, with `Before` for `Shift`
    """

    each: Ref
    by: Measure


class Not(Condition):
    """Of a table with many related rows, it means that none of them passes."""

    of: Condition
    or_unknown: bool = True
    """Whether a row with no country is not in Canada. In SQL's own NOT, it is left out."""


class And(Condition):
    parts: tuple[Condition, ...]

    def check(self) -> None:
        require(len(self.parts) > 1, "AND joins at least two conditions.")


class Or(Condition):
    parts: tuple[Condition, ...]

    def check(self) -> None:
        require(len(self.parts) > 1, "OR joins at least two conditions.")


# Groupings that are worked out.


class Cycle(Derived):
    """Values are `Monday` to `Sunday`, `January` to `December`, and 0 to 23."""

    unit: Literal["weekday", "month_of_year", "hour"]
    date: Ref | None = None
    """None is the event's own."""


class Cohort(Derived):
    """The bucket in which the row's `each` had its first row ever."""

    each: Ref
    grain: Grain = "month"


class Age(Derived):
    """How many buckets after that of its `Cohort` a row lies, from 0."""

    each: Ref
    grain: Grain = "month"


class Top(Derived):
    """The first `count` values of `each` by a measure, and the rest as one row, `Other`."""

    each: Ref
    count: int
    by: Measure
    descending: bool = True

    def check(self) -> None:
        require(self.count > 0, "A ranking has at least one place.")


class Heading(Part):
    """How one column is shown, if its author said."""

    of: Operand
    title: str = ""
    hidden: bool = False


class Plan(Part):
    """A whole request. `Query.plan` holds its `to_json()`."""

    measures: tuple[Measure, ...] = ()
    groups: tuple[Group, ...] = ()
    """One row for each of these. With no measures, they are the columns of a plain listing."""
    where: tuple[Condition, ...] = ()
    """Tests of rows. One that depends on time sees each measure's own window."""
    period: Span | None = None
    """None: the report's period, if there is one and the plan is about events."""
    time: Ref | None = None
    """The date that periods and buckets use, if not each measure's own."""
    keep: tuple[Condition, ...] = ()
    """Tests of the result's rows: SQL's HAVING, and for those with a `Window`, its QUALIFY."""
    order: tuple[Order, ...] = ()
    """By default, by time, or else by the first measure from high to low."""
    limit: int | None = None
    """With it, rows that have no group are left out, unless `ranks_missing`."""
    ranks_missing: bool = False
    """Whether the rows with no country take a place under a limit, as they do in SQL."""
    offset: int = 0
    """Rows to skip: the third is a limit of 1 and an offset of 2."""
    distinct: bool = False
    """Whether a listing drops repeated rows."""
    totals: tuple[tuple[Group, ...], ...] = ()
    """More rows, each worked out anew for some of the groups. `((),)` is the grand total."""
    via: tuple[str, ...] = ()
    """Tables, and keys as `table.column`, that joins go through when there is a choice."""
    headings: tuple[Heading, ...] = ()
    """These columns come first, in this order."""
    first_days: bool = False
    """Whether a bucket's value is its first day, and not a label such as `2024-Q2`."""

    def check(self) -> None:
        require(self.measures or self.groups, "It names nothing to measure or to list.")
        require(self.limit is None or self.limit >= 0, "A limit cannot be below 0.")
        require(self.offset >= 0, "An offset cannot be below 0.")
        require(self.limit is not None or not self.offset, "An offset needs a limit.")
        require(self.measures or not (self.keep or self.totals), "It names nothing to measure.")
        _check_rows(self.where)
        for groups in self.totals:
            require(set(groups) < set(self.groups), "A total must leave out some of the groups.")

    @property
    def columns(self) -> tuple[Operand, ...]:
        """The result's columns: the groups and then the measures, unless `headings` say otherwise.

        With `totals` or a `Top`, the result has one more, whose role is `level`.
        """
        rest: list[Operand] = [*self.groups, *self.measures]
        first = []
        for heading in self.headings:
            if heading.of in rest:
                rest.remove(heading.of)
                first += [] if heading.hidden else [heading.of]
        return (*first, *rest)

    def filtered(self, *conditions: Condition) -> Self:
        return self.but(where=(*self.where, *conditions))

    def totalled(self) -> Self:
        """With a subtotal for each outer group, and the total. Two groups may become a pivot."""
        groups = self.groups if self.measures else ()
        totals = [groups[:count] for count in reversed(range(len(groups)))]
        return self.but(totals=(*totals[:-1], groups[1:], ()) if len(groups) == 2 else (*totals,))

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = to_json(self)
        return data

    @staticmethod
    def from_json(data: object) -> "Plan":
        plan: Plan = from_json(data)
        require(isinstance(plan, Plan), "A stored plan is damaged. Plan it again.")
        return plan


def tests_cells(condition: Condition) -> bool:
    """Whether it needs a cell's measures, and so cannot be put to a single row."""
    own_rows = (Overall, Having, AmongTop, Seen, Derived, Number)
    found = walk(condition, past=lambda part: not isinstance(part, own_rows))
    return any(isinstance(part, Measure) and not isinstance(part, own_rows) for part in found)


def _check_rows(conditions: tuple[Condition, ...]) -> None:
    require(
        not any(map(tests_cells, conditions)),
        "A test of single rows cannot hold a measure. In SQL, put it under HAVING.",
    )


def _check_fraction(function: Function, fraction: float | None) -> None:
    fits = fraction is not None and 0 <= fraction <= 1
    require(
        fits if function in ("percentile", "nearest_rank") else fraction is None,
        "A percentile takes a fraction from 0 to 1, and no other aggregate does.",
    )
