"""What a SELECT's joins and counts take for granted about keys."""

from collections.abc import Iterator
from functools import lru_cache

from sqlglot import exp

from ttgraph.semantics.assumptions.kinds import Assumption, Matched, Unique, Unrepeated
from ttgraph.semantics.assumptions.reads import Rows, Use, conjuncts
from ttgraph.semantics.definitions import Definitions
from ttgraph.semantics.names import name_words, word_class
from ttgraph.sources import Table

_ENFORCE_FOREIGN_KEYS = ("postgres", "duckdb")

Pairs = list[tuple[Use, Use]]


def keys_in(rows: Rows, dialect: str, given: Definitions, *, planned: bool) -> Iterator[Assumption]:
    """A planned query joins only tables that give each row one partner. Other SQL may not."""
    adding = [
        node for node in rows.select.find_all(exp.Sum, exp.Avg, exp.Count) if _adds(node, rows)
    ]
    counts_rows = bool(adding) or (planned and _lists_rows(rows.select))
    added = {use.alias for node in adding for use in rows.within(node)}
    for join in rows.select.args.get("joins") or ():
        pairs, others = _equalities(rows, join)
        if not pairs:
            continue
        if not planned and not _is_key([theirs for _, theirs in pairs]):
            if not _is_key([ours for ours, _ in pairs]):
                continue
            pairs = [(theirs, ours) for ours, theirs in pairs]
        key, child = tuple(theirs for _, theirs in pairs), pairs[0][0]
        among = _tests_on(key[0].alias, rows, [*others, *rows.tests], child.alias)
        entry = given.tables.get(key[0].table.name)
        if among and planned and not (entry and entry.where):
            # A customer who is in two countries would count in the figure of each.
            among = ()
        declared = key[0].table.primary_key
        is_declared = declared and {name.casefold() for name in declared} <= _names(key)
        multiplies = counts_rows and (planned or added != {key[0].alias})
        if multiplies and not is_declared and among is not None:
            yield Unique(key[0], key, among)
        is_enforced = dialect in _ENFORCE_FOREIGN_KEYS and any(
            {name.casefold() for name in foreign.columns} == _names([a for a, _ in pairs])
            for foreign in child.table.foreign_keys
        )
        if not is_enforced and key[0].alias != rows.first and not _seeks_orphans(rows, key[0]):
            yield Matched(child, tuple(pairs))
    first = next((use for use in rows.uses if use.alias == rows.first), None)
    table = rows.tables.get(rows.first)
    if adding and table and not table.primary_key and (name := own_key(table)):
        column = table.column(name)
        assert column
        mention = exp.column(name, rows.select.args["from_"].this.alias_or_name, quoted=True)
        yield Unrepeated(first or Use(mention, rows, rows.first, table, column), name)


@lru_cache(maxsize=1024)
def own_key(table: Table) -> str:
    """The column whose name says that it is the table's key, as `id` and `order_id` do."""
    own = set(name_words(table.bare_name, frozenset()))
    for column in table.columns:
        words = name_words(column.name, frozenset())
        rest = [word for word in words if word not in own]
        is_named = len(rest) == 1 and rest[0] in word_class("identifiers")
        if is_named and (rest == ["id"] or len(words) > 1):
            return column.name
    return ""


def _names(uses: "tuple[Use, ...] | list[Use]") -> set[str]:
    return {use.column.name.casefold() for use in uses}


def _is_key(uses: list[Use]) -> bool:
    table = uses[0].table
    return _names(uses) == {name.casefold() for name in table.primary_key or [own_key(table)]}


def _adds(node: exp.Expr, rows: Rows) -> bool:
    return node.parent_select is rows.select and not isinstance(node.this, exp.Distinct)


def _lists_rows(select: exp.Select) -> bool:
    merged = select.args.get("distinct") or select.args.get("group")
    aggregated = any(output.find(exp.AggFunc) for output in select.expressions)
    return not merged and not aggregated and not select.find_ancestor(exp.In, exp.Exists)


def _equalities(rows: Rows, join: exp.Join) -> tuple[Pairs, list[exp.Expr]]:
    """Each column of an earlier table with its equal in the joined one, and the other tests."""
    alias, pairs, others = join.this.alias_or_name.casefold(), [], []
    for test in conjuncts(join.args["on"]) if join.args.get("on") else ():
        sides = [use for use in rows.within(test) if use.node.parent is test]
        sides.sort(key=lambda use: use.alias == alias)
        if isinstance(test, exp.EQ) and [use.alias == alias for use in sides] == [False, True]:
            pairs.append((sides[0], sides[1]))
        else:
            others.append(test)
    for name in join.args.get("using") or ():
        holders = [
            Use(exp.column(column.name, called, quoted=True), rows, called, table, column)
            for called, table in rows.tables.items()
            if (column := table.column(name.name))
        ]
        joined = [use for use in holders if use.alias == alias]
        if joined and holders[0] is not joined[0]:
            pairs.append((holders[0], joined[0]))
    return (pairs, others) if len({ours.alias for ours, _ in pairs}) == 1 else ([], [])


def _tests_on(
    alias: str, rows: Rows, tests: list[exp.Expr], child: str
) -> tuple[exp.Expr, ...] | None:
    """The tests on that table alone. None if a range picks each row's partner, as by its dates."""
    own = []
    for test in tests:
        aliases = {use.alias for use in rows.within(test)}
        if aliases == {alias} and not test.find(exp.Select):
            own.append(test)
        elif {alias, child} <= aliases and test.find(exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between):
            return None
    return tuple(own)


def _seeks_orphans(rows: Rows, key: Use) -> bool:
    return any(isinstance(u.node.parent, exp.Is) for u in rows.uses if u.name == key.name)
