"""A shop that sells the same in May and June 2024, but for what a test changes."""

import random
import sqlite3
from contextlib import closing
from itertools import product
from pathlib import Path

REGIONS = {"East": 4, "West": 3, "North": 2, "South": 1}
PRICES = {"Tea": 10.0, "Coffee": 20.0, "Cocoa": 40.0}
COSTS = {"Tea": 2.0, "Coffee": 10.0, "Cocoa": 36.0}
CHANNELS = ("Web", "Store", "Phone")
COLUMNS = "sold_on, region, product, channel, customer_id, quantity, price, cost"
SEMANTICS = """
metrics:
  revenue: {sql: SUM(sales.quantity * sales.price), aliases: [销售额]}
  units: {sql: SUM(sales.quantity), aliases: [销量]}
  goods cost: {sql: SUM(sales.quantity * sales.cost), better: lower}
  profit: {formula: revenue - goods_cost}
  margin: {ratio: [profit, revenue], format: percent}
  unit price: {ratio: [revenue, units]}
  takings: {formula: unit_price * units}
  buyers: {sql: COUNT(DISTINCT sales.customer_id)}
  top price: {sql: MAX(sales.price)}
  budget: {sql: SUM(budgets.amount), target_of: revenue, aliases: [预算]}
dimensions:
  region: {sql: [sales.region, budgets.region], aliases: [地区], values: {East: [东部]}}
  product: {sql: sales.product}
  channel: {sql: sales.channel}
"""


def sales(change, noise=0.0):
    """`change` takes one row of June, and gives the columns that differ."""
    chance = random.Random(1)
    for day in ("2024-05-10", "2024-06-10"):
        for number, (region, name, channel) in enumerate(product(REGIONS, PRICES, CHANNELS)):
            quantity = round(100 * REGIONS[region] * chance.gauss(1, noise))
            values = (day, region, name, channel, number, quantity, PRICES[name], COSTS[name])
            row = dict(zip(COLUMNS.split(", "), values, strict=True))
            row |= change(row) if day > "2024-06" else {}
            if row["quantity"]:
                yield tuple(row.values())


def times(factor, column="quantity", **where):
    return lambda row: {column: row[column] * factor} if where.items() <= row.items() else {}


def shop(change, noise=0.0, name="shop"):
    """Arguments for an agent. The budget for each month is May's revenue."""
    with closing(sqlite3.connect(f"{name}.db")) as database, database:
        database.execute(
            "CREATE TABLE sales (sold_on DATE, region TEXT, product TEXT, channel TEXT, "
            "customer_id INTEGER, quantity INTEGER, price REAL, cost REAL)"
        )
        database.executemany(f"INSERT INTO sales VALUES ({'?, ' * 7}?)", sales(change, noise))
        database.execute("CREATE TABLE budgets (month DATE, region TEXT, amount REAL)")
        months = product(("2024-05-01", "2024-06-01"), REGIONS)
        rows = [(month, region, 21_000 * REGIONS[region]) for month, region in months]
        database.executemany("INSERT INTO budgets VALUES (?, ?, ?)", rows)
    Path("shop.yaml").write_text(SEMANTICS, encoding="utf-8")
    given = {"data": f"{name}.db", "semantics": "shop.yaml", "model": None, "home": "home"}
    return given | {"memory": {"embedder": "none"}}
