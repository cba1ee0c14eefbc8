"""What the data offer where the words name nothing: their usual measures and categories."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property

from sqlglot import exp

from ttgraph.analysis.finished.claims import Pick
from ttgraph.analysis.finished.cubes import Cubes
from ttgraph.plans import Aggregate, Dated, IsNull, Measure, Metric, Not
from ttgraph.reading import counted_by, targets
from ttgraph.semantics import ColumnName, Ref, Refusal, word_class

_PLAIN_SUM = re.compile(r"SUM\(([\"`])[^\"`]+\1\.\1[^\"`]+\1\)", re.IGNORECASE)
MOST_TABLES = 6
MOST_COLUMNS = 8
MOST_METRICS = 60
MOST_CATEGORIES = 30
"""A column with more values holds names, of which any might fit by chance."""


class Stock:
    def __init__(self, cubes: Cubes) -> None:
        self._cubes, self._schema = cubes, cubes.schema
        names = list(self._schema.definitions.metrics)[:MOST_METRICS]
        self.metrics: list[Measure] = [m for m in map(Metric, names) if cubes.home(m)]
        self.targets: dict[Metric, Metric] = targets(self._schema)
        self.slices, self.counts_things = cache(self._slices), cache(self._counts_things)

    @cached_property
    def tables(self) -> list[str]:
        """Those that the metrics are of, and then the others whose rows are events."""
        schema = self._schema
        events = (
            t.name for t in schema.catalog.tables if not t.is_view and schema.times.has(t.name)
        )
        return list(dict.fromkeys([*map(self._cubes.home, self.metrics), *events]))[:MOST_TABLES]

    @cached_property
    def aggregates(self) -> list[Measure]:
        return [measure for table in self.tables for measure in self._of_table(table)]

    @cached_property
    def counts(self) -> list[Measure]:
        """One measure for each kind of thing that is counted: the defined one, if there is one."""
        found = {counted_by(self._schema, m): m for m in reversed(self.metrics + self.aggregates)}
        return [m for things, m in found.items() if things and not isinstance(m, Dated)][::-1]

    @cached_property
    def units(self) -> list[Measure]:
        """The metrics that say how many things were sold."""
        split, words = self._schema.split, word_class("units")
        return [m for m in self.metrics if isinstance(m, Metric) and words & set(split(m.name))]

    def _counts_things(self, measure: Measure) -> bool:
        """Whether it counts things that are, such as customers, and not things that happen."""
        things = counted_by(self._schema, measure)
        if things is None or things.column or not things.table:
            return False
        return not self._schema.times.is_event(things.table)

    def sum_of(self, column: Ref) -> Measure:
        """The metric that is no more than the column's sum, or else that sum."""
        found = (metric for metric in self.metrics if self.summed(metric) == column)
        return next(found, Aggregate("sum", column))

    def summed(self, measure: Measure) -> Ref | None:
        """The column of which a metric is no more than the sum."""
        metric = self._schema.definitions.metrics.get(getattr(measure, "name", ""))
        if metric is None or metric.where or metric.time or metric.snapshot or metric.active:
            return None
        is_sum = _PLAIN_SUM.fullmatch(metric.sql)
        return Ref(table=metric.columns[0][0], column=metric.columns[0][1]) if is_sum else None

    def counting(self, things: Ref) -> Iterator[Measure]:
        """The ways to count a table's rows or a column's values, those that are defined first."""
        schema = self._schema
        yield from (m for m in self.metrics if counted_by(schema, m) == things)
        if things.column or things.defined:
            own = schema.tables_of(things)[0]
            over = [t for t in self.tables if t != own and schema.joins.is_above(own, t)]
            if not schema.times.has(own):
                yield from (Aggregate("distinct", things, over=table) for table in over[:1])
            yield Aggregate("distinct", things)
            return
        below = [
            t for t in self.tables if t != things.table and schema.joins.is_above(things.table, t)
        ]
        if not schema.times.is_event(things.table):
            yield from (Aggregate("distinct", things, over=table) for table in below[:2])
        yield Aggregate("count", things)

    def of_date(self, date: Ref) -> Iterator[Measure]:
        """The rows that fall in the period by this date, and the time they took to reach it."""
        yield Dated(Aggregate("count", Ref(table=date.table)), date)
        if (own := self._own_date(date.table)) and own != (date.table, date.column):
            since = Ref(table=own[0], column=own[1])
            yield Aggregate("avg", date.but(since=since))
            yield Aggregate("avg", date.but(since=since, unit="hour"))

    def _own_date(self, table: str) -> ColumnName | None:
        with suppress(Refusal):
            return self._schema.times.of(table)
        return None

    def _columns(self, table: str) -> list[Ref]:
        return [Ref(table=table, column=c.name) for c in self._schema.table(table).columns]

    def _of_table(self, table: str) -> Iterator[Measure]:
        schema, columns = self._schema, self._columns(table)
        yield Aggregate("count", Ref(table=table))
        for ref in [ref for ref in columns if schema.is_quantity(ref)][:MOST_COLUMNS]:
            yield from (self.sum_of(ref), Aggregate("avg", ref))
        yield from self._values_of_lines(table)
        keys = [ref for ref in columns if not schema.is_unique(table, ref.column)]
        for ref in [r for r in keys if schema.is_identifier(table, r.column)][:MOST_COLUMNS]:
            yield Aggregate("distinct", ref)
        for name in schema.times.dates(table)[:MOST_COLUMNS]:
            if (table, name) != self._own_date(table):
                yield from self.of_date(Ref(table=table, column=name))

    def _values_of_lines(self, table: str) -> Iterator[Measure]:
        """A number of units times an amount for each, which may be held by a parent."""
        schema = self._schema
        parents = [step.target for step in schema.joins.steps(table) if step.up]
        amounts = [r for t in (table, *parents) for r in self._columns(t) if schema.is_quantity(r)]
        for count in schema.columns_in(table, "units")[:1]:
            for each in [ref for ref in amounts if ref != count][: MOST_COLUMNS // 2]:
                sql = " * ".join(self._named(ref) for ref in (count, each))
                yield Aggregate(
                    "sum", Ref(sql=sql, reads=tuple(dict.fromkeys((table, each.table))))
                )

    def _named(self, column: Ref) -> str:
        table = self._schema.table(column.table).bare_name
        return str(exp.column(column.column, table, quoted=True).sql("duckdb"))

    def _slices(self, home: str) -> list[Pick]:
        """Each category of a table's rows, and whether they have reached each of their dates."""
        schema, picks = self._schema, list[Pick]()
        dimensions = (Ref(defined=name) for name in schema.definitions.dimensions)
        defined = {schema.plain(ref): ref for ref in dimensions}
        above = [t for t in schema.joins.near(home) if schema.joins.is_above(t, home)]
        for ref in (ref for table in above[:MOST_TABLES] for ref in self._columns(table)):
            column = ref.table, ref.column
            values, kind = schema.sample(*column).values, schema.column(*column).kind
            if schema.times.form(*column):
                if column != self._own_date(ref.table) and schema.times.is_event(ref.table):
                    picks += [Pick(condition=IsNull(ref)), Pick(condition=Not(IsNull(ref)))]
            elif kind == "boolean" or (kind == "integer" and set(values) == {0, 1}):
                picks += [
                    Pick(ref, value if kind == "boolean" else int(value)) for value in (True, False)
                ]
            elif kind == "text" and 1 < len(values) <= MOST_CATEGORIES:
                repeats = not schema.is_unique(*column) or ref.column in schema.label(ref.table)
                picks += [Pick(defined.get(column, ref), value) for value in values if repeats]
        return picks
