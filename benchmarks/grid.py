"""A locked grid of 36 figures over a large table, beside one hand-written query for each figure.

python benchmarks/grid.py [--rows 2000000] [--postgres URL] [--index] [--joined] [--period 2024-06]

The orders span two years. The grid has six regions and six measures, one of them from a year
before. With --joined the region is the customer's, and with --index the date has an index.
ttgraph's time is that of opening an `Agent`, checking the data and writing the report. The peer's
is that of connecting and running its 36 queries. Both must give the same figures.
"""

import argparse
import math
import secrets
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing, contextmanager
from datetime import date
from functools import partial
from pathlib import Path

from ttgraph import Agent
from ttgraph.language import parse_period

REGIONS = ("Alpine", "Coastal", "Desert", "Forest", "Island", "Prairie")
MEASURES = {
    "revenue": "SUM(amount)",
    "units": "SUM(quantity)",
    "number of orders": "COUNT(*)",
    "average amount": "AVG(amount)",
    "highest amount": "MAX(amount)",
    "revenue in the same period last year": "SUM(amount)",
}
DEFINITIONS = """version: 1
metrics:
  revenue: {sql: SUM(orders.amount)}
  units: {sql: SUM(orders.quantity)}
"""
CUSTOMERS = 5_000


def statements(given, engine):
    def counting(last):
        if engine == "postgres":
            return f"generate_series(1::bigint, {last}) AS n(i)"
        return (
            f"(WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {last}) SELECT i FROM n)"
        )

    def region(number):
        cases = " ".join(f"WHEN {at} THEN '{name}'" for at, name in enumerate(REGIONS))
        return f"CASE {number} % {len(REGIONS)} {cases} END"

    days, customer = f"(i - 1) * 731 / {given.rows}", f"(1 + i * 7919 % {CUSTOMERS})"
    day = f"DATE('2023-01-01', ({days}) || ' days')"
    if engine == "postgres":
        day = f"DATE '2023-01-01' + ({days})::int"
    own, other = ("", ", region TEXT") if given.joined else (", region TEXT", "")
    yield f"CREATE TABLE customers (customer_id INTEGER PRIMARY KEY{other})"
    yield f"""CREATE TABLE orders (order_id INTEGER PRIMARY KEY, customer_id INTEGER,
        order_date DATE, quantity INTEGER, amount NUMERIC(9, 2){own})"""
    theirs = f", {region('i')}" * given.joined
    yield f"INSERT INTO customers SELECT i{theirs} FROM {counting(CUSTOMERS)}"
    yield f"""INSERT INTO orders SELECT i, {customer}, {day}, 1 + i % 7, (i * 31 % 50000) / 100.0
        {f", {region(customer)}" * bool(own)} FROM {counting(given.rows)}"""
    if given.index:
        yield "CREATE INDEX by_date ON orders (order_date)"
    yield "VACUUM ANALYZE" if engine == "postgres" else "ANALYZE"


@contextmanager
def database(given, engine, folder):
    """What to give as `data`, and a function that connects to it."""
    if engine == "sqlite":
        yield (
            folder / "grid.sqlite",
            partial(sqlite3.connect, folder / "grid.sqlite", isolation_level=None),
        )
        return
    import psycopg

    name = f"ttgraph_{secrets.token_hex(6)}"
    url = f"{given.postgres.rpartition('/')[0]}/{name}"
    with psycopg.connect(given.postgres, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield url, partial(psycopg.connect, url, autocommit=True)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def by_hand(given, connect):
    period = parse_period(given.period, date.today())
    rows = "orders JOIN customers USING (customer_id)" if given.joined else "orders"
    figures = []
    with closing(connect()) as connection:
        for region in REGIONS:
            for words, aggregate in MEASURES.items():
                days = period.shifted("year") if "last year" in words else period
                sql = (
                    f"SELECT {aggregate} FROM {rows} WHERE region = '{region}'"
                    f" AND order_date >= '{days.start}' AND order_date < '{days.end}'"
                )
                figures.append(connection.execute(sql).fetchone()[0])
    return figures


def by_ttgraph(given, data, folder, locked=True):
    settings = {"memory": {"embedder": "none"}}
    with Agent(data, folder / "semantics.yaml", None, folder / "home", **settings) as agent:
        report = agent.report(folder / "grid.md", folder / "out.md", given.period, locked=locked)
    if report.status != "answered" or report.warnings:
        raise SystemExit(report.text)
    return [each.rows[0][0] for each in report.placeholders]


def timed(work):
    started = time.perf_counter()
    figures = work()
    return time.perf_counter() - started, figures


def measure(given, engine, folder):
    lines = [["Region", *MEASURES], ["---"] * 7]
    lines += [[name, *(f"{{{{ {words} in {name} }}}}" for words in MEASURES)] for name in REGIONS]
    (folder / "grid.md").write_text("\n".join(f"| {' | '.join(line)} |" for line in lines))
    (folder / "semantics.yaml").write_text(DEFINITIONS)
    with database(given, engine, folder) as (data, connect):
        with closing(connect()) as connection:
            for statement in statements(given, engine):
                connection.execute(statement)
        by_ttgraph(given, data, folder, locked=False)
        sides = partial(by_ttgraph, given, data, folder), partial(by_hand, given, connect)
        runs = [[timed(side) for side in sides] for _ in range(given.runs)]
    (_, ours), (_, theirs) = runs[0]
    if not all(math.isclose(a, b) for a, b in zip(ours, theirs, strict=True)):
        raise SystemExit(f"The figures differ:\n{ours}\n{theirs}")
    ours, theirs = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
    print(
        f"{engine}: ttgraph {ours:.2f} s, by hand {theirs:.2f} s: {theirs / ours:.1f} times as fast"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--postgres", help="a server on which a database may be made and dropped")
    parser.add_argument("--index", action="store_true")
    parser.add_argument("--joined", action="store_true")
    parser.add_argument("--period", default="2024-06")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    for engine in ["sqlite", *["postgres"] * bool(given.postgres)]:
        with tempfile.TemporaryDirectory() as folder:
            measure(given, engine, Path(folder))


if __name__ == "__main__":
    main()
