"""Each kind of measure is checked, limited and dated as a plain sum is.

The reference is the same report on SQLite, with plain dates and only the rows that should count.
"""

import json
from datetime import UTC, date, datetime, timedelta
from functools import cache
from pathlib import Path

import pytest

from tests.execution.conftest import Database, writer_of
from tests.execution.results import figures
from tests.sources.engines import SERVERS
from tests.sources.test_files import book
from ttgraph.sources import Source

DEFINITIONS = """\
  cost: {sql: SUM(orders.cost)}
  profit: {formula: revenue - cost}
  peru revenue: {formula: revenue, where: customers.country = 'Peru'}
  buyers: {sql: COUNT(DISTINCT orders.customer_id)}
  stock: {sql: SUM(stock.quantity), snapshot: last}
  fees: {sql: SUM(plans.fee), active: [plans.start_date, plans.end_date]}
  budget: {sql: SUM(budget.planned), target_of: revenue}
dimensions:
  country: {sql: [customers.country, budget.country]}
relationships:
  - orders.customer_id = customers.customer_id
  - stock.customer_id = customers.customer_id
  - plans.customer_id = customers.customer_id
"""
OF_ORDERS = [
    "SELECT country, profit FROM metrics",
    "SELECT country, revenue, last_year(revenue), ytd(revenue) FROM metrics",
    "SELECT 100 * peru_revenue / revenue FROM metrics",
    "SELECT 100 * revenue FILTER (WHERE country = 'Peru') / revenue FROM metrics",
    "SELECT month, country, revenue, previous(revenue) FROM metrics WHERE year = 2024",
    "SELECT month, SUM(peru_revenue) OVER (ORDER BY month) FROM metrics WHERE year = 2024",
    "SELECT day, ytd(peru_revenue) FROM metrics",
    "SELECT country, customers.name, revenue FROM metrics"
    " QUALIFY RANK() OVER (PARTITION BY country ORDER BY revenue DESC) <= 1",
    "SELECT country, MEDIAN(orders.amount) FROM metrics",
    "SELECT AVG(revenue) FROM (SELECT customers.name, revenue FROM metrics)",
    "SELECT country, revenue - budget FROM metrics",
    "SELECT month, peru_revenue, budget FROM metrics WHERE year = 2024",
]
OTHERS = [
    "SELECT country, stock FROM metrics",
    "SELECT month, country, stock FROM metrics WHERE year = 2024",
    "SELECT country, fees FROM metrics",
    "SELECT month, country, fees FROM metrics WHERE year = 2024",
]
ASKED = [*OF_ORDERS, *OTHERS, "SELECT country, buyers FROM metrics"]
CUSTOMERS = {1: ("Ann", "Peru"), 2: ("Bob", "Chile"), 3: ("Cy", "Chile"), 4: ("Di", "Peru")}
DAYS = [date(y, m, d) for y in (2023, 2024) for m in (1, 5, 6, 7) for d in (1, 30)]
BUDGET = [
    (date(2024, month, 1), country, month * len(country))
    for month in (5, 6, 7)
    for country in ("Peru", "Chile")
]


def fill(database, kind="DATE", written=lambda day: f"'{day}'", countries=("Peru", "Chile")):
    keys = [key for key, (_, country) in CUSTOMERS.items() if country in countries]
    events = [(at * 9 + key, key, day) for at, day in enumerate(DAYS) for key in keys]
    tables = {
        "customers (customer_id INTEGER, name VARCHAR(20), country VARCHAR(20))": [
            (key, *map(repr, CUSTOMERS[key])) for key in keys
        ],
        f"orders (order_id INTEGER, customer_id INTEGER, created_at {kind}, amount DECIMAL(9, 2),"
        " cost INTEGER)": [(n, key, written(day), n * key, n) for n, key, day in events],
        f"stock (customer_id INTEGER, counted_at {kind}, quantity INTEGER)": [
            (key, written(day), n) for n, key, day in events
        ],
        f"plans (customer_id INTEGER, start_date {kind}, end_date {kind}, fee INTEGER)": [
            (key, written(day), written(day + timedelta(30)) if n % 3 else "NULL", n)
            for n, key, day in events
        ],
        "budget (month DATE, country VARCHAR(20), planned INTEGER)": [
            (f"'{day}'", repr(country), n) for day, country, n in BUDGET if country in countries
        ],
    }
    for table, rows in tables.items():
        values = ", ".join(f"({', '.join(map(str, row))})" for row in rows)
        database.execute(f"CREATE TABLE {table}; INSERT INTO {table.split()[0]} VALUES {values}")


