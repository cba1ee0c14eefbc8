"""A report's queries on a large CSV file, as whole processes, beside plain DuckDB.

    python benchmarks/large_csv.py [--rows 5000000] [--repeats 3] [--untidy]

The peer reads the file once into a DuckDB table and runs the same queries. The first run of
ttgraph starts from an empty cache; the next finds the cleaned copy there.
"""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

QUERIES = [
    "SELECT COUNT(*), SUM(amount), SUM(quantity) FROM orders",
    "SELECT country, SUM(amount) FROM orders GROUP BY 1 ORDER BY 1",
    "SELECT strftime(order_date, '%Y-%m'), SUM(amount) FROM orders GROUP BY 1 ORDER BY 1",
    "SELECT product, SUM(quantity) FROM orders GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10",
    "SELECT COUNT(DISTINCT customer_id) FROM orders WHERE order_date >= '2024-06-01'",
]
PEER = """
import duckdb, json, sys
engine = duckdb.connect()
engine.execute("SET enable_progress_bar = false")
engine.execute("CREATE TABLE orders AS FROM 'orders.csv'")
print(json.dumps([engine.execute(sql).fetchall() for sql in sys.argv[1:]]))
"""
OURS = """
import json, pathlib, sys
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source
with open_source("orders.csv", SourceSettings(), pathlib.Path("cache")) as source:
    source.catalog
    print(json.dumps([source.run(sql).rows for sql in sys.argv[1:]]))
"""


def write_orders(path: Path, rows: int, *, untidy: bool = False) -> None:
    day = "DATE '2021-01-01' + (hash(i, 1) % 1500)::INT"
    amount = "(hash(i, 6) % 100000 / 100)::DECIMAL(9, 2)"
    if untidy:
        day, amount = f"strftime({day}, '%d.%m.%Y')", f"replace({amount}::TEXT, '.', ',') || ' €'"
    duckdb.execute(
        f"""COPY (SELECT i AS order_id, {day} AS order_date,
            ['USA', 'Germany', 'France', '中国'][1 + (hash(i, 2) % 4)::INT] AS country,
            'Product ' || hash(i, 3) % 500 AS product, hash(i, 4) % 90000 AS customer_id,
            1 + hash(i, 5) % 9 AS quantity, {amount} AS amount FROM range({rows}) t(i))
        TO '{path}' (DELIMITER '{";" if untidy else ","}')"""
    )


def measure(script: str, folder: Path) -> tuple[list[float], list]:
    """Wall seconds, CPU seconds and peak megabytes of one process, and its results."""
    started = time.perf_counter()
    command = [sys.executable, "-c", script, *QUERIES]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    return [wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024], json.loads(output)


def same(a: object, b: object) -> bool:
    if isinstance(a, list):
        return len(a) == len(b) and all(map(same, a, b))
    return math.isclose(a, b) if isinstance(a, float) else a == b


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--untidy", action="store_true", help="also time two less tidy files")
    options = parser.parse_args()
    figures: dict[str, list[list[float]]] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(label: str, script: str) -> list:
            measured, results = measure(script, folder)
            figures.setdefault(label, []).append(measured)
            return results

        write_orders(folder / "orders.csv", options.rows)
        print(f"{options.rows:,} rows, {(folder / 'orders.csv').stat().st_size / 1e6:.0f} MB")
        for _ in range(options.repeats):
            expected = run("plain DuckDB", PEER)
            assert same(run("ttgraph, first run", OURS), expected)
            assert same(run("ttgraph, next run", OURS), expected)
            shutil.rmtree(folder / "cache")
        if options.untidy:
            write_orders(folder / "orders.csv", options.rows, untidy=True)
            assert same(run("local dates, 1,50 €", OURS), expected)
            with (folder / "orders.csv").open("a") as file:
                file.write("Total;;;;;;\n")
            assert same(run("and a total row", OURS), expected)
    medians = {k: [statistics.median(x) for x in zip(*v, strict=True)] for k, v in figures.items()}
    peer = medians["plain DuckDB"]
    for label, (wall, cpu, peak) in medians.items():
        print(
            f"{label:22} wall {wall:6.2f} s ({wall / peer[0]:5.2f}x)"
            f"   CPU {cpu:6.2f} s ({cpu / peer[1]:5.2f}x)   peak {peak:4.0f} MB"
        )


if __name__ == "__main__":
    main()
