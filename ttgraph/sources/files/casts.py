"""SQL that reads a column of text as its sample was read, and fails on any other kind of value."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import product

from ttgraph.sources.base import literal
from ttgraph.sources.files.columns import Reading, all_plain

# DuckDB's casts are lenient: they would round 2.5, drop the zeros of 007 and a date's time.
_FITS = {
    "BIGINT": "({0} >= '1' OR {0} = '0' OR prefix({0}, '-')) AND NOT contains({0}, '.')",
    "DOUBLE": "{0} < 'A' AND {0} <> '-inf'",
    "DATE": "strlen({0}) = 10",
    "TIMESTAMP": "strlen({0}) = 19 OR regexp_full_match({0}, '.{{19}}[.][0-9]+')",
    "BOOLEAN": "strlen({0}) > 3",
}
_DAYS = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d", "%Y-%m-%d")
_TIMES = {"DATE": ("",), "TIMESTAMP": (" %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p")}

Cast = tuple[str, str]
"""SQL for whether a value fits, and SQL for the value."""


def checked(column: str, reading: Reading, sample: Sequence[str]) -> str | None:
    """SQL for the value of `column`, or None if its values need cleaning one by one."""
    distinct = list(set(sample))
    meant = dict(zip(distinct, reading.converted(distinct), strict=True))
    present = {cell: value for cell, value in meant.items() if value}
    if reading.sql_type == "VARCHAR":
        return column if present else f"CASE WHEN {column} IS NOT NULL THEN error('') END::VARCHAR"
    if not reading.takes_plain and not reading.mark:
        return None
    cast: Cast | None
    if reading.takes_plain and all_plain(reading.sql_type, list(present)):
        cast = _FITS[reading.sql_type].format(column), column
    else:
        cast = _number(column, reading, present) or _moment(column, reading, present)
    if cast is None:
        return None
    missing = ", ".join(literal(cell) for cell in distinct if cell and cell not in present)
    return (
        f"CASE {f'WHEN {column} IN ({missing}) THEN NULL' if missing else ''}"
        f" WHEN NOT ({cast[0]}) THEN error('') ELSE CAST({cast[1]} AS {reading.sql_type}) END"
    )


def _number(column: str, reading: Reading, sample: dict[str, str]) -> Cast | None:
    """For amounts that all have one decimal mark and one currency or unit: -1.234,50 €."""
    around = re.fullmatch(r"-?([^\d(.,+-]*)[\d.,]+([^\d).,-]*)", next(iter(sample), ""))
    if not reading.mark or not around:
        return None
    group = "," if reading.mark == "." else "."
    fraction = f"([{reading.mark}][0-9]+)?" if reading.sql_type == "DOUBLE" else ""
    digits = f"(0|[1-9][0-9]{{0,17}}|[1-9][0-9]{{0,2}}([{group}][0-9]{{3}}){{1,5}}){fraction}"
    form = f"-?{re.escape(around[1])}{digits}{re.escape(around[2])}"
    changes = [*((old, "") for old in (around[1], around[2], group) if old), (",", ".")]
    for cell, meant in sample.items():
        if not re.fullmatch(form, cell):
            return None
        for old, new in changes:
            cell = cell.replace(old, new)
        if cell != meant:
            return None
    value = column
    for old, new in changes:
        value = f"replace({value}, {literal(old)}, {literal(new)})"
    return f"regexp_full_match({column}, {literal(form)})", value


def _moment(column: str, reading: Reading, sample: dict[str, str]) -> Cast | None:
    """For dates that all have one format: 31/01/2024."""
    fitting = []
    for day, time in product(_DAYS, _TIMES.get(reading.sql_type, ())):
        with suppress(ValueError):
            if all(
                datetime.strptime(cell, day + time) == datetime.fromisoformat(meant)
                for cell, meant in sample.items()
            ):
                fitting.append(f"strptime({column}, {literal(day + time)})")
    # Two formats fit a sample that is all of 1 January.
    return (f"{fitting[0]} >= DATE '1000-01-01'", fitting[0]) if len(fitting) == 1 else None
