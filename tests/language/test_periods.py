from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ttgraph.errors import InputError
from ttgraph.language.periods import Period, find_periods, parse_period

TODAY = date(2025, 2, 10)
JUNE = Period.of("month", date(2024, 6, 1))

DAYS = {
    "2024-07-01 2024-09-30": [
        *("2024-Q3", "2024q3", "Q3 2024", "Q3 '24", "3Q24", "the third quarter of 2024"),
        *("Q3 last year", "Jul-Sep 2024", "between July and September 2024", "2024-07..2024-09"),
        *("2024年第三季度", "2024年3季度", "去年三季度", "2024年7至9月", "２０２４年Ｑ３", "Q3"),
        *("從2024年7月到9月", "2024年7月和9月之间", "2024-07-01:2024-09-30"),
    ],
    "2025-01-01 2025-01-31": [
        *("last-month", "last_month", "Last Month", "the previous month", "2025-01", "202501"),
        *("Jan. 2025", "January", "1/2025", "a month ago", "上个月", "上月", "二〇二五年一月"),
    ],
    "2024-03-01 2024-04-03": [
        *("from 1 March 2024 through 3 April 2024", "March 1 to April 3, 2024"),
        *("2024-03-01 – 2024-04-03", "从2024年3月1日到4月3日"),
    ],
    "2024-03-01 2024-03-15": ["1-15 March 2024", "March 1-15, 2024", "2024年3月1日至15日"],
    "2024-04-13 2024-04-13": ["13/04/2024", "4/13/24", "13.4.2024", "the 13th of April 2024"],
    "2024-11-01 2025-02-28": ["November to February 2025", "2024年11月至2月", "Nov-Feb"],
    "2025-01-01 2025-06-30": ["first half of 2025", "H1 2025", "2025-H1", "今年上半年"],
    "2024-07-01 2024-12-31": ["second half of last year", "last half", "去年下半年"],
    "2024-10-01 2024-12-31": ["last quarter", "the last quarter of 2024", "上季度"],
    "2024-01-01 2024-09-30": ["the first nine months of 2024", "2024年前三季度", "Q1-Q3 2024"],
    "2024-01-01 2024-12-31": ["2024", "last-year", "calendar year 2024", "去年", "2024年度"],
    "2023-01-01 2023-12-31": ["two years ago", "the year before last", "前年", "两年前"],
    "2022-01-01 2024-12-31": ["2022-2024", "the last three years", "2022至2024年"],
    "2025-02-03 2025-02-09": ["last week", "2025-W06", "week of 5 February 2025", "上周"],
    "2025-02-09 2025-02-09": ["yesterday", "昨天"],
    "2025-01-01 2025-02-10": ["year-to-date", "YTD", "so far this year", "今年以来", "since 2025"],
    "2024-01-01 2024-02-10": ["YTD 2024"],
    "2025-02-04 2025-02-10": ["last 7 days", "last-7-days", "the past week", "最近7天", "近一周"],
    "2024-02-01 2025-01-31": ["last 12 months", "the past year", "TTM", "过去十二个月"],
    "2023-07-01 2024-06-30": [
        *(
            "the year ended 30 June 2024",
            "12 months to June 2024",
            "four quarters ending in Q2 2024",
        ),
        *("last 12 months ending June 2024", "twelve months to June"),
    ],
    "2023-02-01 2025-01-31": ["the past two years", "trailing 24 months"],
    "2024-01-01 2024-03-31": ["2024 first quarter", "2024, Q1", "2024年1月-3月"],
    "2025-03-01 2025-04-30": ["next two months", "未来两个月"],
    "2023-04-01 2024-03-31": ["FY2024", "FY24", "FY2023/24", "last fiscal year", "2024财年"],
    "2023-04-01 2023-06-30": ["Q1 FY2024", "FY2024-Q1", "2024财年第一季度"],
    "2024-04-01 2025-02-10": ["fiscal year to date", "FYTD"],
}


def days(period):
    return f"{period.start} {period.last_day}"


@pytest.mark.parametrize("expected", DAYS)
def test_each_way_of_writing_a_period_gives_its_days(expected):
    found = {text: days(parse_period(text, TODAY, 4)) for text in DAYS[expected]}
    assert found == dict.fromkeys(DAYS[expected], expected)


@pytest.mark.parametrize("expected", DAYS)
def test_a_relative_phrase_means_the_same_as_its_words_on_any_day(expected):
    for text in DAYS[expected]:
        for mention in find_periods(text, TODAY, 4):
            if mention.phrase:
                later = date(2026, 11, 20)
                assert parse_period(mention.phrase, later, 4) == parse_period(text, later, 4)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("03/04/2024", "either way round"),
        ("2024-13", "month"),
        ("2023-02-29", "day"),
        ("2024-Q5", "no such part"),
        ("2024-06..2024-01", "ends before"),
        ("last 0 days", "no days"),
        ("before 2024", "not a period"),
        ("June 2024 or so", "not a period"),
        ("", "not a period"),
    ],
)
def test_what_is_not_one_period_is_refused_with_the_reason(text, why):
    with pytest.raises(InputError, match=f"{why}.*Write 2024-06-30"):
        parse_period(text, TODAY)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("sales since 2023 by month", [("since 2023", "since", "2023")]),
        ("hired on or before 5 May 2020", [("on or before 5 May 2020", "until", "5 May 2020")]),
        ("orders after Q1 2024", [("after Q1 2024", "after", "Q1 2024")]),
        ("built in 1990 or earlier", [("1990 or earlier", "until", "1990")]),
        ("orders from 2023 on Mondays", [("2023", "in", "2023")]),
        ("2023年以前的订单", [("2023年以前", "before", "2023")]),
        ("截至2024年6月底的客户", [("截至2024年6月底", "until", "June 2024")]),
        ("2024年前5名客户", [("2024年", "in", "2024")]),
        ("Q1 vs Q2 2023", [("Q1", "in", "Q1 2023"), ("Q2 2023", "in", "Q2 2023")]),
        ("2023年3月和4月", [("2023年3月", "in", "March 2023"), ("4月", "in", "April 2023")]),
        ("May I see sales in may", [("may", "in", "May 2024")]),
        ("at 2024-03-05T10:30", [("2024-03-05", "in", "5 March 2024")]),
        ("top 5 March 2024 buyers", [("March 2024", "in", "March 2024")]),
    ],
)
def test_periods_in_running_text(text, found):
    mentions = find_periods(text, TODAY)
    assert [(text[m.start : m.end], m.bound, m.period.label()) for m in mentions] == found


