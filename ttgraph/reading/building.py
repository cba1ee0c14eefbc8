"""Makes a plan of a complete fragment."""

from contextlib import suppress
from typing import Any, Literal

from ttgraph.errors import InputError
from ttgraph.language import Period, has_chinese, parse_period
from ttgraph.plans import (
    Arithmetic,
    Before,
    Between,
    Change,
    Condition,
    During,
    Group,
    In,
    InPeriod,
    Measure,
    Named,
    Number,
    Occasion,
    Order,
    Plan,
    Rollup,
    Share,
    Shift,
    Span,
    ToDate,
    Top,
    Total,
    Trailing,
    Truth,
    Window,
    home_of,
    traits_of,
)
from ttgraph.reading.conditions import compared, overlaid, rivals, subject, values_of
from ttgraph.reading.fragment import Figure, Fragment, Sort
from ttgraph.reading.measures import (
    aggregate_in,
    always_holds,
    counted_by,
    is_a,
    is_a_level,
    is_an_average,
    is_money,
    is_rate,
    limited,
    metrics_in,
    target_for,
    targets,
)
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref, Schema, word_class
from ttgraph.sources import GRAINS

TO_DATE: dict[str, Literal["year", "fiscal_year", "quarter", "month"]] = {
    "year to date": "year",
    "fiscal year to date": "fiscal_year",
    "quarter to date": "quarter",
    "month to date": "month",
}


def fixed(period: Period) -> Span:
    """`period` as dates that no later run moves."""
    return Span(start=period.start, end=period.end, grain=period.grain)


def days_of(span: Span | None, occasion: Occasion) -> Period | None:
    """The days that `span` covers on this occasion, if it is a closed period."""
    if span is None or span == Span():
        return occasion.period
    if span.bound != "in":
        return None
    if span.start and span.end:
        fiscal = occasion.fiscal_year_start if span.grain in ("quarter", "half", "year") else 1
        return Period(span.start, span.end, span.grain, fiscal)
    with suppress(InputError):
        return parse_period(
            span.phrase, occasion.as_of, occasion.fiscal_year_start, within=occasion.period
        )
    return None


def is_bucket(group: object) -> bool:
    return isinstance(group, Ref) and bool(group.grain)


def plan_of(fragment: Fragment, schema: Schema, occasion: Occasion) -> Plan:
    """Raises `Refusal` if the fragment leaves something open."""
    return Builder(fragment, schema, occasion).plan()


