"""Makes every name in a model's SQL one that exists, where just one thing can be meant."""

import re

import sqlglot
from sqlglot import exp

from ttgraph.language import stem
from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.tree import Origin, Tree, conjuncts, cte_named
from ttgraph.semantics import Definitions, Formula, Metric
from ttgraph.sources import Table

_MAX_ROUNDS = 200


def mend_names(tree: Tree, task: Task) -> None:
    for table in list(tree.root.find_all(exp.Table)):
        if isinstance(table.this, exp.Identifier) and not cte_named(table):
            _mend_table(tree, task, table)
    task.keys.mend_joins(tree)
    for _ in range(_MAX_ROUNDS):
        unknown = next((c for c in tree.columns() if not _is_known(tree, c)), None)
        if unknown is None:
            break
        _mend_column(tree, task, unknown)
    for column in tree.columns():
        _spell(tree, task, column)


def formula_tree(formula: Formula, definitions: Definitions, dialect: str) -> exp.Expr:
    """A definition's SQL, with a ratio written out."""
    if not isinstance(formula, Metric) or not formula.ratio:
        return sqlglot.parse_one(formula.sql, read=dialect)
    top, bottom = (
        formula_tree(definitions.metrics[n], definitions, dialect) for n in formula.ratio
    )
    scale = exp.Literal.number("100.0" if formula.format == "percent" else "1.0")
    safe = exp.Nullif(this=bottom, expression=exp.Literal.number(0))
    return exp.Div(this=scale * top, expression=safe, typed=True)


def squashed(name: str) -> str:
    """A name without its case, separators or plural, as `invoice_lines` and `InvoiceLine` share."""
    return stem(re.sub(r"[\W_]+", "", name.casefold()))


def _mend_table(tree: Tree, task: Task, node: exp.Table) -> None:
    catalog = tree.catalog
    table = catalog.table(f"{node.db}.{node.name}") or catalog.table(node.name)
    if table is None:
        entries = task.definitions.tables
        near = [
            each
            for each in catalog.tables
            for names in [(each.bare_name, *getattr(entries.get(each.name), "aliases", ()))]
            if squashed(node.name) in map(squashed, names)
        ]
        if len(near) != 1:
            raise Fault(f"There is no table {node.name}.")
        table = near[0]
    if not node.alias:
        for column in tree.root.find_all(exp.Column):
            if column.table.casefold() == node.name.casefold():
                column.set("table", tree.name(table.bare_name))
                column.set("db", None)
    spelt = tree.table_node(table)
    node.set("this", spelt.this)
    node.set("db", spelt.args.get("db"))
    node.set("catalog", None)


def _is_known(tree: Tree, column: exp.Column) -> bool:
    return bool(tree.candidates(column)) or _is_alias(column)


def _is_alias(column: exp.Column) -> bool:
    """Whether `column` is the name of another item of its SELECT, or of a lambda's argument."""
    query = column.find_ancestor(exp.Select, exp.SetOperation, exp.Lambda)
    if not isinstance(query, exp.Select):
        return True
    inside = column.find_ancestor(exp.Alias)
    return not column.table and any(
        isinstance(item, exp.Alias)
        and item is not inside
        and item.alias.casefold() == column.name.casefold()
        for item in query.expressions
    )


def _mend_column(tree: Tree, task: Task, column: exp.Column) -> None:
    select = column.find_ancestor(exp.Select)
    assert select is not None
    if _is_quoted_text(column):
        column.replace(exp.Literal.string(column.name))
        return
    origins = tree.origins(select)
    owner = _owner(tree, task, column, origins)
    if owner is None:
        _expand(tree, task, column)
        return
    present = [origin for origin in origins if origin.table is owner]
    if not present and task.keys.add(tree, select, owner):
        present = [origin for origin in tree.origins(select) if origin.table is owner]
    if len(present) != 1:
        raise Fault(f"{column.name} is a column of {owner.name}, which must be joined once.")
    name = next(c.name for c in owner.columns if squashed(c.name) == squashed(column.name))
    column.replace(tree.column(present[0], name))


def _is_quoted_text(column: exp.Column) -> bool:
    compared = isinstance(column.parent, exp.EQ | exp.NEQ | exp.Like | exp.In)
    return compared and column.arg_key != "this" and not column.table and column.this.quoted


