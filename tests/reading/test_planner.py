import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from tests.reading.businesses import TODAY, answer, planner_on
from ttgraph.language.periods import parse_period
from ttgraph.plans import Aggregate, In, Plan
from ttgraph.plans.binding import bind, read_back
from ttgraph.plans.query import Binding, Declined, Occasion
from ttgraph.reading import planner as planner_module
from ttgraph.reading.fragment import Figure, Fragment
from ttgraph.reading.planner import Planner
from ttgraph.reading.request import Request
from ttgraph.semantics import samples
from ttgraph.semantics.refs import Ref

JUNE = Occasion(TODAY.as_of, parse_period("2024-06", TODAY.as_of))


def query(planner, text, occasion=TODAY):
    return planner.plan(Request("q", text), occasion)


@pytest.fixture
def made(tmp_path):
    def make(script, definitions=""):
        with closing(sqlite3.connect(tmp_path / "own.sqlite")) as db:
            db.executescript(script)
        return planner_on(tmp_path / "own.sqlite", tmp_path, definitions)

    return make


def test_what_the_data_lack_is_named_with_what_to_do(wholesale):
    declined = query(wholesale, "Customers by loyalty tier")
    assert declined.unplaced == ("loyalty", "tier")
    assert "add it to the definitions" in declined.reason
    assert "定义" in query(wholesale, "各会员等级的客户数").reason


def test_an_orders_total_is_not_credited_to_one_of_its_lines(wholesale):
    assert "whole rows of Orders" in query(wholesale, "Total freight by category").reason


def test_a_sale_counts_once_though_two_tags_have_its_products_name(wholesale):
    by_tag = dict(answer(wholesale, "Revenue by tag name"))
    assert by_tag["Organic"] == answer(wholesale, "Revenue from Chai or Tofu")[0][0]


@pytest.mark.parametrize(
    "text", ["US revenue", "revenue in usa", "revenue in the us", "美国的收入"]
)
def test_another_spelling_of_a_value_finds_the_stored_one(wholesale, text):
    assert "= 'USA'" in query(wholesale, text).sql


def test_a_sum_over_no_rows_is_not_zero_and_a_count_is(wholesale):
    assert answer(wholesale, "Revenue and number of orders in 2019") == [[None, 0]]


def test_the_reading_says_what_was_done(wholesale):
    found = query(wholesale, "Dairy revenue", JUNE)
    assert read_back(found, bind(found, JUNE, {})) == (
        "Sum of revenue, for orders dated 2024-06-01 to 2024-06-30, where category is Dairy"
    )
    assert query(wholesale, "2024年法国的销售额").reading == (
        "销售额合计，订单日期为2024-01-01至2024-12-31，其中国家为France"
    )


def test_the_reports_period_is_bound_and_applies_only_to_events(wholesale):
    revenue = query(wholesale, "revenue", JUNE)
    assert "2024" not in revenue.sql
    assert revenue.event_time == "Orders.OrderDate"
    assert query(wholesale, "number of employees", JUNE).bindings == {}
    assert query(wholesale, "all-time revenue", JUNE).bindings == {}
    assert {b.name for b in query(wholesale, "revenue last month").bindings.values()} == {
        "last month"
    }


def test_each_column_says_what_it_means(wholesale):
    fields = query(wholesale, "Revenue by month in 2024 versus the same period last year").fields
    assert [field.role for field in fields] == ["time", "measure", "previous", "change"]
    assert (fields[0].grain, fields[1].format, fields[3].format) == ("month", "currency", "percent")
    assert not query(wholesale, "AOV by country").fields[1].additive


def test_each_month_is_compared_with_the_one_before_even_across_the_periods_start(wholesale):
    months = dict(answer(wholesale, "Revenue by month"))
    rows = answer(wholesale, "Month-on-month growth of revenue by month in 2024")
    assert [row[0] for row in rows] == [f"2024-{month:02}" for month in range(1, 13)]
    assert rows[0][1:3] == [months["2024-01"], months["2023-12"]]


def test_a_parameter_named_after_a_dimension_is_bound(wholesale):
    occasion = replace(TODAY, params={"country": "France"})
    found = query(wholesale, "revenue in the country", occasion)
    assert found.bindings == {"country": Binding("param", "country")}
    assert answer(wholesale, "revenue in the country", occasion) == answer(
        wholesale, "French revenue"
    )
    assert query(wholesale, "revenue by country", occasion).bindings == {}


def test_any_plan_can_be_limited_to_a_parameter_or_says_why_not(wholesale):
    occasion = replace(TODAY, params={"channel": "web"})
    plan = Plan.from_json(query(wholesale, "France's share of revenue").plan)
    limited = wholesale.compile(wholesale.restrict(plan, "channel", occasion), occasion)
    rows = wholesale.source.run(limited.sql, bind(limited, occasion, {})).rows
    assert rows == answer(wholesale, "Share of France in web revenue")
    assert "planet" in wholesale.restrict(plan, "planet", occasion).reason


