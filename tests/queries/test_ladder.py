from dataclasses import replace

import pytest

from tests.helpers import Scripted
from tests.queries.bookshop import ask, occasion, placeholders
from ttgraph.errors import InputError
from ttgraph.plans.query import Declined
from ttgraph.reading.request import Request
from ttgraph.settings.sql import SqlSettings

SPREAD = "the spread of order totals"
SPREAD_SQL = "SELECT MAX(total) - MIN(total) FROM orders"
IN_JUNE = f"{SPREAD_SQL} WHERE order_date BETWEEN '2024-06-01' AND '2024-06-30'"
OWN_SQL = "SELECT COUNT(*) * 1000 FROM orders WHERE total > 0"
WINNER = ("top country by revenue", "that country's revenue")


class Named(Scripted):
    model: str = "small"


def sources(outcomes):
    return [getattr(outcome, "source", None) for outcome in outcomes]


def test_a_second_run_comes_from_the_lock_file_and_follows_the_period(shop):
    requests = placeholders("revenue", "SELECT COUNT(*) FROM books")
    outcomes, rows = shop.run(requests, "2024-06")
    assert (sources(outcomes), rows) == (["planner", "explicit"], [[[105]], [[3]]])
    written = shop.lock.path.stat()
    outcomes, rows = shop.run(requests, "2024-12")
    assert (sources(outcomes), rows) == (["locked", "explicit"], [[[100]], [[3]]])
    assert shop.lock.path.stat() == written
    assert "2024" not in shop.lock.path.read_text().split("shortcuts")[0].split("uses")[0]


def test_a_fully_locked_run_never_builds_the_planner(shop, monkeypatch):
    requests = placeholders(*WINNER, heading="Poetry")
    _, first = shop.run(requests, "2024-06")
    monkeypatch.delattr("ttgraph.queries.planning.Planning.planner")
    assert shop.run(requests, "2024-06")[1] == first


def test_a_run_without_a_period_has_entries_of_its_own(shop):
    requests = placeholders("revenue")
    shop.run(requests, "2024-06")
    assert shop.run(requests)[1] == [[[455]]]
    assert sources(shop.run(requests, "2024-05")[0]) == ["locked"]


def test_rewording_a_sentence_keeps_the_entry_and_a_new_heading_does_not(shop):
    shop.run(placeholders("units", heading="Poetry", before="We sold "))
    reworded = placeholders("Units", heading="Poetry", before="Happily, we sold ")
    outcomes, rows = shop.run(reworded)
    assert (sources(outcomes), rows) == (["locked"], [[[5]]])
    outcomes, rows = shop.run(placeholders("units", heading="Crime", before="We sold "))
    assert (sources(outcomes), rows) == (["planner"], [[[20]]])
    assert len(shop.lock.read().entries) == 1


def test_a_locked_reference_follows_the_new_winner(shop):
    assert shop.run(placeholders(*WINNER), "2024-06")[1][1] == [[80]]
    outcomes, rows = shop.run(placeholders("number of books", *WINNER), "2024-12")
    assert sources(outcomes) == ["planner", "locked", "locked"]
    assert (rows[1][0][0], rows[2]) == ("USA", [[100]])


def test_a_reference_lapses_with_its_antecedent(shop):
    shop.run(placeholders(*WINNER), "2024-06")
    outcomes, _ = shop.run(placeholders("top country by units", WINNER[1]), "2024-06")
    assert sources(outcomes) == ["planner", "planner"]


def test_an_entry_lapses_only_when_a_definition_that_it_uses_changes(shop):
    requests = placeholders("sales", "number of books")
    shop.run(requests)
    shop.definitions = shop.definitions.replace("order_lines.price)", "order_lines.price * 2)")
    outcomes, rows = shop.run(requests)
    assert (sources(outcomes), rows[0]) == (["planner", "locked"], [[910]])


def test_an_entry_lapses_when_a_remembered_name_changes(shop):
    shop.aliases = {"takings": "revenue"}
    assert shop.run(placeholders("takings"))[1] == [[[455]]]
    shop.aliases = {"takings": "units"}
    assert shop.run(placeholders("takings"))[1] == [[[25]]]


def test_approval_survives_other_columns_and_lapses_with_a_used_one(shop):
    requests = placeholders("total pages")
    shop.run(requests)
    assert shop.approve(requests).approved_at
    shop.change("ALTER TABLE books ADD COLUMN isbn TEXT")
    assert shop.run(requests)[0][0].approved_by == "Ann"
    shop.change("ALTER TABLE books DROP COLUMN pages; ALTER TABLE books ADD pages REAL DEFAULT 1")
    [outcome], rows = shop.run(requests)
    assert (outcome.source, outcome.approved_by, rows) == ("planner", None, [[[3]]])


