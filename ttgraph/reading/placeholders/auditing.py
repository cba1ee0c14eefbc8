"""The audit of what stands beside a placeholder: its unit, and the words that qualify it."""

from collections.abc import Sequence
from itertools import pairwise

from ttgraph.language import Typed, read_typed
from ttgraph.plans import (
    Condition,
    Cycle,
    Dated,
    Measure,
    Plan,
    Query,
    Seen,
    Share,
    home_of,
    traits_of,
    walk,
)
from ttgraph.reading.audit import check_unit
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.tokens import key_of, tags_in
from ttgraph.reading.measures import are_events, counted_by, is_money, metrics_in
from ttgraph.reading.placeholders.clauses import Items, clauses
from ttgraph.reading.placeholders.headings import of_headings
from ttgraph.reading.placeholders.labels import read_label
from ttgraph.reading.placeholders.place import PLACEHOLDER, Place, described
from ttgraph.reading.placeholders.sentence import Sentence
from ttgraph.reading.placeholders.slot import wants_a_number
from ttgraph.reading.placeholders.timing import check_time, is_timed
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import table_of, word_class


def typed_beside(place: Place) -> Typed:
    """The unit that its author typed next to it, or over a column of changes."""
    around = place.around
    is_a_change = read_label(around.column_label, place, None).figure.show
    return read_typed(around.before, around.after, around.column_label if is_a_change else "")


def check_surroundings(said: Fragment, own: Fragment, plan: Plan, place: Place) -> None:
    """Raises `Unclear` if the text says something of the figure that its plan lacks."""
    sentence, typed = Sentence(place, said), typed_beside(place)
    if place.request.kind in (None, "value"):
        check_unit(typed, said, plan, place.schema)
    if plan.groups and plan.measures and not plan.limit and (typed.percent or typed.currency):
        raise Unclear("several_figures", final=True)
    _check_its_kind(said, plan, sentence, place)
    if len(plan.measures) == 1 and not (plan.groups or said.tests) and said.figure.is_plain:
        word = _stage(said, plan, sentence, place) or _aggregate(plan.measures[0], sentence, place)
        opening = [] if place.in_sentence() else sentence.earlier_clauses()
        word = word or _event(plan, sentence, place) or _qualifier(own, plan, sentence.lead, place)
        if word := word or _qualifier(own, plan, opening, place):
            raise Unclear("not_in_the_figure", word.text, final=True)
        _check_backlog(said, own, plan.measures[0], sentence, place)
    word = _limit(plan, sentence, place) or _clause(plan, sentence, place)
    if plan.measures and (word := word or _whole(plan, sentence, place)):
        raise Unclear("not_in_the_figure", word.text, final=True)
    for link, bound in pairwise(own.words) if said.tests and not said.groups else ():
        # "Gifts of 1,000 or more" bounds each gift, and asks for no yes or no.
        if link.kind == "of" and bound.kind in ("number", "cmp", "money", "between"):
            raise Unclear("left_over", bound.text, final=True)
    if not own.figure.edge:
        check_time(plan, sentence, place)
    _check_repeats(own, plan, sentence, place)


def _event(plan: Plan, sentence: Sentence, place: Place) -> Item | None:
    """The verb of "of the orders received this month", unless the figure goes by that date."""
    schema, context = place.schema, place.context()
    home = home_of(schema, plan.measures[0])
    own = [metric.time for metric in metrics_in(schema, plan.measures)]
    dates = [*own, *(schema.plain(p.date) for p in walk(plan) if isinstance(p, Dated))]
    dates.append(schema.plain(plan.time) if plan.time else None)
    dates = dates if any(dates) else [place.planner.event_time(home)]
    opening = [] if place.in_sentence() else clauses(sentence.earlier_clauses())[0]
    for side in (opening, sentence.lead):
        for noun, verb in pairwise(side):
            things = context.things(noun)
            if not things or things.table != home or not verb.text.endswith("ed"):
                continue
            is_unknown = verb.kind == "unknown" and side is opening and opening != sentence.lead
            is_another = context.is_date(verb.ref) and schema.plain(verb.ref) not in dates
            is_dated = of_kind(side[side.index(verb) :], "period", "now")
            if is_dated and (is_another or is_unknown):
                return verb
    return None


def _check_its_kind(said: Fragment, plan: Plan, sentence: Sentence, place: Place) -> None:
    """A list must not stand where the text has room for one number or one name."""
    if place.request.encloses or not place.wants_a_value:
        return
    is_a_list = plan.groups and not (plan.limit or said.pointer)
    is_a_part = said.figure.share and of_kind(sentence.tail[:1], "of")
    if is_a_list and (is_a_part or wants_a_number(place)):
        raise Unclear("not_a_number", place.request.text, final=True)
    nouns = of_kind(said.words, "table", "column")
    is_one = len(nouns) > 1 and "plural" not in nouns[0].flags and place.language == "en"
    if is_a_list and is_one and not (plan.measures or plan.where):
        raise Unclear("whose_name", place.request.text, final=True)
    if not plan.groups and any(is_money(place.schema, measure) for measure in plan.measures):
        _check_not_counted(sentence, place)


