"""Data that change after a report was locked."""

import json
import re
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.execution.results import figures, on_every_engine
from ttgraph import Agent
from ttgraph.batch.job import Job, run_job
from ttgraph.batch.preparation import Order, prepare

ASKED = ("revenue", "revenue in Peru", "revenue in Chile")
JUNE = "'2024-06-02'"


def after(database, change, *requests, **more):
    """The locked report after a change. Before it, nothing is amiss."""
    first = database.report(*requests, **more)
    assert (first.status, first.warnings) == ("answered", ()), first.text
    database.execute(change)
    report = database.report(*requests, locked=True, **more)
    assert all(
        warning in Path("out.md").read_text("utf-8").replace("\\", "")
        for warning in report.warnings
    )
    return report


@on_every_engine
def test_a_repeated_key_is_a_gap_only_where_it_would_count_twice(database):
    database.open_shop()
    report = after(database, "INSERT INTO customers VALUES (1, 'Ann', 'Peru')", *ASKED)
    assert figures(report) == [70, None, 60]
    [warning] = report.warnings
    assert "customers.customer_id is not unique" in warning and "1 value, such as 1." in warning
    assert report.placeholders[1].error == warning


@pytest.mark.parametrize(
    ("row", "expected", "cause"),
    [
        ("customers VALUES (1, 'Ann', 'Peru')", [70, None, 60], "is not unique"),
        ("customers VALUES (2, 'Di', 'peru')", [70, None, None], "“peru”"),
        ("orders VALUES (6, 1, '15/06/2024', 1)", [None, None, 60], "“15/06/2024”"),
        (f"orders VALUES (6, 1, {JUNE}, '1,200.50')", [None, None, 60], "“1,200.50”"),
        (f"orders VALUES (6, 9, {JUNE}, 1)", [71, 10, 60], "has no match in customers"),
        ("orders VALUES (6, 1, NULL, 1)", [70, 10, 60], "has no date in 1 row"),
    ],
)
def test_entries_of_a_version_1_lock_file_are_checked_too(database, row, expected, cause):
    database.open_shop()
    shutil.copy(Path(__file__).with_name("version-1.lock"), "t.md.lock")
    database.execute(f"INSERT INTO {row}")
    report = database.report(*ASKED, locked=True)
    assert figures(report) == expected
    assert cause in " ".join(report.warnings)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("INSERT INTO customers VALUES (1, 'Ann', 'Chile')", "customer_id is not unique"),
        ("INSERT INTO orders VALUES (6, 2, '15.6.24', 1)", "such as “15.6.24”"),
        ("UPDATE orders SET order_date = '6/' || order_id || '/24'", "period cannot be applied"),
    ],
)
def test_a_first_run_names_the_fault_too(database, change, cause):
    database.open_shop()
    database.execute(f"{change}; ALTER TABLE orders RENAME order_date TO created_at")
    report = database.report("revenue in Chile", "SELECT customers.country, revenue FROM metrics")
    assert [each.error for each in report.placeholders if cause not in each.error] == []


@on_every_engine
def test_a_row_that_was_loaded_twice_gets_a_warning(database):
    database.open_shop()
    report = after(database, "INSERT INTO orders VALUES (3, 2, '2024-06-30', 21)", "revenue")
    assert "unique: orders.order_id" in next(Path().glob("t*.lock")).read_text()
    assert "orders.order_id repeats 1 value, such as 3" in report.warnings[0]


def test_several_rows_for_each_order_are_no_fault_unless_they_are_copies(database):
    database.open_shop()
    database.execute("INSERT INTO orders VALUES (3, 2, '2024-06-30', 1)")
    report = after(database, "INSERT INTO orders VALUES (3, 2, '2024-06-30', 1)", "revenue")
    assert "orders.order_id repeats" in report.warnings[0]


@on_every_engine
def test_keys_with_no_match_and_rows_with_no_date_get_warnings(database):
    database.open_shop()
    added = "(6, 9, '2024-06-02', 1), (7, 8, '2024-01-02', 1), (8, NULL, '2024-06-02', 1)"
    added += ", (9, 1, NULL, 1)"
    report = after(database, f"INSERT INTO orders VALUES {added}", *ASKED)
    assert figures(report) == [72, 10, 60]
    assert sorted(report.warnings) == [
        "orders.customer_id has no match in customers in 1 row, such as 9. Figures that need "
        "customers leave such rows out, or show them with no name.",
        "orders.order_date has no date in 1 row, such as the one with order_id 9. Such rows are in "
        "no period.",
    ]


