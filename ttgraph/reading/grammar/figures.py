"""Decides how each measure is looked at: when, against what, as a share or as a running total.

A request is cut into segments, one for each column of figures: "sales | last year | and growth".
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from ttgraph.plans import Measure, Span
from ttgraph.reading.building import TO_DATE, days_of
from ttgraph.reading.fragment import Figure, Show, Sort, Test
from ttgraph.reading.grammar.clauses import last_phrase, of_kind, step_named
from ttgraph.reading.grammar.draft import Draft
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import is_rate, targets
from ttgraph.semantics import Refusal, word_class

VIEWS = (
    *("change", "versus", "shift", "earlier", "share", "makes_up", "rate", "attainment", "target"),
    *("running", "moving", "closing", "opening", "absolute", "points", "actual"),
)
"""Kinds that say how a measure is looked at."""
COMPARING = ("change", "versus", "shift", "attainment")
_AGAINST = ("from", "over", "on", "to")


def read_figures(draft: Draft) -> None:
    """Sets the draft's figures and its period."""
    segments = _segments(draft)
    each = [_Segment(draft, items).figures() for items in segments]
    figures = _inheriting(_spread(draft, segments, each))
    shown = {figure.measure for figure in figures} | {figure.budget for figure in figures}
    shown |= {figure.base for figure in figures if isinstance(figure.base, Measure)}
    more = [Figure(measure) for measure in draft.measures if measure not in shown]
    if more and len(figures) == 1 and not figures[0].measure:
        figures, more = [figures[0].over(figure) for figure in more], []
    figures = _with_period(draft, [*figures, *more] if figures != [Figure()] else more)
    if "annual" in draft.context.steering.cues:
        figures = [f.but(annual=f.target or f.base == "target") for f in figures]
    draft.figures = list(dict.fromkeys(figure for figure in figures if figure != Figure()))
    draft.order = [_sorted_by(draft, sort) for sort in draft.order]
    # "Below last year" is shown as the change that it tests.
    for test in draft.tests:
        plain = Figure(test.figure.measure)
        if test.figure.show and not any(figure.show for figure in draft.figures):
            rest = [figure for figure in draft.figures if figure != plain]
            draft.figures = [test.figure, *rest] if draft.listed or draft.groups else rest
    if draft.find("having") and "moved" in draft.find("having")[0].flags:
        moved = next(figure for figure in draft.figures if figure.show)
        draft.tests = [Test(moved.but(show=t.figure.show), t.op, t.values) for t in draft.tests]


def _segments(draft: Draft) -> list[list[Item]]:
    pieces: list[list[Item]] = [[]]
    for item in draft.items:
        pieces += [[]] * _is_a_joint(item)
        pieces[-1].append(item)
    segments: list[list[Item]] = []
    for at, piece in enumerate(filter(None, pieces)):
        listed = any(
            _is_a_joint(i) and i.text not in (",", "，", "(", ":")
            for p in pieces[at:]
            for i in p[:1]
        )
        if segments and not _stands_apart(draft, piece, segments[-1], listed=listed):
            segments[-1] += piece
        else:
            segments.append(piece)
    return segments


def _is_a_joint(item: Item) -> bool:
    return item.kind in ("and", "comma", "with") or item.text.lower() == "with"


def _stands_apart(draft: Draft, piece: list[Item], last: list[Item], *, listed: bool) -> bool:
    def has_a_figure(items: list[Item]) -> bool:
        return bool(any(map(draft.measure_at, items)) or of_kind(items, *VIEWS))

    dated = [item for item in last if item in draft.timing.periods or item.kind == "now"]
    opened = of_kind(last, "between") or (of_kind(last[:1], "versus") and len(dated) < 2)
    if not (
        has_a_figure(last)
        or (
            dated
            and piece[0].kind == "and"
            and has_a_figure(draft.items[: draft.items.index(last[0])])
        )
    ):
        return False
    if opened and piece[0].kind == "and" and not of_kind(last, "and"):
        return False
    if any(map(draft.measure_at, piece)):
        return True
    periods = [item for item in piece if item in draft.timing.periods]
    groups_first = of_kind(piece[1:2], "group")
    if not listed or groups_first or not (of_kind(piece, *VIEWS) or periods):
        return False
    is_second_end = len(dated) == 1 and of_kind(last, *COMPARING) and not of_kind(piece, *VIEWS)
    return not is_second_end


