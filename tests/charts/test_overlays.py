"""Bars with a line or a target, waterfalls, and titles."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from ttgraph.charts import chart_part, chart_rows, choose_chart, render
from ttgraph.charts.spec import BAD, GOOD
from ttgraph.language import Formatter, parse_period
from ttgraph.sources import Field, Result

EN = Formatter("en_US")
SHOP, MONTH = Field("Shop", "dimension"), Field("Month", "time", grain="month")
SALES = Field("Sales", "measure", "currency", additive=True)
MARGIN = Field("Margin", "measure", "percent")
BUDGET = Field("Budget", "target", "currency", additive=True, of=1)
MONTHS = [[f"2025-0{m}", 1000 * m, m * 7 - 10] for m in range(1, 7)]


def chart(wording, fields, rows, period=None, formatter=EN, levels=()):
    result = Result([field.label for field in fields], rows, levels=list(levels))
    period = period and parse_period(period, date(2025, 7, 1))
    return choose_chart(wording, result, fields, formatter, None, period)


def plots(spec):
    root = etree.fromstring(chart_part(spec)[0])
    found = [node for node in root.find(".//{*}plotArea") if node.tag.endswith("Chart")]
    return [(etree.QName(n).localname, n.findall("{*}axId")[1].get("val")) for n in found]


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("sales as bars, margin as a line", "Sales and margin"),
        ("margin as a line, sales as bars", "Margin and sales"),
        ("sales as bars and margin as a line, by month", "Sales and margin, by month"),
    ],
)
def test_only_a_comma_between_measures_becomes_and_in_the_title(words, title):
    assert chart(words, (MONTH, SALES, MARGIN), MONTHS).title == f"{title}, Jan to Jun 2025"


def test_the_measure_that_is_named_is_the_line_and_both_axes_share_their_zero():
    spec = chart("margin as a line and sales as bars", (MONTH, SALES, MARGIN), MONTHS)
    assert [(one.name, one.mark) for one in spec.series] == [
        ("Sales", ""),
        ("Margin (right axis)", "line"),
    ]
    assert spec.axis.ticks.index(0) == spec.second.ticks.index(0) > 0
    assert len(spec.axis.ticks) == len(spec.second.ticks)
    assert plots(spec) == [("barChart", "2"), ("lineChart", "4")]
    assert spec.second.labels[-1].encode() in render(spec, "svg")
    turned = chart("margin as bars and sales as a line", (MONTH, SALES, MARGIN), MONTHS)
    assert turned.series[0].name == "Margin"


def test_a_measure_in_another_unit_gets_the_second_axis_unasked():
    spec = chart("sales and margin by month", (MONTH, SALES, MARGIN), MONTHS)
    assert (spec.kind, spec.advice) == ("combo", ())


def test_a_target_is_marked_on_the_bars_or_beside_long_names():
    spec = chart("sales vs budget", (MONTH, SALES, BUDGET), MONTHS)
    assert plots(spec) == [("barChart", "2"), ("lineChart", "2")]
    rows = [[f"A shop with a long name, number {n}", n, 3] for n in range(5)]
    spec = chart("sales vs budget", (SHOP, SALES, BUDGET), rows)
    assert spec.horizontal and plots(spec) == [("barChart", "2")]


@given(st.lists(st.integers(-99, 99), min_size=2, max_size=8).filter(any))
def test_the_native_bars_of_a_waterfall_cover_each_step(amounts):
    rows = [[f"step {at}", amount] for at, amount in enumerate([*amounts, sum(amounts)])]
    spec = chart("waterfall chart", (SHOP, SALES), rows)
    assert spec.series[0].values == (*amounts, sum(amounts))
    for (start, end), (_, base, *parts) in zip(spec.steps(), chart_rows(spec)[1:], strict=True):
        seen = [part or 0 for part in parts[:-3]]
        ends = [(base or 0) + sum(p for p in seen if p * sign > 0) for sign in (-1, 1)]
        assert ends == sorted([start, end])


def test_a_comparison_as_a_waterfall_leads_from_one_period_to_the_other():
    cost = Field("Cost", "measure", additive=True, when="Jun 2025", better="lower")
    before = Field("Before", "previous", of=1, when="May 2025")
    spec = chart("cost as a waterfall", (SHOP, cost, before), [["a", 5, 9], ["b", 7, 1]])
    assert spec.categories == ("May 2025", "b", "a", "Jun 2025")
    assert spec.series[0].labels == ("10", "+6", "-4", "12")
    assert spec.slice_colours[1:3] == (BAD, GOOD)


def test_small_steps_between_rates_are_points_on_an_axis_that_says_it_is_cut():
    rows = [["May", 40.1], ["a", -0.4], ["b", 0.6], ["June", 40.3]]
    spec = chart("waterfall chart", (SHOP, MARGIN), rows)
    assert spec.series[0].labels == ("40.1%", "-0.4 pp", "+0.6 pp", "40.3%")
    assert 0 < spec.axis.ticks[0] < 39.7 and "zero" in spec.note


def test_rates_make_no_waterfall():
    spec = chart("margin as a waterfall", (SHOP, MARGIN), [["a", 5], ["b", 7], ["c", 1]])
    assert spec.kind == "bar" and "not the steps" in spec.advice[0]


@pytest.mark.parametrize(
    ("wording", "period", "locale", "title"),
    [
        (
            "sales by month in the last 6 months",
            "last 6 months",
            "en",
            "Sales by month, Jan to Jun 2025",
        ),
        ("sales by month", None, "en", "Sales by month, Jan to Jun 2025"),
        ("2025年每月的销售额，画折线图", "2025", "zh", "2025年每月的销售额"),
        ("最近6个月各月销售额折线图", "last 6 months", "zh", "2025年1月至6月各月销售额"),
        ('sales by month titled "A good half"', "2025", "en", "A good half"),
    ],
)
def test_a_title_says_what_and_when_or_is_the_authors(wording, period, locale, title):
    rows = [row[:2] for row in MONTHS]
    assert chart(wording, (MONTH, SALES), rows, period, Formatter(locale)).title == title


def test_weekdays_start_on_monday_in_any_language():
    rows = [["Sunday", 9], ["Monday", 1], ["Friday", 5]]
    assert chart("sales", (SHOP, SALES), rows).categories == ("Monday", "Friday", "Sunday")
    fields = (Field("星期", "dimension", "weekday"), SALES)
    assert chart("销售额", fields, rows, None, Formatter("zh")).categories[0] == "星期一"


def test_totals_are_not_drawn_and_other_stays_last():
    rows = [["Other", 50], ["a", 2], ["b", 9], [None, 61]]
    assert chart("sales", (SHOP, SALES), rows, levels=[-1, 0, 0, 1]).categories == (
        "b",
        "a",
        "Other",
    )


def test_a_slides_chart_has_the_themes_colours_and_fonts():
    xml = chart_part(chart("sales", (MONTH, SALES, MARGIN), MONTHS), themed=True)[0]
    assert b'"accent1"' in xml and b"srgbClr" not in xml and b"typeface" not in xml