def test_edited_sql_is_used_and_loses_its_approval(shop):
    requests = placeholders("total pages")
    shop.approve(requests)
    shop.edit_lock("SUM(", "MAX(")
    for _ in range(2):
        [outcome], rows = shop.run(requests)
        assert (rows, outcome.approved_by, outcome.reading) == ([[[301]]], None, "")
    assert "approved_by" not in shop.lock.path.read_text()


def test_edited_sql_passes_the_guard(shop):
    requests = placeholders("total pages")
    shop.approve(requests, sql=OWN_SQL)
    shop.edit_lock(OWN_SQL, "DELETE FROM orders")
    [outcome], _ = shop.run(requests)
    assert "refused" in outcome.reason


def test_locked_only_refuses_what_is_missing_or_has_lapsed(shop):
    shop.run(placeholders("revenue", "units"))
    shop.definitions = shop.definitions.replace("order_lines.price)", "order_lines.price * 2)")
    requests = placeholders("revenue", "units", "number of books", "SELECT 1")
    outcomes, _ = shop.run(requests, locked_only=True)
    assert sources(outcomes) == [None, "locked", None, "explicit"]
    assert "lapsed" in outcomes[0].reason
    assert outcomes[2].final
    assert "not in the lock file" in outcomes[2].reason


def test_a_models_query_is_locked_with_parameters_and_stays_unreviewed(shop):
    requests, model = placeholders(SPREAD), Scripted(replies=[IN_JUNE])
    outcomes, rows = shop.run(requests, "2024-06", model)
    assert (sources(outcomes), rows) == (["model"], [[[55]]])
    [outcome], rows = shop.run(requests, "2024", model)
    assert (outcome.source, outcome.unreviewed, rows) == ("locked", True, [[[75]]])
    assert len(model.prompts) == 1
    shop.approve(requests, period="2024")
    assert not shop.run(requests, "2024")[0][0].unreviewed


def test_a_models_query_refers_to_an_earlier_answer_by_a_parameter(shop):
    requests = placeholders(WINNER[0], "that country's zorblat")
    sql = "SELECT MAX(total) FROM orders JOIN customers USING (customer_id) WHERE country = "
    model = Scripted(replies=[f"{sql}'Norway'", f"{sql}:earlier_1"])
    assert shop.run(requests, "2024-06", model)[1][1] == [[80]]
    outcomes, rows = shop.run(requests, "2024-12")
    assert (outcomes[1].source, rows[1]) == ("locked", [[100]])


def test_sql_that_still_holds_the_periods_dates_is_not_locked(shop):
    sql = f"{SPREAD_SQL} WHERE order_date >= '2024-06-10' AND order_date < :period_end"
    requests = placeholders(f"{SPREAD}, leaving out the early days")
    outcomes, _ = shop.run(requests, "2024-06", Scripted(replies=[sql]))
    assert sources(outcomes) == ["model"]
    assert not shop.lock.path.exists()


def test_a_persons_sql_with_the_periods_dates_is_refused(shop):
    with pytest.raises(InputError, match=":period_start"):
        shop.approve(placeholders(SPREAD), period="2024-06", sql=IN_JUNE)
    assert shop.approve(placeholders(f"{SPREAD} in June 2024"), period="2024-06", sql=IN_JUNE)


def test_a_persons_sql_that_has_lapsed_is_a_gap_and_is_kept(shop):
    requests = placeholders("revenue")
    shop.approve(requests, sql=OWN_SQL)
    assert shop.run(requests)[1] == [[[6000]]]
    shop.definitions = shop.definitions.replace("order_lines.price)", "order_lines.price * 2)")
    [outcome], _ = shop.run(requests)
    assert outcome.final
    assert "ttgraph review" in outcome.reason
    shop.run(placeholders("units"))
    assert OWN_SQL in shop.lock.path.read_text()


def test_an_approved_query_answers_the_same_words_or_the_same_plan(shop):
    shop.approve(placeholders(SPREAD), sql=SPREAD_SQL, everywhere=True)
    shop.approve(placeholders("revenue by country"))
    texts = [f"  {SPREAD.upper()}?", "sales for each country", f"{SPREAD} in Norway", "units"]
    outcomes = shop.ladder().resolve([Request(text, text) for text in texts], occasion())
    assert sources(outcomes.values()) == ["verified", "verified", None, "planner"]


