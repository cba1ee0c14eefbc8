"""The steps before raw SQL: a choice among meanings, and a query over `metrics`."""

import json

import pytest

from tests.helpers import Scripted, write
from tests.queries.bookshop import Bookshop, ask, occasion
from ttgraph.models import open_embedder
from ttgraph.plans import Declined, bind
from ttgraph.reading import Request

NONE = json.dumps({"item": "none"})
MORE = """\
  margin pool: {formula: revenue - units}
"""


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    shop = Bookshop(tmp_path_factory.mktemp("books"))
    shop.definitions = shop.definitions.replace("dimensions:", MORE + "dimensions:")
    return shop.ladder()


def choice(label):
    return json.dumps({"item": label})


REVENUE = [choice("revenue"), '{"synonyms": true}']


def run(ladder, text, *replies, period=None):
    model = Scripted(replies=list(replies))
    outcome = ask(ladder, Request("q", text), occasion(period), model)
    if isinstance(outcome, Declined):
        return outcome, None, model.prompts
    rows = ladder.source.run(outcome.sql, bind(outcome, occasion(period), {})).rows
    return outcome, rows, model.prompts


def test_a_chosen_meaning_is_read_by_the_reader_and_said(ladder):
    query, rows, prompts = run(ladder, "haul by country", *REVENUE)
    assert (rows, len(prompts)) == ([["Norway", 280], ["USA", 175]], 2)
    assert (query.source, query.unreviewed) == ("model", True)
    assert 'taking "haul" as the metric revenue' in query.reading
    assert "SELECT" not in prompts[0]


def test_a_choice_that_the_model_does_not_confirm_is_not_used(ladder):
    replies = [choice("country"), '{"synonyms": false}', "CANNOT"]
    _, rows, prompts = run(ladder, "revenue by timezone", *replies)
    assert (rows, "country (USA, Norway)" in prompts[1]) == (None, True)


def test_a_known_subject_is_not_offered_what_bears_no_trace_of_it(shop):
    shop.change("CREATE TABLE rents (rent_id INTEGER PRIMARY KEY, cost REAL)")
    outcome, _, prompts = run(shop.ladder(), "overheads by country", *REVENUE)
    assert isinstance(outcome, Declined)
    assert not any("revenue;" in prompt for prompt in prompts)


def test_a_query_over_metrics_is_compiled_and_moves_with_the_period(ladder):
    reply = "```sql\nSELECT AVG(revenue) AS x FROM (SELECT country, revenue FROM metrics)\n```"
    query, rows, prompts = run(ladder, "revenue evened out over country", reply, period="2024")
    assert (rows, query.unreviewed, bool(query.plan)) == ([[122.5]], True, True)
    assert "order_lines" not in prompts[-1]
    assert ladder.source.run(query.sql, bind(query, occasion("2025"), {})).rows == [[200]]


@pytest.mark.parametrize(
    ("text", "sql"),
    [
        ("revenue in Norway, twofold", "SELECT 2 * revenue FROM metrics"),
        ("revenue in 2024, twofold", "SELECT 2 * revenue FROM metrics"),
        ("revenue by country, twofold", "SELECT 2 * revenue FROM metrics"),
        ("revenue and units, twofold", "SELECT 2 * revenue FROM metrics"),
        ("revenue, twofold", "SELECT 2 * revenue - units FROM metrics"),
        ("revenue, twofold", "SELECT 2 * revenue FROM metrics WHERE country = 'USA'"),
        ("revenue, twofold", "SELECT 2 * revenue FROM metrics WHERE year = 2024"),
        ("revenue, twofold", "SELECT month, 2 * revenue FROM metrics"),
        ("revenue by zodiac", "SELECT country, revenue FROM metrics"),
        ("revenue from loyal readers", "SELECT revenue FROM metrics"),
        ("revenue from loyal readers", "SELECT SUM(quantity * price) FROM order_lines"),
        ("margin pool, twofold", "SELECT 2 * SUM(quantity * price - quantity) FROM order_lines"),
    ],
)
def test_what_drops_or_adds_something_is_a_gap(ladder, text, sql):
    assert run(ladder, text, sql)[1] is None


def test_raw_sql_is_asked_for_last(ladder):
    raw = "SELECT 2 * SUM(quantity * price) FROM order_lines"
    replies = [NONE, "SELECT twofold FROM metrics", raw]
    query, rows, prompts = run(ladder, "twofold revenue", *replies)
    assert (rows, query.plan, len(prompts)) == ([[910]], None, 3)
    assert ["order_lines" in prompt for prompt in prompts] == [False, False, True]


def test_raw_sql_must_keep_to_a_condition_that_always_applies(shop):
    shop.definitions = shop.definitions.replace("order_date}", "order_date, where: total < 200}")
    sql = "SELECT 2 * MAX(quantity) FROM order_lines"
    assert run(shop.ladder(), "the zorblat", sql)[1] is None
    kept = f"{sql} JOIN orders USING (order_id) WHERE total < 200"
    assert run(shop.ladder(), "the zorblat", kept)[1] == [[10]]


def test_what_a_model_chose_is_kept_for_the_review_and_others_build_on_it(shop):
    write("monthly.md", "Haul was {{ haul }}, a change of {{ change }} on last month.")
    with shop.agent(Scripted(replies=REVENUE)) as agent:
        found = agent.report("monthly.md", "out.md", "2024-06").placeholders
        assert [(each.rows, each.unreviewed) for each in found] == [([[105]], True), ([[65]], True)]
        review = agent.review("monthly.md", "2024-06")
        review.define(review.placeholders[0].meanings[0])
    assert [(each.source, each.unreviewed) for each in review.placeholders] == [
        ("planner", False)
    ] * 2


@pytest.mark.parametrize(
    ("words", "replies", "rows"),
    [
        ("haul", REVENUE, [["Norway", 280], ["USA", 175]]),
        ("revenue, twofold", ["SELECT 2 * revenue FROM metrics"], []),
    ],
)
def test_inside_a_section_a_models_work_is_for_each_row_or_a_gap(shop, words, replies, rows):
    write("monthly.md", f"{{{{ each: country }}}}\n\n{{{{ {words} }}}}\n\n{{{{ end }}}}")
    with shop.agent(Scripted(replies=replies)) as agent:
        assert sorted(agent.report("monthly.md", "out.md").placeholders[1].rows) == rows


def test_a_confirmed_choice_that_is_unlike_the_word_is_not_used(
    ladder, embedder_model, monkeypatch
):
    embedder = open_embedder(embedder_model)
    monkeypatch.setattr("ttgraph.queries.model.rung.open_embedder", lambda _: embedder)
    confirmed = [choice("country"), '{"synonyms": true}', "CANNOT", "CANNOT"]
    assert run(ladder, "revenue by homeland", *confirmed)[1] == [["Norway", 280], ["USA", 175]]
    assert run(ladder, "revenue by fragrance", *confirmed)[1] is None
