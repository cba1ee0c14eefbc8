"""What a question such as "why did revenue fall in May?" asks about."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ttgraph.language import has_chinese, language_of
from ttgraph.plans import Declined, Measure, Occasion, Query, Span, home_of
from ttgraph.reading.audit import tick_off
from ttgraph.reading.building import all_conditions, plan_of, with_budgeted
from ttgraph.reading.choice import NEXT_BEST
from ttgraph.reading.followups.periods import with_periods
from ttgraph.reading.fragment import Fragment, merge
from ttgraph.reading.grammar.assembly import assembled
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.linking.links import words_of
from ttgraph.reading.linking.tokens import grammar, tokenise
from ttgraph.reading.measures import metrics_in
from ttgraph.reading.placeholders.clauses import sole_measure
from ttgraph.reading.reasons import Unclear, declined, quoted
from ttgraph.reading.request import Request
from ttgraph.reading.ways import compile_by_plain_way
from ttgraph.semantics import Ref, Refusal

if TYPE_CHECKING:
    from ttgraph.reading.placeholders import Earlier
    from ttgraph.reading.planner import Planner


_WAYS = {"up": 1, "down": -1}


def presumed_in(text: str) -> int:
    """1 if the words take the figure to have risen, -1 to have fallen, and else 0."""
    tokens, phrases = tokenise(text), grammar("why")
    tags = [tag for at in range(len(tokens)) for _, tag in phrases.at(tokens, at)]
    ways = {_WAYS.get(way, 0) for tag in tags if tag[0] == "change" for way in tag[1:]} - {0}
    return ways.pop() if len(ways) == 1 else 0


def read_why(
    text: str, last: dict[str, Any] | None, planner: "Planner", occasion: Occasion
) -> Query | Declined:
    """The query of a figure beside its base. `last` is the plan of the last answer, for "why?"."""
    old = planner.fragment(last, occasion) if last else None
    try:
        said = _said(text, old, planner, occasion)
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
        return _compared(said, planner, occasion, language_of(text))
    except Refusal as refusal:
        return declined(refusal, language_of(text), text)


def recorded_reasons(
    text: str, last: dict[str, Any], planner: "Planner", occasion: Occasion
) -> Query | None:
    """After a count of leavers, "why did they leave?" asks for the reasons that their rows give."""
    old, schema = planner.fragment(last, occasion), planner.schema
    if (
        not old
        or len(old.measures) != 1
        or not old.figure.is_plain
        or old.limit
        or presumed_in(text)
    ):
        return None
    words = planner.linked(text, occasion, old, "why")[0].items
    kinds = ("why", "pointer", "its", "is", "ask", "filler", "the", "stop", "comma", "verb", "deed")
    rest = [i for i in words if i.kind not in (*kinds, "each", "many", "apart")]
    # "Leave" may name the metric, or the date that it goes by.
    dates = {metric.time for metric in metrics_in(schema, old.measures) if metric.time}
    rest = [i for i in rest if i.measure != old.measures[0] and schema.plain(i.ref) not in dates]
    rest = [i for i in rest if not schema.in_class(i.ref, "reasons")]
    asks = "原因" in text or any(
        i.text.lower() == "they" or "reason" in i.text.lower() for i in words
    )
    home = home_of(schema, old.measures[0])
    columns = (Ref(table=home, column=column.name) for column in schema.table(home).columns)
    reasons = [ref for ref in columns if schema.in_class(ref, "reasons")]
    if rest or not asks or len(reasons) != 1:
        return None
    try:
        said = old.but(groups=(reasons[0],), order=(), tests=(), totals=False)
        return planner.finish(said, Request("reply", text), occasion, language_of(text))
    except Refusal:
        return None


def why_in_context(
    request: Request, earlier: "Earlier", planner: "Planner", occasion: Occasion
) -> Query | Declined:
    """The same for `{{ why: revenue }}`, with its headings and its sentence."""
    from ttgraph.reading.placeholders import in_context, place_of

    place = place_of(request, earlier, planner, occasion)
    try:
        own = _said(request.text, None, planner, occasion)
        said = in_context(own.with_figure(show="", base=None), place)
        said = said.with_figure(base=own.figure.base or said.figure.base, show=own.figure.show)
        query = _compared(said, planner, occasion, place.language)
    except Refusal as refusal:
        return declined(refusal, place.language, request.text)
    return replace(query, leans_on=tuple(place.leans_on))


def _said(text: str, near: Fragment | None, planner: "Planner", occasion: Occasion) -> Fragment:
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
        return said
    raise first or Unclear("no_measure")


def _compared(said: Fragment, planner: "Planner", occasion: Occasion, language: str) -> Query:
    said = with_budgeted(said, planner.schema)
    figure, others = said.figure, said.figures[1:]
    if len(others) == 1 and others[0].measure == figure.measure and not figure.base:
        # "Revenue under budget" names the base as a figure of its own.
        figure, others = figure.but(base=others[0].as_base), () if others[0].as_base else others
    base = figure.base or ("target" if figure.show in ("variance", "attainment") else "previous")
    is_plain = not (figure.share or figure.edge or figure.window is not None)
    is_one = said.measures and not (others or said.order or said.tests)
    if not (is_plain and is_one) or isinstance(base, Measure):
        raise Unclear("why_of_one")
    period = said.period or (Span(shift=figure.back) if figure.back else None)
    if base != "target" and not (period or occasion.period):
        raise Unclear("why_when", final=True)
    both = figure.but(show="beside", base=base, back="")
    plan = plan_of(said.but(figures=(both,), period=period), planner.schema, occasion)
    tick_off(said.words, plan, planner.schema, occasion)
    return compile_by_plain_way(planner.schema, plan, (), occasion, language)
