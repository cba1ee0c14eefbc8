from datetime import date
from pathlib import Path

import pytest

from tests.reading.shop import plain, shop  # noqa: F401
from ttgraph.documents.template import load_template
from ttgraph.language.periods import parse_period
from ttgraph.plans.binding import bind
from ttgraph.plans.query import Binding, Declined, Occasion, Query
from ttgraph.reading import placeholders
from ttgraph.reading.placeholders import plan_in_context, resolve_context
from ttgraph.reading.planner import Planner
from ttgraph.reading.request import Request, Surroundings
from ttgraph.semantics.definitions_file import load_definitions
from ttgraph.settings.documents import DocumentSettings
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source

TODAY = date(2025, 1, 15)
JUNE, MAY, LAST_JUNE = "month = '2024-06'", "month = '2024-05'", "month = '2023-06'"
TOP = f"(SELECT product FROM sales WHERE {JUNE} GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 1)"
WINNER = "The best was {{ top product by revenue }}"


def total(column, *conditions):
    return f"(SELECT 1.0 * SUM({column}) FROM sales WHERE {' AND '.join(conditions)})"


def revenue(*conditions):
    return total("amount", JUNE, *conditions)


def growth(column, base):
    return f"100 * ({total(column, JUNE)} / {total(column, base)} - 1)"


@pytest.fixture
def planned(shop):  # noqa: F811
    def plan(text, period="2024-06", **params):
        occasion = Occasion(TODAY, parse_period(period, TODAY), params)
        path = Path(f"t{abs(hash(text))}.md")
        path.write_text(text, "utf-8")
        earlier = []
        for request in load_template(path, DocumentSettings()).resolve(occasion):
            earlier.append((request, plan_in_context(request, earlier, shop.planner, occasion)))
        return earlier, occasion

    return plan


