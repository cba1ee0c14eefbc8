import pytest

from tests.helpers import Scripted
from tests.queries.bookshop import Bookshop, answer, ask, occasion
from ttgraph.plans.binding import bind
from ttgraph.plans.query import Declined, Query
from ttgraph.reading.request import Request

REVENUE = "SELECT SUM(l.quantity * l.price) FROM order_lines l JOIN orders o USING (order_id)"
BY_COUNTRY = f"{REVENUE} JOIN customers c ON c.customer_id = o.customer_id"
BY_GENRE = (
    "FROM orders o JOIN order_lines l ON l.order_id = o.order_id "
    "JOIN books b ON b.book_id = l.book_id JOIN genres g ON g.genre_id = b.genre_id"
)


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    return Bookshop(tmp_path_factory.mktemp("books")).ladder()


def test_several_ctes_in_a_fence_among_talk_run_whole(ladder):
    reply = """Let me think. With two steps:
```sql
WITH spend AS (SELECT customer_id, SUM(total) AS spent FROM orders GROUP BY customer_id),
ranked AS (SELECT spent, ROW_NUMBER() OVER (ORDER BY spent) AS place FROM spend)
SELECT spent FROM ranked WHERE place = (SELECT (COUNT(*) + 1) / 2 FROM spend);
```
That should do it."""
    outcome = ask(ladder, Request("q", "the zorblat figure"), occasion(), Scripted(replies=[reply]))
    assert (outcome.source, outcome.unreviewed) == ("model", True)
    assert ladder.source.run(outcome.sql).rows == [[150]]


def test_a_model_that_never_writes_sql_stops_at_the_limit(ladder):
    model = Scripted(replies=[f"SELECT ghost{n} FROM orders" for n in range(9)])
    outcome = ask(ladder, Request("q", "the zorblat figure"), occasion(), model)
    assert len(model.prompts) == 1 + ladder.max_repairs("medium")
    assert "no column ghost2" in outcome.reason


def test_an_error_goes_back_with_the_query_and_the_prompt_begins_the_same(ladder):
    model = Scripted(replies=["SELECT FROB(total) FROM orders", "SELECT MAX(total) FROM orders"])
    model.replies.insert(0, '{"item": "none"}')
    assert isinstance(ask(ladder, Request("q", "the zorblat figure"), occasion(), model), Query)
    assert model.prompts[2].startswith(model.prompts[1])
    assert "SELECT FROB(total)" in model.prompts[2]
    assert "no such function" in model.prompts[2]


@pytest.mark.parametrize(
    ("text", "reply", "rows"),
    [
        (
            "number of different countries",
            "SELECT COUNT(*) FROM (SELECT DISTINCT t.country FROM customers) t",
            [[2]],
        ),
        (
            "percentage of customers in Norway",
            "SELECT 1.0 * SUM(country = 'Norway') / COUNT(*) FROM customers",
            [[50]],
        ),
    ],
)
def test_a_slip_with_one_meaning_is_mended(ladder, text, reply, rows):
    assert sorted(answer(ladder, text, reply)) == rows


@pytest.mark.parametrize(
    ("text", "reply", "reason"),
    [
        ("number of customers", "SELECT COUNT(*) FROM books", "about customers"),
        ("revenue by genre", f"{REVENUE} GROUP BY date(order_date)", "about genres"),
        ("the biggest order", "SELECT total FROM orders LIMIT 1", "highest or lowest"),
        ("names of customers", "SELECT customer_id FROM customers", "asks for names"),
        ("the zorblat", "SELECT SUM(total) = SUM(total) FROM orders", "compared with itself"),
        ("the zorblat", "SELECT date(order_date), SUM(total) FROM orders", "no GROUP BY"),
    ],
)
def test_a_query_of_another_shape_than_the_request_is_refused(ladder, text, reply, reason):
    outcome = ask(ladder, Request("q", text), occasion(), Scripted(replies=[reply] * 9))
    assert reason in outcome.reason


def test_the_prompt_holds_what_the_words_name(ladder):
    model = Scripted(replies=["CANNOT"])
    ask(ladder, Request("q", "median sales in America last month"), occasion(), model)
    notes = model.prompts[-1].split("Notes:")[1]
    assert "revenue = SUM(order_lines.quantity * order_lines.price)" in notes
    assert "customers.country = 'USA'" in notes
    assert "January 2025: orders.order_date >= :period_start" in notes


