"""A source that shows only some rows, whoever wrote the query.

Each table that a query names is replaced by its limited rows, and the rest of the text stays as it
was. A query that cannot be seen through is refused.
"""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import sqlglot
from sqlglot import exp

from ttgraph.errors import InputError, QueryRefused
from ttgraph.semantics.definitions import Definitions
from ttgraph.semantics.limits import Limits
from ttgraph.semantics.schema import Schema
from ttgraph.sources import Catalog, Result, Source, Table, guard

_MAKES_ROWS = ("generate_series", "range", "json_each")
_ROW_NUMBERS = {"rowid", "oid", "_rowid_"}
_READS_A_TABLE = re.compile(r"(table|schema|database)_to_xml\w*", re.IGNORECASE)
_OWN_FUNCTIONS = {
    "duckdb": "SELECT function_name FROM duckdb_functions() WHERE NOT internal",
    "postgres": "SELECT proname FROM pg_proc WHERE oid >= 16384"
    " AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')",
    "mysql": "SELECT routine_name FROM information_schema.routines WHERE routine_schema <> 'sys'",
}


class LimitedSource(Source):
    def __init__(self, whole: Source, definitions: Definitions, within: Mapping[str, Any]) -> None:
        super().__init__(whole.label, whole.settings)
        self.dialect, self._whole = whole.dialect, whole
        self.limits = Limits(Schema(whole, definitions), within)
        self._rewritten = lru_cache(maxsize=256)(self._rewrite)
        self._check_values()

    @property
    def catalog(self) -> Catalog:
        return self._whole.catalog

    def run(self, sql: str, params: Mapping[str, Any] | None = None, **options: Any) -> Result:
        values = {**(params or {}), **self.limits.params}
        return self._whole.run(self._rewritten(sql)[0], values, **options)

    def as_run(self, sql: str) -> str:
        """The text that runs for a query whose rows are to be shown as lying inside the limits.

        A lookup may be sampled alone, but a figure of it alone is not one of the limited rows.
        """
        text, tables = self._rewritten(sql)
        if tables and not any(map(self.limits.is_inside, tables)):
            raise self._cannot_limit(tables[0])
        return text

    def interrupt(self) -> None:
        self._whole.interrupt()

    def close(self) -> None:
        """Others share the whole source, and its owner closes it."""

    def _fetch(self, *_: Any) -> Any:
        raise NotImplementedError("Its queries run on the whole source.")

    def _read_catalog(self) -> Catalog:
        return self._whole.catalog

    def _check_values(self) -> None:
        """A mistyped value must not pass for a count of 0. The message shows no other value."""
        limits = self.limits
        for limit in limits.each:
            probes = (limits.rows_of(table, test, "1") for table, test in limit.tests.items())
            if not any(self._whole.run(f"{sql} LIMIT 1", limits.params).rows for sql in probes):
                raise InputError(f"No row has {limit}.", "Give `within` the value as it is stored.")

    def _rewrite(self, sql: str) -> tuple[str, list[str]]:
        statement = guard.statement(sql, self.dialect)
        text = statement.joined([f":{name}" for name in statement.names])
        found = self._tables_in(text)
        for node, table in sorted(found.items(), key=lambda pair: -pair[0].start):
            condition = self.limits.condition(table.name)
            if condition is None:
                raise self._cannot_limit(table.name)
            if self.limits.is_inside(table.name) or not self._is_looked_up(node, found):
                rows = self.limits.rows_of(table.name, condition)
                alias = "" if node.table.alias else f" AS {text[node.name_start : node.end]}"
                text = f"{text[: node.start]}({rows}){alias}{text[node.end :]}"
        return text, [table.name for table in found.values()]

    def _tables_in(self, text: str) -> "dict[_Mention, Table]":
        try:
            tree = sqlglot.parse_one(text, self.dialect)
        except (sqlglot.errors.SqlglotError, RecursionError):
            raise self._refused("It cannot be read", "Check its syntax.") from None
        self._check_for_other_ways_in(text, tree)
        found = {}
        for node in tree.find_all(exp.Table):
            if not isinstance(node.this, exp.Identifier):
                if not node.this or node.this.sql().lower().partition("(")[0] not in _MAKES_ROWS:
                    raise self._refused("It reads the rows of a function")
            elif not _is_its_own(node) and (node.name.upper(), self.dialect) != ("DUAL", "mysql"):
                found[_Mention(node)] = self._table(node)
        self._check_for_hidden_columns(tree, list(found.values()))
        return found

    def _check_for_hidden_columns(self, tree: exp.Expr, tables: list[Table]) -> None:
        """The limited rows lack a table's own row number, which SQLite would read as NULL."""
        named = {each.alias.casefold() for each in tree.find_all(exp.Alias)}
        for column in tree.find_all(exp.Column):
            is_hidden = self.dialect == "sqlite" and column.name.casefold() in _ROW_NUMBERS - named
            if is_hidden and not any(table.column(column.name) for table in tables):
                raise self._refused(f"It reads {column.name}", "Use the table's key instead.")

    def _table(self, node: exp.Table) -> Table:
        name = f"{node.db}.{node.name}" if node.db else node.name
        is_default = node.db.lower() in ("main", "public") and not node.catalog
        table = self.catalog.table(name) or (self.catalog.table(node.name) if is_default else None)
        if table is None or node.catalog:
            raise self._refused(f"It reads {name}, which is no table of the data")
        return table

    def _check_for_other_ways_in(self, text: str, tree: exp.Expr) -> None:
        tokens = guard.tokens(text, self.dialect)
        has_keyword = any(token.token_type is sqlglot.TokenType.TABLE for token in tokens)
        in_a_table = any(test.args.get("field") for test in tree.find_all(exp.In))
        if has_keyword or in_a_table or tree.find(exp.Command):
            raise self._refused("It names a table outside a FROM")
        for part in tree.find_all(exp.CTE):
            # It would stand in for that table in the conditions that limit the others.
            if self.catalog.table(part.alias):
                raise self._refused(f"Its WITH hides the table {part.alias}", "Rename that part.")
        for token, following in pairwise(tokens):
            name, is_call = token.text.casefold(), following.text == "("
            if is_call and (_READS_A_TABLE.fullmatch(name) or name in self._own_functions):
                raise self._refused(f"The function {token.text} may read any rows")

    @cached_property
    def _own_functions(self) -> set[str]:
        """The functions that the database's owner wrote."""
        sql = _OWN_FUNCTIONS.get(self.dialect)
        return {str(name).casefold() for [name] in self._whole.run(sql).rows} if sql else set()

    def _is_looked_up(self, mention: "_Mention", found: "dict[_Mention, Table]") -> bool:
        """Whether it is joined by its key to a table before it, which limits it at no cost."""
        join, parent = mention.table.parent, found[mention].name
        if not isinstance(join, exp.Join) or join.side not in ("", "LEFT") or join.kind == "ANTI":
            return False
        on = join.args.get("on")
        tests = list(on.flatten()) if isinstance(on, exp.And) else [on]
        equal = {
            frozenset((side.table, side.name) for side in (test.left, test.right))
            for test in tests
            if isinstance(test, exp.EQ)
            and isinstance(test.left, exp.Column)
            and isinstance(test.right, exp.Column)
        }
        alias = mention.table.alias_or_name
        return not mention.table.alias_column_names and any(
            all(
                frozenset([(other.table.alias_or_name, column), (alias, key)]) in equal
                for column, key in zip(edge.columns, edge.references, strict=True)
            )
            for other, table in found.items()
            if other.start < mention.start
            and other.table.parent_select is mention.table.parent_select
            and not other.table.alias_column_names
            for edge in self.limits.schema.joins.edges
            if (edge.child, edge.parent) == (table.name, parent) and not edge.many
        )

    def _cannot_limit(self, table: str) -> QueryRefused:
        return self._refused(
            f"The rows of {table} do not lead to it",
            "Ask for something that does, or add the key to the definitions.",
        )

    def _refused(self, cause: str, fix: str = guard.READ_ONLY_FIX) -> QueryRefused:
        return QueryRefused(f"The query cannot be limited to {self.limits}. {cause}.", fix)


class _Mention:
    """A table's name, and where it stands in a query's text."""

    def __init__(self, table: exp.Table) -> None:
        self.table = table
        self.start: int = table.parts[0].meta["start"]
        self.name_start: int = table.this.meta["start"]
        self.end: int = table.this.meta["end"] + 1


def _is_its_own(table: exp.Table) -> bool:
    """Whether the name is that of a part of a WITH, at a place where that part can be seen."""
    node: exp.Expr = table
    while (above := node.parent) is not None and not table.db:
        own = above if isinstance(above, exp.With) else above.args.get("with_")
        for part in own.expressions if own and own is not node else ():
            is_recursive = part is node and above.args.get("recursive")
            if (part is not node or is_recursive) and _same_name(
                part.args["alias"].this, table.this
            ):
                return True
            if part is node:
                break
        node = above
    return False


def _same_name(one: exp.Identifier, other: exp.Identifier) -> bool:
    if one.quoted or other.quoted:
        return one.name == other.name and (one.quoted == other.quoted or one.name.islower())
    return one.name.casefold() == other.name.casefold()
