"""Warnings about an answer that is right, and would still mislead."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any

import sqlglot
from sqlglot import exp

from ttgraph.documents.words import say
from ttgraph.errors import QueryError
from ttgraph.language import Formatter
from ttgraph.plans import Query
from ttgraph.sources import Result, Source

_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def cautions(
    query: Query,
    params: Mapping[str, Any],
    result: Result,
    source: Source,
    language: str,
    latest: dict[str, date | None] | None = None,
) -> list[str]:
    """Whether the data stop before the period ends, and whether growth has no base.

    The queries of one run may share `latest`, so that each table's last date is read once.
    """
    found = list(_early_stops(query, params, source, language, {} if latest is None else latest))
    if _lacks_a_base(query, result):
        found.append(say(language, "no_base"))
    return list(dict.fromkeys(found))


def _lacks_a_base(query: Query, result: Result) -> bool:
    if query.fields:
        roles = [field.role for field in query.fields]
        growth = [n for n, role in enumerate(roles) if role in ("change", "direction")]
        # The first row of a series has nothing before it, which is no surprise.
        rows = result.rows[1:] if "time" in roles else result.rows
        return any(row[n] is None for row in rows for n in growth)
    compares = any(binding.shift for binding in query.bindings.values())
    return compares and "/" in query.sql and any(row[-1] is None for row in result.rows)


def _early_stops(
    query: Query,
    params: Mapping[str, Any],
    source: Source,
    language: str,
    latest: dict[str, date | None],
) -> Iterator[str]:
    ends = {
        name: day
        for name, binding in query.bindings.items()
        if binding.kind == "period" and binding.edge == "end" and (day := _day(params.get(name)))
    }
    if not ends:
        return
    name = max(ends, key=ends.__getitem__)
    last_day = ends[name] - timedelta(1)
    for probe in _probes(query.sql, name, query.event_time, source.dialect):
        if probe not in latest:
            try:
                latest[probe] = _day(source.run(probe).rows[0][0])
            except QueryError:
                latest[probe] = None
        if (stop := latest[probe]) and stop < last_day:
            show = Formatter(language, None).value
            yield say(language, "data_stop", stop=show(stop), end=show(last_day))


def _day(value: object) -> date | None:
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    found = _DAY.match(value) if isinstance(value, str) else None
    try:
        return date.fromisoformat(found[0]) if found else None
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _probes(sql: str, end: str, event_time: str | None, dialect: str) -> tuple[str, ...]:
    """For each column that the period bounds, the SQL that gives its last date."""
    if event_time:
        table, _, column = event_time.rpartition(".")
        schema, _, table = table.rpartition(".")
        bounded = [
            (exp.table_(table, schema or None, quoted=True), exp.column(column, quoted=True))
        ]
    else:
        bounded = list(_compared_with(sql, end, dialect))
    selects = (exp.select(exp.Max(this=column)).from_(table) for table, column in bounded)
    return tuple(dict.fromkeys(select.sql(dialect) for select in selects))


def _compared_with(sql: str, name: str, dialect: str) -> Iterator[tuple[exp.Table, exp.Column]]:
    try:
        tree = sqlglot.parse_one(sql, dialect=dialect)
    except sqlglot.errors.SqlglotError:
        return
    for parameter in tree.find_all(exp.Placeholder):
        test = parameter.find_ancestor(exp.Predicate) if parameter.name == name else None
        column = test.find(exp.Column) if test else None
        if column is None or column.parent_select is None:
            continue
        for table in column.parent_select.find_all(exp.Table):
            # An unqualified column is tried on each table, and the wrong ones just fail.
            if column.table.lower() in ("", table.alias_or_name.lower()):
                bare = table.copy()
                bare.set("alias", None)
                yield bare, exp.Column(this=column.this.copy())