def test_a_date_that_is_still_to_come_is_no_fault(database):
    database.open_shop()
    database.execute(
        "ALTER TABLE orders ADD ship_date DATE; UPDATE orders SET ship_date = order_date"
    )
    asked = (
        "SELECT COUNT(*) FROM orders WHERE ship_date >= :period_start AND ship_date < :period_end"
    )
    report = after(database, "UPDATE orders SET ship_date = NULL WHERE order_id = 2", asked)
    assert (figures(report), report.warnings) == ([2], ())


@on_every_engine
def test_a_date_in_another_form_is_a_gap(database):
    database.open_shop(date="VARCHAR(30)")
    added = "(6, 2, '15/06/2024', 1), (7, 2, '16/06/2024', 1)"
    report = after(database, f"INSERT INTO orders VALUES {added}", *ASKED)
    assert figures(report)[::2] == [None, None]
    assert "orders.order_date is not written like 2024-06-30 in 2 rows, such as “15/06/2024”" in (
        report.placeholders[0].error
    )


@on_every_engine
def test_a_word_for_no_date_is_in_no_period(database):
    database.open_shop(date="VARCHAR(30)")
    asked = ("revenue", "revenue since 2024-07-01")
    report = after(database, "INSERT INTO orders VALUES (6, 2, 'unknown', 1)", *asked)
    assert figures(report) == [70, 80]
    assert "has no date in 1 row" in report.warnings[0]


def test_month_and_day_that_swap_places_are_a_gap(database):
    database.open_shop(date="TEXT")
    database.execute("UPDATE orders SET order_date = STRFTIME('%d/%m/%Y', order_date)")
    report = after(database, "INSERT INTO orders VALUES (6, 2, '06/15/2024', 1)", "revenue")
    assert "not written like 30/06/2024 in 1 row, such as “06/15/2024”" in report.warnings[0]


def test_text_among_numbers_is_a_gap_only_in_its_own_period(database):
    database.open_shop()
    report = after(database, "INSERT INTO orders VALUES (6, 2, '2024-06-02', '1,200.50')", *ASKED)
    assert figures(report) == [None, 10, None]
    assert "orders.amount holds text" in report.warnings[0]
    assert "in 1 row, such as “1,200.50”" in report.warnings[0]
    july = database.report(*ASKED, period="2024-07", locked=True)
    assert (figures(july)[0], july.warnings) == (80, ())


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "mysql"])
def test_a_column_of_numbers_in_text_is_checked_on_every_engine(database):
    database.open_shop(amount="VARCHAR(20)")
    report = after(
        database, "INSERT INTO orders VALUES (6, 2, '2024-06-02', '$3')", "highest amount"
    )
    assert "in 1 row, such as “$3”" in report.placeholders[0].error


def test_an_empty_text_among_numbers_is_missing(database):
    database.open_shop()
    asked = ("revenue", "average amount", "highest amount", "number of orders with amount over 15")
    report = after(database, "UPDATE orders SET amount = '' WHERE order_id = 3", *asked)
    assert figures(report) == [50, 25, 40, 1]
    assert "It counts as missing" in report.warnings[0]


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgres"])
def test_a_new_spelling_is_a_gap_in_words_and_as_a_parameter(database):
    database.open_shop()
    asked = (*ASKED, "revenue in the country", "table: revenue by country")
    change = "UPDATE customers SET country = 'CHILE ' WHERE customer_id = 3"
    report = after(database, change, *asked, params={"country": "Chile"})
    assert figures(report)[:4] == [70, 10, None, None]
    assert (
        "customers.country spells “Chile” in another way in 1 row, such as “CHILE ”"
        in report.warnings[0]
    )
    assert "spells one value in several ways in 2 rows" in report.warnings[1]


@pytest.mark.parametrize(
    ("rows", "spelling", "left", "warning"),
    [
        ("customer_id = 3", "Chíle", 20, "much like “Chile” in 1 row, such as “Chíle”"),
        ("customer_id = 3", "C.H.I.L.E.", 20, "such as “C.H.I.L.E.”"),
        ("customer_id > 1", "CL", None, "customers.country does not hold “Chile” in any row"),
        ("customer_id = 3", "Chile-", 20, ""),
    ],
)
def test_a_value_that_may_have_a_new_name_gets_a_warning(database, rows, spelling, left, warning):
    database.open_shop()
    report = after(database, f"UPDATE customers SET country = '{spelling}' WHERE {rows}", *ASKED)
    assert figures(report) == [70, 10, left]
    assert len(report.warnings) == bool(warning) and warning in "".join(report.warnings)