@pytest.fixture
def gives(shop, planned):  # noqa: F811
    def check(text, expected, **params):
        earlier, occasion = planned(text, **params)
        answers = {}
        for request, query in earlier:
            assert isinstance(query, Query), (request.text, query)
            answers[request.key] = shop.run(query, occasion, answers)
        assert plain(answers[earlier[-1][0].key].rows) == shop.rows(f"SELECT {expected}")

    return check


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We sold {{ units }}, against {{ same period last year }}.", total("units", LAST_JUNE)),
        ("We sold {{ units }}, after {{ previous month }}.", total("units", MAY)),
        ("We sold {{ units }}, against {{ units }} a year earlier.", total("units", LAST_JUNE)),
        ("Compared with last year, we sold {{ units }}.", total("units", JUNE)),
        ("We sold {{ units }} versus last year.", total("units", JUNE)),
        ("{{ units }} against {{ previous month }}, or {{ change }}%.", growth("units", MAY)),
        ("{{ units }}, up {{ change }}% from {{ previous month }}.", total("units", MAY)),
        ("We sold {{ units }}, against {{ units last year }}.", total("units", LAST_JUNE)),
        ("We sold {{ units }}, up {{ change }}% year on year.", growth("units", LAST_JUNE)),
        (
            "{{ units }} after {{ units in May 2024 }}, a change of {{ change }}.",
            f"{total('units', JUNE)} - {total('units', MAY)}",
        ),
        ("銷量{{統計：銷量}}件，環比{{統計：變化百分比}}%。", growth("units", MAY)),
        ("销量{{统计：销量}}件，上年同期为{{统计：销量}}件。", total("units", LAST_JUNE)),
    ],
)
def test_a_comparison_takes_its_measure_and_base_from_the_text(gives, text, expected):
    gives(text, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            WINNER + ". We sold {{ that product's units }}.",
            total("units", JUNE, f"product = {TOP}"),
        ),
        (WINNER + ". {{ units sold of that product }}.", total("units", JUNE, f"product = {TOP}")),
        ("{{统计：销售额第一的产品}}，{{统计：其销售额}}", revenue(f"product = {TOP}")),
        (
            WINNER + " and {{ top country by revenue }}; the former took {{ its revenue }}.",
            revenue(f"product = {TOP}"),
        ),
        (WINNER + ", with {{ revenue }}.", revenue(f"product = {TOP}")),
        (WINNER + ", at {{ its share }}%.", f"100 * {revenue(f'product = {TOP}')} / {revenue()}"),
        (WINNER + ", out of a total of {{ revenue }}.", revenue()),
        (WINNER + ". Revenue was {{ revenue }}.", revenue()),
        (WINNER + ", while Japan took {{ revenue }}.", revenue("country = 'Japan'")),
        ("{{统计：销售额最高的产品}}实现{{sum: 该产品销售额}}元", revenue(f"product = {TOP}")),
    ],
)
def test_a_winner_carries_over_only_where_the_text_goes_on_about_it(gives, text, expected):
    gives(text, expected)


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("## Tents\n\n{{ revenue }}", ["category = 'Tents'"]),
        ("## Tents\n\n### Japan\n\n{{ revenue }}", ["category = 'Tents'", "country = 'Japan'"]),
        ("## Tents\n\nWe sold {{ revenue }} out of a total of {{ revenue }}.", []),
        ("## Tents\n\n{{ revenue in Japan }} out of {{ revenue }}.", ["category = 'Tents'"]),
        ("## Tents\n\n## Outlook\n\n{{ revenue }}", []),
        ("## Japan\n\n{{ revenue in France }}", ["country = 'France'"]),
        ("## Japan\n\nAcross all markets we took {{ revenue }}.", []),
        ("## Japan\n\nAcross the whole chain we took {{ revenue }}.", []),
        ("In Japan, we took {{ revenue }}.", ["country = 'Japan'"]),
        ("{{ revenue }} came from Japan.", ["country = 'Japan'"]),
        ("Japan took {{ revenue }} and France {{ revenue }}.", ["country = 'France'"]),
        ("Excluding Japan, we took {{ revenue }}.", ["country <> 'Japan'"]),
        ("We took {{ revenue }}, led by Japan.", []),
        ("Despite Japan, we took {{ revenue }}.", []),
        ("The team took {{ revenue }} and asked us for more.", []),
        ("## 日本市場\n\n銷售額為{{統計：銷售額}}元", ["country = 'Japan'"]),
        ("## Japan\n\nJapan took {{ revenue }} of {{ revenue | company-wide }}.", []),
        ("其中日本{{统计：销售额}}元，其他国家{{统计：销售额}}元", ["country <> 'Japan'"]),
        ("{{ japan: revenue }}", ["country = 'Japan'"]),
        ("{{ headline_figure: revenue }}", []),
    ],
)
def test_headings_and_sentences_narrow_a_figure_only_when_they_are_about_it(
    gives, text, conditions
):
    gives(text, revenue(*conditions))


def test_a_parameter_in_a_heading_narrows_like_its_value(gives):
    gives(
        "# Sales in {{ country }}\n\n{{ revenue }}", revenue("country = 'Japan'"), country="Japan"
    )
    text = "## 美国\n\n{{区域：地区名称}}的销售额为{{统计：销售额}}"
    gives(text, revenue("country = 'Japan'"), region="Japan")
    gives(text.replace("地区名称", "地區名稱"), revenue("country = 'Japan'"), 地區名稱="Japan")
    gives("# For {{ reader }}\n\n{{ revenue }}", revenue(), reader="Japan")


