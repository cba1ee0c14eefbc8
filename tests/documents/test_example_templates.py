import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.documents import deck_helpers
from tests.documents.word_helpers import cells, opened
from ttgraph import Agent
from ttgraph.example import write_example

BY_COUNTRY = """
SELECT country, SUM(quantity * unit_price) AS revenue, SUM(quantity)
FROM order_items JOIN orders USING (order_id) JOIN customers USING (customer_id)
WHERE order_date LIKE '2025-06%' GROUP BY 1 ORDER BY revenue DESC
"""
ORDERS = "SELECT COUNT(*) FROM orders WHERE order_date LIKE '2025-06%'"


@pytest.mark.parametrize(
    ("name", "sign", "leader"), [("monthly.docx", "$", "USA"), ("monthly.zh.docx", "US$", "美国")]
)
def test_the_examples_word_templates_are_filled_with_no_model(name, sign, leader):
    write_example(Path())
    with Agent(model=None) as agent:
        report = agent.report(name, out="june.docx", period="2025-06")
    with closing(sqlite3.connect("shop.sqlite")) as database:
        rows = database.execute(BY_COUNTRY).fetchall()

    assert {placeholder.status for placeholder in report.placeholders} == {"answered"}
    made = opened("june.docx")
    tiles, budget, ranking, _ = map(cells, made.tables)
    assert tiles[1][0] == f"{sign}{sum(row[1] for row in rows):,.2f}"
    figures = [[f"{sign}{money + 0.001:,.0f}", str(units)] for _, money, units in rows[:5]]
    assert [row[1:] for row in ranking[1:]] == figures and ranking[1][0] == leader
    assert len(made.inline_shapes) == 4
    assert budget[-1][1] == f"{sign}{sum(row[1] for row in rows):,.0f}"


@pytest.mark.parametrize("name", ["monthly.pptx", "monthly.zh.pptx"])
def test_the_examples_decks_are_filled_with_no_model(name, example):
    with Agent(model=None) as agent:
        report = agent.report(name, out="june.pptx", period="2025-06")
    with closing(sqlite3.connect("shop.sqlite")) as database:
        revenue = sum(row[1] for row in database.execute(BY_COUNTRY))
        [orders] = database.execute(ORDERS).fetchone()

    assert {placeholder.status for placeholder in report.placeholders} == {"answered"}
    _, summary, budget, *_ = deck_helpers.opened("june.pptx", name).slides
    assert any(text.endswith(f"\n{orders}") for text in deck_helpers.texts(summary))
    [trend] = deck_helpers.charts(summary)
    assert trend.plots[0].series[0].values[11] == pytest.approx(revenue)
    assert deck_helpers.tables(budget)[0][-1][1].endswith(f"${revenue:,.0f}")
