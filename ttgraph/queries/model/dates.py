"""Holds a model's SQL to the periods that code worked out, and keeps their dates out of it."""

import re
from datetime import date

from sqlglot import exp

from ttgraph.language import Period
from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.dialect import TODAY
from ttgraph.queries.model.ranges import (
    Bound,
    between,
    bounds,
    date_column,
    has_other_dates,
    normalise_dates,
)
from ttgraph.queries.model.task import Task, Window
from ttgraph.queries.model.tree import Tree, conditions, conjuncts
from ttgraph.queries.model.words import says
from ttgraph.semantics import ColumnName


def hold_to_periods(tree: Tree, task: Task) -> ColumnName | None:
    """Mend the query's periods, or raise. The answer is the date column that they apply to."""
    days = {w.parameter(day): day for w in task.windows for day in (w.period.start, w.period.end)}
    normalise_dates(tree, days)
    asked = [window for window in task.windows if window.asked]
    if task.names_no_period and not _event_time(tree, task):
        asked = []
    if any(parameter.name == TODAY for parameter in tree.root.find_all(exp.Placeholder)):
        # In "days until today", today is a date to count from, and no period.
        asked = [
            w for w in asked if w.period != Period.of("day", task.occasion.as_of) or bounds(tree)
        ]
    if len(asked) == 1 and not _is_exact(tree, task, asked[0]):
        _impose(tree, task, asked[0])
    _check(tree, task, asked)
    times = [tree.stored(bound.node.this) for bound in bounds(tree)] if asked else []
    _write_parameters(tree, task, days)
    return next(((found[0].name, found[1].name) for found in times if found), None)


def _event_time(tree: Tree, task: Task) -> ColumnName | None:
    times = [time for table in tree.tables() if (time := task.planner.event_time(table.name))]
    return task.event_time if task.event_time in times else next(iter(times), None)


def _edges(windows: list[Window]) -> set[date]:
    return {day for window in windows for day in (window.period.start, window.period.end)}


def _sides(window: Window) -> set[tuple[bool, date]]:
    """The bounds that a period needs: whether each is the lower, and its day."""
    return {(lower, day) for lower, day in ((True, window.lower), (False, window.upper)) if day}


def _is_exact(tree: Tree, task: Task, window: Window) -> bool:
    found = {(bound.is_lower, bound.day) for bound in bounds(tree)}
    # A month or a quarter picked out beside the period is the model's own reading of it.
    loose = any(_tests_a_part(tree, c) for s in tree.selects() for c in conditions(s))
    return _sides(window) <= found and not loose and not _on_another_date(tree, task)


def _tests_a_part(tree: Tree, condition: exp.Expr) -> bool:
    """Whether a condition holds a date against constants in some way that is not a bound."""
    columns = tree.columns(condition)
    dated = bool(columns) and all(date_column(tree, column) for column in columns)
    single = len({column.sql() for column in columns}) == 1
    return dated and single and not condition.meta.get("bound") and not condition.find(exp.Is)


def _on_another_date(tree: Tree, task: Task) -> bool:
    """Whether a bound is on a date that nobody asked for, where the definitions name the date."""
    for bound in bounds(tree):
        stored = tree.stored(bound.node.this)
        entry = task.definitions.tables.get(stored[0].name) if stored else None
        if stored and entry and entry.time:
            used = (stored[0].name, stored[1].name)
            if used != entry.time and used not in task.columns and not task.unplaced:
                return True
    return False


def _impose(tree: Tree, task: Task, window: Window) -> None:
    """Put the period in place of the query's own tests of the date, where that is safe."""
    if _is_named(tree, window):
        return
    tests = [
        (select, condition)
        for select in tree.selects()
        for condition in conjuncts(select.args.get("where"))
        if condition.meta.get("bound") or _tests_a_part(tree, condition)
    ]
    elsewhere = len(bounds(tree)) > sum(bool(c.meta.get("bound")) for _, c in tests)
    refined = says("time", task.unplaced) or says("comparison", task.unplaced)
    if (tests and refined and not _is_sloppy(tree, window)) or (
        not tests and has_other_dates(tree)
    ):
        return
    places = {(id(select), tree.columns(condition)[0].sql()) for select, condition in tests}
    if elsewhere or len(places) > 1:
        return
    if tests and not _on_another_date(tree, task):
        place: tuple[exp.Select, exp.Column] | None = tests[0][0], tree.columns(tests[0][1])[0]
    else:
        place = _place_for_period(tree, task)
    if place is None:
        return
    for select in {id(select): select for select, _ in tests}.values():
        rest = [c for c in conjuncts(select.args["where"]) if not any(c is t for _, t in tests)]
        select.set("where", exp.Where(this=exp.and_(*rest, copy=False)) if rest else None)
    place[0].where(between(place[1], window.lower, window.upper), copy=False)


def _is_sloppy(tree: Tree, window: Window) -> bool:
    """Whether the query means just this period, but gives it no end or one that is a day out."""
    found = bounds(tree)
    if any(_tests_a_part(tree, c) for select in tree.selects() for c in conditions(select)):
        return False
    ends = [bound.day for bound in found if not bound.is_lower]
    starts = [bound.day for bound in found if bound.is_lower]
    return starts == [window.lower] and all(abs(end - window.period.end).days <= 1 for end in ends)


