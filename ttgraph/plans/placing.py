"""Gives each aggregate its block: the plan's conditions and groups, as its own table has them."""

from collections.abc import Iterable
from typing import Any

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.blocks import Block, Sighting
from ttgraph.plans.conditions import (
    Simple,
    conjuncts,
    simple,
    subject,
    tables_tested,
)
from ttgraph.plans.context import Context, has_own_dates, is_axis
from ttgraph.plans.dating import Dating, as_ref
from ttgraph.plans.days import Days
from ttgraph.plans.leaves import SqlTest, home_of, leaves
from ttgraph.plans.parts import walk
from ttgraph.plans.rows import Grouping, Test
from ttgraph.plans.statement import Statement
from ttgraph.plans.subsets import Subsets
from ttgraph.plans.terms import CYCLES, holds_numbers
from ttgraph.semantics import Ambiguity, Ref, Refusal
from ttgraph.sources import GRAINS

_OF_MEASURES = a.Having | a.AmongTop


class Placing:
    """Made for one aggregate: `base` is its table, and `context` what stands around it."""

    def __init__(
        self, statement: Statement, dating: Dating, subsets: Subsets, context: Context, base: str
    ) -> None:
        self._statement, self._dating, self._subsets = statement, dating, subsets
        self._schema, self._terms = statement.schema, statement.terms
        self._context, self._base = context, base
        self._tests = [(part, at) for test, at in context.tests for part in conjuncts(test)]
        nested = (t for test, _ in self._tests for t in walk(test) if isinstance(t, _OF_MEASURES))
        measures = (t.by if isinstance(t, a.AmongTop) else t.test for t in nested)
        self._homes = [home_of(self._schema, leaf) for each in measures for leaf in leaves(each)]

    def block(self) -> Block:
        context, rule = self._context, self._rule
        groups = tuple((g, self.grouping(g)) for g in context.groups if not is_axis(g))
        tests, sightings = [], []
        for test, at in self._tests:
            core = test.of if isinstance(test, a.Not) else test
            if isinstance(core, a.Seen) and context.axis:
                sightings.append(self._sighting(core, at or context, negated=core is not test))
            elif not self._is_about_nested_rows(test):
                tests.append(self._lowered(test, at or context))
        tests += [self._lowered(test, context) for test in context.loose if self._can_take(test)]
        end, snapshot = self._dating.end(context), rule("snapshot") or ""
        date = self._date_in_use(needed=bool(end or snapshot or context.axis))
        whole = self._dating.finest(context, date) if date else ""
        if date:
            self._statement.dates.setdefault(date, snapshot or ("active" if end else ""))
            self._check_cut(date, whole, snapshot)
        if rule("target_of"):
            self._check_target(tests, [grouping for _, grouping in groups])
        per = None
        if snapshot and rule("dbt"):
            names = (self._schema.definitions.metrics[name].dbt for name in context.metrics)
            per = tuple(self.grouping(as_ref(c)) for dbt in names if dbt for c in dbt.snapshot_per)
        return Block(
            self._base, tuple(tests), groups, context.axis, date, context.days if date else None,
            context.moves, whole, end, snapshot, per, tuple(sightings), context.ranked,
        )  # fmt: skip

    def date(self) -> Ref:
        found = self._dating.date(self._context, self._base, asked=True)
        assert found
        return found

    def held(self, ref: Ref) -> Ref:
        """With the event's date for a bare one, and the nearest holder of a shared dimension."""
        if ref == Ref(grain=ref.grain):
            return self.date().but(grain=ref.grain)
        ref = self._schema.nearest(ref, self._base, self._statement.via)
        if ref.defined and self._schema.definitions.only_these_keys:
            self._check_way(ref)
        return ref

    def _check_way(self, ref: Ref) -> None:
        """A name of dbt's spells out its joins, one entity for each."""
        schema, via = self._schema, self._statement.via
        table, own = schema.tables_of(ref)[0], schema.definitions.dimensions[ref.defined].via
        reached = schema.joins.is_above(table, self._base, via)
        path = schema.joins.path(self._base, table, via) if reached else ()
        is_named_way = not own or (path and path[-1].edge.name in own)
        if not (reached and is_named_way and len(path) <= ref.defined.count("__")):
            metric = self._context.metrics[-1] if self._context.metrics else self._base
            raise Refusal(f"{metric} has no {ref.defined}, by the joins of the dbt project.")

    def grouping(self, group: a.Group) -> Grouping:
        terms, schema = self._terms, self._schema
        if isinstance(group, a.Cycle):
            date = self.held(group.date or Ref())
            if unit := self._dating.finest(self._context, date):
                terms.check_holds(date, unit, "month" if group.unit == "month_of_year" else "day")
            return Grouping((terms.cycle(date, group.unit),), schema.tables_of(date))
        if isinstance(group, a.Top):
            return self._subsets.top(group, self.grouping(group.each))
        if isinstance(group, a.Cohort | a.Age):
            if isinstance(group, a.Age) and self._dating.end(self._context):
                raise Refusal("An active row has no one age. Group it by cohort and by month.")
            return self._subsets.cohort(group, self._identity(group.each), self._base, self.date())
        assert isinstance(group, Ref)
        ref = self.held(group)
        if ref.grain:
            return Grouping((terms.bucket_start(ref),), schema.tables_of(ref))
        is_rows = not (ref.column or ref.defined or ref.sql) and schema.key(ref.table)
        return Grouping(
            (terms.shown(ref), *(terms.identity(ref) if is_rows else ())), schema.tables_of(ref)
        )

    def _identity(self, each: Ref) -> Grouping:
        whole = self.grouping(each)
        return Grouping(whole.nodes[1:] or whole.nodes, whole.tables)

    def _rule(self, name: str) -> Any:
        return self._context.rule(self._schema.definitions.metrics, name)

    def _is_above(self, tables: Iterable[str], base: str) -> bool:
        return all(self._schema.joins.is_above(t, base, self._statement.via) for t in tables)

    def _can_take(self, test: a.Condition) -> bool:
        refs = [part for part in walk(test) if isinstance(part, Ref) and part != Ref()]
        if refs and isinstance(test.of if isinstance(test, a.Not) else test, Simple):
            tables = [t for ref in refs for t in self._schema.tables_of(self.held(ref))]
            return self._is_above(tables, self._base)
        return self._is_above(tables_tested(self._schema, test), self._base)

    def _is_about_nested_rows(self, test: a.Condition) -> bool:
        """In "customers with 5 orders on the web", the web is about the orders that are counted."""
        if not self._homes or not _is_plain(test) or self._can_take(test):
            return False
        return any(self._is_above(tables_tested(self._schema, test), h) for h in self._homes)

    def _date_in_use(self, *, needed: bool) -> Ref | None:
        context = self._context
        if needed:
            return self.date()
        if context.days is None:
            return None
        inside = any(map(self._schema.times.has, self._homes))
        date = self._dating.date(context, self._base, asked=context.asked and not inside)
        if date is None:
            self._dating.undated[self._base] = None
        elif (inside or context.nested) and not self._is_above(
            self._schema.tables_of(date), self._base
        ):
            return None
        return date

    def _check_cut(self, date: Ref, whole: str, snapshot: str) -> None:
        context = self._context
        moves = (*context.moves, *(context.days.moves if context.days else ()))
        if "before" in moves and snapshot not in ("", "last"):
            raise Refusal("Only a snapshot that is read on its last day has an opening value.")
        units = [str(bucket.grain) for bucket in context.axis]
        units += [part for move in context.moves for part in move.split(":") if part in GRAINS]
        for unit in units if whole else ():
            self._terms.check_holds(date, whole, unit)

    def _check_target(self, tests: list[a.Condition], groups: list[Grouping]) -> None:
        """A target is never spread over, or picked by, something that it was not set for."""
        tables = [t for test in walk(tuple(tests)) if isinstance(test, Test) for t in test.tables]
        tables += [test.table for test in walk(tuple(tests)) if isinstance(test, a.Exists)]
        for table in (*tables, *(table for group in groups for table in group.tables)):
            if not self._is_above([table], self._base):
                raise Ambiguity(
                    f"{self._context.metrics[-1]} is not set by what this asks of {table}. If "
                    f"{self._base} holds that too, list both columns under one dimension's sql "
                    "in the definitions.",
                    final=True,
                )

    def _sighting(self, seen: a.Seen, at: Context, *, negated: bool) -> Sighting:
        step, keys = self._subsets.seen(seen, at, self._context.axis)
        return Sighting(step, self._identity(seen.each), keys, negated)

    def _lowered(self, test: a.Condition, at: Context) -> a.Condition:
        """With each simple condition as SQL. `at` is the context where it stands."""
        terms, schema = self._terms, self._schema
        match test:
            case a.Not(a.Not(inner, first), second) if first == second:
                return self._lowered(inner, at)
            case a.Not(inner):
                return test.but(of=self._lowered(inner, at))
            case a.And(parts) | a.Or(parts):
                return test.but(parts=tuple(self._lowered(part, at) for part in parts))
            case a.Exists(_, where):
                return test.but(where=tuple(self._lowered(part, at) for part in where))
            case a.Named(name):
                node: exp.Expr = exp.paren(terms.formula(name, "filters"))
                return Test(node, schema.formula(name, "filters").tables)
            case SqlTest(node, tables):
                return Test(exp.paren(node), tables)
            case a.InPeriod(of, spans):
                date = self.held(of)
                whole = self._dating.finest(self._context, date)
                every = [
                    terms.during(date, d, whole) if (d := Days.of(s)) else exp.true() for s in spans
                ]
                node = every[0] if len(every) == 1 else exp.paren(exp.or_(*every))
                return Test(node, schema.tables_of(date))
            case a.Seen() if self._context.axis:
                raise Refusal("By time buckets, a test of what was seen cannot stand under an OR.")
            case a.Having(each) | a.AmongTop(each) | a.Seen(each):
                loose = tuple(t for t, _ in self._tests if _is_plain(t) and not self._rule("dbt"))
                return self._subsets.member(test, self._identity(each), at, loose)
        assert isinstance(test, Simple)
        return self._simple(test, at)

    def _simple(self, test: Simple, at: Context) -> Test:
        terms, of = self._terms, subject(test)
        reached: list[Grouping] = []
        by_size = isinstance(test, a.Between) or getattr(test, "op", "=") not in ("=", "<>")

        def sql(part: Any) -> exp.Expr:
            if isinstance(part, a.Number):
                return terms.value(part.value)
            if isinstance(part, a.Measure):
                return self._subsets.scalar(part, at)
            if isinstance(part, a.Derived):
                reached.append(self.grouping(part))
                return reached[-1].nodes[0].copy()
            if not isinstance(part, Ref):
                return terms.value(_place_in_cycle(of, part))
            ref = self.held(part)
            reached.append(Grouping((), self._schema.tables_of(ref)))
            if isinstance(test, a.IsNull):
                return terms.present(ref)
            numeric = by_size and holds_numbers(self._schema, ref)
            return terms.number(ref) if numeric else terms.shown(ref)

        node = simple(test, sql, terms.dialect)
        return Test(
            node,
            tuple(dict.fromkeys(table for each in reached for table in each.tables)),
            tuple(lookup for each in reached for lookup in each.lookups),
            node.this.copy() if isinstance(test, a.In) else None,
            isinstance(test, a.IsNull) or (isinstance(of, Ref) and bool(of.sql)),
        )


def _place_in_cycle(of: a.Operand, value: Any) -> Any:
    if not isinstance(of, a.Cycle) or not isinstance(value, str):
        return value
    names = CYCLES.get(of.unit, ())
    if value.capitalize() not in names:
        raise Refusal(f"There is no {of.unit} {value!r}. Use {', '.join(names) or '0 to 23'}.")
    return names.index(value.capitalize()) + 1


def _is_plain(test: a.Condition) -> bool:
    """Whether it looks at one row alone, whatever the window."""
    others = _OF_MEASURES | a.Seen | a.Exists
    return not has_own_dates(test) and not any(isinstance(part, others) for part in walk(test))
