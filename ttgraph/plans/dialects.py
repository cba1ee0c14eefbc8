"""SQL for dates and arithmetic, where the engines differ."""

from sqlglot import exp

from ttgraph.semantics import Refusal

_TEMPLATES = {
    "sqlite": {
        "day": "DATE({x})",
        "week": "DATE({x}, '-6 days', 'weekday 1')",
        "month": "STRFTIME('%Y-%m', {x})",
        "quarter": "(STRFTIME('%Y', {x}) || '-Q' || ((STRFTIME('%m', {x}) + 2) / 3))",
        "year": "STRFTIME('%Y', {x})",
        "number": "CAST(STRFTIME('%Y%m%d', {x}) AS INTEGER)",
        "months_on": "DATE({x}, 'start of month', '+{n} months')",
        "days_on": "DATE({x}, '+{n} days')",
        "days": "(JULIANDAY({x}) - JULIANDAY({y}))",
        "real": "CAST(NULLIF({x}, '') AS REAL)",
    },
    "duckdb": {
        "day": "STRFTIME({x}, '%Y-%m-%d')",
        "week": "STRFTIME(DATE_TRUNC('week', {x}), '%Y-%m-%d')",
        "month": "STRFTIME({x}, '%Y-%m')",
        "quarter": "(STRFTIME({x}, '%Y-Q') || QUARTER({x}))",
        "year": "STRFTIME({x}, '%Y')",
        "number": "CAST(STRFTIME(CAST({x} AS DATE), '%Y%m%d') AS INTEGER)",
        "months_on": "(DATE_TRUNC('month', {x}) + INTERVAL {n} MONTH)",
        "days_on": "({x} + INTERVAL {n} DAY)",
        "days": "((EPOCH({x}) - EPOCH({y})) / 86400.0)",
        "real": "CAST(NULLIF({x}, '') AS DOUBLE)",
    },
    "postgres": {
        "day": "TO_CHAR({x}, 'YYYY-MM-DD')",
        "week": "TO_CHAR(DATE_TRUNC('week', {x}), 'YYYY-MM-DD')",
        "month": "TO_CHAR({x}, 'YYYY-MM')",
        "quarter": "TO_CHAR({x}, 'YYYY-\"Q\"Q')",
        "year": "TO_CHAR({x}, 'YYYY')",
        "number": "CAST(TO_CHAR(CAST({x} AS DATE), 'YYYYMMDD') AS INTEGER)",
        "months_on": "(DATE_TRUNC('month', {x}) + INTERVAL '{n} months')",
        "days_on": "({x} + INTERVAL '{n} days')",
        "days": "(EXTRACT(EPOCH FROM CAST({x} AS TIMESTAMP) - CAST({y} AS TIMESTAMP)) / 86400.0)",
        "real": "CAST(NULLIF({x}, '') AS NUMERIC)",
    },
    "mysql": {
        "day": "DATE_FORMAT({x}, '%Y-%m-%d')",
        "week": "DATE_FORMAT({x} - INTERVAL WEEKDAY({x}) DAY, '%Y-%m-%d')",
        "month": "DATE_FORMAT({x}, '%Y-%m')",
        "quarter": "CONCAT(YEAR({x}), '-Q', QUARTER({x}))",
        "year": "DATE_FORMAT({x}, '%Y')",
        "number": "CAST(DATE_FORMAT({x}, '%Y%m%d') AS SIGNED)",
        "months_on": "(CAST(DATE_FORMAT({x}, '%Y-%m-01') AS DATE) + INTERVAL {n} MONTH)",
        "days_on": "({x} + INTERVAL {n} DAY)",
        "days": "(TIMESTAMPDIFF(SECOND, {y}, {x}) / 86400e0)",
        "real": "CAST(NULLIF({x}, '') AS DOUBLE)",
    },
}


class Dialect:
    def __init__(self, name: str) -> None:
        self.name = name

    def call(self, what: str, x: exp.Expr, y: exp.Expr | None = None, n: int = 0) -> exp.Expr:
        """One of the engine's own expressions, as text that sqlglot will not rewrite."""
        if self.name not in _TEMPLATES:
            raise Refusal(f"The planner has no date functions for {self.name}. Write this in SQL.")
        second = y.sql(self.name) if y else ""
        return exp.Var(this=_TEMPLATES[self.name][what].format(x=x.sql(self.name), y=second, n=n))

    def day(self, iso: str) -> exp.Expr:
        literal = exp.Literal.string(iso)
        return literal if self.name == "sqlite" else exp.cast(literal, "date")


def concatenated(parts: list[exp.Expr]) -> exp.Expr:
    whole = parts[0]
    for part in parts[1:]:
        whole = exp.DPipe(this=whole, expression=part)
    return exp.Paren(this=whole)


def wrapped(node: exp.Expr) -> exp.Expr:
    return exp.Paren(this=node) if isinstance(node, exp.Binary | exp.Predicate | exp.Not) else node


def times(node: exp.Expr, factor: float) -> exp.Expr:
    return exp.Mul(this=exp.Literal.number(factor), expression=wrapped(node))


def divided(top: exp.Expr, bottom: exp.Expr, factor: float = 1.0) -> exp.Expr:
    """Never an integer division, and null where there is nothing to divide by."""
    if not isinstance(bottom, exp.Literal | exp.Nullif):
        bottom = exp.Nullif(this=bottom, expression=exp.Literal.number(0))
    return exp.Div(this=times(top, factor), expression=bottom, typed=True)


def or_zero(node: exp.Expr) -> exp.Expr:
    return exp.Coalesce(this=node, expressions=[exp.Literal.number(0)])


def is_null(node: exp.Expr) -> exp.Expr:
    return exp.Is(this=wrapped(node.copy()), expression=exp.Null())


def not_null(node: exp.Expr) -> exp.Expr:
    return exp.Not(this=is_null(node))


def ordered(node: exp.Expr, *, descending: bool) -> exp.Ordered:
    """Missing values come last on every engine, so that they are never the top or the bottom."""
    return exp.Ordered(this=node.copy(), desc=descending or None, nulls_first=False)