def table(header, *rows):
    cells = " {{ value }} |" * header.count("|")
    lines = [f"| {header} |", "|---" * (header.count("|") + 1) + "|"]
    return "\n".join([*lines, *(f"| {row} |{cells}" for row in rows)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (table("Market | Units", "Japan"), total("units", JUNE, "country = 'Japan'")),
        ("Revenue: {{ value }}\n\nUnits: {{ value }}", total("units", JUNE)),
        (table("Segment | Units", "Business"), total("units", JUNE, "segment = 'Business'")),
        (table("KPI | May 2024", "Revenue ($)"), total("amount", MAY)),
        (table("KPI | This month | Last month | Change %", "Units"), growth("units", MAY)),
        (table("Period | Units", "Current", "Prior year", "Growth"), growth("units", LAST_JUNE)),
        (
            table("Market | Revenue", "Japan", "UK", "Total"),
            revenue("country IN ('Japan', 'United Kingdom')"),
        ),
        (
            table("Market | Revenue", "Japan", "France", "Other"),
            revenue("country NOT IN ('Japan', 'France')"),
        ),
        (table("Market | Revenue", "Japan", "France", "Other", "Total"), revenue()),
        (table("Market | Revenue", "Japan", "All markets"), revenue()),
        (
            table("Market | Revenue | Share", "Japan"),
            f"""100 * {revenue("country = 'Japan'")} / {revenue()}""",
        ),
        (table("国家 | 销量（件）", "日本"), total("units", JUNE, "country = 'Japan'")),
    ],
)
def test_a_cell_is_read_with_its_row_and_column(gives, text, expected):
    gives(text, expected)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("We took {{ revenue }}. Returns were {{ value }}.", "names no measure"),
        (table("Market | Revenue", "Company shop"), "Company shop"),
        ("We sold {{ units }} against a budget of {{ value }}.", "no one target"),
        ("Revenue was {{ revenue }}, or {{ average }} each.", "average"),
        ("## Cancelled orders\n\nThere were {{ number of orders }}.", "Cancelled"),
        (WINNER + ", and the rest took {{ revenue }}.", "the rest"),
        ("Refunded revenue was {{ value }}.", "names no measure"),
        ("In Atlantis, we took {{ revenue }}.", "Atlantis"),
        ("## Japan\n\nWe took {{ revenue }}.\n\n## Atlantis\n\nWe took {{ revenue }}.", "Atlantis"),
        (table("Market | Value", "Japan", "Atlantis").replace("{{ value", "{{ units"), "Atlantis"),
        ("We took {{ value }}.", "names no measure"),
        ("We took {{ its revenue }}.", "its"),
        (WINNER + ", and {{ that country's revenue }}.", "that country"),
        ("We took {{ revenue }}, a change of {{ change }}.", "measured against"),
        ("We took {{ revenue }}, or {{ share }}%.", "whose share"),
        ("{{ revenue }} and {{ loyalty points }}, against {{ previous month }}.", "loyalty points"),
        (table("Market | Revenue", "Atlantis"), "Atlantis"),
        (table("Market | Revenue", "Atlantis").replace("value", "revenue"), "Atlantis"),
        (table("KPI | Target", "Units"), "no one target"),
        ("## Japan\n\n{{ revenue from loyal customers }}", "loyal"),
    ],
)
def test_what_the_surroundings_leave_open_is_declined(planned, text, named):
    outcome = planned(text)[0][-1][1]
    assert isinstance(outcome, Declined)
    assert named in outcome.reason


def test_a_total_covers_rows_beyond_the_reach_of_references(gives, monkeypatch):
    monkeypatch.setattr(placeholders, "REACH", 2)
    text = table("Market | Revenue", "Japan", "France", "Brazil", "Total")
    gives(text, revenue("country IN ('Japan', 'France', 'Brazil')"))


def test_a_vague_word_means_the_column_of_that_name(tmp_path):
    (tmp_path / "payments.csv").write_text("status,amount\nopen,5\nopen,7\npaid,20\n")
    source = open_source(str(tmp_path / "payments.csv"), SourceSettings(), tmp_path)
    planner, occasion = Planner(source, load_definitions(None, source.catalog)), Occasion(TODAY)
    earlier, found = [], []
    for label in ("Number of payments", "Amount"):
        request = Request(
            label, "value", surroundings=Surroundings(row_label="open", column_label=label)
        )
        query = plan_in_context(request, earlier, planner, occasion)
        earlier.append((request, query))
        found += source.run(query.sql, bind(query, occasion, {})).rows
    source.close()
    assert found == [[2], [12]]


def test_that_product_stays_a_reference_and_the_sql_holds_for_any_month(planned):
    text = WINNER + " with {{ that product's units }}."
    (first, _), (_, june) = planned(text)[0]
    assert Binding("answer", first.key) in june.bindings.values()
    assert june.leans_on == (first.key,)
    assert planned(text, "2024-11")[0][-1][1].sql == june.sql


