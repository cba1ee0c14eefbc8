from dataclasses import replace
from datetime import date

import pytest

from tests.reading.shop import plain, shop  # noqa: F401
from ttgraph.conversation import StateDetector
from ttgraph.conversation.cues import without_preamble
from ttgraph.conversation.followup import follow_up
from ttgraph.plans import Plan
from ttgraph.plans.query import Declined, Occasion, Query
from ttgraph.reading.request import Request
from ttgraph.reading.topic import Topic

OCCASION = Occasion(date(2025, 1, 15))
JAPAN = "Revenue in Japan in 2024"
PRODUCTS = "Top 3 products by revenue in 2024"
RANKED = "SELECT product FROM sales WHERE year = '2024' GROUP BY 1 ORDER BY SUM(amount) DESC"
UNITS = "SELECT product, SUM(units) FROM sales WHERE year = '2024'"
IN_JAPAN = "country = 'Japan' AND year = '2024'"


@pytest.fixture
def talk(shop):  # noqa: F811
    def say(*texts, **detected):
        """The outcome of the last of `texts`, and its rows."""
        topics, outcome, rows = [], None, None
        for number, text in enumerate(texts):
            detection = StateDetector(embedder=None).detect(text, texts[:number])
            outcome = follow_up(
                text, replace(detection, **detected), topics, shop.planner, OCCASION
            )
            outcome, rows = (
                outcome or shop.planner.plan(Request("q", without_preamble(text)), OCCASION),
                None,
            )
            if isinstance(outcome, Query):
                rows = shop.run(outcome, OCCASION).rows
                topics.append(Topic(text, outcome.plan, rows[:10], len(rows) <= 10))
            else:
                topics.append(Topic(text, None, answered=False))
        return outcome, rows

    return say


