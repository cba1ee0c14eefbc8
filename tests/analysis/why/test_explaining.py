"""What is found, on data whose answer can be worked out by eye. May's revenue is 210,000."""

import sqlite3
from contextlib import closing

import pytest

from tests.analysis.why.grid_shop import shop, times
from ttgraph import Agent
from ttgraph.analysis.why import dimensions, survey

EAST_WEB = {"region": "East", "channel": "Web"}


def why(change, figure="revenue", noise=0.0):
    with Agent(**shop(change, noise)) as agent:
        answer = agent.ask(f"Why did {figure} change in June 2024?")
    assert answer.status == "answered", answer.text
    return answer


def found(answer):
    return [(driver.where, pytest.approx(driver.change)) for driver in answer.drivers]


def parts(answer, *names):
    values = {figure.about: figure.value for figure in answer.figures}
    return pytest.approx([values[name] for name in names], abs=1e-6)


def test_the_paragraph_gives_the_slice_the_rest_and_price_and_volume():
    answer = why(times(0.5, **EAST_WEB))
    assert found(answer) == [(EAST_WEB, -14_000)]
    assert (answer.drivers[0].base, answer.drivers[0].value) == (28_000, 14_000)
    assert answer.text.split("\n")[0] == (
        "Revenue came to 196,000 in June 2024, down 14,000 (6.7%) from 210,000 in May 2024. "
        "East / Web stands out, down 14,000, from 28,000 to 14,000. "
        "Everything else together contributed nothing. "
        "Volume (units) contributed −14,000, the mix by product 0, and price 0."
    )


@pytest.mark.parametrize(
    "where", [{"product": "Tea"}, EAST_WEB, {**EAST_WEB, "product": "Cocoa"}], ids=len
)
def test_a_slice_has_as_few_conditions_as_will_do(where):
    assert [d.where for d in why(times(0.4, **where), noise=0.02).drivers] == [where]


def test_large_data_give_the_same_slice_from_several_queries(monkeypatch):
    monkeypatch.setattr(survey, "ONE_CUBE_ROWS", 0)
    monkeypatch.setattr(dimensions, "CUBE_CELLS", 9)
    monkeypatch.setattr("ttgraph.analysis.why.explaining.is_sampled_whole", lambda *_: False)
    answer = why(times(0.5, **EAST_WEB))
    assert found(answer) == [(EAST_WEB, -14_000)]
    assert "region" in [frame["label"] for frame in answer.trace.frames]


def test_rows_in_two_slices_count_once_so_that_the_parts_add_up():
    def change(row):
        return times(0.5)(row) if row["region"] == "East" or row["channel"] == "Web" else {}

    answer = why(change)
    assert {str(d.where) for d in answer.drivers} == {"{'region': 'East'}", "{'channel': 'Web'}"}
    assert sum(driver.change for driver in answer.drivers) == pytest.approx(-63_000)
    assert "The rest of" in answer.text


@pytest.mark.parametrize(
    ("factor", "said"), [(1.2, "is spread evenly"), (1, "is within the usual noise")]
)
def test_nothing_is_claimed_where_all_moved_alike(factor, said):
    answer = why(times(factor), noise=0.05)
    assert answer.drivers == [] and said in answer.text and "By region, the parts" in answer.text


def test_a_price_rise_is_not_volume():
    answer = why(times(1.5, "price", product="Tea"))
    assert found(answer) == [({"product": "Tea"}, 15_000)]
    assert parts(answer, "Volume", "Mix", "Price") == [0, 0, 15_000]


def test_a_formula_is_split_into_its_terms():
    def change(row):
        return {"price": 11.0, "cost": 5.0} if row["product"] == "Tea" else {}

    assert parts(why(change, "profit"), "revenue", "goods cost", "Change") == [
        3_000,
        -9_000,
        -6_000,
    ]


def test_a_product_of_two_metrics_has_terms_and_slices():
    answer = why(times(1.5, "price", product="Tea"), "takings")
    assert found(answer) == [({"product": "Tea"}, 15_000)]
    assert parts(answer, "unit price", "units") == [15_000, 0]