def test_two_close_readings_are_offered_with_their_plans(made):
    planner = made("""CREATE TABLE trips (trip_id INTEGER, origin TEXT, destination TEXT);
        INSERT INTO trips
        VALUES (1, 'Paris', 'Rome'), (2, 'Rome', 'Paris'), (3, 'Paris', 'Oslo')""")
    declined = query(planner, "number of Paris trips")
    chosen = [planner.compile(Plan.from_json(plan), TODAY) for plan in declined.plans]
    assert [each.reading for each in chosen] == list(declined.readings)
    assert sorted(planner.source.run(each.sql).rows[0][0] for each in chosen) == [1, 2]


def test_an_event_with_several_dates_asks_which(made):
    planner = made("""CREATE TABLE rentals (id INTEGER, picked_up DATE, handed_back DATE);
        INSERT INTO rentals VALUES (1, '2024-05-30', '2024-06-02')""")
    assert "several dates" in query(planner, "number of rentals", JUNE).reason
    assert answer(planner, "number of rentals") == [[1]]


@pytest.mark.parametrize(
    "stored", ["'2024/06/30'", "'30.06.2024'", "'06/30/2024'", "20240630", "'2024-06'", "202406"]
)
def test_dates_are_read_however_they_are_stored(made, stored):
    kind = "TEXT" if "'" in stored else "INTEGER"
    planner = made(f"""CREATE TABLE sales (sale_date {kind}, amount REAL);
        INSERT INTO sales VALUES ({stored}, 5), ({stored.replace("2024", "2023")}, 7)""")
    assert answer(planner, "amount by month", JUNE) == [["2024-06", 5]]


def test_a_year_number_serves_whole_years_only(made):
    planner = made("""CREATE TABLE harvests (year INTEGER, quantity REAL);
        INSERT INTO harvests VALUES (2023, 7), (2024, 5)""")
    assert answer(planner, "quantity last year") == [[5]]
    assert answer(planner, "quantity before 2024") == [[7]]
    assert "whole years" in query(planner, "quantity", JUNE).reason


def test_a_key_is_inferred_only_where_the_values_agree(made):
    planner = made("""CREATE TABLE teams (id INTEGER, name TEXT);
        CREATE TABLE venues (id INTEGER, name TEXT);
        CREATE TABLE players (id INTEGER, team_id INTEGER, venue_id INTEGER);
        INSERT INTO teams VALUES (1, 'Reds'); INSERT INTO venues VALUES (1, 'Dome');
        INSERT INTO players VALUES (1, 1, 70), (2, 1, 80)""")
    assert [(edge.name, edge.origin) for edge in planner.joins.edges] == [
        ("players.team_id", "inferred")
    ]
    assert "relationships" in query(planner, "number of players by venue").reason


def test_rows_with_no_group_stay_in_a_breakdown_and_never_win_a_ranking(made):
    planner = made("""CREATE TABLE agents (id INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE sales (agent_id INTEGER REFERENCES agents, amount REAL);
        INSERT INTO agents VALUES (1, 'Kim'), (2, 'Kim');
        INSERT INTO sales VALUES (1, 5), (2, 3), (NULL, 9)""")
    assert answer(planner, "amount by agent") == [[None, None, 9], ["Kim", 1, 5], ["Kim", 2, 3]]
    assert [row[0] for row in answer(planner, "amount for each agent")] == ["Kim", "Kim"]
    assert answer(planner, "top agent by amount") == [["Kim", 1, 5]]


def test_those_who_report_to_someone_are_not_that_person(made):
    planner = made("""CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, reports_to INTEGER
        REFERENCES staff); INSERT INTO staff VALUES (1, 'Ida', NULL), (2, 'Al', 1), (3, 'Bo', 1)""")
    assert answer(planner, "How many people report to Ida?") == [[2]]


def test_a_value_with_quotes_and_colons_stays_text(made):
    planner = made("""CREATE TABLE sales (shop TEXT, amount REAL);
        INSERT INTO sales VALUES ('O''Neil :x 100%', 5), ('Other', 7)""")
    assert answer(planner, 'total amount for "O\'Neil :x 100%"') == [[5]]


def test_a_value_beyond_the_sampled_rows_is_still_found(made, monkeypatch):
    monkeypatch.setattr(samples, "SAMPLE_ROWS", 2)
    planner = made("""CREATE TABLE sales (city TEXT, amount REAL);
        INSERT INTO sales VALUES ('York', 1), ('Bath', 2), ('New York', 4)""")
    assert answer(planner, "total amount in new york") == [[4]]


def test_a_value_that_was_added_since_the_first_question_is_found(made, monkeypatch):
    planner = made(
        "CREATE TABLE sales (city TEXT, amount REAL); INSERT INTO sales VALUES ('York', 1)"
    )
    assert isinstance(answer(planner, "total amount in Bath"), Declined)
    made("INSERT INTO sales VALUES ('Bath', 2)")
    monkeypatch.setattr(planner_module, "FRESH_SECONDS", 0)
    assert answer(planner, "total amount in Bath") == [[2]]


