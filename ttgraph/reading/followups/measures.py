"""Edits of what is measured: "units instead", "and the average?", "how many of them?"."""

from itertools import pairwise
from typing import Any

from ttgraph.plans import (
    Aggregate,
    Arithmetic,
    Condition,
    Group,
    Measure,
    Share,
    home_of,
    rewrite,
    traits_of,
)
from ttgraph.reading.conditions import (
    not_on,
    subject,
    values_of,
)
from ttgraph.reading.followups.edit import Edit
from ttgraph.reading.followups.removals import as_levels
from ttgraph.reading.fragment import Figure, Sort
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import (
    aggregate_in,
    are_events,
    average_per,
    count_of,
    counted_by,
    is_a,
    is_money,
    limited,
    metrics_in,
    only_those_of,
    target_for,
)
from ttgraph.reading.placeholders.clauses import sole_measure
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref


def edit_measures(edit: Edit) -> None:
    measure = _implied(edit)
    old, new = edit.old, edit.new
    if measure:
        new = new.with_figure(measure=measure)
        new = new.but(
            groups=tuple(
                g for g in new.groups if g not in new.nouns or not _stands_for(edit, g, measure)
            )
        )
    figures = tuple(f.but(measure=_among_the_old(edit, f.measure)) for f in new.figures)
    edit.new = new = new.but(figures=figures, function=None)
    if new.measures == old.measures and new.figure.is_plain and not edit.adds:
        edit.old = old.with_figure(target=False) if old.figure.target else old  # The actual figure.
    if not new.measures or new.measures == old.measures:
        return
    if "only" in edit.cues and len(old.measures) == 1 and not new.conditions:
        raise Unclear("no_change")
    sorts = of_kind(new.words, "sort", "asc", "desc") and not new.limit
    if old.figures and new.order and sorts and "instead" not in edit.cues and not old.limit:
        # To sort by a measure is not to drop the others.
        shown = [f for f in new.figures if f.measure not in old.measures]
        order = tuple(Sort(s.by or new.figure, s.descending) for s in new.order)
        edit.old = old.but(figures=(*old.figures, *shown))
        edit.new = new.but(figures=(), order=order)
    elif old.figures and new.figure.share and new.words[0].text.lower() in ("as", "占"):
        _as_a_share_of(edit, new.measures[0])
    elif not old.figures:
        # A listing's columns are not groups: only "each" keeps its rows apart.
        edit.old = old.but(groups=old.groups[: "each" in edit.cues], distinct=False, order=())
    elif edit.adds and not (new.groups and not new.nouns):
        edit.old, edit.new = old.but(figures=(*old.figures, *new.figures)), new.but(figures=())
    else:
        if "instead" not in edit.cues and not new.figure.share and not old.groups:
            old = (
                as_levels(old)
                if old.figure.share or edit.new.pointer or edit.new.words[0].kind != "and"
                else old
            )
        order = tuple(
            Sort(None, s.descending) if isinstance(s.by, Figure) else s for s in old.order
        )
        conditions = tuple(_moved(edit, each, new.measures[0]) for each in old.conditions)
        for each in not_on(conditions, map(subject, new.conditions)):
            if values_of(each) and not _reaches(edit, each, new.measures[0]):
                raise Unclear("does_not_carry", values_of(each)[0])
        same_rows = home_of(edit.schema, new.measures[0]) == home_of(edit.schema, old.measures[0])
        if same_rows and edit.of_them and not edit.first.limit:
            conditions += only_those_of(edit.schema, old.measures[0])
        # A test that picked the old rows says nothing of how another measure is shown.
        aimed = any(f.target or f.base == "target" for f in old.figures)
        has_none = aimed and not target_for(edit.schema, new.measures[0])
        views = as_levels(old).figures if edit.first.tests or has_none else old.figures
        views = tuple(f for f in views if not (has_none and f.target))
        figures = tuple(dict.fromkeys(f.but(measure=None, budget=None) for f in views))
        time = old.time if same_rows else None
        is_timeless = not edit.schema.times.has(home_of(edit.schema, new.measures[0]))
        if is_timeless and not traits_of(edit.schema, new.measures[0]).balance and edit.new.pointer:
            old = old.but(period=None)
        edit.old = old.but(figures=figures, order=order, conditions=conditions, time=time, tests=())


def _reaches(edit: Edit, condition: Condition, measure: Measure) -> bool:
    """Whether the measure's rows belong to the tested ones, or the other way round."""
    home, joins = home_of(edit.schema, measure), edit.schema.joins
    tested = edit.schema.nearest(subject(condition), home)
    tables = edit.schema.tables_of(tested)
    return all(
        joins.is_above(t, home) or joins.is_above(home, t) or joins.path(home, t)[-1].up
        for t in tables
    )


def _as_a_share_of(edit: Edit, whole: Measure) -> None:
    """After the costs, "as a share of revenue" divides the one by the other."""
    old = edit.old
    own = tuple(c for c in old.conditions if not _reaches(edit, c, whole))
    figure = Figure(Share(limited(old.measures[0], own), whole))
    conditions = tuple(c for c in old.conditions if c not in own)
    edit.old, edit.new = (
        old.but(figures=(figure,), conditions=conditions),
        edit.new.but(figures=()),
    )


def _stands_for(edit: Edit, noun: Group, measure: Measure) -> bool:
    own = aggregate_in(measure)
    if not isinstance(noun, Ref):
        return False
    read = [column for metric in metrics_in(edit.schema, measure) for column in metric.columns]
    return own.of.table == noun.table if own else edit.schema.plain(noun) in read