class _Segment:
    def __init__(self, draft: Draft, items: list[Item]) -> None:
        self.draft, self.context, self.items = draft, draft.context, items
        self.periods = [item for item in items if item in draft.timing.periods]
        self.compares = bool(self.find(*COMPARING))

    def find(self, *kinds: str) -> list[Item]:
        return of_kind(self.items, *kinds)

    def figures(self) -> list[Figure]:
        named = [
            item for item in self.items if self.draft.measure_at(item) or item.kind == "target"
        ]
        figures = list(dict.fromkeys(map(self._measured, named))) or [Figure()]
        view = self._shaped(Figure())
        aimed = [figure for figure in figures if figure.target]
        if self.compares and aimed and (len(figures) > 1 or not self._has_another_base()):
            view = view.but(base="target", budget=aimed[0].budget)
            figures = [f for f in figures if not f.target] or [Figure(aimed[0].measure)]
        elif len(figures) == 2 and self.find("change") and not self._has_another_base():
            view, figures = view.but(base=figures[1].measure), figures[:1]
        view = self._timed(view)
        if view.show == "beside" and not view.base:
            if len(figures) < 2 and not (self.context.partial and self.draft.find("cond")):
                raise Refusal("It does not say what to compare with. Name a period or a target.")
            view = view.but(show="")
        return [self._as_a_rate(view.over(figure)) for figure in figures]

    def _has_another_base(self) -> bool:
        return bool(self.find("shift", "earlier") or any(map(self._is_against, self.periods)))

    def _measured(self, item: Item) -> Figure:
        measure = self.draft.measure_at(item)
        budgets: dict[Any, Measure] = dict(targets(self.context.schema).items())
        if item.kind != "target" and measure not in budgets:
            return Figure(measure)
        # A bare "budget" is that of whatever is being talked about.
        bare = item.kind == "target" or set(self.context.schema.split(item.text)) <= word_class(
            "targets"
        )
        return Figure(None if bare else budgets[measure], target=True, budget=measure)

    def _shaped(self, view: Figure) -> Figure:
        for item in self.find("closing", "opening"):
            edge: Any = item.kind
            view = view.but(edge=edge, grain=item.arg())
        if any("balance" in item.flags for item in self.items):
            view = view.but(edge="closing")
        for item in self.find("running", "moving"):
            view = view.but(window=item.values[0] if item.values else 0)
            if item.kind == "moving" and not item.values:
                raise Refusal(f'It does not say over how long the "{item.text}" is. Add "3-month".')
        for item in self.find("attainment"):
            base: Any = item.spans[0] if item.spans else "target"
            return view.but(show="attainment", base=base, budget=item.measure)
        shares = self.find("share", "makes_up", "rate")
        true_shares = [item for item in shares if item.arg() != "percent" and item.kind != "rate"]
        is_share = true_shares or (shares and not self.compares)
        return view.but(
            share=bool(is_share),
            show=self._shown(in_percent=len(shares) > len(true_shares), share=bool(is_share)),
        )

    def _shown(self, *, in_percent: bool, share: bool) -> Show:
        said = {arg for item in self.find("change") for arg in item.args}
        if not self.compares:
            return "points" if self.find("points") else ""
        asks_its_size = self.draft.find("much", "many") or in_percent or "percent" in said
        if "direction" in said and not asks_its_size:
            return "direction"
        if self.find("points"):
            return "points"
        if "percent" in said or (in_percent and not share):
            return "percent"
        if "amount" in said or self.find("absolute", "much", "many"):
            return "amount"
        if "variance" in said:
            return "variance"
        if not self.find("change") and (share or not self.find("shift")):
            return "beside"
        return "growth" if "growth" in said or self.find("shift") else "change"

    def _as_a_rate(self, figure: Figure) -> Figure:
        """ "Margin %" is the margin."""
        words = self.find("share", "makes_up", "rate")
        only_a_unit = all(item.arg() == "percent" for item in words)
        rate = figure.measure and is_rate(self.context.schema, figure.measure)
        return figure.but(share=False) if rate and only_a_unit else figure

    def _is_against(self, period: Item) -> bool:
        before = self.items[: self.items.index(period)][-2:]
        linked = self.find("change") and any(item.text.lower() in _AGAINST for item in before[-1:])
        if any(map(self.context.is_target, before[-1:])):
            return False
        return bool(of_kind(before, "versus", "cmp") or linked)

    def _is_a_base(self, step: Item) -> bool:
        """Before "growth year on year", a year earlier says whose growth it is."""
        leads = step.kind == "earlier" and self.items[0] is step and self.find("shift")
        return self.compares and not leads

    def _timed(self, view: Figure) -> Figure:
        """With its period, and with the base or the step back that the words for time give."""
        periods = list(self.periods)
        steps = [(i.arg(), i.arg(1), self._is_a_base(i)) for i in self.find("shift", "earlier")]
        for period in [p for p in periods if step_named(p)]:
            grain = "" if step_named(period) == "year" else period.spans[0].phrase.split()[-1]
            is_base = self.compares and self._is_against(period) and not self.find("shift")
            if is_base or self._is_a_step(period, grain, others=len(periods) > 1):
                steps.append((step_named(period), grain, is_base))
                periods.remove(period)
        if len({(step, is_base) for step, _, is_base in steps if is_base}) > 1:
            raise Refusal("It compares more than two periods. Ask for each comparison apart.")
        for step, grain, is_base in steps:
            name = "base" if is_base and view.base != "target" else "back"
            view = view.but(**{name: step}, grain=grain or view.grain)
        spans = [period.spans[0] for period in periods]
        if view.show and not view.base:
            spans, base = self._ends(periods)
            view = view.but(base=base)
        so_far = [span for span in spans if span.phrase in TO_DATE]
        if len(set(spans)) == 2 and len(so_far) == 1:
            self.draft.period, spans = next(s for s in spans if s not in so_far), so_far
        if len(set(spans)) > 1:
            raise Refusal("It names several periods. Ask for each apart.")
        if periods and periods[0].text.lower().startswith("through ") and self.draft.is_bucketed:
            # Month by month "through 2025" is in that year, and not up to its end.
            spans = [spans[0].but(bound="in")]
        return view.but(period=spans[0] if spans else Span() if self.find("now") else None)

    def _is_a_step(self, period: Item, grain: str, *, others: bool) -> bool:
        """In a report on June, last year is last June. So is "YTD last year" anywhere."""
        report = self.context.occasion.period
        if others and not self.compares:
            return not grain
        return bool(report and grain in ("", report.grain) and not self.draft.is_bucketed)

    def _ends(self, periods: list[Item]) -> tuple[list[Span], Span | None]:
        """The period that is compared, if it is named, and the one that it is compared with."""
        spans = [period.spans[0] for period in periods]
        if len(periods) == 1 and len(periods[0].spans) == 3 and not self.draft.is_bucketed:
            spans = list(periods[0].spans[1:])
        if len(spans) == 2:
            days = [days_of(span, self.context.occasion) for span in spans]
            if days[0] and days[1] and days[0].start < days[1].start:
                spans.reverse()
            return spans[:1], spans[1]
        return ([], spans[0]) if spans and self._is_against(periods[-1]) else (spans, None)


