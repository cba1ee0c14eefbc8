"""One plan for all the rows of a table or a chart: a ranking, some names, or a run of time."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from ttgraph.analysis.finished.claims import Claim, Pick, Ranking, When, shared_picks, tests_of
from ttgraph.analysis.finished.listings import rows_of
from ttgraph.analysis.finished.rankings import Row
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.sentences import is_a, only, superlatives
from ttgraph.analysis.finished.spots import Amount, Day, Spot
from ttgraph.analysis.finished.windows import whens_of
from ttgraph.documents import Sheet
from ttgraph.language import Period
from ttgraph.plans import Group, Heading, In, Measure, Order, Plan, Span
from ttgraph.semantics import Ref
from ttgraph.sources import GRAINS


@dataclass
class Grid:
    plan: Plan
    rows: int
    """How many of the sheet's rows it gives, from the first under the header."""
    columns: list[tuple[list[Spot], Group | Measure]]
    """The spots of each column, with what the plan has for it."""


def grid_of(sheet: Sheet, search: Search) -> Grid | None:
    """None for a table that keeps its rows, and for a chart that has no one plan."""
    report = search.report
    rows = rows_of(sheet, report)
    days = [only(Day, report.words(row[0]))[:1] for row in report.body(sheet) if row]
    if sheet.chart is not None:
        kept = [at for at, row in enumerate(rows) if row.figures]
        rows, days = [rows[at] for at in kept], [days[at] for at in kept]
    dated = [each[0] for each in days[: ([*days, []]).index([])]]
    if len(dated) > 1:
        grid = _over_time(sheet, rows[: len(dated)], dated, search)
    else:
        named = rows[: [bool(row.names) for row in (*rows, Row([], []))].index(False)]
        grid = _over_names(sheet, named, search) if len(named) > 1 else None
    return None if grid and sheet.chart is not None and grid.rows < len(rows) else grid


def _columns(rows: list[Row], own: list[list[Claim | None]]) -> list[Claim] | None:
    """The one claim of each column, given each figure's without its row's part."""
    if len({len(row.figures) for row in rows}) > 1 or not rows[0].figures:
        return None
    columns = [set(column) for column in zip(*own, strict=True)]
    claims = [claim for column in columns for claim in column if claim]
    return claims if len(claims) == len(columns) == sum(map(len, columns)) else None


def _known(figure: Amount) -> Claim | None:
    return figure.claim if figure.status == "confirmed" else None


def _over_names(sheet: Sheet, rows: list[Row], search: Search) -> Grid | None:
    first = next(
        (n.claim.ranked for n in rows[0].names if n.claim and n.status == "confirmed"), None
    )
    ranking = first.ranking if first else None
    if ranking is None and sheet.chart is None:
        return None
    used = (p for f in rows[0].figures if f.claim for p in f.claim.picks)
    first = first or next(
        (p for p in used if any(p == own for _, own in rows[0].names[0].picks)), None
    )
    if first is None or first.group is None:
        return None
    group, hole = first.group, Pick(first.group)

    def general(claim: Claim | None) -> Claim | None:
        own = next((pick for pick in claim.picks if pick.group == group), None) if claim else None
        rest = [pick for pick in claim.picks if pick is not own] if claim else []
        return replace(claim, picks=(*sorted(rest, key=repr), hole)) if claim and own else None

    claims = _columns(rows, [[general(_known(f)) for f in row.figures] for row in rows])
    names = list(zip(*(row.names for row in rows), strict=False))
    shown = [{name.claim.shows if name.claim else None for name in column} for column in names]
    groups = [each for column in shown for each in column if each] if ranking else [group]
    if claims is None or len(groups) != len(names) or any(len(r.names) != len(names) for r in rows):
        return None
    shared = shared_picks([*claims, *([ranking.by] if ranking else [])], (hole,))
    measures = [claim.whole(shared, (hole,)) for claim in claims]
    plan = Plan(
        tuple(dict.fromkeys(measures)),
        tuple(dict.fromkeys(groups)),
        tests_of(shared, claims[0].measure),
    )
    values = [p.value for row in rows for p in row.figures[0].claims[0].picks if p.group == group]
    is_all = _are_all(values, group, claims[0], sheet, search)
    if ranking:
        order = (Order(ranking.by.whole(shared), ranking.descending),)
        plan = plan.but(order=order, limit=None if is_all else len(rows))
    elif not is_all:
        plan = plan.filtered(In(group, tuple(values)))
    figures = zip(*(row.figures for row in rows), strict=True)
    parts: list[Any] = [*groups, *measures]
    columns = [
        (list[Spot](spots), part) for spots, part in zip((*names, *figures), parts, strict=True)
    ]
    return Grid(_titled(plan, columns, sheet, search), len(rows), columns)


