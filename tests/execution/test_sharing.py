"""Figures that share a scan are what each would be alone."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.execution.results import figures, on_every_engine
from ttgraph.execution.conditions import any_of
from ttgraph.execution.probing import Probe
from ttgraph.execution.sharing import run_together

JUNE = "order_date >= :d20240601 AND order_date < :d20240701"
MAY = "order_date >= :d20240501 AND order_date < :d20240601"
SHARED = [
    f"SELECT SUM(amount) AS total, COUNT(*) AS n FROM orders WHERE {JUNE}",
    f"SELECT COUNT(DISTINCT customer_id) FROM orders WHERE {MAY} AND amount BETWEEN 1 AND 9",
    "SELECT SUM(order_id) / COUNT(*) AS x FROM orders"
    " WHERE order_id = 1 OR order_id = 2 AND amount > 5",
    "SELECT COALESCE(SUM(amount), 0) AS x, -MIN(0 - order_id) AS y FROM orders WHERE order_id > 3",
    "SELECT 1.0 * SUM(amount) / NULLIF(COUNT(*), 0) AS x FROM orders WHERE order_id > 99",
    "SELECT MAX(order_date) AS x FROM orders"
    " WHERE CASE WHEN order_id > 1 AND amount < 30 THEN 1 END = 1",
    f"WITH a AS (SELECT SUM(amount) AS x FROM orders WHERE {JUNE}), b AS (SELECT SUM(amount) AS x"
    f" FROM orders WHERE {MAY}) SELECT a.x - b.x AS grew FROM a CROSS JOIN b",
    "SELECT order_id, amount / (SELECT SUM(amount) FROM orders) AS part FROM orders ORDER BY 1",
]
WHOLE = ("SUM", "MAX")
ALONE = [
    "SELECT SUM(amount) AS x FROM orders GROUP BY customer_id ORDER BY 1",
    "SELECT SUM(amount) AS x FROM orders HAVING COUNT(*) > 9",
    "SELECT COUNT(*) OVER () AS x FROM orders",
    "WITH orders AS (SELECT 1 AS amount) SELECT SUM(amount) AS x FROM orders",
]


@on_every_engine
def test_each_query_gets_the_result_that_it_gives_alone(database):
    database.open_shop()
    with database.agent() as agent:
        probe = Probe(agent.parts.source(None))
        for month in (5, 6, 7):
            probe.parameter(date(2024, month, 1))
        together = run_together(SHARED + ALONE, probe)
        assert together == {sql: probe.source.run(sql, probe.values) for sql in SHARED}


@on_every_engine
@pytest.mark.parametrize("whole", [[], [f"SELECT {f}(amount) AS x FROM orders" for f in WHOLE]])
def test_the_cells_of_a_large_grid_are_read_as_groups(database, queries_run, whole):
    database.open_shop()
    cells = [
        f"SELECT {call} AS x FROM orders WHERE customer_id = {customer} AND {period}"
        for call in ("COUNT(DISTINCT order_date)", "AVG(amount)", "SUM(order_id)")
        for customer in (1, 2, 9)
        for period in (MAY, JUNE)
    ]
    with database.agent() as agent:
        probe = Probe(agent.parts.source(None))
        for month in (5, 6, 7):
            probe.parameter(date(2024, month, 1))
        together = run_together(cells + whole, probe)
        is_grouped = any("GROUP BY customer_id" in sql for sql in queries_run)
        assert is_grouped == (not whole or database.engine != "sqlite")
        assert together == {sql: probe.source.run(sql, probe.values) for sql in cells + whole}


def test_a_grid_is_read_in_one_scan_and_each_figure_keeps_its_sql(database, queries_run):
    database.open_shop()
    measures = ("revenue", "number of orders", "average amount", "highest amount")
    asked = [f"{measure} in {country}" for measure in measures for country in ("Peru", "Chile")]
    database.report(*asked)
    queries_run.clear()
    report = database.report(*asked, locked=True)
    assert figures(report) == [10, 60, 1, 2, 10, 30, 10, 40]
    assert sum("SUM(" in sql or "AVG(" in sql for sql in queries_run) == 1
    assert "Peru" in report.placeholders[0].sql and "Chile" not in report.placeholders[0].sql


def test_one_bad_query_costs_the_others_nothing(database):
    database.open_shop()
    asked = ("SELECT SUM(amount) FROM orders", "SELECT SUM(nothing_) FROM orders")
    assert figures(database.report(*asked)) == [155, None]


@given(st.lists(st.tuples(st.integers(10, 20), st.integers(10, 20)), min_size=1, max_size=5))
def test_joined_periods_let_in_the_same_days(spans):
    tests = [(f"x >= '2024-01-{start}'", f"x < '2024-01-{end}'") for start, end in spans]
    condition = any_of(tests).replace("AND", "and").replace("OR", "or")
    for day in range(9, 22):
        expected = any(start <= day < end for start, end in spans)
        assert eval(condition, {"x": f"2024-01-{day:02}"}) == expected
