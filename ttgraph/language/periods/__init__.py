"""Periods, worked out by code from English and Chinese words."""

import re
from datetime import date
from functools import lru_cache

from ttgraph.errors import InputError
from ttgraph.language.periods.finder import Finder, PeriodMention
from ttgraph.language.periods.period import DAY, Period
from ttgraph.language.periods.spec import Clock

__all__ = ["Period", "PeriodMention", "find_periods", "parse_period"]

_FORMS = "Write 2024-06-30, 2024-06, 2024-Q3, 2024, last-month or 2024-01-15..2024-02-14."
_COMPACT = re.compile(r"((?:19|20)\d\d)[.]?(\d\d)(\d\d)?")


def find_periods(
    text: str, as_of: date, fiscal_year_start: int = 1, *, within: Period | None = None
) -> list[PeriodMention]:
    """The periods that `text` names, in order. An impossible or ambiguous date is left out.

    Relative words count from `as_of`, or from the report's period if `within` gives one.
    """
    return Finder(text, Clock(as_of, fiscal_year_start, within)).mentions()


@lru_cache(maxsize=1024)
def parse_period(
    text: str, as_of: date, fiscal_year_start: int = 1, *, within: Period | None = None
) -> Period:
    """The one period that all of `text` names. "since 2023" ends today."""
    cleaned = " ".join(str(text)[:200].split()).strip("'\"“”‘’")
    if compact := _COMPACT.fullmatch(cleaned):
        cleaned = "-".join(filter(None, compact.groups()))
    cleaned = re.sub(r"(?<=\d):(?=\d{4}-)", "..", cleaned)
    clock = Clock(as_of, fiscal_year_start, within)
    finder = Finder(cleaned, clock)
    found = finder.mentions()
    if len(found) == 1 and (found[0].start, found[0].end) == (0, len(cleaned)):
        period = found[0].period
        if found[0].bound == "in":
            return period
        if found[0].bound == "since" and period.start <= clock.today:
            return Period(period.start, clock.today + DAY)
    why = f": {finder.problems[0]}" if finder.problems else ""
    raise InputError(f"{str(text)[:200]!r} is not a period{why}.", _FORMS)
