"""The last pass: totals, the order of the rows, the limit, and each value as it is shown."""

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.cells import Tables
from ttgraph.plans.context import Context
from ttgraph.plans.dialects import not_null, ordered
from ttgraph.plans.parts import walk
from ttgraph.plans.rows import Grouping, Rows, Test
from ttgraph.plans.statement import column, named, select_from
from ttgraph.plans.subsets import Cells
from ttgraph.plans.terms import CYCLES, Terms, holds_numbers
from ttgraph.plans.windows import has_window, is_time
from ttgraph.semantics import UNSORTED, Ref, Refusal, Schema

Output = tuple[exp.Select, list[exp.Expr]]


def measured(tables: Tables, plan: a.Plan, root: Context) -> Output:
    """The query with no columns yet, and the expression of each column."""
    terms = tables.statement.terms
    order = plan.order or usual_order(terms.schema, plan)
    sorts = [each.by for each in order if isinstance(each.by, a.Measure)]
    measures = list(dict.fromkeys((*plan.measures, *sorts)))
    context = root.regrouped(plan.groups).but(
        ranked=plan.limit is not None and not plan.ranks_missing
    )
    cells, level = tables.cells(context, measures, plan.keep), None
    if plan.totals:
        cells, level = _with_totals(tables, plan, context, measures, cells)
    values = dict(zip(measures, cells.values, strict=True))
    others = [cells.keys[group][1] for group in plan.groups if isinstance(group, a.Top)]
    keys = [(node, False) for node in ([] if level is None else [level]) + others]
    for each in order:
        if isinstance(each.by, a.Measure):
            keys.append((values[each.by], each.descending))
        elif each.by in plan.groups:
            keys.append((cells.keys[each.by][0], each.descending))
        else:
            name = getattr(each.by, "column", "") or getattr(each.by, "defined", "") or "something"
            raise Refusal(f"It is sorted by {name}, which it is not grouped by.")
    keys += [(node, False) for nodes in cells.keys.values() for node in nodes]
    if plan.groups:
        descending = dict(reversed(keys))
        nodes = (node for node in dict.fromkeys(node for node, _ in keys) if not node.is_number)
        cells.query.order_by(*(ordered(n, descending=descending[n]) for n in nodes), copy=False)
    shown = [
        values[each]
        if isinstance(each, a.Measure)
        else _shown(terms, plan, each, cells.keys[each][0])
        for each in plan.columns
    ]
    if others:
        mask = exp.convert(0) if level is None else level
        is_other = exp.or_(*(flag.eq(1) for flag in others))
        level = exp.case().when(is_other, exp.convert(-1) - mask).else_(mask)
    return _limited(cells.query, plan), [*shown, *([] if level is None else [level])]


def usual_order(schema: Schema, plan: a.Plan) -> tuple[a.Order, ...]:
    for part in walk(plan.keep, past=lambda each: not isinstance(each, a.Measure)):
        if isinstance(part, a.Window) and part.ranks:
            return (*(a.Order(group, descending=False) for group in part.within), *part.order)
    times = [g for g in plan.groups if is_time(schema, g) or isinstance(g, a.Cohort)]
    if times and not plan.limit:
        return tuple(a.Order(group, descending=False) for group in times)
    first = plan.measures[0]
    return (a.Order(first, descending=not (isinstance(first, a.Window) and first.ranks)),)