def test_a_ratio_that_moved_by_its_mix_alone_names_the_slice_that_grew():
    answer, change = why(times(3, product="Cocoa"), "margin"), 100 * (90 / 450 - 66 / 210)
    assert found(answer) == [({"product": "Cocoa"}, change)]
    assert parts(answer, "Mix", "Rate") == [change, 0]
    assert "its share of revenue went from 57.1% to 80" in answer.text


def test_a_ratio_that_moved_by_one_rate_gives_points():
    answer, change = why(times(3, "cost", product="Tea"), "margin"), -100 * 12 / 210
    assert found(answer) == [({"product": "Tea"}, change)]
    assert parts(answer, "Mix", "Rate") == [0, change]
    assert "from 80.0% to 40.0%, and contributed −5.7 percentage points" in answer.text


def test_new_lost_and_continuing_customers_add_up():
    def change(row):
        changes = {0: {"customer_id": 99, "quantity": 500}, 1: {"quantity": 0}, 2: {"price": 11.0}}
        return changes.get(row["customer_id"], {})

    answer = why(change)
    assert parts(answer, "New", "Lost", "Continued", "Change") == [5_000, -8_000, 400, -2_600]
    assert parts(answer, "New, number", "Lost, number") == [1, 2]


@pytest.mark.parametrize(
    ("change", "where", "said"),
    [
        (times(0, region="South"), {"region": "South"}, "South stands out: it had none in June"),
        (
            lambda row: {"channel": None} if row["channel"] == "Web" else {},
            {"channel": None},
            "o channel",
        ),
    ],
)
def test_a_slice_that_is_lost_or_has_no_value_is_named(change, where, said):
    answer = why(change)
    assert where in [driver.where for driver in answer.drivers] and said in answer.text


def test_a_count_of_different_things_is_split_where_it_adds_up():
    assert found(why(times(0, region="South"), "buyers")) == [({"region": "South"}, -9)]


def test_a_figure_that_does_not_add_up_gets_no_parts():
    answer = why(times(2, "price", product="Cocoa"), "top price")
    assert answer.drivers == [] and "does not add up" in answer.text


def test_a_target_is_split_by_the_dimensions_that_it_has():
    with Agent(**shop(times(0.5, **EAST_WEB))) as agent:
        answer = agent.ask("why: SELECT revenue - budget FROM metrics WHERE month = '2024-06'")
    assert found(answer) == [({"region": "East"}, -14_000)]
    assert answer.text.startswith(
        "Revenue came to 196,000 in June 2024, 14,000 (6.7%) below the budget of 210,000. "
        "East stands out: it came to 70,000 against 84,000, and contributed −14,000."
    )


def test_each_figure_is_shown_and_its_query_runs_alone():
    answer = why(times(0.5, **EAST_WEB))
    assert all(figure.shown in answer.text for figure in answer.figures)
    own = next(figure for figure in answer.figures if figure.about == "East / Web, May 2024")
    with closing(sqlite3.connect("shop.db")) as database:
        assert own.value == 28_000 == database.execute(own.sql).fetchone()[1]
        assert all(database.execute(figure.sql).fetchall() for figure in answer.figures)


@pytest.mark.parametrize(
    ("question", "status", "said"),
    [
        ("why: revenue", "failed", "A change needs a period"),
        ("why: revenue in May 2024", "answered", "There is no figure for April 2024"),
        ("why: revenue by month in 2024", "failed", "why"),
        ("why: revenue and units in June 2024", "failed", "why"),
        ("why: happiness in June 2024", "failed", "happiness"),
        ("why: SELECT SUM(price) FROM sales", "failed", "SQL over `metrics`"),
    ],
)
def test_what_cannot_be_explained_says_so(question, status, said):
    with Agent(**shop(times(1))) as agent:
        answer = agent.ask(question)
    assert (answer.status, answer.drivers) == (status, []) and said in answer.text