@pytest.mark.parametrize(
    "test",
    [
        "order_date >= '2024'",
        "YEAR(order_date) = 2024",
        "EXTRACT(YEAR FROM order_date) = '2024'",
        "strftime('%Y', order_date) = 2024",
        "DATE_FORMAT(order_date, '%Y') = '2024'",
        "order_date BETWEEN '2024-01-01' AND '2024-12-31'",
        "order_date BETWEEN '2024-01-01' AND '2025-01-01'",
        "order_date > '2023-12-31' AND order_date <= '2024-12-31'",
        "order_date LIKE '2024%'",
        "order_date = 2024",
        "order_date BETWEEN :period_start AND :period_end",
        "order_date >= date('now', '-1 year')",
        "YEAR(order_date) = 2023",
        "1 = 1",
    ],
)
def test_the_period_is_the_one_that_code_worked_out(ladder, test):
    assert answer(ladder, "revenue in 2024", f"{REVENUE} WHERE {test}") == [[245]]


def test_a_period_with_no_end_gets_one_whatever_else_the_words_say(ladder):
    reply = f"{REVENUE} WHERE order_date >= '2024'"
    assert answer(ladder, "the final word on revenue in 2024", reply) == [[245]]


def test_a_period_that_applies_to_a_first_date_is_left_where_it_is(ladder):
    reply = (
        "SELECT COUNT(*) FROM (SELECT MIN(order_date) AS first FROM orders GROUP BY customer_id) "
        "WHERE first BETWEEN '2024-01-01' AND '2024-12-31'"
    )
    query = ask(ladder, Request("q", "newcomers"), occasion("2024"), Scripted(replies=[reply]))
    for period, count in (("2024", 2), ("2025", 0)):
        assert ladder.source.run(query.sql, bind(query, occasion(period), {})).rows == [[count]]


def test_a_relative_period_becomes_parameters(ladder):
    reply = f"{REVENUE} WHERE YEAR(order_date) = 2025 AND MONTH(order_date) = 1"
    query = ask(ladder, Request("q", "revenue last month"), occasion(), Scripted(replies=[reply]))
    assert "2025" not in query.sql
    assert ladder.source.run(query.sql, bind(query, occasion(), {})).rows == [[200]]


def test_the_reports_period_applies_to_events_only(ladder):
    assert answer(ladder, "zorblat", "SELECT SUM(quantity) FROM order_lines", period="2024-06") == [
        [6]
    ]
    assert answer(ladder, "zorblat", "SELECT MAX(pages) FROM books", period="2024-06") == [[301]]


def test_both_periods_of_a_comparison_move_with_the_report(ladder):
    def part(month):
        return f"SUM(CASE WHEN strftime('%Y-%m', order_date) = '{month}' THEN total END)"

    model = Scripted(replies=[f"SELECT {part('2024-06')} - {part('2023-06')} FROM orders"])
    request = Request("q", "zorblat against the same period last year")
    query = ask(ladder, request, occasion("2024-06"), model)
    assert ladder.source.run(query.sql, bind(query, occasion("2024"), {})).rows == [[235]]


@pytest.mark.parametrize(
    ("question", "reply", "rows"),
    [
        ("revenue", "SELECT SUM(revenue) FROM orders", [[455]]),
        ("revenue in Norway", "SELECT revenue FROM Order_Line WHERE country = 'Norway'", [[280]]),
        ("Poetry units", 'SELECT units FROM books WHERE genres.name = "Poetry"', [[5]]),
        (
            "Crime units",
            "SELECT SUM(quantity) FROM order_lines l JOIN genres g ON g.genre_id = l.book_id "
            "WHERE g.name = 'Crime'",
            [[20]],
        ),
        ("zorblat", "SELECT TOP 1 title FROM books ORDER BY pages DESC", [["Nightjar"]]),
        ("zorblat", "SELECT SUM(quantity) / COUNT(*) FROM order_lines", [[3.125]]),
        ("zorblat", "SELECT MAX(QUARTER(order_date)) FROM orders", [[4]]),
        (
            "Crime revenue",
            "SELECT revenue FROM orders "
            "WHERE genre_id = (SELECT genre_id FROM genres WHERE name = 'Crime')",
            [[400]],
        ),
        ("number of orders", f"SELECT COUNT(*) {BY_GENRE}", [[6]]),
        ("top 2 books by pages", "SELECT pages FROM books ORDER BY pages DESC", [[301], [120]]),
        (
            "median order total",
            "SELECT AVG(total) FROM (SELECT total FROM orders ORDER BY total LIMIT 2 - "
            "(SELECT COUNT(*) FROM orders) % 2 OFFSET (SELECT (COUNT(*) - 1) / 2 FROM orders))",
            [[60]],
        ),
    ],
)
def test_code_mends_what_it_can_without_another_call(ladder, question, reply, rows):
    assert answer(ladder, question, reply, "CANNOT") == rows


@pytest.mark.parametrize("name", ["US", "usa", "America", "美国"])
def test_another_name_for_a_value_becomes_the_stored_one(ladder, name):
    assert answer(ladder, f"revenue in {name}", f"{BY_COUNTRY} WHERE country = '{name}'") == [[175]]


def test_a_value_that_is_not_stored_is_never_a_silent_zero(ladder):
    reason = answer(ladder, "revenue in Narnia", f"{BY_COUNTRY} WHERE country = 'Narnia'")
    assert "holds no value 'Narnia'" in reason


