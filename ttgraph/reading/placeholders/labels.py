"""What the labels of a cell's row and column say: a measure, a value, a period or a total."""

import re
from collections.abc import Sequence

from ttgraph.language import has_chinese, read_typed
from ttgraph.plans import Condition, Declined, In, Not, Span
from ttgraph.reading.building import all_conditions, with_budgeted
from ttgraph.reading.conditions import Conditions, negated, not_on, rivals, subject, values_of
from ttgraph.reading.fragment import Figure, Fragment, merge
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.measures import is_a, is_rate
from ttgraph.reading.placeholders.clauses import conditions_in, sole_measure, time_in
from ttgraph.reading.placeholders.place import PLACEHOLDER, Neighbour, Place
from ttgraph.reading.reasons import Unclear, say
from ttgraph.semantics import Ref, word_class

_BRACKETS = re.compile(r"[(（]([^)）]*)[)）]")


def with_labels(own: Fragment, place: Place) -> tuple[Fragment, Fragment]:
    """`own` with the figure that the labels give, and apart from that, the rows that they pick."""
    texts = (place.around.column_label, place.around.row_label)
    whole_row = _of_which(place)
    alone = [own, *(read_label(text, place, None) for text in texts), whole_row]
    alone += [with_budgeted(each, place.schema) for each in alone]
    alone += [n.said for n in place.in_row()[:1] if n.said]
    near = next((each for each in alone if each.measures), None)
    labels = [read_label(text, place, near) for text in texts]
    labels[1] = _as_its_row_began(labels[1], own, place)
    is_a_part = whole_row.measures and not (labels[1].measures or own.measures)
    said = Fragment(whole_row.figures if is_a_part else ())
    rows = Fragment(conditions=whole_row.conditions)
    sides = zip(texts, (place.in_row(), place.in_column()), labels, labels[::-1], strict=True)
    for text, siblings, label, other in sides:
        if label.declined:
            label = _caption(text, own, other, siblings, place)
        if (
            label.measures
            and said.measures
            and label.measures != said.measures
            and not own.measures
        ):
            raise Unclear("two_measures", *texts, final=True)
        summed = _summed_up(text, label, siblings, place)
        picked = (*summed, *label.conditions)
        rows = merge(rows, Fragment(conditions=picked, cues=label.cues, dropped=label.dropped))
        said = merge(
            said, Fragment(_viewed(label, said, siblings), period=label.period, time=label.time)
        )
    if own.groups and not own.order:
        said = said.but(figures=())
    if own.figure.show and said.figure == Figure(said.figure.measure, share=True):
        said = said.with_figure(share=False, show="percent")
    if own.figure.show == "direction" and own.measures and said.figure.show:
        own = own.with_figure(show=said.figure.show)  # Under "Variance" stands a number.
    whole = merge(said, own)
    rate = whole.figure.measure and is_rate(place.schema, whole.figure.measure)
    if rate and said.figure.share and not own.figure.share:
        whole = whole.with_figure(share=False)  # A label's "%" is the rate's own unit.
    if rate and whole.figure.show == "percent" and own.figure.show != "percent":
        # In a column of percentages, a rate's change is still given in points.
        whole = whole.with_figure(show="change")
    changed = whole.figure != own.figure
    place.take("label", *rows.conditions, not own.period and said.period, changed and said.figure)
    return whole, rows


def _as_its_row_began(label: Fragment, own: Fragment, place: Place) -> Fragment:
    """If the row's first cell names a figure that its label does not, the label is only a title."""
    first = next(iter(place.in_row()), None)
    if own.measures or label.measures or label.declined or not first or not first.said:
        return label
    if label.figure.is_plain or not place.read(first.request.text).measures:
        return label
    if first.said.figure.share == label.figure.share:
        return label
    kept = tuple(c for c in label.conditions if c in first.said.conditions)
    return Fragment((Figure(first.said.figure.measure),), conditions=kept, period=label.period)


def _of_which(place: Place) -> Fragment:
    """For a row "of which motor", the measure and the rows of the one that it is a part of."""
    if not _without_of_which(place.around.row_label, place)[1]:
        return Fragment()
    above = [n for n in place.in_column() if not _without_of_which(n.around.row_label, place)[1]]
    if not above or not above[-1].said:
        raise Unclear("unclear_label", place.around.row_label, final=True)
    place.lean_on(above[-1])
    whole = above[-1].said
    return Fragment((Figure(whole.figure.measure),), conditions=whole.conditions)


def _without_of_which(label: str, place: Place) -> tuple[str, bool]:
    plain = label.lstrip(" -–—*_")
    for word in of_kind(place.prose(plain)[:1], "within") if plain else ():
        return plain[word.end :], True
    return label, False


