"""One plan for all the rows of a section: what is a filter for one row becomes a group.

"Top 3 products" inside "each country" is planned as products by country, ranked within country.
Its result has more columns at the end, which say whose each row is, and is split after it has run.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ttgraph import plans as a
from ttgraph.plans import Binding, Group, Plan, rewrite, walk
from ttgraph.semantics import Ref, Refusal, Schema

Ties = dict[Group, Binding]
"""Groups, each with the answer that gives its value in the current row."""


class OnlyRowByRow(Refusal):
    """A plan that would mean something else if it were worked out for all rows at once."""


@dataclass(frozen=True)
class Freed:
    """A plan without its tests of the current row."""

    plan: Plan
    ties: Ties
    """The groups that those tests were of."""
    parts: Ties
    """Those that only set off the part of a share, and not its whole."""


def freed(
    schema: Schema, plan: Plan, varying: Collection[str], more: Mapping[Group, Binding]
) -> Freed:
    """`varying` are the requests whose answers differ by row. `more` are ties with no test."""
    ties: Ties = dict(more)
    parts: Ties = {}

    def rest(tests: tuple[a.Condition, ...], found: Ties) -> tuple[a.Condition, ...]:
        left = []
        for test in tests:
            match test:
                case a.In(Ref() as of, (Binding("answer") as to,)) if to.name in varying:
                    if found.setdefault(of, to) != to:
                        raise OnlyRowByRow("It is about two rows at once.")
                case _:
                    left.append(test)
        return tuple(left)

    def varies(part: object) -> bool:
        return any(
            isinstance(p, Binding) and p.kind == "answer" and p.name in varying for p in walk(part)
        )

    where = rest(plan.where, ties)
    for part in walk(plan.measures):
        if isinstance(part, a.Where):
            rest(part.conditions, parts)

    def of_its_row(measure: Any) -> Any:
        """With the row as a group, all that is not of the row must leave that group out."""
        if not isinstance(measure, a.Measure):
            return measure
        if not varies(measure):
            return a.Total(measure)
        if isinstance(measure, a.Where) and not varies(measure.of):
            own: Ties = {}
            left = rest(measure.conditions, own)
            if own == parts:
                return measure.but(conditions=left) if left else measure.of
        if isinstance(measure, a.Share | a.Change | a.Arithmetic | a.Shift | a.During):
            return measure.but(**{name: of_its_row(v) for name, v in vars(measure).items()})
        return measure

    plan = plan.but(where=where)
    if parts and not (plan.groups or plan.headings or ties.keys() & parts.keys()):
        plan = plan.but(measures=tuple(map(of_its_row, plan.measures)))
    if varies(plan):
        raise OnlyRowByRow("It uses an answer that differs from row to row.")
    _check_independent(schema, plan, [*ties, *parts])
    return Freed(plan, ties, parts)


def for_all_rows(schema: Schema, free: Freed) -> tuple[Plan, list[Binding]]:
    """The plan for every row, and the bindings by which its result is split."""
    plan, ties = free.plan, free.ties | free.parts
    if not plan.measures and (plan.limit is not None or _would_repeat(schema, plan, ties)):
        plan = _as_counted(schema, plan)
    added = tuple(group for group in ties if group not in plan.columns)
    columns = (*plan.columns, *added)
    bindings = {
        group: replace(to, splits=columns.index(group), hidden=group in added)
        for group, to in ties.items()
    }
    # Only the rows that are shown are asked for: five customers, and not a million.
    among = {
        group: a.Or((a.In(group, (to,)), a.IsNull(group)))
        for group, to in bindings.items()
        if isinstance(group, Ref) and not group.grain
    }
    where = (*plan.where, *(test for group, test in among.items() if group in free.ties))
    groups = tuple(dict.fromkeys((*plan.groups, *added)))
    if not plan.measures:
        return plan.but(groups=groups, where=where), list(bindings.values())

    def inside(part: Any) -> Any:
        if isinstance(part, a.Total | a.Window):
            return part.but(within=tuple(dict.fromkeys((*free.ties, *part.within))))
        return part

    titles = {heading.of: heading for heading in plan.headings}
    hidden = [heading for heading in plan.headings if heading.hidden and heading.of not in added]
    shown = [titles.get(each, a.Heading(each)).but(hidden=False) for each in columns]
    plan = plan.but(order=plan.order or a.usual_order(schema, plan), headings=(*shown, *hidden))
    plan = rewrite(_ranked(plan) if plan.limit is not None else plan, inside)
    totals = (tuple(dict.fromkeys((*total, *ties))) for total in plan.totals)
    return plan.but(
        groups=groups,
        where=where,
        keep=(*plan.keep, *(test for group, test in among.items() if group in free.parts)),
        totals=tuple(total for total in totals if len(total) < len(groups)),
    ), list(bindings.values())


def _check_independent(schema: Schema, plan: Plan, groups: list[Group]) -> None:
    """Some parts look at all the rows that a plan's conditions let through."""
    tables = {
        t for g in groups for t in (schema.tables_of(g) if isinstance(g, Ref) else ()) or [""]
    }
    for part in walk(plan):
        if isinstance(part, a.Top | a.AmongTop):
            raise OnlyRowByRow("It picks the first few of a list, and goes on from them.")
        if isinstance(part, a.Having) and tables != set(schema.tables_of(part.each)):
            raise OnlyRowByRow("It picks rows by a figure of the whole period.")
    # A group has no cell where there are no rows, but one row's query would have an answer.
    tests = [p.of for p in walk(plan.measures) if isinstance(p, a.Truth)]
    tests += [p.when for p in walk(plan.measures) if isinstance(p, a.Case)]
    fills = any(isinstance(p, a.Call) and p.function == "coalesce" for p in walk(plan.measures))
    if fills or any(a.holds_at_zero(test, _is_no_rank) for test in (*tests, *plan.keep)):
        raise OnlyRowByRow("It holds where there are no rows.")