class Builder:
    def __init__(self, fragment: Fragment, schema: Schema, occasion: Occasion) -> None:
        self.schema, self.occasion = schema, occasion
        said = _like_with_like(_with_parts(with_budgeted(fragment, schema)), occasion)
        self.said = _within_the_report(said, schema, occasion)
        self.bucket = next((g for g in fragment.groups if isinstance(g, Ref) and g.grain), None)

    def plan(self) -> Plan:
        said = self.said
        keep = [compared(self.value(test.figure), test.op, test.values) for test in said.tests]
        measures = [measure for figure in said.figures for measure in self.columns(figure)]
        if keep and not said.groups:
            measures, keep = [Truth(test) for test in keep], []
        if "counting" in said.cues and keep and said.groups:
            measures = [Rollup("count", self.value(said.tests[0].figure), said.groups, (*keep,))]
            said, keep = said.but(groups=(), order=()), []
        order = tuple(map(self.order, said.order))
        groups, limit = said.groups, said.limit
        if order and measures and not groups and not said.figure.show:
            raise Unclear("nothing_to_rank")
        if said.within and limit:
            place = Window("row_number", within=said.within, order=order)
            keep += [Between(place, said.offset + 1, said.offset + limit)]
            order, limit = (*(Order(group, False) for group in said.within), *order), None
        elif said.others or (said.totals and limit and len(groups) == 1):
            groups, order, limit = self.with_others(order), (), None
        plan = Plan(
            measures=tuple(dict.fromkeys(measures)),
            groups=groups,
            where=tuple(dict.fromkeys(said.conditions)),
            period=said.period,
            time=said.time,
            keep=(*said.keep, *keep),
            order=order if groups else (),
            limit=limit,
            offset=said.offset if limit else 0,
            distinct=said.distinct and not measures,
            via=said.via,
        )
        return plan.totalled() if said.totals and groups else plan

    def order(self, sort: Sort) -> Order:
        by = self.operand(sort.by)
        if not sort.merit or not isinstance(by, Measure):
            return Order(by, sort.descending)
        if traits_of(self.schema, by).better == "lower":
            return Order(by, not sort.descending)
        names = [metric.name for metric in metrics_in(self.schema, by)][:1]
        if not names and (own := aggregate_in(by)):
            names = [own.of.column or own.of.table]
        if counted_by(self.schema, by):
            picked = (c for c in self.said.conditions if isinstance(c, In | Named))
            names += [str(v) for c in picked for v in values_of(c) or [subject(c).defined]]
        return Order(by, sort.descending != any(map(self.is_unwelcome, names)))

    def is_unwelcome(self, name: str) -> bool:
        unwelcome = word_class("unwelcome")
        return not unwelcome.isdisjoint(self.schema.split(name)) or any(
            word in name for word in unwelcome if has_chinese(word)
        )

    def with_others(self, order: tuple[Order, ...]) -> tuple[Group, ...]:
        said, by = self.said, order[0].by if order else None
        ranked = next((g for g in said.groups if isinstance(g, Ref) and not g.grain), None)
        if not ranked or not said.limit or said.offset or not isinstance(by, Measure):
            raise Unclear("no_ranking")
        top = Top(ranked, said.limit, by, order[0].descending)
        return tuple(top if group == ranked else group for group in said.groups)

    def operand(self, by: Figure | Group | None) -> Any:
        if by is None and not self.said.figures:
            raise Unclear("no_basis")
        figure = self.said.figure if by is None else by
        if not isinstance(figure, Figure):
            return figure
        return self.value(figure.but(show="") if figure.show == "beside" else figure)

    def columns(self, figure: Figure) -> list[Measure]:
        """The figure, after those that a reader of a breakdown needs to make sense of it."""
        value, now = self.value(figure), figure.but(show="", base=None)
        if figure.show == "beside":
            amount = [self.value(figure.but(show="amount"))] * (figure.base == "target")
            return [self.value(now), self.base(figure), *amount, value]
        if not self.said.groups:
            return [value]
        if figure.show:
            return [self.value(now), self.base(figure), value]
        if figure.share and figure.measure:
            return [
                self.value(figure.but(share=False, measure=limited(figure.measure, figure.part))),
                value,
            ]
        return [value]

    def value(self, figure: Figure) -> Measure:
        now = self.level(figure)
        if not figure.show:
            return now
        if figure.show == "attainment" and figure.target and figure.base in (None, "target"):
            return self.value(figure.but(target=False))  # A budget is 100% of itself.
        if figure.show == "attainment":
            return Share(now, self.base(figure))
        rate = is_rate(self.schema, now)
        is_a_score = is_a(now, "avg") or is_an_average(self.schema, now)
        if figure.show == "points" and not (
            rate or (is_a_score and not is_money(self.schema, now))
        ):
            raise Unclear("not_a_rate", final=True)
        loose = "amount" if rate or figure.show in ("change", "variance") else "percent"
        firm = {"amount": "amount", "points": "amount", "percent": "percent"}
        shown: Any = "direction" if figure.show == "direction" else firm.get(figure.show, loose)
        if (base := self.base(figure)) == now:
            raise Unclear("against_itself", final=True)
        return Change(now, base, shown)

    def base(self, figure: Figure) -> Measure:
        """Unsaid, it is the period before, or for an attainment the target."""
        base = figure.base or (
            "target" if figure.show in ("attainment", "variance") else "previous"
        )
        if isinstance(base, Span):
            if self.bucket and base.grain != "year":
                raise Unclear("base_by_bucket")
            return self.level(figure, against=base)
        if isinstance(base, Measure):
            return self.level(figure.but(measure=base, target=False))
        if base == "target":
            return self.level(figure.but(target=True))
        return self.level(figure, steps=(base,))

    def level(
        self, figure: Figure, steps: tuple[str, ...] = (), against: Span | None = None
    ) -> Measure:
        """The figure before it is set against a base, or moved back by `steps` to be one."""
        measure = self.measured(figure)
        if figure.share:
            measure = self.share(measure, figure)
        if figure.window is not None and not (figure.annual and not self.bucket):
            measure = self.running(measure, figure.window)
        for step in filter(None, (figure.back, *steps)):
            self.check_grain(figure)
            measure = Shift(measure, "year" if step == "year" else "previous")
        if against and self.bucket:
            return Shift(measure, "year", self.years_back(against))
        span = against or self.period_of(figure)
        if span is None or span == (self.said.period or Span()):
            return measure
        days = days_of(span, self.occasion)
        if against and days and days == days_of(self.said.period, self.occasion):
            return measure
        since: Any = TO_DATE.get(span.phrase)
        if since and (self.said.period or self.occasion.period or self.bucket):
            return ToDate(measure, since)
        return During(measure, span)

    def period_of(self, figure: Figure) -> Span | None:
        """A year's target is for all of it, and the figure against it for the year so far."""
        if not figure.annual:
            return figure.period
        days = days_of(figure.period or self.said.period, self.occasion)
        if self.bucket or not days:
            raise Unclear("which_year", final=True)
        year = "year" if self.occasion.fiscal_year_start == 1 else "fiscal year"
        own = figure.period or self.said.period
        if not figure.target:
            return own or Span(f"{year} to date")
        if own and not own.phrase.endswith("to date") and not own.phrase.startswith("this"):
            return fixed(Period.around(days.start, "year", self.occasion.fiscal_year_start))
        return Span(f"this {year}")

    def measured(self, figure: Figure) -> Measure:
        measure = figure.measure or self.said.figure.measure
        if measure is None:
            raise Unclear("no_measure")
        if figure.target:
            measure = target_for(self.schema, measure, figure.budget)
            if measure is None:
                raise Unclear("no_target", final=True)
        if figure.edge:
            if not is_a_level(self.schema, measure):
                raise Unclear("no_balance", final=True)
            self.check_grain(figure)
        return Before(measure) if figure.edge == "opening" else measure

    def share(self, measure: Measure, figure: Figure) -> Measure:
        traits = traits_of(self.schema, measure)
        if not (traits.additive or traits.balance or counted_by(self.schema, measure)):
            raise Unclear("no_whole")
        if figure.part and always_holds(self.schema, measure, figure.part):
            raise Unclear("whose_share", final=True)
        if figure.part:
            return Share(limited(measure, figure.part), measure)
        # Month by month, or in each category, the shares of each add up to the whole.
        groups = self.said.groups
        within = self.said.within or tuple(g for g in groups if is_bucket(g) and len(groups) > 1)
        return Share(measure, Total(measure, within))

    def running(self, measure: Measure, cells: int) -> Measure:
        others = tuple(group for group in self.said.groups if group != self.bucket)
        if not self.bucket and not cells and (self.said.period or not self.occasion.period):
            return measure  # The cumulative revenue of a period is its revenue.
        if not self.bucket or not self.bucket.grain:
            raise Unclear("no_buckets")
        traits = traits_of(self.schema, measure)
        if cells and traits.additive and not traits.balance:
            # The first buckets reach back before the period, as the later ones do inside it.
            return Arithmetic(Trailing(measure, cells, self.bucket.grain), "/", Number(cells))
        if not cells and not traits_of(self.schema, measure).additive:
            raise Unclear("no_running")
        order = (Order(self.bucket, descending=False),)
        return Window("avg" if cells else "sum", measure, others, order, cells or None)

    def years_back(self, base: Span) -> int:
        now, then = days_of(self.said.period, self.occasion), days_of(base, self.occasion)
        if not now or not then or now.grain != "year":
            raise Unclear("base_by_bucket")
        return now.start.year - then.start.year

    def check_grain(self, figure: Figure) -> None:
        """There is no "month on month" of a year, and no "month end" of one."""
        period = days_of(figure.period or self.said.period, self.occasion)
        grain = self.bucket.grain if self.bucket else period.grain if period else figure.grain
        # On 30 September a month ends, and so does a quarter.
        is_its_end = figure.edge == "closing" and not (self.bucket or figure.show or figure.back)
        if is_its_end and period and figure.grain:
            grain = (
                figure.grain * (Period.around(period.last_day, figure.grain).end == period.end)
                or grain
            )
        if figure.grain not in ("", grain):
            raise Unclear("wrong_grain", figure.grain, final=True)


