"""Tables of real plans: their headings, their totals, and what they say of a part of a quarter."""

from pathlib import Path

import pytest

from tests.documents.deck_helpers import deck
from tests.helpers import write
from ttgraph import Agent

DEFINITIONS = """
metrics:
  revenue: {sql: SUM(sales.amount)}
  kinds: {sql: COUNT(DISTINCT sales.product)}
  cost: {sql: SUM(sales.amount / 2), better: lower}
  quota: {sql: COUNT(sales.sale_id) * 50, target_of: revenue}
dimensions:
  region: {sql: sales.region}
  product: {sql: sales.product}
"""


@pytest.fixture
def table(store):
    store["semantics"].write_text(DEFINITIONS)

    def lines(request, period="2025-Q1"):
        with Agent(**store) as agent:
            agent.report(write("t.md", f"{{{{ table: {request} }}}}"), out="o.md", period=period)
        text = Path("o.md").read_text(encoding="utf-8").replace("*", "").replace("\u00a0", " ")
        return [line.strip("| ") for line in text.splitlines() if line and "---" not in line]

    return lines


def test_headings_name_the_periods_and_a_rise_in_cost_is_bad(table):
    lines = table("SELECT region, cost, last_year(cost), cost - last_year(cost) FROM metrics")
    assert lines[:2] == [
        "Region | Cost · Q1 2025 | Cost · Q1 2024 | Cost · Change",
        "East | 130.00 | 2.50 | +127.50 ✗",
    ]


def test_a_change_names_its_base_unless_the_author_named_it(table):
    select = (
        "SELECT region, revenue, quota, revenue - quota, revenue - previous(revenue){} FROM metrics"
    )
    assert table(select.format(""))[0] == "Region | Revenue | Quota | vs quota | vs Q4 2024"
    assert table(select.format(" AS moved"))[0].lower().endswith("| moved")


def test_totals_come_from_the_plan_and_say_when_they_are_no_sum(table):
    assert table("SELECT region, kinds FROM metrics | totals")[1:] == [
        "East | 2",
        "West | 1",
        "Total | 2",
        "The total is of all the data, and not the sum of the rows shown.",
    ]


def test_two_groups_make_a_pivot_or_a_list_with_subtotals(table):
    pivot = table("SELECT region, quarter, revenue FROM metrics | totals", "2025-H1")
    assert pivot[1:5] == [
        "West | 40.5 | 320.0 | 360.5",
        "East | 260.0 | – | 260.0",
        "Total | 300.5 | 320.0 | 620.5",
        "Q2 2025 covers only Apr 1 to Apr 2, 2025.",
    ]
    listed = table("SELECT region, product, revenue, cost FROM metrics | totals")
    names = [line.split(" | ")[1] for line in listed[1:]]
    assert names == ["Tea", "Coffee", "Subtotal", "Coffee", "Subtotal", ""]


@pytest.mark.parametrize("place", ["title", "notes"])
def test_words_on_a_repeated_slide_are_about_its_row(store, place):
    store["semantics"].write_text(DEFINITIONS)
    slide = {"title": "{{ .region }}: {{ revenue }}", "notes": ""}
    slide[place] = "{{ each: revenue by region }}" + slide[place]
    with Agent(**store) as agent:
        report = agent.report(deck(slide, "{{ cost }}"), out="o.md", period="2025-Q1")
    regions, revenue, _ = report.placeholders
    assert report.status == "answered" and sorted(revenue.rows) == sorted(regions.rows)


@pytest.mark.parametrize("function", ["MEDIAN", "MAX", "AVG"])
def test_a_column_whose_sum_is_money_is_money_under_any_aggregate(store, function):
    store["semantics"].write_text("metrics: {revenue: {sql: SUM(sales.amount), format: currency}}")
    template = write("t.md", f"{{{{ SELECT {function}(sales.amount) FROM metrics }}}}")
    with Agent(**store, currency="EUR") as agent:
        agent.report(template, out="o.md", period="2025-Q1")
    assert Path("o.md").read_text(encoding="utf-8").startswith("€")