def _check_not_counted(sentence: Sentence, place: Place) -> None:
    """Money does not stand in "{{ }} of them", "{{ }} orders" or {{ }}笔."""
    first, second, *_ = *sentence.rest, Item("end"), Item("end")
    is_a_noun = "plural" in first.flags and first.kind == "table" and not second.tables
    is_a_noun = is_a_noun and place.schema.words(first.ref.table)[-1] not in word_class("sums")
    is_a_piece = first.kind == "piece" and place.language == "zh"
    is_a_part = (first.text.lower(), second.text.lower()) == ("of", "them")
    if (is_a_noun or is_a_piece or is_a_part) and not typed_beside(place).currency:
        raise Unclear("not_in_the_figure", "of them" if is_a_part else first.text, final=True)


def _check_repeats(own: Fragment, plan: Plan, sentence: Sentence, place: Place) -> None:
    """Nobody gives one figure twice in a sentence, so some word between the two was missed."""
    if place.request.company_wide:
        return
    compares = of_kind(sentence.lead, "versus") and place.in_sentence()
    is_bare = not (own.figures or own.groups or place.is_a_cell)
    others = place.in_paragraph() if compares or is_bare else place.in_sentence().values()
    outcomes = [other.outcome for other in others if plan.measures and not plan.groups]
    repeats = any(isinstance(each, Query) and each.plan == plan.to_json() for each in outcomes)
    # Of "from {{ revenue }} to {{ revenue }}", the first is for a time that nothing names.
    is_a_start = [item.text.lower() for item in sentence.lead[-1:]] in (["from"], ["由"], ["从"])
    is_a_start = is_a_start and place.around.following[:1] == (place.request.text,)
    if repeats or (
        is_a_start and not plan.period and not plan.where and plan.measures == own.measures
    ):
        raise Unclear("repeats", place.request.text, final=True)


def _stage(said: Fragment, plan: Plan, sentence: Sentence, place: Place) -> Item | None:
    """The "new" of "{{ customers }} new customers" and of "New customers spent {{ revenue }}"."""
    context, things = place.context(), counted_by(place.schema, said.figure.measure)
    is_staged = any(isinstance(part, Seen | Dated) for part in walk(plan))
    is_staged = is_staged or bool(
        things and any(m.time for m in metrics_in(place.schema, said.measures))
    )
    if is_staged or "stage" in tags_in(described(said.figure)):
        return None
    # In "we lost {{ contracts that ended }}", the placeholder says what it is to be lost.
    is_a_verb = [word.text.lower() for word in sentence.lead[-1:]] == ["lost"]
    if of_kind(said.words, "stage") or (is_a_verb and (plan.time or of_kind(said.words, "value"))):
        return None
    pairs = [(a, context.things(b)) for a, b in pairwise(sentence.lead)]
    pairs += [(word, things) for word in (*sentence.lead[-2:], *sentence.tail[:1])]
    for word, noun in pairs:
        is_said = word.kind == "stage" and word.arg() != "active" and noun
        if is_said and noun and not (word.arg() == "new" and are_events(place.schema, noun)):
            return word
    return None


def _aggregate(measure: Measure, sentence: Sentence, place: Place) -> Item | None:
    """A total must not stand where the text says "average", "per order" or "the largest order"."""
    traits, context = traits_of(place.schema, measure), place.context()
    if not traits.additive or traits.balance:
        return None
    for word, following in pairwise([*sentence.lead, Item("end")]):
        things = context.things(following)
        is_a_row = things and are_events(place.schema, things) and "plural" not in following.flags
        if word.kind in ("avg", "median", "mean", "per") or (
            word.kind in ("max", "min") and is_a_row
        ):
            return word
    return None


