"""The second pass: each set of rows is aggregated by itself, at its own grain."""

from dataclasses import dataclass

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.aggregates import grouped, regathered
from ttgraph.plans.calendar import Calendars
from ttgraph.plans.days import TODAY, Days
from ttgraph.plans.dialects import is_null, not_null
from ttgraph.plans.leaves import argument, with_argument
from ttgraph.plans.moves import open_edges
from ttgraph.plans.rows import Grouping, Rows, Test
from ttgraph.plans.statement import Statement, column, join, named, select_from
from ttgraph.semantics import Ambiguity, Ref, Refusal

Columns = dict[str, exp.Expr]


@dataclass(frozen=True)
class Sighting:
    """A `Seen` that differs from bucket to bucket."""

    step: str
    each: Grouping
    keys: tuple[str, ...]
    negated: bool


@dataclass(frozen=True)
class Block:
    """One set of rows."""

    base: str
    tests: tuple[a.Condition, ...]
    groups: tuple[tuple[a.Group, Grouping], ...]
    """All but those of `axis`."""
    axis: tuple[Ref, ...] = ()
    date: Ref | None = None
    """Set if the block is limited or bucketed in time."""
    days: Days | None = None
    moves: tuple[str, ...] = ()
    whole: str = ""
    """The unit that the date cannot be cut finer than."""
    end: Ref | None = None
    """Set if its rows are active from `date` until this one."""
    snapshot: str = ""
    snapshot_per: tuple[Grouping, ...] | None = None
    """Set if the day is chosen among the tested rows, and for each value of these."""
    sightings: tuple[Sighting, ...] = ()
    ranked: bool = False


