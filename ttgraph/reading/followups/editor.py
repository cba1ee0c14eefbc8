"""Merges a follow-up with the answer before it.

Most of the work is to clear from the old fragment what the message displaces, and to spell out in
the new one what it leaves to be understood. `merge` does the rest.
"""

from ttgraph.plans import (
    Condition,
    Exists,
    In,
    InPeriod,
    Not,
    Span,
    home_of,
    walk,
)
from ttgraph.reading.building import TO_DATE, all_conditions, days_of, is_bucket
from ttgraph.reading.conditions import (
    overlaid,
    subject,
    widened,
)
from ttgraph.reading.followups.edit import Edit, values_apart
from ttgraph.reading.followups.groups import edit_conditions, edit_groups, edit_ranking
from ttgraph.reading.followups.measures import edit_measures
from ttgraph.reading.followups.periods import over_both, with_periods
from ttgraph.reading.followups.removals import as_levels, regrouped, without
from ttgraph.reading.followups.rows import chosen_row, narrowed_to, ranked_rows
from ttgraph.reading.followups.shape import is_a_question
from ttgraph.reading.followups.views import edit_views
from ttgraph.reading.fragment import Figure, Fragment, Pointer, Sort, merge
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.rules_deeds import are_people
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import (
    aggregate_in,
    counted_by,
    limits_of,
    only_those_of,
)
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref


def edited(edit: Edit) -> Fragment:
    """Raises `Unclear` if the message does not fit the last answer."""
    that_one = "same_period" in edit.cues and edit.old.picks_one and is_bucket(edit.old.groups[0])
    pointer = Pointer("", which="that") if that_one else edit.new.pointer
    if row := chosen_row(edit.old, pointer, edit.topic):
        edit.old = narrowed_to(edit.old, [row])
    elif edit.new.pointer and edit.new.pointer.which not in ("one", "many", "that"):
        raise Unclear("no_such_row")
    elif edit.new.pointer and edit.new.pointer.said.lower() == "there" and not edit.old.conditions:
        raise Unclear("nothing_pointed_at", edit.new.pointer.said)
    if edit.new.dropped:
        must = not (edit.cues & {"instead", "all"} or edit.new.measures or edit.new.nouns)
        edit.old = without(
            edit.old, edit.new.dropped, edit.schema, lifts="all" in edit.cues, must=must
        )
    asks_what = of_kind(edit.new.words, "trade") and of_kind(edit.new.words[:1], "ask")
    names = edit.new.groups or edit.new.figures or edit.new.function or "worth" in edit.cues
    if asks_what and not names:
        raise Unclear("nothing_to_list")
    _spell_out(edit)
    _set_phrases(edit)
    _periods(edit)
    _rows_kept(edit)
    edit_measures(edit)
    edit_groups(edit)
    edit_conditions(edit)
    edit_views(edit)
    edit_ranking(edit)
    whole = merge(edit.old, edit.new)
    grew = any("growth" in item.args for item in of_kind(edit.new.words, "change"))
    if grew and whole.figure.show == "amount" and len(whole.figures) == 1:
        # "How much did it grow?" is answered both ways.
        whole = whole.but(figures=(whole.figure, whole.figure.but(show="percent")))
    _check_events(whole, edit)
    # What is taken away is rightly missing from the plan.
    removes = edit.new.dropped or (
        edit.first.conditions and of_kind(edit.new.words, "not", "no", "drop")
    )
    kinds = (
        "period",
        "earlier",
        "number",
        "share",
        *("value", "cond", "measure") * bool(removes),
    )
    return whole.but(words=tuple(i for i in whole.words if i.kind not in kinds), pointer=None)


def _check_events(whole: Fragment, edit: Edit) -> None:
    """After a question on bookings, "invoiced in May" is not one more about bookings."""
    schema, parts = edit.schema, list(walk((*whole.measures, *whole.groups, *whole.conditions)))
    tables = {t for part in parts if isinstance(part, Ref) for t in schema.tables_of(part)}
    tables |= {part.table for part in parts if isinstance(part, Exists)}
    tables |= {home_of(schema, measure) for measure in whole.measures}
    for item in () if edit.new.dropped else of_kind(edit.new.words, "table"):
        if not any(schema.joins.is_above(item.ref.table, table) for table in tables):
            raise Unclear("left_over", item.text)


