"""Refuses a plan that is grammatical, but that nobody would ask for.

Its answer would be empty or trivial whatever the data hold, which shows that a word was misread.
"""

from itertools import combinations

from ttgraph.plans import home_of
from ttgraph.plans.plan import Filter, Measure, Plan
from ttgraph.semantics import Ambiguity, Ref, Refusal, Schema

_ABOVE, _BELOW = (">", ">="), ("<", "<=")


def check_sense(schema: Schema, plan: Plan) -> None:
    if plan.order and plan.measures and not (plan.groups or plan.comparison):
        raise Refusal('It does not say what to rank. Write "top 5 customers by" and a measure.')
    for one, other in combinations(plan.filters, 2):
        if _contradict(one, other) or _contradict(other, one):
            raise Refusal("No row can meet all of these conditions. Ask for each apart.")
    dated = {each.on.table for each in plan.filters if each.op == "during"}
    if any(f.op == "exists" and f.negated and f.on.table in dated for f in plan.filters):
        raise Refusal("It is not clear in which period there must be none. Ask for each apart.")
    for each in plan.filters:
        _check_count(schema, plan, each)
        if any(_overlap(*pair) for pair in combinations(each.where, 2) if each.op == "any"):
            raise Refusal('One side of "or" holds the other. Name the column on each side.')
    for measure in plan.measures:
        _check_metric(schema, plan, measure)
        rows = Ref(table=home_of(schema, measure))
        if measure.aggregate in ("avg", "min", "max") and rows in plan.groups and not plan.order:
            raise Refusal(
                f"Each row of {rows.table} has one {measure.of.column}, so it has no average or "
                'extreme of its own. Leave out "each", or ask for a list.'
            )


def _check_metric(schema: Schema, plan: Plan, measure: Measure) -> None:
    """The spa's revenue is its extras revenue, not the room revenue of those who used it."""
    metrics = schema.definitions.metrics
    if measure.aggregate != "metric":
        return
    home, name = home_of(schema, measure), measure.of.defined
    things = (*plan.groups, *(each.on for each in plan.filters if each.op == "="))
    tables = {table for thing in things for table in schema.tables_of(thing)}
    below = [table for table in tables if not schema.joins.is_above(table, home, plan.via)]
    for other in metrics if below else ():
        own = home_of(schema, Measure(aggregate="metric", of=Ref(defined=other)))
        alike = set(schema.split(name)) < set(schema.split(other))
        if alike and all(schema.joins.is_above(table, own) for table in below):
            raise Ambiguity(f"{name} is not recorded by {below[0]}, but {other} is. Ask for that.")


def _contradict(one: Filter, other: Filter) -> bool:
    if one.on != other.on or one.measure != other.measure or not one.negated or other.negated:
        return False
    if one.op == other.op == "exists":
        return not one.where
    return one.op == other.op == "=" and set(other.values) <= set(one.values)


def _overlap(one: Filter, other: Filter) -> bool:
    same_way = any(one.op in ops and other.op in ops for ops in (_ABOVE, _BELOW))
    return same_way and one.on == other.on and one.negated == other.negated


def _check_count(schema: Schema, plan: Plan, each: Filter) -> None:
    """A course that has one department is never in more than one."""
    measure = each.measure
    if not measure or measure.aggregate not in ("count", "distinct") or measure.per:
        return
    subject, counted = each.on, measure.of
    whole_rows = subject.table and (
        not subject.column or schema.key(subject.table) == (subject.column,)
    )
    if subject == counted or (
        whole_rows
        and counted.table
        and schema.joins.is_above(counted.table, subject.table, plan.via)
    ):
        raise Refusal(
            f"Each {subject.column or subject.table} has at most one "
            f"{counted.column or counted.table} here. Name the table that holds several."
        )
