"""Checks the SQL of one definition against the catalog, and qualifies its columns."""

from difflib import get_close_matches

import sqlglot
from sqlglot import exp

from ttgraph.semantics.definitions import ColumnName
from ttgraph.sources import Catalog, Table


class Mistake(Exception):
    """One mistake in one entry."""


def suggestion(word: str, names: list[str]) -> str:
    by_case = {name.casefold(): name for name in names}
    close = get_close_matches(word.casefold(), list(by_case), n=1)
    return f" Did you mean {by_case[close[0]]}?" if close else ""


def find_table(name: str, catalog: Catalog) -> Table:
    bare = [table for table in catalog.tables if table.bare_name.casefold() == name.casefold()]
    table = catalog.table(name) or (bare[0] if len(bare) == 1 else None)
    if table is None:
        names = [table.name for table in catalog.tables]
        raise Mistake(f"there is no table {name}.{suggestion(name, names)}")
    return table


def find_column(table: str, name: str, catalog: Catalog) -> ColumnName:
    """The catalog's spelling of a column. With no table, just one table must have it."""
    tables = [find_table(table, catalog)] if table else list(catalog.tables)
    found = [(each.name, column.name) for each in tables if (column := each.column(name))]
    if len(found) > 1:
        choices = " or ".join(".".join(pair) for pair in found[:4])
        raise Mistake(f"several tables have a column {name}. Write {choices}.")
    if not found:
        names = [column.name for each in tables for column in each.columns]
        where = f"{tables[0].name} has" if table else "there is"
        raise Mistake(f"{where} no column {name}.{suggestion(name, names)}")
    return found[0]


def dotted_column(text: str, catalog: Catalog) -> ColumnName:
    """The column that `table.column` or `column` names. Quotes are optional."""
    parts = [part.strip().strip('"`[]') for part in text.split(".")]
    for cut in range(len(parts) - 1, -1, -1):
        table, column = ".".join(parts[:cut]), ".".join(parts[cut:])
        owners = [catalog.table(table)] if table else catalog.tables
        if any(owner and owner.column(column) for owner in owners):
            return find_column(table, column, catalog)
    return find_column(".".join(parts[:-1]), parts[-1], catalog)


def parse_formula(sql: str, catalog: Catalog, dialect: str) -> exp.Expr:
    """The expression. A column's bare name is one even if it has spaces."""
    try:
        table, column = dotted_column(sql, catalog)
        return exp.column(column, table=table, quoted=True)
    except Mistake:
        pass
    try:
        trees = [tree for tree in sqlglot.parse(sql, read=dialect or None) if tree]
    except sqlglot.errors.SqlglotError:
        trees = []
    if len(trees) != 1 or not isinstance(
        trees[0], exp.Condition | exp.Subquery | exp.Filter | exp.WithinGroup
    ):
        raise Mistake(
            f"{sql!r} is not an SQL expression. Write one such as SUM(orders.total), with no "
            "SELECT or AS, and put names that have spaces in quotes."
        )
    return trees[0]


def outer_columns(tree: exp.Expr) -> list[exp.Column]:
    """The columns outside subqueries, in the order written."""
    return [
        column
        for column in tree.find_all(exp.Column, bfs=False)
        if not column.find_ancestor(exp.Select)
    ]


def qualify(tree: exp.Expr, catalog: Catalog, near: str = "") -> tuple[ColumnName, ...]:
    """Spell each column as the catalog does, in place, and return them all.

    A bare one is looked for first in the table `near`, and in those that the others name.
    """
    columns = outer_columns(tree)
    named = {column.table for column in columns if column.table} | ({near} - {""})
    found, mistakes = [], []
    for column in columns:
        try:
            table, name = _resolve(column, named, catalog)
        except Mistake as mistake:
            mistakes.append(str(mistake))
            continue
        found.append((table, name))
        column.set("db", None)
        column.set("table", exp.to_identifier(find_table(table, catalog).bare_name, quoted=True))
        if not column.is_star:
            column.set("this", exp.to_identifier(name, quoted=True))
    if mistakes:
        raise Mistake(" Also, ".join(dict.fromkeys(mistakes)))
    return tuple(dict.fromkeys(found))


def _resolve(column: exp.Column, named: set[str], catalog: Catalog) -> ColumnName:
    table = ".".join(part for part in (column.db, column.table) if part)
    if column.is_star:
        owner = find_table(table, catalog)
        return owner.name, owner.columns[0].name
    if not table:
        beside = [name for name in named if find_table(name, catalog).column(column.name)]
        table = beside[0] if len(beside) == 1 else ""
    return find_column(table, column.name, catalog)
