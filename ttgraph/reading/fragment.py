"""As much of a plan as some words give, and the one way in which two such parts are merged.

A question, a heading, a sentence, a cell's labels, an earlier answer and a follow-up are all
fragments. `building` makes a plan of one that is complete.
"""

from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Literal, Self

from ttgraph.plans import Declined, Function, Group, Kind, Measure, Span
from ttgraph.reading.conditions import Conditions, overlaid
from ttgraph.semantics import Ref

if TYPE_CHECKING:
    from ttgraph.reading.linking.items import Item

Step = Literal["", "year", "previous"]
Base = Literal["year", "previous", "target"] | Span | Measure
Show = Literal[
    "",
    "beside",
    "change",
    "variance",
    "growth",
    "amount",
    "percent",
    "points",
    "direction",
    "attainment",
]
LOOSE: tuple[Show, ...] = ("beside", "change", "variance", "growth")
"""Ways to show a change that a unit beside it may overrule."""


@dataclass(frozen=True)
class Figure:
    """One column of numbers, as far as it was said: a measure, and how it is looked at."""

    measure: Measure | None = None
    target: bool = False
    """Whether it is the measure's budget."""
    budget: Measure | None = None
    """The metric that the word for a target names, which decides among several."""
    annual: bool = False
    """Whether that target is the whole year's."""
    period: Span | None = None
    """Its own, where the request's other figures have another."""
    back: Step = ""
    """Its value a year earlier, or in the period before."""
    edge: Literal["", "opening", "closing"] = ""
    share: bool = False
    part: Conditions = ()
    """What sets a share off. Without it, each group does, or else the nearest conditions."""
    window: int | None = None
    """The buckets of a moving average, or 0 for a running total."""
    show: Show = ""
    """How it is set against its base, if it is. `beside` shows the two and their difference."""
    base: Base | None = None
    grain: str = ""
    """The length of period that the words presume, as "month on month" does."""

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def is_plain(self) -> bool:
        """Whether it is the measure itself, in whatever period."""
        return self == Figure(self.measure, period=self.period, edge=self.edge, grain=self.grain)

    @property
    def as_base(self) -> Base | None:
        """What it is to a change, if it is a budget or an earlier value."""
        return None if self.show else "target" if self.target else self.back or None

    def over(self, old: "Figure") -> "Figure":
        """This, with what it leaves open taken from `old`."""
        new = self
        # "Change" in a column headed "Last year" is measured against last year.
        if new.show and not new.base and old.as_base:
            new, old = new.but(base=old.as_base), old.but(target=False, back="")
        elif old.show and not old.base and new.as_base:
            new = new.but(base=new.as_base, target=False, back="")
        if new.show in LOOSE and old.show not in ("", "beside", "change", new.show):
            new = new.but(show=old.show)
        changes = {
            f.name: getattr(old, f.name) for f in fields(new) if getattr(new, f.name) == f.default
        }
        return new.but(**changes)


@dataclass(frozen=True)
class Sort:
    by: Figure | Group | None = None
    """None is the first figure."""
    descending: bool = True
    merit: bool = False
    """Whether it puts the best first, and not the highest."""


@dataclass(frozen=True)
class Test:
    """A condition on a figure: above budget, or over 500."""

    figure: Figure
    op: str
    values: tuple[Any, ...] = (0,)


@dataclass(frozen=True)
class Pointer:
    """Words that stand for something answered before: "its", "that country", "the second one"."""

    said: str
    noun: Ref | None = None
    """The kind of thing, if the words say."""
    which: Literal["one", "many", "that", "former", "max", "min"] | int = "one"
    """A number is a row's place, from 0."""


@dataclass(frozen=True)
class Fragment:
    figures: tuple[Figure, ...] = ()
    groups: tuple[Group, ...] = ()
    conditions: Conditions = ()
    nearest: Conditions = ()
    """After a merge, those of the conditions that were said last."""
    period: Span | None = None
    time: Ref | None = None
    tests: tuple[Test, ...] = ()
    order: tuple[Sort, ...] = ()
    limit: int | None = None
    offset: int = 0
    within: tuple[Group, ...] = ()
    """The groups in each of which the ranking starts anew."""
    distinct: bool = False
    totals: bool = False
    others: bool = False
    """Whether the rows past the limit are shown as one."""
    via: tuple[str, ...] = ()
    keep: Conditions = ()
    """Of a plan that was written in SQL: tests of the result's rows that no words gave."""
    kind: Kind | None = None

    # What only words that are less than a request have.
    nouns: tuple[Group, ...] = ()
    """Those of the groups that were only named, with no "by" or "each"."""
    function: Function | None = None
    """An aggregate of nothing: "how many", "the average"."""
    pointer: Pointer | None = None
    cues: frozenset[str] = frozenset()
    """Words that steer a merge, by their tags in the grammar files: `instead`, `add`, `overall`."""
    dropped: "Fragment | None" = None
    """What is to be taken away: "drop the country", "instead of France"."""
    words: "tuple[Item, ...]" = field(default=(), compare=False, repr=False)
    """The linked words that it was read from, for the audit."""
    declined: Declined | None = field(default=None, compare=False)
    """Why some of the words found no place. If set, the rest lacks part of the meaning."""

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def figure(self) -> Figure:
        return self.figures[0] if self.figures else Figure()

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(dict.fromkeys(figure.measure for figure in self.figures if figure.measure))

    @property
    def unplaced(self) -> tuple[str, ...]:
        return self.declined.unplaced if self.declined else ()

    @property
    def problem(self) -> str:
        return self.declined.reason if self.declined else ""

    @property
    def picks_one(self) -> bool:
        """Whether it names one row of one thing, as "top country by revenue" does."""
        return self.limit == 1 and len(self.groups) == 1

    def with_figure(self, **changes: Any) -> Self:
        """With those changes in each of its figures."""
        return self.but(figures=tuple(f.but(**changes) for f in self.figures or (Figure(),)))


def merge(old: Fragment, new: Fragment) -> Fragment:
    """`new` laid over `old`: what `new` says wins, and what it leaves open stays."""
    whole = [
        "groups",
        "nouns",
        "period",
        "time",
        "tests",
        "order",
        "limit",
        "within",
        "keep",
        "via",
    ]
    whole += ["distinct", "totals", "others", "kind", "function", "pointer", "dropped", "declined"]
    return Fragment(
        figures=_figures(old.figures, new.figures),
        conditions=overlaid(old.conditions, new.conditions),
        nearest=new.nearest or new.conditions or old.nearest or old.conditions,
        offset=new.offset if new.limit else old.offset,
        cues=old.cues | new.cues,
        words=new.words,
        **{name: getattr(new, name) or getattr(old, name) for name in whole},
    )


def _figures(old: tuple[Figure, ...], new: tuple[Figure, ...]) -> tuple[Figure, ...]:
    if not old or not new:
        return old or new
    if len(new) == 1 and (not new[0].measure or len({figure.measure for figure in old}) == 1):
        return tuple(dict.fromkeys(new[0].over(figure) for figure in old))
    return tuple(figure.over(old[0] if len(old) == 1 else Figure(old[0].measure)) for figure in new)
