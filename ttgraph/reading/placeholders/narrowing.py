"""Which rows a placeholder is about: conditions and a period from all that stands around it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from ttgraph.plans import Binding, Condition, Group, In, Plan, Span, home_of
from ttgraph.reading.building import TO_DATE, all_conditions, days_of
from ttgraph.reading.conditions import (
    Conditions,
    not_on,
    same_column,
    subject,
    values_of,
)
from ttgraph.reading.fragment import Fragment, Pointer, merge
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.measures import counted_by, is_rate, limits_of, metrics_in, only_those_of
from ttgraph.reading.placeholders.clauses import NAMES
from ttgraph.reading.placeholders.headings import Headed, heading_items, of_headings
from ttgraph.reading.placeholders.place import Neighbour, Place, described
from ttgraph.reading.placeholders.references import dated, implied_winner, pointed_at, the_former
from ttgraph.reading.placeholders.sentence import Sentence
from ttgraph.reading.placeholders.walk import Subject
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref

_GOING_ON = ("its", "this", "within")
"""Kinds with which a sentence says that it is about the rows of the one before."""


def narrowed(
    said: Fragment, labels: Fragment, source: Neighbour | None, sentence: Sentence, place: Place
) -> Fragment:
    """Merges, from the widest to the nearest: the headings, the figure before, the sentence, an
    earlier answer, the labels and the placeholder's own words."""
    wide, near = of_headings(place, said), sentence.subject()
    everything = place.request.company_wide or ("overall" in said.cues and not said.figure.share)
    if everything:
        near = Subject(near.said.but(conditions=(), nearest=()), lifted=True)
        labels = labels.but(conditions=_unbound(labels.conditions))
    rows = [] if everything else _rows(place)
    repeats = _repeats_a_figure(said, [*rows, wide.said], place)
    if near.is_a_whole and repeats:
        near = replace(near, lifted=True)
    if near.lifted or "overall" in labels.cues:
        # Only the option takes a figure out of the rows that the whole report is about.
        kept = [
            c
            for c in wide.said.conditions
            if c not in _unbound([c]) and not everything and not _names_the_firm(sentence)
        ]
        wide = Headed(wide.said.but(conditions=tuple(kept), nearest=()))
    lifted = [
        *said.groups,
        *(labels.dropped.groups if labels.dropped else ()),
        *(said.dropped.groups if said.dropped else ()),
    ]
    layers = [_less(each, lifted, said) for each in (wide.said, near.said)]
    layers = [_beside_the_metric(layer, said, place) for layer in layers]
    for name, layer in zip(("heading", "sentence"), layers, strict=True):
        own = layer.period if layer.period != Span() and not said.period else None
        place.take(
            name,
            *not_on(layer.conditions, map(subject, said.conditions)),
            own,
            layer.figure.back and layer.figure,
        )
    if unknown := (not said.conditions and not near.lifted) and (
        near.unknown or wide.unknown or _unknown_heading(place)
    ):
        place.take("sentence", unknown)
        raise Unclear("unknown_name", unknown, final=True)
    if wide.doubtful:
        place.take("heading", wide.doubtful)
        raise Unclear("doubtful_heading", wide.doubtful, final=True)
    if rows and near.lifted and repeats:
        # "It sold …, against … overall" sets the row against the one around it.
        wider = tuple(c for c in rows[-1].conditions if c not in rows[-1].nearest)
        rows[-1] = rows[-1].but(conditions=wider, nearest=())
    held = [c for row in rows for c in row.conditions]
    layers[0] = _beside_the_rows(layers[0], held)
    if source and source.said and not near.lifted:
        is_apart = not place.is_a_cell and source not in place.in_sentence().values()
        is_dated = said.period or near.said.period or wide.said.period
        if is_apart and source.said.period and near.said.conditions and not is_dated:
            # A sentence on another subject need not go on about the last one's period.
            raise Unclear("which_period", final=True)
        place.lean_on(source)
        inherited = [
            c
            for c in not_on(all_conditions(source.said), lifted)
            if c not in (*layers[0].conditions, *held)
        ]
        points = of_kind(sentence.earlier_clauses(), *_GOING_ON)
        if is_apart and said.groups and not points:
            inherited = []
        if said.conditions and not points and not place.is_a_cell:
            # After one part's share, a placeholder that picks rows of its own is another part.
            inherited = [c for c in inherited if c not in source.said.figure.part]
        if is_apart and inherited and (near.said.conditions or all_conditions(said)):
            inherited = _after_another_subject(inherited, said, near.said, sentence)
        layers.insert(
            1,
            Fragment(conditions=tuple(inherited), period=source.said.period, time=source.said.time),
        )
    layers = [*rows, *layers]
    counted = _counts_them(said.pointer, place)
    winner = None
    if said.pointer and not counted:
        winner = pointed_at(said.pointer, [*layers, labels], said, place)
    if not said.pointer and not near.lifted:
        winner = implied_winner(
            said, labels, [the_former(sentence, place), near.winner], source, sentence, place
        )
    is_a_part = of_kind(sentence.lead, "within") and not winner and not said.figure.share
    if winner and of_kind(sentence.lead, "within") and _counts_alike(said, place):
        # In "{{ faults }}, mostly {{ top cause }}, of which {{ open }}", they are of either.
        raise Unclear("whose_figure", winner.request.text, final=True)
    if is_a_part or counted or (said.pointer and not (winner or said.pointer.noun)):
        layers.append(_those_counted(said, sentence, place))
    if winner and winner.names:
        chosen = In(dated(winner.names, winner.outcome), (place.answer_of(winner),))
        theirs = winner.said or Fragment()
        layers += [
            Fragment(conditions=theirs.conditions, period=theirs.period),
            Fragment(conditions=(chosen,)),
        ]
    layers = [_beside_the_count(layer, said, place) for layer in layers]
    whole = reduce(merge, [*layers, labels, said])
    _check_so_far(said, near.said.period, place)
    return whole.but(period=None) if whole.period == Span() and place.occasion.period else whole


