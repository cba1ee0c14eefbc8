"""Edits of what is measured: "units instead", "how many of them", "and the average?"."""

from ttgraph.conversation.following.wording import Wording
from ttgraph.plans import home_of
from ttgraph.plans.plan import Filter, Measure, Plan
from ttgraph.reading import Fragment, Unclear, edits
from ttgraph.semantics import Ref

COUNTS = ("count", "distinct")


def with_measures(plan: Plan, said: Fragment, wording: Wording) -> Plan:
    """`plan` with the measures that were named or implied, in place of its own or beside them."""
    named = said.plan.measures or _implied(plan, said, wording)
    measures = tuple(_among_the_old(measure, plan, wording) for measure in named)
    if not measures or measures == plan.measures:
        return plan
    if plan.measures and wording.says("adding") and not said.plan.groups:
        return plan.but(measures=tuple(dict.fromkeys((*plan.measures, *measures))))
    if not edits.ranked_by(plan):
        # A listing's columns are not groups: only "each" keeps its rows apart.
        groups = plan.groups[: wording.says("each")]
        return plan.but(measures=measures, groups=groups, distinct=False, order=())
    if not wording.says("instead") and not said.plan.share and not plan.groups:
        plan = plan.but(filters=edits.conditions(plan), share=None, comparison=None)
    order = tuple(o.but(by=None) if isinstance(o.by, Measure) else o for o in plan.order)
    filters = tuple(_moved(condition, measures, wording) for condition in plan.filters)
    return plan.but(measures=measures, order=order, filters=filters)


def _implied(plan: Plan, said: Fragment, wording: Wording) -> tuple[Measure, ...]:
    new = said.plan
    if new.comparison or new.share:
        return ()
    if said.aggregate in COUNTS:
        return (_counted(plan, new, wording),)
    if not plan.measures:
        return ()
    first = plan.measures[0]
    extreme = new.order and not new.groups and not plan.groups and first.of.column
    aggregate = ("max" if new.order[0].descending else "min") if extreme else said.aggregate
    if aggregate and first.of.column and not first.per:
        return (first.but(aggregate=aggregate),)
    if aggregate and (aggregate != "sum" or first.aggregate in COUNTS):
        raise Unclear("It is not clear what that is taken over. Ask the whole question.")
    return (edits.count_of(said.nouns[0]),) if _is_to_be_counted(plan, said, wording) else ()


def _counted(plan: Plan, new: Plan, wording: Wording) -> Measure:
    """What a bare "how many" counts."""
    if plan.measures:
        first = plan.measures[0]
        metric = wording.reader.planner.definitions.metrics.get(first.of.defined)
        is_money = wording.reader.planner.schema.in_class(first.of, "money") or (
            metric and metric.format == "currency"
        )
        is_amount = wording.says("how_much") and not (is_money and wording.says("counting"))
        same = first.aggregate in COUNTS or is_amount
        if same and (new.groups or new.filters or new.period or not plan.groups):
            return plan.measures[0]
    elif plan.groups:
        listed = plan.groups[0]
        return edits.count_of(
            listed if plan.distinct or listed.defined else Ref(table=listed.table)
        )
    raise Unclear("It is not clear what to count. Name it.")


def _is_to_be_counted(plan: Plan, said: Fragment, wording: Wording) -> bool:
    """After one figure or a count, "what about orders?" asks how many there are."""
    is_table = len(said.nouns) == 1 and said.nouns[0].table and not said.nouns[0].column
    if not is_table or plan.limit or said.plan.order or wording.says("which"):
        return False
    if wording.says("possessives"):
        return False
    is_alone = said.plan == Plan(groups=said.nouns, via=said.plan.via)
    return plan.measures[0].aggregate == "count" or (is_alone and not plan.groups)


def _among_the_old(measure: Measure, plan: Plan, wording: Wording) -> Measure:
    """After a period's revenue, "how many customers" counts those who bought in it."""
    planner = wording.reader.planner
    if measure.aggregate != "count" or not plan.measures or planner.event_time(measure.of.table):
        return measure
    home = home_of(planner.schema, plan.measures[0])
    if home == measure.of.table or not planner.joins.is_above(measure.of.table, home):
        return measure
    return measure.but(aggregate="distinct", over=home) if planner.event_time(home) else measure


def _moved(condition: Filter, measures: tuple[Measure, ...], wording: Wording) -> Filter:
    """After "customers in Peru", "and employees?" means employees in Peru, not their customers'."""
    planner, counted = wording.reader.planner, measures[0].of.table
    if measures[0].aggregate != "count" or not condition.on.column or condition.op != "=":
        return condition
    if len(condition.values) != 1 or planner.joins.is_above(condition.on.table, counted):
        return condition
    found = wording.reader.plainly(f'"{condition.values[0]}"', Plan(measures=measures))
    own = [f for f in found.plan.filters if f.on.table == counted]
    return condition.but(on=own[0].on) if own else condition
