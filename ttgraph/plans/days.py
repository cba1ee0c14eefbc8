"""A window of days that stays right in later runs: a period, and the steps taken from it."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from ttgraph.language import Period, parse_period
from ttgraph.plans import algebra as a
from ttgraph.plans.moves import moved, open_edges, plainest
from ttgraph.plans.query import Binding, Occasion
from ttgraph.semantics import Ambiguity
from ttgraph.sources import Grain

TimeStep = a.Shift | a.ToDate | a.Trailing | a.Before | a.FirstDay
TODAY = a.Span(phrase="today")

_BOUNDS = {
    "in": (),
    "before": ("before",),
    "until": ("to_date:ever",),
    "since": ("onward",),
    "after": ("previous:-1", "onward"),
}
_SHIFTS: dict[str, Any] = {"year:1": "year", "previous:1": "previous"}


@dataclass(frozen=True)
class Days:
    span: a.Span
    moves: tuple[str, ...] = ()

    @staticmethod
    def of(span: a.Span | None) -> "Days | None":
        """None is all time."""
        if span is None or span.bound == "ever":
            return None
        return Days(span.but(bound="in"), _BOUNDS[span.bound])

    @staticmethod
    def of_plan(plan: a.Plan, occasion: Occasion) -> "Days | None":
        return Days.of(plan.period or (a.Span() if occasion.period else None))

    def has(self, edge: str) -> bool:
        return edge not in open_edges(self.moves)

    def period(self, occasion: Occasion) -> Period:
        """The days that it stands for in this run. An open edge is a stand-in."""
        period = period_of_span(self.span, occasion)
        for move in self.moves:
            period = moved(period, move, occasion.fiscal_year_start)
        return period

    def edge(self, edge: str, occasion: Occasion, whole: str = "") -> date | Binding:
        if self.span.start:
            period = self.period(occasion)
            return period.start if edge == "start" else period.end
        (moves, edge), shift = plainest(self.moves, edge), self.span.shift
        if moves and not shift and moves[0] in _SHIFTS:
            moves, shift = moves[1:], _SHIFTS[moves[0]]
        side: Any = edge
        return Binding("period", self.span.phrase, side, shift, moves=moves, whole=whole)


def period_of_span(span: a.Span, occasion: Occasion) -> Period:
    if span.start and span.end:
        period = Period(span.start, span.end, span.grain)
    elif span.phrase:
        period = parse_period(
            span.phrase, occasion.as_of, occasion.fiscal_year_start, within=occasion.period
        )
    elif occasion.period:
        period = occasion.period
    else:
        raise Ambiguity("It needs a period. Name one, or give --period.", final=True)
    return period.shifted(span.shift) if span.shift else period


def move_of(step: TimeStep, bucket: str = "") -> str:
    """The step that a measure takes. `bucket` is the finest one of the plan, if it has any."""
    if isinstance(step, a.Shift):
        if (step.by, bucket) == ("year", "week"):
            return f"week:{52 * step.count}"
        return f"{bucket if step.by == 'previous' and bucket else step.by}:{step.count}"
    if isinstance(step, a.ToDate):
        return f"to_date:{step.since}"
    if isinstance(step, a.Trailing):
        return f"trailing:{step.count}:{step.unit}"
    return "before" if isinstance(step, a.Before) else f"first_day:{step.unit}"


def stepped(days: Days | None, move: str) -> Days | None:
    """The window after one more step. With no period, what runs up to a day runs up to today."""
    ends_today = move.startswith(("to_date", "trailing"))
    if days is None and move == "to_date:ever":
        return None
    if ends_today and (days is None or not days.has("end")):
        return Days(TODAY, (move,))
    needs = {"start"} if move == "before" or move.startswith(("previous", "first_day")) else {"end"}
    needs |= {"end"} if move.startswith("previous") else set()
    if days is None or not (ends_today or all(map(days.has, needs))):
        raise Ambiguity("A comparison needs a period. Name one, or give --period.", final=True)
    return Days(days.span, (*days.moves, move))


def period_of(plan: a.Plan, measure: a.Measure, occasion: Occasion) -> Period | None:
    """The days that one of a plan's measures covers, if that is one closed run of them."""
    days = Days.of_plan(plan, occasion)
    bucketed = any(getattr(group, "grain", None) for group in plan.groups)
    try:
        while isinstance(measure, TimeStep | a.During | a.Where | a.Dated | a.Total | a.Rollup):
            if isinstance(measure, a.During):
                days = Days.of(measure.span)
            elif isinstance(measure, TimeStep):
                if bucketed and move_of(measure) != "year:1":
                    return None
                days = stepped(days, move_of(measure))
            measure = measure.of
        return days.period(occasion) if days and not open_edges(days.moves) else None
    except Ambiguity:
        return None


def bucket_period(value: object, grain: Grain, occasion: Occasion) -> Period:
    """The days of the bucket that a result names by its label or its first day."""
    start = occasion.fiscal_year_start
    return Period.around(parse_period(str(value), occasion.as_of, start).start, grain, start)
