"""What is measured when the placeholder does not say, and which earlier figure it goes on from."""

from itertools import chain, takewhile

from ttgraph.language import read_typed
from ttgraph.plans import (
    Aggregate,
    AmongTop,
    Declined,
    InPeriod,
    Measure,
    Rollup,
    Span,
    ToDate,
    traits_of,
)
from ttgraph.reading.building import all_conditions, with_budgeted
from ttgraph.reading.fragment import Figure, Fragment, merge
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.history import History
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.tokens import tags_in
from ttgraph.reading.measures import average_per, counted_by, target_for
from ttgraph.reading.placeholders.clauses import NAMES, measure_in, only
from ttgraph.reading.placeholders.headings import heading_items
from ttgraph.reading.placeholders.labels import read_label
from ttgraph.reading.placeholders.own import aggregated
from ttgraph.reading.placeholders.place import Neighbour, Place
from ttgraph.reading.placeholders.sentence import Sentence
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref, word_class


def with_measure(
    said: Fragment, sentence: Sentence, place: Place
) -> tuple[Fragment, Neighbour | None]:
    """`said` with a measure, and the neighbour whose conditions it shares, if there is one."""
    said = _as_introduced(said, sentence, place)
    figure = said.figure
    relates = bool(figure.show or figure.share or figure.as_base)
    if said.measures:
        return said, _source(figure.measure, said, sentence, place) if relates else None
    is_a_part = of_kind(sentence.lead, "within") and place.in_sentence()
    named = (
        None
        if is_a_part and said.function == "count"
        else _named_nearby(said, sentence, place, relates=relates)
    )
    source, measure = _source(named, said, sentence, place), named
    if not named and (
        relates or said.groups or said.period or said.function or _may_borrow(sentence)
    ):
        measure = _measure_of(source, place) or _named_afar(sentence, place)
    if not named and said.pointer and said.pointer.noun and not measure:
        measure = _measure_of(source, place)
    if not relates and counted_by(place.schema, measure) and _asks_for_money(said, sentence, place):
        measure = None
    budgeted = next(iter(with_budgeted(said, place.schema).measures), None)
    if (
        budgeted
        and (said.tests or said.groups)
        and not (measure and target_for(place.schema, measure))
    ):
        measure, source = budgeted, None  # "Those on target" are so by the measure that has one.
    measure = measure or budgeted
    if not (measure or relates) and (own := _of_a_column(place)):
        return said.with_figure(measure=own).but(function=None), None
    if not measure:
        raise Unclear("names_no_measure", place.request.text, final=True)
    if named or not source:
        place.take("sentence", measure)
    per = said.groups[0] if len(said.groups) == 1 and of_kind(said.words, "per", "each") else None
    if said.function == "avg" and isinstance(per, Ref):
        return said.with_figure(measure=average_per(place.schema, measure, per)).but(
            groups=()
        ), source
    goes_on = relates or not (named or place.is_a_cell)
    said = said.with_figure(measure=aggregated(measure, said.function, place))
    return _as_its_source(said, source, place) if not named else said, source if goes_on else None


def as_one_figure(own: Fragment, place: Place) -> Fragment:
    """Where one number is wanted, "revenue per customer" is an average, and no table."""
    if place.wants_a_value and (both := _over_both(own, place)):
        return both
    if place.wants_a_value and len(own.measures) > 1 and not own.groups:
        raise Unclear("several_figures", final=True)
    if place.wants_a_value and _asks_for_the_figure(own, place):
        return _of_the_ranked(own)
    per = own.groups[0] if len(own.groups) == 1 and of_kind(own.words, "per") else None
    if not isinstance(per, Ref) or len(own.measures) != 1 or own.order or not place.wants_a_value:
        return own
    noun = next((item for item in own.words if item.ref == per), None)
    each = (noun and place.context().things(noun)) or per
    return own.with_figure(measure=average_per(place.schema, own.measures[0], each)).but(groups=())


def _over_both(own: Fragment, place: Place) -> Fragment | None:
    """Where one number is wanted, "loans in July and August" are those of both months."""
    spans = tuple(figure.period for figure in own.figures if figure.period)
    if len(spans) < 2 or own.groups or len({f.but(period=None) for f in own.figures}) > 1:
        return None
    both = InPeriod(own.time or Ref(), spans)
    figures = (own.figure.but(period=None),)
    return own.but(figures=figures, conditions=(*own.conditions, both), period=Span(bound="ever"))