@pytest.mark.parametrize(
    "first",
    [
        "the country with the wildest swing",
        "波动最离谱的国家",
        "SELECT country FROM customers LIMIT 1",
    ],
)
@pytest.mark.parametrize("second", ["that country's revenue", "revenue"])
def test_a_name_that_the_planner_did_not_find_can_be_referred_to(shop, planned, first, second):  # noqa: F811
    ((named, _), (request, _)), occasion = planned(
        f"It was {{{{ {first} }}}}, with {{{{ {second} }}}}."
    )
    query = plan_in_context(request, [(named, None)], shop.planner, occasion)
    assert Binding("answer", named.key) in query.bindings.values()


def test_only_surroundings_that_change_the_meaning_are_terms(shop, planned):  # noqa: F811
    def terms(text):
        earlier, occasion = planned(text)
        return resolve_context(earlier[-1][0], earlier[:-1], shop.planner, occasion).terms

    assert terms("## Summary\n\nWe took {{ revenue }}.") == ()
    assert terms("## Japan\n\nWe took {{ revenue }}.") == terms("## Japan\n\nIt was {{ revenue }}.")
    assert terms("## Japan\n\n{{ revenue }}") != terms("## France\n\n{{ revenue }}")


def test_the_model_is_told_of_the_reference_that_it_must_keep(shop, planned):  # noqa: F811
    (first, second), occasion = planned(WINNER + " with {{ that product's star rating }}.")
    resolved = resolve_context(second[0], [first], shop.planner, occasion)
    [name] = resolved.bindings
    assert f":{name}" in resolved.text
    assert resolved.leans_on == (first[0].key,)