def revenue(where, by=""):
    grouped = f"GROUP BY {by}" if by else ""
    return f"SELECT {by + ', ' if by else ''}SUM(amount) FROM sales WHERE {where} {grouped}"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([JAPAN, "and 2023?"], revenue("country = 'Japan' AND year = '2023'")),
        ([JAPAN, "and for everyone, not just Japan?"], revenue("year = '2024'")),
        ([JAPAN, "What were the units there?"], f"SELECT SUM(units) FROM sales WHERE {IN_JAPAN}"),
        (
            ["Revenue by country in 2023", "Which country has the lowest revenue?"],
            revenue("year = '2023'", "country") + " ORDER BY 2 LIMIT 1",
        ),
        ([JAPAN, "the year before"], revenue("country = 'Japan' AND year = '2023'")),
        ([JAPAN, "and a year earlier"], revenue("country = 'Japan' AND year = '2023'")),
        ([JAPAN, "no, not Japan, France"], revenue("country = 'France' AND year = '2024'")),
        ([JAPAN, "France, not Japan"], revenue("country = 'France' AND year = '2024'")),
        ([JAPAN, "不是2024年，是2023年"], revenue("country = 'Japan' AND year = '2023'")),
        ([JAPAN, "forget the country"], revenue("year = '2024'")),
        ([JAPAN, "去掉国家的限制"], revenue("year = '2024'")),
        ([JAPAN, "巴西的话呢"], revenue("country = 'Brazil' AND year = '2024'")),
        (["Revenue in Japan in 2023", "next year?"], revenue(IN_JAPAN)),
        ([JAPAN, "单看2023年呢"], revenue("country = 'Japan' AND year = '2023'")),
        ([JAPAN, "month by month"], revenue(IN_JAPAN, "month")),
        (
            [JAPAN, "by month", "年份改为2023"],
            revenue("country = 'Japan' AND year = '2023'", "month"),
        ),
        (
            [PRODUCTS, "keep the best two"],
            revenue("year = '2024'", "product") + " ORDER BY 2 DESC LIMIT 2",
        ),
        (
            [PRODUCTS, "what about the runner-up?"],
            revenue(f"year = '2024' AND product = ({RANKED} LIMIT 1 OFFSET 1)"),
        ),
        ([JAPAN, "March?"], revenue("country = 'Japan' AND month = '2024-03'")),
        ([JAPAN, "March?", "and 2023?"], revenue("country = 'Japan' AND month = '2023-03'")),
        ([JAPAN, "all time"], revenue("country = 'Japan'")),
        ([JAPAN, "那巴西呢"], revenue("country = 'Brazil' AND year = '2024'")),
        ([JAPAN, "what about Frnace?", "France"], revenue("country = 'France' AND year = '2024'")),
        (
            [JAPAN, "add Brazil", "swap Japan for France"],
            revenue("country IN ('Brazil', 'France') AND year = '2024'"),
        ),
        (
            [PRODUCTS, "cut it to two"],
            revenue("year = '2024'", "product") + " ORDER BY 2 DESC LIMIT 2",
        ),
        ([PRODUCTS, "只要最低的两个"], revenue("year = '2024'", "product") + " ORDER BY 2 LIMIT 2"),
        (
            [PRODUCTS, "排第一的按月展开"],
            revenue(f"year = '2024' AND product = ({RANKED} LIMIT 1)", "month"),
        ),
        (["Hi there, what was revenue in Japan in 2024?"], revenue(IN_JAPAN)),
        ([JAPAN, "March?", "and the whole year"], revenue(IN_JAPAN)),
        ([JAPAN, "and the rest of the world?"], revenue("country <> 'Japan' AND year = '2024'")),
        ([JAPAN, "everyone but France"], revenue("country <> 'France' AND year = '2024'")),
        (
            [JAPAN, "and France?", "both together"],
            revenue("country IN ('Japan', 'France') AND year = '2024'"),
        ),
        (
            [JAPAN, "and 2023?", "what's the difference?"],
            f"SELECT ({revenue(IN_JAPAN)}) - ({revenue(IN_JAPAN.replace('2024', '2023'))})",
        ),
        (
            [JAPAN, "and France?", "what's the difference?"],
            f"SELECT ({revenue(IN_JAPAN)}) - ({revenue(IN_JAPAN.replace('Japan', 'France'))})",
        ),
        ([JAPAN, "不对，是法国"], revenue("country = 'France' AND year = '2024'")),
        ([JAPAN, "exclude Web orders"], revenue(f"{IN_JAPAN} AND channel <> 'Web'")),
        (
            [PRODUCTS, "add their units", "now the bottom two", "remove units"],
            revenue("year = '2024'", "product") + " ORDER BY 2 LIMIT 2",
        ),
        ([JAPAN, "without Tents", "put it back"], revenue(IN_JAPAN)),
        (
            ["Revenue in 2023", "was 2024 better?", "by how much?"],
            "SELECT SUM(amount * ((year = '2024') - (year = '2023'))) FROM sales",
        ),
        ([JAPAN, "break the sales down by category"], revenue(IN_JAPAN, "category")),
        ([JAPAN, "by channel", "and in total?"], revenue(IN_JAPAN)),
        (
            [JAPAN, "And how many orders are unshipped at the moment?"],
            "SELECT COUNT(*) FROM orders WHERE ship_date IS NULL",
        ),
        (
            [JAPAN, "比2023年涨了还是跌了，幅度多大？"],
            f"SELECT 100 * (({revenue(IN_JAPAN)}) / SUM(amount) - 1) FROM sales"
            " WHERE country = 'Japan' AND year = '2023'",
        ),
        ([JAPAN, "and overall?"], revenue("year = '2024'")),
        (
            [PRODUCTS, "what about the first of those in 2023?"],
            revenue(f"year = '2023' AND product = ({RANKED} LIMIT 1)"),
        ),
        ([JAPAN, "blah", "OK. Revenue in 2023?"], revenue("year = '2023'")),
        ([JAPAN, "Tents only"], revenue(f"{IN_JAPAN} AND category = 'Tents'")),
        ([JAPAN, "Tents instead of Japan"], revenue("year = '2024' AND category = 'Tents'")),
        ([JAPAN, "without Tents"], revenue(f"{IN_JAPAN} AND category <> 'Tents'")),
        ([JAPAN, "add France"], revenue("country IN ('Japan', 'France') AND year = '2024'")),
        (
            [JAPAN, "compare with France"],
            revenue("country IN ('Japan', 'France') AND year = '2024'", "country"),
        ),
        ([JAPAN, "drop the country filter"], revenue("year = '2024'")),
        ([JAPAN, "不限國家"], revenue("year = '2024'")),
        ([JAPAN, "by channel"], revenue(IN_JAPAN, "channel")),
        ([JAPAN, "by country"], revenue("year = '2024'", "country")),
        ([JAPAN, "by channel", "by category"], revenue(IN_JAPAN, "category")),
        ([JAPAN, "by channel", "also by category"], revenue(IN_JAPAN, "channel, category")),
        ([JAPAN, "by channel", "in total"], revenue(IN_JAPAN)),
        (
            [JAPAN, "by category", "only the top 2"],
            revenue(IN_JAPAN, "category") + " ORDER BY 2 DESC LIMIT 2",
        ),
        ([JAPAN, "units instead"], f"SELECT SUM(units) FROM sales WHERE {IN_JAPAN}"),
        (
            [JAPAN, "as a share"],
            f"""SELECT 100 * ({revenue(IN_JAPAN)}) / ({revenue("year = '2024'")})""",
        ),
        (
            [PRODUCTS, "what about the second one, by month?"],
            revenue(f"year = '2024' AND product = ({RANKED} LIMIT 1 OFFSET 1)", "month"),
        ),
        (
            [PRODUCTS, "and their units?"],
            f"{UNITS} AND product IN ({RANKED} LIMIT 3) GROUP BY 1",
        ),
        (
            [PRODUCTS, "rank them by units instead"],
            f"{UNITS} GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
        ),
        (
            ["How many customers are there?", "how many of them are in Japan?"],
            "SELECT COUNT(*) FROM customers WHERE country = 'Japan'",
        ),
        ([JAPAN, "And how many products do we have?"], "SELECT COUNT(*) FROM products"),
        (
            ["Top 2 products by revenue", "and in 2024?"],
            revenue("year = '2024'", "product") + " ORDER BY 2 DESC LIMIT 2",
        ),
        ([JAPAN, "add 2023"], revenue("country = 'Japan' AND year IN ('2023', '2024')", "year")),
        (
            [JAPAN, "Which 2 categories have the most units, and how many each?"],
            "SELECT category, SUM(units) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 2",
        ),
        ([JAPAN, "How many products do we have?"], "SELECT COUNT(*) FROM products"),
        ([JAPAN, "Revenue by channel in 2023"], revenue("year = '2023'", "channel")),
        ([JAPAN, "By the way, what is the revenue?"], revenue("1")),
        (
            [JAPAN, "How many employees are there?", "Back to Japan's revenue, what about 2023?"],
            revenue("country = 'Japan' AND year = '2023'"),
        ),
    ],
)
def test_a_message_edits_the_plan_that_it_builds_on_and_no_other(shop, talk, texts, expected):  # noqa: F811
    outcome, rows = talk(*texts)
    assert isinstance(outcome, Query), outcome
    assert plain(rows) == shop.rows(expected)


