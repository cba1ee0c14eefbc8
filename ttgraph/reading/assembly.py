"""Puts the pieces that the rules made together into one plan, and leaves none of them out."""

from collections.abc import Sequence

from ttgraph.plans.plan import Plan
from ttgraph.reading import (
    rules_counts,
    rules_measures,
    rules_nouns,
    rules_numbers,
    rules_order,
    rules_ratios,
    rules_relations,
    rules_values,
    rules_words,
)
from ttgraph.reading.context import Context
from ttgraph.reading.draft import Draft
from ttgraph.reading.items import Item, rewrite
from ttgraph.reading.narrowing import apply_conditions, require_mentioned
from ttgraph.reading.outputs import (
    choose_groups,
    choose_outputs,
    in_unit,
    is_distinct,
)
from ttgraph.reading.placement import check_nouns
from ttgraph.reading.ranking import apply_having, apply_ranking, apply_sorting
from ttgraph.reading.sense import check_sense
from ttgraph.semantics import Refusal

RULES = (
    *rules_words.RULES,
    *rules_nouns.RULES,
    *rules_values.RULES,
    *rules_counts.RULES,
    *rules_measures.RULES,
    *rules_counts.LAST_RULES,
    *rules_ratios.RULES,
    *rules_numbers.RULES,
    *rules_order.RULES,
    *rules_relations.RULES,
)
_GLUE = (
    "ask list which who when that its is of poss prep have with and comma stop either some verb "
    "rel kind apart spread distinct both named contains"
)
"""Kinds that may be left over, since they only tie the others together."""
_USED = (
    "table column measure cond having rank order limit basis group period time ever now change "
    "versus shift earlier share makes_up in_unit everything trend"
)
"""Kinds that the plan is made of."""


def parsed(context: Context, items: Sequence[Item]) -> list[Item]:
    return rewrite(context, RULES, rules_words.without_fillers(items))


def stray(draft: Draft) -> list[Item]:
    """The words that no rule had a use for."""
    allowed = {*_GLUE.split(), *_USED.split()}
    if draft.context.chinese:
        allowed |= {"piece"}
    if draft.timing.comparison:
        allowed |= {"much", "many", "rate", "by", "cmp", "between"}
    last = next((item for item in reversed(draft.items) if item.kind != "stop"), None)
    if last and last.kind == "much" and draft.find("rank", "having"):
        allowed |= {"much"}
    if draft.timing.several or draft.timing.filters:
        allowed |= {"or"}
    if draft.find("share", "makes_up"):
        allowed |= {"sum", "many"}
    if draft.measures or draft.find("having", "rank"):
        allowed |= {"sum"}
    if (
        any("several" in item.flags for item in draft.items)
        or draft.groups
        or (draft.nouns and draft.measures)
    ):
        allowed |= {"each"}
    pairs = zip(draft.items, [*draft.items[1:], None], strict=False)
    return [
        item
        for item, following in pairs
        if item.kind not in allowed
        and not (item.kind in ("by", "each") and following and following.kind == "cond")
        and not (item.kind == "rate" and draft.before(item).kind == "cond")
    ]


def assembled(draft: Draft) -> Plan:
    check_nouns(draft)
    if any(item.ref.grain for item in draft.find("order")) and not draft.measures:
        raise Refusal("It does not say which date to sort by.")
    choose_outputs(draft)
    apply_ranking(draft)
    apply_sorting(draft)
    apply_having(draft)
    groups = choose_groups(draft)
    share = apply_conditions(draft, groups)
    require_mentioned(draft, groups)
    plan = Plan(
        measures=tuple(dict.fromkeys(draft.measures)),
        groups=tuple(dict.fromkeys(groups)),
        filters=tuple(dict.fromkeys(draft.filters)),
        period=draft.timing.period,
        time=draft.timing.time,
        order=tuple(draft.order),
        limit=draft.limit,
        distinct=not draft.measures and is_distinct(draft),
        comparison=draft.timing.comparison,
        share=share,
        via=draft.via(),
    )
    sized = plan.measures or any(draft.schema.is_quantity(group) for group in plan.groups)
    if "figures" in draft.context.asides and not sized and not draft.context.partial:
        raise Refusal("It does not say which figure to show. Name the measure.")
    dated = any(group.grain or draft.context.is_date(group) for group in plan.groups)
    asks_when = any(item.kind == "when" for item in draft.items[:1]) and not plan.measures
    if asks_when and not dated and not draft.context.partial:
        raise Refusal('It is not clear which date "when" asks for. Name it.')
    absent = {each.on.table for each in plan.filters if each.op == "exists" and each.negated}
    ranked = {table for item in draft.find("rank") for table in item.tables}
    if absent and (plan.distinct or absent & ranked):
        raise Refusal("It is not clear which rows must have none. Ask for those rows by name.")
    if not draft.context.partial:
        check_sense(draft.schema, plan)
    return in_unit(draft, plan)