BUDGET = "(SELECT SUM(amount) FROM budget WHERE month LIKE '{}%')"
THIS_YEAR = "month BETWEEN '2024-01' AND '2024-06'"
LARGEST = f"SELECT country, SUM(amount) FROM sales WHERE {JUNE} GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
BIGGEST = f"SELECT SUM(amount) a FROM sales WHERE {JUNE} GROUP BY country ORDER BY a DESC LIMIT 3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Japan sold a total of {{ revenue }}.", revenue("country = 'Japan'")),
        ("Revenue moved {{ change in revenue on previous month }}%.", growth("amount", MAY)),
        (
            "{{ revenue }}, against {{ same period last year }} and a budget of {{ budget }}.",
            BUDGET.format("2024-06"),
        ),
        (
            table("KPI | Actual | Last year | Budget | Variance", "Revenue"),
            f"{revenue()} - {BUDGET.format('2024-06')}",
        ),
        (
            "We are at {{ attainment }}% of the annual budget.",
            f"100 * {total('amount', THIS_YEAR)} / {BUDGET.format('2024')}",
        ),
        (table("KPI | Actual", "Revenue", "of which Japan"), revenue("country = 'Japan'")),
        (
            "It made up {{ June's share of year to date revenue }}%.",
            f"100 * {revenue()} / {total('amount', THIS_YEAR)}",
        ),
        (
            "Japan and France took {{ revenue }} and {{ revenue }} respectively.",
            revenue("country = 'France'"),
        ),
        (
            "日本实现{{销售额}}元，占全公司的{{占比}}，其中帐篷{{销售额}}元。",
            revenue("country = 'Japan'", "category = 'Tents'"),
        ),
        ("It is more than in May, when we sold {{ units }}.", total("units", MAY)),
        ("## Japan\n\nThe company average was {{ gross margin }}, on {{ revenue }}.", revenue()),
        ("Since January we took {{ revenue }}.", total("amount", THIS_YEAR)),
        (
            table("KPI | June 2024 | May 2024 | June 2023 | vs May", "Units"),
            f"{total('units', JUNE)} - {total('units', MAY)}",
        ),
        ("We took {{ revenue from the top 3 countries }}.", f"SUM(a) FROM ({BIGGEST})"),
        (
            "We served {{ number of customers }}.",
            "COUNT(DISTINCT customer_id) FROM orders WHERE order_date LIKE '2024-06%'",
        ),
        ("## Up {{ change in revenue }}% on last year\n\n{{ units }}", total("units", JUNE)),
        ("{{ number of orders }} were Web, for a total of {{ revenue }}.", revenue()),
        ("{{ revenue less budget }}", f"{revenue()} - {BUDGET.format('2024-06')}"),
        (
            "We were {{ revenue % above or below budget }}%.",
            f"100 * ({revenue()} / {BUDGET.format('2024-06')} - 1)",
        ),
        (
            "{{ YTD revenue as % of YTD budget }}",
            f"100 * {total('amount', THIS_YEAR)} / (SELECT SUM(amount) FROM budget"
            " WHERE month BETWEEN '2024-01' AND '2024-06-30')",
        ),
        ("The plan is {{ full-year budget }}.", BUDGET.format("2024")),
        (
            "It was {{ average order value for Web orders }}.",
            f"SUM(amount) / COUNT(DISTINCT order_id) FROM sales WHERE {JUNE} AND channel = 'Web'",
        ),
        ("{{ 完成预算的百分之多少 }}", f"100 * {revenue()} / {BUDGET.format('2024-06')}"),
        ("{{ revenue per unit }}", f"{revenue()} / {total('units', JUNE)}"),
        (
            "{{ revenue on weekdays }}",
            revenue("strftime('%w', day) NOT IN ('0', '6')"),
        ),
        (
            "{{ customers with no orders }} customers placed no order.",
            "COUNT(*) FROM customers WHERE customer_id NOT IN"
            " (SELECT customer_id FROM orders WHERE order_date LIKE '2024-06%')",
        ),
        ("Our largest market by revenue was {{ name }}.", f"* FROM ({LARGEST})"),
        (
            "Japan had {{ Japan's share of revenue }}%. We sold {{ units }}.",
            total("units", JUNE),
        ),
        ("# R\n\n## 2. Japan's revenue and margin\n\n{{ revenue }}", revenue("country = 'Japan'")),
        ("# Report for the Business team\n\n{{ revenue }}", revenue()),
        ("# R\n\n## Web\n\nFine.\n\n## Store\n\n{{ revenue }}", revenue("channel = 'Store'")),
    ],
)
def test_a_management_report_is_read_as_its_author_means_it(gives, text, expected):
    gives(text, expected)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("There were {{ number of orders }} orders above $100.", "100"),
        ("In the first three days we took {{ revenue }}.", "days"),
        ("Since the firm was founded we have sold {{ units }}.", "Since"),
        ("In July we took {{ revenue }}.", "Add its year"),
        ("We have {{ number of customers }} customers who complained.", "who"),
        ("# R\n\n## Coupons and Web\n\n{{ revenue }}", "Coupons"),
        ("## Japan\n\nThe whole fleet took {{ revenue }}.", "fleet"),
        ("The busiest day was {{ busiest day }}.", "busiest"),
        ("For the year we took {{ revenue }}.", "year"),
        ("In the quarter just ended we took {{ revenue }}.", "quarter"),
        ("To date we have taken {{ revenue }}.", "To date"),
        ("The record was {{ month with the highest revenue }}.", "own period"),
        ("We lost {{ customers who left }}.", "left"),
        ("Spa revenue was {{ revenue }}.", "Spa"),
        ("New customers spent {{ revenue }}.", "New"),
        ("The average order was {{ revenue }}.", "average"),
        ("We onboarded {{ number of customers }}.", "onboarded"),
        ("It was {{ revenue and units }}.", "several figures"),
        (WINNER + ", and revenue was {{ revenue }}.", "top product"),
        ("{{ chart: revenue mix }}", "mix"),
        ("# R\n\n## Business\n\n{{ revenue }}", "Business"),
        ("# R\n\n## Tents and accessories\n\n{{ revenue }}", "accessories"),
    ],
)
def test_a_figure_that_its_text_contradicts_is_declined(planned, text, named):
    assert named in planned(text)[0][-1][1].reason


def test_a_table_is_sorted_by_the_column_that_is_named(shop, planned):  # noqa: F811
    text = "{{ revenue, budget and attainment by country, sorted by attainment descending }}"
    [(_, query)], occasion = planned(text)
    rates = [row[-1] for row in shop.run(query, occasion).rows]
    assert rates == sorted(rates, reverse=True)
