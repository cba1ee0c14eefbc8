"""A result laid out as categories against series: what charts and prose both start from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache
from typing import Any

from ttgraph.charts.fields import cells, infer_fields, says
from ttgraph.errors import RunError
from ttgraph.language import Formatter, Period, as_decimal, bucket_start, load, simplified
from ttgraph.sources import Field, Result

Values = list[float | None]
# A bucket with this part of its days, such as a month that ends on a weekend, is still compared.
_NEARLY_WHOLE = 0.9
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True)
class Columns:
    """The columns of a result, by the part they play."""

    fields: tuple[Field, ...]
    rows: list[list[Any]]
    """Without totals and subtotals."""
    keys: list[int]
    """The columns that tell the rows apart, time first."""
    numbers: list[int]
    """The columns of amounts, the one that the wording is about first."""
    other: frozenset[int] = frozenset()
    """The rows that gather all that is not among the top few."""
    whole: list[Any] | None = None
    """The grand total's row, if the result has one."""

    def days(self) -> list[date | None]:
        """The first day of each row's time bucket."""
        key = self.keys[0]
        return [bucket_start(row[key], self.fields[key].fiscal_year_start) for row in self.rows]

    def values(self, column: int) -> Values:
        return [as_float(row[column]) for row in self.rows]

    def role(self, role: str) -> int | None:
        return next((i for i in self.numbers if self.fields[i].role == role), None)

    @property
    def timed(self) -> bool:
        if not self.keys or self.fields[self.keys[0]].role != "time":
            return False
        known = [row[self.keys[0]] for row in self.rows if row[self.keys[0]] is not None]
        return bool(self.fields[self.keys[0]].grain and known and all(map(bucket_start, known)))

    def crossed(self, formatter: Formatter) -> bool:
        """Whether the rows are one key against another, as in months by regions.

        Names that never repeat, such as cities beside their countries, only describe the rows.
        """
        first, rest = self.names(self.keys[:1], formatter), self.names(self.keys[1:], formatter)
        if all(says(self.fields[key].label, "name_part") for key in self.keys):
            return False
        repeats = len(set(rest)) < len(rest) or (self.timed and bool(rest))
        return len(set(first)) < len(first) and repeats

    def names(self, keys: Sequence[int], formatter: Formatter) -> list[str]:
        """Each row's name, made of these columns."""
        blank = formatter.phrases("charts")["blank"]
        parts = []
        for key in keys:
            raw = [row[key] for row in self.rows]
            shown = cells(raw, self.fields[key], formatter)
            parts.append(
                [
                    blank if v in (None, "") else " ".join(s.split())
                    for v, s in zip(raw, shown, strict=True)
                ]
            )
        joint = " " if all(says(self.fields[key].label, "name_part") for key in keys) else " / "
        return [joint.join(row) for row in zip(*parts, strict=True)]


def as_float(value: Any) -> float | None:
    number = as_decimal(value)
    return None if number is None or not math.isfinite(float(number)) else float(number)


