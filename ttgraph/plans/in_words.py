"""Reads a plan back in plain words."""

from datetime import date, timedelta

from ttgraph.plans.labels import Labels, capital
from ttgraph.plans.measures import home_of
from ttgraph.plans.plan import Comparison, Filter, Measure, Plan, Span
from ttgraph.plans.query import Binding
from ttgraph.plans.resolve import Settled
from ttgraph.plans.terms import Terms
from ttgraph.semantics import Ref


class Reading:
    def __init__(self, terms: Terms, labels: Labels) -> None:
        self._terms = terms
        self._labels = labels
        self._say = labels.say
        self._base = ""

    def of(self, settled: Settled) -> str:
        plan, say, schema = settled.plan, self._say, self._terms.schema
        tables = [table for group in plan.groups for table in schema.tables_of(group)]
        self._base = home_of(schema, plan.measures[0]) if plan.measures else next(iter(tables), "")
        groups = self._listed([self._column(group) for group in plan.groups])
        if plan.measures:
            parts = [self._listed([self._measure(measure) for measure in plan.measures])]
            parts += [say("by", groups)] if groups else []
        else:
            parts = [say("different" if plan.distinct else "listing", groups)]
        if settled.span and settled.dates:
            parts += dict.fromkeys(self._dated(ref, settled.span) for ref in settled.dates)
        if plan.filters:
            parts.append(say("where", self._all(plan.filters)))
        if plan.share:
            part = plan.share.part
            parts.append(say("share_where", self._all(part)) if part else say("share_of_total"))
        if plan.comparison:
            parts.append(self._comparison(plan, plan.comparison, settled.span))
        return capital(say("comma").join([*parts, *self._order(plan)]))

    def _listed(self, names: list[str]) -> str:
        return self._say("list").join(names)

    def _all(self, filters: tuple[Filter, ...]) -> str:
        return self._say("and").join(map(self._filter, filters))

    def _column(self, ref: Ref) -> str:
        """Its name, with its table's if other tables have a column of that name."""
        name, schema = self._labels.name(ref), self._terms.schema
        if ref.column and ref.grain == "day":
            return self._column(ref.but(grain=None))
        if not ref.column or ref.since or ref.grain:
            return name
        owner = self._labels.name(Ref(table=ref.table))
        shared = sum(table.column(ref.column) is not None for table in schema.catalog.tables) > 1
        return self._say("owned", owner, name) if shared and owner not in name else name

    def _measure(self, measure: Measure) -> str:
        plain = measure.but(filters=(), per=None)
        name = self._labels.measure(plain)
        if measure.aggregate == "sum":
            name = self._say("sum_of", self._column(measure.of))
        elif measure.aggregate == "metric" and self._labels.is_sum(plain):
            name = self._say("sum_of", name)
        if measure.filters:
            name = self._say("qualified", name, self._all(measure.filters))
        if measure.per is None:
            return name
        return self._say(
            "percent_of" if measure.percent else "divided", name, self._measure(measure.per)
        )

    def _edge(self, span: Span, edge: str) -> str:
        limit = self._terms.edge(span, edge)
        if isinstance(limit, date):
            return str(limit - timedelta(days=edge == "end"))
        return self._value(limit)

    def _span(self, span: Span) -> str:
        edges = {"in": ("start", "end"), "since": ("start",), "before": ("start",)}
        limits = [self._edge(span, edge) for edge in edges.get(span.bound, ("end",))]
        return self._say(f"span_{span.bound}", *limits)

    def _dated(self, ref: Ref, span: Span) -> str:
        entry = self._terms.schema.definitions.tables.get(ref.table)
        if entry and entry.time == (ref.table, ref.column):
            return self._say("dated", self._labels.rows(ref.table), self._span(span))
        return self._say("with_date", self._column(ref), self._span(span))

    def _value(self, value: object) -> str:
        if isinstance(value, Binding):
            return f"{{{self._terms.parameter(value)}}}"
        if isinstance(value, Span):
            return self._span(value)
        if isinstance(value, Measure) and value.filters and value.aggregate == "max":
            return self._say("the_one", self._all(value.filters))
        if isinstance(value, Measure):
            return self._say("overall", self._measure(value))
        return self._column(value) if isinstance(value, Ref) else str(value)

    def _filter(self, each: Filter) -> str:
        say, key = self._say, f"not {each.op}" if each.negated else each.op
        if each.op == "any":
            return say(key, say("or").join(map(self._filter, each.where)))
        if each.op == "exists":
            text = say(key, self._labels.name(each.on))
            return say("qualified", text, self._all(each.where)) if each.where else text
        if each.op == "defined":
            return say(key, self._labels.name(each.on, "filters"))
        schema = self._terms.schema
        above = (schema.joins.is_above(table, self._base) for table in schema.tables_of(each.on))
        if each.negated and each.op != "null" and self._base and not all(above):
            return say("none_where", self._filter(each.but(negated=False)))
        values = [self._value(value) for value in each.values]
        name = self._column(each.on) if each.on != Ref() else ""
        if each.measure and each.op in ("top", "bottom"):
            return say(each.op, name, values[0], self._measure(each.measure))
        if each.measure:
            measure = self._measure(each.measure)
            name = say("of_each", name, measure) if name else measure
        if each.op == "between":
            return say(key, name, *values)
        return say(key, name, say("or").join(values))

    def _comparison(self, plan: Plan, comparison: Comparison, span: Span | None) -> str:
        if any(group.grain for group in plan.groups) or span is None:
            base = self._say("year_before" if comparison.shift == "year" else "one_before")
        else:
            base = self._span(comparison.base or span.but(shift=comparison.shift or "previous"))
        return self._say(f"compare_{comparison.show}", base)

    def _order(self, plan: Plan) -> list[str]:
        parts = []
        for order in plan.order:
            by = order.by or (None if plan.comparison else next(iter(plan.measures), None))
            name = self._say("change").lower() if by is None else self._sorted(by)
            parts.append(self._say("descending" if order.descending else "ascending", name))
        return [*parts, self._say("limit", plan.limit)] if plan.limit is not None else parts

    def _sorted(self, by: Measure | Ref) -> str:
        return self._column(by) if isinstance(by, Ref) else self._labels.measure(by)
