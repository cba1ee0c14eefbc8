"""The query that is being built: its named steps, and what its reading must mention."""

import re
from collections.abc import Iterable, Sequence

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.terms import Terms
from ttgraph.semantics import Ref

_LONGEST_NAME = 16
"""Characters. PostgreSQL cuts a name at 63 bytes."""


def column(name: str, table: str | None = None) -> exp.Expr:
    return exp.column(name, table=table, quoted=True)


def named(node: exp.Expr, name: str) -> exp.Expr:
    return exp.alias_(node, name, quoted=True)


def select_from(step: str, columns: Iterable[exp.Expr] = ()) -> exp.Select:
    return exp.Select(expressions=list(columns)).from_(exp.table_(step, quoted=True), copy=False)


def join(query: exp.Select, step: str, on: Sequence[exp.Expr], side: str | None = None) -> None:
    test = exp.and_(*on) if on else exp.convert(1).eq(1)
    query.append("joins", exp.Join(this=exp.table_(step, quoted=True), on=test, side=side))


class Statement:
    def __init__(self, terms: Terms, via: tuple[str, ...]) -> None:
        self.terms = terms
        self.schema = terms.schema
        self.via = via
        self.dates: dict[Ref, str] = {}
        """The dates that a period was applied to, each with the kind of balance, if any."""
        self.standing: dict[str, None] = {}
        """The tables whose standing filters were applied."""
        self._steps: dict[str, exp.Query] = {}
        self._names = {table.bare_name.casefold() for table in self.schema.catalog.tables}
        self._fixed: dict[object, str] = {}
        self._keys: dict[a.Group, list[str]] = {}

    def name(self, words: str) -> str:
        """A name that no table, step or column of this query has."""
        stem = "_".join(re.findall(r"[^\W_]+", words.casefold()))[:_LONGEST_NAME] or "value"
        name, number = stem, 1
        while name in self._names:
            number += 1
            name = f"{stem}_{number}"
        self._names.add(name)
        return name

    def fixed(self, words: str) -> str:
        """The same name each time, for a column that many steps have."""
        if words not in self._fixed:
            self._fixed[words] = self.name(words)
        return self._fixed[words]

    def keys(self, group: a.Group, count: int = 1) -> list[str]:
        """A group's columns in every step: what is shown, and then what tells groups apart."""
        if group not in self._keys:
            ref = group if isinstance(group, Ref) else Ref(column=type(group).__name__)
            words = ref.grain or ref.column or ref.defined or ref.table
            self._keys[group] = [self.name(f"{words} {'key' * bool(n)}") for n in range(count)]
        return self._keys[group]

    def has_keys(self, group: a.Group) -> bool:
        return group in self._keys

    def step(self, words: str, query: exp.Query) -> str:
        """Adds a query under a name, once. A step may use those added before it."""
        if query not in self._fixed:
            self._fixed[query.copy()] = name = self.name(words)
            self._steps[name] = query
        return self._fixed[query]

    def put(self, name: str, query: exp.Query) -> None:
        """Adds a step under a name of its own, or replaces it where it stands."""
        self._steps[name] = query

    def finished(self, query: exp.Select, *, recursive: bool) -> exp.Select:
        steps = [
            exp.CTE(this=step, alias=exp.TableAlias(this=exp.to_identifier(name, quoted=True)))
            for name, step in self._steps.items()
        ]
        if steps:
            query.set("with_", exp.With(expressions=steps, recursive=recursive or None))
        return query
