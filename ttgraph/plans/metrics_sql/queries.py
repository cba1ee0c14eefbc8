"""Reads a whole query over `metrics` as a plan."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.metrics_sql import functions
from ttgraph.plans.metrics_sql.expressions import Expressions
from ttgraph.plans.metrics_sql.names import Meaning, refuse
from ttgraph.plans.parts import walk
from ttgraph.plans.query import Occasion
from ttgraph.plans.windows import has_window
from ttgraph.semantics import Mistake, Schema, name_key, parse_query_over_metrics

_CLAUSES = {
    *("expressions", "from_", "where", "group", "having", "qualify", "order", "limit", "offset"),
    *("distinct", "with_"),
}
MOST_TOTALLED_GROUPS = 4
"""A cube has a query for each subset of its groups."""
Named = Mapping[str, exp.Expr]


def read_metrics_sql(text: str, schema: Schema, occasion: Occasion) -> a.Plan:
    """The plan of a query. What cannot be compiled safely is refused with the reason."""
    try:
        return _Query(schema, occasion, {}).read(parse_query_over_metrics(text))[0]
    except Mistake as mistake:
        raise refuse(str(mistake)) from None
    except RecursionError:
        raise refuse("The query is nested too deeply. Write it more simply.") from None


class _Query:
    def __init__(self, schema: Schema, occasion: Occasion, named: Named) -> None:
        self._schema, self._occasion, self._named = schema, occasion, dict(named)
        self._reader = Expressions(schema, occasion, lambda query: self._sub(query)[0])

    def _sub(self, query: exp.Expr, without: str = "") -> tuple[a.Plan, dict[str, Meaning]]:
        named = {name: each for name, each in self._named.items() if name != without}
        return _Query(self._schema, self._occasion, named).read(query)

    def read(self, query: exp.Expr) -> tuple[a.Plan, dict[str, Meaning]]:
        """The plan, and what each of its columns is called."""
        query = query.unnest() if isinstance(query, exp.Subquery) else query
        if not isinstance(query, exp.Select) or query.args.get("joins"):
            raise refuse(
                "A query over metrics is one SELECT, with no JOIN or UNION. Select the metrics "
                "side by side, and use FILTER, previous() or last_year() to set them apart."
            )
        for clause in (name for name, given in query.args.items() if given):
            if clause not in _CLAUSES or (
                clause == "distinct" and query.args[clause].args.get("on")
            ):
                raise refuse(f"A query over metrics cannot have {clause.upper()} in this form.")
        for cte in query.ctes:
            self._named[cte.alias.casefold()] = cte.this
        source = query.args["from_"].this if query.args.get("from_") else exp.Null()
        name = source.name.casefold() if isinstance(source, exp.Table) else ""
        if isinstance(source, exp.Subquery) or (name in self._named and not source.text("db")):
            return self._over(query, *self._sub(self._named.get(name, source), name))
        if name != "metrics":
            raise refuse(
                f"A query over metrics cannot also read {source.sql('duckdb')}. Name that table's "
                "columns as table.column, with FROM metrics alone."
            )
        self._reader.alias = source.alias
        where = query.args.get("where")
        given = self._reader.where(where.this if where else None)
        self._reader.period = given.get("period")
        return self._selected(query, given)

    def _selected(
        self, query: exp.Select, given: dict[str, Any]
    ) -> tuple[a.Plan, dict[str, Meaning]]:
        reader, columns = self._reader, []
        called: dict[str, Meaning] = {}
        for item in query.expressions:
            if isinstance(item, exp.Star):
                raise refuse("SELECT * is not offered over metrics. Name the metrics and groups.")
            columns.append(a.Heading(reader.operand(item.unalias()), item.alias))
            called[name_key(item.output_name)] = columns[-1].of
            reader.aliases |= {name_key(item.alias): columns[-1].of} if item.alias else {}
        shown = [heading.of for heading in columns]

        def placed(node: exp.Expr) -> a.Operand:
            if not node.is_int:
                return reader.operand(node)
            if not 0 < node.to_py() <= len(shown):
                raise refuse(f"There is no column {node.name}, for only {len(shown)} are selected.")
            return shown[int(node.name) - 1]

        by, totals = _grouped_by(query.args.get("group"), placed)
        groups = tuple(
            dict.fromkeys(
                g for g in (*given.pop("groups", ()), *shown, *by) if not isinstance(g, a.Measure)
            )
        )
        clauses = filter(None, (query.args.get("having"), query.args.get("qualify")))
        keep = [*given.pop("keep", ()), *(t for c in clauses for t in _tests(reader, c.this))]
        order = _order(query, placed)
        measures = [each for each in shown if isinstance(each, a.Measure)]
        needed = (part for part in walk((tuple(keep), order)) if isinstance(part, a.Measure))
        unshown = [] if measures else list(needed)[:1]
        hidden = [a.Heading(each, hidden=True) for each in (*groups, *unshown) if each not in shown]
        is_plain = shown == [*groups, *measures] and not any(heading.title for heading in columns)
        labelled = any(functions.is_label(item.unalias()) for item in query.expressions)
        plan = a.Plan(
            (*measures, *unshown),
            groups,
            keep=tuple(keep),
            order=order,
            limit=_count(query, "limit"),
            ranks_missing=bool(query.args.get("limit") and groups),
            offset=_count(query, "offset") or 0,
            distinct=not measures and not unshown,
            totals=tuple(tuple(g for g in groups if g not in left_out) for left_out in totals),
            headings=() if is_plain and not hidden else (*columns, *hidden),
            **{
                "first_days": not labelled and any(getattr(g, "grain", None) for g in groups),
                **given,
            },
        )
        if query.args.get("distinct") and hidden and measures:
            raise refuse("DISTINCT cannot be put to metrics. Leave it out.")
        return plan, called

    def _over(
        self, query: exp.Select, inner: a.Plan, called: dict[str, Meaning]
    ) -> tuple[a.Plan, dict[str, Meaning]]:
        """A query over the rows of another."""
        if inner.totals or not inner.measures:
            raise refuse("A subquery over metrics must select a metric, and have no totals.")
        reader = self._reader
        reader.inner = called
        keep = [*inner.keep, *_as_rank(inner)]
        late = has_window((*inner.measures, *keep))
        for test in _tests(reader, query.args["where"].this) if query.args.get("where") else ():
            # It must see the windows' results, and not change the rows that they run over.
            after = a.Compare(a.Window("count", a.Number(1)), ">", 0)
            keep.append(a.And((test, after)) if late and not has_window(test) else test)
        given = {"where": inner.where, "period": inner.period, "time": inner.time, "via": inner.via}
        own = (
            node
            for item in query.iter_expressions()
            if not isinstance(item, exp.From | exp.With)
            for node in item.find_all(exp.AggFunc)
        )
        if not any(not isinstance(node.parent, exp.Window) for node in own):
            if late and any(item.find(exp.Window) for item in query.expressions):
                raise refuse("A window cannot run over a subquery that has a window or a LIMIT.")
            keep += _present(inner)
            more = {"groups": inner.groups, "keep": keep, "first_days": inner.first_days}
            return self._selected(query, given | more)

        def rollup(function: a.Function, of: a.Operand | None, fraction: float | None) -> a.Measure:
            counted = of is None or (function in ("count", "distinct") and inner.groups == (of,))
            if not inner.groups or not (counted or isinstance(of, a.Measure)):
                raise refuse("An aggregate over a subquery takes one of its metrics, or COUNT(*).")
            if counted:
                tests = [
                    *keep,
                    *_present(inner, always=True),
                    *([a.Not(a.IsNull(of))] if of else []),
                ]
                return a.Rollup("count", a.Number(1), inner.groups, tuple(tests))
            assert isinstance(of, a.Measure)
            return a.Rollup(function, of, inner.groups, (*keep, *_present(inner)), fraction)

        reader.rollup = rollup
        plan, names = self._selected(query, given)
        if loose := [m for m in plan.measures if m in inner.measures]:
            name = next(name for name, each in called.items() if each == loose[0])
            raise refuse(f"{name} stands beside an aggregate. Put it in one too.")
        return plan, names


def _present(inner: a.Plan, *, always: bool = False) -> list[a.Condition]:
    """Tests that always hold, and that give the subquery a row wherever any of its metrics has."""
    measures = inner.measures if always or inner.measures[1:] else ()
    return [a.Or((a.IsNull(m), a.Not(a.IsNull(m)))) for m in measures if not has_window(m)]


def _as_rank(plan: a.Plan) -> list[a.Condition]:
    """A subquery's LIMIT, as a test of its rows."""
    if plan.limit is None:
        return []
    if not plan.order or has_window(plan.keep):
        raise refuse("A subquery's LIMIT needs an ORDER BY, and cannot follow QUALIFY.")
    place = a.Window("row_number", order=plan.order)
    return [a.Between(place, plan.offset + 1, plan.offset + plan.limit)]


