"""One plan gives the same rows on every engine."""

import pytest

from benchmarks.scoring import is_right
from tests.reading.businesses import DEFINITIONS, TODAY, answer, planner_on
from tests.reading.question_file import questions
from tests.sources.engines import copied
from ttgraph.language.periods import parse_period
from ttgraph.plans.query import Occasion

FURTHER = [
    "Revenue by week in January 2024",
    "Orders by day in the last 30 days",
    "Month-on-month change in revenue by month in 2024",
    "Year-on-year growth of revenue by quarter in 2024",
    "Direction of the change in revenue in 2024",
    "Revenue, freight and number of customers by country",
    "Customers by fax",
    "Customers whose company name contains 'lder_'",
    "Order id and shipped date of the 3 orders with the earliest shipped date",
    "Total revenue of the top 2 customers by units",
]


def _one_wording_of_each(name):
    return list({sql: text for each, text, sql in questions() if each == name and sql}.values())


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "mysql", "mariadb"])
@pytest.mark.parametrize("name", ["wholesale", "clinic", "stores"])
def test_an_engine_gives_the_rows_that_sqlite_gives(business, name, engine, request, tmp_path):
    reference, database = business(name)
    fiscal = Occasion(TODAY.as_of, parse_period("2024", TODAY.as_of), fiscal_year_start=4)
    cases = [(text, TODAY) for text in _one_wording_of_each(name)]
    if name == "wholesale":
        cases += [(text, TODAY) for text in FURTHER] + [("Revenue by quarter", fiscal)]
    with copied(database, engine, request, tmp_path) as data:
        planner = planner_on(data, tmp_path, DEFINITIONS.get(name, ""))
        differing = [
            text
            for text, occasion in cases
            if not is_right(answer(planner, text, occasion), [answer(reference, text, occasion)])
        ]
        planner.source.close()
    assert differing == []
