"""SQL over `metrics` through an agent, on figures that can be checked by eye."""

import sqlite3
from contextlib import closing

import pytest

from tests.helpers import make_store, write
from ttgraph import Agent

DEFINITIONS = """
metrics:
  revenue: {sql: SUM(sales.amount)}
  sale count: {sql: COUNT(sales.sale_id)}
  mean sale: {formula: revenue / sale_count}
  tea revenue: {formula: revenue, where: sales.product = 'Tea'}
  budget: {sql: SUM(targets.amount), target_of: revenue}
dimensions:
  region: {sql: [sales.region, targets.region], values: {East: [Orient]}}
tables:
  targets: {time: month}
"""


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    store = make_store(tmp_path_factory.mktemp("store"))
    with closing(sqlite3.connect(store["data"])) as database, database:
        database.executescript(
            """
            INSERT INTO sales VALUES (8, '2023-03-03 15:00:00', NULL, 'Tea', 1000);
            CREATE TABLE targets (month DATE, region TEXT, amount REAL);
            INSERT INTO targets VALUES ('2025-01-01', 'East', 30), ('2025-01-01', 'West', 30),
                ('2025-02-01', 'East', 200), ('2025-02-01', 'North', 7);
            """
        )
    store["semantics"].write_text(DEFINITIONS)
    with Agent(**store) as agent:
        yield agent


def filled(agent, text, **more):
    return agent.report(write("report.md", text), "out.md", period="2025-02", **more).placeholders


ANSWERS = {
    "SELECT revenue, previous(revenue), last_year(revenue), ytd(revenue) FROM metrics": [
        [240, 60.5, None, 300.5]
    ],
    "SELECT region, revenue - budget FROM metrics": [["East", 40], ["North", -7]],
    "SELECT region, previous(revenue), revenue FROM metrics": [
        ["West", 40.5, None],
        ["East", 20, 240],
    ],
    "SELECT 100 * tea_revenue / revenue FROM metrics WHERE year = 2024": [[100]],
    "SELECT revenue FROM metrics WHERE 1 = 1 AND region = 'orient'": [[240]],
    "SELECT revenue FILTER (WHERE product = 'Coffee') FROM metrics": [[80]],
    "SELECT month, SUM(revenue) OVER (ORDER BY month) FROM metrics "
    "WHERE month BETWEEN '2025-02' AND '2025-04'": [
        ["2025-02-01", 240],
        ["2025-03-01", 240],
        ["2025-04-01", 560],
    ],
    "SELECT region, product, revenue FROM metrics WHERE year = 2025 "
    "QUALIFY RANK() OVER (PARTITION BY region ORDER BY revenue DESC) = 2": [
        ["East", "Coffee", 80],
        ["West", "Coffee", 40.5],
    ],
    "SELECT MEDIAN(revenue) FROM (SELECT month, revenue FROM metrics WHERE year = 2025)": [[240]],
    "SELECT region, mean_sale FROM metrics WHERE quarter = '2025-Q1' GROUP BY ROLLUP (region)": [
        ["East", pytest.approx(260 / 3)],
        ["West", 40.5],
        [None, 75.125],
    ],
    "SELECT top(region, 1, revenue), revenue FROM metrics WHERE day = 'all time'": [
        ["West", 370.5],
        ["Other", 1265],
    ],
    "SELECT region, revenue FROM metrics WHERE year >= 2023 ORDER BY 2 DESC LIMIT 1": [
        [None, 1000]
    ],
    "SELECT weekday, hour, sale_count FROM metrics": [["Friday", 12, 1], ["Saturday", 8, 1]],
    "SELECT cohort(product, 'year'), cohort_age(product, 'year'), sale_count FROM metrics": [
        ["2023-01-01", 2, 1],
        ["2025-01-01", 0, 1],
    ],
    "SELECT revenue FROM metrics WHERE year = 2025 AND is_new(product, revenue)": [[120.5]],
}
REFUSALS = {
    "SELECT revnue FROM metrics": "Did you mean revenue",
    "SELECT day, budget FROM metrics": "holds only months",
    "SELECT product, budget FROM metrics": "budget is not set by",
    "SELECT revenue FROM metrics WHERE revenue > 5": "HAVING",
    "SELECT AVG(revenue) FROM metrics": "does not say what AVG is taken over",
    "SELECT revenue FROM metrics JOIN sales ON TRUE": "no JOIN",
    "SELECT region, revenue FROM metrics LIMIT -3": "below 0",
    "SELECT YEAR(day), revenue FROM metrics": "Select or test year",
    "SELECT revenue FROM metrics; DROP TABLE sales": "Several statements",
    "SELECT revenue FROM metrics WHERE month = 6": "not a period",
}


@pytest.mark.parametrize("sql", ANSWERS)
def test_a_query_gives_its_rows_and_so_does_its_printed_form(agent, sql):
    [found] = filled(agent, f"{{{{ {sql} }}}}")
    assert (found.error, found.rows) == ("", ANSWERS[sql])
    [again] = filled(agent, f"{{{{ {found.query} }}}}")
    assert again.rows == found.rows


@pytest.mark.parametrize("sql", REFUSALS)
def test_what_cannot_be_compiled_is_refused_with_the_reason(agent, sql):
    [found] = filled(agent, f"{{{{ {sql} }}}}")
    assert found.status == "failed"
    assert REFUSALS[sql] in found.error


def test_words_are_shown_as_a_query_that_gives_the_same_rows(agent):
    answer = agent.ask("top 2 regions by revenue", thread="words")
    assert answer.rows == [["West", 370.5], ["East", 265]]
    assert agent.ask(answer.query, thread="typed").rows == answer.rows


def test_a_change_and_a_follow_up_build_on_a_query(agent):
    text = "We made {{ SELECT tea_revenue FROM metrics }}, up {{ change }}% on the month before."
    found = filled(agent, text)
    assert [each.rows for each in found] == [[[160]], [[700]]]
    agent.ask("SELECT revenue FROM metrics WHERE year = 2024", thread="follow")
    assert agent.ask("by region", thread="follow").rows == [["West", 10], ["East", 5]]


def test_a_parameter_stays_a_name_in_a_placeholders_query(agent):
    sql = "SELECT previous(revenue) FROM metrics WHERE region = :region"
    [found] = filled(agent, f"{{{{ {sql} }}}}", params={"region": "West"})
    assert (found.rows, found.query) == ([[40.5]], sql)


def test_a_table_called_metrics_wins(store):
    with closing(sqlite3.connect(store["data"])) as database:
        database.executescript("CREATE TABLE metrics AS SELECT 1 AS revenue")
    with Agent(**store) as agent:
        assert agent.ask("SELECT revenue FROM metrics").rows == [[1]]
        ours = agent.ask("SELECT revenue FROM ttgraph.metrics")
    assert (ours.rows, ours.query) == ([[635.5]], "SELECT revenue FROM ttgraph.metrics")
