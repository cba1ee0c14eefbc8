"""All that decides which rows a measure reads, gathered on the way down to it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ttgraph.plans import algebra as a
from ttgraph.plans.days import Days, TimeStep, move_of, stepped
from ttgraph.semantics import Metric, Ref, Refusal
from ttgraph.sources import GRAINS


def is_axis(group: object) -> bool:
    """Whether it is a bucket of the event's own date."""
    return isinstance(group, Ref) and bool(group.grain) and group == Ref(grain=group.grain)


@dataclass(frozen=True)
class Context:
    groups: tuple[a.Group, ...] = ()
    days: Days | None = None
    """The period. None is all time."""
    moves: tuple[str, ...] = ()
    """The steps from each bucket to the window that is read for it."""
    bucket: str = ""
    """The plan's finest bucket, which is what "previous" goes back by."""
    tests: tuple[tuple[a.Condition, "Context | None"], ...] = ()
    """Each with the context where it stood. One of the plan's own has none."""
    loose: tuple[a.Condition, ...] = ()
    """Tests that apply only to the tables that can take them."""
    date: Ref | None = None
    """The date to use in place of each measure's own."""
    asked: bool = False
    """Whether the period was named, so that rows with no date cannot just ignore it."""
    nested: bool = False
    """Whether the measure is inside a condition."""
    ranked: bool = False
    """Whether rows that have no group are left out."""
    presence: bool = False
    """Whether it only matters which cells have rows."""
    metrics: tuple[str, ...] = ()
    """The definitions that the measure is inside, outermost first."""

    def but(self, **changes: Any) -> "Context":
        return replace(self, **changes)

    @property
    def axis(self) -> tuple[Ref, ...]:
        return tuple(group for group in self.groups if isinstance(group, Ref) and is_axis(group))

    def regrouped(self, groups: tuple[a.Group, ...]) -> "Context":
        """For other groups. If the buckets go, their steps are taken by the whole period."""
        new = self.but(groups=tuple(dict.fromkeys(groups)))
        if new.axis:
            return new.but(bucket=min((str(each.grain) for each in new.axis), key=GRAINS.index))
        days = self.days
        for move in self.moves:
            days = stepped(days, move)
        return new.but(days=days, moves=())

    def after(self, step: TimeStep) -> "Context":
        for group in self.groups:
            if isinstance(group, Ref) and group.grain and not is_axis(group):
                raise Refusal(
                    f"It is grouped by {group.column or group.defined}, but moves in time by "
                    "another date. Use one date for both."
                )
        if any(has_own_dates(test) for test, _ in self.tests):
            raise Refusal("A comparison needs one unbroken period. Ask for each period apart.")
        move = move_of(step, self.bucket)
        if self.axis:
            return self.but(moves=(*self.moves, move), asked=True)
        return self.but(days=stepped(self.days, move), asked=True)

    def rule(self, metrics: Mapping[str, Metric], name: str) -> Any:
        """The outermost value that the surrounding definitions give to one of their keys."""
        return next(filter(None, (getattr(metrics[each], name) for each in self.metrics)), None)


def has_own_dates(test: a.Condition) -> bool:
    """Whether a condition tests the event's date, which would not move with the window."""
    if isinstance(test, a.And | a.Or):
        return any(map(has_own_dates, test.parts))
    if isinstance(test, a.Not):
        return has_own_dates(test.of)
    return isinstance(test, a.InPeriod) and test.of == Ref()
