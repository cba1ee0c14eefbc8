"""The third pass: the blocks are put side by side, one row for each cell."""

from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.aggregates import Columns, grouped
from ttgraph.plans.arithmetic import Arithmetic, Composed
from ttgraph.plans.blocks import Block, Blocks
from ttgraph.plans.calendar import Calendars
from ttgraph.plans.context import Context, is_axis
from ttgraph.plans.dating import Dating
from ttgraph.plans.days import Days, TimeStep
from ttgraph.plans.dialects import or_zero
from ttgraph.plans.leaves import Defined, Leaf, aggregate_of, aggregate_sql, home_of, leaves
from ttgraph.plans.placing import Placing
from ttgraph.plans.statement import Statement, column, join, named, select_from
from ttgraph.plans.subsets import Cells, Subsets
from ttgraph.plans.windows import check_adds_up, has_window, runs_in_time, window_sql
from ttgraph.semantics import Ref, Refusal

_DAY = Ref(grain="day")


class Tables:
    """Makes the tables of cells of one query: the result's, and those that it rests on."""

    def __init__(self, statement: Statement, root: Context) -> None:
        self.statement = statement
        self.dating = Dating(statement)
        self.calendars = Calendars(statement)
        self.blocks = Blocks(statement, self.calendars)
        self.subsets = Subsets(statement, self.cells, root)
        self._steps: dict[object, tuple[str, str]] = {}

    def placing(self, context: Context, base: str) -> Placing:
        return Placing(self.statement, self.dating, self.subsets, context, base)

    def cells(
        self, context: Context, measures: Sequence[a.Measure], keep: Sequence[a.Condition]
    ) -> Cells:
        return _Table(self, context).cells(measures, keep)

    def step(
        self, words: str, context: Context, measure: a.Measure, keep: Sequence[a.Condition] = ()
    ) -> tuple[str, str]:
        """A named step with the groups of `context`, and the name of the measure's column."""
        key = (context, measure, tuple(keep))
        if key not in self._steps:
            cells, name = self.cells(context, [measure], keep), self.statement.name(words)
            query = cells.query.select(*self.key_columns(cells), named(cells.values[0], name))
            self._steps[key] = self.statement.step(f"{words} cells", query), name
        return self._steps[key]

    def key_columns(self, cells: Cells) -> list[exp.Expr]:
        names = self.statement.keys
        return [c for group, nodes in cells.keys.items() for c in map(named, nodes, names(group))]


