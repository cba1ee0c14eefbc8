"""What a paragraph says of a part of a period, of a target, and of rows that are no group."""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.helpers import write
from ttgraph import Agent
from ttgraph.documents.prose import describe
from ttgraph.documents.prose.checker import check
from ttgraph.documents.prose.findings import find_facts
from ttgraph.language import Formatter, Period
from ttgraph.sources import Field, Result

EN = Formatter("en")
SHOP, UNITS = Field("Shop", "dimension"), Field("Units", "measure", additive=True)
TARGET = Field("Quota", "target", additive=True, of=1)


def filled(template, days, **run):
    """Ten units on each of `days`."""
    data = write("sales.csv", "sold_on,units\n" + "".join(f"{day},10\n" for day in days))
    with Agent(data=data, model=None) as agent:
        report = agent.report(write("t.md", template), out="o.html", **run)
    return Path("o.html").read_text(encoding="utf-8"), report


def daily(first, last):
    return [first + timedelta(n) for n in range((last - first).days + 1)]


@pytest.mark.parametrize("run", [{"period": "ytd", "as_of": "2025-04-05"}, {"period": "2025"}, {}])
def test_a_month_that_has_just_begun_is_no_fall(run):
    days = daily(date(2025, 1, 1), date(2025, 4, 5))
    text, _ = filled("{{ text: units by month }}\n\n{{ chart: units by month }}", days, **run)
    assert "from 310 in January 2025 to 310 in March 2025." in text
    assert "April 2025 (50) is partial: it covers only April 1 to April 5, 2025" in text
    assert "Apr 2025 covers only Apr 1 to Apr 5, 2025." in text


def test_a_period_may_cut_its_first_month_and_a_nearly_whole_one_is_still_compared():
    days = daily(date(2025, 1, 1), date(2025, 4, 28))
    text, _ = filled("{{ text: units by month }}", days, period="2025-01-21 to 2025-04-30")
    assert "from 280 in February 2025 to 280 in April 2025." in text
    assert "January 2025 (110) is partial" in text and "April 2025 covers only" in text


def test_months_that_are_dated_by_their_first_day_are_whole():
    days = [date(2025, month, 1) for month in (1, 2, 3, 3)]
    text, report = filled("{{ text: units by month }}", days, period="2025-Q1")
    assert "to 20 in March 2025, up 100%" in text and "only" not in text.split("<body")[1]
    assert not report.warnings


def test_a_change_on_a_whole_period_says_that_this_one_is_not_over():
    text, _ = filled(
        "{{ text: units }}", daily(date(2025, 3, 1), date(2025, 4, 5)), period="2025-04"
    )
    assert "down 83.9% from 310 in March 2025. The data end on April 5, 2025, so a part" in text


def test_a_rewording_cannot_give_this_periods_figure_to_the_named_earlier_one():
    now, before, may = (
        Result(["u"], [[7]]),
        Result(["u"], [[4]]),
        Period.of("month", date(2025, 5, 1)),
    )
    facts = find_facts("", now, (UNITS,), EN, before, period=may)
    assert not check("In April 2025, units were 4.", facts, EN)
    assert check("In April 2025, units were 7.", facts, EN)


def test_a_target_is_told_for_the_whole_and_for_its_ends():
    rows = [["a", 30, 20], ["b", 5, 10], ["c", 9, 10]]
    told = describe("", Result(["s", "u", "q"], rows), (SHOP, UNITS, TARGET), EN).text
    assert (
        "That was 10% above the quota of 40. a was furthest above the quota, by 10. b was" in told
    )
    one = describe("", Result(["u", "q"], [[5, 10]]), (UNITS, replace(TARGET, of=0)), EN).text
    assert one == "Units came to 5. That was 50% below the quota of 10."
    rows[0][2] = None
    assert (
        "quota" not in describe("", Result(["s", "u", "q"], rows), (SHOP, UNITS, TARGET), EN).text
    )


def test_other_is_not_ranked_and_a_rates_whole_is_the_querys_own():
    top = Result(["s", "u"], [["a", 3], ["b", 2], ["Other", 9]], levels=[0, 0, -1])
    assert "Other" not in describe("", top, (SHOP, UNITS), EN).text
    rates = Result(["s", "m"], [["a", 30], ["b", 20], [None, 22]], levels=[0, 0, 1])
    told = describe("", rates, (SHOP, Field("Margin", "measure", "percent")), EN).text
    assert told.startswith("Margin came to 22% overall.") and "50" not in told
