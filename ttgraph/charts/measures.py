"""Which columns of a result a chart draws, and which of them go over the others."""

from dataclasses import dataclass, field

from ttgraph.charts.fields import column_named
from ttgraph.charts.grid import Columns
from ttgraph.reading import Presentation

# A series this many times smaller than another is flat on their common axis.
_OTHER_SCALE = 25


@dataclass(frozen=True)
class Measures:
    first: list[int]
    """The columns on the first axis. The one that the wording is about leads."""
    lines: list[int] = field(default_factory=list)
    """Those that are lines over bars. They are on a second axis, unless they are in `first`."""
    left_out: list[int] = field(default_factory=list)

    @property
    def second(self) -> list[int]:
        return [column for column in self.lines if column not in self.first]

    def alone(self) -> "Measures":
        """Only the leading one."""
        return Measures(self.first[:1], [], [*self.first[1:], *self.second, *self.left_out])


def choose_measures(columns: Columns, asked: Presentation, room_for_second: bool) -> Measures:
    fields, numbers = columns.fields, columns.numbers
    plain = [n for n in numbers if fields[n].role in ("measure", "previous", "target")]
    if asked.chart == "combo" and len(numbers) > 1:
        named = {column_named(words, fields, numbers) for words in asked.lines}
        lines = [n for n in numbers if n in named]
        lines = lines if 0 < len(lines) < len(numbers) else [(plain[1:] or numbers)[-1]]
        lead = next(n for n in numbers if n not in lines)
        bars = _beside(columns, lead, [n for n in plain if n not in lines])
        # A target or an earlier value can only be compared on the same axis.
        compared = [n for n in lines if fields[n].role in ("previous", "target")]
        level = _beside(columns, lead, compared)[1:]
        others = [n for n in lines if n not in level]
        second = _beside(columns, others[0], others) if others else []
        left = [n for n in dict.fromkeys([*plain, *lines]) if n not in (*bars, *level, *second)]
        return Measures(bars + level, level + second, left)
    if asked.growth and (change := columns.role("change")) is not None:
        return Measures([change])
    first = _beside(columns, numbers[0], plain)
    left = [n for n in plain if n not in first]
    if left and room_for_second and asked.chart in (None, "line"):
        second = _beside(columns, left[0], left)
        return Measures(first, second, [n for n in left if n not in second])
    return Measures(first, [], left)


def _beside(columns: Columns, lead: int, others: list[int]) -> list[int]:
    """`lead`, and those of `others` that can share its axis."""

    def size(column: int) -> float:
        return max((abs(v) for v in columns.values(column) if v is not None), default=0)

    def unit(column: int) -> str | None:
        format = columns.fields[column].format
        return format if format in ("currency", "percent", "points") else None

    def fits(column: int) -> bool:
        if columns.fields[column].of == lead and columns.fields[column].role in (
            "previous",
            "target",
        ):
            return True
        near = size(lead) / _OTHER_SCALE <= size(column) <= size(lead) * _OTHER_SCALE
        return unit(column) == unit(lead) and bool(unit(lead) or near)

    return [lead, *(column for column in others if column != lead and fits(column))]