@pytest.mark.parametrize(
    ("texts", "named"),
    [
        ([JAPAN, "and by loyalty tier?"], "loyalty"),
        ([JAPAN, "what about Atlantis?"], "tlantis"),
        ([JAPAN, "How many complaints were there?", "and 2023?"], "not answered"),
        ([JAPAN, "How many complaints were there?", "in units please"], "not answered"),
        ([JAPAN, "customer satisfaction in 2024"], "Nothing in the data"),
        ([JAPAN, "What tables are there?"], ""),
        ([JAPAN, "only the north", "by month"], "not answered"),
        ([JAPAN, "How many complaints?", "Club customers only"], "not answered"),
        ([JAPAN, "How many complaints?", "Give me the three worst customers"], "not answered"),
        ([JAPAN, "For Atlantis, what was revenue in 2024?"], "tlantis"),
        ([JAPAN, "Loyal customers: what was revenue in 2024?"], "oyal"),
        ([JAPAN, "Wholesale. What was revenue in 2024?"], "holesale"),
        ([JAPAN, "亚特兰蒂斯，2024年的销售额是多少？"], "亚特兰蒂斯"),
        ([JAPAN, "only the top 3"], "no rows to rank"),
        ([JAPAN, "hmm nah France", "units instead"], "not answered"),
        ([JAPAN, "the month before"], "not about one month"),
        ([PRODUCTS, "what about the fifth one?"], "row"),
        ([JAPAN, "By the way, and 2023?"], ""),
    ],
)
def test_an_edit_that_does_not_fit_is_declined(talk, texts, named):
    outcome, _ = talk(*texts)
    assert isinstance(outcome, Declined)
    assert named in outcome.reason


def test_in_doubt_both_readings_are_offered_and_each_can_be_asked(shop, talk):  # noqa: F811
    texts = (JAPAN, "How many orders?")
    carried = shop.rows(f"SELECT COUNT(DISTINCT order_id) FROM sales WHERE {IN_JAPAN}")
    alone = shop.rows("SELECT COUNT(*) FROM orders")
    assert talk(*texts, state="continuation", confidence=0.9)[1] == carried
    assert talk(*texts, state="topic_change", confidence=0.9)[1] == alone
    outcome, _ = talk(*texts, confidence=0.6)
    assert ["Japan" in reading for reading in outcome.readings] == [True, False]
    queries = [shop.planner.compile(Plan.from_json(plan), OCCASION) for plan in outcome.plans]
    assert [shop.run(query, OCCASION).rows for query in queries] == [carried, alone]


def test_a_follow_up_to_an_answer_with_no_plan_is_left_to_the_model(shop):  # noqa: F811
    detection = StateDetector(embedder=None).detect("and 2023?", ["SELECT 1"])
    outcome = follow_up("and 2023?", detection, [Topic("SELECT 1", None)], shop.planner, OCCASION)
    assert isinstance(outcome, Declined)
    assert not outcome.final
