"""Compiles a plan to one query, with the meaning of each column and a reading in words."""

from dataclasses import replace

from sqlglot import exp

from ttgraph.plans.blocks import Block, Blocks
from ttgraph.plans.conditions import compared, holds_for_none
from ttgraph.plans.dialects import divided, not_null, or_zero, ordered, wrapped
from ttgraph.plans.in_words import Reading
from ttgraph.plans.labels import Labels
from ttgraph.plans.measures import Leaf, expression, home_of
from ttgraph.plans.plan import Comparison, Filter, Measure, Plan, Span
from ttgraph.plans.query import Occasion, Query
from ttgraph.plans.resolve import Settled, is_time
from ttgraph.plans.rows import Rows
from ttgraph.plans.terms import Terms, holds_numbers
from ttgraph.semantics import Ambiguity, Ref, Refusal, Schema
from ttgraph.sources import Field

Output = tuple[exp.Expr, Field]
_AHEAD = {
    "day": (1, "day"),
    "week": (7, "day"),
    "month": (1, "month"),
    "quarter": (3, "month"),
    "year": (12, "month"),
}
_YEAR_AHEAD = {"week": (364, "day"), "month": (12, "month"), "quarter": (12, "month")}


def compile_plan(schema: Schema, plan: Plan, occasion: Occasion, language: str) -> Query:
    compiler = _Compiler(schema, plan, occasion, language)
    select, outputs = compiler.aggregated() if plan.measures else compiler.listing()
    names: list[str] = []
    for node, field in outputs:
        taken = sum(name.casefold().startswith(field.label[:40].casefold()) for name in names)
        repeated = field.label[:40].casefold() in map(str.casefold, names)
        names.append(f"{field.label[:40]} {taken + 1}" if repeated else field.label[:40])
        select.select(exp.alias_(node, names[-1], quoted=True), copy=False)
    if plan.limit is not None:
        select.limit(max(plan.limit, 0), copy=False)
    settled = compiler.settled
    date = schema.plain(settled.dates[0]) if settled.dates else None
    return Query(
        sql=select.sql(schema.dialect, pretty=True, copy=False),
        source="planner",
        reading=Reading(compiler.terms, compiler.labels).of(settled),
        bindings=compiler.terms.bindings,
        fields=tuple(field for _, field in outputs),
        plan=plan.to_json(),
        event_time=".".join(date) if date else None,
    )


