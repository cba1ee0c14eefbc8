"""Which rows of each table lie inside a limit such as `country = Germany`.

A table is *inside* if its rows hold the limit's value, or lead up to it by keys: customers, their
orders, and the lines of those. A table that such rows point at, as products, is a *lookup*, and
keeps the rows that are pointed at. Any other table cannot be limited.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlglot import exp

from ttgraph.errors import InputError
from ttgraph.semantics.definitions import Dimension, name_key
from ttgraph.semantics.joins import Edge
from ttgraph.semantics.refusal import Refusal
from ttgraph.semantics.samples import table_node
from ttgraph.semantics.schema import Schema

MOST_VALUES = 1000
PARAMETER = "ttgraph_within_"

_Value = str | int | float


@dataclass(frozen=True)
class Limit:
    name: str
    values: tuple[_Value, ...]
    tests: Mapping[str, str]
    """For each table that holds the value itself: the condition on its rows."""
    via: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name} = {', '.join(map(str, self.values))}"


class Limits:
    def __init__(self, schema: Schema, within: Mapping[str, Any]) -> None:
        self.schema = schema
        self.params: dict[str, _Value] = {}
        self.each = [self._limit(str(name), given) for name, given in within.items()]
        self._own = cache(self._own_conditions)
        self.condition = cache(self._condition)

    def __str__(self) -> str:
        return " and ".join(map(str, self.each))

    def is_inside(self, table: str) -> bool:
        return len(self._own(table)) == len(self.each)

    def rows_of(self, table: str, condition: str, columns: str = "*") -> str:
        source = table_node(self.schema.table(table)).sql(self.schema.dialect)
        return f"SELECT {columns} FROM {source} WHERE {condition}"

    def _condition(self, table: str, below: frozenset[str] = frozenset()) -> str | None:
        """What the rows of `table` must meet, or None if it cannot be limited."""
        own = self._own(table)
        if self.is_inside(table):
            return " AND ".join(own)
        edges = [
            edge
            for edge in self.schema.joins.edges
            if edge.parent == table and not edge.many and edge.child not in below | {table}
        ]
        pointers = [
            self._among(table, edge.references, edge.child, edge.columns, condition)
            for edge in [e for e in edges if self.is_inside(e.child)] or edges
            if (condition := self.condition(edge.child, below | {table}))
        ]
        return " AND ".join([*own, f"({' OR '.join(pointers)})"]) if pointers else None

    def _own_conditions(self, table: str) -> list[str]:
        return [found for limit in self.each if (found := self._upwards(table, limit))]

    def _upwards(self, table: str, limit: Limit) -> str | None:
        joins = self.schema.joins
        above = sorted(
            (joins.distance(table, holder) or 0, holder)
            for holder in limit.tests
            if joins.is_above(holder, table, limit.via)
        )
        if not above:
            return None
        holder = above[0][1]
        try:
            path = joins.path(table, holder, limit.via) if holder != table else ()
        except Refusal:
            return None  # Of two ways to the value, neither may be guessed.
        condition = limit.tests[holder]
        for edge in (step.edge for step in reversed(path)):
            condition = self._child_of(edge, condition)
        return condition

    def _child_of(self, edge: Edge, condition: str) -> str:
        return self._among(edge.child, edge.columns, edge.parent, edge.references, condition)

    def _among(
        self, table: str, columns: tuple[str, ...], other: str, theirs: tuple[str, ...], test: str
    ) -> str:
        rows = self.rows_of(other, test, self._columns(other, theirs))
        return f"({self._columns(table, columns)}) IN ({rows})"

    def _columns(self, table: str, columns: tuple[str, ...]) -> str:
        bare = self.schema.table(table).bare_name
        named = (exp.column(name, bare, quoted=True) for name in columns)
        return ", ".join(column.sql(self.schema.dialect) for column in named)

    def _limit(self, name: str, given: Any) -> Limit:
        values = list(given) if isinstance(given, list | tuple | set | frozenset) else [given]
        if not 0 < len(values) <= MOST_VALUES or not all(isinstance(v, _Value) for v in values):
            raise InputError(
                f"`within` has no usable value for {name}.",
                f"Give a stored value, or a list of up to {MOST_VALUES:,}.",
            )
        if dimension := self._dimension(name):
            stored = {alias: v for v, aliases in dimension.values.items() for alias in aliases}
            values = [v if v in dimension.values else stored.get(v, v) for v in values]
            holders = {h.tables[0]: h.sql for h in dimension.holders if len(h.tables) == 1}
        else:
            holders = {t: self._columns(t, (c,)) for t, c in self._columns_named(name)}
        if not holders:
            raise InputError(
                f"`within` names {name}, which is no column and no dimension of one table.",
                "Name one of the definitions' dimensions, or write table.column.",
            )
        names = [f"{PARAMETER}{len(self.params) + number}" for number in range(len(values))]
        self.params |= dict(zip(names, values, strict=True))
        listed = ", ".join(f":{each}" for each in names)
        tests = {table: f"({sql}) IN ({listed})" for table, sql in holders.items()}
        return Limit(name, tuple(values), tests, dimension.via if dimension else ())

    def _dimension(self, name: str) -> Dimension | None:
        for dimension in self.schema.definitions.dimensions.values():
            if name_key(name) in map(name_key, (dimension.name, *dimension.aliases)):
                return dimension
        return None

    def _columns_named(self, name: str) -> list[tuple[str, str]]:
        schema = self.schema
        owner, _, wanted = name.rpartition(".")
        if not (table := schema.catalog.table(owner)):
            wanted = name
        held = [
            (each, column.name)
            for each in ([table] if table else schema.catalog.tables)
            for column in each.columns
            if name_key(column.name) == name_key(wanted)
        ]
        found = [(t.name, c) for t, c in [pair for pair in held if not pair[0].is_view] or held]
        # A tenant's key means the same in every table. A customer's country is not a supplier's.
        if len(found) > 1 and not (
            schema.is_identifier(*found[0]) and len(name_key(name)) > len("id")
        ):
            places = ", ".join(".".join(pair) for pair in found)
            raise InputError(
                f"`within` names {name}, which several tables hold: {places}.",
                "Name one of them, or define a dimension that lists them all.",
            )
        return found