def _implied(edit: Edit) -> Measure | None:
    """The measure of "how many of them?", "and the average?" and "what about orders?"."""
    old, new = edit.old, edit.new
    first = old.figure.measure
    if new.measures or new.figure.show or new.figure.share or edit.cues & {"others", "counting"}:
        return None
    if first and (ratio := _per_unit(edit, first)):
        return ratio
    if new.function == "count":
        return _counted(edit)
    own = aggregate_in(first)
    extreme = new.order and not new.groups and not old.groups and own and own.of.column
    function: Any = ("max" if new.order[0].descending else "min") if extreme else new.function
    per = new.groups[-1] if of_kind(new.words, "per", "each") and new.groups else None
    if first and function == "avg" and isinstance(per, Ref) and not is_a(first, "avg"):
        edit.new = new.but(groups=())
        return average_per(edit.schema, first, per)
    if first and own and function and own.function not in ("count", "distinct"):
        edit.new = new.but(order=(), limit=None) if extreme else new
        return rewrite(
            first,
            lambda part: own.but(function=function, fraction=None) if part == own else part,
        )
    if function and (function != "sum" or own):
        raise Unclear(
            "over_what",
            " ".join(i.text for i in of_kind(new.words, "avg", "sum", "median", "max", "min")),
        )
    if (
        not first
        or len(new.nouns) != 1
        or new.order
        or of_kind(new.words, "which", "list")
        or edit.asks_for_names()
    ):
        return None
    is_quantity = isinstance(new.nouns[0], Ref) and edit.context.is_quantity(new.nouns[0])
    is_a_figure = (
        is_quantity or edit.adds or is_a(first, "count") or not (old.groups or new.conditions)
    )
    noun = new.nouns[0]
    # After the sales, "stores" with no "and" or "what about" may be their count or a breakdown.
    is_lasting = isinstance(noun, Ref) and noun.table and not are_events(edit.schema, noun)
    is_offered = edit.adds or edit.cues & {"loose", "instead"} or of_kind(new.words[:1], "and")
    if is_lasting and not (is_quantity or is_offered or is_a(first, "count")):
        return None
    is_a_figure = is_a_figure or (
        not new.conditions
        and isinstance(noun, Ref)
        and bool(noun.table)
        and are_events(edit.schema, noun)
    )
    carries = (
        new.conditions
        and not is_quantity
        and (
            counted_by(edit.schema, first) is None
            or not_on(new.conditions, new.nouns) != new.conditions
            or _describes(edit, noun)
        )
    )
    return sole_measure(new, edit.context) if is_a_figure and not carries else None


def _per_unit(edit: Edit, first: Measure) -> Measure | None:
    """After the spend, "per click?" divides it."""
    new = edit.new
    unit = new.groups[0] if len(new.groups) == 1 and of_kind(new.words, "per") else None
    if not isinstance(unit, Ref) or not edit.context.is_quantity(unit):
        return None
    if not edit.schema.is_additive(unit):
        raise Unclear("no_measure")
    edit.new = new.but(groups=())
    return Arithmetic(first, "/", Aggregate("sum", unit))


def _describes(edit: Edit, noun: Group) -> bool:
    """In "trade customers only", after a count of orders, the noun only carries the value."""
    tables = {t for each in edit.new.conditions for t in edit.schema.tables_of(subject(each))}
    return isinstance(noun, Ref) and noun.table in tables and not are_events(edit.schema, noun)


def _counted(edit: Edit) -> Measure:
    old, new = edit.old, edit.new
    first = old.figure.measure
    is_amount = first and not counted_by(edit.schema, first)
    own = aggregate_in(first)
    in_money = first and (
        is_money(edit.schema, first) or (own and edit.schema.in_class(own.of, "money"))
    )
    pairs = pairwise((*new.words, Item("end")))
    asks_how_much = any(a.text == "多少" and b.kind != "piece" for a, b in pairs)
    traits = first and traits_of(edit.schema, first)
    if traits and is_amount and not (asks_how_much or traits.additive or traits.balance):
        raise Unclear("count_what")
    if (
        first
        and (not is_amount or asks_how_much or not in_money)
        and not (edit.of_them and old.groups and not new.conditions)
    ):
        return first
    listed = old.groups[0] if old.groups else None
    if not first and isinstance(listed, Ref):
        return count_of(listed if old.distinct or listed.defined else Ref(table=listed.table))
    raise Unclear("count_what")


def _among_the_old(edit: Edit, measure: Measure | None) -> Measure | None:
    """After a period's revenue, "how many customers" counts those who bought in it."""
    times = edit.schema.times
    if not isinstance(measure, Aggregate) or measure.function != "count" or not edit.old.measures:
        return measure
    home, table = home_of(edit.schema, edit.old.measures[0]), measure.of.table
    is_above = home != table and edit.schema.joins.is_above(table, home)
    if is_above and of_kind(edit.new.words, "distinct"):
        those = only_those_of(edit.schema, edit.old.measures[0])
        return limited(measure.but(function="distinct", over=home), those)
    return (
        measure.but(function="distinct", over=home)
        if is_above and times.has(home) and not times.has(table)
        else measure
    )


def _moved(edit: Edit, condition: Condition, measure: Measure) -> Condition:
    """After "customers in Peru", "and employees?" means employees in Peru."""
    tested, table = subject(condition), home_of(edit.schema, measure)
    if (
        not is_a(measure, "count")
        or not tested.column
        or edit.schema.joins.is_above(tested.table, table)
    ):
        return condition
    words = edit.schema.words(tested.table, tested.column)
    own = [
        c.name
        for c in edit.schema.table(table).columns
        if edit.schema.words(table, c.name) == words != ("name",)
    ]
    return (
        rewrite(condition, lambda part: Ref(table=table, column=own[0]) if part == tested else part)
        if own
        else condition
    )
