"""Makes a fragment of any plan, so that later words can build on it."""

from contextlib import suppress
from typing import Any

from ttgraph.plans import (
    Before,
    Between,
    Change,
    Compare,
    Condition,
    During,
    In,
    Measure,
    Occasion,
    Order,
    Plan,
    Share,
    Shift,
    Span,
    ToDate,
    Top,
    Total,
    Truth,
    Where,
    Window,
)
from ttgraph.reading.building import TO_DATE, Builder
from ttgraph.reading.fragment import Base, Figure, Fragment, Sort, Test
from ttgraph.reading.measures import limited, targets
from ttgraph.semantics import Ref, Refusal, Schema


def fragment_of(plan: Plan, schema: Schema, occasion: Occasion) -> Fragment:
    """What would be said to get `plan`. A measure that no words give stays whole."""
    said = Fragment(
        groups=tuple(g.each if isinstance(g, Top) else g for g in plan.groups),
        conditions=tuple(map(_as_said, plan.where)),
        period=plan.period,
        time=plan.time,
        limit=plan.limit,
        offset=plan.offset,
        distinct=plan.distinct,
        totals=bool(plan.totals),
        via=plan.via,
    )
    order, keep, tests = plan.order, [], []
    for top in (group for group in plan.groups if isinstance(group, Top)):
        said, order = said.but(limit=top.count, others=True), (Order(top.by, top.descending),)
    asked = [measure.of for measure in plan.measures if isinstance(measure, Truth)]
    sides = [c.left for c in asked if isinstance(c, Compare) and isinstance(c.left, Measure)]
    if sides and len(sides) == len(plan.measures):
        plan = plan.but(measures=tuple(sides), keep=(*plan.keep, *asked))
    for test in plan.keep:
        match test:
            case Between(Window("row_number") as place, int(first), int(last)) if place.within:
                said = said.but(within=place.within, offset=first - 1, limit=last - first + 1)
                order = place.order
            case Compare(Measure() as tested, op, int() | float() as bound):
                tests.append((tested, op, (bound,)))
            case _:
                keep.append(test)
    builder = Builder(said, schema, occasion)

    def figure(measure: Measure) -> Figure:
        with suppress(Refusal):
            found = _figure_of(measure, schema)
            if builder.value(found) == measure:
                return found
        return Figure(measure)

    figures = _without_helpers([figure(measure) for measure in plan.measures], builder)
    sorts = (Sort(figure(o.by) if isinstance(o.by, Measure) else o.by, o.descending) for o in order)
    return said.but(
        figures=figures,
        order=tuple(Sort(None, s.descending) if s.by in figures[:1] else s for s in sorts),
        tests=tuple(Test(figure(tested), op, values) for tested, op, values in tests),
        keep=tuple(keep),
    )


def _as_said(condition: Condition) -> Condition:
    match condition:
        case Compare(Ref() as column, "=", str() as value):
            return In(column, (value,))
    return condition


def _without_helpers(figures: list[Figure], builder: Builder) -> tuple[Figure, ...]:
    """Less the columns that only came with a change or a share, and will come again."""
    for figure in figures[::-1]:
        for whole in (figure.but(show="beside"), figure) if figure.show else (figure,):
            with suppress(Refusal):
                helpers = builder.columns(whole)
                shown = [builder.value(each) for each in figures]
                if figure in figures and len(helpers) > 1 and set(helpers) <= set(shown):
                    at = shown.index(helpers[0])
                    rest = [f for f, m in zip(figures, shown, strict=True) if m not in helpers]
                    figures = [*rest[:at], whole, *rest[at:]]
    return tuple(figures)


def _figure_of(measure: Measure, schema: Schema) -> Figure:
    """The likeliest figure to have made `measure`."""
    match measure:
        case Change(of, base, shown):
            now = _figure_of(of, schema)
            other = _figure_of(base, schema)
            base_of = "target" if other.annual else _base_of(now, other)
            return now.but(show=shown, base=base_of, budget=other.budget, annual=other.annual)
        case Share(of, Total()):
            return _figure_of(of, schema).but(share=True)
        case Share(Where(_, conditions) as part, whole) if limited(whole, conditions) == part:
            own = tuple(c for c in conditions if c not in getattr(whole, "conditions", ()))
            return _figure_of(whole, schema).but(share=True, part=own)
        case Share(of, whole) if (other := _figure_of(whole, schema)).target:
            return _figure_of(of, schema).but(
                show="attainment", base="target", budget=other.budget, annual=other.annual
            )
        case During(of, Span("this year" | "this fiscal year")) if of in targets(schema):
            return _figure_of(of, schema).but(annual=True)
        case During(of, span):
            return _figure_of(of, schema).but(period=span)
        case ToDate(of, since):
            phrase = next((name for name, unit in TO_DATE.items() if unit == since), "")
            return _figure_of(of, schema).but(period=Span(phrase))
        case Shift(of, "year" | "previous" as step):
            return _figure_of(of, schema).but(back=step)
        case Window(function, Measure() as of, cells=cells) if function in ("sum", "avg"):
            return _figure_of(of, schema).but(window=cells or 0)
        case Before(of):
            return _figure_of(of, schema).but(edge="opening")
    budgets: dict[Any, Any] = targets(schema)
    return (
        Figure(budgets[measure], target=True, budget=measure)
        if measure in budgets
        else Figure(measure)
    )


def _base_of(now: Figure, base: Figure) -> Base | None:
    if base.period != now.period:
        return base.period
    return base.as_base if base.measure == now.measure else base.measure
