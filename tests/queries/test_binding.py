from datetime import date

import pytest

from ttgraph.errors import QueryError
from ttgraph.language.periods import Period
from ttgraph.plans.binding import bind, bindings_for, inline, read_back
from ttgraph.plans.query import Binding, Occasion, Query
from ttgraph.sources.result import Result

TODAY = date(2025, 2, 10)
JUNE = Occasion(TODAY, Period.of("month", date(2024, 6, 1)), {"Region": "East"})


def value(binding, occasion=JUNE, **answers):
    return bind(Query("", "planner", {"x": binding}), occasion, answers)["x"]


def test_the_authors_names_get_the_period_and_the_parameters():
    sql = "SELECT :period_start, :period_end, :previous_start, :last_year_end, :region, :as_of"
    values = bind(Query(sql, "explicit", bindings_for(sql, "sqlite")), JUNE, {})
    assert list(map(str, values.values())) == [
        *("2024-06-01", "2024-07-01", "2024-05-01", "2023-07-01", "East", "2025-02-10")
    ]


def test_a_relative_period_counts_from_the_report_or_else_from_today():
    last_month = Binding("period", "last month")
    assert value(last_month) == date(2024, 5, 1)
    assert value(last_month, Occasion(TODAY)) == date(2025, 1, 1)


def test_an_earlier_answer_gives_a_value_of_its_one_row():
    name = Binding("answer", "top", column=1)
    assert value(name, top=Result(["n", "name"], [[9, "Ann"]])) == "Ann"
    with pytest.raises(QueryError, match="several rows"):
        value(name, top=Result(["n", "name"], [[9, "Ann"], [9, "Bo"]]))


@pytest.mark.parametrize(
    ("binding", "message"),
    [
        (Binding("period"), "--period"),
        (Binding("period", "some day"), "not a period"),
        (Binding("param", "shop"), "--param shop=VALUE"),
        (Binding("answer", "gone"), "failed"),
        (Binding("answer", "empty"), "no data"),
    ],
)
def test_a_missing_value_is_an_error_that_says_which(binding, message):
    with pytest.raises(QueryError, match=message):
        value(binding, Occasion(TODAY), empty=Result(["n"], []))


def test_values_are_written_in_for_display():
    sql = "SELECT ':a', :a, 1-:n, :day, :unknown"
    values = {"a": "O'Neil\\", "n": -2, "day": TODAY}
    assert (
        inline(sql, values, "sqlite") == "SELECT ':a', 'O''Neil\\', 1-(-2), '2025-02-10', :unknown"
    )
    assert "'O''Neil\\\\', 1-(-2), DATE '2025-02-10'" in inline(sql, values, "mysql")


def test_a_reading_ends_on_the_periods_last_day():
    bindings = bindings_for("SELECT :period_start, :period_end", "sqlite")
    query = Query("", "planner", bindings, "Sales {a} from {period_start} to {period_end}")
    assert read_back(query, bind(query, JUNE, {})) == "Sales {a} from 2024-06-01 to 2024-06-30"
