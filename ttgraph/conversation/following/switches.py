"""Edits that a set phrase makes alone: "show all", "in total", "list them", "over 500"."""

import re

from ttgraph.conversation.following.rows import narrowed_to, ranked_rows
from ttgraph.conversation.following.wording import FILE, Wording, is_filler
from ttgraph.conversation.topic import Topic
from ttgraph.language import any_of, find_numbers, load
from ttgraph.plans.plan import Filter, Order, Plan
from ttgraph.reading import Unclear, edits


def switched(plan: Plan, topic: Topic, wording: Wording) -> Plan:
    """`plan` after the set phrase in `wording`, if it has one."""

    def is_all(words: str) -> bool:
        return wording.is_spent(words, "which") and wording.take_words(words)

    if (plan.share or plan.comparison) and wording.take_words("plain_numbers"):
        shown = plan.comparison and plan.comparison.but(show="amount")
        return plan.but(share=None, filters=edits.conditions(plan), comparison=shown)
    if not plan.groups:
        counts = len(plan.measures) == 1 and plan.measures[0].aggregate in ("count", "distinct")
        if counts and is_all("listing"):
            return _listing(plan, wording)
        return _with_a_number(plan, wording)
    if plan.limit and is_all("all_rows"):
        return plan.but(limit=None)
    if is_all("one_total"):
        whole = narrowed_to(plan, ranked_rows(plan, topic)) if plan.limit else plan
        return edits.regrouped(whole, ())
    if plan.order and wording.take_words("reversing"):
        return plan.but(order=tuple(o.but(descending=not o.descending) for o in plan.order))
    if wording.take_words("alphabetical"):
        whole = narrowed_to(plan, ranked_rows(plan, topic)) if plan.limit else plan
        return whole.but(order=(Order(by=plan.groups[0], descending=False),))
    for words, descending in (("higher", True), ("lower", False)):
        if is_all(words):
            wording.take_words("which")
            return plan.but(order=(Order(descending=descending),), limit=1)
    return _with_a_number(plan, wording)


def _listing(plan: Plan, wording: Wording) -> Plan:
    [counted] = plan.measures
    schema, table = wording.reader.planner.schema, counted.of.table
    if table and not counted.of.column and len(schema.key(table)) > 1:
        raise Unclear(f"The rows of {table} have no names. Say what to list.")
    distinct = counted.aggregate == "distinct"
    return plan.but(
        measures=(),
        groups=(counted.of,),
        distinct=distinct,
        share=None,
        filters=edits.conditions(plan),
    )


def _with_a_number(plan: Plan, wording: Wording) -> Plan:
    """A number alone is a new limit; after "over" or "under", it is a new bound."""
    numbers = find_numbers(wording.rest)
    if len(numbers) != 1 or numbers[0].percent or numbers[0].ordinal:
        return plan
    [number] = numbers
    around = f"{wording.rest[: number.start]} {wording.rest[number.end :]}"
    is_count = plan.groups and number.value == int(number.value) > 0
    if is_count and (plan.limit or plan.order) and is_filler(around):
        wording.rest = ""
        return plan.but(limit=int(number.value))
    ranks = wording.read(plan, around).plan if is_count and wording.find("superlative") else Plan()
    if ranks.order and ranks == Plan(order=ranks.order, limit=ranks.limit):
        wording.rest = ""
        return plan.but(order=ranks.order, limit=int(number.value))
    for operator, phrases in load(FILE)["bounds"].items():
        left, count = re.subn(any_of(phrases.split(", ")), " ", around, flags=re.IGNORECASE)
        if count and is_filler(left, "which") and (bounded := _bounded(plan)):
            wording.rest = ""
            bound = bounded.but(op=operator, values=(number.value,), negated=False)
            return plan.but(filters=(*(f for f in plan.filters if f != bounded), bound))
    return plan


def _bounded(plan: Plan) -> Filter | None:
    """The plan's one bound, or else a place for one on the measure of each row."""
    bounds = [f for f in plan.filters if f.op[0] in "<>"]
    if bounds:
        return bounds[0] if len(bounds) == 1 else None
    if len(plan.groups) != 1 or not plan.measures or plan.share or plan.comparison:
        return None
    return Filter(on=plan.groups[0], measure=plan.measures[0])
