"""Snapshots are read on one day, or averaged over days, and never added up over time."""

import sqlite3
from contextlib import closing

import pytest

from tests.plans.conftest import Business
from ttgraph.semantics import Refusal
from ttgraph.settings import SourceSettings
from ttgraph.sources import open_source


@pytest.fixture
def stock(tmp_path):
    with closing(sqlite3.connect("stock.sqlite")) as database:
        database.executescript(
            """
            CREATE TABLE stock (counted DATE, site TEXT, quantity INTEGER);
            INSERT INTO stock VALUES ('2024-01-10', 'A', 10), ('2024-01-10', 'B', 4),
                ('2024-01-31', 'A', 20), ('2024-02-29', 'A', 30), ('2024-02-29', 'B', 2);
            """
        )
    kinds = ("last", "first", "average")
    lines = (f"  {kind}_stock: {{sql: SUM(quantity), snapshot: {kind}}}" for kind in kinds)
    (tmp_path / "stock.yaml").write_text("\n".join(["metrics:", *lines]))
    with open_source("stock.sqlite", SourceSettings(), tmp_path) as source:
        yield Business(source, tmp_path / "stock.yaml")


def test_each_kind_of_snapshot_by_month_and_in_total(stock):
    columns = "month, last_stock, first_stock, average_stock"
    assert stock.ask(f"SELECT {columns} FROM metrics GROUP BY ROLLUP (month)", "2024-Q1") == [
        ["2024-01-01", 20, 14, 17, 0],
        ["2024-02-01", 32, 32, 32, 0],
        [None, 32, 14, 22, 1],
    ]


def test_all_groups_are_read_on_the_same_day(stock):
    rows = stock.ask("SELECT site, last_stock, average_stock FROM metrics", "2024-01")
    assert rows == [["A", 20, 15], ["B", None, 2]]


def test_the_opening_balance_is_the_last_one_before(stock):
    assert stock.ask("SELECT opening(last_stock) FROM metrics", "2024-02") == [[20]]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT SUM(last_stock) FROM (SELECT month, last_stock FROM metrics)",
        "SELECT month, SUM(last_stock) OVER (ORDER BY month) FROM metrics",
    ],
)
def test_a_balance_is_not_added_up_over_time(stock, sql):
    with pytest.raises(Refusal, match="cannot be added up over time"):
        stock.ask(sql, "2024")
