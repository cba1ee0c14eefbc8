"""A small business with nulls, gaps, namesakes and a many-to-many table."""

import random
import sqlite3
from contextlib import closing
from datetime import date, timedelta

TABLES = {
    "customers": "id INTEGER PRIMARY KEY, name TEXT, country TEXT",
    "products": "id INTEGER PRIMARY KEY, name TEXT, category TEXT",
    "tags": "product_id INTEGER REFERENCES products (id), tag TEXT",
    "orders": "id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers (id), "
    "order_date DATE, ship_date DATE, channel TEXT, status TEXT",
    "lines": "id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders (id), "
    "product_id INTEGER REFERENCES products (id), quantity INTEGER, price REAL",
    "stock": "product_id INTEGER REFERENCES products (id), counted DATE, quantity INTEGER",
    "plans": "id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers (id), "
    "start_date DATE, end_date DATE, fee INTEGER",
    "budget": "month DATE, country TEXT, amount INTEGER",
}
DEFINITIONS = """
metrics:
  revenue: {sql: SUM(lines.quantity * lines.price), format: currency}
  units: {sql: SUM(lines.quantity)}
  mean price: {sql: AVG(lines.price)}
  median price: {sql: MEDIAN(lines.price)}
  orders: {sql: COUNT(orders.id)}
  buyers: {sql: COUNT(DISTINCT orders.customer_id)}
  web revenue: {formula: revenue, where: orders.channel = 'Web'}
  order value: {formula: revenue / orders}
  shipments: {sql: COUNT(orders.id), time: orders.ship_date}
  stock: {sql: SUM(stock.quantity), snapshot: last}
  MRR: {sql: SUM(plans.fee), active: [plans.start_date, plans.end_date]}
  budget: {sql: SUM(budget.amount), target_of: revenue}
dimensions:
  country: {sql: [customers.country, budget.country]}
  channel: {sql: orders.channel}
  category: {sql: products.category}
  tag: {sql: tags.tag}
tables:
  orders: {time: order_date, where: orders.status <> 'cancelled'}
  stock: {time: counted}
  plans: {time: start_date}
  budget: {time: month}
"""
VALUES = {
    "country": ["France", "Japan", "Peru", None],
    "channel": ["Shop", "Web", None],
    "category": ["Boots", "Tents", None],
    "tag": ["eco", "new", "sale"],
}
EMPTY_MONTHS = [(2023, 8), (2024, 3), (2024, 4)]


def _rows():
    pick = random.Random(7)

    def day():
        found = date(2023, 1, 1) + timedelta(days=pick.randrange(640))
        return day() if (found.year, found.month) in EMPTY_MONTHS else found

    def often(value):
        return value if pick.random() < 0.9 else None

    def later(start):
        return start and often(start + timedelta(days=pick.randrange(1, 200)))

    def some(name):
        return pick.choice(VALUES[name])

    dates, starts = [often(day()) for _ in range(110)], [day() for _ in range(30)]
    statuses = ["paid"] * 7 + ["cancelled"]
    return {
        "customers": [(n, f"Customer {n % 20}", some("country")) for n in range(30)],
        "products": [(n, f"Product {n}", VALUES["category"][n % 3]) for n in range(7)],
        "tags": [(pick.randrange(6), some("tag")) for _ in range(12)],
        "orders": [
            (n, often(pick.randrange(28)), on, later(on), some("channel"), pick.choice(statuses))
            for n, on in enumerate(dates)
        ],
        "lines": [
            (n, pick.randrange(100), often(pick.randrange(7)), pick.randint(-1, 5), price)
            for n in range(240)
            for price in [often(pick.randint(4, 200) / 4)]
        ],
        "stock": [
            (product, on, pick.randrange(50))
            for on in sorted({day() for _ in range(30)})
            for product in pick.sample(range(7), 5)
        ],
        "plans": [
            (n, pick.randrange(12), start, later(start), pick.randint(5, 60))
            for n, start in enumerate(starts)
        ],
        "budget": [
            (date(year, month, 1), country, pick.randrange(100, 400))
            for year in (2023, 2024)
            for month in range(1, 13)
            for country in ("France", "Japan")
        ],
    }


ROWS = _rows()


def write(folder):
    """The database and its definitions."""
    with closing(sqlite3.connect(folder / "messy.sqlite")) as database, database:
        for name, columns in TABLES.items():
            database.execute(f"CREATE TABLE {name} ({columns})")
            rows = [[str(v) if isinstance(v, date) else v for v in row] for row in ROWS[name]]
            marks = ", ".join("?" * len(rows[0]))
            database.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
    (folder / "messy.yaml").write_text(DEFINITIONS, encoding="utf-8")
    return folder / "messy.sqlite", folder / "messy.yaml"