@pytest.mark.parametrize(
    "text",
    [
        *("troops may march at dawn", "order INV-2024-001", "over $2024", "12024 rows", "0.2024"),
        *("by month, year over year", "same period last year", "on 31 February 2024", "last name"),
        *(
            "on 03/04/2024",
            "每个月的销售额",
            "去年同期",
            "各季度",
            "线上月销量",
            "3个月",
            "基本年薪",
        ),
    ],
)
def test_other_words_are_not_periods(text):
    assert find_periods(text, TODAY) == []


def test_a_lone_number_or_name_is_marked_as_doubtful():
    mentions = find_periods("June spent over 2000 in 2023 and 2024, and in July", TODAY)
    assert [(m.bare, m.yearless) for m in mentions] == [
        *((True, True), (True, False), (False, False), (False, False), (False, True))
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("March", "2024-03-01 2024-03-31"),
        ("December", "2023-12-01 2023-12-31"),
        ("last month", "2024-05-01 2024-05-31"),
        ("last 12 months", "2023-07-01 2024-06-30"),
        ("last 7 days", "2024-06-24 2024-06-30"),
        ("year to date", "2024-01-01 2024-06-30"),
    ],
)
def test_in_a_report_words_count_from_its_period_whenever_it_is_run(text, expected):
    for run_on in (date(2024, 7, 1), date(2027, 1, 5)):
        assert days(parse_period(text, run_on, within=JUNE)) == expected


@pytest.mark.parametrize(
    ("text", "previous", "year"),
    [
        ("2024-03", "2024-02-01 2024-02-29", "2023-03-01 2023-03-31"),
        ("2025-02", "2025-01-01 2025-01-31", "2024-02-01 2024-02-29"),
        ("2024-02-29", "2024-02-28 2024-02-28", "2023-02-28 2023-02-28"),
        ("2024-03..2024-04", "2024-01-01 2024-02-29", "2023-03-01 2023-04-30"),
        ("2024-02-19..2024-02-28", "2024-02-09 2024-02-18", "2023-02-19 2023-02-28"),
        ("2024-W10", "2024-02-26 2024-03-03", "2023-03-06 2023-03-12"),
    ],
)
def test_earlier_periods_to_compare_with(text, previous, year):
    period = parse_period(text, TODAY)
    assert (days(period.shifted("previous")), days(period.shifted("year"))) == (previous, year)


DATES = st.dates(date(1950, 1, 1), date(2090, 1, 1))
GRAINS = st.sampled_from(["day", "week", "month", "quarter", "half", "year"])


@given(DATES, GRAINS, st.integers(1, 12), st.sampled_from(["en", "zh"]))
def test_periods_tile_the_calendar_and_their_labels_read_back(day, grain, fiscal, language):
    period = Period.around(day, grain, fiscal)
    assert period.start <= day < period.end
    assert period.shifted("previous").end == period.start
    assert days(parse_period(period.label(language), TODAY, fiscal)) == days(period)


@given(DATES, st.integers(1, 900), st.sampled_from(["en", "zh"]))
def test_any_range_is_found_in_a_sentence(start, length, language):
    period = Period(start, start + timedelta(length))
    sentence = {"en": "Top 5 buyers, {}, by sales", "zh": "统计{}的前5名"}[language]
    (mention,) = find_periods(sentence.format(period.label(language)), TODAY)
    assert days(mention.period) == days(period)


PIECES = (
    "2024|1999|0|9999|31|29|12|3|-|/|.|,| | | |Q1|H2|FY|W53|May|feb|last|next|this|first|of|to|and|"
    "between|ending|since|"
    "ago|year|months|week of|days|half|fiscal|ytd|年|月|日|第|三|十|百|季度|至|前|"
    "去年|最近|个|上|半年|财年|İ|ß|²|٣"
)


@given(st.lists(st.lists(st.sampled_from(PIECES.split("|")), max_size=9), max_size=30), DATES)
def test_no_text_breaks_the_finder(texts, today):
    for pieces in texts:
        for text in ("".join(pieces), " ".join(pieces)):
            done = 0
            for mention in find_periods(text, today, 7):
                assert done <= mention.start < mention.end <= len(text)
                assert mention.period.start < mention.period.end
                if mention.phrase:
                    assert parse_period(mention.phrase, today, 7) == mention.period
                done = mention.end