def _asks_for_the_figure(own: Fragment, place: Place) -> bool:
    """ "Revenue of the top 3 stores" asks for a figure, and "top 3 stores by revenue" for names."""
    is_ranked = own.limit and not own.offset and len(own.groups) == 1 and not own.within
    if not is_ranked or len(own.figures) != 1 or not own.figure.is_plain or not own.measures:
        return False
    words = of_kind(
        own.words, "measure", "worth", "table", "column", "grain", "max", "min", "top", "bottom"
    )
    figures = [i for i in words if i.kind == "worth" or i.measure == own.figure.measure]
    asks_which = of_kind(own.words, "which", "who", "when")
    if not figures or asks_which or any(item.args == ("common",) for item in words):
        return False
    if place.language == "zh":
        return words[-1] is figures[-1] and any(i.kind in ("table", "column") for i in words)
    before = [i for i in own.words if i.end <= figures[-1].start][-1:]
    is_last = words[-1] is figures[-1] and of_kind(before, "poss", "table", "measure")
    leads = words[0] is figures[0] and of_kind(own.words, "of", "prep")
    splits = [i for i in of_kind(own.words, "by") if i.start < words[1].start]
    return bool(is_last or (leads and not splits))


def _of_the_ranked(own: Fragment) -> Fragment:
    [group], [measure], way = own.groups, own.measures, own.order[0].descending
    if own.order[0].by is not None or not isinstance(group, Ref):
        raise Unclear("several_figures", final=True)
    figure = own.but(groups=(), nouns=(), order=(), limit=None)
    if own.limit == 1:
        return figure.with_figure(measure=Rollup("max" if way else "min", measure, (group,)))
    return figure.but(conditions=(*own.conditions, AmongTop(group, own.limit or 1, measure, way)))


def among_the_served(said: Fragment, sentence: Sentence, place: Place) -> Fragment:
    """In "we served {{ number of customers }}", they are the period's, and not all on file."""
    count, verbs = said.figure.measure, of_kind([*sentence.lead, *sentence.rest], "serving")
    if not isinstance(count, Aggregate) or count.function != "count" or said.time:
        return said
    # A word that the placeholder has too, as "active" may be, was read there.
    verbs = [verb for verb in verbs if verb.text.lower() not in place.request.text.lower()]
    if not said.conditions and not place.schema.times.has(count.of.table):
        verbs += [
            i for i in of_kind(said.words, "verb", "rel") if "serving" in tags_in(i.text, "prose")
        ]
    if not (said.period or place.occasion.period):
        return said
    if place.schema.times.has(count.of.table):
        is_lasting = place.schema.times.lasts(count.of.table)
        if not is_lasting or said.period or said.groups or of_kind(said.words, "stage"):
            return said
        if not verbs:
            return _on_the_books(said, count, sentence, place)
    if not verbs:
        # "We won {{ number of customers }}" is about some of them, and nothing says which.
        beside = [*sentence.lead[-1:], *sentence.rest[1:2]]
        deeds = [
            i for i in beside if i.kind in ("unknown", "verb", "rel") and i.text.endswith("ed")
        ]
        are_clients = place.schema.words(count.of.table)[-1] in word_class("payers")
        if deeds and are_clients and not said.conditions:
            raise Unclear("left_over", deeds[0].text, final=True)
        return said
    place.take("sentence", verbs[0].text)
    noun = Item("table", text=place.request.text, ref=count.of, tables=(count.of.table,))
    return said.with_figure(measure=History(place.context(), noun, ()).count)


def _on_the_books(said: Fragment, count: Aggregate, sentence: Sentence, place: Place) -> Fragment:
    """Clients who have a date of joining are the period's new ones, or all up to its end."""
    around, context = [*sentence.lead, *sentence.rest], place.context()
    label = place.prose(f"{place.around.row_label} {place.around.column_label}")
    if any(
        item.kind == "stage" or context.is_date(item.ref) for item in (*around, *label, *said.words)
    ):
        return said
    if said.figure.window == 0 or said.figure.edge == "closing":
        return said.with_figure(measure=ToDate(count, "ever"), window=None, edge="", grain="")
    is_a_total = of_kind(said.words, "sum", "total", "all") or "总" in place.request.text
    if is_a_total or any(i.kind == "have" and i.text.isascii() for i in around):
        place.take("sentence", "all up to the end of the period")
        return said.with_figure(measure=ToDate(count, "ever"))
    raise Unclear("new_or_all", place.request.text, final=True)


