"""Warnings about an answer that is right, and would still mislead."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any

from ttgraph.documents.words import say
from ttgraph.language import Formatter
from ttgraph.plans import Query
from ttgraph.sources import Result


def cautions(
    query: Query,
    params: Mapping[str, Any],
    result: Result,
    language: str,
    last_days: Sequence[date] = (),
    until: date | None = None,
) -> list[str]:
    """Whether the data stop, on `last_days`, before the period ends; whether growth has no base."""
    ends = [
        params[name] - timedelta(1)
        for name, binding in query.bindings.items()
        if (binding.kind, binding.edge) == ("period", "end") and name in params
    ]
    # The rest of a year's budget lies past the report's end, and nobody expects data there.
    ends = [min(end, until) for end in ends] if until else ends
    found = []
    for stop in last_days:
        if ends and stop < max(ends):
            show = Formatter(language, None).value
            found.append(say(language, "data_stop", stop=show(stop), end=show(max(ends))))
    if _lacks_a_base(query, result):
        found.append(say(language, "no_base"))
    return found


def _lacks_a_base(query: Query, result: Result) -> bool:
    if query.fields:
        roles = [field.role for field in query.fields]
        growth = [n for n, role in enumerate(roles) if role in ("change", "direction")]
        # The first row of a series has nothing before it, which is no surprise.
        rows = result.rows[1:] if "time" in roles else result.rows
        return any(row[n] is None for row in rows for n in growth)
    compares = any(binding.shift for binding in query.bindings.values())
    return compares and "/" in query.sql and any(row[-1] is None for row in result.rows)
