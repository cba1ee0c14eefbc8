"""A follow-up's period and base, counted from the period of the question before it."""

from ttgraph.language import Period, add_months
from ttgraph.plans import Occasion, Span
from ttgraph.reading.building import days_of, fixed, is_bucket
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref


def with_periods(old: Fragment, said: Fragment, occasion: Occasion) -> Fragment:
    """`said` with each period spelt out: after Q2 2024, "March" is March 2024."""
    days = days_of(old.period, occasion)
    for kind, *args in (cue.split(":") for cue in said.cues):
        if kind == "step":
            said = said.but(
                period=fixed(_moved(days_of(said.period, occasion) or days, args[1], int(args[0])))
            )
        elif kind == "widen" and days:
            said = said.but(
                period=fixed(Period.around(days.start, args[0], days.fiscal_year_start))
            )
        elif kind == "widen":
            raise Unclear("not_one", args[0])
    if days is None or any(cue.startswith(("step", "widen")) for cue in said.cues):
        return said
    figure = said.figure
    if (
        figure.back
        and not figure.show
        and len(said.figures) == 1
        and not said.cues & {"add", "beside"}
    ):
        moved = fixed((days_of(said.period, occasion) or days).shifted(figure.back))
        return said.with_figure(back="", grain="").but(period=moved)
    if isinstance(figure.base, Span) and not said.period:
        said = said.with_figure(base=_beside(days, figure.base, said, occasion, is_base=True))
    if said.period and "beside" in said.cues and not figure.show:
        base = _beside(days, said.period, said, occasion, is_base=True)
        return said.with_figure(show="beside", base=base).but(period=None)
    return said.but(period=_beside(days, said.period, said, occasion)) if said.period else said


def over_both(old: Fragment, span: Span, occasion: Occasion) -> Fragment:
    """For "add 2023": the two periods, a row each."""
    first, second = days_of(old.period, occasion), days_of(span, occasion)
    if not first or not second or not (first.end == second.start or second.end == first.start):
        raise Unclear("periods_apart")
    has_buckets = any(map(is_bucket, old.groups)) or second.grain in ("half", "range")
    groups = (
        old.groups if has_buckets else (*old.groups, Ref.model_validate({"grain": second.grain}))
    )
    both = Period(min(first.start, second.start), max(first.end, second.end))
    return old.but(period=fixed(both), groups=groups)


def _moved(old: Period | None, grain: str, step: int) -> Period:
    if old and grain == old.grain:
        return old.moved(step)
    if old and grain == "year":
        return _years_on(old, step)
    raise Unclear("not_one", grain)


def _years_on(old: Period, years: int) -> Period:
    start, end = add_months(old.start, 12 * years), add_months(old.end, 12 * years)
    return Period(start, end, old.grain, old.fiscal_year_start)


def _beside(
    old: Period, span: Span, said: Fragment, occasion: Occasion, *, is_base: bool = False
) -> Span:
    """After Q2 2024, "2023" is Q2 2023, and so is "last year"."""
    new = days_of(span, occasion)
    words = [item for item in of_kind(said.words, "period") if span in item.spans]
    if new is None or not words:
        return span
    year = Period.around(old.start, "year", old.fiscal_year_start)
    if "yearless" in words[0].flags:
        placed = _years_on(new, year.start.year - new.start.year)
        return fixed(placed if placed.start >= year.start else _years_on(placed, 1))
    if span.phrase == f"last {old.grain}" and new == old and (is_base or not said.measures):
        return fixed(old.moved(-1))
    at = said.words.index(words[0])
    whole = (
        "whole" in said.cues
        or of_kind(said.words[max(at - 2, 0) : at], "all")
        or "全" in words[0].text
        or said.figure.grain == "year"
    )
    is_a_part = old.grain in ("month", "quarter", "half") and not (said.measures and said.groups)
    is_a_part = is_a_part or "same_period" in said.cues
    if new.grain == "year" and is_a_part and not whole and not any(map(is_bucket, said.groups)):
        if span.phrase == "last year" and (is_base or new == year):
            return fixed(_years_on(old, -1))
        return fixed(_years_on(old, new.start.year - year.start.year)) if new != year else span
    return span
