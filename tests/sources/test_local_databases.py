"""SQLite and DuckDB files, and data that is not there."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from ttgraph.errors import InputError, QueryError, QueryRefused, SourceUnavailable
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import base, guard, open_source
from ttgraph.sources.catalog import ForeignKey


def opened(data, **settings):
    return open_source(str(data), SourceSettings(**settings), Path("cache"))


def sqlite_file(script, name="shop.db"):
    with closing(sqlite3.connect(name)) as connection:
        connection.executescript(script)
    return Path(name)


def duckdb_file(script, name="shop.duckdb"):
    with closing(duckdb.connect(name)) as connection:
        connection.execute(script)
    return Path(name)


@pytest.mark.parametrize(
    "data",
    ["gone.sqlite", "gone.duckdb", "gone.csv", "sqlite:///gone.db", "duckdb:///gone.db", "a/b/"],
)
def test_missing_data_gets_one_line_and_makes_no_file(data, tmp_path):
    with pytest.raises(InputError, match=r"does not exist\. Check the path\.$"):
        opened(data)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("shop.sqlite", b"", "is empty"),
        ("shop.sqlite", b"<html>Sign in</html>", "not a database or a data file"),
        ("shop.sqlite", b"SQLite format 3\0" + b"\7" * 200, "Cannot read the SQLite file"),
        ("shop.duckdb", b"\0" * 8 + b"DUCK" + b"\7" * 200, "Cannot read"),
        ("shop.parquet", b"PAR1 and no more", "Cannot read"),
        ("shop.xlsx", b"PK\3\4 and no more", "damaged"),
        ("shop.csv", bytes(range(256)) * 4, "shop.csv"),
    ],
)
def test_a_wrong_file_gets_one_line(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=message) as raised:
        opened(name)
    assert "\n" not in str(raised.value)


def test_odd_names_and_urls_open_the_same_file():
    path = sqlite_file("CREATE TABLE t (x); INSERT INTO t VALUES (7)", "a b #1 50% 销售.data")
    for data in (path, f"sqlite:///{path}", f"sqlite+pysqlite:///{path.absolute()}?mode=ro"):
        assert opened(data).run("SELECT x FROM t").rows == [[7]]


def test_sqlite_imports_no_other_engine():
    script = """