class _Table:
    def __init__(self, tables: Tables, context: Context) -> None:
        self._tables, self._context = tables, context
        self._statement = tables.statement
        self._schema = tables.statement.schema
        self._blocks: dict[Block, tuple[Columns, list[str]]] = {}
        self._rollups: dict[str, exp.Select] = {}
        self._beside: dict[str, tuple[a.Group, ...]] = {}
        """Steps with fewer groups, which are joined to the cells."""
        self._fills_holes = False
        self._own = self._statement.name("cells")
        self._values: dict[tuple[object, Context], exp.Expr] = {}

    def cells(self, measures: Sequence[a.Measure], keep: Sequence[a.Condition]) -> Cells:
        context, statement = self._context, self._statement
        values = [self._value(measure, context) for measure in measures]
        test = self._arithmetic(context).test
        early = [test(each) for each in keep if not has_window(each)]
        late = [test(each) for each in keep if has_window(each)]
        parts = [self._tables.blocks.select(block, *of) for block, of in self._blocks.items()]
        parts += self._rollups.values()
        if not parts and (context.groups or not self._beside):
            raise Refusal("It names nothing to count or add up for these rows. Name a metric.")
        keys = {group: self._keys(group) for group in context.groups}
        is_simple = len(parts) == 1 and not (self._beside or has_window((*measures, *keep)))
        if is_simple and (flat := self._flattened(parts[0], keys, values, early)):
            return flat
        query = self._joined(parts).where(*early, copy=False)
        if not late:
            return Cells(query, keys, values)
        names = [statement.name("value") for _ in values]
        flag = statement.name("kept")
        query.select(*self._tables.key_columns(Cells(query, keys, [])), copy=False)
        query.select(*map(named, values, names), copy=False)
        query.select(named(exp.case().when(exp.and_(*late), "1"), flag), copy=False)
        step = statement.step("windowed", query)
        keys = {group: [column(name, step) for name in statement.keys(group)] for group in keys}
        kept = select_from(step).where(column(flag, step).eq(1))
        return Cells(kept, keys, [column(name, step) for name in names])

    def _keys(self, group: a.Group) -> list[exp.Expr]:
        if group not in self._context.groups:
            raise Refusal("It sorts or tests by something that it is not grouped by.")
        if not self._statement.has_keys(group):
            # No block has been written yet, so the first one says how many columns there are.
            found = (g for block in self._blocks for own, g in block.groups if own == group)
            self._statement.keys(group, next((len(each.nodes) for each in found), 1))
        return [column(name, self._own) for name in self._statement.keys(group)]

    def _arithmetic(self, context: Context) -> Arithmetic:
        return Arithmetic(
            self._statement.terms,
            lambda part: self._operand(part, context),
            grouped=bool(context.groups),
            strict=bool(context.rule(self._schema.definitions.metrics, "dbt")),
        )

    def _operand(self, part: Any, context: Context) -> exp.Expr:
        return self._value(part, context) if isinstance(part, a.Measure) else self._keys(part)[0]

    def _value(self, measure: a.Measure, context: Context) -> exp.Expr:
        if (measure, context) not in self._values:
            self._values[measure, context] = self._worked_out(measure, context)
        return self._values[measure, context].copy()

    def _worked_out(self, measure: a.Measure, context: Context) -> exp.Expr:
        if isinstance(measure, Leaf):
            return self._leaf(measure, context)
        if isinstance(measure, Composed):
            node = self._arithmetic(context).of(measure)
            self._tables.dating.check_alike([home_of(self._schema, m) for m in leaves(measure)])
            return node
        if isinstance(measure, TimeStep):
            return self._value(measure.of, context.after(measure))
        match measure:
            case Defined():
                return self._defined(measure, context)
            case a.Where(of, conditions):
                at = Context(
                    context.groups, context.days, context.moves, context.bucket, date=context.date
                )
                tests = (*context.tests, *((each, at) for each in conditions))
                return self._value(of, context.but(tests=tests))
            case a.Dated(of, date):
                return self._value(of, context.but(date=date))
            case a.During(of, span):
                days = Days.of(span)
                return self._value(of, context.but(days=days, asked=days is not None))
            case a.Total(of, within):
                groups = tuple(group for group in context.groups if group in within)
                return self._joined_value("total", context.regrouped(groups).but(ranked=False), of)
            case a.Overall(of):
                days = context.regrouped(()).days
                return self._joined_value("overall", Context(days=days, date=context.date), of)
            case a.Rollup():
                return self._rollup(measure, context)
            case a.Window(within=within):
                if not set(within) <= set(context.groups):
                    raise Refusal("A window is partitioned by something that is not selected.")
                self._fills_holes |= runs_in_time(measure)
                value = self._arithmetic(context).value
                return window_sql(self._schema, measure, context, value, self._keys)
        raise Refusal(f"{type(measure).__name__} is no measure.")

    def _defined(self, measure: Defined, context: Context) -> exp.Expr:
        inside = context.but(metrics=(*context.metrics, measure.name))
        rules = self._schema.definitions.metrics[measure.name].dbt
        if not (rules and rules.over_days and context.axis) or _DAY in context.axis:
            return self._value(measure.of, inside)
        place = a.Window(
            "row_number", None, context.groups, (a.Order(_DAY, rules.over_days == "last"),)
        )
        keep = () if rules.over_days == "average" else (a.Compare(place, "=", 1),)
        return self._rollup(a.Rollup("avg", measure.of, (_DAY,), keep), inside)

    def _leaf(self, leaf: Leaf, context: Context) -> exp.Expr:
        terms, base = self._statement.terms, home_of(self._schema, leaf)
        placing = self._tables.placing(context, base)
        values, reads = self._blocks.setdefault(placing.block(), ({}, []))
        if context.presence:
            return exp.Null()
        if isinstance(leaf, a.Aggregate):
            leaf = leaf.but(of=placing.held(leaf.of))
            node, tables = aggregate_sql(terms, leaf), self._schema.tables_of(leaf.of)
            words = f"{leaf.function} {leaf.of.column or leaf.of.defined or leaf.of.table}"
        else:
            node, tables, words = leaf.node, leaf.tables, context.metrics[-1]
        name = next((n for n, known in values.items() if known == node), None)
        name = name or self._statement.name(words)
        values[name] = node.copy()
        reads += tables
        value = column(name, self._own)
        is_strict = context.rule(self._schema.definitions.metrics, "dbt")
        return or_zero(value) if isinstance(node, exp.Count) and not is_strict else value

    def _rollup(self, rollup: a.Rollup, context: Context) -> exp.Expr:
        statement = self._statement
        if context.moves and any(map(is_axis, rollup.per)):
            raise Refusal("An aggregate over time buckets cannot be moved bucket by bucket.")
        if rollup.function == "sum":
            check_adds_up(self._schema, rollup.of, list(rollup.per))
        inner = context.regrouped((*context.groups, *rollup.per))
        step, value = self._tables.step("each", inner, rollup.of, rollup.keep)
        keys = {n: column(n, step) for group in context.groups for n in statement.keys(group)}
        name = statement.name(rollup.function)
        node = aggregate_of(rollup.function, column(value, step), rollup.fraction)
        self._rollups[name] = grouped(statement, select_from(step), keys, {name: node})
        value_here = column(name, self._own)
        return or_zero(value_here) if isinstance(node, exp.Count) else value_here

    def _joined_value(self, words: str, context: Context, measure: a.Measure) -> exp.Expr:
        if context.groups == self._context.groups:
            return self._value(measure, context.but(ranked=self._context.ranked))
        step, name = self._tables.step(words, context, measure)
        self._beside[step] = context.groups
        return column(name, step)

    def _flattened(
        self,
        part: exp.Select,
        keys: dict[a.Group, list[exp.Expr]],
        values: list[exp.Expr],
        tests: list[exp.Expr],
    ) -> Cells | None:
        """The one block itself, so that a simple question gets simple SQL."""
        own = {each.alias: each.this for each in part.expressions}
        by = [own[key.name] for nodes in keys.values() for key in nodes]
        # MySQL cannot tell that an expression on a grouped expression has one value.
        if self._schema.dialect == "mysql" and not all(isinstance(k, exp.Column) for k in by):
            return None
        if tests and not keys:
            return None

        def inlined(node: exp.Expr) -> exp.Expr:
            inner = node.this if isinstance(node, exp.Coalesce) else node
            if not isinstance(inner, exp.Column) or inner.table != self._own:
                return node
            found: exp.Expr = own[inner.name].copy()
            if inner is node:
                return exp.paren(found) if isinstance(found, exp.Binary | exp.Predicate) else found
            return found if isinstance(found, exp.Count) else node

        part.set("expressions", [])
        return Cells(
            part.having(*(test.transform(inlined) for test in tests), copy=False),
            {group: [key.transform(inlined) for key in nodes] for group, nodes in keys.items()},
            [value.transform(inlined) for value in values],
        )

    def _joined(self, parts: list[exp.Select]) -> exp.Select:
        statement = self._statement
        beside = list(self._beside.items())
        if parts:
            whole = parts[0] if len(parts) == 1 and not self._fills_holes else self._united(parts)
            statement.put(self._own, whole)
        query = select_from(self._own if parts else beside.pop(0)[0])
        for step, groups in beside:
            names = [name for group in groups for name in statement.keys(group)]
            on = [
                statement.terms.dialect.same(column(name, step), column(name, self._own))
                for name in names
            ]
            join(query, step, on, "LEFT")
        return query

    def _united(self, parts: list[exp.Select]) -> exp.Select:
        """Each part has null for the others' values, and the rows of one cell are then merged.

        Unlike a join, this keeps a cell that only some parts have, and one whose group is null.
        """
        statement, context = self._statement, self._context
        keys = [name for group in context.groups for name in statement.keys(group)]
        owners: dict[str, str] = {}
        steps = []
        for part in parts:
            steps.append(statement.step("part", part))
            owners |= {c.alias: steps[-1] for c in part.expressions if c.alias not in keys}

        def branch(source: exp.Select, own: dict[str, str]) -> exp.Select:
            names = (*keys, *owners)
            nodes = (column(n, own[n]) if n in own else exp.Null() for n in names)
            return source.select(*map(named, nodes, names), copy=False)

        branches = [
            branch(
                select_from(step),
                {n: step for n in (*keys, *owners) if owners.get(n, step) == step},
            )
            for step in steps
        ]
        if self._fills_holes:
            branches.append(branch(*self._every_cell(steps)))
        if self._schema.dialect == "postgres" and len(branches) > 2:
            # It takes two bare nulls in a row for text, so a branch with no rows gives the types.
            typed = select_from(steps[0]).where(exp.false())
            for step in steps[1:]:
                join(typed, step, [])
            branches.insert(0, branch(typed, dict.fromkeys(keys, steps[0]) | owners))
        union = exp.union(*branches, distinct=False).subquery(statement.fixed("parts"))
        merged: Columns = {name: exp.Max(this=column(name)) for name in owners}
        return grouped(statement, exp.Select().from_(union), {n: column(n) for n in keys}, merged)

    def _every_cell(self, steps: list[str]) -> tuple[exp.Select, dict[str, str]]:
        """Each bucket of the period, for each of the other groups."""
        statement, context = self._statement, self._context
        calendar = self._tables.calendars.step(context.axis, context.days)
        own = {statement.keys(bucket)[0]: calendar for bucket in context.axis}
        query = select_from(calendar)
        if names := [n for g in context.groups if not is_axis(g) for n in statement.keys(g)]:
            each = [select_from(step, map(column, names)).distinct() for step in steps]
            groups = statement.step("groups", exp.union(*each) if each[1:] else each[0])
            join(query, groups, [])
            own |= dict.fromkeys(names, groups)
        return query, own
