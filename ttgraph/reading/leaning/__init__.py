"""Placeholders that lean on their sentence, headings, labels and the answers before them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ttgraph.language import language_of
from ttgraph.plans import Binding, Declined, Occasion, Query
from ttgraph.reading.leaning.findings import Neighbour, Unclear
from ttgraph.reading.leaning.meaning import Meaning
from ttgraph.reading.leaning.place import Place
from ttgraph.reading.leaning.reader import Reader, is_clean, tidy, words
from ttgraph.reading.request import Request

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


def plan_in_context(
    request: Request, earlier: Earlier, planner: "Planner", occasion: Occasion
) -> Query | Declined:
    """The query for a placeholder, read with its surroundings.

    `earlier` is in template order; None stands for a placeholder that is left to the model.
    """
    place = _place(request, earlier, planner, occasion)
    meaning = Meaning(place)
    try:
        plan = meaning.plan()
    except Unclear as unclear:
        return unclear.declined
    if meaning.stands_alone(plan):
        return planner.plan(request, occasion)
    if not is_clean(meaning.own):
        unknown = ", ".join(f"“{word}”" for word in meaning.own.unplaced)
        cause = f"Nothing in the data matches {unknown}. Reword it, or add it to the definitions."
        return Declined(meaning.own.problem or cause, meaning.own.unplaced)
    plan = plan.but(limit=request.limit or plan.limit)
    query = planner.compile(plan, occasion, _language(request))
    if isinstance(query, Declined):
        return query
    kind = request.kind or meaning.own.kind or query.kind
    return replace(query, kind=kind, leans_on=tuple(place.gathered.leans_on))


def resolve_context(
    request: Request, earlier: Earlier, planner: "Planner", occasion: Occasion
) -> Resolved:
    """What the surroundings add to a placeholder, whether or not the planner can answer it."""
    place = _place(request, earlier, planner, occasion)
    try:
        Meaning(place).plan()
    except Unclear:
        _add_all_around(place)
    found = place.gathered
    added = "; ".join([*found.terms, *found.notes])
    text = f"{request.text} ({added})" if added else request.text
    return Resolved(text, tuple(found.terms), found.bindings, tuple(found.leans_on))


def _place(request: Request, earlier: Earlier, planner: "Planner", occasion: Occasion) -> Place:
    label = tidy(request.surroundings.row_label) if request.surroundings else ""
    # A total must see every row of its table, however long.
    sums_up = words("total_labels").search(label) or words("rest_labels").match(label)
    neighbours = [Neighbour(*entry) for entry in (earlier if sums_up else earlier[-REACH:])]
    return Place(request, neighbours, Reader(planner, occasion))


def _add_all_around(place: Place) -> None:
    """When code cannot tell which of the surroundings matter, all of them do."""
    around = place.around
    sentence = f"{around.before}___{around.after}" if around.before or around.after else ""
    for term in (*around.headings[-1:], around.row_label, around.column_label, sentence):
        place.gathered.add(term)


def _language(request: Request) -> str:
    around = request.surroundings
    labels = f"{around.row_label} {around.column_label}" if around else ""
    return "zh" if "zh" in (language_of(request.text), language_of(labels)) else "en"