def _after_another_subject(
    theirs: list[Condition], said: Fragment, near: Fragment, sentence: Sentence
) -> list[Condition]:
    """After a sentence on cats, one on insured pets is about insured cats only if it says so."""
    kept = list(not_on(theirs, map(subject, (*near.conditions, *all_conditions(said)))))
    if not kept or of_kind([*sentence.earlier_clauses(), *sentence.tail], *_GOING_ON):
        return theirs
    if said.figure.share and of_kind(sentence.tail[:2], "of", "out_of"):
        return []
    raise Unclear("whose_figure", described(kept[0]), final=True)


def _rows(place: Place) -> list[Fragment]:
    """The current row of each section around it. Even a breakdown is of those rows alone."""
    return [
        Fragment(
            conditions=row.where,
            nearest=tuple(c for c in row.where if subject(c) in row.groups and values_of(c)),
            period=row.period,
            time=row.time,
            via=row.via,
        )
        for row in map(Plan.from_json, place.request.rows)
    ]


def _repeats_a_figure(said: Fragment, around: Sequence[Fragment], place: Place) -> bool:
    """Whether its sentence has given the same measure already, narrowed only by those `around`."""
    given = [c for layer in around for c in layer.conditions]
    earlier = filter(None, (neighbour.said for neighbour in place.in_sentence().values()))
    return any(
        other.figures == said.figures
        and not other.groups
        and all(c in given for c in all_conditions(other))
        for other in earlier
    )


def _beside_the_rows(headings: Fragment, held: Sequence[Condition]) -> Fragment:
    """What headings add to the rows. One above a section is in the section's rows already."""
    conditions = not_on(headings.conditions, map(subject, held))
    return headings.but(
        conditions=conditions, nearest=tuple(c for c in headings.nearest if c in conditions)
    )


def _check_so_far(said: Fragment, in_the_sentence: Span | None, place: Place) -> None:
    """ "In May it was {{ revenue year to date }}" may run to the end of May, or of the report."""
    own, theirs = (days_of(span, place.occasion) for span in (said.period, in_the_sentence))
    if said.period and said.period.phrase in TO_DATE and own and theirs and own.end != theirs.end:
        raise Unclear("several_periods", final=True)


def _unbound(conditions: Iterable[Condition]) -> Conditions:
    return tuple(c for c in conditions if not any(isinstance(v, Binding) for v in values_of(c)))


def _names_the_firm(sentence: Sentence) -> bool:
    """ "Overall" in Germany's report is all of Germany, but "company-wide" is more."""
    words = of_kind([*sentence.earlier_clauses(), *sentence.tail], "overall", "all")
    return any(item.arg() == "firm" or item.kind == "all" for item in words)


def _less(layer: Fragment, things: Sequence[Group], said: Fragment) -> Fragment:
    """What the text says, less what the placeholder breaks down by or says for itself."""
    conditions = not_on(layer.conditions, things)
    own_time = (
        said.period or not said.figure.but(share=False, part=()).is_plain or len(said.figures) > 1
    )
    figures = () if own_time or not said.figures else layer.figures
    return Fragment(
        figures, conditions=conditions, nearest=not_on(layer.nearest, things), period=layer.period
    )


