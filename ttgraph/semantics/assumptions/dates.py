"""Tells from the SQL around a column whether it is read as dates, and in which form."""

import re
from collections.abc import Collection

from sqlglot import exp

from ttgraph.semantics.assumptions.kinds import Dates
from ttgraph.semantics.assumptions.reads import Use
from ttgraph.semantics.date_forms import MONTHS, PLACES
from ttgraph.semantics.definitions import Definitions
from ttgraph.semantics.names import names_a_moment

COMPARISONS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_DATE_FUNCTIONS = (
    *(exp.TimeToStr, exp.TsOrDsToTimestamp, exp.TsOrDsToDate, exp.Date, exp.Datetime),
    *(exp.DateTrunc, exp.TimestampTrunc, exp.TimestampDiff, exp.DateDiff, exp.TimeToUnix),
    *(exp.Year, exp.Quarter, exp.Month, exp.Extract),
)
_DATE_FUNCTION_NAMES = {"DATE", "DATETIME", "JULIANDAY", "WEEKDAY", "UNIXEPOCH"}
_TO_EPOCH = re.compile(r"'%s'|EPOCH|UNIX_TIMESTAMP", re.IGNORECASE)
_UNCHANGED = (exp.Paren, exp.Nullif, exp.Coalesce, exp.Cast, exp.If, exp.Case, exp.NEQ)
_BY_CUTS = {
    tuple((at, size) for at, size in zip(places, (4, 2, 2), strict=True) if at): form
    for form, places in PLACES.items()
}


def dates_in(use: Use, dialect: str, days: Collection[str], given: Definitions) -> Dates | None:
    """`days` are the parameters that stand for a day."""
    steps: list[exp.Expr] = []
    for around, part in use.ancestors():
        if isinstance(around, COMPARISONS):
            other = next(side for side in around.iter_expressions() if side is not part)
            if not names_a_day(other, days):
                return None
            form = _form(use, steps, dialect)
            if not _is_day(other) and form in ("iso", ""):
                form = "" if steps else _epoch_limit(other, dialect)
            return _dates(use, form, days, given)
        steps.append(around)
        if _is_date_function(around):
            return _dates(use, _form(use, steps, dialect), days, given)
    is_ranked = steps and isinstance(steps[0], exp.Min | exp.Max | exp.Ordered)
    if is_ranked and _is_declared_as_date(use) and use.column.kind != "other":
        return Dates(use, _form(use, [], dialect), required=False)
    return None


def dates_by_step(use: Use, form: str, given: Definitions) -> Dates | None:
    """For a column of dates in `form`: a comparison with a day that the query works out."""
    for around, part in use.ancestors():
        if isinstance(around, COMPARISONS):
            other = next(side for side in around.iter_expressions() if side is not part)
            is_worked_out = other.find(exp.Column) and not use.rows.within(other)
            return _dates(use, form, (), given) if is_worked_out else None
    return None


def names_a_day(node: exp.Expr, days: Collection[str]) -> bool:
    return any(
        leaf.name in days if isinstance(leaf, exp.Placeholder) else _DAY.match(leaf.name)
        for leaf in node.find_all(exp.Placeholder, exp.Literal)
    ) and not node.find(exp.Select)


def _is_day(node: exp.Expr) -> bool:
    while isinstance(node, exp.Cast | exp.Paren):
        node = node.this
    return isinstance(node, exp.Placeholder | exp.Literal)


def _is_declared_as_date(use: Use) -> bool:
    declared = use.column.declared_type.upper()
    return use.column.kind in ("date", "timestamp") or "DATE" in declared or "TIMESTAMP" in declared


def _is_date_function(node: exp.Expr) -> bool:
    if isinstance(node, exp.Cast):
        return node.to.is_type(*exp.DataType.TEMPORAL_TYPES)
    if isinstance(node, exp.Anonymous):
        return node.name.upper() in _DATE_FUNCTION_NAMES
    return isinstance(node, (*_DATE_FUNCTIONS, exp.UnixToTime))


def _form(use: Use, steps: list[exp.Expr], dialect: str) -> str:
    """The form that `steps`, the expressions from the column outwards, can read."""
    if dialect != "sqlite" and use.column.kind in ("date", "timestamp"):
        return "native"
    if steps and _is_from_epoch(steps[-1]):
        between = [step for step in steps[:-1] if not isinstance(step, exp.Paren)]
        if len(between) == 1 and isinstance(between[0], exp.Div):
            return "epoch_ms" if between[0].expression.name in ("1000", "1000.0") else ""
        return "" if between else "epoch"
    if joined := [step for step in steps if isinstance(step, exp.DPipe | exp.Concat)]:
        return _cut_form(joined[-1])
    plain = all(isinstance(step, _UNCHANGED) or _is_date_function(step) for step in steps)
    return "iso" if plain and (dialect == "sqlite" or use.column.kind == "text") else ""


def _is_from_epoch(node: exp.Expr) -> bool:
    return isinstance(node, exp.UnixToTime) or any(
        literal.name == "unixepoch" for literal in node.find_all(exp.Literal)
    )


def _epoch_limit(limit: exp.Expr, dialect: str) -> str:
    if not _TO_EPOCH.search(limit.sql(dialect)):
        return ""
    return "epoch_ms" if isinstance(limit, exp.Mul) else "epoch"


def _cut_form(joined: exp.Expr) -> str:
    """The form of a date that is put together from cuts of the text."""
    cuts = [
        (cut.args["start"].name, cut.args["length"].name)
        for cut in joined.find_all(exp.Substring, bfs=False)
        if cut.args.get("start") and cut.args.get("length")
    ]
    if MONTHS[0] in {literal.name for literal in joined.find_all(exp.Literal)}:
        form = "named_month" if ("1", "3") in cuts else "named_day"
        return form if cuts and cuts[0][1] == "2" else f"{form}_in_full"
    if joined.find(exp.In):
        # The day comes last, and is cut from the text's very start only if it is written first.
        return "dmy_unpadded" if cuts[-1:] == [("1", "2")] else "mdy_unpadded"
    if not all(part.isdecimal() for cut in cuts for part in cut):
        return ""
    return _BY_CUTS.get(tuple((int(at), int(size)) for at, size in cuts), "")


def _dates(use: Use, form: str, days: Collection[str], given: Definitions) -> Dates:
    around = [node for node, _ in use.ancestors()]
    test = next((node for node in around if isinstance(node, COMPARISONS)), None)
    limits = [p.name for p in test.find_all(exp.Placeholder) if p.name in days] if test else []
    # A row with no date is then taken care of, or is only left out of an average of days.
    handled = any(isinstance(node, exp.Coalesce) for node in around) or any(
        isinstance(other.node.parent, exp.Is) and isinstance(other.node.parent.parent, exp.Or)
        for other in use.rows.uses
        if other.name == use.name
    )
    picks_rows = any(isinstance(node, exp.Where | exp.Group) for node in around)
    required = picks_rows and not handled and _is_own_date(use, given)
    return Dates(use, form, required, limits[-1] if limits else "")


def _is_own_date(use: Use, given: Definitions) -> bool:
    """A later date, such as that of shipping, is rightly empty until its day comes."""
    entry, name = given.tables.get(use.table.name), (use.table.name, use.column.name)
    for span in (metric.active for metric in given.metrics.values()):
        if span and name in span:
            return name == span[0]
    if entry and entry.time:
        return entry.time == name
    earlier = use.table.columns[: use.table.columns.index(use.column)]
    return not any(c.kind in ("date", "timestamp") or names_a_moment(c.name) for c in earlier)