def _is_no_rank(measure: a.Measure) -> bool:
    return not isinstance(measure, a.Window)


def _listed_table(schema: Schema, plan: Plan, *more: object) -> str:
    named = (*plan.groups, *(each.by for each in plan.order), *more)
    tables = (t for ref in named if isinstance(ref, Ref) for t in schema.tables_of(ref))
    return schema.lowest(tables, plan.via)


def _would_repeat(schema: Schema, plan: Plan, ties: Ties) -> bool:
    """With a country beside it, a product would be listed once for each sale."""
    return not plan.distinct and _listed_table(schema, plan, *ties) != _listed_table(schema, plan)


def _as_counted(schema: Schema, plan: Plan) -> Plan:
    """A listing with a hidden count, by which each thing has one row and can be ranked."""
    table = _listed_table(schema, plan)
    sorts = [each.by for each in plan.order if isinstance(each.by, Ref)]
    keys = [Ref(table=table, column=name) for name in schema.key(table)]
    if plan.distinct or not keys or any(isinstance(part, a.Exists) for part in walk(plan)):
        raise OnlyRowByRow("Its rows cannot be told apart.")
    more = [ref for ref in dict.fromkeys([*sorts, *keys]) if ref not in plan.groups]
    count = a.Aggregate("count", Ref(table=table))
    hidden: list[a.Operand] = [*more, count]
    return plan.but(
        measures=(count,),
        groups=(*plan.groups, *more),
        order=(*plan.order, *(a.Order(key, descending=False) for key in keys)),
        keep=tuple(a.Not(a.IsNull(ref)) for ref in sorts[:1] if plan.limit is not None),
        headings=(*plan.headings, *(a.Heading(each, hidden=True) for each in hidden)),
    )


def _ranked(plan: Plan) -> Plan:
    """With its limit as a test of each row's place."""
    assert plan.limit is not None
    if not plan.groups or plan.totals:
        raise OnlyRowByRow("Its limit cuts no list.")
    sorted_by = {each.by for each in plan.order}
    ties = (a.Order(group, descending=False) for group in plan.groups if group not in sorted_by)
    place = a.Window("row_number", order=(*plan.order, *ties))
    is_listing = any(heading.hidden and heading.of in plan.measures for heading in plan.headings)
    named = () if is_listing else tuple(a.Not(a.IsNull(group)) for group in plan.groups)
    places = a.Between(place, plan.offset + 1, plan.offset + plan.limit)
    return plan.but(keep=(*plan.keep, *named, places), limit=None, offset=0)
