"""Small made-up businesses, each with another style of schema."""

import random
import sqlite3
from contextlib import closing
from datetime import date, timedelta

from ttgraph.plans.binding import bind
from ttgraph.plans.query import Declined, Occasion
from ttgraph.reading.planner import Planner
from ttgraph.reading.request import Request
from ttgraph.semantics.definitions_file import load_definitions
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source

TODAY = Occasion(date(2025, 2, 10))
FIRST = ["Ana", "Bo", "Cyrus", "Dara", "Emil", "Farah", "Gus", "Hana", "Ivo", "Jun"]
LAST = ["Okafor", "Lindqvist", "Marsh", "Quiroga"]


def _day(r, clock=False):
    day = date(2023, 1, 1) + timedelta(days=r.randrange(760))
    return f"{day} {r.randrange(24):02}:30:00" if clock else str(day)


def _later(r, day):
    return str(date.fromisoformat(day[:10]) + timedelta(days=r.randrange(1, 9)))


def _money(r):
    return r.randrange(500, 90_000) / 100


def _wholesale(r):
    """CamelCase, declared keys, orders with lines, and tags that many products share."""
    cities = [("Lyon", "France"), ("Bonn", "Germany"), ("Reno", "USA"), ("York", "UK")]
    firms = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir"]
    goods = ["Chai", "Tofu", "Ikura", "Pavlova", "Geitost", "Konbu", "Filo Mix", "Ravioli"]
    orders = [(n, r.randint(1, 16), r.choice([1, 2, 3, 4]), _day(r, True)) for n in range(1, 301)]
    return {
        "Categories (CategoryID INTEGER PRIMARY KEY, CategoryName TEXT)": [
            *enumerate(["Beverages", "Dairy", "Seafood"], 1)
        ],
        "Suppliers (SupplierID INTEGER PRIMARY KEY, CompanyName TEXT, Country TEXT)": [
            (1, "Nordkap", "Norway"),
            (2, "Tokyo Traders", "Japan"),
        ],
        "Products (ProductID INTEGER PRIMARY KEY, ProductName TEXT, CategoryID INTEGER REFERENCES"
        " Categories, SupplierID INTEGER REFERENCES Suppliers, UnitPrice REAL, UnitsInStock"
        " INTEGER, Discontinued INTEGER)": [
            (n, name, n % 3 + 1, n % 2 + 1, 7.5 * n, 11 * n % 50, int(n > 6))
            for n, name in enumerate(goods, 1)
        ],
        "Tags (TagID INTEGER PRIMARY KEY, Name TEXT)": [(1, "Organic"), (2, "Organic"), (3, "Raw")],
        "ProductTags (ProductID INTEGER REFERENCES Products, TagID INTEGER REFERENCES Tags)": [
            *[(1, 1), (1, 2), (2, 1), (3, 3), (1, 3)]
        ],
        "Employees (EmployeeID INTEGER PRIMARY KEY, FirstName TEXT, LastName TEXT, Title TEXT,"
        " HireDate DATE, Salary REAL)": [
            (n, FIRST[n], LAST[n % 4], ["Agent", "Team Lead"][n % 2], _day(r), 3000 + 170 * n)
            for n in range(1, 6)
        ],
        "Customers (CustomerID INTEGER PRIMARY KEY, CompanyName TEXT, City TEXT, Country TEXT,"
        " Fax TEXT, SignupDate DATE)": [
            (n + 1, f"{firms[n % 6]} {LAST[n // 6]}", *cities[n % 4], [None, "555"][n % 2], _day(r))
            for n in range(18)
        ],
        "Orders (OrderID INTEGER PRIMARY KEY, CustomerID INTEGER REFERENCES Customers, EmployeeID"
        " INTEGER REFERENCES Employees, OrderDate TIMESTAMP, ShippedDate DATE, Freight REAL,"
        " Status TEXT, Channel TEXT)": [
            (
                *order,
                _later(r, order[3]) if order[0] % 7 else None,
                _money(r),
                r.choice(["completed", "completed", "cancelled", "returned"]),
                r.choice(["web", "phone", "retail"]),
            )
            for order in orders
        ],
        "OrderDetails (OrderID INTEGER REFERENCES Orders, ProductID INTEGER REFERENCES Products,"
        " UnitPrice REAL, Quantity INTEGER)": [
            (order[0], product, 7.0 * product, r.randint(1, 9))
            for order in orders
            for product in r.sample(range(1, 8), r.randint(1, 3))
        ],
    }