def _counted_before(place: Place) -> list[Ref | None]:
    """The things that each plain count before it in its sentence is of."""
    said = [n.said for n in place.in_sentence().values() if n.said and not n.said.groups]
    return [counted_by(place.schema, each.figure.measure) for each in said if each.figure.is_plain]


def _counts_them(pointer: Pointer | None, place: Place) -> bool:
    """Whether "those invoices" are the ones that its sentence has just counted."""
    last = list(filter(None, _counted_before(place)))[-1:]
    return bool(pointer and pointer.which == "many" and last == [pointer.noun])


def _counts_alike(said: Fragment, place: Place) -> bool:
    things = counted_by(place.schema, said.figure.measure)
    return bool(things and not said.pointer and things in _counted_before(place))


def _those_counted(said: Fragment, sentence: Sentence, place: Place) -> Fragment:
    """After a count of some rows, "their value" is that of those rows."""
    counts = [
        n
        for n in place.in_sentence().values()
        if not n.said or counted_by(place.schema, n.said.figure.measure)
    ]
    if not counts:
        return Fragment()
    is_former = any(item.args == ("former",) for item in sentence.lead)
    theirs = counts[0 if is_former else -1]
    if theirs.said is None:
        return Fragment()
    place.lean_on(theirs)
    measure = theirs.said.measures[0]
    is_the_same = said.measures == (measure,)
    table = home_of(place.schema, said.measures[0]) if said.measures else ""
    things = counted_by(place.schema, measure)
    if table and things and not place.schema.joins.is_above(things.table, table):
        return Fragment()
    those = (*theirs.said.conditions, *limits_of(measure))
    those += () if is_the_same else only_those_of(place.schema, measure)
    return Fragment(conditions=those, period=theirs.said.period)


def _beside_the_count(layer: Fragment, said: Fragment, place: Place) -> Fragment:
    """Under one room's name, "of our {{ number of rooms }} rooms" counts them all."""
    schema, things = place.schema, counted_by(place.schema, said.figure.measure)
    if things is None or not said.figure.is_plain:
        return layer
    names = [things.column] if things.column else schema.label(things.table) if things.table else ()
    own = [things, *(things.but(column=name) for name in names)]
    single = [c for c in layer.conditions if isinstance(c, In) and len(c.values) == 1]
    pinned = [c for c in single if any(same_column(schema, subject(c), ref) for ref in own)]
    return layer.but(conditions=tuple(c for c in layer.conditions if c not in pinned))


def _beside_the_metric(layer: Fragment, said: Fragment, place: Place) -> Fragment:
    """Under "Cancelled orders", a cancellation rate is still a share of all orders."""
    schema = place.schema
    rates = tuple(measure for measure in said.measures if is_rate(schema, measure))
    metrics = list(metrics_in(schema, rates))
    written = " ".join(f"{m.sql} {m.formula} {m.where.sql if m.where else ''}" for m in metrics)
    tested = [
        column for m in metrics for column in (*m.columns, *(m.where.columns if m.where else ()))
    ]
    own = [
        c
        for c in layer.conditions
        if any(f"'{value}'" in written for value in values_of(c))
        or (values_of(c) and tested.count(schema.plain(subject(c)) or ("", "")) == 1)
    ]
    return layer.but(conditions=tuple(c for c in layer.conditions if c not in own))


def _unknown_heading(place: Place) -> str:
    """The figure for everything must not stand under the name of something with no data."""
    around = place.around
    items = heading_items(around.headings[-1], place) if around.headings else []
    unknown = of_kind(items, "unknown", "text")
    if not unknown or of_kind(items, *NAMES):
        return ""
    # "Cancelled orders" is about some orders, even if the data cannot say which.
    first = unknown[0].text.lower()
    if (
        (first.endswith("ed") or first in "已未")
        and items[0] is unknown[0]
        and items[-1].kind in ("table", "measure")
    ):
        return around.headings[-1]
    # Under the heading next to it, the same sentence was about a stored value.
    for twin in (n for n in place.earlier if n.request.text == place.request.text):
        *outer, inner = twin.around.headings or ("",)
        is_twin = (twin.around.before, *outer) == (around.before, *around.headings[:-1])
        if is_twin and of_kind(heading_items(inner, place), "value"):
            return around.headings[-1]
    return ""
