"""Reads one expression of SQL over `metrics` as a measure, a group or a condition."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.metrics_sql import functions
from ttgraph.plans.metrics_sql.names import Meaning, Names, refuse
from ttgraph.plans.metrics_sql.periods import Periods
from ttgraph.plans.metrics_sql.rows import row_expression
from ttgraph.plans.query import Binding, Occasion
from ttgraph.semantics import Ref, Refusal, Schema, name_key

OPERATORS: dict[type, Any] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
COMPARISONS: dict[type, Any] = {
    exp.EQ: "=", exp.NEQ: "<>", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">=",
}  # fmt: skip
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_CALLS: dict[type, Any] = {
    exp.Abs: "abs", exp.Round: "round", exp.Coalesce: "coalesce", exp.Nullif: "nullif",
    exp.Greatest: "greatest", exp.Least: "least",
}  # fmt: skip
_ENDS: dict[tuple[str, str], Any] = {("%", "%"): "contains", ("", "%"): "starts", ("%", ""): "ends"}
_TESTS = (exp.Predicate, exp.Connector, exp.Not, exp.Escape)


def constant(node: exp.Expr) -> a.Value | None:
    """The value of a literal or a parameter, or None if it is neither."""
    node = node.unnest() if isinstance(node, exp.Paren) else node
    if isinstance(node, exp.Placeholder) and node.name:
        return Binding("param", node.name)
    if isinstance(node, exp.Boolean):
        return bool(node.this)
    if isinstance(node, exp.Cast) and node.this.is_string:
        return str(node.this.name)
    if node.is_number:
        number = node.to_py()
        return number if isinstance(number, int) else float(str(number))
    return node.name if node.is_string else None


def _always_holds(node: exp.Expr) -> bool:
    """As `1 = 1` does, with which programs begin a WHERE."""
    is_same = isinstance(node, exp.EQ) and node.this.is_number and node.this == node.expression
    return is_same or node == exp.true()


class Expressions:
    def __init__(
        self,
        schema: Schema,
        occasion: Occasion | None = None,
        subquery: Callable[[exp.Expr], a.Plan] | None = None,
    ) -> None:
        self.schema = schema
        self.names = Names(schema)
        self.periods = Periods(occasion)
        self.subquery = subquery
        self._reports = a.Span() if occasion and occasion.period else a.Span(bound="ever")
        self.period: a.Span | None = None
        """The period that the query's WHERE names."""
        self.alias = ""
        """What the query calls `metrics`."""
        self.aliases: dict[str, Meaning] = {}
        """The titles of the selected columns, which other clauses may use."""
        self.inner: Mapping[str, Meaning] | None = None
        """The columns of the subquery that it selects from, if it does."""
        self.rollup: (
            Callable[[a.Function, a.Measure | a.Group | None, float | None], a.Measure] | None
        ) = None

    def meaning(self, column: exp.Column, *, of_rows: bool = False) -> Meaning:
        key = name_key(column.name)
        if self.alias and column.table.casefold() == self.alias.casefold():
            column = exp.Column(this=column.this.copy())
        if self.inner is not None:
            if key not in self.inner and key not in self.aliases:
                raise refuse(
                    f"The subquery has no column {column.name}. It has {', '.join(self.inner)}."
                )
            return self.inner.get(key) or self.aliases[key]
        if key in self.aliases and not column.table and not of_rows:
            return self.aliases[key]
        try:
            return self.names.meaning(column, of_rows=of_rows)
        except Refusal:
            if column.table or key not in self.aliases:
                raise
            return self.aliases[key]

    def is_measure(self, node: exp.Expr, *, of_rows: bool = False) -> bool:
        """Whether it has one value for a cell, and not one for each row."""
        if isinstance(node, exp.AggFunc | exp.Window | exp.Filter | exp.WithinGroup | exp.Query):
            return True
        if isinstance(node, exp.Column):
            return isinstance(self.meaning(node, of_rows=of_rows), a.Measure)
        if kind := functions.kind(node):
            return kind == "measure"
        return any(self.is_measure(inner, of_rows=of_rows) for inner in node.iter_expressions())

    def operand(self, node: exp.Expr, *, of_rows: bool = False) -> a.Operand:
        if self.is_measure(node, of_rows=of_rows):
            return self.measure(node)
        return self.group(node)

    def group(self, node: exp.Expr) -> a.Group:
        node = node.unnest() if isinstance(node, exp.Paren) else node
        if isinstance(node, exp.Column):
            found = self.meaning(node, of_rows=True)
            if isinstance(found, a.Named):
                formula = self.schema.formula(found.name, "filters")
                return Ref(sql=functions.in_duckdb(formula.sql, self.schema), reads=formula.tables)
            if not isinstance(found, Ref | a.Derived):
                raise refuse(f"{node.name} is a metric, where a column or a dimension is needed.")
            return found
        if functions.kind(node) == "group":
            made: a.Group = functions.call(self, node)
            return made
        return row_expression(self.schema, node, lambda each: self.meaning(each, of_rows=True))

    def ref(self, node: exp.Expr) -> Ref:
        found = self.group(node)
        if not isinstance(found, Ref):
            raise refuse(f"A column or a table is needed in place of {node.sql('duckdb')}.")
        return found

    def measure(self, node: exp.Expr) -> a.Measure:
        value = constant(node)
        if value is not None and not isinstance(value, str | bool):
            return a.Number(value)
        if isinstance(node, exp.Paren) or (
            isinstance(node, exp.Cast)
            and node.to.is_type(*exp.DataType.REAL_TYPES)
            and not node.to.expressions
        ):
            return self.measure(node.this)
        if isinstance(node, exp.Column) and isinstance(found := self.meaning(node), a.Measure):
            return found
        if type(node) in OPERATORS:
            return a.Arithmetic(
                self.measure(node.this), OPERATORS[type(node)], self.measure(node.expression)
            )
        if isinstance(node, exp.Neg):
            return a.Arithmetic(a.Number(-1), "*", self.measure(node.this))
        if type(node) in _CALLS:
            return a.Call(_CALLS[type(node)], tuple(map(self.measure, node.iter_expressions())))
        if isinstance(node, exp.Case | exp.If):
            return self._case(node)
        if isinstance(node, exp.Filter):
            return functions.filtered(self, node)
        if isinstance(node, exp.Window):
            return functions.window(self, node)
        if isinstance(node, exp.AggFunc | exp.WithinGroup):
            return functions.aggregate(self, node)
        if isinstance(node, exp.Subquery):
            return self._scalar(node)
        if functions.kind(node) == "measure":
            made: a.Measure = functions.call(self, node)
            return made
        if isinstance(node, _TESTS) and self.is_measure(node):
            return a.Truth(self.condition(node, of_rows=False))
        if isinstance(node, exp.Func):
            raise functions.unknown(node)
        text = node.sql("duckdb")
        raise refuse(f"{text} is no metric. Put a column in an aggregate, as in SUM({text}).")

    def _case(self, node: exp.Case | exp.If) -> a.Measure:
        def outcome(each: exp.Expr | None) -> Any:
            if each is None or isinstance(each, exp.Null):
                return None
            return each.name if each.is_string else self.measure(each)

        is_case = isinstance(node, exp.Case)
        made = outcome(node.args.get("default" if is_case else "false"))
        for branch in reversed(node.args["ifs"] if is_case else [node]):
            test = node.this.eq(branch.this) if is_case and node.this else branch.this
            when, then = self.condition(test, of_rows=False), outcome(branch.args["true"])
            made = a.Case(a.Not(when), made) if then is None else a.Case(when, then, made)
        found: a.Measure = made
        return found

    def _scalar(self, node: exp.Subquery) -> a.Measure:
        plan = self.subquery(node.unnest()) if self.subquery else None
        if plan is None or plan.groups or plan.keep or len(plan.measures) != 1:
            raise refuse("A subquery in the place of a value must select one metric and no group.")
        return a.Overall(functions.standing_alone(plan, plan.measures[0], self._reports))

    def where(self, node: exp.Expr | None) -> dict[str, Any]:
        """The fields of a plan that a WHERE sets."""
        given: dict[str, Any] = {}
        tests: list[a.Condition] = []
        beside: list[a.Condition] = []
        for part in (
            node.flatten(unnest=False) if isinstance(node, exp.And) else filter(None, [node])
        ):
            name, arguments = functions.as_own(part)
            if name == "via" and all(each.is_string for each in arguments):
                given["via"] = tuple(each.name for each in arguments)
            elif name == "dated_by" and len(arguments) == 1:
                given["time"] = self.ref(arguments[0])
            elif name == "also":
                beside += map(self.condition, arguments)
            elif not _always_holds(part):
                tests.append(self.condition(part))
        tests, period = functions.split_time(tests)
        given |= {"where": (*tests, *beside), "period": period}
        return {name: value for name, value in given.items() if value}

    def condition(self, node: exp.Expr, *, of_rows: bool = True) -> a.Condition:
        """With `of_rows`, as in WHERE, a column wins over a metric of the same name."""

        def inner(each: exp.Expr) -> a.Condition:
            return self.condition(each, of_rows=of_rows)

        if isinstance(node, exp.Paren):
            return inner(node.this)
        if node.args.get("negate"):
            positive = node.copy()
            positive.set("negate", None)
            return inner(exp.Not(this=positive))
        if isinstance(node, exp.And | exp.Or):
            parts = tuple(map(inner, node.flatten(unnest=False)))
            return a.And(parts) if isinstance(node, exp.And) else a.Or(parts)
        if isinstance(node, exp.Not):
            core = node.this.unnest() if isinstance(node.this, exp.Paren) else node.this
            if isinstance(core, exp.Is) and core.expression == exp.true():
                return a.Not(inner(core.this))
            found = inner(core)
            never_unknown = a.IsNull | a.Exists | a.Seen | a.Having | a.AmongTop
            return a.Not(found, or_unknown=isinstance(found, never_unknown))
        if isinstance(node, exp.Is) and isinstance(node.expression, exp.Boolean):
            found = inner(node.this) if node.expression.this else a.Not(inner(node.this), False)
            return a.Not(a.Not(found))
        if (
            isinstance(node, exp.NullSafeEQ | exp.NullSafeNEQ)
            and constant(node.expression) is not None
        ):
            differs = a.Not(inner(node.this.eq(node.expression)))
            return differs if isinstance(node, exp.NullSafeNEQ) else a.Not(differs)
        if isinstance(node, exp.Column) and isinstance(
            named := self.meaning(node, of_rows=True), a.Named
        ):
            return named
        if functions.kind(node) == "condition":
            made: a.Condition = functions.call(self, node)
            return made
        like = node.this if isinstance(node, exp.Escape) else node
        if isinstance(like, exp.Like | exp.ILike) and like.expression.is_string:
            return self._matches(like, node.expression.name if like is not node else "")
        if isinstance(node, exp.Is | exp.In | exp.Between) or type(node) in COMPARISONS:
            return self._comparison(node, of_rows=of_rows)
        of = self.operand(node, of_rows=of_rows)
        if isinstance(of, a.Measure) and not isinstance(of, a.Truth):
            raise refuse(f"{node.sql('duckdb')} is no condition. Compare it with a value.")
        return of.of if isinstance(of, a.Truth) else a.Compare(of, "=", True)

    def _matches(self, like: exp.Like | exp.ILike, escape: str) -> a.Condition:
        of, pattern = self.ref(like.this), like.expression.name
        letter = f"{re.escape(escape)}.|[^%_{re.escape(escape)}]" if escape else "[^%_]"
        found = re.fullmatch(f"(%?)((?:{letter})*)(%?)", pattern, re.DOTALL)
        how = _ENDS.get((found[1], found[3])) if found and isinstance(like, exp.ILike) else None
        if found and how:
            text = re.sub(f"{re.escape(escape)}(.)", r"\1", found[2]) if escape else found[2]
            test = a.Matches(of, how, text)
        elif escape:
            raise refuse("ESCAPE is read only in an ILIKE whose wildcards are at its ends.")
        else:
            test = a.Matches(of, "like" if isinstance(like, exp.Like) else "ilike", pattern)
        return a.Not(test, or_unknown=False) if like.args.get("negate") else test

    def _comparison(self, node: exp.Expr, *, of_rows: bool) -> a.Condition:
        def side(each: exp.Expr) -> Any:
            if isinstance(each, exp.Null):
                raise refuse("Nothing is equal to NULL. Write IS NULL.")
            value = constant(each)
            return self.operand(each, of_rows=of_rows) if value is None else value

        left, op = node.this, COMPARISONS.get(type(node), "")
        right = node.args.get("expression")
        if op and right is not None and constant(left) is not None and constant(right) is None:
            left, op, right = right, _MIRRORED.get(op, op), left
        of = self.operand(left, of_rows=of_rows)
        if isinstance(node, exp.Is):
            return a.IsNull(of)
        if isinstance(node, exp.In) and node.args.get("query"):
            return self._among(of, node.args["query"])
        given = (
            [right]
            if right is not None
            else node.expressions or [node.args["low"], node.args["high"]]
        )
        if self._is_time(of) and all(map(functions.names_a_period, given)):
            assert isinstance(of, Ref)
            return self._in_period(of, op or type(node).__name__, given)
        values = [self._stored(of, side(each)) for each in given]
        if isinstance(node, exp.Between):
            return a.Between(of, values[0], values[1])
        if op not in ("", "=") or any(isinstance(value, a.Operand) for value in values):
            tests = tuple(a.Compare(of, op or "=", value) for value in values)
            return a.Or(tests) if tests[1:] else tests[0]
        return a.In(of, tuple(values))

    def _stored(self, of: a.Operand, value: Any) -> Any:
        """The stored value that a text is a defined name of, unless it is itself stored."""
        if not (isinstance(of, Ref) and isinstance(value, str)):
            return value
        pairs, column = self.schema.value_names(of), self.schema.plain(of)
        meant = {stored for stored, names in pairs if value.casefold() in map(str.casefold, names)}
        if len(meant) != 1 or value in dict(pairs):
            return value
        return value if column and value in self.schema.sample(*column).values else meant.pop()

    def _is_time(self, of: a.Operand) -> bool:
        if not isinstance(of, Ref) or of.since:
            return False
        column = self.schema.plain(of)
        return bool(of.grain or (column and self.schema.times.form(*column)))

    def _in_period(self, of: Ref, op: str, given: list[exp.Expr]) -> a.Condition:
        def test(each: str, *nodes: exp.Expr) -> a.InPeriod:
            spans = tuple(self.periods.span(of.grain or "day", each, node) for node in nodes)
            return a.InPeriod(of.but(grain=None), spans)

        if op == "Between":
            return a.And((test(">=", given[0]), test("<=", given[1])))
        if op == "<>":
            return a.Not(test("=", *given), or_unknown=False)
        return test("=" if op == "In" else op, *given)

    def _among(self, of: a.Operand, query: exp.Expr) -> a.Condition:
        plan = self.subquery(query.unnest()) if self.subquery else None
        if plan is None or not isinstance(of, Ref) or plan.columns != (of,):
            raise refuse("IN (SELECT …) must select from metrics the same column that it tests.")
        return functions.among(plan, of)