class _Compiler:
    def __init__(self, schema: Schema, plan: Plan, occasion: Occasion, language: str) -> None:
        self.schema = schema
        self.terms = Terms(schema, occasion)
        self.labels = Labels(schema, language)
        self.settled = Settled(schema, plan, occasion)
        self.plan = self.settled.plan
        self.blocks = Blocks(self.terms, plan.via, ranked=plan.limit is not None)
        self.having = [each for each in self.plan.filters if self._is_having(each)]

    def _is_having(self, each: Filter) -> bool:
        """Whether it tests a measure of the plan's own groups, and so needs no subquery."""
        if not each.measure or not self.plan.measures or each.op in ("top", "bottom"):
            return False
        lacking = holds_for_none(each) and not (each.on.column or each.on.defined or each.on.grain)
        own = self.plan.groups == (each.on,) or each.on == Ref()
        return own and not (lacking and each.measure not in self.plan.measures)

    def listing(self) -> tuple[exp.Select, list[Output]]:
        plan, settled, terms = self.plan, self.settled, self.terms
        keys = [order.by for order in plan.order if isinstance(order.by, Ref)]
        if len(keys) < len(plan.order) or not plan.groups:
            raise Refusal("It does not say what to measure or to list. Name a metric or a column.")
        tables = [table for ref in (*plan.groups, *keys) for table in self.schema.tables_of(ref)]
        base = self.schema.lowest(tables or ([plan.time.table] if plan.time else []), plan.via)
        groups = [settled.group(group, base) for group in plan.groups]
        rows = Rows(terms, base, plan.via)
        rows.add(settled.filters(base, settled.span), [*groups, *keys])
        outputs = [(rows.group(group)[0], self.labels.listed(group)) for group in groups]
        sorts = [self._sort_key(key) for key in keys]
        for node in sorts[:1] if plan.limit is not None else ():
            rows.require(not_null(node))
        select = rows.select([])
        if plan.distinct and not sorts:
            select.distinct(copy=False)
        elif plan.distinct:
            select.group_by(*(node.copy() for node, _ in outputs), copy=False)
            picks = (exp.Max if order.descending else exp.Min for order in plan.order)
            sorts = [pick(this=node) for pick, node in zip(picks, sorts, strict=True)]
        order = [
            ordered(n, descending=o.descending) for n, o in zip(sorts, plan.order, strict=True)
        ]
        if plan.limit is not None and not plan.distinct:
            ties = self.schema.key(base)
            order += [ordered(terms.column(base, name), descending=False) for name in ties]
        return select.order_by(*order, copy=False) if order else select, outputs

    def _sort_key(self, ref: Ref) -> exp.Expr:
        if is_time(self.schema, ref) and not ref.grain:
            return (
                self.terms.moment(ref)
                if self.terms.form(ref) in ("dmy", "mdy")
                else self.terms.shown(ref)
            )
        return self.terms.number(ref) if holds_numbers(self.schema, ref) else self.terms.shown(ref)

    def aggregated(self) -> tuple[exp.Select, list[Output]]:
        plan, blocks = self.plan, self.blocks
        self.settled.plan = plan.but(filters=tuple(f for f in plan.filters if f not in self.having))
        outputs = [output for measure in plan.measures for output in self._outputs(measure)]
        tests = [(self._value(each.measure), each) for each in self.having if each.measure]
        sorts = [(self._sorted_by(o.by, outputs), o.descending) for o in self.settled.order]
        timed = plan.comparison is not None and any(group.grain for group in plan.groups)
        present = self._value(plan.measures[0]) if timed else None
        self.settled.plan = plan
        select = blocks.select()
        rows = Rows(self.terms, home_of(self.schema, plan.measures[0]), plan.via)
        for node, each in tests:
            select.having(compared(rows, blocks.resolved(node), each), copy=False)
        if present is not None:
            # The earlier period's last bucket has no later one to stand beside.
            select.having(not_null(present.transform(self._unfilled)), copy=False)
        shown = [nodes[0] for nodes in blocks.groups]
        keys = [(shown[by] if isinstance(by, int) else blocks.resolved(by), d) for by, d in sorts]
        keys += [(node, False) for nodes in blocks.groups for node in nodes]
        if shown:
            first = dict(reversed(keys))
            nodes = dict.fromkeys(node for node, _ in keys)
            select.order_by(*(ordered(node, descending=first[node]) for node in nodes), copy=False)
        groups = [(n.copy(), self.labels.field(g)) for n, g in zip(shown, plan.groups, strict=True)]
        return select, groups + [(blocks.resolved(node), field) for node, field in outputs]

    def _unfilled(self, node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Placeholder):
            return node
        value = self.blocks.resolved(node)
        return value.this if isinstance(value, exp.Coalesce) else value

    def _sorted_by(self, by: Measure | Ref | None, outputs: list[Output]) -> exp.Expr | int:
        """An expression, or the position of a group."""
        if isinstance(by, Ref):
            if by not in self.plan.groups:
                raise Refusal(
                    f"It is sorted by {self.labels.name(by)}, which it is not grouped by."
                )
            return self.plan.groups.index(by)
        if by is not None:
            return self._value(by)
        roles = ("change", "share") if self.plan.comparison or self.plan.share else ()
        return next((node for node, field in outputs if field.role in roles), outputs[0][0])

    def _value(
        self,
        measure: Measure,
        *more: Filter,
        earlier: Comparison | None = None,
        grouped: bool = True,
    ) -> exp.Expr:
        settled = self.settled

        def place(leaf: Leaf) -> exp.Expr:
            groups = [settled.group(g, leaf.base) for g in self.plan.groups] if grouped else []
            bucket = next((group for group in groups if group.grain), None)
            span = self._earlier(earlier, leaf.base) if earlier and not bucket else settled.span
            own = any(each.op == "during" for each in leaf.filters)
            filters = settled.filters(leaf.base, None if own else span, *more, *leaf.filters)
            if earlier and bucket:
                groups, filters = _lined_up(earlier, bucket, groups, filters)
            return self.blocks.place(Block(leaf.base, filters, tuple(groups)), leaf)

        return expression(self.terms, self._dated(measure), place)

    def _dated(self, measure: Measure) -> Measure:
        """With the event's date in place of a bare bucket, as in the average per month."""
        per = measure.per and self._dated(measure.per)
        if measure.of.grain and measure.over:
            return measure.but(of=self.settled.group(measure.of, measure.over), per=per)
        return measure.but(per=per)

    def _earlier(self, comparison: Comparison, base: str) -> Span:
        span = self.settled.span
        if span is None or span.bound != "in":
            raise Ambiguity("A comparison needs a period. Name one, or give --period.", final=True)
        self.settled.date(base, asked=True)
        return comparison.base or span.but(shift=comparison.shift or "previous")

    def _outputs(self, measure: Measure) -> list[Output]:
        plan, say = self.plan, self.labels.say
        field = self.labels.measure_field(measure)
        if plan.share and plan.comparison:
            raise Refusal("The change of a share is beyond the planner. Ask for each period.")
        if plan.share and measure == plan.measures[0]:
            if not field.additive and not self.labels.counts(measure):
                raise Refusal(f"{field.label} does not add up, so nothing has a share of it.")
            part = self._value(measure, *plan.share.part)
            whole = self._value(measure, grouped=bool(plan.share.part))
            share = (
                divided(or_zero(part.copy()), whole, 100.0),
                Field(say("share"), "share", "percent"),
            )
            return [(part, field), share] if plan.groups else [share]
        current = self._value(measure, *(plan.share.part if plan.share else ()))
        if plan.comparison is None:
            return [(current, field)]
        return self._changes(current, self._value(measure, earlier=plan.comparison), field)

    def _changes(self, now: exp.Expr, before: exp.Expr, field: Field) -> list[Output]:
        plan, say = self.plan, self.labels.say
        show = plan.comparison.show if plan.comparison else "all"
        previous = replace(field, label=say("previous", field.label), role="previous")
        both = [(now, field), (before, previous)]
        if plan.groups and field.additive:
            now, before = or_zero(now.copy()), or_zero(before.copy())
        now, before = wrapped(now.copy()), wrapped(before.copy())
        amount = exp.Sub(this=now.copy(), expression=before.copy())
        percent = divided(amount.copy(), exp.Abs(this=before.copy()), 100.0)
        direction = exp.case()
        for test, word in ((exp.GT, "up"), (exp.LT, "down"), (exp.EQ, "flat")):
            # Sums of floats that are equal on paper differ in their last digits.
            change = exp.Anonymous(
                this="ROUND",
                expressions=[exp.Mul(this=exp.paren(amount), expression=exp.convert(10**6))],
            )
            direction = direction.when(
                test(this=change, expression=exp.convert(0)), exp.convert(word)
            )
        changes: dict[str, Output] = {
            "previous": both[1],
            "amount": (amount, replace(field, label=say("change"), role="change")),
            "percent": (percent, Field(say("change_percent"), "change", "percent")),
            "direction": (direction, Field(say("direction"), "direction")),
        }
        if show == "all":
            return [*both, changes["percent"]]
        return [*both, changes[show]] if plan.groups and show != "previous" else [changes[show]]


def _lined_up(
    comparison: Comparison, bucket: Ref, groups: list[Ref], filters: tuple[Filter, ...]
) -> tuple[list[Ref], tuple[Filter, ...]]:
    """The groups and conditions with each date moved on to the bucket that it is compared with."""
    steps = {**_YEAR_AHEAD, "year": _AHEAD["year"]} if comparison.shift == "year" else _AHEAD
    if comparison.base or bucket.grain not in steps:
        raise Refusal(f"That comparison cannot be made by {bucket.grain}. Ask for each period.")
    ahead, date = steps[str(bucket.grain)], bucket.but(grain=None)
    return (
        [group.but(ahead=ahead) if group == bucket else group for group in groups],
        tuple(f.but(on=date.but(ahead=ahead)) if f.on == date else f for f in filters),
    )
