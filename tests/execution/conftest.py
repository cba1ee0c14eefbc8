"""A database that a test can change between two reports, on each engine."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import duckdb
import pytest

from tests.sources.engines import SERVERS, administering, reading_only, scratch_database
from ttgraph import Agent

DEFINITIONS = """version: 1
metrics:
  revenue: {sql: SUM(orders.amount)}
"""
SHOP = """
CREATE TABLE customers (customer_id INTEGER, name VARCHAR(20), country VARCHAR(20));
CREATE TABLE orders (order_id INTEGER, customer_id INTEGER, order_date {date}, amount {amount});
INSERT INTO customers VALUES (1, 'Ann', 'Peru'), (2, 'Bob', 'Chile'), (3, 'Cy', 'Chile');
INSERT INTO orders VALUES (1, 1, '2024-05-31', 5), (2, 1, '2024-06-01', 10),
    (3, 2, '2024-06-30', 20), (4, 3, '2024-06-30', 40), (5, 1, '2024-07-31', 80)
"""


class Database:
    def __init__(self, engine, data, write):
        self.engine, self.data, self._write = engine, data, write

    def execute(self, script):
        for statement in filter(str.strip, script.split(";")):
            self._write(statement)

    def open_shop(self, date="DATE", amount="DECIMAL(9, 2)"):
        self.execute(SHOP.format(date=date, amount=amount))

    def agent(self, definitions="", **settings):
        Path("semantics.yaml").write_text(DEFINITIONS + definitions, encoding="utf-8")
        settings = {"memory": {"embedder": "none"}, "documents": {"record": False}} | settings
        return Agent(self.data, "semantics.yaml", None, "home", **settings)

    def report(self, *requests, period="2024-06", params=None, locked=False, **settings):
        within = settings.pop("within", None)
        text = "\n\n".join(f"{{{{ {request} }}}}" for request in requests)
        Path("t.md").write_text(text, encoding="utf-8")
        with self.agent(**settings) as agent:
            return agent.report("t.md", "out.md", period, params, locked, within=within)


def writer_of(engine, path):
    connect = sqlite3.connect if engine == "sqlite" else duckdb.connect

    def write(statement):
        with closing(connect(path)) as connection:
            connection.execute(statement)
            connection.commit()

    return write


@pytest.fixture
def engine():
    return "sqlite"


@pytest.fixture
def database(engine, request):
    with ExitStack() as stack:
        if engine in SERVERS:
            url = stack.enter_context(scratch_database(request, engine))
            owner = stack.enter_context(administering(url, engine))
            yield Database(
                engine, stack.enter_context(reading_only(url, engine)), owner.exec_driver_sql
            )
        else:
            yield Database(engine, f"shop.{engine}", writer_of(engine, f"shop.{engine}"))


@pytest.fixture
def queries_run(monkeypatch):
    """The SQL of each query that reaches an engine."""
    from ttgraph.sources import Source

    seen, run = [], Source._result

    def noting(self, statement, *more):
        seen.append(statement.joined(["?"] * len(statement.names)))
        return run(self, statement, *more)

    monkeypatch.setattr(Source, "_result", noting)
    return seen
