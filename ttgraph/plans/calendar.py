"""A row for each bucket of a period, with the window of days that a measure reads for it.

The engine makes it from the period's edges, so the same SQL serves a later or a longer period.
"""

from dataclasses import dataclass

from sqlglot import exp

from ttgraph.plans.days import TODAY, Days
from ttgraph.plans.moves import open_edges
from ttgraph.plans.statement import Statement, column, named, select_from
from ttgraph.semantics import Ref, Refusal, table_node
from ttgraph.sources import GRAINS

_STEPS = {
    "day": (1, "days_on"),
    "week": (7, "days_on"),
    "month": (1, "months_on"),
    "quarter": (3, "months_on"),
    "year": (12, "months_on"),
}


@dataclass
class _Calendar:
    name: str
    buckets: str
    """The step that counts from the first bucket to the last."""
    ends_today: bool = False


Key = tuple[tuple[Ref, ...], Days | None]


class Calendars:
    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._call = statement.terms.dialect.call
        self._made: dict[Key, _Calendar] = {}
        self._dates: dict[Key, dict[Ref, None]] = {}
        self.start, self.end = statement.fixed("from day"), statement.fixed("before day")

    def cover(self, axis: tuple[Ref, ...], days: Days | None, date: Ref) -> None:
        """Take note of dates that a calendar with an open edge must reach."""
        self._dates.setdefault((axis, days), {})[date] = None

    def step(
        self,
        axis: tuple[Ref, ...],
        days: Days | None,
        moves: tuple[str, ...] = (),
        *,
        ends_today: bool = False,
    ) -> str:
        """The name of a step that has the buckets of `axis`, and each one's `start` and `end`."""
        statement = self._statement
        if (axis, days) not in self._made:
            made = _Calendar(statement.name("calendar"), statement.name("buckets"))
            self._made[axis, days] = made
            statement.put(made.buckets, exp.Select())
            statement.put(made.name, exp.Select())
        calendar = self._made[axis, days]
        calendar.ends_today |= ends_today
        name, one_day = calendar.name, any(bucket.grain == "day" for bucket in axis)
        for at, move in enumerate(moves):
            if "start" in open_edges(moves[:at]) and move.startswith(("before", "first_day")):
                raise Refusal("A window that has no start has no first day, and nothing before it.")
            start, end = self._moved(move, one_day)
            keys = [column(statement.keys(bucket)[0]) for bucket in axis]
            query = select_from(name, [*keys, named(start, self.start), named(end, self.end)])
            name = statement.step(move, query)
            one_day = move.startswith("first_day") or (one_day and move.split(":")[0] in _STEPS)
        return name

    def finish(self) -> bool:
        """Write the calendars, now that all their dates are known. Tells whether there are any."""
        for (axis, days), calendar in self._made.items():
            self._write(axis, days, calendar)
        return bool(self._made)

    def _write(self, axis: tuple[Ref, ...], days: Days | None, calendar: _Calendar) -> None:
        statement, terms = self._statement, self._statement.terms
        grains = sorted((str(bucket.grain) for bucket in axis), key=GRAINS.index)
        # A week may lie in two months, so there the cells are gathered from days.
        by_days = grains[0] == "week" and len(grains) > 1
        grain = "day" if by_days else grains[0]
        dates = list(self._dates.get((axis, days), ()))
        lower = terms.edge(days, "start") if days and days.has("start") else None
        upper = terms.edge(days, "end") if days and days.has("end") else None
        if upper is None and calendar.ends_today:
            upper = terms.edge(Days(TODAY), "end")
        first = self._call("date", lower) if lower else self._extreme(exp.Min, dates)
        stop = self._call("date", upper) if upper else self._days(self._extreme(exp.Max, dates), 1)
        day, last = column(self.start), column(self.end)
        following = self._call(_STEPS[grain][1], day, n=_STEPS[grain][0])
        seed = exp.select(named(terms.first_day(first, grain), self.start), named(stop, self.end))
        more = select_from(calendar.buckets, [following, last]).where(following < last)
        statement.put(calendar.buckets, exp.union(seed, more, distinct=False))

        start = self._call("greatest", day, first) if lower else day
        end = self._call("least", following, last) if upper else following
        keys = [terms.first_day(day, str(bucket.grain)) for bucket in axis]
        query = select_from(calendar.buckets).where(day < last)
        if by_days:
            start, end = exp.Min(this=start), exp.Max(this=end)
            query.group_by(*(key.copy() for key in keys), copy=False)
        names = [statement.keys(bucket)[0] for bucket in axis]
        columns = [*map(named, keys, names), named(start, self.start), named(end, self.end)]
        statement.put(calendar.name, query.select(*columns, copy=False))

    def _extreme(self, pick: type[exp.AggFunc], dates: list[Ref]) -> exp.Expr:
        terms, schema = self._statement.terms, self._statement.schema
        each = [
            exp.select(named(self._call("date", pick(this=terms.moment(date))), "day")).from_(
                table_node(schema.table(schema.tables_of(date)[0]))
            )
            for date in dates
        ]
        if len(each) == 1:
            return each[0].subquery()
        every = exp.union(*each, distinct=False).subquery("days")
        return exp.select(pick(this=column("day"))).from_(every).subquery()

    def _moved(self, move: str, one_day: bool) -> tuple[exp.Expr, exp.Expr]:
        """The same steps as `moves.moved`, in SQL."""
        start, end = column(self.start), column(self.end)
        kind, *given = move.split(":")
        terms = self._statement.terms
        if given == ["ever"]:
            return start, end
        if kind == "before":
            return self._days(start, -1), start
        if kind == "to_date":
            unit, fiscal = given[0].removeprefix("fiscal_"), given[0] == "fiscal_year"
            return terms.first_day(self._days(end, -1), unit, fiscal=fiscal), end
        if kind == "trailing":
            return self._back(end, given[1], int(given[0])), end
        if kind == "first_day":
            start = terms.first_day(start, given[0], fiscal=False)
            return start, self._days(start, 1)
        start, end = (self._back(edge, kind, int(given[0])) for edge in (start, end))
        if _STEPS[kind][1] == "months_on":
            start = self._call("least", start, self._days(end, -1))
        return start, self._days(start, 1) if one_day else end

    def _back(self, day: exp.Expr, unit: str, count: int) -> exp.Expr:
        size, what = _STEPS[unit]
        moved = self._call(what, day, n=-size * count)
        if what == "days_on":
            return moved
        # A day that the month lacks becomes the first of the next.
        following = self._call(what, day, n=1 - size * count)
        return self._call("least", self._call("same_day", moved, day), following)

    def _days(self, day: exp.Expr, count: int) -> exp.Expr:
        return self._call("days_on", day, n=count)