def _subscriptions(r):
    """snake_case, and no declared key."""
    tickets = [(n, r.randint(1, 20), _day(r, True)) for n in range(1, 120)]
    return {
        "plans (id INTEGER, name TEXT, monthly_price REAL)": [
            *[(1, "Starter", 9.0), (2, "Pro", 29.0), (3, "Enterprise", 99.0)]
        ],
        "accounts (id INTEGER, name TEXT, plan_id INTEGER, region TEXT, industry TEXT, seats"
        " INTEGER, is_active BOOLEAN, created_at TIMESTAMP)": [
            (
                *(n, f"{FIRST[n % 10]}soft {LAST[n // 10]}", n % 3 + 1),
                *(r.choice(["EMEA", "APAC", "North America"]), r.choice(["Retail", "Finance"])),
                *(n * 3, n % 4 > 0, _day(r, True)),
            )
            for n in range(1, 25)
        ],
        "payments (id INTEGER, account_id INTEGER, paid_at TIMESTAMP, amount REAL, method TEXT,"
        " status TEXT)": [
            (
                *(n, r.randint(1, 22), _day(r, True), _money(r)),
                *(r.choice(["card", "bank transfer"]), r.choice(["succeeded"] * 3 + ["failed"])),
            )
            for n in range(1, 400)
        ],
        "support_tickets (id INTEGER, account_id INTEGER, opened_at TIMESTAMP, closed_at TIMESTAMP,"
        " priority TEXT, handling_minutes INTEGER)": [
            (*each, f"{_later(r, each[2])} 08:00:00", r.choice(["low", "high"]), r.randint(5, 200))
            for each in tickets
        ],
    }


def _clinic(r):
    """Prefixes and abbreviations, and dates written with slashes."""
    return {
        "tbl_dept (dept_id INTEGER PRIMARY KEY, dept_nm TEXT)": [
            (1, "Cardiology"),
            (2, "Oncology"),
        ],
        "tbl_doctor (doctor_id INTEGER PRIMARY KEY, fname TEXT, lname TEXT, dept_id INTEGER)": [
            (n, FIRST[n], LAST[n % 4], n % 2 + 1) for n in range(1, 6)
        ],
        "tbl_patient (patient_id INTEGER PRIMARY KEY, full_name TEXT, sex TEXT, age INTEGER)": [
            (n, f"{FIRST[n % 10]} Vance{n}", "MF"[n % 2], 18 + 2 * n) for n in range(1, 31)
        ],
        "tbl_appt (appt_id INTEGER PRIMARY KEY, patient_id INTEGER, doctor_id INTEGER, appt_dt"
        " TEXT, fee_amt REAL, status TEXT)": [
            (
                *(n, r.randint(1, 27), r.randint(1, 5), _day(r).replace("-", "/")),
                *(_money(r), r.choice(["attended", "attended", "no-show"])),
            )
            for n in range(1, 300)
        ],
    }


def _stores(r):
    """Names and values in Chinese."""
    return {
        "门店 (门店编号 INTEGER PRIMARY KEY, 门店名称 TEXT, 城市 TEXT, 区域 TEXT)": [
            *[(1, "西湖店", "杭州市", "华东"), (2, "外滩店", "上海市", "华东")],
            *[(3, "海淀店", "北京市", "华北"), (4, "天河店", "广州市", "华南")],
        ],
        "商品 (商品编号 INTEGER PRIMARY KEY, 商品名称 TEXT, 品类 TEXT, 单价 REAL)": [
            *[(1, "龙井", "茶叶", 88), (2, "普洱", "茶叶", 120), (3, "盖碗", "茶具", 45)]
        ],
        "订单 (订单编号 INTEGER PRIMARY KEY, 门店编号 INTEGER, 商品编号 INTEGER, 下单日期 DATE,"
        " 数量 INTEGER, 订单金额 REAL, 支付方式 TEXT, 订单状态 TEXT)": [
            (
                *(n, r.randint(1, 4), r.randint(1, 3), _day(r), r.randint(1, 9), _money(r)),
                *(r.choice(["微信", "支付宝", "现金"]), r.choice(["已完成", "已完成", "已取消"])),
            )
            for n in range(1, 400)
        ],
    }


def _sheet(r):
    """One table, as a spreadsheet gives it."""
    return {
        '"sales export" ("Order Date" DATE, "Region" TEXT, "Sales Rep" TEXT, "Product" TEXT,'
        ' "Units Sold" INTEGER, "Unit Price" REAL, "Revenue" REAL)': [
            (
                *(_day(r), r.choice(["North", "South", "North East"]), r.choice(FIRST[:4])),
                *(r.choice(["Desk", "Lamp", "Chair"]), r.randint(1, 20), _money(r), _money(r)),
            )
            for _ in range(300)
        ]
    }


