import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ttgraph.charts.choose import choose_chart
from ttgraph.charts.office import chart_part
from ttgraph.charts.picture import render
from ttgraph.errors import RunError
from ttgraph.language.formats import Formatter
from ttgraph.language.periods import parse_period
from ttgraph.settings.charts import ChartSettings
from ttgraph.sources.result import Result

EN = Formatter("en_US")
SHOPS = Result(["shop", "units"], [["a", 2], ["b", 9], ["c", 5]])
MONTHS = Result(["month", "units"], [[f"2024-0{m}", m] for m in (1, 2, 3, 5, 6, 7)])
CROSSED = Result(["month", "shop", "units"], [[f"2024-0{m}", s, m] for m in (1, 2) for s in "ab"])
MANY = [[f"shop {chr(65 + n % 26)}{n}", 1000 // (n + 1)] for n in range(40)]


def chart(wording, result, period=None, **settings):
    return choose_chart(wording, result, (), EN, ChartSettings(**settings), period)


@pytest.mark.parametrize(
    ("wording", "result", "kind"),
    [
        ("units by shop", SHOPS, "bar"),
        ("units by product line", SHOPS, "bar"),
        ("units by shop as a pie", SHOPS, "pie"),
        ("各店銷量餅圖", SHOPS, "pie"),
        ("share of units by shop", SHOPS, "pie"),
        ("units by month", MONTHS, "line"),
        ("各月销量柱状图", MONTHS, "bar"),
        ("units by month and shop", CROSSED, "grouped"),
        ("stacked bar chart of units", CROSSED, "stacked"),
        ("price and weight", Result(["price", "weight"], [[1, 2], [3, 5]]), "scatter"),
    ],
)
def test_the_kind_follows_the_wording_then_the_shape(wording, result, kind):
    spec = chart(wording, result)
    assert spec.kind == kind
    assert json.loads(json.dumps(spec.as_data()))["alt"] == spec.alt != ""


@pytest.mark.parametrize(
    ("wording", "title"),
    [
        ("Draw a bar chart of units by shop", "Units by shop"),
        ("各店费用柱状图", "各店费用"),
        ("用户数饼图", "用户数"),
        ("SELECT shop, units FROM t", "Units by shop"),
    ],
)
def test_the_title_is_the_subject_of_the_wording(wording, title):
    assert chart(wording, SHOPS).title == title


def test_bars_are_sorted_unless_their_labels_have_an_order():
    assert chart("units", SHOPS).categories == ("b", "c", "a")
    days = Result(["day", "units"], [["Mon", 1], ["Tue", 7], ["Wed", 3]])
    assert chart("units", days).categories == ("Mon", "Tue", "Wed")


def test_a_missing_month_stays_on_the_axis_as_a_gap():
    assert chart("units", MONTHS).series[0].values == (1, 2, 3, None, 5, 6, 7)
    assert len(chart("units", MONTHS, parse_period("2024", date(2025, 1, 1))).categories) == 12


def test_the_best_months_are_ranked_and_no_gap_is_made_up():
    best = Result(["month", "units"], [["2024-09", 9], ["2024-02", 5]])
    assert chart("top 2 months by units", best).categories == ("Sep 2024", "Feb 2024")


def test_small_slices_are_gathered_and_keep_the_total():
    spec = chart("pie chart", Result(["shop", "units"], MANY))
    assert spec.categories[-1] == "Other (34)"
    assert sum(spec.series[0].values) == sum(units for _, units in MANY)


def test_averages_are_never_gathered_and_negatives_make_no_pie():
    averages = chart("pie chart", Result(["shop", "average_price"], MANY))
    assert (averages.kind, len(averages.categories)) == ("bar", 30)
    assert "30 largest of 40" in averages.note
    losses = chart("pie chart", Result(["shop", "profit"], [["a", 3], ["b", -1]]))
    assert losses.kind == "bar"
    assert "negative" in losses.advice[0]
    assert not losses.note


def test_a_truncated_result_says_so_and_its_shares_are_of_the_true_total():
    spec = chart("pie chart", Result(SHOPS.columns, SHOPS.rows, True, 2240, [None, 100]))
    assert "first 3 of 2,240 rows" in spec.note
    assert spec.shares == ("9%", "5%", "2%", "84%")


def test_a_total_row_and_a_measure_on_another_scale_are_not_drawn():
    rows = [["a", 9000.5, 3], ["b", 8000, 2], ["Total", 17000.5, 5]]
    spec = chart("horizontal bar chart", Result(["shop", "revenue", "orders"], rows))
    assert (spec.categories, len(spec.series)) == (("a", "b"), 1)
    assert "Orders" in spec.advice[0]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (Result(["a", "n"], []), "no rows"),
        (Result(["a"], [["x"]]), "no numbers"),
        (Result(["a", "n"], MANY), "more than 20 points"),
        (Result(["day", "n"], [["1900-01-02", 1], ["2024-01-03", 2]]), "more than 20 points"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_its_cause(result, message):
    with pytest.raises(RunError, match=message):
        chart("chart", result, max_points=20)


@given(
    st.sampled_from(["", "pie chart", "line chart", "stacked chart", "scatter plot"]),
    st.lists(
        st.tuples(
            st.none() | st.sampled_from(["2024-01", "2024-03", "2025-12"]),
            st.none() | st.text(max_size=5),
            st.none() | st.floats(width=32),
            st.integers(-5, 5),
        ).map(list),
        max_size=8,
    ),
)
def test_any_rows_give_a_chart_or_a_message(wording, rows):
    try:
        spec = chart(wording, Result(["month", "shop", "revenue", "units"], rows))
    except RunError as error:
        assert error.fix
    else:
        assert render(spec, "svg").startswith(b"<svg")
        assert chart_part(spec)[0].endswith(b"</c:chartSpace>")