def _tests(reader: Expressions, node: exp.Expr) -> tuple[a.Condition, ...]:
    test = reader.condition(node, of_rows=False)
    # Under QUALIFY all the parts wait for the windows, so they stay together.
    return test.parts if isinstance(test, a.And) and not has_window(test) else (test,)


def _grouped_by(clause: exp.Expr | None, placed: Any) -> tuple[list[a.Operand], list[set[Any]]]:
    """The groups, and for each total the ones that it leaves out."""
    groups: list[a.Operand] = []
    totals: list[set[Any]] = []
    for item in clause.iter_expressions() if clause else ():
        if isinstance(item, exp.GroupingSets):
            written = [
                [s.this]
                if isinstance(s, exp.Paren)
                else s.expressions
                if isinstance(s, exp.Tuple)
                else [s]
                for s in item.expressions
            ]
            sets = [[placed(node) for node in nodes] for nodes in written]
            own = list(dict.fromkeys(group for each in sets for group in each))
            if not any(set(each) == set(own) for each in sets):
                raise refuse("One of the GROUPING SETS must have all the groups.")
            left_out = [set(own) - set(each) for each in sets]
        elif isinstance(item, exp.Rollup | exp.Cube):
            own = [placed(node) for node in item.expressions]
            left_out = [set(own[at:]) for at in reversed(range(len(own)))]
            if isinstance(item, exp.Cube) and len(own) <= MOST_TOTALLED_GROUPS:
                sizes = range(1, len(own) + 1)
                left_out = [set(each) for size in sizes for each in combinations(own, size)]
        else:
            own, left_out = [placed(item)], []
        if left_out and (totals or len(own) > MOST_TOTALLED_GROUPS):
            raise refuse(f"Totals take one ROLLUP or CUBE, of up to {MOST_TOTALLED_GROUPS} groups.")
        groups += own
        totals += filter(None, left_out)
    if any(isinstance(group, a.Measure) for group in groups):
        raise refuse("It is grouped by a metric. Group by a dimension or a column.")
    return groups, totals


def _order(query: exp.Select, placed: Any) -> tuple[a.Order, ...]:
    items = query.args["order"].expressions if query.args.get("order") else []
    if any(item.args.get("nulls_first") or item.this.name.upper() == "ALL" for item in items):
        raise refuse("Name what to sort by. Missing values always come last.")
    return tuple(a.Order(placed(item.this), bool(item.args.get("desc"))) for item in items)


def _count(query: exp.Select, clause: str) -> int | None:
    given = query.args.get(clause)
    if given is None:
        return None
    if not (given.expression and given.expression.is_int) or given.args.get("limit_options"):
        raise refuse(f"{clause.upper()} takes a whole number.")
    return int(given.expression.to_py())
