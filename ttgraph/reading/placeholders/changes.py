"""Which period a change or a base is for, what it is measured against, and in which unit."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from ttgraph.language import Typed
from ttgraph.plans import Arithmetic, Share, Span
from ttgraph.reading.building import TO_DATE, all_conditions, days_of
from ttgraph.reading.fragment import LOOSE, Figure, Fragment, Show
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.measures import is_rate
from ttgraph.reading.placeholders.clauses import bases_in
from ttgraph.reading.placeholders.place import PLACEHOLDER, Neighbour, Place
from ttgraph.reading.placeholders.sentence import Sentence
from ttgraph.reading.reasons import Unclear

_PERCENT_NEXT = re.compile(r"\s*(?:,? or |[(（])\{\{\}\}\s*[%％]")
"""After a change: the same change in percent."""


def with_its_period(said: Fragment, place: Place, neighbours: Sequence[Neighbour]) -> Fragment:
    """A change, a budget or last year's figure is for the period of the figure that it follows."""
    alike = _alike(said, neighbours)
    plain = [(n, n.said) for n in alike if n.said and n.said.figure.is_plain]
    if not alike or not alike[0].said:
        return said
    periods = list(dict.fromkeys(found.period or Span() for _, found in plain))
    if place.is_a_cell and (latest := _latest(periods, place)):
        place.lean_on(alike[0])
        return said.but(period=latest)
    if pair := _two_periods(plain, place):
        return said.but(period=pair[0])
    chosen = alike[0].said.period
    if len(periods) > 1 and place.is_a_cell and not _label_repeats(alike, place):
        # After "This month" and "YTD", only "Last month" and the like say which they go with.
        if said.figure.grain or "previous" in (said.figure.back, said.figure.base):
            chosen = next((span for span in periods if span.phrase not in TO_DATE), chosen)
        elif alike[0].said.figure.is_plain:
            raise Unclear("which_period", final=True)
    place.lean_on(alike[0])
    return said.but(period=chosen)


def said_once(said: Fragment, own: Fragment, place: Place) -> Fragment:
    """In a report on May, "April" under the label "Last month" is April, and not March."""
    step, report = said.figure.back, place.occasion.period
    if not step or not report or not said.period or len(said.figures) > 1:
        return said
    days, stepped = days_of(said.period, place.occasion), report.shifted(step)
    if days is None or (days.start, days.end) != (stepped.start, stepped.end):
        return said
    # After April's own figure, "the month before" does go back from there.
    given = (n.said for n in place.in_row() if n.said and n.said.measures == said.measures)
    if any(
        other.figure.is_plain and days_of(other.period, place.occasion) == days for other in given
    ):
        return said
    return said.but(period=None) if own.figure.back else said.with_figure(back="", grain="")


def _latest(periods: Sequence[Span], place: Place) -> Span | None:
    """Of a row's periods, if there are several and none overlaps another."""
    days = {span: days_of(span, place.occasion) for span in periods}
    known = sorted(filter(None, days.values()), key=lambda period: period.start)
    if len(known) < max(len(periods), 2) or any(a.end > b.start for a, b in pairwise(known)):
        return None
    return next(span for span in periods if days[span] == known[-1])


def _label_repeats(alike: Sequence[Neighbour], place: Place) -> bool:
    labels = (place.around.column_label, place.around.row_label)
    return any((n.around.column_label, n.around.row_label) == labels for n in alike)


def _alike(said: Fragment, neighbours: Sequence[Neighbour]) -> list[Neighbour]:
    """The neighbours that give the same figure, for whatever period; the nearest first."""
    own = (said.measures, set(said.conditions))
    return [
        n
        for n in reversed(neighbours)
        if n.said and (n.said.measures, set(all_conditions(n.said))) == own
    ]


def _two_periods(plain: Sequence[tuple[Neighbour, Fragment]], place: Place) -> list[Span]:
    """The two periods that the figure was last given for, if one follows the other. Later first."""
    spans = [said.period or Span() for _, said in plain[:2]]
    days = [found for span in spans if (found := days_of(span, place.occasion))]
    if len(days) < 2 or max(days[0].start, days[1].start) < min(days[0].end, days[1].end):
        return []
    for neighbour, _ in plain[:2]:
        place.lean_on(neighbour)
    return spans if days[0].start > days[1].start else spans[::-1]


def with_base(
    said: Fragment, sentence: Sentence, place: Place, neighbours: Sequence[Neighbour]
) -> Fragment:
    """From its clause, else from the figures before it, else from further off."""
    figure = said.figure
    if not figure.show or figure.base or figure.show == "attainment":
        return said
    base = _in_its_clause(sentence, place) or _given_before(said, place, neighbours)
    if base is None and figure.show == "variance":
        return said
    base = base or _further_off(sentence, place)
    if base is None:
        raise Unclear("against_what", final=True)
    place.take("sentence", base)
    edge = base.edge or figure.edge
    return said.with_figure(base=base.base, grain=base.grain, budget=base.budget, edge=edge)


