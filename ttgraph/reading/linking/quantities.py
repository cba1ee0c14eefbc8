"""Finds the numbers and the periods in the words of a request."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from ttgraph.language import (
    Period,
    PeriodMention,
    add_months,
    find_numbers,
    find_periods,
    parse_period,
)
from ttgraph.plans import Occasion, Span
from ttgraph.reading.linking.items import Item

_RANGE = re.compile(r" to | and |到|至")
_OF_A_YEAR = re.compile(r"(this |last )?([QH]\d|(?:year|quarter)(?: to date)?)")


def numbers_and_periods(text: str, occasion: Occasion) -> Iterator[tuple[int, int, Item]]:
    """Each item, after the places in `text` where it starts and ends."""
    for number in find_numbers(text):
        flags = {"percent"} if number.percent else {"ordinal"} if number.ordinal else set()
        item = Item("number", values=(number.value,), flags=frozenset(flags), cost=0.05)
        yield number.start, number.end, item
        if re.fullmatch(r"(19|20)\d\d", text[number.start : number.end]):
            years = tuple(map(_span, _periods(occasion, f"in {number.value}")))
            yield number.start, number.end, Item("period", spans=years, cost=0.1)
    mentions = [_in_the_reports_calendar(occasion, each) for each in _periods(occasion, text)]
    fixed = next((mention for mention in mentions if not mention.phrase), None)
    for mention in mentions:
        if mention.yearless and mention.phrase and fixed:
            # In 2024年6月比5月, May is that of 2024.
            year = Period.around(fixed.period.start, "year", occasion.fiscal_year_start)
            period = parse_period(
                mention.phrase, year.last_day, occasion.fiscal_year_start, within=year
            )
            mention = replace(mention, period=period, phrase="")
        spans = [_span(mention)]
        written = text[mention.start : mention.end]
        halves = _RANGE.split(written) if mention.period.grain == "range" else []
        ends = [
            found[0]
            for half in halves
            if (
                found := _periods(
                    occasion,
                    half.split(" ", 1)[-1] if half[:4].lower() in ("from", "betw") else half,
                )
            )
        ]
        if len(ends) == 2:
            days = (mention.period.start, mention.period.last_day)
            spans += [_end_of(mention, *each) for each in zip(ends, days, strict=True)]
        flags = {name for name in ("bare", "yearless") if getattr(mention, name)}
        item = Item(
            "period",
            spans=tuple(spans),
            flags=frozenset(flags),
            cost=0.0 if mention.bare else -0.3,
        )
        yield mention.start, mention.end, item
        if mention.phrase and written.lower().startswith("the "):
            yield mention.start + len("the "), mention.end, item


def _in_the_reports_calendar(occasion: Occasion, mention: PeriodMention) -> PeriodMention:
    """In a report on a fiscal period, "Q1" and "last year" are fiscal too."""
    report, found = occasion.period, _OF_A_YEAR.fullmatch(mention.phrase)
    if not found or report is None or report.fiscal_year_start == 1:
        return mention
    return replace(mention, phrase=f"{found[1] or ''}fiscal {found[2]}")


def _periods(occasion: Occasion, text: str) -> list[PeriodMention]:
    return find_periods(text, occasion.as_of, occasion.fiscal_year_start, within=occasion.period)


def _end_of(whole: PeriodMention, end: PeriodMention, day: date) -> Span:
    """One end of a range. If it names no year, it has that of the range's `day`."""
    if end.yearless and not (whole.phrase and end.period.start <= day < end.period.end):
        years = (
            day.year - (end.period.start if day == whole.period.start else end.period.last_day).year
        )
        first, last = (add_months(each, 12 * years) for each in (end.period.start, end.period.end))
        end = replace(end, period=Period(first, last, end.period.grain), phrase="")
    return _span(end).but(bound="in")


def _span(mention: PeriodMention) -> Span:
    if mention.phrase:
        return Span(phrase=mention.phrase, bound=mention.bound)
    period = mention.period
    return Span(start=period.start, end=period.end, grain=period.grain, bound=mention.bound)
