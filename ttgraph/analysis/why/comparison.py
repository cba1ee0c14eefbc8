"""What is compared with what: one figure, in its period and in a base."""

from dataclasses import dataclass

from ttgraph.errors import QueryError
from ttgraph.language import Formatter, load
from ttgraph.plans import (
    Arithmetic,
    Change,
    Compare,
    Condition,
    During,
    Group,
    Labels,
    Measure,
    Metric,
    Not,
    Occasion,
    Plan,
    Share,
    Shift,
    ToDate,
    Truth,
    other_names,
    period_of,
    traits_of,
    walk,
)
from ttgraph.semantics import Ref, Schema


@dataclass(frozen=True)
class Names:
    """What a paragraph calls the two sides."""

    now: str
    """The period, or nothing for all time."""
    base: str
    scope: str
    """The words for the values that the figure is limited to, such as " for Germany"."""
    is_target: bool


@dataclass(frozen=True)
class Comparison:
    plan: Plan
    """The figure alone, with its conditions and its period."""
    base: Measure
    groups: tuple[Ref, ...]
    """The only dimensions to walk, if the request named some."""
    targets: dict[Measure, Measure] | None
    """Against a target: that of each metric which has one."""

    @property
    def measure(self) -> Measure:
        return self.plan.measures[0]

    def base_of(self, measure: Measure) -> Measure | None:
        """Another measure in the same base, if it has a value there."""
        if self.targets is not None:
            return self.targets.get(measure)
        return self.base.but(of=measure)

    def names(self, labels: Labels, occasion: Occasion, formatter: Formatter) -> Names:
        periods = (period_of(self.plan, each, occasion) for each in (self.measure, self.base))
        now, base = (formatter.period(period) if period else "" for period in periods)
        is_target = self.targets is not None
        refs = (part for part in walk(self.plan.where) if isinstance(part, Ref))
        shown = dict(pair for ref in refs for pair in other_names(labels, ref))
        marks = (mark for test in self.plan.where for mark in labels.marks(test))
        words = formatter.phrases("why")
        scope = words["list"].join(shown.get(mark, mark) for mark in marks)
        excludes = any(isinstance(test, Not) for test in self.plan.where)
        scope = scope and words["scope_without" if excludes else "scope"].format(names=scope)
        return Names(now, labels.measure(self.base) if is_target else base, scope, is_target)

    def asking(
        self, *measures: Measure, groups: tuple[Group, ...] = (), where: tuple[Condition, ...] = ()
    ) -> Plan:
        """A plan of other measures over the same rows."""
        return self.plan.filtered(*where).but(measures=measures, groups=groups)


def comparison_of(plan: Plan, schema: Schema, occasion: Occasion, language: str) -> Comparison:
    """The base is the one that `plan` compares with, or else the period before."""
    tests = [test for test in plan.keep if isinstance(test, Compare)]
    named = list(
        dict.fromkeys(s for part in (*plan.measures, *tests) for s in _sides(part, schema))
    )
    groups = tuple(g for g in plan.groups if isinstance(g, Ref) and not g.grain)
    is_cut = plan.limit is not None or len(tests) < len(plan.keep)
    if not 0 < len(named) <= 2 or is_cut or len(groups) < len(plan.groups):
        raise refusal(language, "one_figure")
    if len(named) == 2 and _is_base(named[0], named[1], plan, schema, occasion):
        named.reverse()
    now, period = named[0], plan.period
    if isinstance(now, During):
        period, now = now.span, now.of
    figure = Plan((now,), where=plan.where, period=period, time=plan.time, via=plan.via)
    other = named[1] if named[1:] else Shift(now)
    if isinstance(other, ToDate) and isinstance(other.of, Shift):
        other = other.of.but(of=other.but(of=other.of.of))
    if _is_target(other, schema):
        targets: dict[Measure, Measure] = {
            Metric(metric.target_of): Metric(name)
            for name, metric in reversed(list(schema.definitions.metrics.items()))
            if metric.target_of
        }
        return Comparison(figure, other, groups, targets | {now: other})
    if not isinstance(other, Shift | During) or other.of != now:
        raise refusal(language, "one_figure")
    if period_of(figure, now, occasion) is None or period_of(figure, other, occasion) is None:
        raise refusal(language, "no_period")
    return Comparison(figure, other, groups, None)


def refusal(language: str, name: str) -> QueryError:
    return QueryError(load("why")[language]["errors"][name])


def _sides(part: object, schema: Schema) -> list[Measure]:
    """The figures that a comparison is made of."""
    match part:
        case Truth(Compare() as test):
            return _sides(test, schema)
        case Change(one, other) | Compare(Measure() as one, _, Measure() as other):
            return [one, other]
        case Share(one, other) | Arithmetic(one, "-" | "/", other) if _is_target(other, schema) or (
            isinstance(other, Shift | During) and other.of == one
        ):
            return [one, other]
    return [part] if isinstance(part, Measure) else []


def _is_target(measure: Measure, schema: Schema) -> bool:
    return isinstance(measure, Metric) and bool(traits_of(schema, measure).target_of)


def _is_base(one: Measure, other: Measure, plan: Plan, schema: Schema, occasion: Occasion) -> bool:
    """Whether `one` is the target of `other`, or the earlier of the two."""
    if _is_target(one, schema) or _is_target(other, schema):
        return _is_target(one, schema)
    first, second = (period_of(plan, each, occasion) for each in (one, other))
    is_movable = isinstance(one, Shift | During)
    return bool(is_movable and first and second and first.start < second.start)
