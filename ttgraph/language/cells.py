"""A result's cell as a number, or as the day on which its bucket starts."""

import re
from datetime import date
from decimal import Decimal
from typing import Any

from ttgraph.language.periods.period import add_months

# What is left when large, equal sums of floats cancel is small, and has few significant bits.
_RESIDUE, _RESIDUE_BITS = 1e-6, 16
_BUCKET = re.compile(r"(\d{4})(?:-?Q([1-4])|[-/](\d{1,2})(?:[-/](\d{1,2})(?:[ T][\d:.]+)?)?)?")


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def as_decimal(value: Any) -> Decimal | None:
    """A finite number as a Decimal, free of a float's last-digit noise; otherwise None."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    if isinstance(value, float) and abs(value) < _RESIDUE:
        significant = value.as_integer_ratio()[0].bit_length()
        value = 0.0 if significant <= _RESIDUE_BITS else value
    number = Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)
    return number if number.is_finite() else None


def bucket_start(value: Any, fiscal_year_start: int = 1) -> date | None:
    """The first day of a date, or of 2024, 2024-Q2, 2024-06 or 2024-06-30; None if it is none.

    A fiscal year is named for the year in which it ends.
    """
    if isinstance(value, date):
        return date(value.year, value.month, value.day)
    number = as_decimal(value)
    found = _BUCKET.fullmatch(str(value if number is None else f"{number:.0f}").strip())
    if not found:
        return None
    month = int(found[2]) * 3 - 2 if found[2] else int(found[3] or 1)
    try:
        day = date(int(found[1]), month, int(found[4] or 1))
        return (
            day if found[3] or fiscal_year_start == 1 else add_months(day, fiscal_year_start - 13)
        )
    except ValueError:
        return None
