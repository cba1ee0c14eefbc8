"""Edits of the rows: their groups, their conditions and their ranking."""

from typing import Any

from ttgraph.plans import (
    Compare,
    Condition,
    Group,
    Having,
    In,
    Metric,
    Not,
    rewrite,
    walk,
)
from ttgraph.reading.building import all_conditions, is_bucket
from ttgraph.reading.conditions import (
    compared,
    not_on,
    overlaid,
    positive,
    rivals,
    same_thing,
    subject,
    values_of,
    widened,
)
from ttgraph.reading.followups.edit import Edit, sorts_the_events
from ttgraph.reading.followups.removals import as_levels, leaving_out, regrouped
from ttgraph.reading.fragment import Figure, Fragment, Sort, Test
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.sense import absent_tables
from ttgraph.reading.measures import (
    counted_by,
    metrics_in,
    only_those_of,
)
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref


def edit_groups(edit: Edit) -> None:
    old, new = edit.old, edit.new
    counted = [counted_by(edit.schema, measure) for measure in (*old.measures, *new.measures)]
    # In "only web orders" the noun merely carries the condition.
    carries = new.conditions and not new.order
    if (carries or (old.measures and not edit.asks_for_names())) and any(
        isinstance(n, Ref) and edit.context.is_quantity(n) for n in new.nouns if n in new.groups
    ):
        raise Unclear("no_measure")
    if any(isinstance(n, Ref) and edit.context.is_date(n) for n in new.nouns) and new.function:
        raise Unclear("count_what")
    picked = () if old.groups else edit.first.groups
    idle = [
        noun
        for noun in new.nouns
        if (carries and not of_kind(new.words, "which")) or noun in (*counted, *picked)
    ]
    groups = tuple(group for group in new.groups if group not in idle)
    edit.new = new = new.but(groups=groups, nouns=tuple(n for n in new.nouns if n in groups))
    if not groups or (set(groups) <= set(old.groups) and (edit.adds or new.nouns or new.within)):
        edit.new = new.but(groups=(), within=new.within)
        return
    if edit.asks_for_names():
        tables = {t for g in groups if isinstance(g, Ref) for t in edit.schema.tables_of(g)}
        own = tuple(things for things in counted if things and things.table in tables)
        _list_beside(edit, old.groups[:1] or own[:1])
        return
    if new.nouns and not new.order and sorts_the_events(old, groups, edit.schema):
        old = old.but(figures=tuple(_counting(edit, figure) for figure in old.figures))
    kept = old.groups
    if not (edit.adds or new.within == groups or "apart" in edit.cues):
        alike = [group for group in kept if is_bucket(group) == is_bucket(groups[0])]
        kept = tuple(g for g in kept if g not in alike[-1:]) if alike and len(groups) == 1 else ()
    # A breakdown of one country by country would be one row.
    single = [c for c in old.conditions if isinstance(c, In) and len(c.values) == 1]
    lifted = set(single) - set(not_on(single, [g for g in groups if not is_bucket(g)]))
    old = old.but(conditions=tuple(c for c in old.conditions if c not in lifted))
    if any(map(is_bucket, groups)) and not new.nouns and not new.within:
        old = old.but(limit=None, order=())
    kept = tuple(g for g in kept if not any(same_thing(g, other) for other in groups))
    every = (*groups, *kept) if new.within == groups else (*kept, *groups)
    old = as_levels(old) if old.tests and new.measures else old
    edit.old, edit.new = regrouped(old, every).but(tests=()), new.but(groups=())


def _counting(edit: Edit, figure: Figure) -> Figure:
    """After a cancellation rate, the reasons are those of the cancellations."""
    metric = next(metrics_in(edit.schema, figure.measure), None)
    part = edit.schema.definitions.metrics[metric.ratio[0]] if metric and metric.ratio else None
    asks_why = any(
        edit.schema.in_class(g, "reasons") for g in edit.new.groups if isinstance(g, Ref)
    )
    return figure.but(measure=Metric(part.name)) if part and part.where and asks_why else figure


def _list_beside(edit: Edit, own: tuple[Group, ...]) -> None:
    old, columns = edit.old, edit.new.groups
    # Rows that are named need no period to be found.
    is_named = not_on(old.conditions, edit.first.groups) != old.conditions
    pinned = (edit.schema.plain(subject(c)) for c in old.conditions if isinstance(c, In))
    has_a_name = any(column and column[1] in edit.schema.label(column[0]) for column in pinned)
    is_named = is_named or (
        has_a_name and not (old.groups or any("plural" in i.flags for i in edit.new.words))
    )
    lasting = not any(
        isinstance(c, Ref) and c.table and edit.schema.times.has(c.table) for c in columns
    )
    named = {t for c in old.conditions if values_of(c) for t in edit.schema.tables_of(subject(c))}
    own_columns = all(
        isinstance(c, Ref) and set(edit.schema.tables_of(c)) <= named for c in columns
    )
    period = None if is_named and (lasting or own_columns) else old.period
    those = () if is_named else only_those_of(edit.schema, old.figure.measure)
    edit.old = Fragment(
        (),
        (*own, *columns),
        (*all_conditions(old), *those),
        period=period,
        distinct=not own,
        via=old.via,
    )
    edit.new = edit.new.but(groups=())


