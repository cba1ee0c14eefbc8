"""Tests of a time column, as the periods that they stand for."""

import re
from datetime import date, timedelta
from typing import Any

from sqlglot import exp

from ttgraph.errors import InputError
from ttgraph.language import Period, parse_period
from ttgraph.plans import algebra as a
from ttgraph.plans.binding import PERIOD_PARAMETERS
from ttgraph.plans.metrics_sql.names import refuse
from ttgraph.plans.query import Occasion

THE_REPORTS = "period"
ALL_TIME = "all time"
SHIFTS = {"previous": "previous", "last_year": "year"}

_BOUNDS: dict[str, Any] = {"=": "in", ">=": "since", ">": "after", "<": "before", "<=": "until"}
_A_LATER_DAY = timedelta(days=1500)
_MIDNIGHT = re.compile(r"[ T]00:00(:00(\.0+)?)?$")
_SOME_DAY = date(2000, 1, 1)


class Periods:
    def __init__(self, occasion: Occasion | None) -> None:
        self._occasion = occasion or Occasion(_SOME_DAY)

    def span(self, grain: str, op: str, node: exp.Expr) -> a.Span:
        """The days of the buckets whose first days pass the test."""
        if isinstance(node, exp.Placeholder) and node.name.lower() in PERIOD_PARAMETERS:
            return _of_parameter(op, node.name)
        span = self.named(node)
        if span.bound == "ever":
            return span
        if span.start and span.end and grain != "day":
            span = self._in_whole_buckets(span, span.start, span.end, grain, op)
        return span.but(bound=_BOUNDS[op])

    def named(self, node: exp.Expr) -> a.Span:
        while isinstance(node, exp.Cast | exp.Paren):
            node = node.this
        if isinstance(node, exp.Anonymous) and node.name.lower() in SHIFTS and node.expressions:
            inner = self.named(node.expressions[0])
            if not inner.shift:
                return inner.but(shift=SHIFTS[node.name.lower()])
        if not isinstance(node, exp.Literal):
            raise refuse(
                f"A time column cannot be compared with {node.sql('duckdb')}. Write a period, such "
                "as 2024, '2024-Q3', '2024-06-30' or 'last 12 months'."
            )
        text = _MIDNIGHT.sub("", node.name.strip())
        if text.casefold() in (THE_REPORTS, ALL_TIME):
            return a.Span() if text.casefold() == THE_REPORTS else a.Span(bound="ever")
        today, first = self._occasion.as_of, self._occasion.fiscal_year_start
        try:
            period = parse_period(text, today, first)
            if period != parse_period(text, today + _A_LATER_DAY, first):
                return a.Span(phrase=text)
        except InputError as error:
            raise refuse(str(error)) from None
        return a.Span(start=period.start, end=period.end, grain=period.grain)

    def _in_whole_buckets(
        self, span: a.Span, start: date, end: date, grain: str, op: str
    ) -> a.Span:
        first = self._occasion.fiscal_year_start

        def next_start(day: date) -> date:
            bucket = Period.around(day, grain, first)
            return day if bucket.start == day else bucket.end

        low, high = next_start(start), next_start(end)
        if (low, high) == (start, end):
            return span
        if first != 1 and grain in ("quarter", "year") and span.grain != "day":
            raise refuse(
                f"The {grain}s are fiscal ones here, so {Period(start, end, span.grain).label()} "
                "could mean two things. Write it as 'FY2024', or compare it with day."
            )
        if low < high:
            whole = Period.around(low, grain, first).end == high
            return a.Span(start=low, end=high, grain=grain if whole else "range")
        if op == "=":
            label = Period(start, end, span.grain).label()
            raise refuse(f"No {grain} starts in {label}. Compare it with day.")
        # No bucket starts inside it, so it only marks the edge between two.
        bucket = Period.around(low if op in (">=", "<") else start, grain, first)
        return a.Span(start=bucket.start, end=bucket.end, grain=grain)


def _of_parameter(op: str, name: str) -> a.Span:
    binding = PERIOD_PARAMETERS[name.lower()]
    bounds: dict[tuple[str, str], Any] = {
        (">=", "start"): "since",
        ("<", "start"): "before",
        (">=", "end"): "after",
        ("<", "end"): "until",
    }
    if (op, binding.edge) not in bounds:
        raise refuse(f"Compare :{name} with >= or <, since a period's end is exclusive.")
    return a.Span(bound=bounds[op, binding.edge], shift=binding.shift)


def common(spans: list[a.Span]) -> a.Span | None:
    """The one period in which all of them hold, if it can be stated as one."""
    spans = [span for span in spans if span.bound != "ever"] or spans
    if len(set(spans)) == 1:
        return spans[0]
    alike = {span.but(bound="in") for span in spans}
    if len(alike) == 1 and {span.bound for span in spans} == {"since", "until"}:
        return alike.pop()
    if not all(span.start and not span.shift for span in spans):
        return None
    edges = [_edges(span) for span in spans]
    low, high = max(each[0] for each in edges), min(each[1] for each in edges)
    if low >= high:
        raise refuse("Its tests of time leave no day. Check the dates, or join them with OR.")
    same = (span for span, each in zip(spans, edges, strict=True) if each == (low, high))
    return next(same, None) or a.Span(start=low, end=high)


def joined(spans: tuple[a.Span, ...]) -> a.Span | None:
    """One period for several that follow each other with no gap."""
    if len(spans) == 1:
        return spans[0]
    if not all(span.start and span.bound == "in" and not span.shift for span in spans):
        return None
    edges = sorted(map(_edges, spans))
    end = edges[0][1]
    for low, high in edges:
        if low > end:
            return None
        end = max(end, high)
    return a.Span(start=edges[0][0], end=end)


def _edges(span: a.Span) -> tuple[date, date]:
    assert span.start and span.end
    lows = {"in": span.start, "since": span.start, "after": span.end}
    highs = {"in": span.end, "until": span.end, "before": span.start}
    return lows.get(span.bound, date.min), highs.get(span.bound, date.max)
