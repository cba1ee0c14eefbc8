"""What a placeholder's own words and its hint say."""

from dataclasses import replace

from ttgraph.plans import Declined
from ttgraph.plans.plan import Plan
from ttgraph.reading.findings import Fragment
from ttgraph.reading.leaning import edits
from ttgraph.reading.leaning.place import Place
from ttgraph.reading.leaning.pointers import rank_in
from ttgraph.reading.leaning.reader import is_clean, tidy, without, words
from ttgraph.reading.request import Request


def read_own(text: str, place: Place) -> tuple[Fragment, int]:
    """The reading of `text`, and its rank: 2 for "second largest country", read as the largest."""
    reader = place.reader
    own, rank = reader.read(text), 1
    if not is_clean(own) and words("everything").search(text):
        own = reader.read(without(text, "everything"))
    later, first = rank_in(text)
    if first != text and edits.is_winner((found := reader.read(first)).plan):
        own, rank = found, later
    if is_clean(own) and own.plan.measures:
        # A fragment is the likeliest reading; only a whole request is checked for rivals.
        alone = reader.planner.plan(Request("own", text), reader.occasion)
        if isinstance(alone, Declined) and alone.readings:
            own = replace(own, problem=alone.reason)
    return replace(own, plan=_with_hint(own, place)), rank


def _with_hint(own: Fragment, place: Place) -> Plan:
    """A hint fills only what the words leave open; one that says nothing known is let be."""
    plan, text = own.plan, tidy(place.request.hint.replace("_", " "))
    found = place.reader.read(text, plan)
    if not is_clean(found):
        return plan
    hint = found.plan
    if not plan.measures and not plan.groups:
        plan = filled(plan, hint.but(share=None) if plan.comparison else hint)
    elif not plan.measures and own.nouns and not plan.order and words("counts").fullmatch(text):
        plan = plan.but(measures=(edits.count_of(own.nouns[0]),), groups=plan.groups[1:])
    plan = plan.but(filters=edits.overlaid(hint.filters, plan.filters))
    return filled(plan, Plan(comparison=hint.comparison, period=hint.period))


def filled(plan: Plan, more: Plan) -> Plan:
    """`plan`, with what it leaves open taken from `more`. Conditions are not taken."""
    changes = {
        name: getattr(plan, name) or getattr(more, name) for name in ("period", "time", "via")
    }
    if not plan.measures and (not plan.groups or plan.order):
        changes["measures"] = more.measures
    if not plan.measures and not plan.groups:
        changes |= {"groups": more.groups, "order": more.order, "limit": more.limit}
    own, other = plan.comparison, more.comparison
    if own and other:
        show = other.show if own.show in ("all", "previous") else own.show
        own = own.but(shift=own.shift or other.shift, show=show)
    share = plan.share if own else plan.share or more.share
    return plan.but(**changes, comparison=own or other, share=share)
