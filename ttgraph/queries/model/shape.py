"""Checks a query's outline against as much as the reader made of the words."""

from sqlglot import exp

from ttgraph.plans import Not
from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.fanout import amounts, repeater
from ttgraph.queries.model.probe import Probes
from ttgraph.queries.model.stand_ins import is_asked_for
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.tree import Origin, Tree, aggregates, grouped_by
from ttgraph.queries.model.words import name_words, says
from ttgraph.semantics import Ref

_NEGATIONS = (exp.Not, exp.NEQ, exp.Except, exp.Is, exp.Sub, exp.LT, exp.LTE, exp.GT, exp.Case)
_EXTREMES = (exp.Max, exp.Min, exp.Window, exp.Limit, exp.Fetch, exp.ArgMax, exp.ArgMin)


def check_shape(tree: Tree, task: Task, probes: Probes) -> None:
    for select in tree.selects():
        _check_loose_columns(tree, select)
        _check_no_key_is_summed(tree, task, select)
        _count_each_once(tree, task, probes, select)
    _check_limit(tree, task)
    _check_groups(tree, task)
    _check_subject(tree, task)
    for test in tree.root.find_all(exp.EQ):
        if test.this == test.expression and test.find(exp.Column):
            raise Fault(f"{test.this.sql()} is compared with itself.")
    _check_arithmetic(tree, task)
    negated = any(isinstance(each, Not) for each in task.tested)
    if negated and says("negation", name_words(task.text)) and not _has_negation(tree):
        raise Fault("The request leaves something out, and the query does not.")


def _has_negation(tree: Tree) -> bool:
    return any(
        (isinstance(node, _NEGATIONS) and not node.meta.get("bound"))
        or node.args.get("negate")
        or (isinstance(node, exp.Literal) and node.name == "0")
        for node in tree.root.walk()
    )


def _check_loose_columns(tree: Tree, select: exp.Select) -> None:
    """SQLite fills a column that stands beside a total from any one row, with no error."""
    folds = aggregates(select)
    if (
        select.args.get("group")
        or not folds
        or any(isinstance(f, exp.Max | exp.Min) for f in folds)
    ):
        return
    for item in select.expressions:
        column = item.unalias()
        if not isinstance(column, exp.Column) and not column.find(exp.AggFunc, exp.Select):
            column = column.find(exp.Column) or column
        origin = tree.origin(column) if isinstance(column, exp.Column) else None
        if origin and _has_many_rows(origin) and not _is_pinned(select, column):
            raise Fault(f"{column.sql()} stands beside a total, with no GROUP BY.")


def _check_no_key_is_summed(tree: Tree, task: Task, select: exp.Select) -> None:
    for fold in aggregates(select):
        columns = amounts(fold.this) if isinstance(fold, exp.Sum | exp.Avg) else []
        for table, column in filter(None, map(tree.stored, columns)):
            name = (table.name, column.name)
            if task.keys.is_key(name) and name not in task.columns:
                raise Fault(f"{table.name}.{column.name} is a key, and no amount to add up.")


def _has_many_rows(origin: Origin) -> bool:
    inner = origin.query
    if not isinstance(inner, exp.Select):
        return origin.table is not None
    return bool(inner.args.get("from_")) and not (aggregates(inner) or inner.args.get("limit"))


def _is_pinned(select: exp.Select, column: exp.Expr) -> bool:
    where = select.args.get("where")
    return where is not None and any(test.this == column for test in where.find_all(exp.EQ))


def _count_each_once(tree: Tree, task: Task, probes: Probes, select: exp.Select) -> None:
    """ "How many orders" counts each order once, however many of its lines a join brings."""
    measures = task.folds
    if len(measures) != 1 or measures[0].function != "count" or measures[0].of.column:
        return
    origins = [o for o in tree.origins(select) if o.table and o.table.name == measures[0].of.table]
    table = origins[0].table if len(origins) == 1 else None
    if table is None or len(table.primary_key) != 1 or select.args.get("having"):
        return
    key = tree.column(origins[0], table.primary_key[0])
    key.parent = select
    for fold in aggregates(select):
        counts_rows = isinstance(fold, exp.Count) and isinstance(fold.this, exp.Star)
        counts_rows |= isinstance(fold, exp.Count) and tree.stored(fold.this) == tree.stored(key)
        if counts_rows and repeater(tree, probes, select, [key]):
            fold.set("this", exp.Distinct(expressions=[key.copy()]))


