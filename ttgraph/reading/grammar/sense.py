"""Refuses what is grammatical, but what nobody would ask for.

Its answer would be empty or trivial whatever the data hold, which shows that a word was misread.
"""

from itertools import combinations, permutations

from ttgraph.plans import (
    Compare,
    Condition,
    Exists,
    Having,
    In,
    InPeriod,
    Measure,
    Metric,
    Not,
    Or,
    home_of,
    traits_of,
    walk,
)
from ttgraph.reading.conditions import subject, values_of
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.measures import aggregate_in, is_a, targets
from ttgraph.semantics import Ambiguity, Ref, Refusal, Schema


def check_sense(schema: Schema, said: Fragment) -> None:
    if said.order and said.measures and not (said.groups or said.figure.show):
        raise Refusal('It does not say what to rank. Write "top 5 customers by" and a measure.')
    if any(_contradict(*pair) for pair in permutations(said.conditions, 2)):
        raise Refusal("No row can meet all of these conditions. Ask for each apart.")
    dated = {subject(each).table for each in said.conditions if isinstance(each, InPeriod)}
    if dated & absent_tables(said):
        raise Refusal("It is not clear in which period there must be none. Ask for each apart.")
    for each in said.conditions:
        if isinstance(each, Having):
            for measure in walk(each.test):
                _check_count(schema, said, each.each, measure)
        if isinstance(each, Or) and any(_overlap(*pair) for pair in combinations(each.parts, 2)):
            raise Refusal('One side of "or" holds the other. Name the column on each side.')
    for test, group in zip(said.tests, said.groups, strict=False):
        _check_count(schema, said, group, test.figure.measure)
    for measure in said.measures:
        _check_metric(schema, said, measure)
        rows = Ref(table=home_of(schema, measure))
        if is_a(measure, "avg", "min", "max") and rows in said.groups and not said.order:
            raise Refusal(
                f"Each row of {rows.table} has one value, so it has no average or extreme of its "
                'own. Leave out "each", or ask for a list.'
            )


def absent_tables(said: Fragment) -> set[str]:
    """The tables in which there must be no related row."""
    return {c.of.table for c in said.conditions if isinstance(c, Not) and isinstance(c.of, Exists)}


def _check_metric(schema: Schema, said: Fragment, measure: Measure) -> None:
    """The spa's revenue is its extras revenue, not the room revenue of those who used it."""
    if not isinstance(measure, Metric):
        return
    home, name = home_of(schema, measure), measure.name
    things = (*said.groups, *(subject(each) for each in said.conditions if values_of(each)))
    tables = {t for thing in things if isinstance(thing, Ref) for t in schema.tables_of(thing)}
    below = [table for table in tables if not schema.joins.is_above(table, home, said.via)]
    parts = {home_of(schema, Metric(part)) for part in schema.definitions.metrics[name].parts}
    for table in tables if traits_of(schema, measure).additive else ():
        if len({schema.joins.is_above(table, part, said.via) for part in parts}) > 1:
            raise Ambiguity(f"Only a part of {name} is recorded by {table}. Ask for that part.")
    for other in schema.definitions.metrics if below else ():
        if set(schema.split(name)) < set(schema.split(other)) and Metric(other) not in targets(
            schema
        ):
            own = home_of(schema, Metric(other))
            if all(schema.joins.is_above(table, own) for table in below):
                raise Ambiguity(
                    f"{name} is not recorded by {below[0]}, but {other} is. Ask for that."
                )


def _contradict(one: Condition, other: Condition) -> bool:
    match one, other:
        case Not(Exists(table, ())), Exists():
            return table == subject(other).table
        case Not(In(column, values)), In():
            return column == subject(other) and set(values_of(other)) <= set(values)
    return False


def _overlap(one: Condition, other: Condition) -> bool:
    if not isinstance(one, Compare) or not isinstance(other, Compare):
        return False
    return one.left == other.left and one.op[0] == other.op[0] and one.op[0] in "<>"


def _check_count(schema: Schema, said: Fragment, each: object, measure: object) -> None:
    """A course that has one department is never in more than one."""
    count = aggregate_in(measure) if isinstance(measure, Measure) else None
    if not count or count.function not in ("count", "distinct") or not isinstance(each, Ref):
        return
    counted = count.of
    whole_rows = each.table and (not each.column or schema.key(each.table) == (each.column,))
    above = (
        whole_rows and counted.table and schema.joins.is_above(counted.table, each.table, said.via)
    )
    if each == counted or above:
        raise Refusal(
            f"Each {each.column or each.table} has at most one "
            f"{counted.column or counted.table} here. Name the table that holds several."
        )
