"""What the reports of a batch are about: the values of a dimension, a file's rows, or periods."""

import re
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlglot import exp

from ttgraph.errors import InputError
from ttgraph.graph import Parts
from ttgraph.language import PERIOD_GRAINS, Period
from ttgraph.places import PARQUET, is_data_file
from ttgraph.plans import Declined, Occasion, Plan
from ttgraph.queries import Ladder
from ttgraph.sources import Result, open_source, text_tables


def values_of(name: str, ladder: Ladder, occasion: Occasion, most: int) -> list[Any]:
    """The stored values of the dimension or column called `name`."""
    planner = ladder.planner
    fragment = planner.read(name, occasion)
    query = None
    if len(fragment.groups) == 1 and not fragment.declined:
        listing = Plan(groups=fragment.groups, distinct=True, via=fragment.via)
        query = planner.compile(listing, occasion)
    if query is None or isinstance(query, Declined):
        raise InputError(
            f"{name!r} is not one dimension or column of the data.",
            "Define it under `dimensions`, or list its values in a file for --rows.",
        )
    result = _whole(ladder.source.run(query.sql, max_rows=most), most)
    return sorted({row[0] for row in result.rows if row[0] is not None}, key=str)


def rows_of(file: Path, parts: Parts) -> list[dict[str, Any]]:
    """The rows of a CSV or Excel file, as text. The code 1.10 is not the number 1.1."""
    most = parts.settings.batch.max_reports
    tables = _tables_of(file.expanduser(), parts, most + 1)
    if len(tables) != 1:
        raise InputError(f"{file} does not hold just one table.", "Keep one sheet in it.")
    [rows] = tables
    if len(rows) > most:
        raise _too_many(most)
    periods = [value for row in rows for name, value in row.items() if name.casefold() == "period"]
    # A spreadsheet turns a typed 2024-06 into the first of June, which would be one day's report.
    if periods and all(re.fullmatch(r"\d{4}-\d\d-01(?: 00:00:00)?", str(day)) for day in periods):
        raise InputError(
            f"In {file}, the period {periods[0]} may be a day, or a month that became a date.",
            "Format the column as text. Write a month as 2024-06, a day as 2024-06-01..2024-06-01.",
        )
    return rows


def _tables_of(file: Path, parts: Parts, most: int) -> list[list[dict[str, Any]]]:
    settings = parts.settings.source
    if is_data_file(file) and file.suffix.lower() not in PARQUET:
        return text_tables(file, settings, most)
    with closing(open_source(file, settings, parts.home / "cache")) as source:
        tables = (exp.table_(table.name, quoted=True) for table in source.catalog.tables)
        queries = (exp.select("*").from_(table).sql(source.dialect) for table in tables)
        results = [source.run(query, max_rows=most) for query in queries]
    return [[dict(zip(each.columns, row, strict=True)) for row in each.rows] for each in results]


def periods_in(whole: Period, grain: str, fiscal_year_start: int) -> list[str]:
    """Each day, week, month, quarter, half or year of `whole`, as a report's `period`."""
    if grain not in PERIOD_GRAINS:
        raise InputError(
            f"Reports cannot be made every {grain!r}.", f"Use {', '.join(PERIOD_GRAINS)}."
        )
    part = Period.around(whole.start, grain, fiscal_year_start)
    if part.start != whole.start and whole.fiscal_year_start == 1:
        part = Period.around(whole.start, grain)
    parts = []
    while part.start < whole.end:
        parts.append(code_of(part))
        part = part.moved(1)
    return parts


def code_of(period: Period) -> str:
    """A name for `period` that sorts by time and that `parse_period` reads, such as 2024-Q3."""
    if period.grain in ("quarter", "half"):
        return "-".join(reversed(period.label().split()))
    patterns = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}
    if period.grain in patterns:
        return period.start.strftime(patterns[period.grain])
    return period.label() if period.grain == "year" else f"{period.start} to {period.last_day}"


def _whole(result: Result, most: int) -> Result:
    if result.truncated:
        raise _too_many(most)
    return result


def _too_many(most: int) -> InputError:
    return InputError(f"That is over {most:,} reports.", "Split it, or raise batch.max_reports.")