def _spread(draft: Draft, segments: list[list[Item]], each: list[list[Figure]]) -> list[Figure]:
    """Words before the first measure, or after the last, are about all of them."""
    figures = [figure for found in each for figure in found]
    measures = [figure.measure for figure in figures if figure.measure and not figure.target]
    marked = [at for at, found in enumerate(each) if _view(found[0]) != Figure()]
    if len(marked) != 1 or len(set(measures)) < len(measures) or len(segments) < 2:
        return figures
    at, items = marked[0], segments[marked[0]]
    named = [item.start for item in items if draft.measure_at(item)]
    words = [i.start for i in items if i.kind in (*VIEWS, "now") or i in draft.timing.periods]
    leads = at == 0 and named and min(words, default=0) < named[0]
    trails = at == len(segments) - 1 and named and max(words, default=0) > named[-1]
    if (
        not (leads or trails)
        or of_kind(items, "rank", "basis")
        or (each[at][0].share and not leads)
    ):
        return figures
    view = _view(each[at][0])
    return [
        view.but(measure=f.measure, target=f.target, budget=f.budget or view.budget)
        for f in figures
    ]


def _view(figure: Figure) -> Figure:
    return figure.but(measure=None, target=False, budget=figure.budget if figure.show else None)


def _inheriting(figures: Sequence[Figure]) -> list[Figure]:
    """In "sales, budget and variance", the last two are about the sales."""
    found: list[Figure] = []
    for figure in figures:
        if figure.measure or not found:
            found.append(figure)
            continue
        last = found[-1]
        if last.show and figure.but(period=None) == Figure(share=True) and not last.share:
            found.append(last.but(show="percent"))  # "Variance and %"
            continue
        if figure.show and not figure.base and last.as_base:
            aimed = figure.show == "variance" and any(each.target for each in found)
            figure = figure.but(base="target" if aimed else last.as_base, budget=last.budget)
        plain = [each.measure for each in found if each.is_plain]
        subjects = plain if len(plain) == len(found) and not figure.target else plain[-1:]
        subjects = subjects[:1] if figure.share else subjects
        found += [
            figure.but(measure=measure) for measure in dict.fromkeys(subjects or [last.measure])
        ]
    return found