def _owner(tree: Tree, task: Task, column: exp.Column, origins: list[Origin]) -> Table | None:
    """The one table that a misplaced or misspelt column can be meant to come from."""
    wanted = squashed(column.name)
    owners = [t for t in tree.catalog.tables if wanted in (squashed(c.name) for c in t.columns)]
    qualifier = column.table.casefold()
    aliased = [o.table for o in origins if o.alias.casefold() == qualifier]
    named = [t for t in owners if t in aliased or squashed(t.bare_name) == squashed(qualifier)]
    if named or _definition(task, column.name):
        return named[0] if len(named) == 1 else None
    linked = [t for t in owners if any(c in task.columns for c in _pairs(t, wanted))]
    read = [t for t in owners if not qualifier and t in [o.table for o in origins]]
    sure = (owners, linked, read, _nearest_with_key(task, owners, wanted, origins))
    return next((found[0] for found in sure if len(found) == 1), None)


def _nearest_with_key(
    task: Task, owners: list[Table], wanted: str, origins: list[Origin]
) -> list[Table]:
    """Where several tables hold one key, any of them will do, so the nearest is taken."""
    pairs = [pair for table in owners for pair in _pairs(table, wanted)]
    if not pairs or not set(pairs) <= task.keys.family(pairs[0]):
        return []
    starts = [origin.table.name for origin in origins if origin.table]
    routes = {t: steps for t in owners if (steps := task.keys.route(starts, t.name)) is not None}
    return sorted(routes, key=lambda table: len(routes[table]))[:1]


def _pairs(table: Table, wanted: str) -> list[tuple[str, str]]:
    return [(table.name, c.name) for c in table.columns if squashed(c.name) == wanted]


def _definition(task: Task, name: str) -> Formula | None:
    given = task.definitions
    formulas: list[Formula] = [
        *given.metrics.values(),
        *given.dimensions.values(),
        *given.filters.values(),
    ]
    wanted = squashed(name)
    return next((f for f in formulas if wanted in map(squashed, (f.name, *f.aliases))), None)


def _expand(tree: Tree, task: Task, column: exp.Column) -> None:
    """Put a definition's SQL in the place of its name."""
    formula = _definition(task, column.name)
    if formula is None:
        raise Fault(f"There is no column {column.sql(tree.dialect)}.")
    if not task.is_plain(formula):
        raise Fault(f"{formula.name} can be used only in a query over metrics.")
    target: exp.Expr = column
    if isinstance(formula, Metric):
        fold = column.find_ancestor(exp.AggFunc, exp.Select)
        if isinstance(fold, exp.Sum) and fold.this is column:
            target = fold
        elif not isinstance(fold, exp.Select):
            raise Fault(f"{column.name} is not a column. It stands for {formula.sql}.")
    made = formula_tree(formula, task.definitions, tree.dialect)
    if isinstance(made, exp.Binary) and not isinstance(target.parent, exp.Alias):
        made = exp.paren(made)
    if isinstance(target.parent, exp.Select) and target.arg_key == "expressions":
        made = exp.Alias(this=made, alias=column.this.copy())
    target.replace(made)


def _spell(tree: Tree, task: Task, column: exp.Column) -> None:
    """Write a column as the catalog does, and say whose it is if several tables have one."""
    found = tree.candidates(column)
    if not found or (_is_alias(column) and column.find_ancestor(exp.Order, exp.Group, exp.Having)):
        return
    if len(found) > 1 and not column.table and all(origin.table for origin in found):
        found = _meant(tree, task, column, found)
    stored = found[0].table.column(column.name) if len(found) == 1 and found[0].table else None
    if stored:
        spelt = tree.column(found[0], stored.name)
        column.set("this", spelt.this)
        select = column.find_ancestor(exp.Select)
        if column.table or (select and len(tree.origins(select)) > 1):
            column.set("table", spelt.args["table"])


def _meant(tree: Tree, task: Task, column: exp.Column, found: list[Origin]) -> list[Origin]:
    select = column.find_ancestor(exp.Select)
    joins = select.args.get("joins", ()) if select else ()
    if any(join.args.get("using") or join.method or join.side for join in joins):
        return found
    equated = {
        side.table.casefold()
        for join in joins
        for part in conjuncts(join.args.get("on"))
        if isinstance(part, exp.EQ)
        for side in tree.columns(part)
        if side.name.casefold() == column.name.casefold()
    }
    if all(origin.alias.casefold() in equated for origin in found):
        return found[:1]
    wanted = squashed(column.name)
    linked = [o for o in found if o.table and set(_pairs(o.table, wanted)) & task.columns]
    linked = linked or [o for o in found if o.table and o.table.name in task.links.tables]
    return linked if len(linked) == 1 else found
