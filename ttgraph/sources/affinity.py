"""Making SQLite compare a parameter with a computed value as a number.

A parameter from the command line is text, and to SQLite any text is greater than any number, so
`HAVING COUNT(*) > :least` would keep no row and say nothing. Only a table's own column converts
what it is compared with.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ttgraph.sources.catalog import Catalog
from ttgraph.sources.guard import Statement

if TYPE_CHECKING:
    from sqlglot import exp

_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?")
_DAYS = re.compile(r"date(time)?\(", re.IGNORECASE)


def is_number(value: Any) -> bool:
    """Whether `value` is a number, or is written as one. A leading zero marks a code."""
    return isinstance(value, str | int) and _NUMBER.fullmatch(str(value)) is not None


def marks_for(query: Statement, values: list[Any], catalog: Catalog) -> list[str]:
    """What to write for each parameter."""
    columns = (column for table in catalog.tables for column in table.columns)
    texts = {c.name.casefold() for c in columns if c.kind not in ("integer", "number")}
    compared = _compared_with(query)
    return [
        "CAST(? AS NUMERIC)"
        if is_number(value) and at in compared and compared[at] not in texts
        else "?"
        for at, value in enumerate(values)
    ]


@lru_cache(maxsize=512)
def _compared_with(query: Statement) -> dict[int, str | None]:
    """For each parameter in a comparison: the column on its other side, or None if computed."""
    from sqlglot import exp, parse_one
    from sqlglot.errors import SqlglotError

    try:
        tree = parse_one(query.joined([f":p{n}" for n in range(len(query.names))]), "sqlite")
    except (SqlglotError, RecursionError):
        return {}
    found = {}
    for parameter in tree.find_all(exp.Placeholder):
        other = _other_side(parameter)
        if other and parameter.name[1:].isdecimal() and not _DAYS.match(other.sql("sqlite")):
            name = other.name.casefold() if isinstance(other, exp.Column) else None
            found[int(parameter.name[1:])] = name
    return found


def _other_side(parameter: "exp.Placeholder") -> Any:
    from sqlglot import exp

    test = parameter.parent
    if not isinstance(test, exp.EQ | exp.NEQ | exp.GT | exp.GTE | exp.LT | exp.LTE | exp.Between):
        return None
    other = test.args.get("expression") if test.this is parameter else test.this
    if other is None or isinstance(other, exp.Literal | exp.Placeholder):
        return None
    return other.unnest()
