"""Readings that only a whole report or conversation shows."""

import sqlite3
from contextlib import closing

import pytest

from tests.reading.businesses import DEFINITIONS, write
from ttgraph import Agent

SALES = """day,shop,amount
2024-06-03,Alder,40
2024-06-12,Birch,40
2024-06-30,Cedar,15
2024-07-31,Cedar,9
2024-07-31,Birch,5
"""
BUDGET = "month,amount\n" + "".join(f"2024-{month:02}-01,50\n" for month in range(1, 13))
WORDS = """
metrics:
  revenue: {sql: SUM(sales.amount)}
  budget: {sql: SUM(budget.amount), target_of: revenue}
tables:
  sales: {time: day}
  budget: {time: month}
"""


@pytest.fixture
def fill(tmp_path):
    (tmp_path / "data").mkdir()
    for name, text in {"data/sales.csv": SALES, "data/budget.csv": BUDGET, "d.yaml": WORDS}.items():
        (tmp_path / name).write_text(text)

    with Agent(tmp_path / "data", tmp_path / "d.yaml", model=None, home=tmp_path / "h") as agent:

        def filled(text, period):
            (tmp_path / "t.md").write_text(text)
            report = agent.report(tmp_path / "t.md", out=tmp_path / "out.md", period=period)
            return (tmp_path / "out.md").read_text(), report

        yield filled


def test_all_who_share_a_first_place_are_named_in_that_month_alone(fill):
    text = "The best was {{ top shop by revenue }}."
    assert "The best was Alder and Birch." in fill(text, "2024-06")[0]
    assert "The best was Cedar." in fill(text, "2024-07")[0]


def test_a_test_against_the_budget_picks_its_branch(fill):
    text = "{{ if: revenue above budget }}Ahead.{{ else }}Behind.{{ end }}"
    assert fill(text, "2024-06")[0].startswith("Ahead.")
    assert fill(text, "2024-07")[0].startswith("Behind.")


def test_data_are_expected_to_the_reports_end_and_not_to_the_years(fill):
    text = "We are at {{ revenue as a % of the annual budget }}%."
    written, report = fill(text, "2024-07")
    assert "18.2%" in written
    assert not report.warnings
    assert "ends on October 31" in fill(text, "2024-10")[1].warnings[0]


def test_why_they_left_counts_the_reasons_that_their_rows_give(tmp_path):
    database = write("gyms", tmp_path)
    (tmp_path / "d.yaml").write_text(DEFINITIONS["gyms"], "utf-8")
    settings = {"model": None, "home": tmp_path / "h", "memory": {"embedder": "none"}}
    with Agent(database, tmp_path / "d.yaml", **settings) as agent:
        agent.ask("How many members did we lose in 2024?", thread="t")
        rows = agent.ask("Why did they leave?", thread="t").rows
    with closing(sqlite3.connect(database)) as db:
        sql = "SELECT leaving_reason, COUNT(*) FROM members WHERE left_on LIKE '2024%' GROUP BY 1"
        assert sorted(map(tuple, rows)) == db.execute(sql).fetchall()
