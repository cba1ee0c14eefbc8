"""The rows that a query gave, and what each column means."""

from dataclasses import dataclass, field
from typing import Any, Literal

Role = Literal["dimension", "time", "measure", "previous", "change", "direction", "share"]
Grain = Literal["day", "week", "month", "quarter", "year"]


@dataclass(frozen=True)
class Field:
    """What one column of a result means."""

    label: str
    """Its heading for a reader, in the request's language."""
    role: Role
    """`previous` is a measure in the earlier period, `change` the difference from it as an amount
    or a percentage, and `direction` one of the texts `up`, `down` and `flat`."""
    format: str | None = None
    """`currency`, `percent` (0 to 100), `integer`, `number`, `year` or `id`."""
    grain: Grain | None = None
    """Of a `time` column, whose values are 2024-06-30 (a day, or a week's Monday), 2024-06,
    2024-Q2 or 2024."""
    additive: bool = False
    """Whether its rows may be added up, as sums may and averages may not."""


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