def _as_introduced(said: Fragment, sentence: Sentence, place: Place) -> Fragment:
    """ "A budget of {{ value }}" is a budget, and "grew by {{ value }}" a change."""
    in_percent = all(item.arg() == "percent" for item in of_kind(said.words, "share"))
    if said == Fragment((Figure(share=True),)) and in_percent and of_kind(sentence.lead, "change"):
        return said.with_figure(share=False, show="percent")
    if said.groups or not said.figure.is_plain:
        return said
    words = [
        i
        for i in sentence.lead
        if i.kind not in ("the", "filler", "comma", "money", "plain", "is", "of", "by")
    ]
    last, context = words[-1] if words else Item("start"), place.context()
    opens = of_kind([*sentence.lead, *sentence.tail], "opening", "start_of")
    is_a_level = said.measures and traits_of(place.schema, said.measures[0]).balance
    if opens and is_a_level and not (said.figure.edge or said.period):
        place.take("sentence", "opening")
        return said.with_figure(edge="opening", grain=opens[0].arg())
    aimed = [item for item in words[-2:] if context.is_target(item)]
    is_named = aimed and (last in aimed or last.measure) and not of_kind(words, "change")
    is_a_base = of_kind(words[-3:], "cmp", "aside") and not of_kind(
        sentence.lead[-2:], "of", "poss"
    )
    if is_named and not is_a_base:
        place.take("sentence", "target")
        return said.with_figure(target=True, budget=aimed[0].measure)
    if said.measures or last.kind not in (
        "change",
        "shift",
        "attainment",
        "share",
        "makes_up",
        "out_of",
    ):
        return said
    view = (
        place.read(last.text).figure if last.kind != "out_of" else Figure(share=last.text == "占")
    )
    place.take("sentence", view)
    return merge(said, Fragment((view,)))


def _asks_for_money(said: Fragment, sentence: Sentence, place: Place) -> bool:
    words = {item.text.lower().split()[-1] for item in (*said.words, *sentence.lead) if item.text}
    return not place.is_a_cell and not words.isdisjoint(("amount", "worth", "金额", "总额", "价值"))


def _as_its_source(said: Fragment, source: Neighbour | None, place: Place) -> Fragment:
    """After a share, "up from {{ last year }}%" and "{{ change }} points" are about the share."""
    theirs, figure = source.said.figure if source and source.said else Figure(), said.figure
    typed = read_typed(place.around.before, place.around.after)
    in_percent = typed.points or figure.show == "points" or (typed.percent and not figure.show)
    if not theirs.share or figure.share or not in_percent:
        return said
    return said.with_figure(share=True, part=theirs.part)


def _may_borrow(sentence: Sentence) -> bool:
    """Whether the clause names nothing else: "Returns were {{ value }}" does."""
    kinds = (
        *NAMES,
        "echo",
        "period",
        "earlier",
        "now",
        "overall",
        "all",
        "turn",
        "rest",
        "and",
        "within",
        "out_of",
        "number",
        "versus",
        "sum",
        "total",
        "column",
        "its",
        "not",
    )
    return only(sentence.lead, *kinds)


def _named_nearby(
    said: Fragment, sentence: Sentence, place: Place, *, relates: bool
) -> Measure | None:
    """The measure in "{{ value }} units", "{{ share }}% of units" or "Units rose {{ change }}"."""
    tail, named = [item for item in sentence.tail if item.kind not in ("share", "piece")], None
    if said.figure.share and of_kind(tail[:1], "of"):
        named = measure_in(tail, place, nouns=True)
    elif not relates and not said.groups:
        named = measure_in(
            list(takewhile(lambda item: item.kind != "prep", tail[:3])), place, nouns=True
        )
    named = named or measure_in(
        sentence.lead, place, nouns=not said.groups and not (relates and place.in_sentence())
    )
    winners = [n.names for n in place.in_sentence().values() if n.names]
    if said.figure.share and named and counted_by(place.schema, named) in winners:
        return None  # The best store's share "of all stores" is not one store in eight.
    if named or relates:
        return named
    own = place.request.text * _may_borrow(sentence)
    for text in (place.around.column_label, place.around.row_label, own):
        named = named or _column_named(text, place)
    return named or (_named_afar(sentence, place) if place.is_a_cell else None)


