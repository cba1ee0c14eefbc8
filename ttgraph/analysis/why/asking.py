"""The queries of one explanation. However many rows a section has, each is asked once for all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ttgraph.context import QUERY_STAGE, Scope
from ttgraph.documents import Filled
from ttgraph.errors import QueryError
from ttgraph.execution import Execution
from ttgraph.plans import (
    Condition,
    Group,
    Measure,
    Occasion,
    Plan,
    Query,
    bind,
    compile_plan,
    inline,
)
from ttgraph.semantics import LimitedSource, Schema
from ttgraph.sources import Field, Result, Source

MOST_ROWS = 500_000

Key = tuple[Any, ...]
"""The values of the enclosing sections' rows."""

Descend = Callable[[Scope, Query, str, Occasion], Filled]
"""Runs the graph for one query, with its label, below a frame."""


@dataclass(frozen=True)
class Table:
    """One query's rows, by section."""

    plan: Plan
    """As it was asked for, without the sections' groups."""
    sql: str
    """As it ran, with its values written in."""
    rows: dict[Key, list[list[Any]]]
    fields: dict[Group | Measure, Field]
    truncated: bool

    def place(self, column: Group | Measure) -> int:
        return self.plan.columns.index(column)

    def value(self, key: Key, measure: Measure | None) -> float | None:
        """Of a plan with no groups."""
        rows = self.rows.get(key)
        found = rows[0][self.place(measure)] if rows and measure else None
        return None if found is None else float(found)


@dataclass(frozen=True)
class Asker:
    schema: Schema
    source: Source
    execution: Execution
    occasion: Occasion
    language: str
    scope: Scope
    descend: Descend
    answers: Mapping[str, Result]
    """Those of the earlier requests that the figure refers to."""
    per: tuple[Group, ...] = ()
    """What tells the rows of the enclosing sections apart."""
    among: tuple[Condition, ...] = ()
    """What leaves out the rows that those sections do not show."""

    def below(self, stage: str, label: str) -> "Asker":
        return replace(self, scope=self.scope.child(stage, label=label))

    def ask(self, plan: Plan, about: str) -> Table:
        """`about` labels the query's frame. It may raise Refusal."""
        plan = plan.but(measures=tuple(dict.fromkeys(plan.measures)))
        whole = plan.but(groups=(*self.per, *plan.groups)).filtered(*self.among)
        query = compile_plan(self.schema, whole, self.occasion, self.language)
        if whole.groups or any(each.kind == "answer" for each in query.bindings.values()):
            sql, result = self._scanned(query, about)
        else:
            sql, result = self._descended(query, about)
        fields = dict(zip(whole.columns, query.fields, strict=False))
        return Table(plan, sql, _by_key(result.rows, len(self.per)), fields, result.truncated)

    def _descended(self, query: Query, about: str) -> tuple[str, Result]:
        filled = self.descend(self.scope, query, about, self.occasion)
        if filled.query is None or filled.result is None:
            raise QueryError(filled.error)
        return inline(filled.query.sql, filled.params, self.source.dialect), filled.result

    def _scanned(self, query: Query, about: str) -> tuple[str, Result]:
        """A child run would put thousands of rows into every checkpoint, so these stay here."""
        self.scope.child(QUERY_STAGE, label=about)
        source, params = self.source, bind(query, self.occasion, self.answers)
        sql, result = self.execution.scan(query, params, MOST_ROWS)
        if isinstance(source, LimitedSource):
            sql, params = source.as_run(sql), params | source.limits.params
        return inline(sql, params, source.dialect), result


def _by_key(rows: Sequence[list[Any]], width: int) -> dict[Key, list[list[Any]]]:
    if not width:
        return {(): list(rows)}
    found: dict[Key, list[list[Any]]] = {}
    for row in rows:
        found.setdefault(key_of(row[:width]), []).append(row[width:])
    return found


def key_of(values: Sequence[Any]) -> Key:
    """Values in a form that is the same after a round trip through JSON."""
    return tuple(None if value is None else str(value) for value in values)
