"""What a figure may be, in parts that are cheap to combine, and the plan that it comes to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ttgraph.language import Period
from ttgraph.plans import (
    AmongTop,
    And,
    Arithmetic,
    Change,
    Condition,
    Group,
    Heading,
    In,
    Measure,
    Not,
    Number,
    Order,
    Plan,
    Share,
    Shift,
    ToDate,
    Total,
    Where,
    rewrite,
)
from ttgraph.semantics import Ref

ITSELF = Number(0)
"""Stands in a step or in a ranking for the measure that it will be given."""


@dataclass(frozen=True)
class When:
    """A window of days, as steps from the report's period. The first step is the outermost."""

    steps: tuple[Measure, ...] = ()
    days: Period | None = field(default=None, compare=False)
    """The one day, week or month that it is, if that is known."""

    def of(self, measure: Measure) -> Measure:
        for step in reversed(self.steps):
            measure = step.but(of=measure)
        return measure

    def after(self, other: "When") -> "When":
        """This window, taken from `other` in place of the report's period."""
        return When((*other.steps, *self.steps)) if other.steps else self


NOW = When()
PREVIOUS = When((Shift(ITSELF),))
LAST_YEAR = When((Shift(ITSELF, "year"),))
TO_DATE = When((ToDate(ITSELF),))
SO_FAR = When((ToDate(ITSELF, "ever"),))


@dataclass(frozen=True)
class Ranking:
    of: Group
    by: "Claim"
    descending: bool = True

    def first(self, count: int) -> Condition:
        assert isinstance(self.of, Ref)
        return AmongTop(self.of, count, self.by.whole(), self.descending)


@dataclass(frozen=True)
class Pick:
    """Some of the rows: those with one value, or those that pass a condition."""

    group: Group | None = None
    value: Any = None
    condition: Condition | None = None
    ranking: Ranking | None = None
    position: int = 0
    """With a ranking, the value is whichever has this place in it, from 0."""

    @property
    def key(self) -> object:
        return self.group or self.condition

    @property
    def unranked(self) -> "Pick":
        return Pick(self.group, self.value) if self.ranking else self

    def test(self, measure: Measure) -> Condition:
        if self.ranking:
            test, before = (self.ranking.first(self.position + n) for n in (1, not self.position))
            return And((test, Not(before))) if self.position else test
        if self.condition:
            return rewrite(self.condition, lambda part: measure if part is ITSELF else part)
        assert self.group
        return In(self.group, (self.value,))


@dataclass(frozen=True)
class Term:
    """A number that is read from the data."""

    measure: Measure
    picks: tuple[Pick, ...] = ()
    when: When = NOW


@dataclass(frozen=True)
class View:
    """How a measure is looked at."""

    divided: Literal["", "share", "per"] = ""
    other: Measure | None = None
    """What it is divided by, if not by itself."""
    drops: tuple[object, ...] = ()
    """The keys of the picks that the divisor is free of."""
    change: Literal["", "amount", "percent", "direction"] = ""
    back: When | None = None
    """The window of a change's base, taken from the claim's own."""
    target: Measure | None = None
    """Or else its base. With neither, the base is 0."""
    factor: int = 0
    """The power of ten by which the figure is the larger."""


@dataclass(frozen=True)
class Claim:
    measure: Measure
    picks: tuple[Pick, ...] = ()
    when: When = NOW
    view: View = View()
    is_negated: bool = False
    shows: Group | None = None
    """If set, it is this name of its ranked row, and not that row's figure."""

    @property
    def term(self) -> Term:
        return Term(self.measure, self.picks, self.when)

    @property
    def divisor(self) -> Term:
        picks = tuple(pick for pick in self.picks if pick.key not in self.view.drops)
        return Term(self.view.other or self.measure, picks, self.when)

    @property
    def level(self) -> "Claim":
        """What its change is a change of."""
        view = View(self.view.divided, self.view.other, self.view.drops)
        return Claim(self.measure, self.picks, self.when, view)

    @property
    def base(self) -> "Claim | None":
        if back := self.view.back:
            return replace(self.level, when=back.after(self.when))
        return replace(self.level, measure=self.view.target) if self.view.target else None

    @property
    def ranked(self) -> Pick | None:
        """The innermost of its picks that follow a ranking."""
        depths = {pick: len(pick.ranking.by.picks) for pick in self.picks if pick.ranking}
        return max(depths, key=depths.__getitem__, default=None)

    def seen_as(self, **changes: Any) -> "Claim":
        return replace(self, view=replace(self.view, **changes))

    def repicked(self, old: Pick, new: Pick | None) -> "Claim":
        picks = (new if pick == old else pick for pick in self.picks)
        return replace(self, picks=tuple(filter(None, picks)))

    def whole(self, outside: Sequence[Pick] = (), row: Sequence[Pick] = ()) -> Measure:
        """As one measure, in a plan that tests for `outside` and is grouped by those of `row`."""

        def read(term: Term) -> Measure:
            tests = tests_of((p for p in term.picks if p not in (*outside, *row)), term.measure)
            return term.when.of(Where(term.measure, tests) if tests else term.measure)

        view = self.view
        if view.change:
            base = self.base.whole(outside, row) if self.base else Number(0)
            measure: Measure = Change(self.level.whole(outside, row), base, view.change)
        elif view.divided:
            kept = tuple(pick.group for pick in row if pick.group and pick.key not in view.drops)
            part, whole = read(self.term), read(self.divisor)
            whole = whole if len(kept) == len(row) else Total(whole, kept)
            measure = (
                Share(part, whole) if view.divided == "share" else Arithmetic(part, "/", whole)
            )
        else:
            measure = read(self.term)
        if view.factor:
            scale = Number(10 ** abs(view.factor))
            measure = Arithmetic(measure, "*" if view.factor > 0 else "/", scale)
        return Arithmetic(Number(-1), "*", measure) if self.is_negated else measure

    def plan(self) -> Plan:
        pick = self.ranked
        if pick is None or (ranking := pick.ranking) is None:
            shared = shared_picks([self], ())
            return Plan((self.whole(shared),), where=tests_of(shared, self.measure))
        shared = shared_picks([self, ranking.by], (pick,))
        measure = ranking.by.whole(shared) if self.shows else self.whole(shared, (pick,))
        groups = tuple(dict.fromkeys((ranking.of, self.shows or ranking.of)))
        hidden = (each for each in (*groups, measure) if each != (self.shows or measure))
        return Plan(
            (measure,),
            groups,
            tests_of(shared, self.measure),
            order=(Order(ranking.by.whole(shared), ranking.descending),),
            limit=1,
            offset=pick.position,
            headings=tuple(Heading(each, hidden=True) for each in hidden),
        )


def shared_picks(claims: Sequence[Claim], row: Sequence[Pick]) -> tuple[Pick, ...]:
    """The picks that every part of a plan has, and that so can be its own conditions."""
    terms = [term for claim in claims for term in (claim.term, claim.divisor)]
    is_one_measure = len({term.measure for term in terms}) == 1
    return tuple(
        pick
        for pick in terms[0].picks
        if pick not in row
        and all(pick in term.picks for term in terms)
        and (is_one_measure or not isinstance(pick.condition, AmongTop))
    )


def tests_of(picks: Iterable[Pick], measure: Measure) -> tuple[Condition, ...]:
    return tuple(pick.test(measure) for pick in picks)
