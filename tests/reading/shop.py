"""The example shop behind a planner, with SQL of our own to check its answers against."""

import sqlite3
from decimal import Decimal

import pytest

from ttgraph.example import write_example
from ttgraph.plans.binding import bind
from ttgraph.reading.planner import Planner
from ttgraph.semantics.definitions_file import load_definitions
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source

LINES = """CREATE TEMP TABLE sales AS
SELECT o.order_date AS day, substr(o.order_date, 1, 7) AS month, substr(o.order_date, 1, 4) AS year,
    o.order_id, o.channel, c.country, c.segment, k.name AS category, p.name AS product,
    i.quantity AS units, i.quantity * i.unit_price AS amount
FROM order_items i JOIN orders o USING (order_id) JOIN customers c USING (customer_id)
JOIN products p USING (product_id) JOIN categories k USING (category_id)"""


class Shop:
    def __init__(self, folder):
        write_example(folder)
        self.source = open_source(str(folder / "shop.sqlite"), SourceSettings(), folder / "cache")
        definitions = load_definitions(folder / "semantics.yaml", self.source.catalog, "sqlite")
        self.planner = Planner(self.source, definitions)
        self.check = sqlite3.connect(folder / "shop.sqlite")
        self.check.execute(LINES)

    def run(self, query, occasion, answers=None):
        return self.source.run(query.sql, bind(query, occasion, answers or {}))

    def rows(self, sql):
        return plain(self.check.execute(sql))


def plain(rows):
    """Rows in one order, with numbers to two decimals."""
    cells = ([round(float(v), 2) if isinstance(v, float | Decimal) else v for v in r] for r in rows)
    return sorted(cells, key=str)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    opened = Shop(tmp_path_factory.mktemp("shop"))
    yield opened
    opened.source.close()
    opened.check.close()