def total(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return math.fsum(known) if known else None


def read_columns(result: Result, fields: Sequence[Field], wording: str) -> Columns:
    if len(fields) != len(result.columns):
        fields = infer_fields(result, wording)
    keys = [i for i, field in enumerate(fields) if field.role in ("dimension", "time")]
    numbers = [
        i
        for i, field in enumerate(fields)
        if i not in keys
        and field.role not in ("rank", "level")
        and any(as_float(row[i]) is not None for row in result.rows)
    ]
    order = {"measure": 0, "previous": 1, "target": 1}
    numbers.sort(key=lambda i: order.get(fields[i].role, 2))
    rows, levels, whole = result.rows, result.levels, None
    if levels:
        whole = next(
            (r for r, n in zip(rows, levels, strict=True) if n == 2 ** len(keys) - 1), None
        )
        rows = [row for row, level in zip(rows, levels, strict=True) if level in (0, -1)]
    elif (at := total_row(rows, keys, numbers)) is not None:
        rows = rows[:at] + rows[at + 1 :]
    plain = (level for level in levels if level in (0, -1))
    other = frozenset(at for at, level in enumerate(plain) if level)
    varying = [key for key in keys if len({str(row[key]) for row in rows}) > 1]
    keys = varying or keys[:1]
    named = [
        key for key in keys if not (fields[key].format == "id" and says(fields[key].label, "id"))
    ]
    if any(fields[key].role == "dimension" for key in named):
        keys = named
    keys.sort(key=lambda key: fields[key].role != "time")
    return Columns(tuple(fields), rows, keys, numbers, other, whole)


def total_row(rows: list[list[Any]], keys: list[int], numbers: list[int]) -> int | None:
    """The first or last row, if an author's SQL has made it the total of the others."""
    if len(rows) < 3 or not keys or not numbers:
        return None
    for at in (len(rows) - 1, 0):
        label, rest = rows[at][keys[0]], rows[:at] + rows[at + 1 :]
        own, others = as_float(rows[at][numbers[0]]), total([as_float(r[numbers[0]]) for r in rest])
        if str(label).strip().lower() in load("columns")["total_rows"]:
            return at
        # ROLLUP leaves the label of its total empty.
        if label is None and own and others and len(rest) > 2 and math.isclose(own, others):
            return at
    return None


def cycle_order(names: Sequence[str]) -> list[int] | None:
    """The places of weekdays from Monday, or of months from January, if that is what these are."""
    for cycle in _cycles():
        places = [cycle.get(simplified(name).lower().rstrip(".")) for name in names]
        if None not in places:
            return sorted(range(len(names)), key=lambda at: places[at] or 0)
    return None


def is_weekday(name: str) -> bool:
    return simplified(name).lower().rstrip(".") in _cycles()[0]


@cache
def _cycles() -> list[dict[str, int]]:
    cycles = load("charts")["cycles"]
    return [{name: at for at, names in enumerate(cycle) for name in names} for cycle in cycles]


def timeline(days: Sequence[date], grain: str, period: Period | None, limit: int) -> list[date]:
    """Every bucket from the first of `days` to the last, and out to the ends of their period."""
    first, last = min(days), max(days)
    if period and next_bucket(first, grain) > period.start and last < period.end:
        while first > period.start:
            first = next_bucket(first, grain, -1)
        last = period.end - timedelta(days=1)
    line = [first]
    while line[-1] < last and (following := next_bucket(line[-1], grain)) <= last:
        line.append(following)
        if len(line) > limit:
            raise too_many(limit)
    return sorted({*line, *days})


def part_buckets(
    days: Sequence[date], grain: str, period: Period | None, last_day: date | None
) -> dict[date, Period]:
    """The buckets that the period or the end of the data cuts, each with the days that it has."""
    start, end = (period.start, period.end) if period else (date.min, date.max)
    if last_day and last_day < end:
        end = last_day + timedelta(days=1)
    found = {}
    for day in sorted(set(days)):
        whole = (day, next_bucket(day, grain))
        held = (max(start, day), min(end, whole[1]))
        if held != whole and held[0] < held[1]:
            found[day] = Period(*held)
    return found


def is_nearly_whole(day: date, grain: str, held: Period) -> bool:
    return (held.end - held.start) / (next_bucket(day, grain) - day) >= _NEARLY_WHOLE


def part_notes(
    times: Sequence[Any],
    field: Field,
    period: Period | None,
    last_day: date | None,
    formatter: Formatter,
) -> list[str]:
    """A sentence for each value of a time column that stands for only a part of its bucket."""
    days = [day for time in set(times) if (day := bucket_start(time, field.fiscal_year_start))]
    grain = field.grain or "day"
    cut = part_buckets(days, grain, period, last_day)
    cut = {day: held for day, held in cut.items() if not is_nearly_whole(day, grain, held)}
    return [
        formatter.phrases("charts")["part"].format(
            name=name, days=formatter.period(held, short=True)
        )
        for name, held in zip(cells([*cut], field, formatter), cut.values(), strict=True)
    ]


def next_bucket(day: date, grain: str, step: int = 1) -> date:
    if grain not in _MONTHS:
        return day + timedelta(days=step * (7 if grain == "week" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 + step * _MONTHS[grain], 12)
    return date(year, month + 1, 1) if year <= date.max.year else date.max


def too_many(limit: int) -> RunError:
    return RunError(
        f"The chart would have more than {limit:,} points.",
        "Group the rows more coarsely, or raise charts.max_points.",
    )


@dataclass(frozen=True)
class Grid:
    categories: list[Any]
    series: list[tuple[str, Values]]

    def pick(self, order: Sequence[int]) -> "Grid":
        series = [(name, [values[i] for i in order]) for name, values in self.series]
        return replace(self, categories=[self.categories[i] for i in order], series=series)


def pivot(categories: Sequence[Any], names: Sequence[str], values: Values, field: Field) -> Grid:
    """One series for each name. Rows that meet in one cell are added, if they may be."""
    places = {category: at for at, category in enumerate(dict.fromkeys(categories))}
    series: dict[str, Values] = {name: [None] * len(places) for name in dict.fromkeys(names)}
    for category, name, value in zip(categories, names, values, strict=True):
        held = series[name][places[category]]
        if held is not None and value is not None and not field.additive:
            raise RunError(
                f"Several rows give {field.label} for {category}, and they cannot be added up.",
                "Group the query so that each point has one row.",
            )
        series[name][places[category]] = total([held, value])
    return Grid(list(places), list(series.items()))