@pytest.mark.parametrize(
    ("question", "reply", "lacking"),
    [
        (
            "customers by loyalty tier",
            "SELECT country, COUNT(*) FROM customers GROUP BY 1",
            "loyalty tier",
        ),
        ("gross margin", f"{REVENUE}", "margin"),
        ("客户满意度", "SELECT AVG(total) FROM orders", "满意"),
        ("customers by zodiac", "SELECT country, COUNT(*) FROM customers GROUP BY 1", "zodiac"),
        ("average age of customers", "SELECT AVG(customer_id) AS age FROM customers", "age"),
    ],
)
def test_no_column_stands_in_for_what_the_data_lack(ladder, question, reply, lacking):
    assert lacking in answer(ladder, question, reply)


def test_a_count_need_not_use_a_metric_that_only_shares_a_stem(ladder):
    reply = "SELECT COUNT(*) FROM orders"
    assert answer(ladder, "how many times did we close a sale, all told", reply) == [[6]]


def test_a_synonym_is_no_stand_in(ladder):
    reply = "SELECT country AS nation, COUNT(*) FROM customers GROUP BY 1"
    assert answer(ladder, "customers by nation", reply) == [["Norway", 2], ["USA", 2]]


@pytest.mark.parametrize(
    ("question", "reply", "problem"),
    [
        ("median revenue in Norway", REVENUE, "leaves out"),
        ("zorblat of orders with a total over 50", "SELECT SUM(total) FROM orders", "50"),
        ("revenue", "SELECT SUM(total) FROM orders", "definition revenue"),
        ("revenue", f"{BY_COUNTRY} WHERE country = 'Norway'", "does not ask"),
        ("revenue", f"{REVENUE} WHERE order_date >= '2024-03-01'", "not in the request"),
        ("revenue except Norway", f"{BY_COUNTRY} WHERE country = 'Norway'", "leaves something"),
        ("Norway's share of revenue", f"{BY_COUNTRY} WHERE country = 'Norway'", "percentage"),
        ("revenue by month", REVENUE, "each period"),
        ("revenue", f"{BY_COUNTRY} GROUP BY c.country", "a row for each"),
        ("customers by country", "SELECT country, COUNT(*) FROM customers", "no GROUP BY"),
        ("zorblat", "SELECT AVG(customer_id) FROM orders", "is a key"),
        ("zorblat", "SELECT total, COUNT(*) FROM (SELECT total FROM orders)", "no GROUP BY"),
        ("zorblat", "SELECT 42 AS zorblat", "reads no table"),
        ("zorblat", 'SELECT SUM("Zorblat") FROM orders', "no column"),
        ("zorblat", f"SELECT AVG(o.total) {BY_GENRE}", "repeats rows"),
        ("zorblat", f"WITH x AS (SELECT o.total {BY_GENRE}) SELECT SUM(total) FROM x", "repeats"),
        (
            "revenue from the Window shelf",
            f"{REVENUE} JOIN placements p ON p.book_id = l.book_id "
            "JOIN shelves s ON s.shelf_id = p.shelf_id WHERE s.label = 'Window'",
            "repeats rows",
        ),
    ],
)
def test_sql_that_runs_but_is_wrong_is_a_gap(ladder, question, reply, problem):
    assert problem in answer(ladder, question, reply)


@pytest.mark.parametrize(
    ("reply", "rows"),
    [
        (
            "SELECT SUM(o.total) FROM orders o JOIN (SELECT order_id, COUNT(*) AS n "
            "FROM order_lines GROUP BY order_id) k ON k.order_id = o.order_id WHERE k.n > 1",
            [[65]],
        ),
        (
            "SELECT p.shelf_id, SUM(b.pages) FROM books b JOIN placements p USING (book_id) "
            "GROUP BY p.shelf_id",
            [[1, 90], [2, 90], [3, 301]],
        ),
        (
            "WITH mean AS (SELECT AVG(total) AS m FROM orders) "
            "SELECT SUM(total) FROM orders, mean WHERE total > m",
            [[380]],
        ),
    ],
)
def test_a_join_that_repeats_nothing_is_accepted(ladder, reply, rows):
    assert answer(ladder, "zorblat", reply) == rows


def test_a_reply_that_runs_on_and_on_is_a_gap(ladder):
    assert "too deeply" in answer(ladder, "zorblat", f"{REVENUE} WHERE {'total > 0 AND ' * 1100} 1")


def test_a_real_model_gives_the_right_rows_or_a_gap(ladder, ollama_model):
    outcome = ask(ladder, Request("q", "number of books"), occasion(), ollama_model)
    if isinstance(outcome, Declined):
        assert "The model" in outcome.reason
    else:
        assert ladder.source.run(outcome.sql).rows == [[3]]
