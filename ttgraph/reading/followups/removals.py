"""Edits that take something away: "drop the country filter", "all genres", "without Peru"."""

from collections.abc import Sequence
from typing import Any

from ttgraph.plans import Condition, Group, In, Not, rewrite, walk
from ttgraph.reading.building import all_conditions, is_bucket
from ttgraph.reading.conditions import (
    Conditions,
    negated,
    not_on,
    overlaid,
    rivals,
    same_thing,
    subject,
    values_of,
    widened,
)
from ttgraph.reading.fragment import Figure, Fragment
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref, Schema, spoken


def without(
    old: Fragment, dropped: Fragment, schema: Schema, *, lifts: bool, must: bool
) -> Fragment:
    """`old` less what is named. `lifts` is for "all genres", which keeps the rows of a ranking.

    Unless it `must` take something away, what `old` does not have is passed over.
    """
    new = old.but(conditions=all_conditions(old)).with_figure(part=()) if old.figure.part else old
    if "period" in dropped.cues:
        buckets = tuple(group for group in new.groups if not is_bucket(group))
        new = (
            new.but(period=None).with_figure(show="", base=None)
            if new.period
            else regrouped(new, buckets)
        )
    if "limit" in dropped.cues:
        new = new.but(limit=None, offset=0, within=(), others=False)
    if "conditions" in dropped.cues:
        new = new.but(conditions=(), tests=())
    if "groups" in dropped.cues:
        new = regrouped(new, ())
    if dropped.cues & {"share", "change", "shift"}:
        new = as_levels(new)
    if "totals" in dropped.cues:
        new = new.but(totals=False)
    if dropped.conditions:
        unwanted = aligned(dropped.conditions, new, schema)
        new = new.but(conditions=leaving_out(new.conditions, unwanted, must=must))
    if figures := tuple(f for f in new.figures if f.measure not in dropped.measures):
        new = new.but(figures=figures)
    for thing in dropped.groups:
        conditions = not_on(new.conditions, _and_namesakes(thing, new, schema))
        if conditions != new.conditions:
            new = new.but(conditions=conditions)
        elif any(same_thing(thing, group) for group in new.groups):
            groups = tuple(group for group in new.groups if not same_thing(thing, group))
            new = new.but(limit=None) if lifts and new.limit else regrouped(new, groups)
        elif is_bucket(thing) and must:
            new = new.but(period=None)
    if must and new == old:
        raise Unclear("nothing_to_drop")
    return new


def as_levels(old: Fragment) -> Fragment:
    """The figures themselves, with no share and no change."""
    figures = dict.fromkeys(
        f.but(share=False, part=(), show="", base=None, grain="") for f in old.figures
    )
    return old.but(figures=tuple(figures), conditions=all_conditions(old), tests=())


def regrouped(old: Fragment, groups: tuple[Group, ...]) -> Fragment:
    """With other groups, less the order, limit and share that needed the old ones."""
    if groups:
        order = tuple(
            s for s in old.order if s.by is None or isinstance(s.by, Figure) or s.by in groups
        )
        return old.but(
            groups=groups, order=order, within=tuple(g for g in old.within if g in groups)
        )
    figures = dict.fromkeys(f.but(share=bool(f.part), window=None) for f in old.figures)
    return Fragment(
        tuple(figures), (), old.conditions, old.nearest, old.period, old.time, via=old.via
    )


def _and_namesakes(thing: Group, old: Fragment, schema: Schema) -> list[Group]:
    """With the tested columns of the same name: "the country filter" may be on any country."""

    def name(ref: Group) -> list[str]:
        return (
            spoken(ref.defined or ref.column or ref.table).split()[-1:]
            if isinstance(ref, Ref)
            else []
        )

    tested = list(map(subject, old.conditions))
    # "All rooms" are those of any kind, whatever column tells the kinds apart.
    table, column = (
        (schema.plain(thing) or (thing.table, "")) if isinstance(thing, Ref) else ("", "")
    )
    table = table if not column or column in schema.label(table) else ""
    lasts = table and not schema.times.has(table)
    own = [ref for ref in tested if lasts and schema.tables_of(ref) == (table,)]
    return [thing, *own, *(ref for ref in tested if name(ref) == name(thing) != ["name"])]


def leaving_out(
    conditions: Conditions, unwanted: Sequence[Condition], *, must: bool = True
) -> Conditions:
    """A value that is asked for is taken off its list. Any other is excluded, if it `must` go."""
    for new in unwanted:
        old = next((c for c in conditions if rivals(c, new) and not isinstance(c, Not)), None)
        if old is None or (values_of(new) and not set(values_of(new)) & set(values_of(old))):
            excluded = widened(conditions, negated(new))
            conditions = overlaid(conditions, [excluded]) if must and old is None else conditions
            continue
        left = tuple(value for value in values_of(old) if value not in values_of(new))
        conditions = tuple(c for c in conditions if c != old) + (
            (In(subject(old), left),) if left else ()
        )
    return conditions


def aligned(new: Sequence[Condition], old: Fragment, schema: Schema) -> Conditions:
    """`new` on the columns that `old` already tests, where those hold the same values.

    After a customer's country, "Brazil" is not the billing country, though that is its first sense.
    """
    tested = [part.of for part in walk(all_conditions(old)) if isinstance(part, In)]
    things = [ref for ref in (*tested, *old.groups) if isinstance(ref, Ref) and not ref.grain]

    def moved(test: Any) -> Any:
        for thing in things if isinstance(test, In) and test.of not in things else ():
            column = schema.plain(thing)
            if column and set(test.values) <= set(schema.sample(*column).values):
                return test.but(of=thing)
        return test

    return rewrite(tuple(new), moved)
