"""What the reports of a batch are about: the values of a dimension, a file's rows, or periods."""

from contextlib import closing
from datetime import date
from pathlib import Path
from typing import Any

from sqlglot import exp

from ttgraph.errors import InputError
from ttgraph.graph import Parts
from ttgraph.language import Period
from ttgraph.plans import Declined, Occasion
from ttgraph.queries import Ladder
from ttgraph.sources import Result, open_source

GRAINS = ("day", "week", "month", "quarter", "half", "year")


def values_of(name: str, ladder: Ladder, occasion: Occasion, most: int) -> list[Any]:
    """The stored values of the dimension or column called `name`."""
    planner = ladder.planner
    fragment = planner.read(name, occasion)
    query = None
    if len(fragment.plan.groups) == 1 and not (fragment.unplaced or fragment.problem):
        query = planner.compile(fragment.plan, occasion)
    if query is None or isinstance(query, Declined):
        raise InputError(
            f"{name!r} is not one dimension or column of the data.",
            "Define it under `dimensions`, or list its values in a file for --rows.",
        )
    result = _whole(ladder.source.run(query.sql, max_rows=most), most)
    return sorted({row[0] for row in result.rows if row[0] is not None}, key=str)


def rows_of(file: Path, parts: Parts) -> list[dict[str, Any]]:
    """The rows of a CSV or Excel file, read with all the care that data files get."""
    settings, most = parts.settings, parts.settings.batch.max_reports
    with closing(open_source(str(file), settings.source, parts.home / "cache")) as source:
        if len(source.catalog.tables) != 1:
            raise InputError(f"{file} does not hold just one table.", "Keep one sheet in it.")
        table = exp.table_(source.catalog.tables[0].name, quoted=True)
        result = _whole(
            source.run(exp.select("*").from_(table).sql(source.dialect), max_rows=most), most
        )
    rows = [dict(zip(result.columns, row, strict=True)) for row in result.rows]
    periods = [value for row in rows for name, value in row.items() if name.casefold() == "period"]
    # A spreadsheet turns a typed 2024-06 into the first of June, which would be one day's report.
    if periods and all(isinstance(day, date) and day.day == 1 for day in periods):
        raise InputError(
            f"In {file}, the period {periods[0]} may be a day, or a month that became a date.",
            "Format the column as text. Write a month as 2024-06, a day as 2024-06-01..2024-06-01.",
        )
    return rows


def periods_in(whole: Period, grain: str, fiscal_year_start: int) -> list[str]:
    """Each day, week, month, quarter, half or year of `whole`, as a report's `period`."""
    if grain not in GRAINS:
        raise InputError(f"Reports cannot be made every {grain!r}.", f"Use {', '.join(GRAINS)}.")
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
        raise InputError(f"That is over {most:,} reports.", "Split it, or raise batch.max_reports.")
    return result