def edit_conditions(edit: Edit) -> None:
    old, new = edit.old, edit.new
    if not new.conditions or new.figure.share:
        return
    # Those with no card at all have none of the kind that was asked about.
    absent = absent_tables(new)
    kept = (c for c in old.conditions if absent.isdisjoint(edit.schema.tables_of(subject(c))))
    old = old.but(conditions=tuple(kept)) if absent else old
    drops = of_kind(new.words, "drop", "parted")
    if drops and any(positive(c) in old.figure.part for c in new.conditions):
        old = as_levels(old)
    # "Drop Peru" takes it off the list of countries, if there is one.
    unwanted = [
        c.of
        for c in new.conditions
        if isinstance(c, Not)
        and any(
            isinstance(o, In) and (len(o.values) > 1 or drops) and rivals(o, c)
            for o in old.conditions
        )
    ]
    old = old.but(conditions=leaving_out(old.conditions, unwanted))
    conditions = [c for c in new.conditions if positive(c) not in unwanted]
    beside = bool(
        edit.cues & {"beside", "apart"} or (of_kind(new.words, "versus") and not new.figure.base)
    )
    shortened = any(c not in edit.first.conditions for c in old.conditions) and bool(new.dropped)
    if beside or shortened or (edit.adds and not new.groups and not new.measures):
        conditions = [widened(old.conditions, c) for c in conditions]
    conditions = [widened(old.conditions, c) if isinstance(c, Not) else c for c in conditions]
    for each in conditions[:1]:
        is_grouped = not not_on([each], old.groups)
        if beside and len(values_of(each)) < 2:
            raise Unclear("which_two")
        if beside and not is_grouped:
            old = old.but(groups=(*old.groups, subject(each)))
        if is_grouped and isinstance(each, In):
            old = old.but(limit=None, tests=() if len(each.values) == 1 else old.tests)
    part = old.figure.part
    if part and conditions and any(rivals(own, conditions[0]) for own in part):
        old, conditions = old.with_figure(part=overlaid(part, conditions)), []
    inner = [
        c
        for own in old.conditions
        for c in list(walk(own))[1:]
        if isinstance(c, In) and not values_of(own)
    ]
    nested = {own: each for own in inner for each in conditions if rivals(own, each)}
    edit.old = old.but(
        conditions=rewrite(old.conditions, lambda p: nested.get(p, p) if isinstance(p, In) else p)
    )
    edit.new = new.but(conditions=tuple(c for c in conditions if c not in nested.values()))


def edit_ranking(edit: Edit) -> None:
    old, new = edit.old, edit.new
    bounds = [c for c in old.conditions if isinstance(c, Compare | Having)]
    if "same_base" in edit.cues:
        if not (old.groups and old.figure.base):
            raise Unclear("against_what")
        tested = old.figure.but(show="amount")
        edit.new = new.but(tests=(Test(tested, new.tests[0].op),), figures=())
        return
    if new.tests and not (old.groups or bounds or new.tests[0].figure.show):
        raise Unclear("no_rows")
    if new.tests and not new.figures and new.tests[0].figure == Figure():
        _bound(edit, bounds[0] if len(bounds) == 1 and not old.tests else None)
    if not (new.order or new.limit or new.others):
        return
    if not old.groups:
        raise Unclear("no_rows")
    pinned = [c for c in old.conditions if isinstance(c, In) and c.of in old.groups]
    pinned += [c for c in new.conditions if isinstance(c, In) and (c.of,) == old.groups]
    is_alone = len(old.groups) == 1 and any(len(c.values) == 1 for c in pinned)
    if new.limit and is_alone:
        edit.old = old = old.but(groups=(_its_rows(edit, pinned[0].of),))
    if new.limit and any(1 < len(c.values) <= new.limit for c in pinned):
        raise Unclear("rows_not_kept")
    named = next((group for group in old.groups if not is_bucket(group)), old.groups[0])
    order = tuple(Sort(named, s.descending) if s.by == Ref() else s for s in new.order)
    order = tuple(
        Sort(old.order[0].by, s.descending, s.merit)
        if s.by is None and old.order and isinstance(old.order[0].by, Figure) and not new.figures
        else s
        for s in order
    )
    if (
        any(isinstance(sort.by, Ref) and sort.by not in old.groups for sort in order)
        and old.figures
    ):
        order = tuple(
            Sort(named, s.descending) if _is_its_name(edit, s.by, named) else s for s in order
        )
    edit.new = edit.new.but(order=order or old.order or ((Sort(),) if old.figures else ()))


def _its_rows(edit: Edit, kind: object) -> Ref:
    """After sales by kind of store, "which franchise is highest?" ranks the stores."""
    column = edit.schema.plain(kind) if isinstance(kind, Ref) else None
    names = edit.schema.label(column[0]) if column else ()
    if not column or not names or column[1] in names:
        raise Unclear("no_rows")
    return Ref(table=column[0])


def _is_its_name(edit: Edit, by: object, group: Group) -> bool:
    return (
        isinstance(by, Ref)
        and bool(by.column)
        and edit.schema.words(by.table, by.column)[-1:] == ("name",)
    ) or same_thing(by, group)


def _bound(edit: Edit, old: Condition | None) -> None:
    """After "over 500", "over 1000" moves that bound."""
    test = edit.new.tests[0]

    def moved(part: Any) -> Any:
        return compared(part.left, test.op, test.values) if isinstance(part, Compare) else part

    if old is not None:
        conditions = tuple(rewrite(c, moved) if c == old else c for c in edit.old.conditions)
        edit.old, edit.new = edit.old.but(conditions=conditions), edit.new.but(tests=())
    else:
        figure = edit.old.tests[0].figure if edit.old.tests else edit.old.figure
        edit.new = edit.new.but(tests=(Test(figure, test.op, test.values),))