def _spell_out(edit: Edit) -> None:
    """Short questions that ask for a comparison, a share or a count without naming it."""
    old, new = edit.old, edit.new
    is_bare = new == Fragment(cues=new.cues, pointer=new.pointer, function=new.function)
    asks_one_figure = new.measures and is_a_question(new.words) and not new.groups
    says_its_rows = "same_period" in new.cues or (new.period and new.conditions)
    is_a_part = (
        new.pointer and not edit.of_them and new.conditions and of_kind(new.words[:1], "many")
    )
    is_apart = (says_its_rows and not new.pointer) or is_a_part
    if asks_one_figure and is_apart and not (new.order or new.tests):
        # "What was the margin that quarter?" takes the last answer's quarter, and not its rows.
        edit.old = old if new.cues & {"each", "apart", "add"} else regrouped(old, ())
    elif new.period and old.period and new.order and old.figures and not (old.groups or new.groups):
        # Was April better?
        edit.old = old.with_figure(show="beside", base=old.period)
        edit.new = new.but(order=(), limit=None)
    elif is_bare and "much" in new.cues and of_kind(new.words[:1], "by"):
        tested = old.tests[0].figure if old.tests and not old.groups else None
        edit.old = old.but(figures=(tested,), tests=()) if tested else old
        edit.new = new.but(figures=(Figure(show="amount"),), cues=new.cues | {"again"})
    elif is_bare and of_kind(new.words, "spread") and old.groups:
        edit.new = new.but(figures=(Figure(share=True),))
    elif "out_of" in new.cues and len(old.conditions) == 1:
        edit.old = as_levels(old).but(conditions=())
    elif old.tests and not old.groups and new.figure.show:
        edit.old = old.but(tests=())
    elif "worth" in new.cues:
        edit.old = _worth(edit, old)
    elif "pair" in new.cues:
        both = _with_the_one_before(edit, old)
        differing = (subject(c) for c in both.conditions if c not in old.conditions)
        edit.old, edit.new = (
            both.but(groups=(*old.groups, *differing)),
            new.but(groups=(), nouns=()),
        )
    elif new.function == "count" and new.tests and old.groups:
        edit.new = new.but(function=None, cues=new.cues | {"counting"})


def _worth(edit: Edit, old: Fragment) -> Fragment:
    """After a count of invoices, "what are they worth?" adds their amounts up."""
    things, count = counted_by(edit.schema, old.figure.measure), old.figure.measure
    if not things or not count or things.column or not old.figure.is_plain:
        raise Unclear("no_measure")
    those = (*limits_of(count), *only_those_of(edit.schema, count))
    worth = old.but(figures=(Figure(edit.context.worth(things.table)),))
    return worth.but(conditions=(*old.conditions, *those))


def _set_phrases(edit: Edit) -> None:
    old, new, cues = edit.old, edit.new, edit.cues
    says_no_more = new == Fragment(
        cues=cues, pointer=new.pointer, function=new.function, dropped=new.dropped
    )
    listed = [each for each in old.conditions if isinstance(each, In)]
    if "absolute" in cues and not new.figures:
        old = old.with_figure(show="amount") if old.figure.show else as_levels(old)
    if "both" in cues and not new.figures:
        old = regrouped(old, ()) if old.groups else _with_the_one_before(edit, old)
    if (
        cues & {"everyone", "overall"}
        and len(listed) == 1
        and not old.groups
        and not (new.conditions or (new.dropped and new.dropped.conditions))
    ):
        old = old.but(conditions=tuple(each for each in old.conditions if each not in listed))
    elif "overall" in cues and len(listed) > 1 and not (old.groups or new.conditions):
        # "Her overall rate" is for all her rows.
        hers = [each for each in listed if new.pointer and are_people(edit.context, subject(each))]
        if len(hers) != 1:
            raise Unclear("nothing_to_drop")
        old = old.but(conditions=tuple(c for c in old.conditions if c in hers or c not in listed))
    if "others" in cues and len(listed) == 1 and not old.limit:
        old = old.but(conditions=overlaid(old.conditions, [Not(listed[0])]))
    elif cues & {"all_rows", "others"}:
        old = old.but(limit=None, offset=0, others=False)
    if (
        old.groups
        and says_no_more
        and "instead" not in cues
        and (cues & {"one_total", "overall"} or new.function == "sum")
    ):
        old, edit.new = regrouped(ranked_rows(old, edit.topic), ()), new.but(function=None)
    elif old.groups and "one_total" in cues and not (new.groups or new.order or new.figure.share):
        old = regrouped(ranked_rows(old, edit.topic), ()) if old.figures else old
    if "reverse" in cues:
        order = old.order or (
            Sort(old.groups[0], False) if old.groups and is_bucket(old.groups[0]) else Sort(),
        )
        old = old.but(order=tuple(Sort(sort.by, not sort.descending) for sort in order))
    asks_which = "listing" in cues or (says_no_more and of_kind(new.words, "list"))
    asks_which = asks_which and "worth" not in cues
    if asks_which and not old.groups and not new.groups and not new.order:
        old = _listed(edit, old)
    edit.old = old


