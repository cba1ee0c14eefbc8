"""A run of whole days, and calendar arithmetic on it."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

DAY = timedelta(days=1)
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
DAYS_IN = {"day": 1, "week": 7}
PERIOD_GRAINS = (*DAYS_IN, *MONTHS_IN)
"""The whole periods, from the shortest. A query cannot group by a half."""
# Not `calendar.month_name`, which follows the process's locale.
MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def add_months(day: date, months: int) -> date:
    """The same day of another month. A day that it lacks becomes the 1st of the month after."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    first = date(year, month + 1, 1)
    moved = first + (day.day - 1) * DAY
    return moved if moved.month == first.month else moved.replace(day=1)


def step(day: date, grain: str, count: int) -> date:
    """`day` moved by `count` days, weeks, months, quarters, halves or years."""
    if grain in DAYS_IN:
        return day + count * DAYS_IN[grain] * DAY
    return add_months(day, count * MONTHS_IN[grain])


@dataclass(frozen=True)
class Period:
    """The days from `start` up to, but not including, `end`."""

    start: date
    end: date
    """The day after the last one, so that the last day's timestamps count."""
    grain: str = "range"
    """`day`, `week`, `month`, `quarter`, `half`, `year` or `range`."""
    fiscal_year_start: int = 1
    """For a fiscal quarter, half or year, the month in which that year starts."""

    @classmethod
    def of(cls, grain: str, start: date, fiscal_year_start: int = 1) -> "Period":
        """The one day, week, month, quarter, half or year that begins on `start`."""
        fiscal = fiscal_year_start if MONTHS_IN.get(grain, 1) > 1 else 1
        return cls(start, step(start, grain, 1), grain, fiscal)

    @classmethod
    def around(cls, day: date, grain: str, fiscal_year_start: int = 1) -> "Period":
        """The day, week (from Monday), month, quarter, half or year that holds `day`."""
        if grain in DAYS_IN:
            return cls.of(grain, day - day.weekday() % DAYS_IN[grain] * DAY)
        months_in = (day.month - fiscal_year_start) % MONTHS_IN[grain]
        return cls.of(grain, add_months(day.replace(day=1), -months_in), fiscal_year_start)

    @property
    def last_day(self) -> date:
        return self.end - DAY

    def moved(self, count: int) -> "Period":
        """The period of the same length that lies `count` such periods later."""
        if self.grain != "range":
            start = step(self.start, self.grain, count)
            return Period.of(self.grain, start, self.fiscal_year_start)
        if self.start.day == self.end.day == 1:
            months = (self.end.year - self.start.year) * 12 + self.end.month - self.start.month
            months *= count
            return Period(add_months(self.start, months), add_months(self.end, months))
        length = (self.end - self.start) * count
        return Period(self.start + length, self.end + length)

    def later(self, count: int, unit: str) -> "Period":
        """With both ends moved by `count` days, weeks, months, quarters or years."""
        return replace(self, start=step(self.start, unit, count), end=step(self.end, unit, count))

    def shifted(self, kind: Literal["year", "previous"]) -> "Period":
        """The same period a year earlier (a week stays a week), or the one just before it."""
        if kind == "previous":
            return self.moved(-1)
        if self.grain == "week":
            return self.moved(-52)
        end = add_months(self.end, -12)
        # 29 February alone has no twin, and is compared with the 28th.
        start = min(add_months(self.start, -12), end - DAY)
        if self.grain == "day":
            return Period.of("day", start)
        return Period(start, end, self.grain, self.fiscal_year_start)

    def label(self, language: str = "en") -> str:
        """Its name for a reader, such as `Q3 2024` or `2024年第三季度`."""
        chinese = language.startswith("zh")
        if self.grain == "day":
            return _day_label(self.start, chinese)
        if self.grain == "month":
            return _month_label(self.start, chinese)
        if self.grain in MONTHS_IN:
            return self._part_of_year_label(chinese)
        if (self.start.month, self.start.day, self.end.month, self.end.day) == (1, 1, 1, 1):
            years = dict.fromkeys(
                f"{day.year}{'年' * chinese}" for day in (self.start, self.last_day)
            )
            return ("至" if chinese else " to ").join(years)
        name = _month_label if self.start.day == self.end.day == 1 else _day_label
        first, last = name(self.start, chinese), name(self.last_day, chinese)
        return first if first == last else f"{first}{'至' if chinese else ' to '}{last}"

    def _part_of_year_label(self, chinese: bool) -> str:
        year = Period.around(self.start, "year", self.fiscal_year_start).last_day.year
        index = (self.start.month - self.fiscal_year_start) % 12 // MONTHS_IN[self.grain]
        fiscal = self.fiscal_year_start != 1
        if chinese:
            name = f"{year}{'财' if fiscal else ''}年"
            if self.grain == "quarter":
                return f"{name}第{'一二三四'[index]}季度"
            return f"{name}{'上下'[index]}半年" if self.grain == "half" else name
        name = f"{'FY' if fiscal else ''}{year}"
        return name if self.grain == "year" else f"{self.grain[0].upper()}{index + 1} {name}"


def _month_label(day: date, chinese: bool) -> str:
    return f"{day.year}年{day.month}月" if chinese else f"{MONTH_NAMES[day.month - 1]} {day.year}"


def _day_label(day: date, chinese: bool) -> str:
    month = _month_label(day, chinese)
    return f"{month}{day.day}日" if chinese else f"{day.day} {month}"
