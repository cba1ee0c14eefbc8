"""The values of a query's parameters in one run, and the query as a reader sees it."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from ttgraph.errors import InputError, QueryError
from ttgraph.language import parse_period
from ttgraph.plans.moves import moved, starts_a
from ttgraph.plans.query import Binding, Occasion, Query
from ttgraph.sources import Result, guard, literal

PERIOD_PARAMETERS = {
    "period_start": Binding("period", edge="start"),
    "period_end": Binding("period", edge="end"),
    "previous_start": Binding("period", edge="start", shift="previous"),
    "previous_end": Binding("period", edge="end", shift="previous"),
    "last_year_start": Binding("period", edge="start", shift="year"),
    "last_year_end": Binding("period", edge="end", shift="year"),
}


def bindings_for(sql: str, dialect: str) -> dict[str, Binding]:
    """Where each `:name` in the author's SQL gets its value."""
    return {
        name: PERIOD_PARAMETERS.get(name.lower(), Binding("param", name))
        for name in guard.parameters(sql, dialect)
    }


def bind(query: Query, occasion: Occasion, answers: Mapping[str, Result]) -> dict[str, Any]:
    """The value of each of the query's parameters. `answers` are earlier results, by key."""
    values: dict[str, Any] = {}
    for name, binding in query.bindings.items():
        if binding.kind == "period":
            values[name] = _edge(binding, occasion)
        elif binding.kind == "param":
            values[name] = _param(binding.name, occasion)
        else:
            values[name] = _answer(binding, answers)
    return values


def _edge(binding: Binding, occasion: Occasion) -> date:
    period = occasion.period
    try:
        if binding.name:
            period = parse_period(
                binding.name, occasion.as_of, occasion.fiscal_year_start, within=period
            )
        if period and binding.shift:
            period = period.shifted(binding.shift)
    except InputError as error:
        raise QueryError(error.cause, error.fix) from None
    if period is None:
        raise QueryError(
            "The query needs the report's period.", "Give one, as in --period 2024-06."
        )
    for move in binding.moves:
        period = moved(period, move, occasion.fiscal_year_start)
    day = period.start if binding.edge == "start" else period.end
    if binding.whole and not starts_a(day, binding.whole, occasion.fiscal_year_start):
        raise QueryError(
            f"These data are kept by the {binding.whole}, and {period.label()} is not made of "
            f"whole {binding.whole}s.",
            "Give a period that is.",
        )
    return day


def _param(name: str, occasion: Occasion) -> Any:
    if name in occasion.params:
        return occasion.params[name]
    for given, value in occasion.params.items():
        if given.casefold() == name.casefold():
            return value
    if name == "as_of":
        return occasion.as_of
    raise QueryError(f"The query needs the parameter {name}.", f"Give --param {name}=VALUE.")


def _answer(binding: Binding, answers: Mapping[str, Result]) -> Any:
    result = answers.get(binding.name)
    if result is None:
        raise QueryError("It refers to an earlier answer, which failed.", "Mend that one first.")
    if len(result.rows) > 1:
        raise QueryError(
            "It refers to an earlier answer with several rows, such as a tie.",
            "Name the one that you mean.",
        )
    row = result.rows[0] if result.rows else []
    if binding.column >= len(row) or row[binding.column] is None:
        raise QueryError(
            "It refers to an earlier answer, which has no data.", "Check the period and filters."
        )
    return row[binding.column]


def inline(sql: str, params: Mapping[str, Any], dialect: str) -> str:
    """`sql` with its values written in, to show or to paste into a client. We never run this."""
    try:
        statement = guard.cut(sql, dialect)
    except QueryError:
        return sql
    if not statement.names:
        return sql
    return statement.joined(
        [_literal(params[n], dialect) if n in params else f":{n}" for n in statement.names]
    )


def over_metrics(query: Query, params: Mapping[str, Any], *, keep_names: bool = True) -> str:
    """The query as SQL over `metrics`, with the values of earlier answers written in.

    With `keep_names`, the report's parameters stay, so that the text can go into a template.
    """
    values = {
        binding.name if binding.kind == "param" else name: params[name]
        for name, binding in query.bindings.items()
        if name in params and binding.kind in ("answer", *(() if keep_names else ("param",)))
    }
    return inline(query.over_metrics, values, "duckdb") if values else query.over_metrics


def _literal(value: Any, dialect: str) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float | Decimal):
        return f"({value})" if value < 0 else str(value)
    if isinstance(value, date | time) and dialect != "sqlite":
        kind = "TIMESTAMP" if isinstance(value, datetime) else type(value).__name__.upper()
        return f"{kind} '{value}'"
    text = str(value).replace("\\", "\\\\") if dialect == "mysql" else str(value)
    return literal(text)


def read_back(query: Query, params: Mapping[str, Any]) -> str:
    """The query's reading with its values in place. A period ends on its last day."""

    def shown(found: re.Match[str]) -> str:
        if found[1] not in params:
            return found[0]
        value, binding = params[found[1]], query.bindings.get(found[1])
        if binding and binding.kind == "period" and binding.edge == "end":
            value = date.fromisoformat(str(value)) - timedelta(days=1)
        return str(value)

    return re.sub(r"\{(\w+)\}", shown, query.reading)