def test_a_query_approved_for_all_time_does_not_answer_for_a_period(shop):
    shop.approve(placeholders(SPREAD), sql=SPREAD_SQL, everywhere=True)
    shop.approve(placeholders("revenue"))
    outcomes, rows = shop.run(placeholders(SPREAD, "revenue"), "2024-06")
    assert (sources(outcomes), rows[1]) == ([None, "planner"], [[105]])


def test_only_an_approved_query_becomes_an_example(shop):
    def prompt():
        model = Scripted(replies=["CANNOT"])
        ask(shop.ladder(), Request("q", f"{SPREAD} in Norway"), occasion(), model)
        return model.prompts[-1]

    requests = placeholders(SPREAD)
    assert shop.run(requests, model=Scripted(replies=[SPREAD_SQL]))[1] == [[[190]]]
    assert "MAX(" not in prompt()
    shop.approve(requests)
    assert "MAX(" in prompt()
    shop.change("ALTER TABLE orders DROP COLUMN total; ALTER TABLE orders ADD total INTEGER")
    assert "MAX(" not in prompt()


def test_forgetting_drops_the_entry_and_the_approval(shop):
    requests = placeholders("revenue")
    shop.approve(requests, sql=OWN_SQL)
    shop.ladder().forget(requests[0], occasion(), shop.lock, requests)
    outcomes, rows = shop.run(requests)
    assert (sources(outcomes), rows) == (["planner"], [[[455]]])


def test_a_model_is_not_asked_again_where_it_failed_unless_told_to(shop):
    requests, model = placeholders(SPREAD), Named(replies=["SELECT nothing FROM orders"])
    shop.run(requests, model=model)
    calls = len(model.prompts)
    [outcome], _ = shop.run(requests, model=model)
    assert isinstance(outcome, Declined)
    assert "--retry" in outcome.reason
    assert len(model.prompts) == calls
    shop.settings = SqlSettings(retry_failed=True)
    assert shop.run(requests, model=Named(replies=[SPREAD_SQL]))[1] == [[[190]]]


def test_a_model_is_not_asked_to_choose_between_close_readings(shop):
    shop.change("""CREATE TABLE trips (id INTEGER PRIMARY KEY, origin TEXT, destination TEXT);
        INSERT INTO trips VALUES (1, 'Paris', 'Rome'), (2, 'Rome', 'Paris')""")
    model = Named(replies=["SELECT COUNT(*) FROM trips WHERE origin = 'Paris'"])
    [outcome], _ = shop.run(placeholders("number of Paris trips"), model=model)
    assert len(outcome.readings) == 2
    assert not model.prompts


def test_another_model_is_asked_where_one_failed(shop):
    shop.run(placeholders(SPREAD), model=Named(replies=["I don't know."]))
    larger = Named(model="large", replies=[SPREAD_SQL])
    assert shop.run(placeholders(SPREAD), model=larger)[1] == [[[190]]]


def test_a_run_does_not_undo_an_approval_made_while_it_ran(shop):
    requests, ladder = placeholders("revenue", "units"), shop.ladder()
    outcomes = ladder.resolve(requests, occasion(), shop.lock)
    shop.approve(requests, sql=OWN_SQL)
    ladder.keep(shop.lock, requests, outcomes, occasion())
    assert shop.run(requests)[1] == [[[6000]], [[25]]]


def test_each_report_of_a_batch_is_limited_and_has_entries_of_its_own(shop):
    requests = [
        *placeholders("revenue", SPREAD_SQL),
        replace(placeholders("revenue")[0], key="all", company_wide=True),
    ]
    shop.run(requests)
    for country, source, revenue in (("USA", "planner", 175), ("Norway", "locked", 280)):
        when = replace(occasion(country=country), each=("country",))
        outcomes, rows = shop.run(requests, when)
        assert sources(outcomes) == [source, None, "locked"]
        assert rows == [[[revenue]], None, [[455]]]
        assert ":country" in outcomes[1].reason
    outcomes, rows = shop.run(requests)
    assert (outcomes[0].source, rows[0]) == ("locked", [[455]])


def test_a_models_query_in_a_batch_must_take_the_parameter(shop):
    when = replace(occasion(country="USA"), each=("country",))
    limited = f"{SPREAD_SQL} JOIN customers USING (customer_id) WHERE country = :country"
    model = Scripted(replies=[SPREAD_SQL, limited])
    assert shop.run(placeholders(SPREAD), when, model)[1] == [[[90]]]
    assert "leaves out :country" in model.prompts[1]