def _gyms(r):
    """Members who join and leave, invoices that may be unpaid, and vans known by a number."""
    joined = [_day(r) for _ in range(60)]
    left = [_later(r, day) if n % 3 == 0 else None for n, day in enumerate(joined)]
    return {
        "clubs (id INTEGER PRIMARY KEY, name TEXT, opened_on DATE)": [
            (n, name, "2019-05-01") for n, name in enumerate(["Quayside", "Millgate", "Oldpark"], 1)
        ],
        "members (id INTEGER PRIMARY KEY, name TEXT, club_id INTEGER REFERENCES clubs, joined_on"
        " DATE, left_on DATE, leaving_reason TEXT)": [
            (
                *(n + 1, f"{FIRST[n % 10]} {LAST[n // 10 % 4]}{'son' * (n >= 40)}"),
                *(r.randint(1, 3), joined[n], left[n], left[n] and r.choice(["moved", "injury"])),
            )
            for n in range(60)
        ],
        "invoices (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, issued_on DATE,"
        " amount REAL, status TEXT)": [
            (n, r.randint(1, 55), _day(r), _money(r), r.choice(["paid"] * 4 + ["unpaid", "void"]))
            for n in range(1, 400)
        ],
        "refunds (id INTEGER PRIMARY KEY, invoice_id INTEGER REFERENCES invoices, refunded_on DATE,"
        " amount REAL)": [(n, 9 * n, _day(r), _money(r)) for n in range(1, 40)],
        "vans (id INTEGER PRIMARY KEY, fleet_number TEXT, bought_on DATE)": [
            (n, f"V-{70 + n}", "2024-03-05") for n in range(1, 5)
        ],
        "trips (id INTEGER PRIMARY KEY, van_id INTEGER REFERENCES vans, trip_date DATE, miles REAL,"
        " fuel_cost REAL, passengers INTEGER, comfort INTEGER, driver_score INTEGER)": [
            (
                *(n, r.randint(1, 4), _day(r), r.randint(5, 90), _money(r)),
                *r.choices(range(1, 10), k=3),
            )
            for n in range(1, 200)
        ],
        "repairs (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, opened_on DATE,"
        " delivered_on DATE)": [
            (n, r.randint(1, 55), day := _day(r), _later(r, day) if n % 4 else None)
            for n in range(1, 150)
        ],
    }


TABLES = {
    "gyms": _gyms,
    "wholesale": _wholesale,
    "subscriptions": _subscriptions,
    "clinic": _clinic,
    "stores": _stores,
    "sheet": _sheet,
}
DEFINITIONS = {
    "gyms": """
metrics:
  revenue: {sql: SUM(invoices.amount), where: invoices.status <> 'void', format: currency}
  refunds paid: {sql: SUM(refunds.amount), format: currency, aliases: [退款金额]}
  refund count: {sql: COUNT(refunds.id), aliases: [退款笔数]}
  members lost: {sql: COUNT(members.id), time: members.left_on, aliases: [leavers]}
  fuel cost: {sql: SUM(trips.fuel_cost), format: currency}
  miles: {sql: SUM(trips.miles)}
  membership: {sql: COUNT(members.id), active: [members.joined_on, members.left_on]}
  bills: {sql: COUNT(invoices.id), where: invoices.status <> 'void'}
  average bill: {ratio: [revenue, bills]}
  comfort: {sql: AVG(trips.comfort)}
filters:
  unpaid: {sql: invoices.status = 'unpaid'}
  open: {sql: repairs.delivered_on IS NULL}
tables:
  members: {time: joined_on}
  vans: {time: bought_on}
  repairs: {time: opened_on}
  invoices: {time: issued_on}
  refunds: {time: refunded_on}
  trips: {time: trip_date}
""",
    "wholesale": """
metrics:
  revenue:
    sql: SUM(OrderDetails.UnitPrice * OrderDetails.Quantity)
    aliases: [sales, 销售额, 收入]
    format: currency
  units: {sql: SUM(OrderDetails.Quantity), aliases: [units sold, 销量]}
  order count: {sql: COUNT(Orders.OrderID)}
  average order value: {ratio: [revenue, order count], aliases: [AOV, 客单价]}
  basket size: {sql: SUM(OrderDetails.Quantity) / COUNT(Orders.OrderID)}
dimensions:
  country: {sql: Customers.Country, aliases: [market, 国家]}
  category: {sql: Categories.CategoryName, values: {Beverages: [drinks, 饮料]}}
  price band: {sql: "CASE WHEN Products.UnitPrice > 30 THEN 'premium' ELSE 'budget' END"}
filters:
  heavy: {sql: Orders.Freight > 500}
tables:
  Orders: {time: OrderDate}
  Employees: {aliases: [sales rep, salesperson]}
""",
    "subscriptions": """
metrics:
  revenue:
    sql: SUM(CASE WHEN payments.status = 'succeeded' THEN payments.amount END)
    aliases: [收入]
  paying accounts: {sql: COUNT(DISTINCT payments.account_id)}
tables:
  accounts: {aliases: [customer, 客户]}
  support_tickets: {time: opened_at}
""",
}


def tables(name):
    """The rows of each table, by its declaration."""
    return TABLES[name](random.Random(7))


def write(name, folder):
    path = folder / f"{name}.sqlite"
    with closing(sqlite3.connect(path)) as db, db:
        for declaration, rows in tables(name).items():
            db.execute(f"CREATE TABLE {declaration}")
            marks = ", ".join("?" * len(rows[0]))
            db.executemany(f"INSERT INTO {declaration.split(' (')[0]} VALUES ({marks})", rows)
    return path


def planner_on(data, folder, definitions=""):
    source = open_source(str(data), SourceSettings(), folder / "cache")
    path = folder / "semantics.yaml"
    path.write_text(definitions, encoding="utf-8")
    return Planner(source, load_definitions(path, source.catalog, source.dialect))


def answer(planner, text, occasion=TODAY):
    """The rows, or why there are none."""
    query = planner.plan(Request("q", text), occasion)
    if isinstance(query, Declined):
        return query
    return planner.source.run(query.sql, bind(query, occasion, {})).rows