def test_a_taught_name_stands_for_its_words(wholesale):
    taught = Planner(wholesale.source, wholesale.definitions.with_aliases({"GMV": "revenue"}))
    assert answer(taught, "gmv in 2024") == answer(wholesale, "revenue in 2024")


def test_a_fragment_holds_only_what_was_said(wholesale):
    def read(text):
        return wholesale.read(text, TODAY)

    assert read("by category") == Fragment(groups=(Ref(defined="category"),))
    assert read("top 3").limit == 3
    assert read("as a share").figures == (Figure(share=True),)
    assert read("same period last year").figures == (Figure(back="year"),)
    assert read("France").conditions == (In(Ref(defined="country"), ("France",)),)
    assert read("that country's revenue").pointer.noun == Ref(defined="country")


def test_links_name_what_the_words_point_at(wholesale):
    links = wholesale.link("seasonal revenue from drinks in 2024", TODAY)
    assert (links.metrics, links.unplaced) == (("revenue",), ("seasonal",))
    assert [(value.column, value.value) for value in links.values] == [
        ("CategoryName", "Beverages")
    ]


def test_a_plan_that_names_what_is_not_there_is_declined(wholesale):
    plan = Plan(measures=(Aggregate("sum", Ref(table="orders", column="margin")),))
    assert "no column margin" in wholesale.compile(plan, TODAY).reason


def test_a_very_long_request_is_refused(wholesale):
    assert "characters" in query(wholesale, "revenue " * 5000).reason


def test_threads_share_one_planner(wholesale):
    fresh = Planner(wholesale.source, wholesale.definitions)
    with ThreadPoolExecutor(8) as pool:
        found = set(pool.map(lambda _: query(fresh, "US revenue by category").sql, range(16)))
    assert len(found) == 1


def test_a_tie_at_a_rankings_cut_is_put_to_the_asker(made):
    planner = made("""CREATE TABLE sales (city TEXT, amount REAL);
        INSERT INTO sales VALUES ('York', 4), ('Bath', 4), ('Ely', 1)""")
    declined = query(planner, "top city by amount")
    assert [plan["limit"] for plan in declined.plans] == [2, 1]
    assert len(answer(planner, "top 2 cities by amount")) == 2


CHAIN = """CREATE TABLE stores (id INTEGER PRIMARY KEY, region TEXT);
    CREATE TABLE clerks (id INTEGER PRIMARY KEY, store_id INTEGER REFERENCES stores);
    CREATE TABLE tills (id INTEGER PRIMARY KEY, store_id INTEGER REFERENCES stores);
    CREATE TABLE sales (clerk_id INTEGER REFERENCES clerks, till_id INTEGER REFERENCES tills,
        amount REAL);
    INSERT INTO stores VALUES (1, 'North'), (2, 'South'); INSERT INTO clerks VALUES (1, 1), (2, 2);
    INSERT INTO tills VALUES (1, 1), (2, 2); INSERT INTO sales VALUES (1, 1, 5);"""


def test_two_ways_to_a_table_are_one_only_while_the_data_agree(made):
    assert answer(made(CHAIN), "amount by region") == [["North", 5]]
    assert (
        "two ways" in query(made("INSERT INTO sales VALUES (1, 2, 7)"), "amount by region").reason
    )
    preferring = made("", "relationships: [sales.till_id = tills.id]")
    assert answer(preferring, "amount by region") == [["South", 7], ["North", 5]]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Customers in Germany and not in Germany", "No row can meet"),
        ("Orders with more than 2 customers", "at most one"),
        ("Average unit price of each product", "no average"),
        ("Numbers of orders", "a count or a list"),
        ("When did customers in Germany leave?", "which date"),
    ],
)
def test_a_reading_whose_answer_would_be_trivial_is_declined(wholesale, text, reason):
    assert reason in answer(wholesale, text).reason


TRADES = """CREATE TABLE orders (id INTEGER PRIMARY KEY, order_date DATE, side TEXT, status TEXT,
    amount REAL); INSERT INTO orders VALUES (1, '2024-06-03', 'buy', 'done', 5),
    (2, '2024-06-04', 'buy', 'failed', 70), (3, '2024-06-05', 'sell', 'done', 900)"""
TRADED = """metrics:
  traded value: {sql: SUM(orders.amount), where: orders.status = 'done'}
  rejects: {sql: COUNT(orders.id), where: orders.status = 'failed'}"""


def test_a_loose_word_for_an_amount_keeps_the_rules_of_its_metric(made):
    planner = made(TRADES, TRADED)
    assert answer(planner, "value of buy orders") == [[5]]
    assert answer(planner, "value of rejects") == [[70]]
    assert "leave" in query(planner, "traded value of failed orders").reason