import pathlib, sys
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import base, open_source
source = open_source("shop.db", SourceSettings(), pathlib.Path("cache"))
print(len(source.catalog.tables), source.run("SELECT 1").rows, end=" ")
print({"duckdb", "sqlalchemy"} & {*sys.modules})
"""
    sqlite_file("CREATE TABLE t (x)")
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1 [[1]] set()\n"


def test_sqlite_kinds_follow_the_values_and_not_the_declared_types():
    path = sqlite_file("""
        CREATE TABLE t (a TEXT, b, c DATETIME, d DATE, e, f DATE, g INT, h AS (e * 2));
        INSERT INTO t VALUES ('2024-01-05', '2024-01-05T10:00:00Z', 1704448800, '05/01/2024', 1.5,
            NULL, 3);
    """)
    kinds = [column.kind for column in opened(path).catalog.table("t").columns]
    assert kinds == ["date", "timestamp", "other", "text", "number", "date", "integer", "number"]


def test_a_broken_view_or_key_does_not_hide_the_rest():
    path = sqlite_file("""
        CREATE TABLE Shop (Id INTEGER PRIMARY KEY);
        CREATE TABLE sale (a REFERENCES shop(id), b REFERENCES gone(id), c REFERENCES shop(nope));
        CREATE VIEW good AS SELECT a FROM sale;
        CREATE VIEW broken AS SELECT * FROM gone;
    """)
    catalog = opened(path).catalog
    assert {t.name: t.is_view for t in catalog.tables} == {
        "Shop": False,
        "good": True,
        "sale": False,
    }
    assert catalog.table("sale").foreign_keys == (ForeignKey(("a",), "Shop", ("Id",)),)


def test_sqlite_reads_quoted_names_json_and_broken_text():
    path = sqlite_file(
        """CREATE TABLE t ("a ""b"" `c`"); INSERT INTO t VALUES (CAST(x'ff' AS TEXT))"""
    )
    result = opened(path).run("""SELECT "a ""b"" `c`", value FROM "t", json_each('[4]')""")
    assert (result.columns, result.rows) == (['a "b" `c`', "value"], [["\ufffd", 4]])


def test_sqlite_refuses_a_value_that_would_fill_the_memory():
    with pytest.raises(QueryError, match="too big"):
        opened(sqlite_file("CREATE TABLE t (x)")).run("SELECT randomblob(900000000)")


def test_a_locked_or_deleted_sqlite_file_is_unavailable():
    path = sqlite_file("CREATE TABLE t (x)")
    source = opened(path)
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        with pytest.raises(SourceUnavailable, match="locked"):
            source.run("SELECT * FROM t", timeout=0.05)
    path.unlink()
    with pytest.raises(SourceUnavailable):
        source.run("SELECT * FROM t")
    assert not path.exists()


def test_duckdb_reads_and_writes_no_other_file(monkeypatch):
    Path("private.csv").write_text("x\n1\n")
    source = opened(duckdb_file("CREATE TABLE t (x INT)"))
    monkeypatch.setattr(guard, "statement", guard.cut)
    for sql in (
        "SELECT * FROM 'private.csv'",
        "SELECT * FROM read_text('private.csv')",
        "SELECT * FROM glob('*')",
        "COPY t TO 'made.csv'",
        "SET enable_external_access = true",
    ):
        with pytest.raises(QueryRefused):
            source.run(sql)
    assert not Path("made.csv").exists()


def test_duckdb_schemas_views_comments_and_pivots():
    path = duckdb_file("""
        CREATE SCHEMA hr; CREATE TABLE hr.staff (id INT, team TEXT);
        INSERT INTO hr.staff VALUES (1, 'a'), (2, 'a');
        COMMENT ON COLUMN hr.staff.id IS 'Badge'; CREATE VIEW everyone AS FROM shop.hr.staff;
    """)
    source = opened(path)
    staff = source.catalog.table("hr.staff")
    assert (staff.schema, staff.bare_name, staff.column("id").comment) == ("hr", "staff", "Badge")
    assert source.catalog.table("everyone").is_view
    assert source.run("PIVOT everyone ON team USING SUM(id)").rows == [[3]]
    assert [table.name for table in opened(path, schemas=["main"]).catalog.tables] == ["everyone"]


def test_results_are_plain_data():
    source = opened(duckdb_file("CREATE TABLE t (x INT)"))
    rows = source.run("SELECT [1, 2], INTERVAL 1 DAY, {'a': '华'}").rows
    assert rows == [["[1, 2]", "1 day, 0:00:00", '{"a": "华"}']]


def test_a_replaced_duckdb_file_is_read_afresh():
    source = opened(duckdb_file("CREATE TABLE t AS SELECT 1 AS x"))
    assert source.run("FROM t").rows == [[1]]
    duckdb_file("CREATE TABLE t AS SELECT 2 AS y", "new.duckdb").replace("shop.duckdb")
    assert source.run("FROM t").rows == [[2]]
    assert source.catalog.table("t").column("y")


@pytest.mark.parametrize("typed", ["postgresql:/ana:hunter2@db/shop", "ana:hunter2@db/shop"])
def test_a_mistyped_url_does_not_show_its_password(typed):
    with pytest.raises(InputError, match=r"ana:\*\*\*@db/shop does not exist"):
        opened(typed)


@pytest.mark.parametrize("file", [sqlite_file, duckdb_file])
def test_a_result_of_too_many_bytes_is_refused(file, monkeypatch):
    monkeypatch.setattr(base, "MAX_RESULT_BYTES", 1000)
    with opened(file(f"CREATE TABLE t AS SELECT '{'x' * 600}' AS x")) as source:
        assert len(source.run("SELECT x FROM t").rows) == 1
        with pytest.raises(QueryError, match="over 1,000 bytes"):
            source.run("SELECT x FROM t UNION ALL SELECT x FROM t")


@pytest.mark.parametrize(
    ("test", "value", "zips"),
    [
        ("amount * 2 > :x", "10", ["7"]),
        (":x < amount * 2", "10", ["7"]),
        ("amount + 0 BETWEEN :x AND 5", "0.5", ["007"]),
        ("doubled > :x", "10", ["7"]),
        ("strftime('%Y', day) = :x", 2024, ["007"]),
        ("strftime('%Y', day) = :x", "2024", ["007"]),
        ("date(day) >= :x", "2025", ["7"]),
        ("zip = :x", "7", ["7"]),
        ("zip = :x", "007", ["007"]),
    ],
)
def test_sqlite_compares_a_parameter_as_its_other_side_needs(test, value, zips):
    path = sqlite_file(
        "CREATE TABLE t (zip TEXT, day TEXT, amount REAL);"
        "INSERT INTO t VALUES ('007', '2024-03-01', 1), ('7', '2025-03-01', 20)"
    )
    sql = f"SELECT zip FROM (SELECT *, amount * 2 AS doubled FROM t) WHERE {test}"
    assert [row[0] for row in opened(path).run(sql, {"x": value}).rows] == zips


def test_a_whole_number_too_large_for_a_checkpoint_becomes_a_decimal():
    with opened(duckdb_file("CREATE TABLE t AS SELECT 1::HUGEINT << 100 AS x")) as source:
        large, small = source.run("SELECT x, 1 FROM t").rows[0]
    assert (large, type(large).__name__, type(small)) == (2**100, "Decimal", int)
