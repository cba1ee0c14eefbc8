"""Whatever is added to an answered request must change its plan, or have it declined."""

from datetime import date
from itertools import product

import pytest

from tests.reading.shop import shop  # noqa: F401
from ttgraph.language import parse_period
from ttgraph.plans import In, Metric, Occasion, Plan, Query, Shift
from ttgraph.reading import Request, Surroundings, plan_in_context
from ttgraph.semantics import Ref

TODAY = date(2025, 7, 15)
JUNE = Occasion(TODAY, parse_period("2025-06", TODAY))

FIGURES = [
    "revenue",
    "number of orders",
    "gross margin",
    "revenue year to date",
    "revenue vs budget",
    "change in units on last year",
    "Japan's share of revenue",
    "number of new customers",
    "largest order value",
]
TABLES = [
    "revenue by category",
    "top 3 products by units",
    "revenue and budget by country",
    "share of revenue by country",
    "monthly revenue in 2024",
    "top 2 products by revenue in each category",
]
QUALIFIERS = [
    "{} for Web",
    "Web {}",
    "{} excluding Web",
    "{} for Tents",
    "{} in 2023",
    "{} for the last 3 months",
    "{} by channel",
    "{} from returning customers",
    "{} per day",
    "{} on weekends",
    "{} over 500",
    "{} after refunds",
    "{} in euros",
    "cumulative {} by week",
    "forecast {}",
    "median {}",
    "unshipped {}",
    "{} for the first time",
    "{} and gross profit",
    "gross profit and {}",
    "{} with active customers",
    "{} minus gross profit",
]
CHINESE = ["销售额", "订单数", "各品类销售额", "销售额同比增长率", "销量前三的产品", "预算完成率"]
CHINESE_QUALIFIERS = [
    "日本的{}",
    "不含日本的{}",
    "2023年{}",
    "本年累计{}",
    "各渠道{}",
    "各大类{}",
    "首次下单客户的{}",
    "未发货{}",
    "退货后的{}",
    "{}和毛利",
    "上年同期{}",
]
SENTENCES = [
    ("France sold a total of ", "."),
    ("In France it came to ", "."),
    ("It came to ", " in France."),
    ("Excluding France, it was ", "."),
    ("French customers brought ", "."),
    ("Tents: ", ""),
    ("In May it was ", "."),
    ("法国市场共录得", "。"),
]


@pytest.fixture
def planned(shop):  # noqa: F811
    def plan(text, hint="", **around):
        request = Request("q", text, hint=hint, surroundings=Surroundings(**around))
        found = plan_in_context(request, [], shop.planner, JUNE)
        return found.plan if isinstance(found, Query) else None

    return plan


@pytest.mark.parametrize("text", [*FIGURES, *TABLES, *CHINESE])
def test_a_qualifier_or_a_second_measure_is_never_dropped(planned, text):
    plain = planned(text)
    assert plain
    shapes = QUALIFIERS if text.isascii() else CHINESE_QUALIFIERS
    assert [shape for shape in shapes if planned(shape.format(text)) == plain] == []


def test_a_type_is_never_dropped(planned):
    types = ["forecast", "median", "ytd", "france", "last_year", "refunded"]
    pairs = product(["revenue", "number of orders", "revenue by category"], types)
    assert [pair for pair in pairs if planned(*pair) == planned(pair[0])] == []


@pytest.mark.parametrize("text", [text for text in FIGURES if "Japan" not in text])
def test_a_value_or_a_period_in_the_sentence_is_never_dropped(planned, text):
    plain = planned(text, before="It was ", after=".")
    assert plain
    kept = [(a, b) for a, b in SENTENCES if planned(text, before=a, after=b) == plain]
    assert kept == []
    assert planned(text, headings=("Report", "France")) != plain
    assert planned(text, row_label="France", column_label="Figure") != plain


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("revenue", "It was ", "%."),
        ("number of orders", "It was $", "."),
        ("gross margin", "It was $", "."),
        ("change in revenue on last month", "It moved ", "%."),
        ("growth in revenue on last month", "It moved $", "."),
        ("change in revenue on last month", "It moved ", " percentage points."),
    ],
)
def test_a_unit_beside_it_is_never_dropped(planned, text, before, after):
    assert planned(text, before=before, after=after) != planned(text, before="It was ", after=".")


REVENUE, IN_JAPAN = Metric("revenue"), In(Ref(defined="country"), ("Japan",))


@pytest.mark.parametrize(
    ("text", "plan", "named"),
    [
        ("revenue in Japan", Plan((REVENUE,)), "Japan"),
        ("revenue and units", Plan((REVENUE,)), "units"),
        ("revenue by category", Plan((REVENUE,)), "category"),
        ("revenue in 2023", Plan((REVENUE,)), "2023"),
        ("growth in revenue on last year", Plan((Shift(REVENUE, "year"),)), "growth"),
        ("revenue", Plan((REVENUE,), where=(IN_JAPAN,)), "Japan"),
    ],
)
def test_another_makers_plan_is_held_to_the_words(shop, text, plan, named):  # noqa: F811
    assert named in shop.planner.audit(Request("q", text), plan, JUNE).reason


def test_a_plan_that_has_all_that_was_said_passes(shop):  # noqa: F811
    plan = Plan((REVENUE,), where=(IN_JAPAN,))
    assert shop.planner.audit(Request("q", "revenue in Japan"), plan, JUNE) is None
