"""The periods that a result covers, for its headings, its chart's title and its paragraph."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ttgraph.charts import inline
from ttgraph.documents.answers import Filled
from ttgraph.language import PERIOD_GRAINS, Formatter, Period
from ttgraph.plans import (
    Arithmetic,
    Change,
    Measure,
    Number,
    Occasion,
    Plan,
    Query,
    period_of,
    upgrade,
)
from ttgraph.sources import Field


def with_periods(filled: Filled, occasion: Occasion, formatter: Formatter) -> Filled:
    """With its own period, and with the periods of a comparison named in its fields."""
    query, fields = filled.query, filled.fields
    if query is None:
        return filled
    plan = Plan.from_json(stored) if (stored := upgrade(query.plan)) else None
    if plan is None or len(plan.columns) != len(fields):
        return replace(filled, period=_bound_period(query, filled.params, occasion))
    columns = dict(zip(plan.columns, fields, strict=True))
    titled = {heading.of for heading in plan.headings if heading.title}

    def period(measure: Measure) -> Period | None:
        measure = measure.of if isinstance(measure, Change) else measure
        return period_of(plan, measure, occasion) if query.event_time else None

    def name(column: object, field: Field) -> str:
        if not isinstance(column, Measure) or column in titled:
            return ""
        match column:
            case Change(of, base) | Arithmetic(of, "-", base) if field.role == "change":
                if period(base) == period(of):
                    shown = columns.get(base)
                    return inline(shown.label) if shown and shown.role == "target" else ""
                column = base
        return formatter.period(found, short=True) if (found := period(column)) else ""

    if any(field.role in ("previous", "change") for field in fields):
        fields = tuple(
            replace(f, when=name(c, f)) for c, f in zip(plan.columns, fields, strict=True)
        )
    # An axis of time shows the plan's own period, whichever days each figure on it covers.
    on_axis = not plan.measures or any(field.role == "time" for field in fields)
    return replace(filled, fields=fields, period=period(Number(0) if on_axis else plan.measures[0]))


def _bound_period(query: Query, params: Mapping[str, Any], occasion: Occasion) -> Period | None:
    """The one period that a query's parameters give, if there is one."""
    edges = [
        (binding.edge, params[name])
        for name, binding in query.bindings.items()
        if binding.kind == "period" and not binding.shift and name in params
    ]
    days = dict(edges)
    if len(edges) != 2 or len(days) != 2:
        return None
    start, end = days["start"], days["end"]
    whole = (
        Period.around(start, grain, first_month)
        for grain in PERIOD_GRAINS
        for first_month in (1, occasion.fiscal_year_start)
    )
    return next(
        (each for each in whole if (each.start, each.end) == (start, end)),
        Period(start, end, "range"),
    )