def with_budgeted(said: Fragment, schema: Schema) -> Fragment:
    """With no measure named, "budget" and "variance" are about the one that has a target."""
    figures = (*said.figures, *(test.figure for test in said.tests))
    aimed = [
        f for f in figures if f.target or f.base == "target" or f.show in ("variance", "attainment")
    ]
    if said.measures or not aimed:
        return said
    named = {f.budget for f in aimed if f.budget}
    found = {of for target, of in targets(schema).items() if target in named or not named}
    return said.with_figure(measure=found.pop()) if len(found) == 1 else said


def _like_with_like(said: Fragment, occasion: Occasion) -> Fragment:
    """A year that is not over is set against the same part of the last."""
    this, _, unit = said.period.phrase.partition(" ") if said.period else ("", "", "")
    bases = {
        f.base or "previous" for f in said.figures if f.show not in ("", "attainment", "variance")
    }
    is_open = this == "this" and unit.endswith("year") and said.period == Span(f"this {unit}")
    if (
        not is_open
        or occasion.period
        or not bases
        or not bases <= {"year", "previous", Span(f"last {unit}")}
    ):
        return said
    figures = (f.but(base="year") if f.show else f for f in said.figures)
    return said.but(period=Span(f"{unit} to date"), figures=tuple(figures))