def _are_all(values: list[Any], group: Group, claim: Claim, sheet: Sheet, search: Search) -> bool:
    """Whether the rows are all there are, and not as many as the report always shows."""
    heading = sheet.rows[-1][0][0].headings[-1:] if sheet.rows[-1][0] else ()
    words = search.report.words([*sheet.captions, *heading])
    for pair in pairwise(words):
        if superlatives(pair) and any(isinstance(w, Amount) or is_a(w, "number") for w in pair):
            return False
    by = Claim(claim.measure, claim.picks[:-1], claim.when)
    return {value for value, _ in search.cubes.ranked(Ranking(group, by))} <= set(values)


def _over_time(sheet: Sheet, rows: list[Row], days: list[Day], search: Search) -> Grid | None:
    occasion, periods = search.cubes.occasion, [day.mention.period for day in days]
    period, grain = occasion.period, periods[0].grain
    assert period
    if grain not in GRAINS or any(b != a.moved(1) for a, b in pairwise(periods)):
        return None
    span = _span(Period(periods[0].start, periods[-1].end), grain, len(days), period, sheet, search)

    def general(claim: Claim | None, day: Day) -> Claim | None:
        for _, when in whens_of(day, occasion) if claim else ():
            if claim and claim.when.steps[: len(when.steps)] == when.steps:
                return replace(claim, when=When(claim.when.steps[len(when.steps) :]))
        return None

    own = [
        [general(_known(f), day) for f in row.figures] for row, day in zip(rows, days, strict=True)
    ]
    claims = _columns(rows, own)
    if claims is None or span is None or any(row.names for row in rows):
        return None
    shared, bucket = shared_picks(claims, ()), Ref.model_validate({"grain": grain})
    measures = [claim.whole(shared) for claim in claims]
    plan = Plan(
        tuple(dict.fromkeys(measures)), (bucket,), tests_of(shared, claims[0].measure), span
    )
    figures = zip(*(row.figures for row in rows), strict=True)
    parts: list[Any] = [bucket, *measures]
    columns = [
        (list[Spot](spots), part) for spots, part in zip((days, *figures), parts, strict=True)
    ]
    return Grid(_titled(plan, columns, sheet, search), len(rows), columns)


def _span(
    days: Period, grain: str, count: int, period: Period, sheet: Sheet, search: Search
) -> Span | None:
    """The days of all the rows, in words that move with the report's period."""
    if (
        days.start <= period.start < days.start + (days.end - days.start) / count
        and days.end >= period.end
    ):
        return Span()
    if days.end != period.end:
        return None
    heading = sheet.rows[-1][0][0].headings[-1:]
    said = only(Day, search.report.words([*sheet.captions, *heading]))
    is_counted = any(any(map(str.isdigit, day.mention.phrase)) and not day.is_named for day in said)
    is_year = days.start == Period.around(period.last_day, "year").start
    return Span("year to date" if is_year and not is_counted else f"last {count} {grain}s")


def _titled(
    plan: Plan, columns: list[tuple[list[Spot], Group | Measure]], sheet: Sheet, search: Search
) -> Plan:
    """A chart's series keep their names, but for dates, which would be wrong next time."""
    if sheet.chart is None:
        return plan
    heads = [cell[0] for cell in sheet.rows[0]]
    titles = [
        "" if any(d.is_named for d in only(Day, search.report.words([h]))) else h.text
        for h in heads
    ]
    named = zip((part for _, part in columns), ["", *titles[1:]], strict=False)
    return plan.but(headings=tuple(Heading(part, title) for part, title in dict(named).items()))
