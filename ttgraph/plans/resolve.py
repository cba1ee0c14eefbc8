"""Makes explicit what a plan leaves implied: spellings, dates, the period and the order."""

from typing import Any, TypeVar

from ttgraph.plans.conditions import tables_tested
from ttgraph.plans.measures import home_of
from ttgraph.plans.plan import Filter, Measure, Order, Plan, Share, Span
from ttgraph.plans.query import Occasion
from ttgraph.semantics import Ambiguity, Node, Ref, Refusal, Schema

_T = TypeVar("_T")


def spelt(schema: Schema, part: _T) -> _T:
    """With every table and column spelt as in the catalog. Refuses any that is not there."""
    result: Any = part
    if isinstance(part, tuple):
        result = tuple(spelt(schema, item) for item in part)
    elif isinstance(part, Node):
        changes: dict[str, Any] = {
            name: spelt(schema, value)
            for name, value in part.__dict__.items()
            if value and isinstance(value, Node | tuple)
        }
        if isinstance(part, Ref) and part.table:
            changes["table"] = schema.table(part.table).name
            changes["column"] = part.column and schema.column(part.table, part.column).name
        result = part.but(**changes) if changes else part
    same: _T = result
    return same


class Settled:
    """A plan's period and conditions, worked out for each table that it measures or lists."""

    def __init__(self, schema: Schema, plan: Plan, occasion: Occasion) -> None:
        self.schema = schema
        self.occasion = occasion
        self.dates: list[Ref] = []
        """The dates that the period was applied to."""
        plan = spelt(schema, plan)
        if plan.share and not plan.share.part and not plan.groups:
            if not plan.filters:
                raise Refusal("It does not say which part the share is of. Name one.")
            plan = plan.but(share=Share(part=plan.filters), filters=())
        if (plan.share or plan.comparison) and not plan.measures:
            raise Refusal("It does not say which measure to compare. Name one.")
        self.plan = plan
        self.span = plan.period or (Span() if occasion.period else None)
        if self.span and self.span.bound == "ever":
            self.span = None

    @property
    def order(self) -> list[Order]:
        plan = self.plan
        if plan.order or not plan.measures:
            return list(plan.order)
        buckets = [group for group in plan.groups if is_time(self.schema, group)]
        if buckets and not plan.limit:
            return [Order(by=group, descending=False) for group in buckets]
        return [Order(by=plan.measures[0])]

    def date(self, base: str, *, asked: bool) -> Ref | None:
        """The date that periods apply to for a table's rows. It must be there if `asked` for."""
        plan, times = self.plan, self.schema.times
        if plan.time:
            return plan.time
        found = times.of(base)
        for table in self._events(base, asked=asked) if found is None else ():
            found = found or times.of(table)
        if found:
            return Ref(table=found[0], column=found[1])
        if not asked:
            return None
        dates = times.dates(base)
        raise Ambiguity(
            f"{base} has no date that a period applies to. Name the event or the date, or set "
            f"tables: {{{base}: {{time: {dates[0] if dates else 'COLUMN'}}}}} in the definitions."
        )

    def _events(self, base: str, *, asked: bool) -> list[str]:
        """Other tables that the plan reads, whose date can stand for that of a lasting thing."""
        tables = [each.on.table for each in self.plan.filters if each.op == "exists"]
        if asked:
            plain = (each for each in self.plan.filters if not each.measure)
            tables += [table for each in plain for table in tables_tested(self.schema, each)]
            tables += [t for group in self.plan.groups for t in self.schema.tables_of(group)]
            paths = (self.schema.joins.path(base, table, self.plan.via) for table in tables[:])
            tables += [step.target for path in paths for step in path]
        return tables

    def group(self, group: Ref, base: str) -> Ref:
        if group.table or group.defined:
            return group
        date = self.date(base, asked=True) if group.grain else None
        if date is None:
            raise Refusal("A grouping names nothing.")
        return date.but(grain=group.grain)

    def filters(self, base: str, span: Span | None, *more: Filter) -> tuple[Filter, ...]:
        """The plan's conditions on a table's rows, with the period among them."""
        given = [*self.plan.filters, *more]
        nested = [each for each in given if each.measure]
        plain = [each for each in given if not each.measure]
        inherited = [each for each in plain if each.op != "exists"]
        homes = [home_of(self.schema, each.measure) for each in nested if each.measure]
        moved = [
            each
            for each in inherited
            if not self._above(each, base) and any(self._above(each, home) for home in homes)
        ]
        result = [self._dated(each, span) for each in plain if each not in moved]
        result += [self._nested(each, inherited, span) for each in nested]
        if span:
            inside = any(self.schema.times.has(home) for home in homes)
            date = self.date(base, asked=self.plan.period is not None and not inside)
            if date and not (inside and not self.schema.joins.is_above(date.table, base)):
                self.dates.append(date)
                result.append(Filter(on=date, op="during", values=(span,)))
        return tuple(result)

    def _above(self, each: Filter, base: str) -> bool:
        tables = tables_tested(self.schema, each)
        return all(self.schema.joins.is_above(table, base, self.plan.via) for table in tables)

    def _nested(self, each: Filter, inherited: list[Filter], span: Span | None) -> Filter:
        if each.measure is None:
            return each
        home = home_of(self.schema, each.measure)
        extra = [other for other in inherited if self._above(other, home)]
        return each.but(measure=self._limited(each.measure, extra, span))

    def _dated(self, each: Filter, span: Span | None) -> Filter:
        """With the period on each measure among its values: above that period's average."""
        if not any(isinstance(value, Measure) for value in each.values):
            return each
        values = [self._limited(v, [], span) if isinstance(v, Measure) else v for v in each.values]
        return each.but(values=tuple(values))

    def _limited(self, measure: Measure, extra: list[Filter], span: Span | None) -> Measure:
        home = home_of(self.schema, measure)
        filters = [*measure.filters, *extra]
        own = self.schema.times.of(home) if span and not self.plan.time else None
        date = Ref(table=own[0], column=own[1]) if own else self.plan.time
        if span and date and self.schema.joins.is_above(date.table, home):
            self.dates.append(date)
            filters.append(Filter(on=date, op="during", values=(span,)))
        per = measure.per and self._limited(measure.per, extra, span)
        return measure.but(filters=tuple(filters), per=per)


def is_time(schema: Schema, ref: Ref) -> bool:
    column = schema.plain(ref)
    return bool(ref.grain or (column and not ref.since and schema.times.form(*column)))
