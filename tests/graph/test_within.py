import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from tests.helpers import Scripted, write
from tests.sources.engines import ENGINES, copied
from ttgraph import Agent, InputError, Stage, build_graph

GERMANY = {"country": "Germany"}


@pytest.fixture
def shop(store):
    with closing(sqlite3.connect("shop.sqlite")) as database:
        database.executescript(
            """
            CREATE TABLE customers (customer_id INTEGER PRIMARY KEY, name TEXT, country TEXT);
            CREATE TABLE products (product_id INTEGER PRIMARY KEY, title TEXT, stock INTEGER);
            CREATE TABLE orders (
                order_id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers,
                product_id INTEGER REFERENCES products, channel TEXT, amount INTEGER);
            CREATE TABLE budget (title TEXT, planned INTEGER);
            INSERT INTO customers VALUES (1, 'Anke', 'Germany'), (2, 'Jens', 'Germany'),
                (3, 'Zeferino', 'Brazil');
            INSERT INTO products VALUES (1, 'Tea', 7), (2, 'Mate', 9);
            INSERT INTO orders VALUES (1, 1, 1, 'Web', 1), (2, 2, 1, 'Store', 10),
                (3, 3, 2, 'Web', 100), (4, 3, 1, 'Web', 1000);
            INSERT INTO budget VALUES ('All', 5000);
            """
        )
    semantics = write(
        "shop.yaml",
        "metrics:\n  revenue: {sql: SUM(orders.amount)}\n"
        "dimensions:\n  country: {sql: customers.country, values: {Germany: [德国]}}\n",
    )
    return store | {"data": Path("shop.sqlite"), "semantics": semantics}


@pytest.fixture
def agent(shop):
    with Agent(**shop) as agent:
        yield agent


@pytest.mark.parametrize("engine", ENGINES)
def test_words_and_typed_sql_see_only_those_rows(shop, engine, request, tmp_path_factory):
    expected = {
        "revenue": [[11]],
        "revenue by product": [["Tea", 11]],
        "SELECT COUNT(*) FROM customers": [[2]],
        "SELECT MAX(o.amount) FROM orders o WHERE 1 = 1 OR amount > 0": [[10]],
        "WITH a AS (SELECT amount FROM orders) SELECT SUM(amount) FROM a": [[11]],
        "SELECT (SELECT MAX(title) FROM products WHERE stock > 7), COUNT(*) FROM orders": [
            [None, 2]
        ],
        "SELECT DISTINCT p.title FROM orders o RIGHT JOIN products p"
        " ON p.product_id = o.product_id": [["Tea"]],
    }
    with (
        copied(shop["data"], engine, request, tmp_path_factory.mktemp(engine)) as data,
        Agent(**shop | {"data": data}) as agent,
    ):
        assert {text: agent.ask(text, within=GERMANY).rows for text in expected} == expected
        assert agent.ask("revenue").rows == [[1111]]


@pytest.mark.parametrize(
    ("within", "revenue"),
    [
        ({"Country": "德国"}, 11),
        ({"customers.name": ["Anke", "Zeferino"]}, 1101),
        ({"customer_id": 2}, 10),
        ({"country": "Germany", "channel": "Web"}, 1),
    ],
)
def test_a_limit_names_a_dimension_a_column_or_a_key(agent, within, revenue):
    answer = agent.ask("revenue", within=within)
    assert answer.rows == [[revenue]] == agent.ask(answer.sql).rows
    assert "Only rows with" in answer.text


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT SUM(planned) FROM budget",
        "SELECT SUM(amount), (SELECT SUM(planned) FROM budget) FROM orders",
        "SELECT SUM(stock) FROM products",
        "SELECT COUNT(*) FROM sqlite_master",
        "SELECT MAX(rowid) FROM orders",
        "SELECT 1 FROM orders WHERE ('All', 5000) IN budget",
        "WITH customers AS (SELECT 3 AS customer_id, 'Germany' AS country) SELECT * FROM orders",
        "SELECT * FROM sqlite_master, (WITH sqlite_master AS (SELECT 1) SELECT * FROM orders)",
    ],
)
def test_what_cannot_be_limited_is_refused(agent, sql):
    answer = agent.ask(sql, within=GERMANY)
    assert (answer.status, answer.rows) == ("failed", [])
    assert "cannot be limited to country = Germany" in answer.text


def test_a_view_or_a_function_is_no_way_round(store):
    with duckdb.connect("d.duckdb") as database:
        database.execute(
            "CREATE TABLE sales AS FROM (VALUES ('a', 1), ('b', 2)) t(shop, amount);"
            "CREATE VIEW total AS SELECT SUM(amount) AS amount FROM sales;"
            "CREATE MACRO everything() AS (SELECT SUM(amount) FROM sales)"
        )
    with Agent(**store | {"data": "d.duckdb", "semantics": None}) as agent:
        for sql in ("SELECT * FROM total", "SELECT everything() FROM sales"):
            assert agent.ask(sql).rows[0] == [3]
            assert "cannot be limited" in agent.ask(sql, within={"shop": "a"}).text


@pytest.mark.parametrize(
    ("within", "cause"),
    [
        ({"country": "Germny"}, "No row has country = Germny"),
        ({"planet": "Mars"}, "no column"),
        ({"country": None}, "no usable value"),
        ({"country": []}, "no usable value"),
        ({"title": "Tea"}, "several tables"),
    ],
)
def test_a_limit_that_is_unclear_stops_the_run(agent, within, cause):
    assert cause in agent.ask("revenue", within=within).text
    with pytest.raises(InputError, match=cause):
        agent.report(write("t.md", "{{ revenue }}"), within=within)


def test_one_lock_entry_serves_every_limit(agent):
    write("t.md", "{{ revenue }} {{ revenue | company-wide }}")
    runs = [
        agent.report("t.md", "o.md", within=within, locked=bool(number))
        for number, within in enumerate([GERMANY, {"country": "Brazil"}, None])
    ]
    assert [[p.rows[0][0] for p in run.placeholders] for run in runs] == [
        [11, 11],
        [1100, 1100],
        [1111, 1111],
    ]
    assert "Germany" not in Path("t.md.lock").read_text() and not runs[1].warnings
    assert agent.review("t.md", within=GERMANY).placeholders[0].rows == [[11]]


def test_a_model_sees_no_other_value_and_its_sql_is_limited(shop):
    model = Scripted(replies=["SELECT MAX(amount) FROM orders"])
    with Agent(**shop | {"model": model}) as agent:
        agent.ask("revenue from Zeferino")
        answer = agent.ask("the wobbliest amount of the orders", within=GERMANY)
        mistyped = agent.ask("revenue from Zeferin", within=GERMANY)
    assert (answer.source, answer.rows) == ("model", [[10]])
    shown = " ".join([*model.prompts, mistyped.text])
    assert not any(value in shown for value in ("Zeferino", "Brazil", "Mate"))


def test_the_context_limits_a_stages_questions_too(shop):
    graph = build_graph(**shop, stages=[Stage("tell", lambda work: work.ask(work.request))])
    result = graph.invoke({"messages": [("user", "tell: revenue")]}, context={"within": GERMANY})
    assert result["messages"][-1].text.startswith("11\n")
