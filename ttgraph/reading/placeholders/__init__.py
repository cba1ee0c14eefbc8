"""Reads a placeholder with its labels, its sentence, its headings and the answers before it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ttgraph.plans import Binding, Declined, Occasion, Plan, Query
from ttgraph.reading.audit import check_nothing_added, tick_off, tick_off_strictly
from ttgraph.reading.conditions import values_of
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.tokens import tags_in
from ttgraph.reading.placeholders.auditing import check_surroundings, typed_beside
from ttgraph.reading.placeholders.changes import (
    in_its_unit,
    said_once,
    with_base,
    with_its_period,
    with_the_year,
)
from ttgraph.reading.placeholders.labels import with_labels
from ttgraph.reading.placeholders.measuring import (
    among_the_served,
    as_one_figure,
    predecessors,
    with_measure,
)
from ttgraph.reading.placeholders.narrowing import narrowed
from ttgraph.reading.placeholders.own import read_own
from ttgraph.reading.placeholders.place import Neighbour, Place, described
from ttgraph.reading.placeholders.sentence import Sentence
from ttgraph.reading.presentation import read_presentation
from ttgraph.reading.reasons import Unclear, declined, say
from ttgraph.reading.request import Request
from ttgraph.semantics import Refusal

if TYPE_CHECKING:
    from ttgraph.reading.planner import Planner

REACH = 60
"""How many earlier placeholders are looked at, which keeps a long template linear."""

Earlier = Sequence[tuple[Request, Query | Declined | None]]


@dataclass(frozen=True)
class Resolved:
    """What a placeholder means once its surroundings are taken in."""

    text: str
    """Wording that stands alone, for a model."""
    terms: tuple[str, ...] = ()
    """What the surroundings add to its meaning."""
    bindings: dict[str, Binding] = field(default_factory=dict)
    """The parameters that `text` names as `:name`."""
    leans_on: tuple[str, ...] = ()
    """Keys of the earlier requests that it builds on."""
    borrowed: tuple[str, ...] = ()
    """The terms for a person, each with where it comes from."""


def plan_in_context(
    request: Request, earlier: Earlier, planner: "Planner", occasion: Occasion
) -> Query | Declined:
    """The query for a placeholder, read with its surroundings.

    `earlier` is in template order; None stands for a placeholder that is left to the model.
    """
    place = place_of(request, earlier, planner, occasion)
    try:
        own, alone = read_own(place)
        if own.declined:
            return own.declined
        said = in_context(own, place)
        if isinstance(alone, Declined) and not said.figures:
            return alone  # Words that make no listing by themselves make none here.
        borrows = place.terms or place.leans_on or request.rows
        if alone and not borrows and said.but(nearest=()) == own.but(nearest=()):
            query = alone
        else:
            query = planner.finish(said, request, occasion, place.language)
        if isinstance(query, Declined):
            return query
        check_surroundings(said, own, Plan.from_json(query.plan), place)
    except Refusal as refusal:
        return declined(refusal, place.language)
    return replace(query, leans_on=tuple(place.leans_on))


def resolve_context(
    request: Request, earlier: Earlier, planner: "Planner", occasion: Occasion
) -> Resolved:
    """What the surroundings add to a placeholder, whether or not the planner can answer it."""
    place = place_of(request, earlier, planner, occasion)
    try:
        in_context(read_own(place)[0], place)
    except Refusal:
        # When code cannot tell which of the surroundings matter, all of them do.
        around = place.around
        place.take("heading", *around.headings[-1:])
        place.take("label", around.row_label, around.column_label)
        place.take(
            "sentence", (around.before or around.after) and f"{around.before}___{around.after}"
        )
    added = "; ".join([*place.terms, *place.notes])
    return Resolved(
        f"{request.text} ({added})" if added else request.text,
        tuple(place.terms),
        place.bindings,
        tuple(place.leans_on),
        tuple(
            say(place.language, f"from_{where}", place.in_own_words(term))
            for term, where in place.terms.items()
        ),
    )


def audit_in_context(
    request: Request,
    plan: Plan,
    earlier: Earlier,
    planner: "Planner",
    occasion: Occasion,
    excused: Collection[str],
) -> Declined | None:
    """As `Planner.audit`."""
    place = place_of(request, earlier, planner, occasion)
    try:
        own = read_own(place)[0]
        said = in_context(own, place) if request.surroundings else own
        words = (
            own.words or planner.linked(request.text, occasion, meanings=request.meanings)[0].items
        )
        tick_off_strictly(words, plan, place.schema, occasion, excused)
        borrowed = [c for c in said.conditions if c not in own.conditions]
        around = [Item("value", text=described(c), values=values_of(c)) for c in borrowed]
        around += [
            Item("period", text=described(s), spans=(s,))
            for s in (said.period,)
            if s and s != own.period and s.bound != "ever"
        ]
        tick_off(around, plan, place.schema, occasion)
        check_nothing_added(
            [v for item in (*words, *around) for v in (*item.values, item.text)], plan, excused
        )
        if (
            occasion.period
            and plan.period
            and not (said.period or of_kind(words, "period", "ever", "earlier"))
        ):
            raise Unclear("left_over", occasion.period.label(place.language))
        check_surroundings(said, own, plan, place)
    except Refusal as refusal:
        return declined(refusal, place.language)
    return None


def place_of(request: Request, earlier: Earlier, planner: "Planner", occasion: Occasion) -> Place:
    label = request.surroundings.row_label if request.surroundings else ""
    # A total must see every row of its table, however long.
    sums_up = tags_in(label, "template") & {"total", "rest"}
    visible = earlier if sums_up else earlier[-REACH:]
    # What was said for each row of a section means nothing after that section.
    open_sections = {None, request.inside}
    for other, _ in reversed(earlier) if request.inside else ():
        open_sections |= {other.inside} if other.key in open_sections else set()
    neighbours = [Neighbour(*e, planner, occasion) for e in visible if e[0].inside in open_sections]
    return Place(request, neighbours, planner, occasion)


def in_context(own: Fragment, place: Place) -> Fragment:
    """`own` with what it leaves open filled in. Declined words get only their rows."""
    said, labels = with_labels(as_one_figure(own, place), place)
    sentence, source = Sentence(place, said), None
    is_a_listing = said.groups and not said.figures and all(sort.by for sort in said.order)
    if not own.declined and not (is_a_listing and _is_a_listing(said, place)):
        said, source = with_measure(said, sentence, place)
        said = among_the_served(said, sentence, place)
    relates, own_period = said.figure.show or said.figure.as_base, said.period
    said = said_once(narrowed(said, labels, source, sentence, place), own, place)
    neighbours = predecessors(said, place) if source else []
    if relates and not own_period:
        said = with_its_period(said, place, neighbours)
    if len(said.figures) == 1 and not (own.measures and said.groups):
        said = with_base(said, sentence, place, neighbours)
    return with_the_year(in_its_unit(said, sentence, typed_beside(place), place), sentence, place)


def _is_a_listing(said: Fragment, place: Place) -> bool:
    """Whether its rows are wanted for themselves, and not to break a figure down."""
    is_drawn = place.request.kind == "chart" or read_presentation(place.request.text).drawn
    splits = of_kind(said.words, "by", "each", "per", "spread", "every", "trend")
    return not is_drawn and bool(said.order or not splits)
