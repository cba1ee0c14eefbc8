"""A server's catalog, as SQLAlchemy reflects it."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import ReflectedColumn
from sqlalchemy.engine.reflection import ObjectKind

from ttgraph.errors import InputError
from ttgraph.sources.catalog import Catalog, Column, ColumnKind, ForeignKey, Table

FLAG_ROWS = 20_000
"""The rows that are read to tell MySQL's BOOLEAN from a code of one digit."""

_KINDS: tuple[tuple[tuple[type, ...], ColumnKind], ...] = (
    ((sa.Boolean,), "boolean"),
    ((sa.Integer,), "integer"),
    ((sa.Numeric, sa.Float), "number"),
    ((sa.DateTime,), "timestamp"),
    ((sa.Date,), "date"),
    ((sa.String, sa.Uuid), "text"),
)
_DENIED = 1142
# A partition repeats its parent's rows, and a table that may not be read is of no use.
_HIDDEN_ON_POSTGRES = """
    SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND (c.relispartition
        OR NOT has_any_column_privilege(c.oid, 'SELECT')
        OR NOT has_schema_privilege(n.oid, 'USAGE'))
"""


def reflect(connection: sa.Connection, schemas: Sequence[str]) -> Catalog:
    """The tables and views of the default schema, and of `schemas`."""
    postgres = connection.dialect.name == "postgresql"
    if not postgres:
        limit = "max_statement_time" if connection.dialect.is_mariadb else "max_execution_time"  # type: ignore[attr-defined]
        connection.exec_driver_sql(f"SET SESSION sql_select_limit = DEFAULT, {limit} = DEFAULT")
        _describe_what_is_not_shown(connection.dialect)
    inspector = sa.inspect(connection)
    default, present = inspector.default_schema_name, inspector.get_schema_names()
    if unknown := [schema for schema in schemas if schema not in present]:
        raise InputError(f"The database has no schema {unknown[0]}.", "Correct source.schemas.")
    hidden = set()
    if postgres:
        hidden = set(map(tuple, connection.exec_driver_sql(_HIDDEN_ON_POSTGRES)))
        schemas = schemas or [name for name in present if name != "information_schema"]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sa.exc.SAWarning)  # a type that it does not know
        tables = [
            table
            for schema in dict.fromkeys([default, *schemas])
            if schema
            for table in _tables(inspector, schema)
            if (schema, table.bare_name) not in hidden
        ]
    if not postgres:
        tables = [_without_false_flags(table, connection) for table in tables]
    names = {table.name for table in tables}
    return Catalog(
        tuple(
            replace(table, foreign_keys=tuple(k for k in table.foreign_keys if k.table in names))
            for table in tables
        )
    )


def _describe_what_is_not_shown(dialect: Any) -> None:
    """SQLAlchemy asks MySQL for SHOW CREATE TABLE, which on a view needs more than SELECT.

    Told that something is a view, it asks for DESCRIBE, which SELECT allows.
    """

    def shown(*arguments: Any, **named: Any) -> str:
        try:
            return str(type(dialect)._show_create_table(dialect, *arguments, **named))
        except sa.exc.OperationalError as error:
            if error.orig and error.orig.args[0] == _DENIED:
                return "CREATE ALGORITHM=UNDEFINED VIEW "
            raise

    dialect._show_create_table = shown


def _without_false_flags(table: Table, connection: sa.Connection) -> Table:
    """BOOLEAN is only another name for TINYINT(1), in which people also keep status codes."""
    flags = [sa.column(c.name, sa.Integer) for c in table.columns if c.kind == "boolean"]
    if not flags:
        return table
    stored = sa.table(table.bare_name, *flags, schema=table.schema)
    first = sa.select(stored).limit(FLAG_ROWS).subquery()
    others = sa.select(*(sa.func.max(flag.not_in([0, 1]), type_=sa.Integer) for flag in first.c))
    try:
        found = connection.execute(others).one()
    except sa.exc.OperationalError as error:
        if error.connection_invalidated:
            raise
        return table
    codes = {flag.name for flag, has_others in zip(flags, found, strict=True) if has_others}
    columns = (replace(c, kind="integer") if c.name in codes else c for c in table.columns)
    return replace(table, columns=tuple(columns))


def _tables(inspector: sa.Inspector, schema: str) -> Iterator[Table]:
    def named(schema: str | None, table: str) -> str:
        return table if schema in (None, inspector.default_schema_name) else f"{schema}.{table}"

    primary = inspector.get_multi_pk_constraint(schema)
    foreign = inspector.get_multi_foreign_keys(schema, postgresql_ignore_search_path=True)
    comments = inspector.get_multi_table_comment(schema, kind=ObjectKind.ANY)
    for key, columns in sorted(inspector.get_multi_columns(schema, kind=ObjectKind.ANY).items()):
        yield Table(
            named(*key),
            tuple(_column(column, inspector.dialect) for column in columns),
            tuple(primary[key]["constrained_columns"]) if key in primary else (),
            tuple(
                ForeignKey(
                    tuple(found["constrained_columns"]),
                    named(found["referred_schema"], found["referred_table"]),
                    tuple(found["referred_columns"]),
                )
                for found in foreign.get(key, ())
            ),
            None if schema == inspector.default_schema_name else schema,
            is_view=key not in primary,
            comment=(comments[key]["text"] or "") if key in comments else "",
        )


def _column(column: ReflectedColumn, dialect: sa.Dialect) -> Column:
    held = getattr(column["type"], "data_type", column["type"])  # a domain holds another type
    kind = next((kind for types, kind in _KINDS if isinstance(held, types)), None)
    if dialect.name != "postgresql" and getattr(held, "display_width", None) == 1:
        kind = "boolean"  # MySQL's BOOLEAN is TINYINT(1)
    try:
        declared = held.compile(dialect).split(" COLLATE ")[0]
    except sa.exc.CompileError:
        declared = ""
    if declared == "MONEY":
        kind = "number"
    return Column(column["name"], kind or "other", declared, column.get("comment") or "")
