"""Edits that join the last two answers: "both together", "what's the difference?"."""

from ttgraph.conversation.following.wording import Wording
from ttgraph.plans.plan import Comparison, Plan
from ttgraph.reading import Unclear, edits


def of_both(plan: Plan, before: Plan | None, wording: Wording) -> Plan:
    """After Peru and then Chile, "both together" is one figure for the two."""
    if not wording.is_spent("both", "one_total") or not wording.take_words("both"):
        return plan
    wording.take_words("one_total")
    if plan.groups:
        return edits.regrouped(plan, ())
    if not before or not _differ_in_values(plan, before):
        raise Unclear("It is not clear which two are meant. Name them.")
    return plan.but(filters=tuple(edits.widened(before, condition) for condition in plan.filters))


def set_against(
    plan: Plan, before: Plan | None, asked: Comparison, wording: Wording
) -> tuple[Plan, Comparison]:
    """A change with no base, after the same figure for two periods, is that between them."""
    if before and _differ_in_values(plan, before):
        raise Unclear("A difference can be taken only between periods. Ask to compare the two.")
    if not before or before.but(period=plan.period) != plan:
        return plan, asked
    spans = (before.period, plan.period)
    periods = [p for span in spans if (p := edits.period_of(span, wording.reader.occasion))]
    if len(set(periods)) < 2:
        return plan, asked
    if asked.show == "all" and wording.says("difference"):
        asked = asked.but(show="amount")
    earlier, later = sorted(periods, key=lambda period: period.start)
    return plan.but(period=edits.fixed(later)), asked.but(base=edits.fixed(earlier))


def _differ_in_values(plan: Plan, before: Plan) -> bool:
    changed = set(plan.filters) ^ set(before.filters)
    same_otherwise = plan.but(filters=()) == before.but(filters=())
    return same_otherwise and len(changed) == 2 and edits.rivals(*changed)
