"""What holds for every source, on the real engines."""

import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest

from tests.sources.engines import ENGINES, copied
from ttgraph.errors import QueryError, QueryRefused, QueryTimeout, TTGraphError
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import guard, open_source
from ttgraph.sources.catalog import ForeignKey

ENDLESS = "SELECT SUM(a.id % 7 + b.id * c.id % 5 + d.id) FROM line a, line b, line c, line d"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("original") / "shop.sqlite"
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript("""
            CREATE TABLE sale (id INTEGER PRIMARY KEY, sold DATETIME, day DATE, buyer TEXT);
            CREATE TABLE line (id INTEGER PRIMARY KEY, sale_id INTEGER REFERENCES sale, price REAL);
            INSERT INTO sale VALUES (1, '2025-02-28 23:59:59', '2025-02-28', 'O''Neil 50% \\'),
                (2, '2025-03-01 00:00:00', '2025-03-01', '华东'),
                (3, '2025-03-31 18:30:00', '2025-03-31', NULL),
                (4, '2025-04-01 00:00:00', '2025-04-01', 'Ann');
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)
            INSERT INTO line SELECT i, 1 + i % 4, 1.25 FROM n;
        """)
    return path


@pytest.fixture(scope="module", params=ENGINES)
def data(request, original, tmp_path_factory):
    with copied(original, request.param, request, tmp_path_factory.mktemp("copy")) as data:
        yield data


@pytest.fixture(scope="module")
def source(data, tmp_path_factory):
    with open_source(
        data, SourceSettings(max_rows=1000), tmp_path_factory.mktemp("cache")
    ) as opened:
        yield opened


def test_the_catalog_has_kinds_and_keys(source, data):
    sale, line = source.catalog.table("SALE"), source.catalog.table("line")
    assert [column.kind for column in sale.columns] == ["integer", "timestamp", "date", "text"]
    assert line.column("price").kind == "number"
    assert not line.is_view
    if type(source).__name__ != "FileSource":
        assert line.primary_key == ("id",)
        assert line.foreign_keys == (ForeignKey(("sale_id",), "sale", ("id",)),)


@pytest.mark.parametrize("column", ["sold", "day"])
def test_a_period_counts_all_of_its_first_and_last_day(source, column):
    sql = f"SELECT id FROM sale WHERE {column} >= :start AND {column} < :end ORDER BY id"
    march = {"start": date(2025, 3, 1), "end": date(2025, 4, 1), "unused": 1}
    assert source.run(sql, march).rows == [[2], [3]]


@pytest.mark.parametrize(
    ("buyer", "ids"), [("O'Neil 50% \\", [[1]]), ("华东", [[2]]), ("' OR ''='", [])]
)
def test_a_parameter_stays_text(source, buyer, ids):
    sql = "SELECT id FROM sale WHERE (:b IS NULL OR buyer = :b) AND buyer NOT LIKE '%:b%'"
    assert source.run(sql, {"b": buyer}).rows == ids


def test_a_missing_parameter_is_named(source):
    with pytest.raises(QueryError, match="--param region=VALUE"):
        source.run("SELECT :region")


def test_a_row_limit_never_changes_a_count_or_a_total(source):
    result = source.run(
        "WITH l AS (SELECT * FROM line WHERE id > :n)"
        " SELECT l.price, s.buyer, l.price FROM l JOIN sale s ON s.id = l.sale_id ORDER BY l.id;",
        {"n": 0},
    )
    assert (len(result.rows), result.truncated) == (1000, True)
    assert (result.row_count, result.totals) == (1200, [1500, None, 1500])
    assert source.run("SELECT COUNT(*) FROM (SELECT id FROM line) l", max_rows=1).rows == [[1200]]
    assert not source.run("SELECT id FROM line", max_rows=1200).truncated


def test_the_first_rows_come_even_if_all_cannot_be_counted_in_time(source):
    result = source.run("SELECT a.id * b.id % c.id FROM line a, line b, line c, line d", timeout=1)
    assert (len(result.rows), result.truncated, result.row_count) == (1000, True, None)


def test_a_union_and_a_trailing_comment_run(source):
    assert source.run("SELECT 1 AS n UNION SELECT 2 ORDER BY n; -- both").rows == [[1], [2]]


def test_a_column_that_is_not_there_is_an_error_and_not_zero(source):
    with pytest.raises(QueryError, match="Margin") as raised:
        source.run('SELECT SUM("Margin") FROM sale')
    assert "\n" not in str(raised.value)
    assert source.run("SELECT COUNT(*) FROM sale").rows == [[4]]


def test_a_query_that_never_ends_stops_at_the_limit(source):
    with pytest.raises(QueryTimeout, match=r"0\.2 s.*source\.timeout"):
        source.run(ENDLESS, timeout=0.2)
    assert source.run("SELECT 1").rows == [[1]]


def test_another_thread_can_stop_a_query(source):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(source.run, ENDLESS, timeout=60)
        while not running.done():
            time.sleep(0.1)
            source.interrupt()
    with pytest.raises(QueryError, match="interrupted"):
        running.result()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_query(data):
    script = f"""
import os, pathlib, signal, threading
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source
signal.signal(signal.SIGINT, signal.default_int_handler)
source = open_source({data!r}, SourceSettings(timeout=600), pathlib.Path("cache"))
source.run("SELECT 1")
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
source.run({ENDLESS!r})
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )
    assert done.returncode == -signal.SIGINT, done.stderr


def test_many_threads_share_one_source(source):
    def count(n):
        return source.run("SELECT COUNT(*) FROM line WHERE id <= :n", {"n": n}).rows[0][0]

    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(count, range(100))) == list(range(100))


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE line",
        "DELETE FROM line",
        "WITH gone AS (DELETE FROM line RETURNING id) SELECT * FROM gone",
        "WITH kept AS (SELECT 1) DELETE FROM line",
        "SELECT 1; DELETE FROM line",
        "SELECT * INTO made FROM line",
        "ATTACH 'made.db' AS other",
    ],
)
def test_the_engine_refuses_a_write_even_without_the_guard(source, sql, monkeypatch, tmp_path):
    with pytest.raises(QueryRefused):
        source.run(sql)
    monkeypatch.setattr(guard, "statement", guard.cut)
    with pytest.raises(TTGraphError):
        source.run(sql)
    assert source.run("SELECT COUNT(*) FROM line").rows == [[1200]]
    assert not list(tmp_path.iterdir())
