import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from ttgraph import Agent

ROWS = """
CREATE TEMP TABLE sold AS
SELECT substr(order_date, 1, 7) AS month, order_id, channel, country, products.name AS product,
  quantity, quantity * unit_price AS amount
FROM order_items JOIN orders USING (order_id) JOIN customers USING (customer_id)
  JOIN products USING (product_id)
"""


class Month:
    """One month's figures, from SQL of its own."""

    def __init__(self, database, year, month):
        self._database, self.first = database, date(year, month, 1)
        self.name = f"{self.first:%Y-%m}"

    def back(self, months):
        year, month = divmod(self.first.year * 12 + self.first.month - 1 - months, 12)
        return Month(self._database, year, month + 1)

    def _rows(self, columns, where, rest=""):
        sql = f"SELECT {columns} FROM sold WHERE month = ? AND {where} {rest}"
        return self._database.execute(sql, [self.name]).fetchall()

    def revenue(self, where="1"):
        return self._rows("SUM(amount)", where)[0][0]

    def orders(self, where="1"):
        return self._rows("COUNT(DISTINCT order_id)", where)[0][0]

    def growth(self, months, where="1"):
        return 100 * (self.revenue(where) / self.back(months).revenue(where) - 1)

    def top(self, column, count):
        return self._rows(
            f"{column}, SUM(amount)", "1", f"GROUP BY 1 ORDER BY 2 DESC LIMIT {count}"
        )


@pytest.fixture(scope="module")
def months(_example):
    """March 2025, in which revenue rose, and April, in which it fell."""
    with closing(sqlite3.connect(_example / "shop.sqlite")) as database:
        database.execute(ROWS)
        yield Month(database, 2025, 3), Month(database, 2025, 4)


@pytest.fixture(scope="module")
def agent(_example, tmp_path_factory):
    settings = {"model": None, "home": tmp_path_factory.mktemp("home")}
    with Agent(_example / "shop.sqlite", _example / "semantics.yaml", **settings) as made:
        yield made


@pytest.fixture
def next_month(agent, months):
    """Learns a report of March, and gives what was learned with the text for April."""

    def run(text, **options):
        Path("march.md").write_text(text, encoding="utf-8")
        learned = agent.learn("march.md", "template.md", months[0].name, **options)
        agent.report("template.md", "april.md", months[1].name, locked=True)
        return learned, Path("april.md").read_text(encoding="utf-8").strip()

    return run
