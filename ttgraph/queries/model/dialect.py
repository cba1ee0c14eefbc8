"""Mends what a model took from another dialect, and writes a tree out as SQL."""

import sqlglot
from sqlglot import exp

from ttgraph.queries.model.tree import Tree, own

TODAY = "as_of"
"""The parameter that stands in for the clock."""

_AT_HOME_IN = {
    "DATE_FORMAT": "mysql",
    "DATE_PART": "postgres",
    "DATEPART": "tsql",
    "STRFTIME": "sqlite",
    "TO_CHAR": "postgres",
}
_CLOCKS = {"NOW", "GETDATE", "CURDATE", "TODAY", "SYSDATE"}
_PARTS: dict[type, str] = {
    exp.Year: "year",
    exp.Quarter: "quarter",
    exp.Month: "month",
    exp.Day: "day",
}
_SQLITE_PARTS = {
    "year": "CAST(STRFTIME('%Y', x) AS INTEGER)",
    "quarter": "((CAST(STRFTIME('%m', x) AS INTEGER) + 2) / 3)",
    "month": "CAST(STRFTIME('%m', x) AS INTEGER)",
    "day": "CAST(STRFTIME('%d', x) AS INTEGER)",
    "dow": "CAST(STRFTIME('%w', x) AS INTEGER)",
    "hour": "CAST(STRFTIME('%H', x) AS INTEGER)",
}
_SQLITE_STARTS = {
    "year": "STRFTIME('%Y-01-01', x)",
    "quarter": "DATE(x, 'start of month', -((STRFTIME('%m', x) - 1) % 3) || ' months')",
    "month": "STRFTIME('%Y-%m-01', x)",
    "week": "DATE(x, '-6 days', 'weekday 1')",
    "day": "DATE(x)",
}


def understand(tree: Tree) -> None:
    """Give other dialects' date functions their meaning, and tie "now" to the run's date."""
    for node in reversed(list(tree.root.walk())):
        if _is_clock(node):
            node.replace(exp.Placeholder(this=TODAY))
        elif isinstance(node, exp.TimeToStr) and node.this.name.startswith("%"):
            node.replace(exp.TimeToStr(this=node.args["format"], format=node.this))
        elif isinstance(node, exp.ToChar) and node.args.get("format"):
            _reread(node, "TO_CHAR", [node.this, node.args["format"]], tree)
        elif isinstance(node, exp.Anonymous) and node.name.upper() in _AT_HOME_IN:
            _reread(node, node.name.upper(), node.expressions, tree)


def date_part(node: exp.Expr) -> tuple[str, exp.Expr] | None:
    """For `YEAR(x)`, `EXTRACT(MONTH FROM x)` and their like: the part's name, and x."""
    if isinstance(node, exp.Extract):
        return node.name.lower(), node.expression
    return (_PARTS[type(node)], node.this) if type(node) in _PARTS else None


def localise(tree: Tree) -> None:
    """Replace the functions that the source's engine lacks, and keep a ratio's fraction."""
    for node in reversed(list(tree.root.walk())):
        part = date_part(node)
        if tree.dialect == "sqlite" and part and part[0] in _SQLITE_PARTS:
            node.replace(_filled(_SQLITE_PARTS[part[0]], part[1]))
        elif tree.dialect == "postgres" and part:
            node.replace(exp.Extract(this=exp.var(part[0].upper()), expression=part[1]))
        elif tree.dialect == "sqlite" and isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
            pattern = _SQLITE_STARTS.get(node.text("unit").lower())
            node.replace(_filled(pattern, node.this) if pattern else node)
    for select in tree.selects():
        for division in own(select, exp.Div):
            if division.args.get("typed") and _is_a_ratio(division, select):
                division.set(
                    "this", exp.Mul(this=exp.Literal.number("1.0"), expression=division.this)
                )


def written(node: exp.Expr, dialect: str, *, pretty: bool = False) -> str:
    """The SQL of `node`. Parameters stay `:name`, whatever the dialect's own mark is."""

    def with_colon(part: exp.Expr) -> exp.Expr:
        return exp.Var(this=f":{part.name}") if isinstance(part, exp.Placeholder) else part

    quiet = sqlglot.ErrorLevel.IGNORE
    return node.transform(with_colon).sql(
        dialect, pretty=pretty, comments=False, unsupported_level=quiet
    )


def _is_clock(node: exp.Expr) -> bool:
    if isinstance(node, exp.Anonymous):
        return node.name.upper() in _CLOCKS and not node.expressions
    if isinstance(node, exp.Literal):
        return node.this == "now" and not isinstance(node.parent, exp.Predicate)
    return isinstance(node, exp.CurrentDate | exp.CurrentTimestamp)


def _reread(node: exp.Expr, name: str, arguments: list[exp.Expr], tree: Tree) -> None:
    home = _AT_HOME_IN[name]
    if home == tree.dialect:
        return
    try:
        call = f"{name}({', '.join(written(argument, home) for argument in arguments)})"
        node.replace(sqlglot.parse_one(call, read=home))
    except sqlglot.errors.SqlglotError:
        return


def _filled(pattern: str, argument: exp.Expr) -> exp.Expr:
    made = sqlglot.parse_one(pattern, read="sqlite")
    for column in list(made.find_all(exp.Column)):
        column.replace(argument.copy())
    return made


def _is_a_ratio(division: exp.Expr, select: exp.Select) -> bool:
    """Whether whole numbers are divided for show, as against to find a rank or a bucket."""
    numbers = division.this.find_all(exp.Literal)
    if division.this.find(exp.Cast, exp.Avg) or any("." in n.name for n in numbers if n.is_number):
        return False
    holder = division.find_ancestor(exp.Cast, exp.Floor, exp.Ceil, exp.Predicate, exp.Select)
    shown = any(division in item.find_all(exp.Div) for item in select.expressions)
    outermost = select.find_ancestor(exp.Select, exp.CTE) is None
    by_total = division.expression.find(exp.AggFunc) is not None
    return (
        holder is select and shown and (by_total or (outermost and not _is_key(division, select)))
    )


def _is_key(division: exp.Expr, select: exp.Select) -> bool:
    # `year / 10 * 10` is a decade; what is folded, or comes from a fold, is an amount.
    return not division.find(exp.AggFunc) and all(
        isinstance(source.this, exp.Table) and not select.ctes
        for source in own(select, exp.From, exp.Join)
    )
