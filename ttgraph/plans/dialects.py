"""SQL for dates and arithmetic, where the engines differ."""

from sqlglot import exp

from ttgraph.semantics import Refusal

_STANDARD = {
    "text": "CAST({x} AS TEXT)",
    "date": "CAST({x} AS DATE)",
    "first_week": "CAST(DATE_TRUNC('week', {x}) AS DATE)",
    "first_month": "CAST(DATE_TRUNC('month', {x}) AS DATE)",
    "first_quarter": "CAST(DATE_TRUNC('quarter', {x}) AS DATE)",
    "first_year": "CAST(DATE_TRUNC('year', {x}) AS DATE)",
    "months_on": "CAST(DATE_TRUNC('month', {x}) + INTERVAL '{n} months' AS DATE)",
    "days_on": "({x} + ({n}))",
    "same_day": "({x} + CAST(EXTRACT(DAY FROM {y}) AS INTEGER) - 1)",
    "weekday": "CAST(EXTRACT(ISODOW FROM {x}) AS INTEGER)",
    "month_of_year": "CAST(EXTRACT(MONTH FROM {x}) AS INTEGER)",
    "year_number": "CAST(EXTRACT(YEAR FROM {x}) AS INTEGER)",
    "hour": "CAST(EXTRACT(HOUR FROM CAST({x} AS TIMESTAMP)) AS INTEGER)",
    "least": "LEAST({x}, {y})",
    "greatest": "GREATEST({x}, {y})",
    "whole": "CAST(ROUND({x}) AS INTEGER)",
}
# A grain's name gives its label as text. `months_on` gives a first of the month, and `same_day`
# moves such a first to the day of the month that `y` has.
_TEMPLATES = {
    "sqlite": {
        **_STANDARD,
        "date": "DATE({x})",
        "day": "DATE({x})",
        "month": "STRFTIME('%Y-%m', {x})",
        "quarter": "(STRFTIME('%Y', {x}) || '-Q' || ((STRFTIME('%m', {x}) + 2) / 3))",
        "year": "STRFTIME('%Y', {x})",
        "first_week": "DATE({x}, '-6 days', 'weekday 1')",
        "first_month": "DATE({x}, 'start of month')",
        "first_quarter": (
            "DATE({x}, 'start of year', ((STRFTIME('%m', {x}) - 1) / 3 * 3) || ' months')"
        ),
        "first_year": "DATE({x}, 'start of year')",
        "months_on": "DATE({x}, 'start of month', '{n:+} months')",
        "days_on": "DATE({x}, '{n:+} days')",
        "same_day": "DATE({x}, (STRFTIME('%d', {y}) - 1) || ' days')",
        "weekday": "((STRFTIME('%w', {x}) + 6) % 7 + 1)",
        "month_of_year": "(STRFTIME('%m', {x}) + 0)",
        "year_number": "(STRFTIME('%Y', {x}) + 0)",
        "hour": "(STRFTIME('%H', {x}) + 0)",
        "least": "MIN({x}, {y})",
        "greatest": "MAX({x}, {y})",
        "days": "(JULIANDAY({x}) - JULIANDAY({y}))",
        "real": "CAST(NULLIF({x}, '') AS REAL)",
    },
    "duckdb": {
        **_STANDARD,
        "day": "STRFTIME({x}, '%Y-%m-%d')",
        "month": "STRFTIME({x}, '%Y-%m')",
        "quarter": "(STRFTIME({x}, '%Y-Q') || QUARTER({x}))",
        "year": "STRFTIME({x}, '%Y')",
        "days": "((EPOCH({x}) - EPOCH({y})) / 86400.0)",
        "real": "CAST(NULLIF({x}, '') AS DOUBLE)",
    },
    "postgres": {
        **_STANDARD,
        "day": "TO_CHAR({x}, 'YYYY-MM-DD')",
        "month": "TO_CHAR({x}, 'YYYY-MM')",
        "quarter": "TO_CHAR({x}, 'YYYY-\"Q\"Q')",
        "year": "TO_CHAR({x}, 'YYYY')",
        "days": "(EXTRACT(EPOCH FROM CAST({x} AS TIMESTAMP) - CAST({y} AS TIMESTAMP)) / 86400.0)",
        "real": "CAST(NULLIF({x}, '') AS NUMERIC)",
    },
    "mysql": {
        **_STANDARD,
        "text": "CAST({x} AS CHAR)",
        "day": "DATE_FORMAT({x}, '%Y-%m-%d')",
        "month": "DATE_FORMAT({x}, '%Y-%m')",
        "quarter": "CONCAT(YEAR({x}), '-Q', QUARTER({x}))",
        "year": "DATE_FORMAT({x}, '%Y')",
        "first_week": "CAST({x} - INTERVAL WEEKDAY({x}) DAY AS DATE)",
        "first_month": "CAST(DATE_FORMAT({x}, '%Y-%m-01') AS DATE)",
        "first_quarter": "(MAKEDATE(YEAR({x}), 1) + INTERVAL (QUARTER({x}) - 1) QUARTER)",
        "first_year": "MAKEDATE(YEAR({x}), 1)",
        "months_on": "(CAST(DATE_FORMAT({x}, '%Y-%m-01') AS DATE) + INTERVAL {n} MONTH)",
        "days_on": "({x} + INTERVAL {n} DAY)",
        "same_day": "({x} + INTERVAL (DAYOFMONTH({y}) - 1) DAY)",
        "weekday": "(WEEKDAY({x}) + 1)",
        "month_of_year": "MONTH({x})",
        "year_number": "YEAR({x})",
        "hour": "HOUR(CAST({x} AS DATETIME))",
        "whole": "CAST(ROUND({x}) AS SIGNED)",
        "days": "(TIMESTAMPDIFF(SECOND, {y}, {x}) / 86400e0)",
        "real": "CAST(NULLIF({x}, '') AS DOUBLE)",
    },
}


