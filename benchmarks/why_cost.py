"""What a drill-down over 8 dimensions costs, beside one GROUP BY on the same engine.

    python benchmarks/why_cost.py [--rows 2000000] [--engines duckdb sqlite]

All the rows lie in the two months that are compared, and a change is planted in a slice of two
dimensions. Times are processor time, which other work on the machine disturbs least, and the best
of the repeats, in a process that has answered a question before.
"""

import argparse
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import duckdb

from ttgraph import Agent

VALUES = {
    "country": 30,
    "category": 12,
    "channel": 4,
    "segment": 3,
    "brand": 40,
    "device": 5,
    "payment": 6,
    "warehouse": 10,
}
QUESTION = "Why did revenue fall in June 2024?"
PLANTED = {"country": "country 7", "channel": "channel 2"}
SEMANTICS = "metrics:\n  revenue: {sql: SUM(sales.amount)}\ndimensions:\n" + "".join(
    f"  {name}: {{sql: sales.{name}}}\n" for name in VALUES
)


def write(path: Path, rows: int) -> None:
    columns = ", ".join(
        f"'{name} ' || hash(i || '{name}') % {count} AS {name}" for name, count in VALUES.items()
    )
    inside = " AND ".join(f"{name} = '{value}'" for name, value in PLANTED.items())
    sales = f"""SELECT DATE '2024-05-01' + (hash(i) % 61)::INT AS day, {columns},
        (1 + hash(i || 'amount') % 10000 / 100) * IF(day >= '2024-06-01' AND {inside}, 0.5, 1)
        AS amount FROM range({rows}) t(i)"""
    if path.suffix == ".duckdb":
        with duckdb.connect(path) as database:
            database.execute(f"CREATE TABLE sales AS {sales}")
        return
    with closing(sqlite3.connect(path)) as database, database:
        texts = ", ".join(f"{name} TEXT" for name in VALUES)
        database.execute(f"CREATE TABLE sales (day DATE, {texts}, amount REAL)")
        made = duckdb.execute(f"SELECT * REPLACE (day::TEXT AS day) FROM ({sales})")
        while batch := made.fetchmany(100_000):
            database.executemany(f"INSERT INTO sales VALUES ({', '.join('?' * 10)})", batch)


def best(work: Callable[[], object], repeats: int) -> float:
    def timed() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(timed() for _ in range(repeats))


def measure(path: Path, repeats: int) -> None:
    is_duck = path.suffix == ".duckdb"
    peers = {}
    with closing(duckdb.connect(path, True) if is_duck else sqlite3.connect(path)) as database:
        for name, groups in (("1 dimension", "country"), ("all 8", ", ".join(VALUES))):
            # Counted, so that the time is the engine's and not that of fetching the rows.
            cells = f"SELECT {groups}, SUM(amount) AS revenue FROM sales GROUP BY {groups}"
            sql = f"SELECT COUNT(*), MAX(revenue) FROM ({cells}) AS cells"
            peers[name] = best(lambda sql=sql: database.execute(sql).fetchall(), repeats)
    semantics, home = path.with_name("semantics.yaml"), path.with_name("home")
    with Agent(path, semantics, None, home, source={"timeout": 600}) as agent:
        asked = "revenue by country in May and June 2024"
        peers["1 dimension, asked in words"] = best(lambda: agent.ask(asked), repeats + 1)
        answers = []
        ours = best(lambda: answers.append(agent.ask(QUESTION)), repeats)
    if answers[0].status != "answered":
        raise SystemExit(answers[0].text)
    found = [driver.where for driver in answers[0].drivers]
    queries = sum(frame["stage"] == "sql" for frame in answers[0].trace.frames) + 1
    print(f"{path.suffix[1:]}: {ours:.2f} s, {queries} queries, right: {found == [PLANTED]}")
    for name, seconds in peers.items():
        print(f"  {ours / seconds:5.1f} times a GROUP BY of {name} ({seconds:.3f} s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--engines", nargs="+", default=["duckdb", "sqlite"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "semantics.yaml").write_text(SEMANTICS)
        for engine in options.engines:
            write(path := Path(folder, f"sales.{engine}"), options.rows)
            measure(path, options.repeats)


if __name__ == "__main__":
    main()
