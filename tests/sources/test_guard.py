import pytest

from ttgraph.errors import QueryError, QueryRefused
from ttgraph.sources import guard
from ttgraph.sources.catalog import Catalog, Table

DIALECTS = ["sqlite", "duckdb", "postgres", "mysql"]


@pytest.mark.parametrize(
    "text",
    [
        *("SELECT name FROM genre", "select count(*) from sale", "select 1", "SELECT x FRM t"),
        *("select a, b from t", "-- mine\nwith t as (select 1) select * from t", "VALUES (1)"),
        *("(SELECT 1) UNION (SELECT 2)", "drop table sale", "DROP TABLE sale;", "delete from t"),
        *("delete from t where 1", "ATTACH 'x.db' AS x", "copy t to 'x.csv'", "VACUUM"),
        *("update t set a = 1", "insert into t values (1)", "create table t (a)", "INSTALL httpfs"),
        "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone",
        *("SELECT '北' AS 区, 30 AS 额 UNION ALL SELECT '南', 20", "SELECT 地区 FROM 订单 D"),
        *("select '北' as 区 union select '南'", 'SELECT 1 AS "A B"', "SELECT A + 1 AS B FROM T"),
    ],
)
def test_sql_is_recognised(text):
    assert guard.is_sql(text)


@pytest.mark.parametrize(
    "text",
    [
        *("select the best genre", "Select the top 5 customers from last year", "", "销售额"),
        *(
            "drop the country filter",
            "with units, by month",
            "delete that note",
            "update the chart",
        ),
        *("select revenue as percent, by month", "select sales as bars from last year please"),
        *("create a table of sales", "Select customers from Brazil", "SHOW ME THE SALES"),
        *("select the orders from 2024 with total > 10", "select the customer(s) from last year"),
        *(
            "copy that to the report",
            "values by country",
            "from March to May",
            "drop table view please",
        ),
    ],
)
def test_plain_words_are_not_sql(text):
    assert not guard.is_sql(text)


def test_the_catalog_decides_a_bare_select():
    catalog = Catalog((Table("Genre", ()),))
    assert guard.is_sql("Select name from genre", catalog)
    assert guard.is_sql("select country, revenue from metrics", catalog)
    assert not guard.is_sql("select customers from Brazil", catalog)


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE t",
        "/* x */ update t set a = 1",
        "WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d",
        "SELECT * INTO copy FROM t",
        "SELECT 1 INTO OUTFILE 'x'",
        "SELECT * FROM t FOR UPDATE",
        "SELECT 1; SELECT 2",
        "COPY t TO 'x.csv'",
        "PRAGMA writable_schema = 1",
        "SELECT * FROM read_csv('x.csv')",
        "SELECT pg_catalog.pg_read_file /* x */ ('x')",
        "SELECT \"lo_import\"('x')",
        "SELECT LOAD_FILE('x')",
        "SELECT set_config('statement_timeout', '0', false)",
    ],
)
def test_anything_but_reading_is_refused(sql):
    for dialect in DIALECTS:
        with pytest.raises(QueryRefused):
            guard.check(sql, dialect)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 1 UNION ALL SELECT 2",
        "SELECT 'DROP TABLE t; delete', \"update\", t.delete, replace(a, 'x', 'y') FROM t",
        "WITH a AS (SELECT 1), last_scan(x) AS (SELECT 2) SELECT * FROM a",
        "SELECT deleted, last_update, copy, comment FROM t",
    ],
)
def test_reading_passes_unchanged(sql):
    for dialect in DIALECTS:
        assert guard.statement(f"{sql}; -- done", dialect).pieces == (sql,)


def test_a_comment_that_mysql_would_run_never_reaches_it():
    assert guard.statement("SELECT 1 /*! INTO OUTFILE 'x' */ + 2", "mysql").pieces == (
        "SELECT 1 + 2",
    )


@pytest.mark.parametrize(
    "sql",
    ["", "-- only", "SELEC 1", "SELECT 'open", "SELECT \0", "x" * 200_001],
    ids=lambda sql: repr(sql[:12]),
)
def test_text_that_is_no_query_is_an_error_and_not_a_refusal(sql):
    with pytest.raises(QueryError) as raised:
        guard.check(sql, "sqlite")
    assert not isinstance(raised.value, QueryRefused)


def test_parameters_are_found_outside_strings_comments_and_casts():
    sql = (
        "SELECT ':no', a::date, b[1:n], :end::date, :区域 /* :no */ FROM t WHERE x=:end OR y<:limit"
    )
    assert guard.parameters(sql, "postgres") == ["end", "区域", "limit"]
