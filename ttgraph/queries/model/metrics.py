"""Holds a query to the definitions that its request names."""

import math

from sqlglot import exp

from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.dialect import written
from ttgraph.queries.model.names import formula_tree
from ttgraph.queries.model.probe import Probes
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.tree import Tree, aggregates
from ttgraph.semantics import Formula, Metric


def check_definitions(tree: Tree, task: Task, probes: Probes) -> None:
    for formula in task.formulas:
        for part in _parts(task, formula):
            if not _is_used(tree, task, part) and not _has_equal(tree, task, part, probes):
                shown = part.sql.replace('"', "")
                raise Fault(f"The query does not use the definition {part.name} = {shown}.")


def prefer_definitions(tree: Tree, task: Task, probes: Probes) -> bool:
    """Put a metric in the place of each sum that has the same total, such as an order's own.

    The metric's rows are finer, so they can be joined to what would repeat the coarser ones.
    """
    changed = False
    for metric in task.definitions.metrics.values():
        for fold in _equal_sums(tree, task, metric, probes):
            select = fold.find_ancestor(exp.Select)
            present = {o.table.name for o in tree.origins(select) if o.table} if select else set()
            if set(metric.tables) <= present and isinstance(fold.this, exp.Column):
                fold.replace(formula_tree(metric, task.definitions, tree.dialect))
                changed = True
    return changed


def _parts(task: Task, formula: Formula) -> list[Formula]:
    if isinstance(formula, Metric) and formula.ratio:
        metrics = task.definitions.metrics
        return [part for name in formula.ratio for part in _parts(task, metrics[name])]
    return [formula]


def _is_used(tree: Tree, task: Task, formula: Formula) -> bool:
    """Whether the query has the formula's columns, constants and arithmetic, in any layout."""
    read = tree.read()
    tables = {table.name for table in tree.tables()}
    for column in formula.columns:
        # COUNT(*) counts what COUNT(key) does.
        counted = column[0] in tables and _is_primary(tree, column) and tree.root.find(exp.Count)
        if not task.keys.family(column) & read and not counted:
            return False
    wanted = formula_tree(formula, task.definitions, tree.dialect)
    constants = {_constant(literal) for literal in tree.root.find_all(exp.Literal)}
    tested = [n for n in wanted.find_all(exp.Literal) if n.find_ancestor(exp.Predicate)]
    if not {_constant(literal) for literal in tested} <= constants:
        return False
    if wanted.find(exp.Distinct) and not tree.root.find(
        exp.Distinct, exp.Group, exp.In, exp.Exists
    ):
        return False
    return all(tree.root.find(kind) for kind in (exp.Mul, exp.Sub, exp.Add) if wanted.find(kind))


def _constant(literal: exp.Literal) -> object:
    return literal.name if literal.is_string else float(literal.name)


def _is_primary(tree: Tree, column: tuple[str, str]) -> bool:
    table = tree.catalog.table(column[0])
    return table is not None and table.primary_key == (column[1],)


def _has_equal(tree: Tree, task: Task, formula: Formula, probes: Probes) -> bool:
    return isinstance(formula, Metric) and bool(_equal_sums(tree, task, formula, probes))


def _equal_sums(tree: Tree, task: Task, metric: Metric, probes: Probes) -> list[exp.Expr]:
    """The sums of one column whose total over all rows is the metric's."""
    table = tree.catalog.table(metric.tables[0]) if len(metric.tables) == 1 else None
    if table is None or not metric.sql.upper().startswith("SUM"):
        return []
    found = []
    for fold in (fold for select in tree.selects() for fold in aggregates(select)):
        columns = [c for c in tree.columns(fold) if not c.find_ancestor(exp.Predicate)]
        stored = (
            tree.stored(columns[0]) if isinstance(fold, exp.Sum) and len(columns) == 1 else None
        )
        if stored is None or stored[0] is table:
            continue
        own = f"SELECT SUM({written(tree.name(stored[1].name), tree.dialect)})"
        totals = [
            probes.total(f"{head} FROM {written(tree.table_node(each), tree.dialect)}")
            for head, each in ((own, stored[0]), (f"SELECT {metric.sql}", table))
        ]
        if all(totals) and math.isclose(float(totals[0]), float(totals[1]), abs_tol=0.005):
            found.append(fold)
    return found