def _check_limit(tree: Tree, task: Task) -> None:
    wanted, root = task.limit, tree.root
    if wanted and not root.find(*_EXTREMES):
        if not root.args.get("order"):
            raise Fault(f"The request is for the first {wanted}: use ORDER BY and LIMIT {wanted}.")
        root.limit(wanted, copy=False)
    ranks = bool(task.said.limit and task.said.order)
    ranks = ranks or any(fold.function in ("min", "max") for fold in task.folds)
    if ranks and not root.find(exp.Order, exp.Max, exp.Min, exp.ArgMax, exp.ArgMin, exp.All):
        raise Fault("The request is for the highest or lowest: use MAX, MIN or ORDER BY.")
    order = root.args.get("order")
    if order and len(task.said.order) == 1 and root.args.get("limit"):
        by_total = order.expressions[0].this.find(exp.AggFunc) or root.args.get("group")
        descending = task.said.order[0].descending
        if by_total and bool(order.expressions[0].args.get("desc")) != descending:
            raise Fault(f"The request wants the {'highest' if descending else 'lowest'} first.")


def _groups(task: Task) -> list[Ref]:
    return [group for group in task.said.groups if isinstance(group, Ref)]


def _check_groups(tree: Tree, task: Task) -> None:
    root = tree.root
    if not isinstance(root, exp.Select):
        return
    keys = grouped_by(root)
    summed = task.said.measures and all(fold.function != "distinct" for fold in task.folds)
    groups = _groups(task)
    over_time = summed and any(group.grain for group in groups) and not task.unplaced
    if (
        over_time
        and says("over_time", name_words(task.text))
        and not root.find(exp.Group, exp.Window, exp.Union)
    ):
        raise Fault("The request is for a figure in each period, and the query gives one in all.")
    each = [group for group in groups if not group.grain] if summed else []
    is_one_figure = aggregates(root) and not root.find(exp.Group, exp.Window, exp.Subquery)
    if each and is_one_figure and not task.unplaced and says("grouping", name_words(task.text)):
        name = each[0].defined or each[0].column or each[0].table
        raise Fault(f"The request is for a figure for each {name}, and the query gives one in all.")
    stored = [found for key in keys if (found := tree.stored(key))]
    plain = stored and len(stored) == len(keys) and not task.unplaced
    if plain and not any(is_asked_for(task, *found) for found in stored):
        raise Fault(f"The request does not ask for a row for each {stored[0][1].name}.")


def _check_subject(tree: Tree, task: Task) -> None:
    """The number of customers is not a number of invoices, and a name is not a key."""
    read, tables = tree.read(), tree.tables()
    counted = [fold.of for fold in task.folds if fold.function == "count"]
    broken_down = _groups(task) if task.said.measures and not task.unplaced else ()
    for rows in (*counted, *broken_down):
        table = None if rows.column else tree.catalog.table(rows.table)
        if table and table not in tables and len(table.primary_key) == 1:
            keys = task.keys.family((table.name, table.primary_key[0]))
            named = {word for _, column in read for word in name_words(column)}
            named |= {word for other in tables for word in name_words(other.name)}
            if not keys & read and not set(name_words(table.name)) & named:
                raise Fault(f"The request is about {table.name}, and the query is not.")
    shown = [found for item in tree.root.selects if (found := tree.stored(item.unalias()))]
    only_keys = shown and all(task.keys.is_key((t.name, column.name)) for t, column in shown)
    is_text = any(column.kind == "text" for _, column in shown)
    if only_keys and not is_text and says("naming", name_words(task.text)):
        raise Fault(f"The request asks for names, and the query shows only {shown[0][1].name}.")


def _scale_to_percent(tree: Tree) -> None:
    """A fraction where a percentage was asked for is a hundred times too small."""
    numbers = (node for node in tree.root.find_all(exp.Literal) if not node.is_string)
    if any(float(node.name) in (100, 0.01) for node in numbers):
        return
    items = [item.unalias() for item in tree.root.selects if item.find(exp.Div)]
    if len(items) == 1 and not items[0].find(exp.Round):
        items[0].replace(exp.Literal.number("100.0") * exp.paren(items[0].copy(), copy=False))
    elif tree.root.find(exp.Div):
        raise Fault("The request is for a percentage: multiply the fraction by 100.")


def _check_arithmetic(tree: Tree, task: Task) -> None:
    share, show, root = task.said.figure.share, task.said.figure.show, tree.root
    in_percent = "%" in task.text or says("percent", name_words(task.text))
    if (share or (show == "percent" and in_percent)) and not root.find(exp.Div, exp.Avg):
        raise Fault("The request is for a percentage, and the query divides nothing.")
    if in_percent and (share or show == "percent"):
        _scale_to_percent(tree)
    if (
        show in ("amount", "percent", "change", "variance", "growth")
        and task.windows
        and not task.unplaced
        and not root.find(exp.Sub, exp.Neg, exp.Div)
    ):
        raise Fault("The request is for a difference, and the query subtracts nothing.")
    wanted = {fold.function for fold in task.folds}
    if "avg" in wanted and not root.find(exp.Avg, exp.Div) and not task.unplaced:
        raise Fault("The request is for an average.")
