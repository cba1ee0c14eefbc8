"""What the place of a placeholder calls for: a number, or the name that its clause describes."""

from dataclasses import replace

from ttgraph.plans import Declined, Query
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import counted_by
from ttgraph.reading.placeholders.clauses import clauses
from ttgraph.reading.placeholders.place import PLACEHOLDER, Place
from ttgraph.reading.reasons import Unclear, say

Whole = tuple[Fragment, Query] | Declined
_DESCRIBING = ("value", "cond", "stage", "distinct", "plain", "filler")
_COUNTED = ("table", "column", "measure", "soft", "unknown", "unit", "grain")


def wants_a_number(place: Place) -> bool:
    """As "{{ }} customers", "{{ }} of them" and "of whom {{ }}" do."""
    if not place.wants_a_value:
        return False
    after = place.prose(place.around.after.split(PLACEHOLDER)[0])
    noun = next((item for item in after[:3] if item.kind not in _DESCRIBING), Item("end"))
    if noun.kind == "piece" or (noun.kind in _COUNTED and "plural" in noun.flags):
        return True
    if of_kind(after[:1], "within") or [item.kind for item in after[:2]] == ["of", "its"]:
        return True
    before = place.prose(place.around.before.split(PLACEHOLDER)[-1])
    if of_kind(before[-2:], "within", "numbering"):
        return True
    said = (n.said or place.read(n.request.text) for n in place.in_sentence().values())
    earlier = (each.figure.measure for each in said)
    goes_on = of_kind(before[-1:], "comma", "and", "turn") and before[-1].text not in ":："
    if goes_on and any(counted_by(place.schema, measure) for measure in earlier):
        return True
    labels = place.prose(place.around.column_label) if place.is_a_cell else []
    return bool(of_kind(labels, "period", "earlier", "now", "count"))


def counted(own: Whole, place: Place) -> Whole:
    """Where a number must stand, "customers who never ordered" are how many they are."""
    said = None if isinstance(own, Declined) else own[0]
    is_a_list = said and said.groups and not said.limit and (said.tests or not said.figures)
    if not (is_a_list or (isinstance(own, Declined) and not own.unplaced)):
        return own
    words = place.planner.linked(place.request.text, place.occasion)[0].items
    if of_kind(words, "count", "many", "share", "by", "list", "max", "min", "top"):
        return own
    is_all = said and not (said.conditions or said.tests or said.time)
    if is_all and not all(place.schema.times.has(t) for word in words for t in word.tables):
        return own  # "We saw {{ patients }} animals" is not about all that are on file.
    number = _whole(say(place.language, "number_of", place.request.text), place)
    if not _is_a_count(number, place) or not wants_a_number(place):
        return own
    place.take("sentence", "their number")
    return number


def described(own: Fragment, place: Place) -> Whole | None:
    """The request that a clause makes for a placeholder that only says "name" or "count"."""
    only_a_noun = own == Fragment(groups=own.nouns[:1], nouns=own.nouns[:1], cues=own.cues)
    asks_a_name = bool(own.nouns) or any(item.args == ("name",) for item in own.words)
    before = place.around.before.split(PLACEHOLDER)[-1]
    lead = _lead(place.prose(before))
    if place.request.kind not in (None, "value") or place.is_a_cell or not lead:
        return None
    text = before[lead[0].start : lead[-1].end]
    if only_a_noun and asks_a_name and of_kind(lead, "max", "min", "top"):
        found = _whole(text, place)
        if isinstance(found, Declined) or not found[0].picks_one:
            raise Unclear("whose_name", text, final=True)
    elif asks_a_name and not own.nouns:
        raise Unclear("whose_name", text, final=True)
    elif own.function == "count" and not (own.figures or own.groups or own.conditions):
        if not of_kind(lead, "not", "no", "cmp"):
            return None
        found = _whole(say(place.language, "number_of", text), place)
        if isinstance(found, Declined) or not _is_a_count(found, place):
            raise Unclear("not_in_the_figure", text, final=True)
        found = found[0].but(period=own.period or found[0].period), found[1]
    else:
        return None
    place.take("sentence", text)
    return found


def _lead(before: list[Item]) -> list[Item]:
    """The clause before it, less the "was" or the colon that leads to it."""
    words = list(before)
    while words and words[-1].kind in ("is", "comma", "have", "the", "filler"):
        words.pop()
    return [item for item in clauses(words)[-1] if item.kind not in ("comma", "stop")]


def _whole(text: str, place: Place) -> Whole:
    return place.planner.whole(replace(place.request, text=text), place.occasion)


def _is_a_count(found: Whole, place: Place) -> bool:
    if isinstance(found, Declined):
        return False
    said = found[0]
    is_one = not said.groups and not said.tests and counted_by(place.schema, said.figure.measure)
    return bool(is_one) or "counting" in said.cues
