"""How planning time grows with the number of tables, and with the rows of one table.

python benchmarks/planner_scale.py [--tables 50 125 250 500] [--rows 100000 1000000 10000000]
"""

import argparse
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from datetime import date
from itertools import product
from pathlib import Path

import duckdb

from ttgraph.plans.query import Occasion, Query
from ttgraph.reading.planner import Planner
from ttgraph.reading.request import Request
from ttgraph.semantics.definitions import Definitions
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source

OCCASION = Occasion(date(2025, 1, 1))
NAMES = [
    "".join(parts) for parts in product("bdfgklmnpr", ["ar", "ol", "un", "ix", "em"], "aeiou", "kz")
]


def wide_database(path, tables):
    """A tree of tables with no declared key, whose columns all have the same names."""
    with closing(sqlite3.connect(path)) as db, db:
        for number, name in enumerate(NAMES[:tables]):
            parent = NAMES[(number - 1) // 4] if number else "outer"
            db.execute(
                f"CREATE TABLE {name} (id INTEGER, {parent}_id INTEGER, name TEXT, status TEXT, "
                "amount REAL, date DATE)"
            )
            rows = [
                (n, n % 50, f"{name.title()} {n}x", ["open", "closed"][n % 2], n, "2024-03-01")
                for n in range(100)
            ]
            db.executemany(f"INSERT INTO {name} VALUES (?, ?, ?, ?, ?, ?)", rows)


def long_database(path, rows):
    with closing(duckdb.connect(path)) as db:
        db.execute(
            "CREATE TABLE sales AS SELECT 'Buyer ' || range || 'x' AS customer, "
            f"'Zone' || range % 9 AS region, range % 100 AS amount FROM range({rows})"
        )


def timed(planner, text):
    started = time.process_time()
    query = planner.plan(Request("q", text), OCCASION)
    assert isinstance(query, Query), f"{text}: {query.reason}"
    return (time.process_time() - started) * 1000


def opened(path):
    source = open_source(str(path), SourceSettings(), path.parent)
    source.catalog  # noqa: B018 - reading the catalog is the source's time, not the planner's
    return Planner(source, Definitions())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, nargs="*", default=[50, 125, 250, 500])
    parser.add_argument("--rows", type=int, nargs="*", default=[10**5, 10**6, 10**7])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for tables in arguments.tables:
            wide_database(path := Path(folder, f"{tables}.sqlite"), tables)
            planner = opened(path)
            first = timed(planner, f"number of {NAMES[0]}")
            later = statistics.median(
                timed(planner, f"total {NAMES[n]} amount by {NAMES[(n - 1) // 4]} status in 2024")
                for n in range(5, 45, 2)
            )
            print(f"{tables} tables: first question {first:.0f} ms of CPU, later ones {later:.0f}")
        for rows in arguments.rows:
            long_database(path := Path(folder, f"{rows}.duckdb"), rows)
            planner = opened(path)
            first = timed(planner, "total amount in Zone3")
            search = timed(planner, f"total amount for Buyer {rows - 1}x")
            print(
                f"{rows} rows: indexing {first:.0f} ms of CPU, a value in the last row {search:.0f}"
            )
            planner.source.close()


if __name__ == "__main__":
    main()
