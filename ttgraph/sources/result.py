"""The rows that a query gave, and what each column means."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

Role = Literal[
    "dimension",
    "time",
    "measure",
    "previous",
    "change",
    "direction",
    "share",
    "target",
    "rank",
    "level",
]
Grain = Literal["day", "week", "month", "quarter", "year"]
GRAINS: tuple[str, ...] = get_args(Grain)
"""From the finest to the coarsest."""


@dataclass(frozen=True)
class Field:
    """What one column of a result means."""

    label: str
    """Its heading for a reader, in the request's language."""
    role: Role
    """`previous` is a measure in the earlier period, `change` the difference from it as an amount
    or a percentage, and `direction` one of the texts `up`, `down` and `flat`. `target` is a budget.
    `level` is no data and is never shown. It comes last, and is 0 in a plain row and -1 in the row
    `Other`. In a total, its bit n is set if the nth of the group columns is totalled (null)."""
    format: str | None = None
    """`currency`, `percent` (0 to 100), `integer`, `number`, `year` or `id`; `points` for the
    difference of two percentages; `boolean`; `weekday` and `month_name`, valued in English."""
    grain: Grain | None = None
    """Of a `time` column, whose values are 2024-06-30 (a day, or a week's Monday), 2024-06,
    2024-Q2 or 2024, or else each bucket's first day."""
    additive: bool = False
    """Whether its rows may be added up, as sums may and averages may not."""
    counts: bool = False
    """In a section: whether it is 0 for a row that has no data, where a sum has no value."""
    of: int | None = None
    """The column that this earlier value, change, share or target belongs to."""
    names: tuple[tuple[str, str], ...] = ()
    """Stored values, each with its name in the request's language, where that is another."""
    fiscal_year_start: int = 1
    """Of a `time` column of fiscal quarters or years: the month in which the year starts."""
    better: Literal["higher", "lower"] = "higher"
    """Which way a change in it is good news."""
    when: str = ""
    """The name of the one period that it covered in this run, such as `Jun 2025`. Of a change, it
    names the earlier period or the target."""


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[list[Any]]
    """Raw values: None, bool, int, float, Decimal, str, bytes, date, time or datetime."""
    truncated: bool = False
    """Whether the row limit cut `rows`."""
    row_count: int | None = None
    """When truncated, the number of rows before the cut, if it could be counted in time."""
    totals: list[float | None] = field(default_factory=list)
    """When truncated, each numeric column's sum before the cut."""
    levels: list[int] = field(default_factory=list)
    """Each row's `level`, once that column has been taken out. Empty when all rows are plain."""