def _place_for_period(tree: Tree, task: Task) -> tuple[exp.Select, exp.Column] | None:
    """The one SELECT that reads the events, and their date. With several, the model must say."""
    time = _event_time(tree, task)
    table = tree.catalog.table(time[0]) if time else None
    if time is None or table is None or not task.date_of(table.name):
        return None
    selects = [
        select
        for select in tree.selects()
        for origin in tree.origins(select)
        if origin.table and task.planner.event_time(origin.table.name) == time
    ]
    select = selects[0]
    if any(other is not select for other in selects):
        return None
    if any(join.side for join in select.args.get("joins", ())):
        return None
    if table not in [origin.table for origin in tree.origins(select)]:
        task.keys.add(tree, select, table)
    origins = [origin for origin in tree.origins(select) if origin.table is table]
    return (select, tree.column(origins[0], time[1])) if len(origins) == 1 else None


def _is_named(tree: Tree, window: Window) -> bool:
    """Whether the period stands in some other form, such as a year in a column of numbers."""
    start, grain = window.period.start, window.period.grain
    label = {"year": f"{start:%Y}", "month": f"{start:%Y-%m}"}.get(grain)
    if any(p.name == f"{window.name}_start" for p in tree.root.find_all(exp.Placeholder)):
        tests = [c for select in tree.selects() for c in conditions(select)]
        return not any(_tests_a_part(tree, test) and test.find(exp.Placeholder) for test in tests)
    if label is None or (grain == "year" and start.month != 1):
        return False
    return any(
        literal.name == label and literal.find_ancestor(exp.Predicate)
        for literal in tree.root.find_all(exp.Literal)
    )


def _check(tree: Tree, task: Task, asked: list[Window]) -> None:
    found = bounds(tree)
    sides = {(bound.is_lower, bound.day) for bound in found}
    loosely = says("time", task.unplaced)
    if tree.root.find(exp.Group, exp.Case, exp.Window):
        # Periods that touch may be read as one, and then be told apart.
        inner = {w.lower for w in asked} & {w.upper for w in asked}
        sides |= {(is_lower, day) for day in inner if day for is_lower in (True, False)}
    for window in asked:
        missing = _sides(window) - sides
        refined = loosely and any(_is_near(bound, window) for bound in found)
        if missing and not refined and not _is_named(tree, window) and not _spelt(tree, window):
            raise Fault(f"The query does not keep to {window.period.label()}. {_how(task, window)}")
    for bound in found:
        near = loosely and any(_is_near(bound, window) for window in task.windows)
        defined = any(f"'{bound.day.year}" in formula.sql for formula in task.formulas)
        typed = task.names_no_period and str(bound.day.year) in task.text
        if bound.day not in _edges(task.windows) and not (near or defined or typed):
            raise Fault(f"The date {bound.day} is not in the request.")


def _is_near(bound: Bound, window: Window) -> bool:
    return abs(bound.day.year - window.period.start.year) <= 1


def _spelt(tree: Tree, window: Window) -> bool:
    """Whether fixed years are given as numbers, as a table with a column of years needs."""
    numbers = {n.name for n in tree.root.find_all(exp.Literal) if re.fullmatch(r"\d{4}", n.name)}
    years = {str(window.period.start.year), str(window.period.last_day.year)}
    whole = window.period.start.strftime("%m%d") == window.period.end.strftime("%m%d") == "0101"
    undated = not any(date_column(tree, column) for column in tree.columns())
    return (whole or undated) and years <= numbers


def condition_for(task: Task, window: Window) -> str:
    """The test that a model is told to write for a period."""
    column = ".".join(task.event_time) if task.event_time else "date"
    tests = [
        f"{column} {operator} :{window.parameter(day)}"
        for operator, day in ((">=", window.lower), ("<", window.upper))
        if day
    ]
    return " AND ".join(tests)


def _how(task: Task, window: Window) -> str:
    return f"Use {condition_for(task, window)}."


def _write_parameters(tree: Tree, task: Task, days: dict[str, date]) -> None:
    """Dates that move become parameters, and the parameters of fixed periods become dates."""
    for bound in bounds(tree):
        # One day may end one period and start another. The next run's periods need not touch.
        windows = sorted(
            (w for w in task.windows if bound.day in (w.period.start, w.period.end)),
            key=lambda w: (bound.day != (w.lower if bound.is_lower else w.upper), not w.asked),
        )
        if windows and windows[0].phrase is not None:
            bound.node.expression.replace(exp.Placeholder(this=windows[0].parameter(bound.day)))
    for parameter in list(tree.root.find_all(exp.Placeholder)):
        tested = (
            tree.stored(parameter.parent.this)
            if isinstance(parameter.parent, exp.Predicate)
            else None
        )
        if parameter.name in days and tested and tested[1].kind in ("integer", "number"):
            raise Fault(f"{tested[1].name} holds numbers, and :{parameter.name} is a date.")
        if parameter.name in task.bindings:
            continue
        if parameter.name not in days:
            raise Fault(f"There is no parameter :{parameter.name}.")
        day = exp.Literal.string(days[parameter.name].isoformat())
        parameter.replace(day if tree.dialect == "sqlite" else exp.cast(day, "date"))
