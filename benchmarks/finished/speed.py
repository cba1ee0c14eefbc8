"""The time to learn a report of 100 figures on two million rows, over a locked run of the result.

python benchmarks/finished/speed.py [--rows N] [--engine sqlite|duckdb]

Each is a whole process. The time is the processor's, which other work on the machine changes least.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

ROWS = """
CREATE TABLE orders AS WITH RECURSIVE n(i) AS ({numbers})
SELECT i AS order_id, {day} AS order_date, 'Region ' || {letter}(65 + i * 7 % 53 % 8) AS region,
  CASE i * 11 % 47 % 3 WHEN 0 THEN 'Web' WHEN 1 THEN 'Shop' ELSE 'Phone' END AS channel,
  'Product ' || {letter}(65 + i * 13 % 401 % 20) || {letter}(65 + i * 13 % 401 % 19) AS product,
  'Customer ' || (i * 7919 % 50021) AS customer, 1 + i * 31 % 97 % 5 AS quantity,
  (500 + i * 104729 % 9973) / 100.0 AS amount
FROM n
"""
DEFINITIONS = """version: 1
metrics:
  revenue: {sql: SUM(orders.amount), format: currency}
  units: {sql: SUM(orders.quantity)}
  order count: {sql: COUNT(orders.order_id)}
  active customers: {sql: COUNT(DISTINCT orders.customer)}
tables:
  orders: {time: order_date}
"""


def database(folder, engine, count):
    path = folder / f"orders.{engine}"
    if engine == "duckdb":
        import duckdb

        numbers, day = f"SELECT * FROM range({count})", "DATE '2024-01-01' + (i % 731)::INT"
        connection = duckdb.connect(path)
        connection.execute("CREATE MACRO letter(n) AS chr(n::INT)")
        connection.execute(ROWS.format(numbers=numbers, day=day, letter="letter"))
    else:
        numbers = f"SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count}"
        day = "date('2024-01-01', '+' || (i % 731) || ' days')"
        connection = sqlite3.connect(path)
        connection.execute(ROWS.format(numbers=numbers, day=day, letter="char"))
    return path, connection


def report(connection):
    """100 figures, of which two are not in the data."""

    def rows(group, month):
        days = f"order_date >= '{month}-01' AND order_date <= '{month}-30'"
        figures = "SUM(amount), SUM(quantity), COUNT(*), COUNT(DISTINCT customer)"
        sql = f"SELECT {group}, {figures} FROM orders WHERE {days} GROUP BY 1 ORDER BY 2 DESC"
        return {row[0]: row[1:] for row in connection.execute(sql).fetchall()}

    [(revenue, units, orders, customers)] = rows("'all'", "2025-06").values()
    [(before, *_)] = rows("'all'", "2024-06").values()
    growth, earlier = 100 * (revenue / before - 1), rows("region", "2024-06")
    lines = [
        "# Sales, June 2025\n",
        f"We took ${revenue:,.0f}, against ${before:,.0f} a year earlier ({growth:+.2f}%). "
        f"{customers:,} customers placed {orders:,} orders for {units:,} units, "
        f"or ${revenue / orders:.2f} per order. "
        "The site had 481,337 visitors, and 12.4% came back.\n",
        "| Region | Revenue | Last year | Change | Share | Units | Orders |\n" + "|---" * 7 + "|",
    ]
    for name, (now, sold, count, _) in sorted(rows("region", "2025-06").items()):
        then = earlier[name][0]
        figures = f"{100 * (now / then - 1):+.1f}% | {100 * now / revenue:.1f}%"
        lines.append(f"| {name} | {now:,.0f} | {then:,.0f} | {figures} | {sold:,} | {count:,} |")
    lines.append("\n## Top products\n\n| Product | Takings | Qty | Orders |\n|---|---|---|---|")
    for name, (now, sold, count, _) in list(rows("product", "2025-06").items())[:12]:
        lines.append(f"| {name} | {now:,.2f} | {sold:,} | {count:,} |")
    lines.append("\n## Channels\n")
    for name, (now, _, count, _) in sorted(rows("channel", "2025-06").items()):
        lines.append(f"{name} brought in ${now:,.0f} from {count:,} orders.")
    return "\n".join([*lines, f"In all we sold {units:,} units.\n"])


def seconds(folder, *arguments):
    before = os.times()
    command = [sys.executable, "-m", "ttgraph", *map(str, arguments), "--model", "none"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), done.stderr.splitlines()[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--engine", choices=["sqlite", "duckdb"], default="sqlite")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        path, connection = database(folder, options.engine, options.rows)
        (folder / "june.md").write_text(report(connection))
        connection.commit()
        connection.close()
        (folder / "semantics.yaml").write_text(DEFINITIONS)
        given = ["--data", path, "--semantics", "semantics.yaml", "--period", "2025-06"]
        given += ["--home", "home"]
        learning, said = seconds(folder, "learn", "june.md", "-o", "monthly.md", *given)
        locked, _ = seconds(folder, "report", "monthly.md", "-o", "again.md", "--locked", *given)
    print(said)
    print(f"learn {learning:.1f} s, a locked run {locked:.1f} s: {learning / locked:.1f} times")


if __name__ == "__main__":
    main()
