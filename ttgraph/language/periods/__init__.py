"""Periods, worked out by code from English and Chinese words."""

import re
from datetime import date

from ttgraph.errors import InputError
from ttgraph.language.periods.period import Period

__all__ = ["Period", "parse_period"]


def parse_period(
    text: str, as_of: date, fiscal_year_start: int = 1, *, within: Period | None = None
) -> Period:
    if m := re.fullmatch(r"(last|this)[- ](day|week|month|quarter|half|year)", text):
        return Period.around(as_of, m[2]).moved(-(m[1] == "last"))
    if m := re.fullmatch(r"(\d{4})-Q([1-4])", text):
        return Period.of("quarter", date(int(m[1]), int(m[2]) * 3 - 2, 1))
    if m := re.fullmatch(r"(\d{4})(?:-(\d\d))?(?:-(\d\d))?", text):
        grain = "day" if m[3] else "month" if m[2] else "year"
        return Period.of(grain, date(int(m[1]), int(m[2] or 1), int(m[3] or 1)))
    raise InputError(f"{text!r} is not a period.", "Write 2024-06, 2024-Q3, 2024 or last-month.")