@pytest.mark.parametrize("engine", ["mysql", "mariadb"])
def test_a_spelling_that_the_engine_takes_for_the_same_is_no_fault(database):
    database.open_shop()
    report = after(database, "UPDATE customers SET country = 'CHILE' WHERE customer_id = 3", *ASKED)
    assert (figures(report), report.warnings) == ([70, 10, 60], ())


def test_a_third_value_in_a_column_of_yes_and_no_is_a_gap(database):
    database.open_shop()
    database.execute("ALTER TABLE orders ADD paid BOOLEAN DEFAULT 1")
    asked = "SELECT COUNT(*) FROM orders WHERE paid = TRUE"
    report = after(database, "UPDATE orders SET paid = 2 WHERE order_id = 1", asked)
    assert "orders.paid is read as yes or no" in report.warnings[0]


def test_the_authors_sql_runs_as_written_and_gets_the_warning(database):
    database.open_shop()
    joined = "FROM customers c JOIN orders o USING (customer_id)"
    asked = (f"SELECT SUM(o.amount) {joined}", f"SELECT MAX(o.amount) {joined}")
    report = after(database, "INSERT INTO customers VALUES (2, 'Bob', 'Chile')", *asked)
    assert figures(report) == [175, 80]
    assert "customers.customer_id is not unique" in report.warnings[0]


def test_a_test_that_picks_one_row_for_each_key_makes_it_unique(database):
    database.open_shop()
    asked = (
        "SELECT SUM(amount) FROM orders o JOIN customers c ON c.customer_id = o.customer_id"
        " WHERE c.name <> 'old'"
    )
    report = after(database, "INSERT INTO customers VALUES (2, 'old', 'Chile')", asked)
    assert (figures(report), report.warnings) == ([155], ())


@pytest.mark.parametrize(("checks", "warnings"), [("warn", 1), ("none", 0)])
def test_the_setting_lets_a_figure_through(database, checks, warnings):
    database.open_shop()
    change = "INSERT INTO customers VALUES (1, 'Ann', 'Peru')"
    report = after(database, change, "revenue in Peru", sql={"checks": checks})
    assert (figures(report), len(report.warnings)) == ([20], warnings)


def test_a_question_is_checked_and_told_in_its_own_language(database):
    database.open_shop()
    database.execute("INSERT INTO orders VALUES (6, 2, '2024-06-02', '1,200.50')")
    with database.agent("  销售额: {sql: SUM(orders.amount)}\n") as agent:
        answer = agent.ask("2024年6月的销售额")
    assert answer.status == "failed"
    assert "orders.amount 有 1 行是不能当作数字的文本，例如“1,200.50”" in answer.text


def test_the_example_raises_no_alarm(example):
    with Agent(model=None, memory={"embedder": "none"}) as agent:
        report = agent.report("monthly.md", "out.md", "2025-06")
    assert (report.status, report.warnings) == ("answered", ())


def test_a_batch_checks_once_and_each_report_says_when_it_was_read(database, queries_run):
    database.open_shop()
    Path("t.md").write_text("{{ revenue in the country }}")
    order = Order(Path("t.md"), ["country"], period="2024-06", outs=["out/{country}.md"])
    with database.agent(time_zone="Asia/Shanghai") as agent:
        jobs, _ = prepare(agent, order)
        queries_run.clear()
        sent = [Job(**json.loads(json.dumps(asdict(job)))) for job in jobs]
        assert [run_job(agent, job).status for job in sent] == ["made", "made"]
    assert [sql for sql in queries_run if "orders" in sql and "SUM(" not in sql] == []
    assert re.search(r"as of [-\d]+ [:\d]+ Asia/Shanghai", Path("out/Peru.md").read_text())


BY_COUNTRY = "SELECT customers.country, revenue FROM metrics"


@on_every_engine
def test_a_table_that_was_loaded_twice_keeps_its_key_and_is_a_gap(database):
    database.open_shop()
    database.execute("INSERT INTO customers SELECT * FROM customers")
    report = database.report("revenue in Chile", BY_COUNTRY)
    assert figures(report) == [None, None]
    assert all("customers.customer_id is not unique" in each.error for each in report.placeholders)
    assert "such as 1." in report.placeholders[1].error


def test_a_join_that_loses_many_of_its_matches_is_kept_and_warned_of(database):
    database.open_shop()
    report = after(database, "DELETE FROM customers WHERE customer_id = 1", BY_COUNTRY)
    assert sorted(figures(report)[0], key=str) == [["Chile", 60], [None, 10]]
    [warning] = report.warnings
    assert "orders.customer_id has no match in customers in 1 row, such as 1." in warning
