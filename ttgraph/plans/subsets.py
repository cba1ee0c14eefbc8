"""Conditions and groups that rest on a query of their own: "customers with more than 5 orders"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.aggregates import grouped
from ttgraph.plans.conditions import holds_at_zero, within
from ttgraph.plans.context import Context
from ttgraph.plans.dialects import is_null, not_null, ordered
from ttgraph.plans.leaves import leaves
from ttgraph.plans.rows import Grouping, Lookup, Rows, Test
from ttgraph.plans.statement import Statement, column, named, select_from
from ttgraph.plans.traits import traits_of
from ttgraph.semantics import Ref


@dataclass
class Cells:
    """A query with a row for each cell, and no columns yet."""

    query: exp.Select
    keys: dict[a.Group, list[exp.Expr]]
    values: list[exp.Expr]

    def identity(self, group: a.Group) -> list[exp.Expr]:
        return [key.copy() for key in self.keys[group][1:] or self.keys[group]]


Tabulate = Callable[[Context, Sequence[a.Measure], Sequence[a.Condition]], Cells]


class Subsets:
    def __init__(self, statement: Statement, tabulate: Tabulate, root: Context) -> None:
        self._statement = statement
        self._tabulate = tabulate
        self._root = root
        self._made: dict[object, Any] = {}

    def _inner(self, at: Context, groups: tuple[a.Group, ...], **more: Any) -> Context:
        return Context(groups, at.days, date=at.date, nested=True, **more)

    def scalar(self, measure: a.Measure, at: Context) -> exp.Expr:
        inner = measure.of if isinstance(measure, a.Overall) else measure
        cells = self._tabulate(self._inner(at, ()), [inner], ())
        return cells.query.select(cells.values[0], copy=False).subquery(copy=False)

    def member(
        self, test: a.Condition, ours: Grouping, at: Context, loose: tuple[a.Condition, ...]
    ) -> Test:
        key = (test, at.days, at.date, loose)
        if key not in self._made:
            self._made[key] = self._members(test, at, loose)
        query, negated = self._made[key]
        node = within([each.copy() for each in ours.nodes], query.copy(), negated=negated)
        return Test(node, ours.tables)

    def _members(
        self, test: a.Condition, at: Context, loose: tuple[a.Condition, ...]
    ) -> tuple[exp.Select, bool]:
        """The keys that pass the test, or with the flag, those that fail it."""
        if isinstance(test, a.Seen):
            step, keys = self.seen(test, at, ())
            return select_from(step, map(column, keys)), False
        if isinstance(test, a.AmongTop):
            step, keys = self._first(test, self._inner(at, (test.each,), loose=loose))
            return select_from(step, map(column, keys)), False
        assert isinstance(test, a.Having)
        passes = self._zeroed(test.test) if len(leaves(test.test)) > 1 else test.test
        # What has no rows at all is in no group, so there the failures are listed.
        negated = bool(holds_at_zero(test.test, self._sums))
        keep = a.Not(passes, or_unknown=False) if negated else passes
        cells = self._tabulate(self._inner(at, (test.each,), loose=loose), [], [keep])
        return cells.query.select(*cells.identity(test.each), copy=False), negated

    def _sums(self, measure: a.Measure) -> bool:
        return traits_of(self._statement.schema, measure).sums

    def _zeroed(self, test: a.Condition) -> a.Condition:
        """With 0 for a sum over no rows, as where one year has rows and the other has none."""

        def changed(value: Any) -> Any:
            if isinstance(value, a.Measure) and self._sums(value):
                return a.Call("coalesce", (value, a.Number(0)))
            if isinstance(value, tuple):
                return tuple(map(changed, value))
            return self._zeroed(value) if isinstance(value, a.Condition) else value

        if isinstance(test, a.IsNull):
            return test
        return test.but(**{name: changed(value) for name, value in vars(test).items()})

    def _first(self, top: a.AmongTop | a.Top, context: Context) -> tuple[str, tuple[str, ...]]:
        cells = self._tabulate(context.but(ranked=True), [top.by], ())
        keys = cells.identity(top.each)
        order = [ordered(cells.values[0], descending=top.descending)]
        order += [ordered(key, descending=False) for key in cells.keys[top.each]]
        names = tuple(self._statement.fixed(f"top key {at}") for at in range(len(keys)))
        query = cells.query.select(*map(named, keys, names)).order_by(*order).limit(top.count)
        return self._statement.step("top", query), names

    def seen(self, seen: a.Seen, at: Context, axis: tuple[Ref, ...]) -> tuple[str, tuple[str, ...]]:
        """A step with each key that has rows, in each bucket if there are any."""
        at = at.regrouped((*axis, seen.each))
        inner = Context(at.groups, at.days, at.moves, at.bucket, date=at.date, presence=True)
        if (seen, inner) not in self._made:
            cells = self._tabulate(inner.but(asked=at.days is not None), [seen.by], ())
            keys = cells.identity(seen.each)
            names = tuple(self._statement.fixed(f"seen key {n}") for n in range(len(keys)))
            columns = [named(cells.keys[b][0], self._statement.keys(b)[0]) for b in axis]
            query = cells.query.select(*columns, *map(named, keys, names))
            self._made[seen, inner] = self._statement.step("seen", query), names
        found: tuple[str, tuple[str, ...]] = self._made[seen, inner]
        return found

    def top(self, top: a.Top, each: Grouping) -> Grouping:
        """Its nodes are the name, whether the row is `Other`, and the key. `Other` has no name."""
        if top not in self._made:
            # One ranking serves every measure, or last year's column would list last year's best.
            self._made[top] = self._first(top, self._root.regrouped((top.each,)))
        step, names = self._made[top]
        keys = each.nodes[1:] or each.nodes
        on = tuple(column(name, step).eq(key) for name, key in zip(names, keys, strict=True))
        is_other = is_null(column(names[0], step))
        name = exp.case().when(not_null(column(names[0], step)), each.nodes[0])
        flag = exp.case().when(is_other, "1").else_("0")
        nodes = (name, flag, *(column(name, step) for name in names))
        return Grouping(nodes, each.tables, (Lookup(step, on),))

    def cohort(self, group: a.Cohort | a.Age, each: Grouping, base: str, date: Ref) -> Grouping:
        statement, terms = self._statement, self._statement.terms
        dated = statement.schema.tables_of(date)
        rows, first = Rows(statement, base), statement.fixed("first day")
        rows.reach((*each.tables, *dated), required=True)
        rows.require(not_null(each.nodes[0]))
        keys = {statement.fixed(f"first key {n}"): key.copy() for n, key in enumerate(each.nodes)}
        day = terms.dialect.call("date", exp.Min(this=terms.moment(date)))
        step = statement.step("firsts", grouped(statement, rows.select([]), keys, {first: day}))
        lookup = Lookup(step, tuple(column(name, step).eq(key) for name, key in keys.items()))
        start = terms.first_day(column(first, step), group.grain)
        if isinstance(group, a.Cohort):
            return Grouping((start,), each.tables, (lookup,))
        age = terms.buckets_between(
            start, terms.first_day(terms.moment(date), group.grain), group.grain
        )
        return Grouping((age,), (*each.tables, *dated), (lookup,))