def _column_named(text: str, place: Place) -> Measure | None:
    """The sum of the column that a vague word such as "amount" happens to be the name of."""
    words = place.schema.split(text)
    found = [
        Ref(table=table.name, column=column.name)
        for table in place.schema.catalog.tables
        for column in table.columns
        if place.schema.words(table.name, column.name) == words != ("value",)
    ]
    return (
        Aggregate("sum", found[0])
        if len(found) == 1 and place.schema.is_additive(found[0])
        else None
    )


def _named_afar(sentence: Sentence, place: Place) -> Measure | None:
    headings = (heading_items(heading, place) for heading in reversed(place.around.headings))
    found = (measure_in(items, place) for items in chain([sentence.earlier_clauses()], headings))
    return next(filter(None, found), None)


def predecessors(said: Fragment, place: Place) -> list[Neighbour]:
    """The earlier placeholders that this one may go on from."""
    around = place.around
    if place.is_a_cell:
        row, column = (
            read_label(text, place, None) for text in (around.row_label, around.column_label)
        )
        downwards = (not row.figure.is_plain or row.period) and not row.measures
        downwards = downwards and not any(
            place.read(n.request.text).measures for n in place.in_row()[:1]
        )
        return place.in_column() if downwards and column.figure.is_plain else place.in_row()
    same = place.in_paragraph()
    if same or said.measures or said.figure.is_plain:
        return same
    return [n for n in place.in_section()[-1:] if n.around.paragraph == around.paragraph - 1]


def _source(
    measure: Measure | None, said: Fragment, sentence: Sentence, place: Place
) -> Neighbour | None:
    """The nearest single figure of that measure, or of any. One with no plan is not passed over."""
    found = predecessors(said, place)
    if measure and not place.is_a_cell and measure_in(sentence.earlier_clauses(), place):
        # A sentence that names its measure anew does not go on about the last one's rows.
        found = list(place.in_sentence().values())
    elif said.measures and not place.is_a_cell:
        # Nor does a placeholder that names it, unless the sentence opens with "That" or "It".
        goes_on = of_kind(sentence.earlier_clauses()[:1], "this", "that", "its")
        found = list(place.in_sentence().values()) or (found[-1:] if goes_on else [])
    has_its_part = said.figure.share and all_conditions(said)
    if said.measures and (has_its_part or of_kind(sentence.lead, "turn")):
        return None
    for neighbour in reversed(found):
        other = neighbour.said
        if other is None and place.is_a_cell and _only_relates(neighbour, place):
            continue
        if other is None and not measure:
            return neighbour
        is_single = other and (not other.groups or other.picks_one)
        if other and is_single and other.measures and measure in (None, other.measures[0]):
            return neighbour
    return None


def _only_relates(cell: Neighbour, place: Place) -> bool:
    """Whether a cell with no plan is a share or a change, and so brings in no measure."""
    said = [place.read(cell.request.text), read_label(cell.around.column_label, place, None)]
    return not any(each.measures or each.declined for each in said) and any(
        not each.figure.is_plain for each in said
    )


def _measure_of(source: Neighbour | None, place: Place) -> Measure | None:
    if source is None:
        return None
    place.lean_on(source)
    if source.said is None:
        raise Unclear(
            "builds_on_sql", source.request.text, final=isinstance(source.outcome, Declined)
        )
    return source.said.measures[0]


def _of_a_column(place: Place) -> Measure | None:
    """With nothing to borrow, "total amount" is the sum of a column that is called so."""
    whole = place.planner.whole(place.request, place.occasion)
    if not isinstance(whole, tuple) or len(whole[0].words) < 2:
        return None
    said = whole[0]
    return said.measures[0] if len(said.measures) == 1 and said.words[-1].kind == "column" else None
