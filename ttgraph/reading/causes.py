"""What a question such as "why did revenue fall in May?" asks about."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ttgraph.language import has_chinese, language_of
from ttgraph.plans import Declined, Measure, Occasion, Plan, Span
from ttgraph.reading.audit import tick_off
from ttgraph.reading.building import all_conditions, plan_of, with_budgeted
from ttgraph.reading.choice import NEXT_BEST
from ttgraph.reading.followups.periods import with_periods
from ttgraph.reading.fragment import Figure, Fragment, merge
from ttgraph.reading.grammar.assembly import assembled
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.linking.links import words_of
from ttgraph.reading.linking.tokens import tags_in
from ttgraph.reading.placeholders.clauses import sole_measure
from ttgraph.reading.reasons import Unclear, declined, quoted
from ttgraph.reading.request import Request
from ttgraph.semantics import Refusal

if TYPE_CHECKING:
    from ttgraph.reading.placeholders import Earlier
    from ttgraph.reading.planner import Planner


_WAYS = {"up": {"up", ">", ">="}, "down": {"down", "<", "<="}}


@dataclass(frozen=True)
class Why:
    plan: Plan
    """The plain figure. Its groups, if any, are the dimensions to look in."""
    base: Literal["previous", "year", "target"] | Span
    presumed: Literal["up", "down"] | None
    """Which way the words take it to have moved."""


def is_why(text: str) -> bool:
    return "why" in tags_in(text)


def read_why(
    text: str, last: dict[str, Any] | None, planner: "Planner", occasion: Occasion
) -> Why | Declined:
    """`last` is the plan of the last answer, for "why?" and "why did it fall?"."""
    old = planner.fragment(last, occasion) if last else None
    try:
        said, presumed = _said(text, old, planner, occasion)
        if old and (said.pointer or not said.measures):
            said = with_periods(old, said, occasion)
            plain = Fragment(
                old.figures[:1],
                (),
                all_conditions(old),
                period=old.period,
                time=old.time,
                via=old.via,
            )
            said = merge(plain, said)
        return _why(said, presumed, planner, occasion)
    except Refusal as refusal:
        return declined(refusal, language_of(text), text)


def why_in_context(
    request: Request, earlier: "Earlier", planner: "Planner", occasion: Occasion
) -> Why | Declined:
    """The same for `{{ why: revenue }}`, with its headings and its sentence."""
    from ttgraph.reading.placeholders import in_context, place_of

    place = place_of(request, earlier, planner, occasion)
    try:
        own, presumed = _said(request.text, None, planner, occasion)
        said = in_context(own.with_figure(show="", base=None), place)
        return _why(said.with_figure(base=own.figure.base), presumed, planner, occasion)
    except Refusal as refusal:
        return declined(refusal, place.language, request.text)


def _said(
    text: str, near: Fragment | None, planner: "Planner", occasion: Occasion
) -> tuple[Fragment, Any]:
    """Less the words for why and for which way. "Below budget" is then "against budget"."""
    first: Refusal | None = None
    linkings = planner.linked(text, occasion, near, "why")
    for linking in (each for each in linkings if each.cost <= linkings[0].cost + NEXT_BEST):
        items = [item for item in linking.items if item.kind != "why"]
        if unknown := words_of(text, of_kind(items, "unknown", "text")):
            first = first or Unclear(
                "unplaced", quoted(language_of(text), unknown), unplaced=unknown
            )
            continue
        ways = [
            way
            for item in items
            for way, signs in _WAYS.items()
            if item.kind in ("change", "cmp") and signs & set(item.args)
        ]
        items = [i.but(kind="versus", args=()) if i.kind == "cmp" else i for i in items]
        context = Context(
            planner.schema, occasion, has_chinese(text), partial=True, voice="template"
        )
        try:
            said = assembled(context, items)
        except Refusal as refusal:
            first = first or refusal
            continue
        if measure := None if said.measures else sole_measure(said, context):
            said = said.with_figure(measure=measure).but(
                groups=tuple(g for g in said.groups if g not in said.nouns)
            )
        return said, ways[0] if ways else None
    raise first or Unclear("no_measure")


def _why(said: Fragment, presumed: Any, planner: "Planner", occasion: Occasion) -> Why:
    said = with_budgeted(said, planner.schema)
    figure = said.figure
    base = figure.base or ("target" if figure.show in ("variance", "attainment") else "previous")
    if len(said.measures) != 1 or isinstance(base, Measure) or figure.share or said.order:
        raise Unclear("why_of_one")
    period = said.period or (Span(shift=figure.back) if figure.back else None)
    plain = said.but(figures=(Figure(figure.measure),), period=period, tests=())
    plan = plan_of(plain, planner.schema, occasion)
    tick_off(of_kind(said.words, "value", "cond", "number"), plan, planner.schema, occasion)
    return Why(plan, base, presumed)
