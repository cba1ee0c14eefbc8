"""Figures that read the same rows share one scan.

The aggregates of all their SELECTs are taken in one query, each under its own conditions. The
values are then put in the aggregates' places, and what is left of a query reads no table. A query
for which any of this fails is left to run by itself.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from typing import Any

from ttgraph.errors import QueryError
from ttgraph.execution.conditions import Tests, all_of, any_of, has_a_day, key_of, where
from ttgraph.execution.probing import MOST_ROWS, Probe, flag
from ttgraph.execution.totals import Aggregate, Span, Text, Total
from ttgraph.sources import Result

MOST_TOTALS = 100
"""In one query, which keeps it under every engine's limits on columns and on depth."""
FEWEST_GROUPED = 12
"""With fewer cells, a test of each row for each of them costs less than grouping the rows."""

Values = dict[Total, list[Any]]

_TYPED = {
    "postgres": {int: "BIGINT", float: "DOUBLE PRECISION", Decimal: "NUMERIC"},
    "duckdb": {int: "HUGEINT", float: "DOUBLE", Decimal: "DECIMAL(38, {scale})"},
}


def run_together(queries: Sequence[str], probe: Probe) -> dict[str, Result]:
    """The results of those queries that have rows in common with another."""
    different = list(dict.fromkeys(queries))
    if len(different) < 2:
        return {}
    texts = {sql: Text(sql, probe.dialect) for sql in different}
    totals = {sql: list(text.totals()) for sql, text in texts.items()}
    by_rows: dict[str, dict[Total, None]] = defaultdict(dict)
    for total in (total for found in totals.values() for total in found):
        by_rows[total.rows][total] = None
    values: Values = {}
    for alike in map(list, by_rows.values()):
        for start in range(0, len(alike) - 1, MOST_TOTALS):
            with suppress(QueryError):
                values |= _scan(alike[start : start + MOST_TOTALS], probe)
    results = {}
    for sql, text in texts.items():
        if known := [total for total in totals[sql] if total in values]:
            with suppress(QueryError):
                results[sql] = _finished(text, known, values, probe)
    return results


def _scan(totals: list[Total], probe: Probe) -> Values:
    """One scan, or two where a grid's cells are better taken as groups."""
    own = _own_tests(totals)
    by_keys = defaultdict(list)
    for total, tests in own.items():
        by_keys[tuple(sorted(set(filter(None, map(key_of, tests)))))].append(total)
    by_keys.pop((), None)
    keys, cells = max(by_keys.items(), key=lambda pair: len(pair[1]), default=((), []))
    rest = [total for total in totals if total not in cells]
    # SQLite sorts rows to group them, which gains too little to pay for a second scan.
    if len(cells) < FEWEST_GROUPED or (rest and probe.dialect == "sqlite"):
        return _read(totals, (), probe)
    return _read(cells, keys, probe) | (_scan(rest, probe) if len(rest) > 1 else {})


def _own_tests(totals: list[Total]) -> dict[Total, Tests]:
    common = set.intersection(*(set(total.tests) for total in totals))
    return {total: tuple(t for t in total.tests if t not in common) for total in totals}


def _read(totals: list[Total], keys: tuple[str, ...], probe: Probe) -> Values:
    """With `keys`, each total is of one group, and no row is tested for each total in turn."""
    own = _own_tests(totals)
    common = [test for test in totals[0].tests if test not in own[totals[0]]]
    picks, calls = {}, {}
    for total, tests in own.items():
        picks[total] = flag(all_of(t for t in tests if key_of(t) in keys) or "1 = 1")
        left = tuple(test for test in tests if key_of(test) not in keys)
        calls[total] = [_call(aggregate, left, probe.dialect) for _, aggregate in total.aggregates]
    outputs = list(dict.fromkeys([*picks.values(), *chain.from_iterable(calls.values())]))
    # Periods first: they are what an index is on, and they turn most rows away at little cost.
    periods = any_of(tuple(filter(has_a_day, tests)) for tests in own.values())
    others = any_of(tuple(t for t in tests if not has_a_day(t)) for tests in own.values())
    listed = ", ".join(f"{call} AS a{at}" for at, call in enumerate(outputs))
    sql = f"SELECT {listed} {totals[0].rows}{where([*common, periods, others])}"
    sql += f" GROUP BY {', '.join(keys)}" if keys else ""
    rows = probe.source.run(sql, probe.values, max_rows=MOST_ROWS).rows
    groups = [dict(zip(outputs, row, strict=True)) for row in rows]
    values = {}
    for total in totals:
        match [group for group in groups if group[picks[total]]]:
            case []:
                values[total] = [0 if a.function == "COUNT" else None for _, a in total.aggregates]
            case [group]:
                values[total] = [group[call] for call in calls[total]]
    # Any other is left to run by itself: to MySQL, both of the groups '1' and '01' equal 1.
    return values


def _call(aggregate: Aggregate, tests: tuple[str, ...], dialect: str) -> str:
    opening = f"{aggregate.function}({'DISTINCT ' * aggregate.distinct}"
    condition = all_of([*tests, *aggregate.tests])
    if not condition:
        return f"{opening}{aggregate.argument})"
    if dialect != "mysql":
        return f"{opening}{aggregate.argument}) FILTER (WHERE {condition})"
    argument = "1" if aggregate.argument == "*" else aggregate.argument
    return f"{opening}CASE WHEN {condition} THEN {argument} END)"


def _finished(text: Text, totals: list[Total], values: Values, probe: Probe) -> Result:
    whole = (0, len(text.words))
    if totals[0].span == whole and (names := _plain_names(text, totals[0])):
        return Result(names, [values[totals[0]]])
    swaps: dict[Span, str] = {}
    for total in totals:
        pairs = zip(total.aggregates, values[total], strict=True)
        literals = {span: _literal(value, probe.dialect) for (span, _), value in pairs}
        swaps[total.span] = f"SELECT {text.text(total.outputs, literals)}"
    result = probe.source.run(text.text(whole, swaps), probe.values)
    aliases = {text.name(at + 1) for at, word in enumerate(text.words[:-1]) if word == "AS"}
    if aliases.issuperset(result.columns):
        return result
    # An engine names a column that has no alias after its SQL.
    empty = {t.span: f"SELECT {text.text(t.outputs)} {t.rows} WHERE 1 = 0" for t in totals}
    return replace(result, columns=probe.source.run(text.text(whole, empty), probe.values).columns)


def _plain_names(text: Text, total: Total) -> list[str]:
    """The aliases of a SELECT that shows its aggregates as they are."""
    names, at = [], total.outputs[0]
    for (start, end), _ in total.aggregates:
        if start != at or text.words[end] != "AS":
            return []
        names.append(text.name(end + 1))
        at = end + 3
    return names if at == total.outputs[1] + 1 else []


def _literal(value: Any, dialect: str) -> str:
    """`value` with the type that its aggregate has, so that arithmetic on it is the same."""
    if value is None:
        return "NULLIF(0, 0)"
    if type(value) not in (int, float, Decimal) or not math.isfinite(value):
        raise QueryError("Only a number can stand in for its aggregate.")
    digits = f"{value:f}" if isinstance(value, Decimal) else repr(value)
    if dialect in _TYPED:
        kind = _TYPED[dialect][type(value)].format(scale=len(digits.partition(".")[2]))
        return f"CAST('{digits}' AS {kind})"
    return f"({digits}e0)" if isinstance(value, float) and "e" not in digits else f"({digits})"