def _with_totals(
    tables: Tables, plan: a.Plan, context: Context, measures: list[a.Measure], detail: Cells
) -> tuple[Cells, exp.Expr]:
    """The rows of every level in one step, and the column that tells the levels apart."""
    if plan.keep or plan.limit is not None:
        raise Refusal(
            "A total under a cut list would not match its rows. Ask for the top few with the "
            "rest as Other, or for the total apart."
        )
    statement = tables.statement
    names, level = [statement.name("value") for _ in measures], statement.name("level")
    # A rank or a running figure says nothing of a total.
    plain = [measure for measure in measures if not has_window(measure)]
    shown = [each for each in plan.columns if not isinstance(each, a.Measure)]
    branches = []
    for groups in dict.fromkeys((plan.groups, *plan.totals)):
        whole = groups == plan.groups
        cells = detail if whole else tables.cells(context.regrouped(groups), plain, ())
        values = dict(zip(measures if whole else plain, cells.values, strict=True))
        columns: list[exp.Expr] = []
        for group in plan.groups:
            keys = statement.keys(group)
            columns += map(named, cells.keys.get(group, [exp.Null()] * len(keys)), keys)
        columns += map(named, (values.get(measure, exp.Null()) for measure in measures), names)
        mask = sum(1 << at for at, group in enumerate(shown) if group not in groups)
        branches.append(cells.query.select(*columns, named(exp.convert(mask), level)))
    step = statement.step("levels", exp.union(*branches, distinct=False))
    found = {group: [column(name, step) for name in statement.keys(group)] for group in plan.groups}
    return Cells(select_from(step), found, [column(n, step) for n in names]), column(level, step)


def _shown(terms: Terms, plan: a.Plan, group: a.Group, key: exp.Expr) -> exp.Expr:
    if isinstance(group, a.Cycle) and group.unit in CYCLES:
        case = exp.Case(this=key.copy())
        for place, name in enumerate(CYCLES[group.unit], start=1):
            case = case.when(exp.convert(place), exp.convert(name), copy=False)
        return case
    if isinstance(group, Ref | a.Cohort) and group.grain:
        return terms.label(key, "day" if plan.first_days else group.grain)
    return key.copy()


def _limited(query: exp.Select, plan: a.Plan) -> exp.Select:
    if plan.limit is not None:
        query.limit(plan.limit, copy=False)
    return query.offset(plan.offset, copy=False) if plan.offset else query


def listing(tables: Tables, plan: a.Plan, root: Context) -> Output:
    statement, terms, schema = tables.statement, tables.statement.terms, tables.statement.schema
    refs = [each for each in (*plan.groups, *(o.by for o in plan.order)) if isinstance(each, Ref)]
    if len(refs) < len(plan.groups) + len(plan.order):
        raise Refusal("It does not say what to measure or to list. Name a metric or a column.")
    read = [table for ref in refs for table in schema.tables_of(ref)]
    base = schema.lowest(read or (schema.tables_of(plan.time) if plan.time else []), statement.via)
    placing = tables.placing(root.but(groups=tuple(r for r in refs if not r.grain)), base)
    block = placing.block()
    held = {ref: placing.held(ref) for ref in refs}
    reached = {ref: Grouping((terms.shown(h),), schema.tables_of(h)) for ref, h in held.items()}
    tests = list(block.tests)
    if block.date and block.days:
        tests.append(Test(terms.during(block.date, block.days), schema.tables_of(block.date)))
    rows = Rows(statement, base)
    rows.add(tests, list(reached.values()))
    nodes = {ref: rows.group(grouping)[0] for ref, grouping in reached.items()}
    sorts = [_sort_key(terms, held[ref]) for ref in refs[len(plan.groups) :]]
    for node in sorts[:1] if plan.limit is not None else ():
        rows.require(not_null(node))
    query = rows.select([])
    shown = [nodes[each].copy() for each in plan.columns if isinstance(each, Ref)]
    if plan.distinct and not sorts:
        query.distinct(copy=False)
    elif plan.distinct:
        query.group_by(*(node.copy() for node in shown), copy=False)
        picks = (exp.Max if order.descending else exp.Min for order in plan.order)
        sorts = [n if n in shown else pick(this=n) for pick, n in zip(picks, sorts, strict=True)]
    order = [ordered(n, descending=o.descending) for n, o in zip(sorts, plan.order, strict=True)]
    if plan.limit is not None and not plan.distinct:
        order += [ordered(terms.column(base, name), descending=False) for name in schema.key(base)]
    return _limited(query.order_by(*order, copy=False) if order else query, plan), shown


def _sort_key(terms: Terms, ref: Ref) -> exp.Expr:
    if is_time(terms.schema, ref) and not ref.grain:
        return terms.moment(ref) if terms.form(ref) in UNSORTED else terms.shown(ref)
    return terms.number(ref) if holds_numbers(terms.schema, ref) else terms.shown(ref)
