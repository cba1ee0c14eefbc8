"""Questions about a syntax tree: where a column comes from, and how conditions combine."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from sqlglot import Dialect, exp

from ttgraph.sources import Catalog, Column, Table

_FOLDS_CASE = {"postgres", "redshift", "snowflake", "oracle"}


@dataclass(frozen=True, eq=False)
class Origin:
    """One thing that a SELECT reads from."""

    node: exp.Expr
    table: Table | None = None
    query: exp.Expr | None = None
    """Of a subquery or a CTE. With no table either, its columns are unknown."""
    renamed: tuple[str, ...] = ()
    """The column list after a CTE's or a subquery's name."""

    @property
    def alias(self) -> str:
        return self.node.alias_or_name

    def may_have(self, name: str) -> bool:
        if self.table:
            return self.table.column(name) is not None or name.casefold() == "rowid"
        if not isinstance(self.query, exp.Query):
            return True
        names = self.renamed or self.query.named_selects
        return "*" in names or name.casefold() in map(str.casefold, names)


class Tree:
    """A query and the catalog that its names refer to. It holds nothing that an edit outdates."""

    def __init__(self, root: exp.Query, catalog: Catalog, dialect: str) -> None:
        self.root = root
        self.catalog = catalog
        self.dialect = dialect

    def selects(self) -> list[exp.Select]:
        return list(self.root.find_all(exp.Select))

    def columns(self, under: exp.Expr | None = None) -> list[exp.Column]:
        return [c for c in (under or self.root).find_all(exp.Column, bfs=False) if not c.is_star]

    def origins(self, select: exp.Select) -> list[Origin]:
        clauses = [select.args.get("from_"), *select.args.get("joins", ())]
        return [self._origin(clause.this) for clause in clauses if clause]

    def tables(self) -> list[Table]:
        """Each table that is read, once for each time."""
        return [o.table for select in self.selects() for o in self.origins(select) if o.table]

    def candidates(self, column: exp.Column) -> list[Origin]:
        """What `column` can come from, in the nearest SELECT that has any such."""
        select = column.find_ancestor(exp.Select)
        while select is not None:
            origins = self.origins(select)
            if column.table:
                origins = [o for o in origins if o.alias.casefold() == column.table.casefold()]
            if found := [origin for origin in origins if origin.may_have(column.name)]:
                return found
            select = _around(select)
        return []

    def origin(self, column: exp.Column) -> Origin | None:
        return next(iter(self.candidates(column)), None)

    def stored(self, node: exp.Expr, depth: int = 8) -> tuple[Table, Column] | None:
        """The stored column that `node` is, through any subqueries that only pass it on."""
        node = node.unnest()
        origin = self.origin(node) if isinstance(node, exp.Column) else None
        if origin is None or not depth:
            return None
        if origin.table:
            column = origin.table.column(node.name)
            return (origin.table, column) if column else None
        inner = projection(origin, node.name)
        return self.stored(inner, depth - 1) if inner else None

    def read(self, under: exp.Expr | None = None) -> set[tuple[str, str]]:
        """The stored columns that are named, as pairs of table and column."""
        found = filter(None, map(self.stored, self.columns(under)))
        return {(table.name, column.name) for table, column in found}

    def name(self, text: str) -> exp.Identifier:
        return identifier(text, self.dialect)

    def column(self, origin: Origin, name: str) -> exp.Column:
        alias = origin.node.args.get("alias")
        return exp.Column(this=self.name(name), table=(alias or origin.node).this.copy())

    def table_node(self, table: Table) -> exp.Table:
        schema = self.name(table.schema) if table.schema else None
        return exp.Table(this=self.name(table.bare_name), db=schema)

    def _origin(self, node: exp.Expr) -> Origin:
        if isinstance(node, exp.Subquery):
            return Origin(node, None, node.unnest(), tuple(node.alias_column_names))
        if not isinstance(node, exp.Table) or not isinstance(node.this, exp.Identifier):
            return Origin(node)
        if cte := cte_named(node):
            return Origin(node, None, cte.this, tuple(cte.alias_column_names))
        qualified = self.catalog.table(f"{node.db}.{node.name}")
        return Origin(node, qualified or self.catalog.table(node.name))


def _around(select: exp.Select) -> exp.Select | None:
    """The next SELECT whose tables it can see. One in a FROM does not see its neighbours."""
    outer = select.find_ancestor(exp.Select)
    holder = select.parent if isinstance(select.parent, exp.Subquery) else None
    is_source = holder is not None and isinstance(holder.parent, exp.From | exp.Join)
    return _around(outer) if outer and is_source else outer


def identifier(text: str, dialect: str) -> exp.Identifier:
    """A name that is quoted only where the engine needs it."""
    plain = "[a-z_][a-z0-9_]*" if dialect in _FOLDS_CASE else "[A-Za-z_][A-Za-z0-9_]*"
    bare = re.fullmatch(plain, text) and text.upper() not in _keywords(dialect)
    return exp.to_identifier(text, quoted=not bare)


def cte_named(table: exp.Table) -> exp.CTE | None:
    """The CTE that `table` names, if it does."""
    inside, node = table.find_ancestor(exp.CTE), table.parent
    while node is not None and not table.db:
        clause = node.args.get("with_")
        for cte in clause.expressions if clause else ():
            named = cte.alias.casefold() == table.name.casefold()
            if named and (isinstance(cte.this, exp.SetOperation) or cte is not inside):
                return cte  # type: ignore[no-any-return]
        node = node.parent
    return None


def projection(origin: Origin, name: str) -> exp.Expr | None:
    """The expression behind one column of a subquery or a CTE."""
    if not isinstance(origin.query, exp.Select):
        return None
    names = origin.renamed or [item.alias_or_name for item in origin.query.expressions]
    for given, item in zip(names, origin.query.expressions, strict=False):
        if given.casefold() == name.casefold():
            return item.unalias()  # type: ignore[no-any-return]
    return None


def conjuncts(condition: exp.Expr | None) -> Iterator[exp.Expr]:
    """The parts of a condition that must all hold."""
    if isinstance(condition, exp.Where | exp.Having | exp.Paren):
        yield from conjuncts(condition.this)
    elif isinstance(condition, exp.And):
        yield from conjuncts(condition.this)
        yield from conjuncts(condition.expression)
    elif condition is not None:
        yield condition


def conditions(select: exp.Select) -> list[exp.Expr]:
    """What the rows of a SELECT must meet, in its joins and its WHERE."""
    clauses = [*(join.args.get("on") for join in select.args.get("joins", ()))]
    return [part for clause in (*clauses, select.args.get("where")) for part in conjuncts(clause)]


def own(select: exp.Select, *kinds: type[exp.Expr]) -> list[exp.Expr]:
    """The nodes of these kinds that belong to `select` itself, and not to a subquery of it."""
    return [node for node in select.find_all(*kinds) if node.find_ancestor(exp.Select) is select]


def aggregates(select: exp.Select) -> list[exp.Expr]:
    """The functions that fold the rows of `select`, as against those over a window."""
    return [node for node in own(select, exp.AggFunc) if not _is_windowed(node)]


def grouped_by(select: exp.Select) -> list[exp.Expr]:
    """What a SELECT groups by, with positions and aliases looked up."""
    group = select.args.get("group")
    items = select.expressions
    if group and group.args.get("all"):
        return [item.unalias() for item in items if not item.find(exp.AggFunc)]
    aliased = {item.alias.casefold(): item.this for item in items if isinstance(item, exp.Alias)}
    found = []
    for key in group.expressions if group else ():
        if key.is_int and 0 < int(key.name) <= len(items):
            key = items[int(key.name) - 1].unalias()
        elif isinstance(key, exp.Column) and not key.table:
            key = aliased.get(key.name.casefold(), key)
        found.append(key)
    return found


def _is_windowed(node: exp.Expr) -> bool:
    whole = node.parent if isinstance(node.parent, exp.Filter) else node
    return isinstance(whole.parent, exp.Window) and whole.arg_key == "this"


@cache
def _keywords(dialect: str) -> frozenset[str]:
    known = Dialect.get_or_raise(dialect).tokenizer_class.KEYWORDS
    return frozenset(keyword.split()[0] for keyword in known if keyword.strip())
