"""What a placeholder's own words say, with a type such as `sum:` that stands before them."""

from ttgraph.plans import Aggregate, Declined, Function, Measure, Query
from ttgraph.reading.fragment import Figure, Fragment, merge
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.measures import aggregate_in, counted_by, is_an_average, is_money, is_rate
from ttgraph.reading.placeholders.place import Place
from ttgraph.reading.placeholders.slot import counted, described
from ttgraph.reading.reasons import Unclear
from ttgraph.reading.request import WHY
from ttgraph.semantics import word_class


def read_own(place: Place) -> tuple[Fragment, Query | Declined | None]:
    """Also what the words come to when they stand alone, unless they only ask for "the value"."""
    request, planner = place.request, place.planner
    part = place.read(request.text)
    if isinstance(clause := described(part, place), tuple):
        return clause[0], None
    if part.pointer and part.pointer.noun and not part.conditions and _is_vague(part, place):
        # "The amount of that invoice" is the amount that it was ranked by.
        return _with_type(Fragment(pointer=part.pointer), place), None
    # A change that names no measure is of its sentence's, and 金额 in 增减金额 is no column.
    is_open = part.figure.show and not (part.measures or part.groups or part.figure.budget)
    if (_is_bare(part) or is_open) and not part.declined:
        return _with_type(part, place), None
    whole = counted(planner.whole(request, place.occasion), place)
    # In "number in transit", the first word is no column that has that word in its name.
    counts = "bare" in part.cues and not (part.declined or part.groups)
    if counts and not isinstance(whole, Declined) and not whole[0].figures:
        return _with_type(part, place), None
    if not isinstance(whole, Declined):
        words = planner.linked(request.text, place.occasion, voice="template")[0].items
        if (shares := of_kind(words, "share")) and not whole[0].figures:
            # "Share of trades" is a part of them, or a column that holds shares.
            raise Unclear("left_over", shares[0].text, final=True)
        return _with_type(whole[0], place), whole[1]
    if whole.readings or part.declined:
        return part.but(declined=whole), whole
    return _with_type(part, place), whole


def _is_vague(said: Fragment, place: Place) -> bool:
    quantities = [item for item in said.words if place.context().is_quantity(item.ref)]
    figures = [*of_kind(said.words, "measure", "worth", "bare"), *quantities]
    return bool(figures) and all(item.text.lower() in word_class("vague") for item in figures)


def _is_bare(said: Fragment) -> bool:
    return said == Fragment(cues=said.cues, function=said.function)


def _with_type(own: Fragment, place: Place) -> Fragment:
    """A type's words count like any others."""
    if place.request.hint == WHY:
        return own
    text = place.request.hint.replace("_", " ")
    hint = place.read(text, own) if text else Fragment()
    if own.order and of_kind(hint.words, "top", "max", "min", "bottom"):
        return own
    if hint.declined:
        raise Unclear("unclear_type", place.request.hint, unplaced=hint.unplaced)
    if hint.function and own.nouns and not own.measures and not own.order:
        own = place.read(f"{text} {place.request.text}")
    elif hint.function and own.measures and own.figure.is_plain:
        own = own.with_figure(measure=aggregated(own.measures[0], hint.function, place))
    elif hint.function and not own.figures:
        own = own.but(function=hint.function)
    if hint.measures and own.measures and hint.measures != own.measures:
        raise Unclear("two_measures", place.request.hint, place.request.text, final=True)
    if hint.figure == Figure(share=True) and own.figure.show:
        hint = Fragment((Figure(show="percent"),))
    rate = own.figure.measure and is_rate(place.schema, own.figure.measure)
    hint = hint.but(
        function=None, groups=() if own.figures and not hint.order else hint.groups, nouns=()
    )
    said = own if rate and hint.figure == Figure(share=True) else merge(hint, own)
    place.take("type", said.but(cues=own.cues, nearest=own.nearest) != own and text)
    return said.but(nearest=own.nearest)


def aggregated(measure: Measure, function: Function | None, place: Place) -> Measure:
    """The measure under a word such as "average" that stands apart from it."""
    schema, own = place.schema, aggregate_in(measure)
    counts = counted_by(schema, measure) or not (
        is_money(schema, measure) or is_rate(schema, measure)
    )
    if (
        function in (None, "sum")
        or (function == "count" and counts)
        or (own and own.function == function)
    ):
        return measure
    if function == "avg" and is_an_average(schema, measure):
        return measure
    if function == "count" or not isinstance(measure, Aggregate) or counted_by(schema, measure):
        raise Unclear("over_what", place.request.text, final=True)
    return measure.but(function=function)
