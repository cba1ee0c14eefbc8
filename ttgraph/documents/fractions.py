"""Telling whether a figure before a typed % sign is a fraction: 0.161 for 16.1%."""

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import Scope, build_scope

from ttgraph.errors import QueryError
from ttgraph.language import is_number
from ttgraph.sources import Source

# These give a value that lies among those of their column.
_AMONG = (exp.Avg, exp.Min, exp.Max, exp.Median)
_SAME_VALUE = (exp.Alias, exp.Round, exp.Cast, exp.Coalesce, exp.Paren, *_AMONG)


def holds_fractions(sql: str, source: Source) -> bool | None:
    """Whether the query's one figure is typical of a column that lies between -1 and 1 in all rows.

    It is no fraction if the query multiplies by 100. None means that nothing tells.
    """
    try:
        tree = sqlglot.parse_one(sql, dialect=source.dialect)
        if any(
            n.is_number and float(n.this) == 100 and isinstance(n.parent, exp.Mul)
            for n in tree.find_all(exp.Literal)
        ):
            return False
        for table, column in _origins(build_scope(tree), ""):
            ends = exp.select(exp.Min(this=column), exp.Max(this=column.copy())).from_(table)
            try:
                low, high = source.run(ends.sql(source.dialect)).rows[0]
            except QueryError:
                # A column with no table's name is tried on each, and the wrong ones just fail.
                continue
            if is_number(low) and is_number(high):
                return bool(low >= -1 and high <= 1)
    except sqlglot.errors.SqlglotError:
        pass
    return None


def _origins(scope: Scope | None, name: str) -> list[tuple[exp.Table, exp.Column]]:
    """The stored columns that the output `name`, or the only output, may be read from."""
    if scope is None or not isinstance(scope.expression, exp.Select):
        return []
    selects = [s for s in scope.expression.selects if not name or s.alias_or_name == name]
    node = selects[0] if len(selects) == 1 else None
    while isinstance(node, _SAME_VALUE) or (isinstance(node, exp.Mul) and _is_one(node.expression)):
        node = node.this
    if not isinstance(node, exp.Column):
        return []
    found = []
    for alias, (_, holder) in scope.selected_sources.items():
        if node.table.lower() not in ("", alias.lower()):
            continue
        if isinstance(holder, Scope):
            found += _origins(holder, node.name)
        else:
            bare = holder.copy()
            bare.set("alias", None)
            found.append((bare, exp.Column(this=node.this.copy())))
    return found


def _is_one(node: exp.Expr) -> bool:
    return node.is_number and float(node.this) == 1
