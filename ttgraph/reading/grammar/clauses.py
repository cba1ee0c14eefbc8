"""Reads the parts of a request that hold for all of it: its dates, and the part of a share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ttgraph.language import MONTH_NAMES, Period
from ttgraph.plans import Condition, InPeriod, Span
from ttgraph.reading.fragment import Step
from ttgraph.reading.linking.items import Item
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ambiguity, Ref, Refusal, word_class

_WITHIN = {("quarter", "month"), ("quarter", "week"), ("month", "week"), ("month", "day")}


def of_kind(items: Sequence[Item], *kinds: str) -> list[Item]:
    return [item for item in items if item.kind in kinds]


def asks_whether(words: Sequence[Item]) -> bool:
    """Whether they are a question that yes or no would answer."""
    spoken = [item for item in words if item.kind not in ("stop", "comma", "cue", "overall")]
    ends = [item.text.lower() for item in (*spoken[:1], *spoken[-1:])]
    return bool(ends) and (ends[0] in word_class("whether") or ends[1] == "吗")


@dataclass
class Timing:
    periods: list[Item] = field(default_factory=list)
    """Those that the figures are for, or are compared with."""
    time: Ref | None = None
    filters: list[Condition] = field(default_factory=list)
    """Periods on further dates."""
    several: tuple[Span, ...] = ()
    """Periods of one length, to show a row each."""
    ever: bool = False


def timing(items: Sequence[Item]) -> Timing:
    periods, found = of_kind(items, "period"), Timing()
    dates = list(dict.fromkeys(i.ref for i in of_kind(items, "time", "period") if i.tables))
    compares = of_kind(items, "change", "versus", "shift", "earlier")
    if len(periods) > 1 and dates and not compares:
        if of_kind(items, "or") and len(dates) == 1:
            spans = tuple(period.spans[0] for period in periods)
            return Timing(filters=[InPeriod(dates[0], spans)], ever=True)
        extra = [item for item in periods[len(dates) == len(periods) :] if item.tables]
        found.filters = [InPeriod(item.ref, item.spans[:1]) for item in extra]
        periods = [item for item in periods if item not in extra]
        dates = [item.ref for item in periods if item.tables]
    if len(dates) > 1:
        raise Refusal("It names two dates for one period.")
    found.time, found.periods = dates[0] if dates else None, periods
    spans = tuple(dict.fromkeys(period.spans[0] for period in periods))
    grains = {span.grain if span.bound == "in" else "range" for span in spans}
    alike = len(grains) == 1 and grains <= {"day", "month", "quarter", "year"}
    if len(spans) > 1 and alike and not compares and not _has_a_measure_each(items, periods):
        found.several, found.periods, found.ever = spans, [], True
    return found


def _has_a_measure_each(items: Sequence[Item], periods: list[Item]) -> bool:
    return any(
        periods[0].start < item.start < periods[-1].start for item in of_kind(items, "measure")
    )


def step_named(period: Item) -> Step:
    """Whether a period is "last year" or "last month", which may stand for a step back."""
    span = period.spans[0] if period.spans else Span()
    last, _, unit = span.phrase.replace("fiscal ", "").partition(" ")
    if last != "last" or span.bound != "in" or "all" in period.flags:
        return ""
    return "year" if unit == "year" else "previous" if unit in ("week", "month", "quarter") else ""


def in_the_report(span: Span, report: Period | None) -> Span:
    """A report knows nothing after its own end, so its "this year" is the year to date."""
    this, _, unit = span.phrase.partition(" ")
    if report and span.bound == "in" and _is_just_ahead(span.phrase, report):
        raise Unclear("which_years", span.phrase, final=True)
    if report and span.bound == "since" and report.grain in ("week", "month", "quarter", "year"):
        fiscal = "fiscal " * (report.fiscal_year_start != 1)
        if (span.start or report.start) <= report.start and "next" not in span.phrase:
            return Span(f"{span.phrase or span.start} to this {fiscal}{report.grain}")
    if report is None or this != "this" or span.bound != "in":
        return span
    if unit.removeprefix("fiscal ") == report.grain:
        return Span()
    longer = unit.endswith("year") or (unit, report.grain) in _WITHIN
    return Span(f"{unit} to date") if longer and report.grain != "range" else span


def _is_just_ahead(phrase: str, report: Period) -> bool:
    """Whether a month or a quarter with no year begins in the next three months."""
    quarter = re.fullmatch(r"Q([1-4])", phrase)
    month = (
        3 * int(quarter[1]) - 2
        if quarter
        else phrase in MONTH_NAMES and MONTH_NAMES.index(phrase) + 1
    )
    is_short = (report.end - report.start).days < 270
    return bool(month) and is_short and 0 < (month - report.last_day.month) % 12 <= 3


def share_part(items: Sequence[Item], conds: list[Item], *, grouped: bool) -> list[Item]:
    """The conditions that set a share's part off from its whole."""
    marker = next(iter(of_kind(items, "makes_up")), None) or of_kind(items, "share", "rate")[0]
    before = [item for item in conds if item.start < marker.start]
    after = [item for item in conds if item.start > marker.start]
    verbs = [
        i for i in of_kind(items, "verb", "rel", "is", "have", "that") if i.start > marker.start
    ]
    following = [item for item in items if item.start > marker.start]
    if before and marker.kind == "rate":
        return before[-1:]
    if before:
        within = [
            i
            for i in of_kind(items, "prep", "that")
            if i.text in ("中", "里", "其中") and i.start < marker.start
        ]
        part = [item for item in before if not within or item.start > within[-1].start]
        # In 官网订单在全部订单里占多少 the whole comes second.
        part = part or before * (len(before) == 1 and any(i.text == "在" for i in items[1:]))
        if len(part) > 1 and marker.kind != "makes_up" and not of_kind(items, "poss"):
            raise _unclear()
        return part if not grouped or marker.kind != "makes_up" or len(part) == 1 else []
    if verbs and (part := [item for item in after if item.start > verbs[0].start]):
        return part
    if len(following) > 1 and following[1] in after:
        return [following[1]]
    if grouped:
        return []
    if len(after) > 1:
        raise _unclear()
    return after


def _unclear() -> Refusal:
    return Ambiguity(
        'It is not clear which condition is the part. Write "A\'s share of revenue in B".'
    )


def last_phrase(items: Sequence[Item]) -> Sequence[Item]:
    """The items after the last comma or "and"."""
    joints = [at for at, item in enumerate(items) if item.kind in ("and", "comma", "with")]
    return items[joints[-1] + 1 :] if joints else items
