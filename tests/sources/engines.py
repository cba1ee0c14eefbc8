"""Copies of one SQLite database on each of the other engines."""

import csv
import secrets
import sqlite3
from contextlib import closing, contextmanager

import duckdb
import pytest
import sqlalchemy as sa

from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source

SERVERS = ["postgres", "mysql", "mariadb"]
ENGINES = ["sqlite", "duckdb", "csv", *SERVERS]
MYSQLS = ("mysql", "mariadb")
DRIVERS = {
    "postgres": ("psycopg", "postgresql+psycopg"),
    **dict.fromkeys(MYSQLS, ("pymysql", "mysql+pymysql")),
}


@contextmanager
def administering(url, engine):
    """A connection that may write, to the database at `url`."""
    module, scheme = DRIVERS[engine]
    pytest.importorskip(module)
    pool = sa.create_engine(sa.make_url(url).set(drivername=scheme), isolation_level="AUTOCOMMIT")
    try:
        with pool.connect() as connection:
            yield connection
    finally:
        pool.dispose()


@contextmanager
def scratch_database(request, engine):
    """The URL of a new database on the test server, which is dropped afterwards."""
    url = request.getfixturevalue(f"{engine}_url")
    name = f"ttgraph_{secrets.token_hex(6)}"
    with administering(url, engine) as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield sa.make_url(url).set(database=name).render_as_string(hide_password=False)
        finally:
            force = " WITH (FORCE)" if engine == "postgres" else ""
            connection.exec_driver_sql(f"DROP DATABASE {name}{force}")


@contextmanager
def reading_only(url, engine):
    """`url` for an account that may SELECT from that database's tables, and do nothing else."""
    address, password = sa.make_url(url), secrets.token_hex(8)
    name = address.database
    # MariaDB has an anonymous account at localhost, which would win over one for any host.
    account = name if engine == "postgres" else f"{name}@localhost, {name}@'127.0.0.1'"
    with administering(url, engine) as connection:
        if engine == "postgres":
            connection.exec_driver_sql(f"CREATE USER {name} PASSWORD '{password}'")
            connection.exec_driver_sql(f"GRANT pg_read_all_data TO {name}")
        else:
            for each in account.split(", "):
                connection.exec_driver_sql(f"CREATE USER {each} IDENTIFIED BY '{password}'")
            connection.exec_driver_sql(f"GRANT SELECT ON {name}.* TO {account}")
        try:
            limited = address.set(username=name, password=password)
            yield limited.render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP USER {account}")


@contextmanager
def copied(original, engine, request, folder):
    """What to pass as `data` to read the tables of the SQLite file `original` on `engine`."""
    if engine == "sqlite":
        yield str(original)
    elif engine in DRIVERS:
        with scratch_database(request, engine) as url, administering(url, engine) as connection:
            for table, rows in _tables(original, folder):
                connection.exec_driver_sql(_create(table, engine))
                name, marks = _name(table.name, engine), ", ".join(["%s"] * len(table.columns))
                connection.exec_driver_sql("BEGIN")
                connection.exec_driver_sql(f"INSERT INTO {name} VALUES ({marks})", rows)
                connection.exec_driver_sql("COMMIT")
            with reading_only(url, engine) as limited:
                yield limited
    else:
        database = folder / "copy.duckdb" if engine == "duckdb" else ":memory:"
        with closing(duckdb.connect(database)) as connection:
            for table, rows in _tables(original, folder):
                path = folder / f"{table.name}.csv"
                with path.open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows([[column.name for column in table.columns], *rows])
                if engine == "duckdb":
                    connection.execute(_create(table, engine))
                    connection.execute(f"""COPY "{table.name}" FROM '{path}' (HEADER)""")
        yield str(folder / "copy.duckdb" if engine == "duckdb" else folder)


def _tables(original, folder):
    """Each table with its rows, after the tables that it points to."""
    waiting = {
        t.name: t for t in open_source(str(original), SourceSettings(), folder).catalog.tables
    }
    with closing(sqlite3.connect(f"{original.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        while waiting:
            table = next(
                t for t in waiting.values() if not {k.table for k in _keys(t)} & {*waiting}
            )
            del waiting[table.name]
            yield table, connection.execute(f'SELECT * FROM "{table.name}"').fetchall()


def _keys(table):
    return [key for key in table.foreign_keys if key.table != table.name]


def _name(name, engine):
    return f"`{name}`" if engine in MYSQLS else f'"{name}"'


def _create(table, engine):
    def listed(names):
        return ", ".join(_name(name, engine) for name in names)

    types = {
        "integer": "INTEGER",
        "number": "DECIMAL(12, 2)",
        "text": "VARCHAR(250)",
        "date": "DATE",
    }
    types["timestamp"] = "DATETIME" if engine in MYSQLS else "TIMESTAMP"
    parts = [f"{_name(column.name, engine)} {types[column.kind]}" for column in table.columns]
    parts += [f"PRIMARY KEY ({listed(table.primary_key)})"] if table.primary_key else []
    parts += [
        f"FOREIGN KEY ({listed(k.columns)}) REFERENCES {listed([k.table])} ({listed(k.references)})"
        for k in (_keys(table) if engine == "duckdb" else table.foreign_keys)
    ]
    return f"CREATE TABLE {_name(table.name, engine)} ({', '.join(parts)})"
