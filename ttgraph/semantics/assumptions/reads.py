"""Which stored columns a query reads, and in which of its SELECTs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError

from ttgraph.errors import QueryError
from ttgraph.sources import Catalog, Column, Table, tokens


@dataclass(eq=False)
class Rows:
    """One SELECT's rows: the stored tables in its FROM and JOINs."""

    select: exp.Select
    tables: dict[str, Table]
    """By the name that it calls each, in lower case."""
    uses: list["Use"] = field(default_factory=list)

    @property
    def tests(self) -> list[exp.Expr]:
        where = self.select.args.get("where")
        return conjuncts(where.this) if where else []

    @property
    def first(self) -> str:
        """The name of what stands after FROM."""
        start = self.select.args.get("from_")
        return start.this.alias_or_name.casefold() if start else ""

    def called(self, alias: str) -> exp.Expr:
        """One of its tables' names, as the query writes it."""
        source = next(s for s in sources_of(self.select) if s.alias_or_name.casefold() == alias)
        name: exp.Expr = source.args["alias"].this if source.alias else source.this
        return name

    def within(self, node: exp.Expr) -> list["Use"]:
        """Its columns inside `node`."""
        inside = {id(column) for column in node.find_all(exp.Column)}
        return [use for use in self.uses if id(use.node) in inside]


@dataclass(frozen=True, eq=False)
class Use:
    """One mention of a stored column."""

    node: exp.Column
    rows: Rows
    alias: str
    table: Table
    column: Column

    @property
    def name(self) -> str:
        return f"{self.table.name}.{self.column.name}"

    @property
    def span(self) -> tuple[int, int]:
        """Where it stands in the query's text."""
        parts = self.node.parts
        return parts[0].meta["start"], parts[-1].meta["end"] + 1

    def ancestors(self) -> Iterator[tuple[exp.Expr, exp.Expr]]:
        """Each expression around it, from the inside out, with its part that holds the column."""
        node: exp.Expr = self.node
        while node.parent and not isinstance(node.parent, exp.Select):
            yield node.parent, node
            node = node.parent


def conjuncts(test: exp.Expr) -> list[exp.Expr]:
    test = test.unnest() if isinstance(test, exp.Paren) else test
    if isinstance(test, exp.And):
        return [*conjuncts(test.this), *conjuncts(test.expression)]
    return [test]


def rows_read(sql: str, dialect: str, catalog: Catalog) -> list[Rows]:
    """Each SELECT that reads a stored table. There is none in SQL that only the engine can read."""
    tree = _parsed(sql, dialect)
    if tree is None:
        return []
    nodes = list(tree.find_all(exp.Select, exp.Column, exp.CTE))
    made = {node.alias.casefold() for node in nodes if isinstance(node, exp.CTE)}
    found = {
        id(node): Rows(node, dict(_stored(node, catalog, made)))
        for node in nodes
        if isinstance(node, exp.Select)
    }
    for node in nodes:
        if isinstance(node, exp.Column) and isinstance(node.this, exp.Identifier):
            _place(node, found)
    return [rows for rows in found.values() if rows.tables]


@lru_cache(maxsize=2048)
def _parsed(sql: str, dialect: str) -> exp.Expr | None:
    try:
        parser = Dialect.get_or_raise(dialect).parser()
        return parser.parse(list(tokens(sql, dialect)), sql)[0]
    except (SqlglotError, QueryError, RecursionError, IndexError):
        return None


def sources_of(select: exp.Select) -> list[exp.Expr]:
    start = select.args.get("from_")
    return [part.this for part in [start, *(select.args.get("joins") or ())] if part]


def _stored(select: exp.Select, catalog: Catalog, made: set[str]) -> Iterator[tuple[str, Table]]:
    for source in sources_of(select):
        if not isinstance(source, exp.Table) or (not source.db and source.name.casefold() in made):
            continue
        if table := catalog.table(f"{source.db}.{source.name}") or catalog.table(source.name):
            yield source.alias_or_name.casefold(), table


def _place(node: exp.Column, found: dict[int, Rows]) -> None:
    """Note `node` in the innermost SELECT that has such a column."""
    qualifier, select = node.table.casefold(), node.parent_select
    while select:
        rows = found[id(select)]
        is_output = isinstance(node.find_ancestor(exp.Order, exp.Select), exp.Order) and any(
            output.alias.casefold() == node.name.casefold() for output in select.expressions
        )
        if is_output and not qualifier:
            return
        for alias, table in rows.tables.items():
            if qualifier in ("", alias) and (column := table.column(node.name)):
                rows.uses.append(Use(node, rows, alias, table, column))
                return
        names = {source.alias_or_name.casefold() for source in sources_of(select)}
        if qualifier in names or (not qualifier and names - set(rows.tables)):
            return
        select = select.parent_select
