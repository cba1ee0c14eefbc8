"""Joins by the key graph: adding a table that is missing, and redoing joins on the wrong keys."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sqlglot import exp

from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.tree import Origin, Tree, aggregates, conditions, conjuncts, own
from ttgraph.semantics import ColumnName, Refusal
from ttgraph.sources import Table

if TYPE_CHECKING:
    from ttgraph.semantics import Joins, Step


class Keys:
    def __init__(self, joins: "Joins") -> None:
        self._joins = joins
        self._families: dict[ColumnName, set[ColumnName]] = {}
        for edge in joins.edges:
            for column, key in zip(edge.columns, edge.references, strict=True):
                pair = [(edge.child, column), (edge.parent, key)]
                family = set(pair).union(*(self._families.get(end, ()) for end in pair))
                self._families.update(dict.fromkeys(family, family))

    def family(self, column: ColumnName) -> set[ColumnName]:
        """The columns that hold the same key as `column`, itself among them."""
        return self._families.get(column, {column})

    def is_key(self, column: ColumnName) -> bool:
        return column in self._families

    def route(self, starts: Sequence[str], goal: str) -> "tuple[Step, ...] | None":
        """The shortest way to `goal` from any of `starts`, if just one way is plain."""
        routes = []
        for start in starts:
            try:
                routes.append(self._joins.path(start, goal))
            except Refusal:
                continue
        return min(routes, key=len, default=None)

    def join(
        self, tree: Tree, select: exp.Select, goal: Table, node: exp.Expr | None = None
    ) -> bool:
        """Join `goal` to `select`, with any tables between. False if there is no plain way."""
        present = {o.table.name: o for o in tree.origins(select) if o.table}
        steps = self.route(list(present), goal.name)
        if steps is None:
            return False
        for step in steps:
            table = tree.catalog.table(step.target)
            if table is None or step.target in present:
                continue
            joined = Origin(node if node and table is goal else tree.table_node(table), table)
            present[step.target] = joined
            child, parent = present[step.edge.child], present[step.edge.parent]
            pairs = zip(step.edge.columns, step.edge.references, strict=True)
            on = exp.and_(*(tree.column(child, a).eq(tree.column(parent, b)) for a, b in pairs))
            select.append("joins", exp.Join(this=joined.node, on=on))
        return True

    def add(self, tree: Tree, select: exp.Select, goal: Table) -> bool:
        """As `join`, unless more rows would change what the SELECT counts or lists."""
        steps = self.route([o.table.name for o in tree.origins(select) if o.table], goal.name)
        folds = aggregates(select)
        counts = any(isinstance(f, exp.Count) and not f.find(exp.Distinct) for f in folds)
        if steps is None or (counts and not all(step.up for step in steps)):
            return False
        return self.join(tree, select, goal)

    def mend_joins(self, tree: Tree) -> None:
        for select in tree.selects():
            if flaw := self._flaw(tree, select):
                self._redo(tree, select, flaw)

    def _flaw(self, tree: Tree, select: exp.Select) -> str:
        joins = select.args.get("joins", ())
        for condition in conditions(select) if joins else ():
            if _is_link(condition) and not self._is_sound(tree, condition):
                return f"The join on {condition.sql()} does not follow a key."
        origins = tree.origins(select)
        tied = {
            column.table.casefold() or getattr(tree.origin(column), "alias", "").casefold()
            for condition in conditions(select)
            if len(columns := tree.columns(condition)) > 1
            for column in columns
        }
        # Distinct counts of unrelated tables come out right with no key at all.
        folds = aggregates(select)
        harmless = folds and not conditions(select) and all(f.find(exp.Distinct) for f in folds)
        if len(origins) > 1 and all(o.table for o in origins) and not harmless:
            for join, origin in zip(joins, origins[1:], strict=True):
                deliberate = join.args.get("using") or join.method
                if not deliberate and origin.alias.casefold() not in tied:
                    return f"{origin.alias} is joined on no key."
        return ""

    def _is_sound(self, tree: Tree, link: exp.Expr) -> bool:
        sides = (link.this, link.expression)
        if not all(tree.candidates(side) for side in sides):
            return not isinstance(link.find_ancestor(exp.Join, exp.Where), exp.Join)
        ends = [(found[0].name, found[1].name) for found in map(tree.stored, sides) if found]
        if len(ends) < 2 or not all(map(self.is_key, ends)):
            return True
        return ends[1] in self.family(ends[0])

    def _redo(self, tree: Tree, select: exp.Select, flaw: str) -> None:
        origins, joins = tree.origins(select), select.args["joins"]
        tables = [origin.table for origin in origins if origin.table]
        if len({t.name for t in tables}) < len(origins) or any(join.side for join in joins):
            raise Fault(flaw)
        rest = [part for join in joins for part in conjuncts(join.args.get("on"))]
        rest += conjuncts(select.args.get("where"))
        rest = [part for part in rest if not _is_link(part) or self._is_filter(tree, part)]
        select.set("joins", None)
        select.set("where", exp.Where(this=exp.and_(*rest)) if rest else None)
        waiting = dict(zip(tables[1:], origins[1:], strict=True))
        while waiting:
            present = [o.table.name for o in tree.origins(select) if o.table]
            routes = {t: steps for t in waiting if (steps := self.route(present, t.name))}
            if not routes:
                raise Fault(flaw)
            nearest = min(routes, key=lambda table: len(routes[table]))
            self.join(tree, select, nearest, waiting.pop(nearest).node)
        if own(select, exp.Star) and not aggregates(select):
            raise Fault(flaw)

    def _is_filter(self, tree: Tree, link: exp.Expr) -> bool:
        """Whether two columns are compared as a condition of its own, such as two cities."""
        ends = [tree.stored(side) for side in (link.this, link.expression)]
        return all(end and not self.is_key((end[0].name, end[1].name)) for end in ends)


def _is_link(condition: exp.Expr) -> bool:
    sides = (condition.this, condition.expression) if isinstance(condition, exp.EQ) else (None,)
    return all(isinstance(side, exp.Column) for side in sides)