def _within_the_report(said: Fragment, schema: Schema, occasion: Occasion) -> Fragment:
    """The passengers of "vessels built before 2005" are still those of the report's period."""
    if not (occasion.period and said.period and said.time and said.time.table and said.measures):
        return said
    table, home = said.time.table, home_of(schema, said.measures[0])
    is_lasting = table != home and not schema.times.is_event(table)
    if not is_lasting or not schema.times.has(home) or said.period.bound == "ever":
        return said
    dated = InPeriod(said.time, (said.period,))
    return said.but(conditions=(*said.conditions, dated), period=None, time=None)


def _with_parts(said: Fragment) -> Fragment:
    """With no groups, the nearest conditions set a share off, and the wider limit the whole."""
    shares = [figure for figure in said.figures if figure.share]
    part = next((figure.part for figure in shares if figure.part), ())
    if not part and shares and not said.groups:
        part = tuple(c for c in said.nearest or said.conditions if c in said.conditions)
        if not part and not said.cues & {"all", "total"}:
            raise Unclear("whose_share", final=True)
    figures = (
        figure.but(part=figure.part or part)
        if figure.share or not figure.measure
        else figure.but(measure=limited(figure.measure, () if "own_part" in said.cues else part))
        for figure in said.figures
    )
    whole = tuple(c for c in said.conditions if not any(rivals(c, own) for own in part))
    return said.but(figures=tuple(figures), conditions=whole) if part else said


def all_conditions(said: Fragment) -> tuple[Condition, ...]:
    """All that sets its figure off: its conditions, and the part of a share."""
    return overlaid(said.conditions, said.figure.part)


def with_time_axis(said: Fragment, occasion: Occasion) -> Fragment:
    """A chart of "the last 12 months" has a bar for each of them."""
    days = days_of(said.period, occasion) if said.period and said.figures else None
    if said.groups or not days or said.figure.share:
        return said
    counted = (
        said.period.phrase.split()[-1].removesuffix("s")
        if said.period and said.period.phrase
        else ""
    )
    length = (days.end - days.start).days
    grain = counted if days.grain == "range" and counted in GRAINS else ""
    grain = grain or ("month" if length > 62 else "day")
    return said.but(groups=(Ref.model_validate({"grain": grain}),)) if length > 1 else said
