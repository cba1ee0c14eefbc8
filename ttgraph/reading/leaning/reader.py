"""Reading words that are less than a request: "same period last year", "Share", "Canada"."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from ttgraph.language import blank, expression, pattern, simplified
from ttgraph.plans import Binding, Occasion
from ttgraph.plans.plan import Comparison, Filter, Measure, Plan, Share, Shown, Span
from ttgraph.reading.findings import Fragment

if TYPE_CHECKING:
    from ttgraph.reading.planner import Planner

Shift = Literal["", "year", "previous"]
PLACEHOLDER = "{{}}"
"""How another placeholder stands in a placeholder's surroundings."""
PARAMETER = re.compile(r"\{([^{}]+)\}")
"""How a parameter stands there."""
_FILE = "leaning"
_CHANGE_WORDS = ("year_on_year", "period_on_period", "direction", "growth", "change")


def words(name: str) -> re.Pattern[str]:
    """One list of leaning.yaml."""
    return pattern(name, _FILE)


def form(name: str) -> re.Pattern[str]:
    """One expression of leaning.yaml."""
    return expression(name, _FILE)


def tidy(text: str) -> str:
    """`text` as the word lists expect it. Its case is kept, for that tells "US" from "us"."""
    return " ".join(simplified(text).replace("’", "'").split())


def without(text: str, *lists: str) -> str:
    """`text` less the phrases of `lists`."""
    for name in lists:
        text = words(name).sub(" ", text)
    return " ".join(text.split())


def only(text: str, *lists: str) -> bool:
    """Whether `text` has no words but those of `lists` and fillers."""
    return not re.search(r"\w", words("filler").sub(blank, without(text, *lists)))


def is_clean(fragment: Fragment) -> bool:
    """Whether every word of a fragment found its place."""
    return not fragment.unplaced and not fragment.problem


class Reader:
    """The planner's reader, which also knows the words for a change, a share and "the value"."""

    def __init__(self, planner: "Planner", occasion: Occasion) -> None:
        self.planner = planner
        self.occasion = occasion

    def read(self, text: str, near: Plan | None = None) -> Fragment:
        """What `text` says. It may say nothing at all, as "value" does."""
        text = without(text, "this_period")
        if PARAMETER.search(text):
            found = self.read(PARAMETER.sub(" ", text), near)
            return replace(found, plan=found.plan.filtered(*self.parameters_in(text, near)))
        if only(text, "bare"):
            return Fragment()
        whole = self.plainly(text, near)
        if is_clean(whole) and whole.plan.measures and not self._only_relates(text):
            return self._as_earlier_period(whole)
        rest, comparison = self._comparison(text)
        share = words("share").search(rest) or (not comparison and only(rest, "in_percent"))
        if not comparison and not share:
            return self._as_a_value(text, near) if whole == Fragment() else whole
        rest = without(rest, "share", "in_percent", "whole_of") if share else rest
        found = Fragment() if only(rest, "bare") else self.plainly(rest, near)
        plan = found.plan.but(comparison=comparison, share=Share() if share else None)
        return replace(found, plan=plan)

    def plainly(self, text: str, near: Plan | None = None) -> Fragment:
        """The planner's own reading, with no complaint about filler words."""
        if not re.search(r"\w", text):
            return Fragment()
        found = self.planner.read(text, self.occasion, near)
        return replace(found, unplaced=tuple(word for word in found.unplaced if not only(word)))

    def column_named(self, text: str) -> tuple[Measure, ...]:
        """The sum of the column that a vague word such as "amount" happens to name."""
        if not re.search(r"\w", without(text, "empty", "total_labels")):
            return ()
        for wording in (text, f"total {text}" if text.isascii() else f"总{text}"):
            found = self.plainly(wording)
            if is_clean(found) and found.plan.measures:
                return found.plan.measures
        return ()

    def parameters_in(self, text: str, near: Plan | None) -> tuple[Filter, ...]:
        """A condition for each `{parameter}` in `text` that names a dimension or a column."""
        found: list[Filter] = []
        written = PARAMETER.findall(text)
        for name in (name for name in self.occasion.params if tidy(name) in written):
            bare = Plan(measures=near.measures if near else ())
            restricted = self.planner.restrict(bare, name, self.occasion)
            found += (
                restricted.filters if isinstance(restricted, Plan) else self._region(name, near)
            )
        return tuple(found)

    def _region(self, name: str, near: Plan | None) -> list[Filter]:
        """The region parameter may hold a country or a city: its value tells which."""
        value = self.occasion.params.get(name)
        if not words("region").search(tidy(name).replace("_", " ")) or not isinstance(value, str):
            return []
        stored = self._as_a_value(value, near).plan.filters
        return [f.but(values=(Binding("param", name),)) for f in stored if f.values == (value,)]

    def shift_in(self, text: str) -> Shift:
        """The earlier period that `text` compares with, if it names one."""
        marks: list[tuple[int, Shift]] = []
        for shift, names in self._shifts():
            marks += [(m.start(), shift) for name in names for m in words(name).finditer(text)]
        return max(marks)[1] if marks else ""

    def earlier_periods(self) -> list[str]:
        """The lists that name the period a year earlier, or the one before the report's."""
        grain = self.occasion.period.grain if self.occasion.period else ""
        own = [f"{grain}_before"] if grain in ("month", "quarter", "week") else []
        return ["year_before", "period_before", *own]

    def _as_a_value(self, text: str, near: Plan | None) -> Fragment:
        """Alone, a word that the planner would pass over is a stored value, or it is unknown."""
        found = self.plainly(f'"{text.strip(" ?？.。")}"', near)
        if is_clean(found) and found.plan.filters:
            return found
        return Fragment(unplaced=tuple(text.lower().split()))

    def _as_earlier_period(self, found: Fragment) -> Fragment:
        """In a monthly report, "revenue last month" is the base of what follows, not its period."""
        plan, report = found.plan, self.occasion.period
        if not report or plan.groups or plan.comparison or plan.share:
            return found
        if plan.period != Span(phrase=f"last {report.grain}"):
            return found
        earlier = Comparison(shift="previous", show="previous")
        return replace(found, plan=plan.but(period=None, comparison=earlier))

    def _shifts(self) -> list[tuple[Shift, list[str]]]:
        year, *previous = self.earlier_periods()
        return [("year", [year, "year_on_year"]), ("previous", [*previous, "period_on_period"])]

    def _only_relates(self, text: str) -> bool:
        """Whether `text` is all comparison or share, even if a column has such a name."""
        lists = (*self.earlier_periods(), *_CHANGE_WORDS, "share", "in_percent", "bare")
        return only(text, *lists) and not self.planner.link(text, self.occasion).metrics

    def _comparison(self, text: str) -> tuple[str, Comparison | None]:
        shift, rest = self.shift_in(text), without(text, *self.earlier_periods())
        changes = any(words(name).search(rest) for name in _CHANGE_WORDS)
        if not changes and not (shift and words("comparing").match(rest)):
            return rest, Comparison(shift=shift, show="previous") if shift else None
        show = shown_in(rest)
        rest = without(rest, *_CHANGE_WORDS, "in_percent")
        rest = "" if only(rest, "in_amount") else rest
        return rest, Comparison(shift=shift, show=show)


def shown_in(text: str) -> Shown:
    """How `text` wants a change shown; `all` if it does not say."""
    if words("direction").search(text):
        return "direction"
    if form("as_amount").search(text):
        return "amount"
    if words("growth").search(text) or words("in_percent").search(text):
        return "percent"
    return "all"
