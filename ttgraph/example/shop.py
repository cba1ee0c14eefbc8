"""A seeded outdoor shop: three years of orders, with seasons, growth and a few big customers."""

import math
import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date, datetime, time, timedelta
from itertools import accumulate
from typing import Any

FIRST_DAY, LAST_DAY = date(2023, 1, 1), date(2025, 12, 31)

_SCHEMA = """
CREATE TABLE categories (category_id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE products (
    product_id INTEGER PRIMARY KEY, name TEXT NOT NULL,
    category_id INTEGER NOT NULL REFERENCES categories (category_id),
    list_price REAL NOT NULL, unit_cost REAL NOT NULL);
CREATE TABLE employees (
    employee_id INTEGER PRIMARY KEY, name TEXT NOT NULL, title TEXT NOT NULL,
    hire_date DATE NOT NULL);
CREATE TABLE customers (
    customer_id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT NOT NULL,
    country TEXT NOT NULL, segment TEXT NOT NULL, signup_date DATE NOT NULL,
    employee_id INTEGER NOT NULL REFERENCES employees (employee_id));
CREATE TABLE orders (
    order_id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers (customer_id),
    order_date TIMESTAMP NOT NULL, ship_date DATE, channel TEXT NOT NULL);
CREATE TABLE order_items (
    order_item_id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL REFERENCES orders (order_id),
    product_id INTEGER NOT NULL REFERENCES products (product_id),
    quantity INTEGER NOT NULL, unit_price REAL NOT NULL);
CREATE TABLE budget (month DATE NOT NULL, country TEXT NOT NULL, amount REAL NOT NULL);
CREATE INDEX orders_by_date ON orders (order_date);
CREATE INDEX items_by_order ON order_items (order_id);
"""

# Each category has the month when it sells best, and its products' list prices.
_RANGE = {
    "Tents": (6, {"Ridge Solo": 219, "Ridge Duo": 289, "Basecamp Dome": 449, "Featherfly": 89}),
    "Backpacks": (5, {"Daybreak": 59, "Traverse": 139, "Longhaul": 229, "Sidekick": 29}),
    "Footwear": (4, {"Scree Boot": 169, "Fellrunner": 119, "Creek Sandal": 49}),
    "Jackets": (11, {"Squall Shell": 189, "Ember Parka": 279, "Moss Fleece": 69}),
    "Cookware": (7, {"Pocket Stove": 45, "Titan Pot": 39, "Trail Flask": 24}),
    "Lighting": (12, {"Beacon Headlamp": 35, "Glow Lantern": 42}),
}
# Each country has its share of the customers, and its cities.
_MARKETS = {
    "USA": (32, ("Denver", "Seattle", "Portland", "Boston")),
    "Germany": (20, ("Munich", "Berlin", "Hamburg")),
    "United Kingdom": (15, ("London", "Leeds", "Glasgow")),
    "Canada": (12, ("Vancouver", "Calgary")),
    "France": (10, ("Lyon", "Grenoble")),
    "Japan": (7, ("Tokyo", "Sapporo")),
    "Brazil": (4, ("São Paulo", "Curitiba")),
}
_GIVEN = "Ana Ben Chloe Dev Elif Finn Greta Hugo Ines Jonas Kaito Lena Mateo Nora Omar Priya Rui \
Sofia Tomas Uma Vera Wen Yara Zoe"
_FAMILY = "Abe Bauer Costa Dubois Evans Fischer Garcia Hughes Ito Jensen Khan Lopez Moreau Novak \
Okafor Patel Quinn Rossi Silva Tanaka Ueda Vogel Walsh Xu Young Ziegler"
_TITLES = ("Sales Manager", *["Sales Representative"] * 5)
_BUSY_MONTHS = (0.8, 0.75, 0.9, 1.0, 1.15, 1.3, 1.25, 1.1, 0.9, 0.9, 1.2, 1.35)

_Row = tuple[Any, ...]