class Blocks:
    def __init__(self, statement: Statement, calendars: Calendars) -> None:
        self._statement = statement
        self._terms = statement.terms
        self._calendars = calendars
        self._day = statement.fixed("on day")

    def select(self, block: Block, values: Columns, reads: list[str]) -> exp.Select:
        """A row for each cell that has rows, with the aggregates in `values`."""
        statement, terms = self._statement, self._terms
        if block.date and block.axis:
            self._calendars.cover(block.axis, block.days, block.date)
        if block.snapshot or block.sightings or (block.axis and (block.moves or block.end)):
            return self._by_calendar(block, values, reads)
        buckets = []
        for bucket in block.axis if block.date else ():
            assert block.date
            node = terms.bucket_start(block.date.but(grain=bucket.grain))
            buckets.append((bucket, Grouping((node,), statement.schema.tables_of(block.date))))
        rows, keys = self._rows(block, [*buckets, *block.groups], self._in_period(block), values)
        rows.reach(reads, required=False)
        return grouped(statement, rows.select([]), keys, values)

    def _rows(
        self,
        block: Block,
        groups: list[tuple[a.Group, Grouping]],
        more: list[a.Condition],
        values: Columns,
    ) -> tuple[Rows, Columns]:
        rows = Rows(self._statement, block.base)
        keys: Columns = {}
        rows.add([*block.tests, *more], [each for _, each in groups], whole=not block.ranked)
        if any(isinstance(value, exp.Sum) for value in values.values()):
            self._check_grain(rows)
        for group, grouping in groups:
            nodes = rows.group(grouping)
            keys |= dict(zip(self._statement.keys(group, len(nodes)), nodes, strict=True))
            if getattr(group, "grain", None) or (block.ranked and not isinstance(group, a.Top)):
                rows.require(not_null(nodes[-1]))
        return rows, keys

    def _in_period(self, block: Block) -> list[a.Condition]:
        terms, schema, days = self._terms, self._statement.schema, block.days
        if block.date and block.end:
            close = terms.edge(days if days and days.has("end") else Days(TODAY), "end")
            ended = terms.limit(block.end, close, lower=True)
            started = terms.limit(block.date, close, lower=False)
            lasts = exp.paren(exp.or_(is_null(terms.present(block.end)), ended))
            return [
                Test(started, schema.tables_of(block.date)),
                Test(lasts, schema.tables_of(block.end), of_null=True),
            ]
        if block.date is None or days is None:
            return []
        return [Test(terms.during(block.date, days, block.whole), schema.tables_of(block.date))]

    def _by_calendar(self, block: Block, values: Columns, reads: list[str]) -> exp.Select:
        """The rows are gathered by day, and each cell then takes the days of its own window."""
        statement, calendars = self._statement, self._calendars
        calendar = None
        if block.axis:
            ends_today = block.end is not None
            calendar = calendars.step(block.axis, block.days, block.moves, ends_today=ends_today)
            for edge in ("start", "end") if block.days and block.whole else ():
                if block.days and block.days.has(edge):
                    self._terms.edge(block.days, edge, block.whole, block.date)
        in_time = self._in_reach(block, calendar)
        rows, keys = self._rows(block, list(block.groups), in_time, values)
        rows.reach(reads, required=False)
        inner_keys = dict(keys)
        for name, date in ((self._day, block.date), (statement.fixed("ends on"), block.end)):
            if date:
                rows.reach(statement.schema.tables_of(date), required=False)
                inner_keys[name] = self._terms.dialect.call("date", self._terms.moment(date))
        extra = [*(seen.each for seen in block.sightings), *(block.snapshot_per or ())]
        rows.add([], extra, whole=True)
        for number, each in enumerate(extra):
            inner_keys |= dict(zip(self._extra(number, each), rows.group(each), strict=True))
        is_open = "start" in open_edges(block.moves) and not (block.end or block.snapshot)
        if is_open and not values:
            # All that matters is the first day on which a group had a row.
            first: Columns = {self._day: exp.Min(this=inner_keys.pop(self._day))}
            inner, outer = grouped(statement, rows.select([]), inner_keys, first), values
        else:
            inner, outer = self._by_day(rows, inner_keys, values)
        by_day = statement.step("by day", inner)
        query = select_from(by_day)
        cell_keys = {name: column(name, by_day) for name in keys}
        if block.snapshot:
            calendar = self._snapshot_days(block, calendar, in_time)
        assert calendar
        join(query, calendar, self._reads(block, by_day, calendar))
        for bucket in block.axis:
            name = statement.keys(bucket)[0]
            cell_keys[name] = column(name, calendar)
        for number, seen in enumerate(block.sightings):
            self._sight(
                query,
                seen,
                [column(n, by_day) for n in self._extra(number, seen.each)],
                block,
                calendar,
            )
        if block.snapshot == "average":
            return self._averaged(query, cell_keys, outer, values, calendar)
        return grouped(statement, query, cell_keys, outer)

    def _extra(self, number: int, each: Grouping) -> list[str]:
        return [self._statement.fixed(f"key {number} {at}") for at in range(len(each.nodes))]

    def _by_day(self, rows: Rows, keys: Columns, values: Columns) -> tuple[exp.Select, Columns]:
        """The step that holds the rows, as few as will do, and the aggregates over that step."""
        if pair := regathered(self._statement, values):
            return grouped(self._statement, rows.select([]), keys, pair[0]), pair[1]
        given = {name: argument(node) for name, node in values.items()}
        columns = {**keys, **{name: node for name, node in given.items() if node is not None}}
        outer = {
            name: node if given[name] is None else with_argument(node, column(name))
            for name, node in values.items()
        }
        query = rows.select([named(node, name) for name, node in columns.items()])
        only_distinct = all(isinstance(node.this, exp.Distinct) for node in values.values())
        return query.distinct() if only_distinct else query, outer

    def _in_reach(self, block: Block, calendar: str | None) -> list[a.Condition]:
        """Leaves out the rows that no cell reads."""
        if calendar is None:
            return self._in_period(block)
        assert block.date
        terms, calendars, tests = self._terms, self._calendars, []
        edges: list[tuple[type[exp.AggFunc], str]] = [(exp.Max, calendars.end)]
        if not block.end and "start" not in open_edges(block.moves):
            edges.append((exp.Min, calendars.start))
        for pick, name in edges:
            day = select_from(calendar, [pick(this=column(name))]).subquery()
            tests.append(terms.limit(block.date, day, lower=pick is exp.Min))
        return [Test(exp.and_(*tests), self._statement.schema.tables_of(block.date))]

    def _reads(self, block: Block, by_day: str, calendar: str) -> list[exp.Expr]:
        """When a cell of the calendar reads a day's rows."""
        day = column(self._day, by_day)
        if block.snapshot:
            per = enumerate(block.snapshot_per or (), start=len(block.sightings))
            names = [self._day, *(name for at, each in per for name in self._extra(at, each))]
            return [column(name, by_day).eq(column(name, calendar)) for name in names]
        start, end = (
            column(name, calendar) for name in (self._calendars.start, self._calendars.end)
        )
        if block.end:
            ends = column(self._statement.fixed("ends on"), by_day)
            return [day < end, exp.paren(exp.or_(is_null(ends), ends >= end))]
        widened = any(move.startswith(("to_date", "trailing", "before")) for move in block.moves)
        if any(bucket.grain == "day" for bucket in block.axis) and not widened:
            return [day.eq(start)]
        return [day < end] if "start" in open_edges(block.moves) else [day >= start, day < end]

    def _snapshot_days(self, block: Block, calendar: str | None, in_time: list[a.Condition]) -> str:
        """A step with the day, or for an average the days, on which each cell is read."""
        statement, terms = self._statement, self._terms
        assert block.date
        rows, per = Rows(statement, block.base), block.snapshot_per or ()
        # The day is the same for all groups and filters, or their figures would not add up.
        rows.add([*(() if block.snapshot_per is None else block.tests), *in_time], per, whole=True)
        rows.reach(statement.schema.tables_of(block.date), required=False)
        keys: Columns = {}
        for number, each in enumerate(per, start=len(block.sightings)):
            keys |= dict(zip(self._extra(number, each), rows.group(each), strict=True))
        found = {**keys, self._day: terms.dialect.call("date", terms.moment(block.date))}
        rows.require(not_null(found[self._day]))
        days = statement.step(
            "days", rows.select([named(n, k) for k, n in found.items()]).distinct()
        )
        query, day = select_from(days), column(self._day, days)
        keys = {name: column(name, days) for name in keys}
        if calendar:
            plain = Block(block.base, (), (), block.axis, moves=block.moves)
            join(query, calendar, self._reads(plain, days, calendar))
            names = (statement.keys(bucket)[0] for bucket in block.axis)
            keys |= {name: column(name, calendar) for name in names}
        if block.snapshot != "average":
            pick = exp.Max if block.snapshot == "last" else exp.Min
            return statement.step(
                "read on", grouped(statement, query, keys, {self._day: pick(this=day)})
            )
        count = exp.Window(
            this=exp.Count(this=exp.Star()), partition_by=[k.copy() for k in keys.values()]
        )
        columns = {**keys, self._day: day, statement.fixed("day count"): count}
        return statement.step("read on", query.select(*(named(n, k) for k, n in columns.items())))

    def _averaged(
        self, query: exp.Select, keys: Columns, outer: Columns, values: Columns, days: str
    ) -> exp.Select:
        """The mean of the daily figures. A group with no rows on one of the days has 0 on it."""
        statement, count = self._statement, self._statement.fixed("day count")
        daily = {**keys, **{name: column(name, days) for name in (self._day, count)}}
        step = statement.step("each day", grouped(statement, query, daily, outer))
        means = {
            name: self._terms.dialect.divided(
                exp.Sum(this=column(name)), exp.Max(this=column(count))
            )
            if isinstance(node, exp.Sum | exp.Count)
            else exp.Avg(this=column(name))
            for name, node in values.items()
        }
        return grouped(statement, select_from(step), {name: column(name) for name in keys}, means)

    def _sight(
        self, query: exp.Select, seen: Sighting, ours: list[exp.Expr], block: Block, calendar: str
    ) -> None:
        on = [column(key, seen.step).eq(own) for key, own in zip(seen.keys, ours, strict=True)]
        for bucket in block.axis:
            name = self._statement.keys(bucket)[0]
            on.append(column(name, seen.step).eq(column(name, calendar)))
        if any(each.this.name == seen.step for each in query.args["joins"]):
            raise Refusal("It tests twice whether the same rows were seen. Leave one test out.")
        join(query, seen.step, on, "LEFT")
        key = column(seen.keys[0], seen.step)
        query.where(is_null(key) if seen.negated else not_null(key), copy=False)

    def _check_grain(self, rows: Rows) -> None:
        """Refuse to credit a whole order's total to what only one of its lines is about."""
        schema = self._statement.schema
        for step in rows.branches:
            if (
                step.source != rows.base
                and schema.times.has(step.target)
                and step.source not in self._statement.via
            ):
                raise Ambiguity(
                    f"{rows.base} and {step.target} only share {step.source}, so the sum cannot be "
                    "divided between them. Ask for each apart."
                )
            is_line = schema.times.is_event(step.source) and not schema.times.is_event(step.target)
            if step.source == rows.base and is_line and schema.columns_in(step.target, "additive"):
                raise Ambiguity(
                    f"The sum is over whole rows of {rows.base}, but the question is about their "
                    f"lines in {step.target}. Define a metric on {step.target}, or ask for "
                    f'"{rows.base} that contain ...".'
                )