def _viewed(label: Fragment, other: Fragment, siblings: Sequence[Neighbour]) -> tuple[Figure, ...]:
    """A lone "%" is the change before it in percent, or the unit of a rate."""
    words = [item for item in label.words if item.kind == "share"]
    if label.figure != Figure(share=True) or any(item.arg() != "percent" for item in words):
        return label.figures
    last = siblings[-1].said.figure if siblings and siblings[-1].said else Figure()
    if last.target:
        raise Unclear("unclear_label", words[0].text, final=True)
    return (
        (Figure(show="percent"),) if last.show or last.back or other.figure.show else label.figures
    )


def read_label(text: str, place: Place, near: Fragment | None) -> Fragment:
    """One label. A table's name there, as in the column "Orders", asks for its count."""
    text = _BRACKETS.sub(lambda found: _unless_a_unit(found, text, place), text)
    text = _without_of_which(text, place)[0]
    if not (text := text.replace(PLACEHOLDER, " ").strip(" *:：")):
        return Fragment()
    label = place.read(text, near)
    if label.declined and set(place.schema.split(text)) <= word_class("firm"):
        return Fragment(cues=frozenset({"overall"}))
    if label.figure.window == 0 and not label.period and has_chinese(text):
        # Beside 本月, 累计 is the year to date.
        label = label.with_figure(window=None).but(period=Span("year to date"))
    if label.nouns and not label.measures and not label.order:
        names_its_own = not_on(label.conditions, label.nouns) != label.conditions
        measure = (
            None
            if names_its_own or (label.conditions and near)
            else sole_measure(label, place.context())
        )
        # "Payments" may head their number or their amount, and "Price" a sum or an average.
        quantities = [
            n for n in label.nouns if isinstance(n, Ref) and place.context().is_quantity(n)
        ]
        is_vague = is_a(measure, "sum") and set(place.schema.split(text)) & word_class("countable")
        if is_vague or (quantities and not measure):
            return label.but(declined=Declined(say(place.language, "unclear_label", text)))
        return label.with_figure(measure=measure) if measure else label
    return label


def _unless_a_unit(found: re.Match[str], label: str, place: Place) -> str:
    """A unit in brackets is no part of the meaning: "Revenue ($)", 销量（件）."""
    typed = read_typed("", "", found[0], money=True)
    # Only a column's heading makes its figures thousands.
    scaled = label == place.around.column_label or not typed.power
    counted = all(
        item.kind in ("piece", "bare", "comma", "money") for item in place.prose(found[1])
    )
    return "" if counted or (scaled and (typed.currency or typed.scale)) else f" {found[1]} "


def _caption(
    text: str, own: Fragment, other: Fragment, siblings: Sequence[Neighbour], place: Place
) -> Fragment:
    """A label that cannot be read may stand only beside a placeholder that says all by itself."""
    is_bare = own.figure.is_plain and own == Fragment(own.figures, cues=own.cues, via=own.via)
    repeats = is_bare and own.measures == other.measures
    twin = any(n.request.text == place.request.text for n in siblings)
    if repeats or twin or not (own.measures or own.groups):
        place.take("label", text)
        unplaced = place.read(text).unplaced
        raise Unclear("unclear_label", text, unplaced=unplaced)
    items = place.prose(text, own)
    when = time_in(items, place) or Fragment()
    return when.but(conditions=conditions_in(items, place, own))


def _summed_up(
    text: str, label: Fragment, siblings: Sequence[Neighbour], place: Place
) -> Conditions:
    """The condition of a "Total" or "Other" cell: what its siblings list, or the rest."""
    is_rest = "rest" in label.cues
    is_total = "total" in label.cues and not label.cues & {"all", "overall"}
    if not is_rest and (not is_total or label.figures or label.conditions):
        return ()
    read = [sibling.said for sibling in siblings if sibling.said]
    listed = _listed(read)
    unread = any(not n.said and n.request.text == place.request.text for n in siblings)
    is_mixed = unread or len({(said.period, said.measures) for said in read}) > 1
    if is_mixed or (is_rest and not listed):
        raise Unclear("unclear_total", text, final=True)
    if not listed or (not is_rest and len(read) < len(siblings)):
        return ()
    if not is_rest and any(isinstance(each, Not) for each in listed):
        return ()
    for sibling in siblings:
        place.lean_on(sibling)
    values = tuple(dict.fromkeys(value for each in listed for value in values_of(each)))
    return (negated(In(subject(listed[0]), values), is_rest),)


def _listed(read: Sequence[Fragment]) -> list[Condition]:
    """The conditions in which the cells differ, if each has one and all test the same thing."""
    each = [all_conditions(said) for said in read]
    own = [
        [c for c in mine if len(each) == 1 or not all(c in other for other in each)]
        for mine in each
    ]
    found = [
        tests[-1]
        for tests in own
        if tests and values_of(tests[-1]) and (len(tests) == 1 or len(each) == 1)
    ]
    alike = all(rivals(found[0], condition) for condition in found)
    return found if alike and len(found) == len(read) else []
