"""One database with files beside it, and several files."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from tests.helpers import make_store, run_cli, write
from tests.sources.engines import SERVERS, administering, copied, reading_only, scratch_database
from tests.sources.test_files import book, opened
from ttgraph import Agent, Settings
from ttgraph.errors import InputError, QueryError, QueryRefused
from ttgraph.sources import Snapshot, open_source
from ttgraph.sources.beside import server

BUDGET = "month,Region,amount\n2025-01-01,East,30\n2025-01-01,West,50.5\n2025-02-01,East,200\n"
TEXTS = [
    'O\'Neil "&" \\',
    "'); DROP TABLE sales; --",
    "100% %s :name ? $1 {x}",
    "华东 😀 é",
    "null",
    "007",
    "two\nlines",
    "long " * 200 + "end",
    None,
]
MONTH = {
    "sqlite": "STRFTIME('%Y-%m', {})",
    "duckdb": "STRFTIME({}, '%Y-%m')",
    "postgres": "TO_CHAR({}, 'YYYY-MM')",
    "mysql": "DATE_FORMAT({}, '%Y-%m')",
}


def open_all(*data):
    return open_source(data, Settings().source, Path("cache").absolute())


@pytest.fixture(scope="module", params=["sqlite", "duckdb", *SERVERS])
def database(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("beside")
    with copied(make_store(folder)["data"], request.param, request, folder) as data:
        yield data


@pytest.fixture
def source(database):
    with open_all(database, write("budget.csv", BUDGET)) as source:
        yield source


def test_each_side_is_added_up_in_the_databases_own_dialect(source):
    month = MONTH[source.dialect].format
    # Except on SQLite, a part may have the name of the table that it reads.
    part = "plan" if source.dialect == "sqlite" else "budget"
    sql = f"""
        WITH actual AS (
            SELECT {month("sale_date")} AS m, region, SUM(amount) AS n FROM sales GROUP BY 1, 2),
        {part} AS (
            SELECT {month("month")} AS m, region, SUM(amount) AS n FROM Budget
            WHERE month >= :since GROUP BY 1, 2)
        SELECT a.m, a.region, a.n - budget.n
        FROM actual AS a JOIN {part} AS budget ON budget.m = a.m AND budget.region = a.region
        WHERE a.n > :least ORDER BY 1, 2 DESC"""
    assert source.run(sql, {"since": "2025-01-01", "least": 1}).rows == [
        ["2025-01", "West", -10],
        ["2025-01", "East", -10],
        ["2025-02", "East", 40],
    ]


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT COUNT(*) FROM budget", [[3]]),
        ("SELECT SUM(b.amount) FROM budget_csv b", [[280.5]]),
        ("SELECT SUM(amount) AS budget FROM sales", [[635.5]]),
        ("WITH budget AS (SELECT 1 AS amount) SELECT amount FROM budget", [[1]]),
        ("SELECT MAX(x.amount) FROM (SELECT * FROM budget) x", [[200]]),
        (
            "SELECT region FROM sales UNION SELECT budget.Region FROM budget ORDER BY 1",
            [["East"], ["West"]],
        ),
        (
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2)"
            " SELECT COUNT(*) FROM n, budget WHERE amount > (SELECT MIN(amount) FROM budget)",
            [[4]],
        ),
    ],
)
def test_a_file_stands_wherever_a_table_can(source, sql, rows):
    assert source.run(sql).rows == rows


def test_a_result_that_is_cut_still_has_its_totals(source):
    result = source.run("SELECT amount FROM budget ORDER BY amount", max_rows=1)
    assert (result.rows, result.row_count, result.totals) == ([[30]], 3, [280.5])


def test_both_are_in_the_catalog_and_both_are_only_read(source):
    assert [table.name for table in source.catalog.tables] == ["sales", "budget"]
    assert [c.kind for c in source.catalog.table("budget").columns] == ["date", "text", "number"]
    with pytest.raises(QueryRefused):
        source.run("DELETE FROM budget")
    with pytest.raises(QueryError):
        source.run("SELECT nothing FROM budget")


def test_every_kind_of_value_arrives_as_it_is(database):
    name = "it's %s :a"
    with closing(duckdb.connect()) as engine:
        engine.execute(f"""CREATE TABLE t (n INT, "{name}" TEXT, d DATE, ts TIMESTAMPTZ, b BOOL,
            exact DECIMAL(9, 2))""")
        moment = ["2025-01-02", "2025-01-02 23:30:00-02", True, 1.25]
        rows = [[n, text, *(moment if text else [None] * 4)] for n, text in enumerate(TEXTS)]
        engine.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)", rows)
        engine.execute("COPY t TO 'odd.parquet'; COPY (FROM t LIMIT 0) TO 'nothing.parquet'")
    with open_all(database, "odd.parquet", "nothing.parquet") as source:
        column = f"`{name}`" if source.dialect == "mysql" else f'"{name}"'
        assert [
            text for (text,) in source.run(f"SELECT {column} FROM odd ORDER BY n").rows
        ] == TEXTS
        sql = "SELECT COUNT(d), COUNT(ts), COUNT(b), COUNT(exact), SUM(exact), MAX(ts) FROM odd"
        *counts, last = source.run(sql).rows[0]
        assert (counts, str(last)[:19]) == ([8, 8, 8, 8, 10], "2025-01-03 01:30:00")
        assert source.run("SELECT COUNT(n) FROM odd WHERE b").rows == [[8]]
        assert source.run('SELECT COUNT(*) FROM "nothing"'.replace('"', column[0])).rows == [[0]]


def test_a_changed_file_is_read_again_and_the_snapshot_knows(source):
    snapshot = Snapshot()
    with snapshot.entered():
        source.run("SELECT COUNT(*) FROM budget")
        before = snapshot.state
        write("budget.csv", "month,goal\n2025-01-01,7\n")
        assert source.run("SELECT goal FROM budget").rows == [[7]]
    snapshot.release()
    assert snapshot.state != before
    assert source.catalog.table("budget").column("goal")


def test_a_name_that_both_have_is_refused(database):
    with pytest.raises(InputError, match=r"Sales\.csv both have a table called Sales"):
        open_all(database, write("Sales.csv", BUDGET))


@pytest.mark.parametrize("engine", ["mysql", "mariadb"])
def test_a_files_text_compares_with_any_collation(engine, request):
    with scratch_database(request, engine) as url, administering(url, engine) as connection:
        connection.exec_driver_sql(
            "CREATE TABLE t (a VARCHAR(9) COLLATE utf8mb4_unicode_ci, b TEXT CHARSET latin1)"
        )
        connection.exec_driver_sql("INSERT INTO t VALUES ('East', 'East')")
        with (
            reading_only(url, engine) as limited,
            open_all(limited, write("budget.csv", BUDGET)) as source,
        ):
            sql = "SELECT SUM(amount) FROM t JOIN budget ON region = a AND region = b"
            assert source.run(sql).rows == [[230]]
            assert len(source.run("SELECT a FROM t UNION SELECT region FROM budget").rows) == 2


def test_a_server_takes_files_up_to_a_limit(postgres_url, monkeypatch):
    write("budget.csv", BUDGET)
    monkeypatch.setattr(server, "MAX_QUERY_BYTES", 30)
    with open_all(postgres_url, "budget.csv") as source:
        assert source.run("SELECT SUM(amount) FROM budget").rows == [[280.5]]
        with pytest.raises(QueryError, match="over 30 bytes"):
            source.run("SELECT * FROM budget")
    monkeypatch.setattr(server, "MAX_ROWS", 2)
    with pytest.raises(InputError, match=r"budget\.csv has over 2 rows"):
        open_all(postgres_url, "budget.csv")


def test_the_cache_holds_nothing_of_the_database(store):
    open_all(store["data"], write("budget.csv", BUDGET)).close()
    write("budget.csv", BUDGET + "2025-03-01,East,1\n")
    open_all(store["data"], "budget.csv").close()
    [copy] = Path("cache").rglob("*.sqlite")
    with closing(sqlite3.connect(copy)) as connection:
        names = connection.execute("SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite%'")
        assert names.fetchall() == [("budget",), ("budget_csv",)]


def test_a_second_database_is_refused_without_its_password(store):
    with pytest.raises(InputError, match="two databases") as raised:
        open_all(store["data"], "postgresql://me:se/cret@127.0.0.1/shop")
    assert "cret" not in str(raised.value)
    assert open_all(store["data"], "store.sqlite").label == "store.sqlite"


def test_a_database_in_a_folder_is_read_with_the_files(store):
    write("budget.csv", BUDGET)
    write("Thumbs.db", "not a database")
    source = open_source(".", Settings().source, Path("home/cache"))
    assert [table.name for table in source.catalog.tables] == ["sales", "budget"]


def test_several_files_keep_the_names_that_each_has_alone():
    plan = book("budget.xlsx", Plan=[["region", "goal"], ["East", 9]])
    source = open_all(plan, write("regions.csv", "region,boss\nEast,Ann\n"), plan)
    assert [table.name for table in source.catalog.tables] == ["Plan", "regions"]
    assert source.catalog.table("budget").name == opened(plan).catalog.tables[0].name
    assert source.run("FROM budget JOIN regions USING (region)").rows == [["East", 9, "Ann"]]
    Path("old").mkdir()
    with pytest.raises(InputError, match="would both be the table regions"):
        open_all("regions.csv", write("old/regions.csv", "a,b\n1,2\n"))


def test_data_is_a_list_in_arguments_settings_and_variables(store, monkeypatch):
    write("budget.csv", BUDGET)
    with Agent(**store | {"data": [store["data"], Path("budget.csv")]}) as agent:
        assert agent.ask("total amount of budget in January 2025").rows[0][0] == 80.5
    Path("project").mkdir()
    both = "[../store.sqlite, ../budget.csv]"
    config = write(
        "project/ttgraph.yaml",
        f"data: {both}\nsemantics: ../store.yaml\nsources:\n  other: {{data: {both}}}\n",
    )
    settings = Settings(config=config)
    assert settings.data == settings.sources["other"].data
    assert [Path(name).is_file() for name in settings.data] == [True, True]
    assert Settings(config=config, data=["store.sqlite", "more.csv"]).semantics
    assert Settings(config=config, data=["more.csv"]).semantics is None
    for given in (["a.sqlite", "b.csv"], "[2024] b.csv", "2024"):
        monkeypatch.setenv("TTGRAPH_DATA", given if isinstance(given, str) else json.dumps(given))
        assert Settings().data == given


def test_init_and_a_batch_in_two_processes_take_a_second_data(store):
    write("budget.csv", BUDGET)
    done = run_cli("init", "project", "--data", "store.sqlite", "--data", "budget.csv")
    assert done.returncode == 0, done.stderr
    sql = "SELECT SUM(amount) FROM budget WHERE Region = :region"
    write("project/t.md", f"{{{{ {sql} }}}}")
    write("regions.csv", "region\nEast\nWest\n")
    options = ["--rows", "regions.csv", "--processes", 2, "-o", "{region}.md"]
    done = run_cli("batch", "project/t.md", *options)
    assert done.returncode == 0, done.stderr
    assert Path("East.md").read_text().strip() == "230.00"