def run(database, asked=ASKED, **more):
    return database.report(*asked, definitions=DEFINITIONS, **more)


def rounded(report):
    def near(figure):
        if isinstance(figure, list):
            return [near(part) for part in figure]
        return round(figure, 6) if isinstance(figure, float) else figure

    assert (report.status, report.warnings) == ("answered", ()), report.text
    return near(figures(report))


@cache
def reference(*countries):
    plain = Database("sqlite", "reference.sqlite", writer_of("sqlite", "reference.sqlite"))
    fill(plain, countries=countries or ("Peru", "Chile"))
    return rounded(run(plain))


@pytest.mark.parametrize(
    ("change", "cause", "harmed"),
    [
        ("INSERT INTO customers VALUES (1, 'Ann', 'Peru')", "is not unique", OF_ORDERS + OTHERS),
        ("UPDATE orders SET amount = '1,2' WHERE customer_id = 1", "holds text", OF_ORDERS),
        ("UPDATE orders SET created_at = '30.6.24' WHERE order_id = 118", "30.6.24", OF_ORDERS),
        ("UPDATE orders SET created_at = NULL WHERE order_id = 118", "no date", OF_ORDERS),
        ("UPDATE stock SET counted_at = '30.6.24' WHERE quantity = 118", "30.6.24", OTHERS[:2]),
        ("UPDATE stock SET counted_at = NULL WHERE quantity = 118", "no date", OTHERS[:2]),
        ("UPDATE stock SET quantity = '1,2' WHERE customer_id = 1", "holds text", OTHERS[:2]),
        ("UPDATE plans SET end_date = '30.6.24' WHERE fee = 118", "30.6.24", OTHERS[2:]),
        ("UPDATE plans SET start_date = NULL WHERE fee = 118", "no date", OTHERS[2:]),
        ("UPDATE plans SET fee = '1,2' WHERE customer_id = 1", "holds text", OTHERS[2:]),
        (
            "UPDATE customers SET country = 'PERU' WHERE name = 'Ann'",
            "PERU",
            OF_ORDERS[:9] + OTHERS,
        ),
        ("UPDATE budget SET country = 'PERU' WHERE country = 'Peru'", "PERU", OF_ORDERS[10:11]),
        ("DELETE FROM customers WHERE name = 'Ann'", "has no match", OF_ORDERS + OTHERS),
    ],
)
def test_no_fault_in_the_data_passes_in_silence(database, change, cause, harmed):
    fill(database)
    database.execute(change)
    run(database, harmed, documents={"record": True})
    record = json.loads(Path("out.sources.json").read_bytes())["placeholders"]
    told = {each["question"]: each["error"] or " ".join(each["warnings"]) for each in record}
    assert {question: text for question, text in told.items() if cause not in text} == {}


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgres", "mariadb"])
def test_within_gives_the_figures_of_those_rows_alone(database):
    expected = reference("Peru")
    fill(database)
    assert rounded(run(database, within={"country": "Peru"})) == expected


@pytest.mark.parametrize(
    ("engine", "form"),
    [("sqlite", "text"), ("sqlite", "seconds"), ("postgres", "text"), ("mysql", "seconds")],
)
def test_every_measure_takes_its_days_from_the_time_zone(database, form):
    def evening(day):
        """In New York, where it is the next day in UTC."""
        moment = datetime(day.year, day.month, day.day, 2, tzinfo=UTC) + timedelta(1)
        return repr(moment.isoformat()) if form == "text" else int(moment.timestamp())

    expected = reference()
    fill(database, "VARCHAR(30)" if form == "text" else "BIGINT", evening)
    assert rounded(run(database, time_zone="America/New_York")) == expected


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", *SERVERS])
def test_a_budget_workbook_beside_the_database_is_as_one_of_its_tables(database, monkeypatch):
    expected = reference()
    fill(database)
    database.execute("DROP TABLE budget")
    database.data = [database.data, book(budget=[["month", "country", "planned"], *BUDGET])]
    sizes, run_alone = [], Source.run

    def noting(source, sql, *values, **options):
        result = run_alone(source, sql, *values, **options)
        sizes.append(len(result.rows) if "LIMIT" not in sql else 0)
        return result

    monkeypatch.setattr(Source, "run", noting)
    assert rounded(run(database, OF_ORDERS[10:])) == expected[10:12]
    # Only samples and results leave the database, and a server's account may not write.
    assert max(sizes) < len(DAYS)