def _qualifier(own: Fragment, plan: Plan, lead: Items, place: Place) -> Item | None:
    """A word before a bare measure that picks some rows, and that is no stored value."""
    parts = list(walk(plan))
    words = [item for item in lead if item.kind not in ("the", "filler", "comma", "and")]
    for at, (word, following) in enumerate(pairwise(words)):
        is_a_quantity = following.measure or place.context().is_quantity(following.ref)
        bounded = following.kind == "column" or of_kind(words[at + 2 : at + 3], "after")
        if word.kind == "number" and is_a_quantity and bounded and word.values[0] not in parts:
            return word
        if word.kind == "days" and not any(isinstance(part, Cycle) for part in parts):
            return word
        if plan.where or own != Fragment(own.figures, via=own.via, cues=own.cues):
            continue
        is_its_measure = following.measure in own.measures and not word.text.endswith("ly")
        if not at and word.kind in ("unknown", "text") and word.text.isascii() and is_its_measure:
            is_named = set(place.schema.split(word.text)) <= set(
                place.schema.split(described(own.figure))
            )
            # A count of running contracts already says who is paying.
            is_running = any(m.active for m in metrics_in(place.schema, own.measures))
            is_named = is_named or (is_running and key_of(word.text)[0] in word_class("ongoing"))
            is_a_verb = (
                word.text.endswith("ing") and word.text.islower() and lead[0].kind == "comma"
            )
            if not (is_named or is_a_verb) and word.text not in " ".join(place.around.headings):
                return word
        # Chinese prose has many verbs that we don't know, so there the word must be a known noun.
        run = "".join(item.text for item in words[: at + 1] if item.kind == "unknown")
        if word.kind == "unknown" and is_its_measure and run in table_of("glossary"):
            return word.but(text=run)
        comes_from = word.text.lower() == "from" and at and words[at - 1].measure
        is_net = word.kind == "minus" and key_of(word.text)[0] in key_of(place.request.text)
        leaves_out = word.kind in ("not", "minus") and not is_net
        if following.kind in ("unknown", "text") and (comes_from or leaves_out):
            return following
    return None


def _limit(plan: Plan, sentence: Sentence, place: Place) -> Item | None:
    """A bound or a stretch of time in its clause that the plan lacks: "above $100", "week one"."""
    parts = list(walk(plan))

    for side in (sentence.lead, sentence.rest):
        words = [item for item in side if item.kind not in ("the", "filler", "money", "piece")]
        for before, word, after in zip(
            [Item("start"), *words], words, [*words[1:], Item("end")], strict=False
        ):
            text = word.text.lower()
            if word.kind == "number" and not {word.values[0], word.values[0] / 100} & {
                *filter(_is_a_number, parts)
            }:
                is_a_bound = before.kind in ("cmp", "between") or after.kind == "after"
                is_a_bound = is_a_bound or before.text.lower() in ("over", "under", "within")
                is_its_own = side is sentence.lead or words[0].kind in (
                    "table",
                    "measure",
                    "column",
                )
                if is_a_bound and is_its_own and not place.context().is_target(after):
                    return word
            is_counted = before.kind == "number" and (
                side is sentence.lead or "ordinal" in before.flags
            )
            is_an_end = before.text.lower().removeprefix("the ") in ("first", "last", "final")
            is_a_part = word.kind in ("grain", "unit") and (is_counted or is_an_end)
            is_open = text in ("since", "until", "till") and after.kind not in (
                "period",
                "earlier",
                "opening",
            )
            if (
                (is_a_part or is_open or word.kind == "spell")
                and not is_timed(plan)
                and not _has(before, parts)
            ):
                return word
    return None


def _whole(plan: Plan, sentence: Sentence, place: Place) -> Item | None:
    """Under one city's heading, "the whole fleet" may be that city's or everyone's."""
    under = of_headings(place, Fragment()).said.conditions
    if not set(under) & set(plan.where) or any(isinstance(part, Share) for part in walk(plan)):
        return None
    for side in (sentence.earlier_clauses(), sentence.tail):
        for first, second in pairwise(side):
            if first.kind == "all" and second.kind in ("unknown", "soft") and first.text.isascii():
                return first.but(text=f"{first.text} {second.text}")
            if first.kind == "unknown" and second.text == "wide":
                return first.but(text=f"{first.text}-{second.text}")
    return None


def _is_a_number(part: object) -> bool:
    return isinstance(part, int | float)


def _has(word: Item, parts: Sequence[object]) -> bool:
    return word.kind == "number" and word.values[0] in parts


def _clause(plan: Plan, sentence: Sentence, place: Place) -> Item | None:
    """The "who" of "{{ customers }} customers who complained", if the plan picks no rows."""
    if plan.groups or any(isinstance(part, Condition) for part in walk(plan)):
        return None
    if any(m.where or m.active for m in metrics_in(place.schema, plan.measures)):
        return None
    ends = PLACEHOLDER not in place.around.after
    for side in (sentence.lead, sentence.rest[:2] if ends else ()):
        for noun, word in pairwise(side):
            is_relative = word.text.lower() in ("who", "that", "which", "whose", "without")
            if is_relative and (place.context().things(noun) or noun.text.lower() == "those"):
                return word
            if word.text.lower().startswith("those "):
                return word
    return None


def _check_backlog(
    said: Fragment, own: Fragment, measure: Measure, sentence: Sentence, place: Place
) -> None:
    """Those open at month end are not just the month's own that are open now."""
    things = counted_by(place.schema, said.figure.measure)
    at_the_end = of_kind([*sentence.lead, *sentence.tail], "closing")
    is_a_flow = things and are_events(place.schema, things)
    if at_the_end and is_a_flow and own.conditions and not traits_of(place.schema, measure).balance:
        raise Unclear("no_balance", final=True)