def shop_database(seed: int = 7) -> bytes:
    """The shop as the bytes of a SQLite file. One seed always gives the same rows."""
    chance = random.Random(seed)
    names = [f"{given} {family}" for given in _GIVEN.split() for family in _FAMILY.split()]
    chance.shuffle(names)
    products = list(_products(chance))
    customers = list(_customers(chance, names[len(_TITLES) :]))
    orders, items = _orders(chance, customers, products)
    tables: dict[str, list[_Row]] = {
        "categories": list(enumerate(_RANGE, 1)),
        "products": products,
        "employees": [
            (number, names[number - 1], title, str(FIRST_DAY - timedelta(1900 - 280 * number)))
            for number, title in enumerate(_TITLES, 1)
        ],
        "customers": customers,
        "orders": orders,
        "order_items": items,
        "budget": list(_budget()),
    }
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        for table, rows in tables.items():
            marks = ", ".join("?" * len(rows[0]))
            database.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
        database.commit()
        return database.serialize()


def _products(chance: random.Random) -> Iterator[_Row]:
    number = 0
    for category, (_, prices) in enumerate(_RANGE.values(), 1):
        for name, price in prices.items():
            number += 1
            yield number, name, category, float(price), round(price * chance.uniform(0.45, 0.65), 2)


def _customers(chance: random.Random, names: list[str]) -> Iterator[_Row]:
    days = (LAST_DAY - FIRST_DAY).days
    signups = sorted(FIRST_DAY + timedelta(chance.randrange(-500, days)) for _ in names)
    shares = [share for share, _ in _MARKETS.values()]
    for number, (name, signup) in enumerate(zip(names, signups, strict=True), 1):
        [country] = chance.choices(list(_MARKETS), shares)
        [segment] = chance.choices(("Consumer", "Club", "Business"), (80, 12, 8))
        city = chance.choice(_MARKETS[country][1])
        yield number, name, city, country, segment, str(signup), chance.randint(2, len(_TITLES))


def _budget() -> Iterator[_Row]:
    """The plan for each month and country: last year's seasons, with growth of 18% a year."""
    for year in range(FIRST_DAY.year, LAST_DAY.year + 1):
        for month, busy in enumerate(_BUSY_MONTHS, 1):
            whole = 44_000 * 1.18 ** (year - FIRST_DAY.year) * busy
            for country, (share, _) in _MARKETS.items():
                yield str(date(year, month, 1)), country, round(whole * share / 100, -2)


def _orders(
    chance: random.Random, customers: list[_Row], products: list[_Row]
) -> tuple[list[_Row], list[_Row]]:
    loyalty = list(accumulate(chance.lognormvariate(0, 0.7) for _ in customers))
    peaks = [peak for peak, prices in _RANGE.values() for _ in prices]
    orders: list[_Row] = []
    items: list[_Row] = []
    known = 0
    for elapsed in range((LAST_DAY - FIRST_DAY).days + 1):
        day = FIRST_DAY + timedelta(elapsed)
        while known < len(customers) and customers[known][5] <= str(day):
            known += 1
        expected = 4.5 * 1.17 ** (elapsed / 365) * _BUSY_MONTHS[day.month - 1]
        in_season = [1.6 + math.cos((day.month - peak) * math.pi / 6) for peak in peaks]
        count = max(1, round(chance.gauss(expected, 1.5)))
        for minute in sorted(chance.randrange(7 * 60, 23 * 60) for _ in range(count)):
            [customer] = chance.choices(customers[:known], cum_weights=loyalty[:known])
            [channel] = chance.choices(("Web", "Store", "Marketplace"), (55, 30, 15))
            shipped = day + timedelta(0 if channel == "Store" else chance.randint(1, 4))
            placed = datetime.combine(day, time(*divmod(minute, 60)))
            number = len(orders) + 1
            sent = str(shipped) if shipped <= LAST_DAY else None
            orders.append((number, customer[0], str(placed), sent, channel))
            basket = chance.choices(products, in_season, k=chance.randint(1, 3))
            for product in dict.fromkeys(basket):
                quantity = 1 if customer[4] == "Consumer" else chance.randint(1, 4)
                price = round(product[3] * chance.choice((1, 1, 1, 0.9, 0.85)), 2)
                items.append((len(items) + 1, number, product[0], quantity, price))
    return orders, items