def _with_period(draft: Draft, figures: list[Figure]) -> list[Figure]:
    """Makes a period that the figures share the request's own."""
    spans = {figure.period for figure in figures} - {None}
    whole = [span for span in spans if span and span.phrase not in TO_DATE]
    plain = [figure.but(period=None) for figure in figures]
    shared = all(figure.period for figure in figures) and len(spans) == 1
    # In "sales and sales in 2023" the period is the second figure's own.
    twice = any(f.period and plain[at] in figures[:at] for at, f in enumerate(figures))
    twice = twice and not draft.find("rank", "its", "having")
    # A period before the first measure is about all of them: "YTD sales and attainment".
    named = [item.start for item in draft.items if draft.measure_at(item)]
    leads = any(item.start < min(named, default=0) for item in draft.timing.periods)
    repeats = len(set(plain)) < len(plain)
    shared = shared or bool(leads and len(spans) == 1 and figures[0].period and not repeats)
    if draft.period is None and (shared or (len(whole) == 1 and not twice)):
        draft.period = whole[0] if whole else spans.pop()
        figures = [f.but(period=None) if f.period == draft.period else f for f in figures]
    if draft.period is None and (draft.timing.ever or draft.find("ever")):
        own = len(figures) > 1 and len(set(figures)) < len(figures)
        if own:
            return [*figures[:-1], figures[-1].but(period=Span(bound="ever"))]
        draft.period = Span(bound="ever")
    # Rows that are picked or listed are picked in the earlier period.
    backs = {figure.back for figure in figures}
    picks = draft.find("rank", "having") or (
        draft.listed and not draft.measures and not draft.context.partial
    )
    if picks and len(backs) == 1 and figures[0].back and draft.period is None:
        draft.period = Span(shift=figures[0].back)
        return [figure.but(back="", grain="") for figure in figures]
    return figures


def _sorted_by(draft: Draft, sort: Sort) -> Sort:
    """Ranked "by revenue growth" is ranked by the growth."""
    if isinstance(sort.by, Figure) and sort.by not in draft.figures:
        alike = [f for f in draft.figures if sort.by.measure in (f.measure, f.budget)]
        sort = Sort(alike[0], sort.descending) if alike else sort
    if not isinstance(sort.by, Figure | None):
        return sort
    own = [f for f in draft.figures if sort.by is None or f.measure == sort.by.measure]
    named = [
        figure for word in _beside_the_order(draft) for figure in own if _is_named(figure, word)
    ]
    by = named[-1] if named else sort.by
    return Sort(None if by in draft.figures[:1] else by, sort.descending)


def _beside_the_order(draft: Draft) -> list[Item]:
    """The words in the phrase of a ranking or an order."""
    words = draft.find("rank", "order")
    at = draft.items.index(words[-1]) if words else len(draft.items)
    before = last_phrase(draft.items[:at])
    after = takewhile(lambda item: not _is_a_joint(item), draft.items[at:])
    leads = draft.context.chinese or len(of_kind(before, *VIEWS, "by")) == len(before)
    return of_kind([*(before if words and leads else ()), *after], *VIEWS)


def _is_named(figure: Figure, word: Item) -> bool:
    if word.kind in ("share", "makes_up", "rate"):
        return figure.share or (
            figure.show in ("percent", "attainment") and word.arg() == "percent"
        )
    if word.kind in ("change", "shift"):
        return figure.show not in ("", "attainment")
    return figure.show == "attainment" if word.kind == "attainment" else False
