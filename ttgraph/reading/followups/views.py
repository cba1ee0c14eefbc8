"""Edits of how a figure is looked at: as a share, a change or against a target."""

from ttgraph.plans import (
    Condition,
)
from ttgraph.reading.building import all_conditions, days_of, fixed
from ttgraph.reading.conditions import (
    subject,
    values_of,
)
from ttgraph.reading.followups.edit import Edit, values_apart
from ttgraph.reading.followups.removals import as_levels
from ttgraph.reading.fragment import Figure
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import (
    limited,
)
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref


def edit_views(edit: Edit) -> None:
    old, new = edit.old, edit.new
    figure = new.figure
    if figure.measure or (figure.is_plain and not figure.period) or not old.figures:
        return
    in_percent = all(item.arg() == "percent" for item in of_kind(new.words, "share", "makes_up"))
    if figure.share and old.figure.show and in_percent and not of_kind(new.words, "of", "all"):
        edit.new = new.but(figures=(Figure(show="percent"),))
    elif edit.adds or (figure.as_base and "beside" in edit.cues):
        added = tuple(figure.over(Figure(measure)) for measure in old.measures)
        edit.old, edit.new = old.but(figures=(*old.figures, *added)), new.but(figures=())
    elif figure.share:
        _as_a_share(edit)
    elif (
        figure.show
        and not figure.base
        and not old.figure.base
        and figure.show not in ("attainment", "variance")
    ):
        _against_the_one_before(edit)
    elif figure.show and figure.base:
        shown = (
            old.figure.show
            if figure.show == "beside" and old.figure.show not in ("", "attainment")
            else figure.show
        )
        edit.old = old.with_figure(show="", base=None, grain="", back="", target=False)
        edit.new = new.with_figure(show=shown)
    elif not figure.show:
        edit.old = as_levels(old)


def _as_a_share(edit: Edit) -> None:
    """In "as a share of Peru", Peru is the whole; in "what share is Jazz", Jazz is the part."""
    old, new = as_levels(edit.old), edit.new
    named = all_conditions(new)
    part = tuple(each for each in named if each not in old.conditions)
    whole = old.conditions
    if not part and not old.groups:
        stays = [
            c
            for c in old.conditions
            if c in named or any(_is_the_whole(edit, c, w) for w in new.words)
        ]
        part, whole = tuple(c for c in old.conditions if c not in stays), tuple(stays)
        if edit.first.groups and part:
            part, whole = old.nearest, tuple(c for c in old.conditions if c not in old.nearest)
    tables = {table for each in part for table in edit.schema.tables_of(subject(each))}
    # Each member is wholly gold or not at all.
    is_all_or_none = any(Ref(table=table) in old.groups for table in tables)
    if is_all_or_none or (not part and not old.groups):
        raise Unclear("whose_share")
    edit.old, edit.new = (
        old.but(conditions=whole),
        new.with_figure(part=part).but(conditions=()),
    )


def _is_the_whole(edit: Edit, condition: Condition, word: Item) -> bool:
    return word.kind == "value" and set(word.values) <= set(values_of(condition))


def _against_the_one_before(edit: Edit) -> None:
    """A change with no base, after one figure for two periods or values, is between them."""
    old, before = edit.old, edit.before
    if not before or old != edit.first or edit.new.period:
        return
    if values_apart(old, before) and old.figure.is_plain:
        theirs, ours = (
            tuple(c for c in a.conditions if c not in b.conditions)
            for a, b in ((before, old), (old, before))
        )
        figure = Figure(limited(old.measures[0], theirs), base=limited(old.measures[0], ours))
        edit.old = old.but(
            figures=(figure,), conditions=tuple(c for c in old.conditions if c not in ours)
        )
        return
    periods = {p for said in (before, old) if (p := days_of(said.period, edit.occasion))}
    if before.but(period=old.period) == old and len(periods) == 2:
        earlier, later = sorted(periods, key=lambda period: period.start)
        edit.old = old.with_figure(base=fixed(earlier)).but(period=fixed(later))
