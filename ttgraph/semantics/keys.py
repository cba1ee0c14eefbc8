"""Finds the keys between tables: declared, defined, or inferred from names and values."""

from collections import defaultdict
from collections.abc import Iterator

from sqlglot import exp

from ttgraph.semantics.assumptions.joins import own_key
from ttgraph.semantics.definitions import Relationship
from ttgraph.semantics.joins import Edge, Path
from ttgraph.semantics.names import Words, word_class
from ttgraph.semantics.samples import SAMPLE_ROWS, table_node
from ttgraph.semantics.tables import Tables
from ttgraph.sources import Table

CONTAINED = 0.9
"""The share of a column's values that a key must hold. Real data have a few orphans."""
REPEATED = 0.01
"""The share of a key's values that may repeat by mistake. One always may."""


def find_edges(schema: Tables) -> list[Edge]:
    edges = [_defined(schema, each) for each in schema.definitions.relationships]
    if schema.definitions.only_these_keys:
        return edges
    for table in schema.catalog.tables:
        for key in table.foreign_keys:
            if schema.catalog.table(key.table):
                parent = schema.table(key.table)
                columns, references = _spelt(table, key.columns), _spelt(parent, key.references)
                many = len(references) == 1 and not _is_key(schema, parent.name, references[0])
                edges.append(Edge(table.name, columns, parent.name, references, many=many))
    unique: dict[frozenset[tuple[str, tuple[str, ...]]], Edge] = {}
    for edge in edges:
        unique.setdefault(
            frozenset([(edge.child, edge.columns), (edge.parent, edge.references)]), edge
        )
    return [*unique.values(), *_inferred(schema, edges)]


def _is_key(schema: Tables, table: str, column: str) -> bool:
    """A table's own key stays one when rows are loaded twice, so that a run names them."""
    if schema.is_unique(table, column):
        return True
    sample = schema.sample(table, column)
    is_own = not schema.key(table) and own_key(schema.table(table)) == column
    return is_own and (
        sample.repeats <= max(1, REPEATED * len(sample.values))
        or schema.samples.different_rows(schema.table(table)) == len(sample.values)
    )


def _spelt(table: Table, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(column.name if (column := table.column(name)) else name for name in names)


def _defined(schema: Tables, relationship: Relationship) -> Edge:
    child, parent = relationship.left, relationship.right
    if relationship.to_one:
        ours, theirs = zip((child[1], parent[1]), *relationship.also, strict=True)
        return Edge(child[0], ours, parent[0], theirs, "defined")
    ranks = [
        (schema.is_unique(*side), _is_key(schema, *side), schema.key(side[0]) == (side[1],))
        for side in (child, parent)
    ]
    if ranks[0] > ranks[1]:
        child, parent = parent, child
    many = not _is_key(schema, *parent)
    return Edge(child[0], (child[1],), parent[0], (parent[1],), "defined", many)


def _inferred(schema: Tables, known: list[Edge]) -> Iterator[Edge]:
    taken = {(edge.child, column) for edge in known for column in edge.columns}
    joined = {frozenset((edge.child, edge.parent)) for edge in known}
    targets = _targets(schema)
    for table in schema.catalog.tables:
        for column in table.columns:
            if (table.name, column.name) in taken or column.kind not in ("integer", "text"):
                continue
            found = [
                target
                for target in _named(schema, targets, table.name, column.name)
                if frozenset((table.name, target[0])) not in joined
                and _holds(schema, target, (table.name, column.name))
            ]
            # A view that repeats a table's key is no second thing to point at.
            found = [target for target in found if not schema.table(target[0]).is_view] or found
            if len(found) == 1:
                yield Edge(table.name, (column.name,), found[0][0], (found[0][1],), "inferred")


def _targets(schema: Tables) -> dict[Words, list[tuple[str, str]]]:
    """Each column that could be pointed at, by the names that a pointer to it would have."""
    targets: dict[Words, list[tuple[str, str]]] = defaultdict(list)
    for table in schema.catalog.tables:
        own = schema.words(table.name)
        entry = schema.definitions.tables.get(table.name)
        titles = {own, *(schema.split(alias) for alias in (entry.aliases if entry else ()))}
        for column in table.columns:
            words = schema.words(table.name, column.name)
            rest = tuple(word for word in words if word not in own)
            is_key = schema.key(table.name) == (column.name,)
            names = set()
            if is_key or set(rest) <= word_class("identifying"):
                names = {(*title, *rest) for title in titles} | titles
            if is_key:
                names |= {(*title, "id") for title in titles}
                if not set(words) <= word_class("identifying") - {"sku"}:
                    names.add(words)
            for name in names:
                targets[name].append((table.name, column.name))
    return targets


def _named(
    schema: Tables, targets: dict[Words, list[tuple[str, str]]], table: str, column: str
) -> list[tuple[str, str]]:
    """The columns that the longest ending of this one's name points at."""
    words = schema.words(table, column)
    if schema.key(table) == (column,) and set(words) - set(schema.words(table)) <= {"id"}:
        return []
    for start in range(len(words)):
        found = [target for target in targets.get(words[start:], ()) if target[0] != table]
        if found:
            return found
    return []


def _holds(schema: Tables, parent: tuple[str, str], child: tuple[str, str]) -> bool:
    if schema.column(*parent).kind != schema.column(*child).kind or not _is_key(schema, *parent):
        return False
    keys, values = schema.sample(*parent), schema.sample(*child).values
    if not keys.whole:
        return schema.is_identifier(*child)
    stored = set(keys.values)
    matched = sum(value in stored for value in values)
    # The name alone says that it points at this table, so a run reports those with no match.
    is_namesake = child[1] == parent[1] == own_key(schema.table(parent[0]))
    return matched > 0 and (is_namesake or matched >= CONTAINED * len(values))


def lead_to_same_rows(schema: Tables, one: Path, other: Path) -> bool:
    """Whether two ways up agree on the sampled rows: a clerk's store may be the till's."""
    start = table_node(schema.table(one[0].source))
    sample = exp.select("*").from_(start).limit(SAMPLE_ROWS).subquery("start")
    query = exp.select("COUNT(*)").from_(sample)
    ends = []
    for side, path in (("a", one), ("b", other)):
        source = "start"
        for number, step in enumerate(path):
            target = f"{side}{number}"
            pairs = zip(step.source_columns, step.target_columns, strict=True)
            on = [
                exp.column(a, source, quoted=True).eq(exp.column(b, target, quoted=True))
                for a, b in pairs
            ]
            query = query.join(
                table_node(schema.table(step.target)).as_(target),
                on=exp.and_(*on),
                join_type="left",
            )
            source = target
        ends.append(exp.column(one[-1].target_columns[0], source, quoted=True))
    same = exp.case().when(ends[0].eq(ends[1]), "1")
    rows = schema.samples.rows(query.select(exp.Count(this=same)).sql(schema.dialect))
    return bool(rows) and rows[0][0] == rows[0][1] > 0
