"""What is measured when the placeholder does not say, and which earlier figure it goes on from."""

from ttgraph.plans import Declined, home_of
from ttgraph.plans.plan import Aggregate, Comparison, Measure, Plan, Span
from ttgraph.reading.leaning import edits
from ttgraph.reading.leaning.findings import Neighbour, Unclear, described
from ttgraph.reading.leaning.labels import read_label
from ttgraph.reading.leaning.place import Place
from ttgraph.reading.leaning.prose import Prose, own_clause
from ttgraph.reading.leaning.reader import PLACEHOLDER, form, only, tidy
from ttgraph.semantics import Ref

Measures = tuple[Measure, ...]


def with_measure(
    plan: Plan, aggregate: Aggregate | None, place: Place
) -> tuple[Plan, Neighbour | None]:
    """`plan` with a measure, and the neighbour whose conditions it shares, if there is one.

    `aggregate` is one that the placeholder names alone, as in "{{ average }}".
    """
    plan = _last_year_alike(plan, place)
    relates = bool(plan.comparison or plan.share)
    if plan.measures:
        return plan, _source(plan.measures, plan, place) if relates else None
    prose = Prose(place.reader, None)
    named = _named_nearby(plan, place, prose)
    source, measures = _source(named, plan, place), named
    if not named and (relates or plan.groups or aggregate or _may_borrow(place, prose)):
        measures = _measures_of(source, place) or _named_afar(place, prose)
    if not measures:
        raise Unclear(
            f"“{place.text}” names no measure, and neither do the words around it. "
            "Name one in the placeholder."
        )
    if named or not source:
        place.gathered.add(", ".join(map(described, measures)))
    if aggregate == "avg" and form("per_thing").search(place.text) and len(plan.groups) == 1:
        return plan.but(measures=(_per(measures[0], plan.groups[0], place),), groups=()), source
    measures = measures if relates else (_aggregated(measures[0], aggregate, place), *measures[1:])
    goes_on = relates or not (named or place.is_a_cell)
    return plan.but(measures=measures), source if goes_on else None


def _may_borrow(place: Place, prose: Prose) -> bool:
    """Whether the clause names nothing else: "Returns were {{ value }}" does."""
    lead, _ = own_clause(place.around.before, "")
    return prose.names_no_measure(lead, after_a_figure=_follows(place))


def _aggregated(measure: Measure, aggregate: Aggregate | None, place: Place) -> Measure:
    metric = place.reader.planner.definitions.metrics.get(measure.of.defined)
    is_quantity = metric is not None and metric.format not in ("currency", "percent")
    is_count = is_quantity or measure.aggregate in ("count", "distinct")
    if aggregate in (None, "sum", measure.aggregate) or (aggregate == "count" and is_count):
        return measure
    if aggregate == "count" or is_count or not measure.of.column or measure.per:
        raise Unclear(f"It is not clear what “{place.text}” is taken over. Name it there.")
    return measure.but(aggregate=aggregate)


def _per(measure: Measure, thing: Ref, place: Place) -> Measure:
    """The "average per order" of a total."""
    home = home_of(place.reader.planner.schema, measure)
    if measure.aggregate == "sum" and thing == Ref(table=home):
        return measure.but(aggregate="avg")
    if measure.per or measure.aggregate not in ("sum", "metric", "count"):
        raise Unclear(f"It is not clear what “{place.text}” is taken over. Name it there.")
    return measure.but(per=Measure(aggregate="distinct", of=thing, over=home))


def predecessors(plan: Plan, place: Place) -> list[Neighbour]:
    """The earlier placeholders that this one may go on from."""
    around = place.around
    if place.is_a_cell:
        row, column = (
            read_label(label, place.reader, None).plan
            for label in (around.row_label, around.column_label)
        )
        downwards = (row.comparison or row.share or row.period) and not row.measures
        across = column.comparison or column.share
        return place.in_column() if downwards and not across else place.in_row()
    same = place.in_paragraph()
    if same or plan.measures or not (plan.comparison or plan.share):
        return same
    return [n for n in place.in_section()[-1:] if n.around.paragraph == around.paragraph - 1]


def _last_year_alike(plan: Plan, place: Place) -> Plan:
    """Beside a month's revenue, "last year's revenue" is that of the same month."""
    if plan.period != Span(phrase="last year") or plan.groups or plan.comparison or plan.share:
        return plan
    source = _source(plan.measures, plan, place) if place.reader.occasion.period else None
    if not source or not source.plan or source.plan.period:
        return plan
    return plan.but(period=None, comparison=Comparison(shift="year", show="previous"))


def _named_nearby(plan: Plan, place: Place, prose: Prose) -> Measures:
    """The measure in "{{ value }} units", "{{ share }}% of units" or "Units rose {{ change }}"."""
    lead, tail = own_clause(place.around.before, place.around.after)
    relates, named = bool(plan.comparison or plan.share), Measures()
    is_vague = only(place.text, "bare")
    if is_vague and len(place.text.split()) > 1 and (own := place.reader.column_named(place.text)):
        return own
    if plan.share and form("share_of").match(tail):
        named = prose.measure_in(tail, nouns=True)
    elif not relates and not plan.groups:
        named = prose.measure_in(" ".join(tail.split()[:3]), nouns=True)
    named = named or prose.measure_in(lead, nouns=not plan.groups and not _follows(place))
    winners = [n.plan for n in place.in_sentence().values() if n.plan and edits.is_winner(n.plan)]
    if plan.share and named and any(named[0].of in winner.groups for winner in winners):
        return ()  # The best store's share "of all stores" is not one store in eight.
    if named or relates:
        return named
    vague = [tidy(label) for label in (place.around.column_label, place.around.row_label)]
    vague += [] if only(place.text, "counts") or _follows(place) else [place.text]
    for text in (text for text in vague if only(text, "bare", "neutral_labels")):
        named = named or place.reader.column_named(text)
    return named or (_named_afar(place, prose) if place.is_a_cell else ())


def _named_afar(place: Place, prose: Prose) -> Measures:
    for text in (place.around.before, *reversed(place.around.headings)):
        if measures := prose.measure_in(tidy(text).replace(PLACEHOLDER, " ")):
            return measures
    return ()


def _follows(place: Place) -> bool:
    """Whether the clause starts at another placeholder, and so with that one's unit."""
    pieces = place.around.before.split(PLACEHOLDER)
    return len(pieces) > 1 and not form("clause_end").search(pieces[-1])


def _source(measures: Measures, plan: Plan, place: Place) -> Neighbour | None:
    """The nearest single figure of that measure, or of any. One with no plan is not passed over."""
    for neighbour in reversed(predecessors(plan, place)):
        other = neighbour.plan
        if other is None and not measures:
            return neighbour
        is_single = other and (not other.groups or edits.is_winner(other))
        own = edits.ranked_by(other)[:1] if other and is_single else ()
        if own and (not measures or own == measures[:1]):
            return neighbour
    return None


def _measures_of(source: Neighbour | None, place: Place) -> Measures:
    if source is None:
        return ()
    place.gathered.lean_on(source)
    if source.plan is None:
        reason = f"It builds on “{source.request.text}”, which has no plan. Name its measure."
        raise Unclear(reason, final=isinstance(source.outcome, Declined))
    return edits.ranked_by(source.plan)[:1]
