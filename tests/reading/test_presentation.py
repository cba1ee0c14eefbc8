import pytest

from ttgraph.reading import presentation_spans, read_presentation


@pytest.mark.parametrize(
    ("text", "chart", "subject"),
    [
        ("Draw a bar chart of units by shop", "bar", "Units by shop"),
        ("plot sales by month", None, "Sales by month"),
        ("sales by channel as a pie", "pie", "Sales by channel"),
        ("sales by month as a line for 2024", "line", "Sales by month for 2024"),
        ("sales by month and shop, stacked", "stacked", "Sales by month and shop"),
        ("a horizontal bar chart showing sales by shop", "bar", "Sales by shop"),
        ("the change in sales as a waterfall", "waterfall", "Change in sales"),
        ("sales as bars and margin as a line by month", "combo", "Sales and margin by month"),
        ("各店费用柱状图", "bar", "各店费用"),
        ("用户数饼图", "pie", "用户数"),
        ("各店銷量餅圖", "pie", "各店銷量"),
        ("2025年每月的销售额，画折线图", "line", "2025年每月的销售额"),
        ("用柱状图展示各店销量", "bar", "各店销量"),
        ("各月销售额用柱状图，毛利率用折线图", "combo", "各月销售额，毛利率"),
    ],
)
def test_the_words_about_drawing_are_told_from_the_subject(text, chart, subject):
    asked = read_presentation(text)
    assert (asked.drawn, asked.chart, asked.subject) == (True, chart, subject)


@pytest.mark.parametrize(
    "text", ["sales by product line", "apple pie sales", "图书销量", "revenue across countries"]
)
def test_data_are_not_words_about_showing(text):
    assert not read_presentation(text).drawn
    assert presentation_spans(text) == []


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("sales as bars and gross margin as a line", ("gross margin",)),
        ("margin as a line and sales as columns", ("margin",)),
        ("sales by month with orders on a second axis", ("orders",)),
        ("销售额柱状图和毛利率折线图", ("毛利率",)),
    ],
)
def test_the_measure_that_is_a_line(text, lines):
    assert read_presentation(text).lines == lines


@pytest.mark.parametrize(
    ("text", "across"),
    [
        ("sales by region with quarters across", "quarters"),
        ("sales by region, with ship modes as columns and totals", "ship modes"),
        ("sales by region with totals and quarters across", "quarters"),
        ("sales by region and year, pivoted by year", "year"),
        ("各地区销售额，按季度横排", "季度"),
    ],
)
def test_the_group_that_goes_across_is_left_for_the_plan(text, across):
    asked = read_presentation(text)
    assert (asked.across, asked.drawn) == (across, False)
    assert across in asked.subject


def test_a_title_is_the_authors_whatever_its_words():
    asked = read_presentation('sales by shop titled "Top of the pie chart"')
    assert (asked.title, asked.chart, asked.ranking) == ("Top of the pie chart", None, False)


def test_only_a_comment_speaks_for_sql():
    assert read_presentation("SELECT bar, chart FROM pie").chart is None
    asked = read_presentation("/* pie chart */ SELECT shop, units FROM t LIMIT 3")
    assert (asked.chart, asked.ranking, asked.subject, asked.spans) == ("pie", True, "", ())


def test_the_ends_of_a_ranking_are_told_from_a_whole():
    assert all(read_presentation(text).ranking for text in ["top 5 shops", "销量前五的商品"])
    wholes = ["laptop sales", "前3个月的销量", "最近6个月的销量"]
    assert not any(read_presentation(text).ranking for text in wholes)
