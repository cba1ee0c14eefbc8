"""Holds a query to the definitions that its request names."""

from sqlglot import exp

from ttgraph.queries.model.attempt import Fault, Unanswerable
from ttgraph.queries.model.names import formula_tree
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.tree import Tree
from ttgraph.semantics import Formula, Metric


def check_sql_can_say_it(task: Task) -> None:
    """No check can tell whether SQL reads a balance or a formula as it is defined."""
    for formula in (formula for formula in task.formulas if not task.is_plain(formula)):
        raise Unanswerable(f"The model wrote no sound query for the metric {formula.name}.")


def check_definitions(tree: Tree, task: Task) -> None:
    for formula in (*task.formulas, *task.always([table.name for table in tree.tables()])):
        for part in _parts(task, formula):
            if not _is_used(tree, task, part):
                shown = part.sql.replace('"', "")
                raise Fault(f"The query does not use the definition {part.name} = {shown}.")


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
