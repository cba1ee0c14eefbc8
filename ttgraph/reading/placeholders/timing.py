"""The audit of the words for time beside a placeholder that is taken for the report's period."""

from ttgraph.language import Period
from ttgraph.plans import (
    Aggregate,
    Before,
    During,
    Metric,
    Plan,
    Shift,
    ToDate,
    Trailing,
    home_of,
    walk,
)
from ttgraph.reading.building import days_of
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.tokens import key_of, tags_in
from ttgraph.reading.placeholders.clauses import Items, clauses
from ttgraph.reading.placeholders.place import Place
from ttgraph.reading.placeholders.sentence import Sentence
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref

GRAINS = ("day", "week", "month", "quarter", "half", "year")
_COMPARING = ("versus", "cmp", "aside", "change")


def is_timed(plan: Plan) -> bool:
    """Whether it says for itself which days it is about."""
    steps = During | ToDate | Shift | Trailing | Before
    return bool(plan.period) or any(isinstance(part, steps) for part in walk(plan))


def check_time(plan: Plan, sentence: Sentence, place: Place) -> None:
    """Raises `Unclear` if the text speaks of another time than the report's."""
    report = place.occasion.period
    if report is None or not plan.measures or is_timed(plan):
        return
    grains: set[str] = {part.grain for part in walk(plan) if isinstance(part, Ref) and part.grain}
    if plan.limit and [g.grain for g in plan.groups if isinstance(g, Ref)] == [report.grain]:
        raise Unclear("one_to_rank", place.request.text, final=True)
    measures = (part for part in walk(plan.measures) if isinstance(part, Aggregate | Metric))
    if not any(place.planner.event_time(home_of(place.schema, each)) for each in measures):
        return
    opening = [] if place.in_sentence() else clauses(sentence.earlier_clauses())[0]
    for side in (sentence.lead, sentence.tail, opening):
        if word := _other_time(side, grains, report, place) or _all_time(side):
            raise Unclear("not_in_the_figure", word.text, final=True)


def _other_time(items: Items, grains: set[str], report: Period, place: Place) -> Item | None:
    words = [item for item in items if item.kind not in ("the", "filler")]
    for at, word in enumerate(words):
        before, after = words[max(at - 1, 0) : at], words[at + 1 : at + 2]
        if before and before[0].text.lower() == "into":
            continue
        if of_kind(words[max(at - 2, 0) : at], *_COMPARING) or of_kind(after, "versus"):
            continue
        if word.kind == "period" and "bare" in word.flags and not word.text.islower():
            is_a_quantity = of_kind(after, "table", "unit", "piece", "unknown")
            if not is_a_quantity and days_of(word.spans[0], place.occasion) != report:
                return word
        # "{{ }} days" is a unit, and 旺季 and "the promised day" are words of their own.
        is_a_unit = "plural" in word.flags or not at or of_kind(before, "unknown", "column")
        if word.kind == "grain" and is_a_unit and not of_kind(before, "number"):
            continue
        if word.kind not in ("grain", "now", "closing", "opening"):
            continue
        named = {*word.args, *key_of(word.text)} & set(GRAINS)
        is_another = before and before[0].text.lower() in ("last", "previous", "prior", "next")
        is_a_rate = of_kind(before, "per", "each", "by", "number", "avg")
        is_its_unit = word.kind == "grain" and word.text.lower() in place.request.text.lower()
        is_another = is_another or (report.grain in GRAINS and named != {report.grain})
        if named and is_another and not (named <= grains or is_a_rate or is_its_unit):
            return word
    return None


def _all_time(items: Items) -> Item | None:
    """ "To date" reaches back to the beginning, unless a period stands beside it."""
    if of_kind(items, "period", "now", "earlier", "grain", "whole_year", *_COMPARING):
        return None
    return next((i for i in items if i.kind == "ever" or "ever" in tags_in(i.text, "prose")), None)