def _in_its_clause(sentence: Sentence, place: Place) -> Figure | None:
    before = bases_in(sentence.reaching_back(), place)[-1:]
    if before and place.language == "zh":
        return before[0]
    for items, following in sentence.reaching_on():
        if found := bases_in(items, place)[:1] or _as_a_base(following, place):
            return found[0]
    return next(iter(before), None)


def _as_a_base(text: str, place: Place) -> list[Figure]:
    """The base that a later placeholder is, or has: "up {{ change }} from {{ last month }}"."""
    said = place.read(text) if text else Fragment()
    base = said.figure.base or said.figure.as_base or (None if said.groups else said.period)
    return [Figure(base=base, grain=said.figure.grain, budget=said.figure.budget)] * bool(
        base and base != Span()
    )


def _given_before(said: Fragment, place: Place, neighbours: Sequence[Neighbour]) -> Figure | None:
    alike = [(n, n.said) for n in _alike(said, neighbours) if n.said]
    fresh = list(takewhile(lambda pair: not pair[1].figure.show, alike))
    bases = [(n, found.figure) for n, found in fresh if found.figure.as_base]
    wanted = [pair for pair in bases if pair[1].target == (said.figure.show == "variance")]
    bases = wanted if wanted and said.figure.show in ("variance", "growth") else bases
    if len({figure.as_base for _, figure in bases}) > 1 and place.is_a_cell:
        raise Unclear("against_what", final=True)
    for neighbour, figure in bases[:1]:
        place.lean_on(neighbour)
        return Figure(base=figure.as_base, budget=figure.budget)
    plain = [each for each in fresh if each[1].figure.is_plain]
    if place.is_a_cell and len({found.period for _, found in plain}) > 2:
        raise Unclear("against_what", final=True)
    if pair := _two_periods(plain, place):
        return Figure(base=pair[1])
    for neighbour, found in alike[len(fresh) :][:1]:
        if said.figure.show != "variance" or found.figure.base == "target" or place.is_a_cell:
            place.lean_on(neighbour)
            return Figure(base=found.figure.base, budget=found.figure.budget)
    return None


def _further_off(sentence: Sentence, place: Place) -> Figure | None:
    around = place.around
    later = [base for text in around.following for base in _as_a_base(text, place)]
    texts = (around.before, around.after, *reversed(around.headings))
    for found in (
        later,
        *(bases_in(place.prose(text.replace(PLACEHOLDER, " ")), place) for text in texts),
    ):
        if found:
            return found[0] if len({base.base for base in found}) == 1 else None
    return None


def in_its_unit(said: Fragment, sentence: Sentence, typed: Typed, place: Place) -> Fragment:
    """A `%`, "points" or `$` beside a change says which change it is."""
    figure = said.figure
    if said.groups or len(said.figures) != 1 or place.request.kind not in (None, "value"):
        return said
    tail = [item for item in sentence.tail if item.kind not in ("the", "filler", "share")]
    aimed = of_kind(tail[:1], "of") and any(map(place.context().is_target, tail[1:3]))
    rate = figure.measure and is_rate(place.schema, figure.measure)
    if (
        typed.percent
        and aimed
        and not rate
        and (figure.is_plain or figure.show in LOOSE or figure.share)
    ):
        place.take("sentence", "attainment")
        return said.with_figure(show="attainment", base="target", share=False)
    if (
        typed.percent
        and figure.is_plain
        and isinstance(ratio := figure.measure, Arithmetic)
        and ratio.op == "/"
    ):
        return said.with_figure(measure=Share(ratio.left, ratio.right))
    counted = of_kind(sentence.tail[:1], "piece", "measure", "table")
    show: Show = "points" if typed.points else "percent" if typed.percent else ""
    is_an_amount = (
        typed.currency or typed.scale or counted or _PERCENT_NEXT.match(place.around.after)
    )
    show = show or ("amount" if is_an_amount else "")
    show = show or ("change" if figure.show == "beside" and place.wants_a_value else "")
    # A word such as "down" takes no sign, so "{{ above or below target }}%" is the amount.
    is_signed = figure.show == "direction" and (typed.percent or typed.points or typed.currency)
    if (figure.show in LOOSE or is_signed) and show:
        place.take("sentence", f"as {show}")
        return said.with_figure(
            show=show, base=figure.base or ("target" if figure.show == "variance" else None)
        )
    if show == "points" and figure.show == "percent":
        raise Unclear("not_points", final=True)
    return said


def with_the_year(said: Fragment, sentence: Sentence, place: Place) -> Fragment:
    """In "{{ attainment }}% of the annual budget", the text says which budget it is."""
    figure, pairs = said.figure, (*pairwise(sentence.lead), *pairwise(sentence.rest))
    named = any(a.kind == "whole_year" and place.context().is_target(b) for a, b in pairs)
    aimed = figure.target or figure.base == "target" or figure.show in ("attainment", "variance")
    if not named or not aimed or said.groups or figure.annual:
        return said
    place.take("sentence", "the whole year's target")
    return said.with_figure(annual=True)
