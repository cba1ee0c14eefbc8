"""Totals for a query that has no plan. Where it can, the database works each one out anew."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sqlglot
from sqlglot import exp

from ttgraph.documents.tables.columns import GROUPS
from ttgraph.errors import QueryError
from ttgraph.language import as_decimal
from ttgraph.sources import Field, Result, Source

# With one of these, a query without its groups would not give the total of the same rows.
_NARROWING = ("having", "qualify", "limit", "offset", "distinct")


def with_totals(
    sql: str, params: Mapping[str, Any], result: Result, fields: Sequence[Field], source: Source
) -> Result:
    """`result` with its total, and with those of each group if it crosses two.

    Otherwise only sums and counts are added up, over all rows, and any other cell is blank.
    """
    keys = [at for at, field in enumerate(fields) if field.role in GROUPS]
    if not keys or not result.rows:
        return result
    rows, levels = [], []
    try:
        for level, row in _worked_out(sql, params, result, keys, source):
            rows.append(row)
            levels.append(level)
    except (QueryError, sqlglot.errors.SqlglotError):
        rows, levels = [], []
    if not rows:
        rows = [[_sum(result, at) if field.additive else None for at, field in enumerate(fields)]]
        levels = [2 ** len(keys) - 1]
    return replace(result, rows=result.rows + rows, levels=[0] * len(result.rows) + levels)


def _sum(result: Result, column: int) -> Any:
    if result.truncated:
        return result.totals[column] if column < len(result.totals) else None
    values = [row[column] for row in result.rows if row[column] is not None]
    if not values or None in map(as_decimal, values):
        return None
    return math.fsum(values) if any(isinstance(v, float) for v in values) else sum(values)


def _worked_out(
    sql: str, params: Mapping[str, Any], result: Result, keys: list[int], source: Source
) -> Iterator[tuple[int, list[Any]]]:
    tree = sqlglot.parse_one(sql, dialect=source.dialect)
    group = tree.args.get("group")
    if (
        not isinstance(tree, exp.Select)
        or group is None
        or len(tree.selects) != len(result.columns)
    ):
        return
    if any(tree.args.get(name) for name in _NARROWING) or group.find(
        exp.Rollup, exp.Cube, exp.GroupingSets
    ):
        return
    if any(inner.args.get("group") for inner in tree.find_all(exp.Select) if inner is not tree):
        # The mean or the largest of figures for groups is not that of all their rows.
        return
    measures = [
        at for at, selected in enumerate(tree.selects) if at not in keys and _is_aggregate(selected)
    ]
    if not measures:
        return
    crossed = (
        len(keys) == 2
        and not result.truncated
        and not any(tree.selects[k].find(exp.AggFunc) for k in keys)
    )
    crossed = crossed and all(len({row[k] for row in result.rows}) < len(result.rows) for k in keys)
    subsets = {1: keys[1:], 2: keys[:1]} if crossed else {}
    for level, kept in {**subsets, 2 ** len(keys) - 1: []}.items():
        total = tree.copy()
        total.set("expressions", [tree.selects[at].copy() for at in (*kept, *measures)])
        total.set("group", exp.Group(expressions=[exp.Literal.number(1)]) if kept else None)
        total.set("order", None)
        for row in source.run(_written(total, source.dialect), params).rows:
            values = dict(zip((*kept, *measures), row, strict=True))
            yield level, [values.get(at) for at in range(len(result.columns))]


def _is_aggregate(selected: exp.Expr) -> bool:
    """Whether it reads columns only inside aggregates, so that it means the same for any rows."""
    if selected.find(exp.Window) or not selected.find(exp.AggFunc):
        return False
    return all(column.find_ancestor(exp.AggFunc) for column in selected.find_all(exp.Column))


def _written(tree: exp.Select, dialect: str) -> str:
    # Each dialect has its own spelling of a parameter, and a source takes only `:name`.
    for parameter in list(tree.find_all(exp.Placeholder)):
        parameter.replace(exp.Var(this=f":{parameter.name}"))
    return tree.sql(dialect)