class Dialect:
    def __init__(self, name: str) -> None:
        self.name = name

    def same(self, x: exp.Expr, y: exp.Expr) -> exp.Expr:
        """Equal, or both null."""
        return (
            exp.NullSafeEQ(this=x, expression=y)
            if self.name != "sqlite"
            else exp.Is(this=x, expression=y)
        )

    def call(self, what: str, x: exp.Expr, y: exp.Expr | None = None, n: int = 0) -> exp.Expr:
        """One of the engine's own expressions, as text that sqlglot will not rewrite."""
        if self.name not in _TEMPLATES:
            raise Refusal(f"The planner has no date functions for {self.name}. Write this in SQL.")
        second = y.sql(self.name) if y else ""
        return exp.Var(this=_TEMPLATES[self.name][what].format(x=x.sql(self.name), y=second, n=n))

    def day(self, iso: str) -> exp.Expr:
        literal = exp.Literal.string(iso)
        return literal if self.name == "sqlite" else exp.cast(literal, "date")

    def divided(self, top: exp.Expr, bottom: exp.Expr, factor: int = 1) -> exp.Expr:
        """Never an integer division, and null where there is nothing to divide by."""
        if not isinstance(bottom, exp.Nullif) and not (bottom.is_number and bottom.to_py()):
            bottom = exp.Nullif(this=bottom, expression=exp.Literal.number(0))
        # MySQL would keep four decimals of a quotient that is not a float.
        scale = exp.Literal(
            this=f"{factor}{'e0' if self.name == 'mysql' else '.0'}", is_string=False
        )
        top = exp.Mul(this=scale, expression=wrapped(top))
        return exp.Div(this=top, expression=wrapped(bottom), typed=True)

    def like(self, text: exp.Expr, pattern: str) -> exp.Expr:
        """LIKE that tells capitals from small letters, as SQLite's and MySQL's own do not."""
        if self.name == "sqlite":
            marks = {"%": "*", "_": "?", "*": "[*]", "?": "[?]", "[": "[[]"}
            glob = "".join(marks.get(letter, letter) for letter in pattern)
            return exp.Glob(this=text, expression=exp.Literal.string(glob))
        if self.name == "mysql":
            text = exp.Var(this=f"CONVERT({text.sql(self.name)} USING utf8mb4) COLLATE utf8mb4_bin")
        test = exp.Like(this=text, expression=exp.Literal.string(pattern.replace("!", "!!")))
        return exp.Escape(this=test, expression=exp.Literal.string("!"))

    def function(self, name: str, arguments: list[exp.Expr]) -> exp.Expr:
        """One of `Call`'s functions, with the meaning that DuckDB gives it."""
        if name in ("least", "greatest"):
            best = arguments[0]
            for other in arguments[1:]:
                either = [
                    exp.Coalesce(this=x.copy(), expressions=[y.copy()])
                    for x, y in ((best, other), (other, best))
                ]
                function = (
                    {"least": "MIN", "greatest": "MAX"}[name] if self.name == "sqlite" else name
                )
                best = exp.Anonymous(this=function.upper(), expressions=either)
            return best
        if name == "round" and self.name in ("postgres", "mysql"):
            # Their floats cannot be rounded to places, or are rounded to the even neighbour.
            exact = "DECIMAL" if self.name == "postgres" else "DECIMAL(65, 15)"
            arguments = [exp.cast(arguments[0], exact, dialect=self.name), *arguments[1:]]
        return exp.Anonymous(this=name.upper(), expressions=arguments)


def concatenated(parts: list[exp.Expr]) -> exp.Expr:
    whole = parts[0]
    for part in parts[1:]:
        whole = exp.DPipe(this=whole, expression=part)
    return exp.Paren(this=whole)


def wrapped(node: exp.Expr) -> exp.Expr:
    return exp.Paren(this=node) if isinstance(node, exp.Binary | exp.Predicate | exp.Not) else node


def times(node: exp.Expr, factor: float) -> exp.Expr:
    return exp.Mul(this=exp.Literal.number(factor), expression=wrapped(node))


def or_zero(node: exp.Expr) -> exp.Expr:
    return exp.Coalesce(this=node, expressions=[exp.Literal.number(0)])


def is_null(node: exp.Expr) -> exp.Expr:
    return exp.Is(this=wrapped(node.copy()), expression=exp.Null())


def not_null(node: exp.Expr) -> exp.Expr:
    return exp.Not(this=is_null(node))


def ordered(node: exp.Expr, *, descending: bool) -> exp.Ordered:
    """Missing values come last on every engine, so that they are never the top or the bottom."""
    return exp.Ordered(this=node.copy(), desc=descending or None, nulls_first=False)
