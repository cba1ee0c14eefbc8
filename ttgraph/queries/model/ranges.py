"""Rewrites each way of testing a date as plain bounds: `day >= first AND day < next`.

Only that form counts the whole of a last day, compares rightly with text on SQLite, and shows
which period a query is about.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from ttgraph.language import Period
from ttgraph.queries.model.dialect import date_part
from ttgraph.queries.model.tree import Tree, projection

_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?)(?:[ T](?:00:00|23:59)[:.\d]*)?)?)?")
_FORMATS = {"%Y": "year", "%Y-%m": "month", "%Y-%m-%d": "day"}
_PREFIXES = {"4": "year", "7": "month", "10": "day"}
_WRAPPERS = (exp.Cast, exp.Paren, exp.TsOrDsToTimestamp, exp.TsOrDsToDate, exp.Date)
_MIRRORED: dict[type, type] = {
    exp.GT: exp.LT,
    exp.GTE: exp.LTE,
    exp.LT: exp.GT,
    exp.LTE: exp.GTE,
    exp.EQ: exp.EQ,
}


@dataclass(frozen=True)
class Bound:
    node: exp.Expr
    """`column >= day` or `column < day`."""
    day: date

    @property
    def is_lower(self) -> bool:
        return isinstance(self.node, exp.GTE)


def bounds(tree: Tree) -> list[Bound]:
    """The bounds of a tree that `normalise_dates` has been over."""
    return [
        Bound(node, date.fromisoformat(node.expression.name))
        for node in tree.root.find_all(exp.GTE, exp.LT)
        if node.meta.get("bound")
    ]


def between(column: exp.Expr, lower: date | None, upper: date | None) -> exp.Expr:
    """`column >= lower AND column < upper`, either of which may be left out."""
    parts = [
        kind(this=column.copy(), expression=exp.Literal.string(day.isoformat()))
        for kind, day in ((exp.GTE, lower), (exp.LT, upper))
        if day
    ]
    for part in parts:
        part.meta["bound"] = True
    return exp.and_(*parts, copy=False)


def normalise_dates(tree: Tree, parameters: Mapping[str, date]) -> None:
    """Rewrite the tree. `parameters` are the dates that the periods' parameters stand for."""
    for node in list(tree.root.find_all(exp.Predicate)):
        if made := _as_bounds(tree, node, parameters):
            plain = isinstance(node.parent, exp.And | exp.Where | exp.If | exp.Paren | exp.Join)
            node.replace(made if plain or not isinstance(made, exp.And) else exp.paren(made, False))


def date_column(tree: Tree, node: exp.Expr, depth: int = 8) -> exp.Expr | None:
    """`node` without its casts, if it is a date column or the first or last date of one."""
    node = _unwrapped(node)
    behind: exp.Expr | None = None
    if isinstance(node, exp.Min | exp.Max) and not node.expressions:
        behind = node.this
    elif isinstance(node, exp.Column) and (origin := tree.origin(node)):
        stored = origin.table.column(node.name) if origin.table else None
        if stored:
            return node if stored.kind in ("date", "timestamp") else None
        behind = projection(origin, node.name)
    return node if behind and depth and date_column(tree, behind, depth - 1) else None


def has_other_dates(tree: Tree) -> bool:
    """Whether a date is written in some form that is not a bound."""
    return any(
        literal.is_string and _DATE.match(literal.name) and not literal.parent.meta.get("bound")
        for literal in tree.root.find_all(exp.Literal)
        if literal.parent
    )


def _as_bounds(tree: Tree, node: exp.Expr, parameters: Mapping[str, date]) -> exp.Expr | None:
    kind: type = type(node)
    tested = node.this
    if isinstance(node, exp.Between):
        values = [node.args["low"], node.args["high"]]
    elif kind in _MIRRORED and _cut(tree, node.expression):
        kind, tested, values = _MIRRORED[kind], node.expression, [node.this]
    elif kind in _MIRRORED or (kind is exp.Like and not node.args.get("negate")):
        values = [node.expression]
    else:
        return None
    cut = _cut(tree, tested)
    if cut is None:
        return None
    spans = [_span(value, cut[1], kind is exp.Like, parameters) for value in values]
    first, last = spans[0], spans[-1]
    if first is None or last is None:
        return None
    if kind is exp.Between and _is_exclusive_end(values[1]):
        return between(cut[0], first.start, last.start)
    if kind is exp.LTE and _is_exclusive_end(values[0]):
        kind = exp.LT
    lower = None if kind in (exp.LT, exp.LTE) else last.end if kind is exp.GT else first.start
    upper = None if kind in (exp.GT, exp.GTE) else first.start if kind is exp.LT else last.end
    return between(cut[0], lower, upper)


def _is_exclusive_end(value: exp.Expr) -> bool:
    value = _unwrapped(value)
    return isinstance(value, exp.Placeholder) and value.name.endswith("_end")


def _cut(tree: Tree, node: exp.Expr) -> tuple[exp.Expr, str] | None:
    """The date column that `node` reads, and the grain that it cuts it to, if any."""
    node = _unwrapped(node)
    inner, grain = node, ""
    if part := date_part(node):
        inner, grain = part[1], "year" if part[0] == "year" else "part"
    elif isinstance(node, exp.TimeToStr):
        inner, grain = node.this, _FORMATS.get(node.text("format"), "part")
    elif isinstance(node, exp.Substring) and node.text("start") == "1":
        inner, grain = node.this, _PREFIXES.get(node.text("length"), "part")
    elif isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
        unit = node.text("unit").lower()
        inner, grain = node.this, unit if unit in ("year", "quarter", "month", "day") else "part"
    column = date_column(tree, inner)
    return (column, grain) if column and grain != "part" else None


def _span(value: exp.Expr, grain: str, like: bool, parameters: Mapping[str, date]) -> Period | None:
    """The days that a literal covers: a whole year for '2024'."""
    value = _unwrapped(value)
    if isinstance(value, exp.Placeholder) and value.name in parameters:
        return Period.of("day", parameters[value.name]) if grain in ("", "day") else None
    text = value.name.rstrip("%-") if like else value.name
    found = _DATE.fullmatch(text) if isinstance(value, exp.Literal) else None
    if found is None:
        return None
    try:
        start = date(int(found[1]), int(found[2] or 1), int(found[3] or 1))
        return Period.around(
            start, grain or ("day" if found[3] else "month" if found[2] else "year")
        )
    except (ValueError, OverflowError):
        return None


def _unwrapped(node: exp.Expr) -> exp.Expr:
    while isinstance(node, _WRAPPERS) and node.this and not _has_modifiers(node):
        node = node.this
    return node


def _has_modifiers(node: exp.Expr) -> bool:
    return any(node.args.get(name) for name in ("zone", "format", "expressions"))