def _listed(edit: Edit, old: Fragment) -> Fragment:
    """After a count, "list them" names what was counted."""
    things = counted_by(edit.schema, old.figure.measure)
    if things is None or len(edit.schema.key(things.table)) > 1 or old.figure.show:
        raise Unclear("nothing_to_list")
    count = aggregate_in(old.figure.measure)
    related = [Exists(count.over)] if count and count.over not in ("", things.table) else []
    conditions = (*all_conditions(old), *limits_of(old.measures[0]), *related)
    conditions += only_those_of(edit.schema, old.figure.measure)
    if not count and not things.column and home_of(edit.schema, old.measures[0]) != things.table:
        conditions = (*conditions, Exists(home_of(edit.schema, old.measures[0])))
    noun = edit.context.as_noun(Item("measure"), things).ref
    return Fragment(
        (),
        (noun,),
        conditions,
        period=old.period,
        time=old.time,
        distinct=bool(things.column),
        via=old.via,
    )


def _with_the_one_before(edit: Edit, old: Fragment) -> Fragment:
    """After Peru and then Chile, "both together" is one figure for the two."""
    if not edit.before or not values_apart(old, edit.before):
        raise Unclear("which_two")
    return old.but(conditions=tuple(widened(edit.before.conditions, c) for c in old.conditions))


def _periods(edit: Edit) -> None:
    edit.new = new = with_periods(edit.old, edit.new, edit.occasion)
    if (
        new.period
        and edit.adds
        and edit.old.period
        and not (new.figures or new.groups or new.conditions)
    ):
        if new.period.phrase in TO_DATE:
            edit.new = new.but(figures=(Figure(period=new.period),), period=None)
        else:
            edit.old, edit.new = (
                over_both(edit.old, new.period, edit.occasion),
                new.but(period=None),
            )
    elif new.period and edit.old.figures:
        _to_another_period(edit, new.period)


def _to_another_period(edit: Edit, span: Span) -> None:
    old = edit.old.but(conditions=tuple(c for c in edit.old.conditions if not _picks_periods(c)))
    base, days = old.figure.base, days_of(old.period, edit.occasion)
    if span.bound == "ever":
        old = as_levels(old) if old.figure.show else old
    elif isinstance(base, Span) and days:
        # After 2024 against 2023, "and 2022?" is against 2021.
        steps = [s for s in ("year", "previous") if days.shifted(s) == days_of(base, edit.occasion)]
        old = old.with_figure(base=steps[0]) if steps else old
        new = days_of(span, edit.occasion)
        old = as_levels(old) if new and new.grain != days.grain else old
    edit.old = old


def _rows_kept(edit: Edit) -> None:
    """Keep the ranked rows for "their units", but rank anew for "by units instead"."""
    old, new = edit.old, edit.new
    reranks = (
        new.limit
        or new.figure.share
        or "instead" in edit.cues
        or (new.order and new.order[0].by is None)
    )
    if (
        not (old.limit or old.tests)
        or not old.groups
        or (reranks and not edit.of_them)
        or new.limit
    ):
        return
    if edit.adds and new.measures and not (new.groups or new.period or new.conditions):
        return
    together = of_kind(new.words, "sum", "total") or "one_total" in edit.cues
    if edit.of_them and new.figure.share and together:
        pinned = ranked_rows(old, edit.topic)
        part = tuple(c for c in pinned.conditions if c not in old.conditions)
        edit.old = regrouped(old, ())
        edit.new = new.with_figure(part=part)
        return
    if edit.of_them and (reranks or new.order) and not new.groups:
        edit.old = old if reranks else ranked_rows(old, edit.topic)
        return
    if "drill" in edit.cues:
        edit.new = new = new.but(nouns=())
    splits = len(new.groups) > len(new.nouns) and (
        old.limit == 1
        or edit.adds
        or "drill" in edit.cues
        or (new.pointer and any(map(is_bucket, new.groups)))
    )
    by_name = new.order and not isinstance(new.order[0].by, Figure)
    if (
        splits
        or by_name
        or (edit.of_them and (new.figures or new.period or new.groups or new.function))
    ):
        edit.old = ranked_rows(old, edit.topic)
        edit.adds = edit.adds or bool(splits and edit.old.groups)


def _picks_periods(condition: Condition) -> bool:
    return (isinstance(condition, InPeriod) and condition.of == Ref()) or bool(
        subject(condition).grain
    )
