"""Which earlier placeholder a word such as "its" or "that product" points at."""

from collections.abc import Sequence

from ttgraph.language import has_chinese
from ttgraph.plans import Plan, Query
from ttgraph.reading.conditions import (
    not_on,
    same_thing,
    subject,
    values_of,
)
from ttgraph.reading.fragment import Fragment, Pointer
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.measures import counted_by
from ttgraph.reading.placeholders.place import Neighbour, Place
from ttgraph.reading.placeholders.sentence import Sentence
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref


def implied_winner(
    said: Fragment,
    labels: Fragment,
    named: Sequence[Neighbour | None],
    source: Neighbour | None,
    sentence: Sentence,
    place: Place,
) -> Neighbour | None:
    """The ranked thing that the sentence or the table row goes on about."""
    if said.picks_one and not of_kind(sentence.lead, "within", "its", "pointer"):
        return None  # "The best product was … and the best customer …" are two rankings.
    row = place.in_row() if place.around.column_label else []
    before = [source] if source and said.figure.share else []
    things = [
        *said.groups,
        *map(subject, (*said.conditions, *labels.conditions, *said.figure.part)),
    ]
    for neighbour in filter(None, (*named, *row, *before, _spoken_of(sentence, place))):
        if neighbour.names:
            return (
                None if any(same_thing(neighbour.names, thing) for thing in things) else neighbour
            )
    return None


def _spoken_of(sentence: Sentence, place: Place) -> Neighbour | None:
    """The last sentence's winner, if this one opens with "It" or "Its"."""
    opening = of_kind(sentence.earlier_clauses()[:1], "its")
    last = [n for n in place.in_paragraph() if n not in place.in_sentence().values()]
    return next((n for n in reversed(last) if n.names), None) if opening else None


def the_former(sentence: Sentence, place: Place) -> Neighbour | None:
    if not any(item.args == ("former",) for item in sentence.lead):
        return None
    return next(iter([n for n in place.in_paragraph() if n.names][-2:]), None)


def pointed_at(
    pointer: Pointer, layers: Sequence[Fragment], said: Fragment, place: Place
) -> Neighbour | None:
    """None when the reference is to something that the words around it name."""
    noun = pointer.noun
    named = [
        c for layer in layers for c in layer.conditions if not noun or same_thing(subject(c), noun)
    ]
    if not noun and (former := the_former(Sentence(place, said), place)):
        return former
    near = place.in_paragraph()
    # A bare "its" is about its own sentence, if that has something to be about.
    if not noun and any(not n.said or not n.said.figures for n in place.in_sentence().values()):
        near = list(place.in_sentence().values())
        if not any(n.names for n in near):
            raise Unclear("nothing_pointed_at", pointer.said, final=True)
    for neighbours in (
        (near,) if named else (near, place.in_section(), place.earlier if noun else ())
    ):
        found = next((n for n in reversed(neighbours) if _is_meant(n, pointer)), None)
        by_name = [c for c in named if all(isinstance(value, str) for value in values_of(c))]
        # The text may have gone on from it to another of its kind, by name.
        if found and len(not_on(by_name, [found.names])) == len(by_name):
            return found
    groups = [group for row in place.request.rows for group in Plan.from_json(row).groups]
    if any(not noun or same_thing(group, noun) for group in groups):
        return None
    if not noun and any(
        n.said and counted_by(place.schema, n.said.figure.measure)
        for n in place.in_sentence().values()
    ):
        return None
    if named or (
        not noun
        and near
        and near[-1].said
        and (not said.figure.is_plain or pointer.which == "that")
    ):
        return None
    place.take("sentence", pointer.said)
    raise Unclear("nothing_pointed_at", pointer.said, final=True)


def _is_meant(neighbour: Neighbour, pointer: Pointer) -> bool:
    named, noun = neighbour.names, pointer.noun
    if not named or not noun:
        return bool(named)
    # After "top equipment type", "that type" is the same thing, whatever else has a type.
    said, text = pointer.said.lower(), neighbour.request.text.lower()
    echoes = not noun.grain and (
        text.endswith(said[1:]) if has_chinese(said) else said.split()[-1] in text.split()[:3]
    )
    return echoes or (same_thing(named, noun) and named.grain == noun.grain)


def dated(group: Ref, query: object) -> Ref:
    """A time bucket with the date that it had in `query`, so that a condition can test it."""
    event = query.event_time if isinstance(query, Query) else None
    if not group.grain or group.table or not event:
        return group
    table, _, column = event.rpartition(".")
    return group.but(table=table, column=column)
