"""Finds a join that repeats the rows which a sum or an average reads."""

from collections.abc import Iterable

from sqlglot import exp

from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.probe import Probes
from ttgraph.queries.model.tree import Origin, Tree, aggregates, conditions, grouped_by, projection

_MAX_DEPTH = 8


def check_fan_out(tree: Tree, probes: Probes) -> None:
    for select in tree.selects():
        for fold in aggregates(select):
            if not isinstance(fold, exp.Sum | exp.Avg):
                continue
            if isinstance(fold.this, exp.Distinct) and isinstance(fold, exp.Sum):
                raise Fault(
                    "SUM(DISTINCT …) drops equal amounts. Filter with IN or EXISTS instead."
                )
            if other := repeater(tree, probes, select, amounts(fold.this)):
                raise Fault(
                    f"The join with {other} repeats rows, so {fold.sql(tree.dialect)} counts them "
                    f"more than once. Test {other} with IN or EXISTS instead, or leave it out."
                )


def amounts(node: exp.Expr) -> list[exp.Column]:
    """The columns whose values are folded, as against those that only choose rows."""

    def chooses(part: exp.Expr) -> bool:
        return isinstance(part, exp.Predicate | exp.Select)

    return [part for part in node.walk(prune=chooses) if isinstance(part, exp.Column)]


def repeater(
    tree: Tree, probes: Probes, select: exp.Select, columns: list[exp.Column], depth: int = 0
) -> str | None:
    """A table of which several rows can meet one row of `columns`, within one group."""
    origins = {origin.alias.casefold(): origin for origin in tree.origins(select)}
    start = {alias for column in columns if (alias := _alias(tree, column)) in origins}
    if not start or depth > _MAX_DEPTH:
        return None
    for column in columns:
        if found := _repeater_inside(
            tree, probes, origins.get(_alias(tree, column)), column, depth
        ):
            return found
    fixed = set(start)
    while True:
        known = _known_columns(tree, select, fixed)
        more = {
            alias
            for alias, origin in origins.items()
            if alias not in fixed and _is_one_row(tree, probes, origin, known.get(alias, set()))
        }
        if not more:
            break
        fixed |= more
    loose = (origin for alias, origin in origins.items() if alias not in fixed)
    return next((origin.table.name if origin.table else origin.alias for origin in loose), None)


def _repeater_inside(
    tree: Tree, probes: Probes, origin: Origin | None, column: exp.Column, depth: int
) -> str | None:
    inner = origin.query if origin else None
    if origin is None or not isinstance(inner, exp.Select) or _folds(inner):
        return None
    behind = projection(origin, column.name)
    if behind is None or behind.find(exp.Window):
        return None
    return repeater(tree, probes, inner, amounts(behind), depth + 1)


def _folds(select: exp.Select) -> bool:
    return bool(select.args.get("group") or select.args.get("distinct") or aggregates(select))


def _alias(tree: Tree, column: exp.Column) -> str:
    origin = tree.origin(column)
    return origin.alias.casefold() if origin else ""


def _known_columns(tree: Tree, select: exp.Select, fixed: set[str]) -> dict[str, set[str]]:
    """The columns that have one value, given a group and one row of each `fixed` origin."""
    known: dict[str, set[str]] = {}

    def has_one_value(node: exp.Expr) -> bool:
        return node.find(exp.Select) is not None or all(
            (alias := _alias(tree, c)) in fixed or c.name.casefold() in known.get(alias, ())
            for c in tree.columns(node)
        )

    def learn(nodes: Iterable[exp.Expr]) -> None:
        for node in nodes:
            named = isinstance(node, exp.Column | exp.DPipe | exp.Concat | exp.Lower | exp.Upper)
            for column in tree.columns(node) if named else ():
                known.setdefault(_alias(tree, column), set()).add(column.name.casefold())

    learn(grouped_by(select))
    tests = [test for test in conditions(select) if isinstance(test, exp.EQ)]
    pairs = [(t.this, t.expression) for t in tests] + _using(tree, select)
    for _ in range(len(pairs)):
        learn(
            [a for one, other in pairs for a, b in ((one, other), (other, one)) if has_one_value(b)]
        )
    return known


def _using(tree: Tree, select: exp.Select) -> list[tuple[exp.Expr, exp.Expr]]:
    """`USING (k)` as equations. Their columns hang under the SELECT only to be looked up."""
    origins, pairs = tree.origins(select), []
    for place, join in enumerate(select.args.get("joins", ()), 1):
        for name in (key.name for key in join.args.get("using", ())):
            for other in (o for o in origins[:place] if o.may_have(name)):
                pair = (exp.column(name, other.alias), exp.column(name, origins[place].alias))
                pair[0].parent = pair[1].parent = select
                pairs.append(pair)
    return list(pairs)


def _is_one_row(tree: Tree, probes: Probes, origin: Origin, known: set[str]) -> bool:
    if origin.table:
        names = frozenset(c.name for name in known if (c := origin.table.column(name)))
        return probes.is_unique(origin.table, names)
    inner = origin.query
    if not isinstance(inner, exp.Select):
        # Of a union, a recursive CTE or a table function, nothing can be told.
        return True
    limit = inner.args.get("limit")
    if limit and limit.text("expression") == "1":
        return True
    passed = [behind for name in known if (behind := projection(origin, name))]
    if any(behind.find(exp.Window) for behind in passed):
        return True
    if not _folds(inner):
        columns = [behind for behind in passed if isinstance(behind, exp.Column)]
        return inner.is_star or _is_keyed(tree, probes, inner, columns)
    keys = [i.unalias() for i in inner.expressions] if not aggregates(inner) else grouped_by(inner)
    spare = [key for key in keys if key not in passed]
    # Grouping by a key and by the names that go with it makes no more groups than the key alone.
    return not spare or _is_keyed(tree, probes, inner, passed, spare)


def _is_keyed(
    tree: Tree,
    probes: Probes,
    select: exp.Select,
    given: list[exp.Column] | list[exp.Expr],
    wanted: list[exp.Expr] | None = None,
) -> bool:
    """Whether `given` columns pick one row of a table, and with it all else or all `wanted`."""
    columns = [column for column in given if isinstance(column, exp.Column)]
    for origin in tree.origins(select):
        mine = [c for c in columns if _alias(tree, c) == origin.alias.casefold()]
        if not _is_one_row(tree, probes, origin, {column.name.casefold() for column in mine}):
            continue
        if wanted is not None:
            aliases = {_alias(tree, c) for key in wanted for c in tree.columns(key)}
            if aliases <= {origin.alias.casefold()}:
                return True
        elif not repeater(tree, probes, select, mine, _MAX_DEPTH):
            return True
    return False
