"""What the words for a period say, and the days that this means at a given time."""

from dataclasses import dataclass, replace
from datetime import date

from ttgraph.language.periods.period import DAY, MONTH_NAMES, MONTHS_IN, Period, add_months, step


@dataclass(frozen=True)
class Clock:
    """What relative words count from."""

    as_of: date
    fiscal_year_start: int = 1
    within: Period | None = None
    """A report's period. Counting from it makes a rerun months later give the same report."""

    @property
    def today(self) -> date:
        if self.within is None or self.within.start <= self.as_of < self.within.end:
            return self.as_of
        return self.within.last_day

    def first_month(self, fiscal: bool) -> int:
        return self.fiscal_year_start if fiscal else 1

    def current(self, grain: str, fiscal: bool) -> Period:
        return Period.around(self.today, grain, self.first_month(fiscal))


def _unit(grain: str, fiscal: bool) -> str:
    return f"fiscal {grain}" if fiscal else grain


@dataclass(frozen=True)
class Relative:
    """One unit, counted from the present one: last month, two years ago."""

    grain: str
    offset: int
    fiscal: bool = False

    def period(self, clock: Clock) -> Period:
        if self.grain == "day":
            return Period.of("day", clock.as_of).moved(self.offset)
        return clock.current(self.grain, self.fiscal).moved(self.offset)

    def phrase(self) -> str:
        unit = _unit(self.grain, self.fiscal)
        if abs(self.offset) > 1:
            return f"{abs(self.offset)} {unit}s {'ago' if self.offset < 0 else 'from now'}"
        names = ("yesterday", "today", "tomorrow")
        if self.grain != "day":
            names = (f"last {unit}", f"this {unit}", f"next {unit}")
        return names[self.offset + 1]


@dataclass(frozen=True)
class Rolling:
    """Several units before now, or after it when `count` is negative."""

    grain: str
    count: int
    fiscal: bool = False

    def period(self, clock: Clock) -> Period:
        current = clock.current(self.grain, self.fiscal)
        if self.count < 0:
            return Period(current.end, step(current.end, self.grain, -self.count))
        # A unit under way is left out, unless it is today or the report is about it.
        report = clock.within
        counted = self.grain == "day" or (report is not None and current.end <= report.end)
        end = current.end if counted else current.start
        return Period(step(end, self.grain, -self.count), end)

    def phrase(self) -> str:
        side = "next" if self.count < 0 else "last"
        return f"{side} {abs(self.count)} {_unit(self.grain, self.fiscal)}s"


@dataclass(frozen=True)
class ToDate:
    """The present unit, up to and including today."""

    grain: str
    fiscal: bool = False
    year: int | None = None
    """Another year than the present one, up to the same day."""

    def period(self, clock: Clock) -> Period:
        start = clock.current(self.grain, self.fiscal).start
        months = 0
        if self.year:
            months = 12 * (self.year - clock.current("year", self.fiscal).last_day.year)
        return Period(add_months(start, months), add_months(clock.today + DAY, months))

    def phrase(self) -> str:
        return f"{_unit(self.grain, self.fiscal)} to date {self.year or ''}".strip()


