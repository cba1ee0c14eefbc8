import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from tests.helpers import write
from tests.queries.bookshop import Bookshop
from ttgraph import Agent
from ttgraph.queries import draft_project
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source

CHAIN = """
CREATE TABLE stores (store_id INTEGER PRIMARY KEY, name TEXT, region TEXT);
CREATE TABLE sales (
    sale_id INTEGER PRIMARY KEY, sold_on DATE, store_id INTEGER, customer_id INTEGER,
    amount_cents INTEGER, status TEXT);
CREATE TABLE stock_snapshots (day DATE, shelf TEXT, on_hand INTEGER);
CREATE TABLE targets (month TEXT, region TEXT, revenue_target REAL);
CREATE VIEW by_store AS SELECT store_id, SUM(amount_cents) AS total_value FROM sales GROUP BY 1;
INSERT INTO stores VALUES (1, 'Quay', 'North'), (2, 'Mill', 'South'), (3, 'Dale', 'North');
INSERT INTO sales VALUES (1, '2024-01-05', 1, 7, 1000, 'paid'),
    (2, '2024-02-05', 2, 7, 3000, 'paid'),
    (3, '2024-03-05', 3, 8, 5000, 'paid'), (4, '2024-04-05', 1, 9, 700, 'void');
INSERT INTO stock_snapshots VALUES ('2024-02-29', 'a', 9), ('2024-03-31', 'a', 4),
    ('2024-03-31', 'b', 8);
INSERT INTO targets VALUES ('2024-01', 'North', 20), ('2024-02', 'North', 30),
    ('2024-01', 'South', 40);
"""


def drafted(data, period=None):
    """The definitions, and the report that the drafted template gives with no model."""
    with open_source(str(data), SourceSettings(), Path("cache")) as source:
        definitions, template = draft_project(source)
    Path("draft.yaml").write_text(definitions, "utf-8")
    Path("draft.md.lock").unlink(missing_ok=True)
    Path("draft.md").write_text(template, "utf-8")
    with Agent(data=data, semantics="draft.yaml", model=None, memory={"embedder": "none"}) as agent:
        report = agent.report("draft.md", "out.md", period)
    assert {(each.status, each.source) for each in report.placeholders} == {("answered", "planner")}
    return yaml.safe_load(definitions), {each.question: each.rows for each in report.placeholders}


def test_a_draft_has_metrics_and_dates_and_its_template_is_filled(tmp_path):
    Bookshop(tmp_path)
    definitions, rows = drafted(tmp_path / "books.sqlite", "2024")
    assert definitions["tables"] == {"orders": {"time": "order_date"}}
    assert list(definitions["metrics"]) == [
        "revenue", "units", "order total", "order count", "active customers", "average order value",
    ]  # fmt: skip
    assert (rows["revenue"], rows["order count"]) == ([[245]], [[4]])


def test_amounts_balances_and_targets_are_drafted_from_tables_and_not_views(tmp_path):
    with closing(sqlite3.connect("chain.sqlite")) as database:
        database.executescript(CHAIN)
    definitions, rows = drafted(tmp_path / "chain.sqlite", "2024-Q1")
    text = Path("draft.yaml").read_text()
    assert "by_store" not in text
    assert definitions["relationships"] == ["sales.store_id = stores.store_id"]
    assert definitions["dimensions"] == {"region": {"sql": ["stores.region", "targets.region"]}}
    assert (rows["revenue"], rows["customers"], rows["on hand"]) == ([[90]], [[2]], [[12]])
    assert [row[:3] for row in rows["revenue vs revenue target by region"]] == [
        ["North", 60, 50], ["South", 30, 40],
    ]  # fmt: skip
    doubts = [line for line in text.splitlines() if "# check:" in line]
    assert all(any(said in line for line in doubts) for said in ("cents", "'void'", "balance"))


def test_a_discount_is_taken_off_only_if_it_is_a_share(tmp_path):
    for discount, revenue in ((0.5, 20), (5, 40)):
        name = f"{revenue}/order_lines.csv"
        Path(name).parent.mkdir()
        write(name, f"Quantity,UnitPrice,Discount\n4,10,{discount}\n0,7,0\n")
        assert drafted(name)[1]["revenue"] == [[revenue]]


def test_a_list_beside_the_main_table_is_joined_to_it(tmp_path):
    Path("files").mkdir()
    lines = [f"A{n // 2},2024-01-0{n},{n}" for n in range(1, 9)]
    write("files/sales.csv", "\n".join(["Order ID,Day,Amount", *lines]))
    write("files/returns.csv", "Order ID,Reason\nA1,late\nA1,torn\n")
    write("files/notes.csv", "Order ID,Note\nB1,a\nB2,b\n")
    assert drafted("files")[0]["relationships"] == ["returns.Order ID = sales.Order ID"]


def test_a_draft_says_why_it_has_no_metric_and_no_date():
    write("stays.csv", "Guest,Arrival Date,Floor\nAl,early May,1\nBo,late June,2\n")
    with open_source("stays.csv", SourceSettings(), Path("cache")) as source:
        text, _ = draft_project(source)
    assert "no metric is drafted" in text
    assert "stays.Arrival Date holds dates in no known form" in text


def test_subscriptions_count_while_they_are_in_force():
    lines = ["1,7,2024-01-01,2024-03-01,50", "2,7,2024-03-01,,70", "3,8,2024-02-01,,5"]
    header = "subscription_id,customer_id,start_date,end_date,monthly_fee"
    _, rows = drafted(write("subscriptions.csv", "\n".join([header, *lines])), "2024-Q1")
    assert (rows["monthly fee"], rows["active customers"]) == ([[75]], [[2]])


def test_a_register_with_chinese_names_gets_a_chinese_draft():
    lines = [f"T{n},2024-0{n}-01,{'甲乙'[n % 2]}区,1390000000{n % 3}" for n in range(1, 7)]
    data = write("工单.csv", "\n".join(["工单编号,受理日期,区县,手机号", *lines]))
    definitions, rows = drafted(data, "2024-Q1")
    assert (list(definitions["metrics"]), rows["工单数"]) == (["工单数"], [[3]])


def test_keys_are_inferred_and_odd_names_stay_names(tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    (folder / "shops.csv").write_text("shop_id,Zone {{x}}\n1,N\n2,N\n3,S\n4,S\n")
    lines = [f"{n},{n % 4 + 1},2024-0{n}-01,{n}" for n in range(1, 9)]
    (folder / "visits.csv").write_text(
        "\n".join(["id,shop_id,day,Amount | net: €", *lines]), "utf-8"
    )
    definitions, rows = drafted(folder)
    assert definitions["relationships"] == ["visits.shop_id = shops.shop_id"]
    assert [[36]] in rows.values()


def test_only_money_is_drafted_as_currency(tmp_path):
    (tmp_path / "jobs.csv").write_text("job,Hours Spent,Cost (EUR)\na,1,20\nb,2,30\n")
    definitions, _ = drafted(tmp_path / "jobs.csv")
    formats = {name: body.get("format") for name, body in definitions["metrics"].items()}
    assert formats == {"hours spent": None, "cost": "currency"}


@pytest.mark.parametrize("name", ["chinook/chinook.sqlite", "defog/db/broker.sqlite"])
def test_real_databases_get_a_template_with_breakdowns(shared_data, name):
    _, rows = drafted(shared_data / name)
    assert any(" by " in question for question in rows)
