"""Which date puts a measure's rows into periods, and how finely that date can be cut."""

from collections.abc import Sequence
from datetime import date as Day
from itertools import pairwise

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.conditions import tables_tested
from ttgraph.plans.context import Context
from ttgraph.plans.statement import Statement, column, named
from ttgraph.semantics import FINEST, Ambiguity, Ref, names_a_moment, table_node, word_class

_SAMPLED_ROWS = 20_000
_BUCKET_WORDS = {"month", "quarter", "period"}


def as_ref(name: tuple[str, str]) -> Ref:
    return Ref(table=name[0], column=name[1])


class Dating:
    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._schema = statement.schema
        self.undated: dict[str, None] = {}
        """The tables that the report's period was not applied to."""

    def date(self, context: Context, base: str, *, asked: bool) -> Ref | None:
        """The date of a table's rows. It must be there if `asked` for."""
        schema, metrics = self._schema, self._schema.definitions.metrics
        if context.date:
            return context.date
        for metric in (metrics[name] for name in context.metrics):
            if own := metric.time or (metric.active and metric.active[0]):
                return as_ref(own)
        found = schema.times.of(base) or self._of_record(base)
        for table in self._events(context, base, asked=asked) if found is None else ():
            found = found or schema.times.of(table)
        if found:
            return as_ref(found)
        self._check_readable(base)
        if not asked:
            return None
        dates = schema.times.dates(base)
        raise Ambiguity(
            f"{base} has no date that a period applies to. Name the event or the date, or set "
            f"tables: {{{base}: {{time: {dates[0] if dates else 'COLUMN'}}}}} in the definitions."
        )

    def end(self, context: Context) -> Ref | None:
        """Of a metric of active rows: the date on which a row stops counting."""
        for name in () if context.date else context.metrics:
            metric = self._schema.definitions.metrics[name]
            if metric.time or metric.active:
                return as_ref(metric.active[1]) if metric.active else None
        return None

    def _is_lasting(self, table: str) -> bool:
        return not word_class("things").isdisjoint(self._schema.words(table)[-1:])

    def _of_record(self, base: str) -> tuple[str, str] | None:
        """A return with no date is dated by its order, even if that order is several rows."""
        schema = self._schema
        if word_class("events").isdisjoint(schema.words(base)[-1:]):
            return None
        steps = schema.joins.steps(base)
        events = {step.target for step in steps if schema.times.is_event(step.target)}
        return schema.times.own(events.pop()) if len(events) == 1 else None

    def _events(self, context: Context, base: str, *, asked: bool) -> list[str]:
        """Other tables that the plan reads, whose date can stand for that of a lasting thing."""
        schema = self._schema
        tests = [test.of if isinstance(test, a.Not) else test for test, _ in context.tests]
        tables = [test.table for test in tests if isinstance(test, a.Exists)]
        if asked:
            plain = (test for test in tests if not isinstance(test, a.Having | a.AmongTop))
            tables += [table for test in plain for table in tables_tested(schema, test)]
            groups = (group for group in context.groups if isinstance(group, Ref))
            tables += [table for group in groups for table in schema.tables_of(group)]
            paths = [schema.joins.path(base, table, self._statement.via) for table in tables]
            tables += [step.target for path in paths for step in path]
        return tables

    def _check_readable(self, base: str) -> None:
        """Events whose date cannot be read must not pass for things that have none."""
        schema = self._schema
        parents = [step.target for step in schema.joins.steps(base) if step.up]
        for table in () if self._is_lasting(base) else (base, *parents):
            for each in () if self._is_lasting(table) else schema.table(table).columns:
                words = set(schema.words(table, each.name))
                names = {"date", "timestamp", "datetime"} | (
                    {"month"} if each.kind == "text" else set()
                )
                is_event = not word_class("events").isdisjoint(schema.words(table)[-1:])
                if is_event and names_a_moment(each.name):
                    words = names
                if (
                    words & names
                    and not words & word_class("life")
                    and not schema.times.dates(table)
                ):
                    raise Ambiguity(
                        f"The period cannot be applied, since {table}.{each.name} does not hold "
                        "dates in one known form. Write them as 2024-06-30.",
                        final=True,
                    )

    def check_alike(self, bases: Sequence[str]) -> None:
        """One part of a figure must not cover all time while another covers the period."""
        joins = self._schema.joins
        dated = [base for base in bases if base not in self.undated]
        for base in (base for base in bases if dated and base in self.undated):
            if not self._is_lasting(base) and not any(joins.is_above(base, t) for t in dated):
                raise Ambiguity(
                    f"The period applies to {dated[0]}, but {base} has no date. Set tables: "
                    f"{{{base}: {{time: table.column}}}} in the definitions."
                )

    def finest(self, context: Context, date: Ref) -> str:
        """`month`, `quarter` or `year`, if each row stands for so long. A budget's often does."""
        schema = self._schema
        by_form = FINEST.get(self._statement.terms.form(date), "")
        name = schema.plain(date)
        if context.metrics and (rules := schema.definitions.metrics[context.metrics[-1]].dbt):
            return rules.grain or by_form
        is_target = context.rule(schema.definitions.metrics, "target_of")
        if name is None or not (is_target or _BUCKET_WORDS & set(schema.words(*name)[-1:])):
            return by_form
        days = self._stored_days(date, name[0])
        months = [day.year * 12 + day.month for day in days]
        gap = min((later - earlier for earlier, later in pairwise(months)), default=1)
        if not days or gap == 0:
            return by_form
        if len(days) > 2 and is_target and gap in (3, 12):
            return "quarter" if gap == 3 else "year"
        return by_form or "month"

    def _stored_days(self, date: Ref, table: str) -> list[Day]:
        terms = self._statement.terms
        day = named(terms.dialect.call("day", terms.moment(date)), "day")
        first = exp.select(day).from_(table_node(self._schema.table(table))).limit(_SAMPLED_ROWS)
        query = exp.select(column("day")).distinct().from_(first.subquery("first_rows"))
        rows = self._schema.samples.remembered(query.sql(self._schema.dialect))
        return sorted(Day.fromisoformat(row[0]) for row in rows if row[0])