@dataclass(frozen=True)
class Place:
    """A place in the calendar: a day, a week, a month, a quarter, a half or a whole year."""

    grain: str
    index: int = 1
    """Which month, week, quarter or half of the year. For a day, its month."""
    day: int = 1
    year: int | None = None
    """A fiscal year is named for the calendar year in which it ends."""
    year_offset: int | None = None
    """Years from the present one, when `year` is not given."""
    fiscal: bool = False
    ended: bool = False
    """With no year at all: the latest that has ended, not the latest that has begun."""

    @property
    def yearless(self) -> bool:
        return self.year is None and self.year_offset is None

    def in_year_of(self, other: "Place", later: int = 0) -> "Place":
        """This place in the year that `other` names, or `later` years after it."""
        return replace(
            self,
            year=other.year and other.year + later,
            year_offset=None if other.year_offset is None else other.year_offset + later,
            fiscal=self.fiscal or other.fiscal,
        )

    def period(self, clock: Clock) -> Period:
        now = clock.current("year", self.fiscal).last_day.year
        if not self.yearless:
            return self._in(self.year or now + (self.year_offset or 0), clock)
        latest = clock.within.last_day if clock.within and not self.ended else clock.today
        # 29 February may lie eight years back.
        for year in range(max(now, latest.year) + 1, now - 9, -1):
            try:
                period = self._in(year, clock)
            except ValueError:
                continue
            if (period.end if self.ended else period.start) <= latest:
                return period
        raise ValueError("no such day")

    def _in(self, year: int, clock: Clock) -> Period:
        if self.grain == "week":
            return Period.of("week", date.fromisocalendar(year, self.index, 1))
        first = clock.first_month(self.fiscal)
        if self.grain in ("day", "month"):
            return Period.of(
                self.grain, date(year - (1 < first <= self.index), self.index, self.day)
            )
        if not 1 <= self.index <= 12 // MONTHS_IN[self.grain]:
            raise ValueError("no such part of a year")
        start = date(year - (first > 1), first, 1)
        return Period.of(self.grain, step(start, self.grain, self.index - 1), first)

    def phrase(self) -> str:
        if self.year is not None:
            year = f"{'FY' if self.fiscal else ''}{self.year}"
        elif self.year_offset is not None:
            year = Relative("year", self.year_offset, self.fiscal).phrase()
        else:
            year = ""
        if self.grain == "year":
            return year
        if self.grain in ("day", "month"):
            name = f"{self.day} " * (self.grain == "day") + MONTH_NAMES[self.index - 1]
        else:
            name = f"{self.grain[0].upper()}{self.index}"
        if year:
            return f"{name} of {year}"
        return f"last {name}" if self.ended else f"fiscal {name}" if self.fiscal else name


@dataclass(frozen=True)
class Between:
    """From the start of one period to the end of another."""

    first: "Spec"
    last: "Spec"

    def period(self, clock: Clock) -> Period:
        first, last = self.first, self.last
        if (
            isinstance(first, Place)
            and isinstance(last, Place)
            and first.yearless
            and last.yearless
        ):
            start = first.period(clock).start
            year = Period.around(start, "year", clock.first_month(first.fiscal)).last_day.year
            return between(replace(first, year=year, ended=False), last, clock).period(clock)
        begun, ended = first.period(clock), last.period(clock)
        if begun.start >= ended.end:
            raise ValueError("it ends before it begins")
        return begun if begun == ended else Period(begun.start, ended.end)

    def phrase(self) -> str:
        return f"{self.first.phrase()} to {self.last.phrase()}"


@dataclass(frozen=True)
class Ending:
    """Units that end with another period: the six months ended 30 June 2024."""

    grain: str
    count: int
    last: "Spec"

    def period(self, clock: Clock) -> Period:
        if self.count < 1:
            raise ValueError("it holds no days")
        end = self.last.period(clock).end
        return Period(step(end, self.grain, -self.count), end)

    def phrase(self) -> str:
        return f"{self.count} {self.grain}s ending {self.last.phrase()}"


Spec = Relative | Rolling | ToDate | Place | Between | Ending


def between(first: Spec, last: Spec, clock: Clock) -> Between:
    """A range whose ends share a year that is written once: November to February 2025."""
    if isinstance(first, Place) and isinstance(last, Place) and first.yearless != last.yearless:
        for later in (0, 1):
            if first.yearless:
                found = Between(first.in_year_of(last, -later), last)
            else:
                found = Between(first, last.in_year_of(first, later))
            if found.first.period(clock).start < found.last.period(clock).end:
                return found
    return Between(first, last)


def is_fixed(spec: Spec) -> bool:
    """Whether it means the same days whenever it is read."""
    if isinstance(spec, Ending):
        return is_fixed(spec.last)
    if isinstance(spec, Between):
        return is_fixed(spec.first) and is_fixed(spec.last)
    return isinstance(spec, Place) and spec.year is not None


def is_yearless(spec: Spec) -> bool:
    """Whether it names a part of a year, but no year."""
    if isinstance(spec, Between):
        return is_yearless(spec.first) and is_yearless(spec.last)
    return isinstance(spec, Place) and spec.yearless and not spec.ended
