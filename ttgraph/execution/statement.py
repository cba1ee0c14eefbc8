"""One query as this run reads it."""

import json
from collections.abc import Callable, Mapping
from datetime import date
from functools import lru_cache
from typing import Any

from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.execution.conditions import Tests
from ttgraph.execution.probing import Probe
from ttgraph.plans import Query
from ttgraph.semantics import Definitions, Use, assumptions_of, names_a_day, rows_read
from ttgraph.sources import CatalogKey, guard

Reader = Callable[[str], str]
"""From SQL for a column to the SQL that is to stand in its place."""


class _Shape:
    """What follows from a query's text, whatever the values of its parameters."""

    def __init__(
        self,
        sql: str,
        dialect: str,
        catalog_key: CatalogKey,
        days: frozenset[str],
        given: Definitions,
        planned: bool,
    ) -> None:
        self._days, self._dialect = days, dialect
        self._written: dict[int, tuple[str, list[str]]] = {}
        self._windows: dict[tuple[int, str], list[exp.Expr]] = {}
        self.rows = rows_read(sql, dialect, catalog_key.catalog)
        self.assumptions = assumptions_of(self.rows, dialect, days, given, planned=planned)

    def window(self, use: Use) -> list[exp.Expr]:
        key = id(use.rows), use.alias
        if key not in self._windows:
            self._windows[key] = [test for test in use.rows.tests if self._is_window(test, use)]
        return self._windows[key]

    def written(self, test: exp.Expr) -> tuple[str, list[str]]:
        """A test's text, and the names of its parameters."""
        if id(test) not in self._written:
            names = [each.name for each in test.find_all(exp.Placeholder)]
            self._written[id(test)] = test.sql(self._dialect), names
        return self._written[id(test)]

    def _is_window(self, test: exp.Expr, use: Use) -> bool:
        uses = use.rows.within(test)
        return (
            names_a_day(test, self._days)
            and {each.alias for each in uses} == {use.alias}
            and len(uses) == len(list(test.find_all(exp.Column)))
            and all(each.name in self._days for each in test.find_all(exp.Placeholder))
        )


# A batch runs the same queries for each of its reports.
_shape = lru_cache(maxsize=512)(_Shape)


class Statement:
    def __init__(
        self, query: Query, params: Mapping[str, Any], probe: Probe, definitions: Definitions
    ) -> None:
        self.query = query
        self.params = params
        self._probe = probe
        self._readers: dict[tuple[int, int], tuple[Use, Reader]] = {}
        self._windows: dict[tuple[int, str], Tests] = {}
        self.keys = set(query.assumes)
        """What the SQL cannot tell: that a table's key was unique when the query was made."""
        self._author = query.kept_from or query.source
        planned = self._author != "model" and not self.is_the_authors
        days = frozenset(name for name, value in params.items() if type(value) is date)
        catalog = probe.source.catalog
        self._shape = _shape(
            query.sql, probe.dialect, CatalogKey(catalog), days, definitions, planned
        )
        self.rows, self.assumptions = self._shape.rows, self._shape.assumptions

    @property
    def is_the_authors(self) -> bool:
        """A person's SQL runs as it is written, and may allow for what the checks find."""
        return self._author in ("person", "explicit") and not self.query.over_metrics

    @property
    def is_bound(self) -> bool:
        """Whether each parameter has its value. An earlier answer may be yet to come."""
        return all(name in self.params for name in self.query.bindings)

    def names(self, text: str) -> bool:
        """Whether the request itself named the value. A definition may name one that is to come."""
        return json.dumps(text) in json.dumps(self.query.plan, default=str)

    def read_as(self, use: Use, reader: Reader) -> None:
        earlier = self._readers.get(use.span, (use, str))[1]
        self._readers[use.span] = use, lambda column: reader(earlier(column))

    def reader_of(self, use: Use) -> Reader:
        return self._readers.get(use.span, (use, str))[1]

    @property
    def sql(self) -> str:
        """The text that is run: the query's own, but for the columns that have a reader."""
        sql = self.query.sql
        for (start, end), (use, reader) in sorted(self._readers.items(), reverse=True):
            column = reader(sql[start:end])
            if isinstance(use.node.parent, exp.Select):
                column += f" AS {use.node.this.sql(self._probe.dialect)}"
            sql = sql[:start] + column + sql[end:]
        return sql

    @property
    def comparable(self) -> str:
        """`sql`, with each parameter named after its value. Empty if it cannot run."""
        try:
            cut = guard.statement(self.sql, self._probe.dialect)
            return cut.joined([self._probe.parameter(self.params[name]) for name in cut.names])
        except (QueryError, KeyError):
            return ""

    def part(self, node: exp.Expr, table: str = "") -> str:
        """SQL for a part of the query. With `table`, all its columns are of the one so named."""
        dialect = self._probe.dialect

        def swapped(each: exp.Expr) -> exp.Expr:
            if isinstance(each, exp.Placeholder):
                return exp.Var(this=self._probe.parameter(self.params.get(each.name)))
            if not isinstance(each, exp.Column) or not isinstance(each.this, exp.Identifier):
                return each
            span = each.parts[0].meta.get("start", -1), each.this.meta.get("end", -1) + 1
            column = each.sql(dialect)
            if table:
                column = f"{self._probe.name(table)}.{each.this.sql(dialect)}"
            return exp.Var(this=self._readers.get(span, (None, str))[1](column))

        return node.transform(swapped).sql(dialect, copy=False)

    def window(self, use: Use) -> Tests:
        """The tests that hold the column's own table to a period, on that table named `t`."""
        key = id(use.rows), use.alias
        if key not in self._windows:
            self._windows[key] = tuple(map(self._window_test, self._shape.window(use)))
        return self._windows[key]

    def _window_test(self, test: exp.Expr) -> str:
        # Most queries of a report have the same few tests of the period.
        if self._readers:
            return self.part(test, "t")
        text, names = self._shape.written(test)
        key, known = (text, *map(self.params.get, names)), self._probe.window_tests
        if key not in known:
            known[key] = self.part(test, "t")
        return known[key]
